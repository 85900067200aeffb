#include "prove/explorer.h"

#include "base/text.h"
#include "prove/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { STEPS_BETWEEN_CLOCKS = 64, SECONDS_BETWEEN_NEWS = 1 };

uint64_t explorer_bit(const explorer *self, stance_target target) {
    return target > 0 && target <= EXPLORER_MOST_TRACKED ? UINT64_C(1) << target
                                                         : target == self->watched;
}

/* To be put back into the same state from outside it is no way out of that state. */
static bool change_moves_target(const stance_chart *chart, const stance_transition *change) {
    if (!change || change->source_id != change->target_id)
        return true;
    return change->rule && !stance_chart_rule(chart, change->rule).any;
}

static void hear_report(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage;
    explorer *self = data;
    const stance_notice *notice = report->notice;
    if (report->kind == STANCE_REPORT_REMOVED)
        self->moved |= explorer_bit(self, report->target);
    if (report->kind != STANCE_REPORT_NOTICE)
        return;
    const stance_chart *chart = stance_machine_chart(report->machine);
    self->has_untracked |= report->target > EXPLORER_MOST_TRACKED;
    if (notice->kind == STANCE_NOTICE_FAULT && !self->fault.id)
        self->fault.target = report->target;
    if (notice->kind == STANCE_NOTICE_EXIT && change_moves_target(chart, notice->transition))
        self->moved |= explorer_bit(self, report->target);
    chart_facts *facts =
        notice->kind == STANCE_NOTICE_ENTER ? survey_of(&self->survey, chart) : NULL;
    if (!facts || notice->state > facts->state_count)
        return;
    facts->states[notice->state].is_reached = true;
    self->met_chance |= facts->states[notice->state].meets_chance;
}

static void hear_fault(stance_status status, const char *message, void *data) {
    explorer *self = data;
    step_fault *fault = &self->fault;
    if (fault->id)
        return;
    const stance_machine *machine = stance_target_machine(self->stage, fault->target);
    fault->is_excused = status == STANCE_FULL && machine && stance_machine_is_frozen(machine);
    fault->id = stn_hash_bytes(status, message, strcspn(message, "\n")) | 1;
    fault->status = status;
    stn_text_copy(fault->message, sizeof fault->message, message);
}

static bool introduce_targets(explorer *self) {
    for (uint32_t i = 0; self->is_duel && i < self->moves.family_count; i++) {
        uint32_t first = self->moves.families[i].first;
        if (!self->moves.items[first].gives_target)
            continue;
        if (!trail_add(&self->setup, (input){0, first}))
            return false;
        move_make(&self->moves, &self->moves.items[first], &self->player.population,
                  &self->player.log);
    }
    return true;
}

static void note_changed_variables(explorer *self) {
    for (uint32_t i = 0; i < self->moves.family_count; i++) {
        const move *set = &self->moves.items[self->moves.families[i].first];
        const stance_machine *machine = stance_target_machine(self->stage, set->target);
        if (set->kind != MOVE_SET || set->gives_target || !machine)
            continue;
        stance_symbol_info variable = stance_chart_find_symbol(set->chart, set->name);
        survey_of(&self->survey, set->chart)
            ->variables[variable.variable]
            .is_assigned_by_callback |=
            stance_machine_get_id(machine, variable.variable) != variable.value;
    }
}

/* A callback cannot be read, so this plays for a while, sets no variable, and sees which change.
 * The moves are then found again, and keep their numbers. */
static bool watch_callbacks(explorer *self) {
    enum { RUNS = 10, SECONDS = 8 };
    for (uint32_t i = 0; i < self->moves.count; i++)
        self->moves.items[i].is_last_resort |= self->moves.items[i].kind == MOVE_SET;
    for (int run = 0; run < RUNS; run++) {
        play_style style = explorer_draw_style(self);
        for (uint32_t left = explorer_ticks_in(self, SECONDS); left > 0; left--) {
            explorer_step_at_random(self, style, NULL);
            note_changed_variables(self);
        }
        explorer_return(self, self->start);
    }
    self->steps = 0;
    moves_release(&self->moves);
    return moves_find(&self->moves, &self->survey, &self->player.population);
}

bool explorer_open(explorer *self) {
    cli_player *player = &self->player;
    self->stage = player->stage;
    player->log.quiet = true;
    player->log.hear_fault = hear_fault;
    player->log.hearer = self;
    bool ok = survey_charts(&self->survey, &player->population) &&
              moves_find(&self->moves, &self->survey, &player->population) &&
              stance_stage_add_observer(self->stage, hear_report, self).ok;
    for (uint32_t i = 0; ok && i < self->survey.chart_count; i++)
        ok = stance_stage_count_rules(self->stage, self->survey.charts[i].chart,
                                      self->survey.charts[i].firings)
                 .ok;
    self->started = self->told = clock_seconds();
    self->start = ok && introduce_targets(self) ? explorer_keep(self) : (moment){0};
    if (!self->start.bytes || (self->survey.has_callbacks && !watch_callbacks(self))) {
        cli_fail("%s: cannot be explored: %s", player->desc.path, stance_last_error());
        return false;
    }

    return true;
}

void explorer_release(explorer *self) {
    survey_release(&self->survey);
    moves_release(&self->moves);
    moment_release(&self->start);
    stn_release(&cli_heap, self->trail.items);
    stn_release(&cli_heap, self->setup.items);
    stn_release(&cli_heap, self->targets.items);
}

static void look_at_clock(explorer *self) {
    double now = clock_seconds();
    self->is_out_of_time = now - self->started >= self->most_seconds;
    if (now - self->told < SECONDS_BETWEEN_NEWS)
        return;
    self->told = now;
    (void)fprintf(stderr, "exploring: %.0f s, %" PRIu64 " steps, %" PRIu32 " finding%s\n",
                  now - self->started, self->steps, self->finding_count,
                  plural(self->finding_count));
}

bool explorer_may_make(const explorer *self, uint32_t chosen) {
    const move *tried = &self->moves.items[chosen];
    bool is_for_another = tried->target && tried->target != self->watched;
    return (self->watched || !tried->is_last_resort) &&
           !(self->keeps_to_watched && is_for_another) && move_is_open(tried, self->stage);
}

void explorer_make(explorer *self, uint32_t chosen) {
    if (!self->is_under_way) {
        self->moved = self->fault.id = 0;
        self->fault.target = 0;
    }
    self->is_under_way = true;
    if (chosen != NO_MOVE)
        move_make(&self->moves, &self->moves.items[chosen], &self->player.population,
                  &self->player.log);
}

void explorer_step(explorer *self, uint32_t chosen) {
    explorer_make(self, chosen);
    (void)stance_stage_tick(self->stage);
    self->is_under_way = false;
    if (++self->steps % STEPS_BETWEEN_CLOCKS == 0)
        look_at_clock(self);
}

void explorer_follow(explorer *self, const trail *inputs, uint32_t *next) {
    for (; *next < inputs->count && inputs->items[*next].tick == explorer_tick(self); ++*next)
        explorer_make(self, inputs->items[*next].move);
    explorer_step(self, NO_MOVE);
}

void explorer_play(explorer *self, const trail *inputs, uint32_t end) {
    explorer_return(self, self->start);
    for (uint32_t tick = 0, next = 0; tick < end; tick++)
        explorer_follow(self, inputs, &next);
}

moment explorer_keep(explorer *self) {
    moment kept = {.size = stance_stage_snapshot_size(self->stage)};
    kept.bytes = stn_allocate(&cli_heap, kept.size, 1);
    if (kept.bytes && stance_stage_snapshot(self->stage, kept.bytes, kept.size).ok)
        return kept;
    moment_release(&kept);
    explorer_give_up(self);
    return kept;
}

void explorer_return(explorer *self, moment kept) {
    if (!kept.bytes || !stance_stage_restore(self->stage, kept.bytes, kept.size).ok)
        explorer_give_up(self);
}

void moment_release(moment *kept) {
    stn_release(&cli_heap, kept->bytes);
    *kept = (moment){0};
}

void explorer_give_up(explorer *self) {
    if (!self->failure[0])
        stn_text_copy(self->failure, sizeof self->failure,
                      *stance_last_error() ? stance_last_error() : "out of memory");
}

uint32_t explorer_draw(explorer *self, uint32_t bound) {
    self->random = stn_hash_mix(self->random, 1);
    return (uint32_t)((self->random >> 32) * bound >> 32);
}

play_style explorer_draw_style(explorer *self) {
    static const double seconds_between[] = {0, 0.05, 0.15, 0.4, 1, 3};
    play_style style = {.share = explorer_draw(self, 5)};
    style.pace =
        explorer_ticks_in(self, seconds_between[explorer_draw(self, STN_COUNT(seconds_between))]);
    style.has_bursts = explorer_draw(self, 4) == 0;
    style.has_habits = explorer_draw(self, 3) == 0;
    style.choice = self->random;
    return style;
}

/* Leaving moves out for a whole run finds what an even mix of them would keep undoing. */
static uint32_t draw_move(explorer *self, play_style style) {
    enum { MOST_DRAWS = 16 };
    for (int i = 0; self->moves.count > 0 && i < MOST_DRAWS; i++) {
        uint32_t index = style.share ? explorer_draw(self, self->moves.family_count)
                                     : (uint32_t)(style.choice % self->moves.family_count);
        move_family family = self->moves.families[index];
        uint64_t taste = stn_hash_mix(style.choice, index);
        uint32_t chosen = family.first + (style.has_habits ? (uint32_t)(taste >> 32) % family.count
                                                           : explorer_draw(self, family.count));
        if ((!style.share || taste % 4 < style.share) && explorer_may_make(self, chosen))
            return chosen;
    }
    return NO_MOVE;
}

void explorer_step_at_random(explorer *self, play_style style, trail *inputs) {
    enum { LONGEST_BURST = 4 };
    uint32_t count = explorer_draw(self, style.pace) == 0;
    if (count > 0 && style.has_bursts)
        count += explorer_draw(self, LONGEST_BURST);
    for (; count > 0; count--) {
        uint32_t chosen = draw_move(self, style);
        if (chosen != NO_MOVE && inputs && !trail_add(inputs, (input){explorer_tick(self), chosen}))
            explorer_give_up(self);
        explorer_make(self, chosen);
    }
    explorer_step(self, NO_MOVE);
}

void explorer_list_targets(explorer *self) {
    if (!population_list(&self->player.population, (population_group){0}, &self->targets))
        explorer_give_up(self);
}

bool trail_add(trail *inputs, input added) {
    if (!stn_reserve(&cli_heap, &inputs->items, &inputs->capacity, inputs->count + 1, sizeof added))
        return false;
    inputs->items[inputs->count++] = added;
    return true;
}

bool trail_copy(trail *to, const trail *from) {
    if (!stn_reserve(&cli_heap, &to->items, &to->capacity, from->count + 1, sizeof *to->items))
        return false;
    for (to->count = 0; to->count < from->count; to->count++)
        to->items[to->count] = from->items[to->count];
    return true;
}
