/* Works out how long each state can last, and names the timers that need longer. */
#include "check/warn/timing.h"

#include "base/number.h"
#include "check/warn/markers.h"
#include "stage/cues/defaults.h"
#include "stage/cues/tween.h"

#include <string.h>

#define USUAL_TICK (1.0 / 60)

/* Trying every any-state rule as a way out of every state would cost their product. */
enum { MOST_ANY_RULES_TRIED = 16 };

static double seconds_of(stn_duration time) {
    return time.updates ? time.updates * USUAL_TICK : time.seconds;
}

/* ---- What a state starts ---- */

typedef struct {
    const stn_timing_survey *survey;
    stn_state_timing *own;
    bool has_unknown_clips, has_unknown_pace;
    uint32_t finite_cues;
    double latest_end;
} cue_tally;

/* Seconds from its start to its end, or infinity if that is not known. */
static double cue_length(const stn_cue *cue, stn_played_part part) {
    double length = NAN;
    if (cue->plan.kind == STN_CUE_PLAY && part.clip)
        length = (part.end - part.start) / stn_known_number(cue, STN_PLAY_RATE);
    if (cue->plan.kind == STN_CUE_TWEEN)
        length = stn_known_number(cue, STN_TWEEN_DELAY) +
                 stn_known_number(cue, STN_TWEEN_SECONDS) *
                     (stn_known_number(cue, STN_TWEEN_REPEAT) + 1);
    return length >= 0 && !(cue->plan.flags & (STN_PLAN_CHAINED | STN_PLAN_YOYO)) ? length
                                                                                  : INFINITY;
}

static bool is_on_every_enter(stn_statement_owner owner) {
    return !owner.conditional && !owner.rule && owner.moment == STANCE_ON_ENTER;
}

static void tally_cue(void *data, const stn_statement *statement, stn_statement_owner owner) {
    cue_tally *tally = data;
    stn_state_timing *own = tally->own;
    tally->has_unknown_clips |= statement->kind == STANCE_DO_SEEK;
    if (statement->kind != STANCE_DO_CUE)
        return;
    const stn_cue *cue = stn_cue_of(statement->cue);
    stn_played_part part = {0};
    tally->has_unknown_clips |= cue->plan.kind == STN_CUE_GAIT;
    if (cue->plan.kind == STN_CUE_PLAY) {
        part = stn_part_played_by(tally->survey->rig, cue);
        tally->has_unknown_clips |= !part.clip || own->part_count == STN_MOST_PLAYED_PARTS;
        tally->has_unknown_pace |= !is_on_every_enter(owner) || isinf(cue_length(cue, part));
        if (!tally->has_unknown_clips)
            own->parts[own->part_count++] = part;
    }
    if (stn_plan_is_finite(&cue->plan)) {
        tally->finite_cues++;
        tally->latest_end =
            fmax(tally->latest_end, is_on_every_enter(owner) ? cue_length(cue, part) : INFINITY);
    }
}

/* Its own, and those of its rules that stay in it. */
static void visit_during_state(const stn_state *state, stn_statement_visitor *visit, void *data) {
    stn_visit_state_statements(state, visit, data);
    for (const stn_link *link = state->rules.first; link; link = link->next)
        if (link->rule->target_count == 0)
            stn_visit_statements(link->rule->statements,
                                 (stn_statement_owner){.state = state, .rule = link->rule}, visit,
                                 data);
}

static void survey_state_cues(const stn_timing_survey *survey, const stn_state *state) {
    stn_state_timing *own = &survey->states[state->id];
    cue_tally tally = {.survey = survey, .own = own};
    visit_during_state(state, tally_cue, &tally);
    bool is_known =
        !tally.has_unknown_clips && !state->first_child && !state->enter && !state->update;
    own->part_count = is_known ? own->part_count : 0;
    if (own->part_count == 1 && !tally.has_unknown_pace)
        own->rate = stn_known_number(own->parts[0].cue, STN_PLAY_RATE);
    /* It is heard on the tick after the end. */
    own->done_at = is_known && tally.finite_cues > 0 ? tally.latest_end + 2 * USUAL_TICK : INFINITY;
}

static void note_lock_end(void *data, const stn_statement *statement, stn_statement_owner owner) {
    const stn_timing_survey *survey = data;
    if (statement->kind != STANCE_DO_LOCK)
        return;
    double end = seconds_of(statement->duration) > 0 && !statement->time
                     ? seconds_of(statement->duration)
                     : INFINITY;
    if (statement->id)
        end = fmin(end, stn_marker_due(survey, owner.state,
                                       survey->warner->chart->releases[statement->id - 1]));
    stn_state_timing *own = &survey->states[owner.state->id];
    own->locked_until =
        fmax(own->locked_until, owner.rule || owner.moment != STANCE_ON_ENTER ? INFINITY : end);
}

/* ---- When a rule fires ---- */

/* The most that a value can be, where it is a number, or one that the state draws on enter. */
static double highest_wait(const stn_state *state, const stn_node *value) {
    for (const stn_statement *set = state->statements[STANCE_ON_ENTER];
         set && value->op == STN_OP_VARIABLE; set = set->next)
        if (set->kind == STANCE_DO_SET && set->id == value->id &&
            set->value->root->op == STN_OP_RANDOM)
            value = set->value->root;
    if (value->op == STN_OP_RANDOM && value->first)
        value = value->first->next ? value->first->next : value->first;
    return value->op == STN_OP_NUMBER ? value->number : INFINITY;
}

/* The n of `TIME > n`, `TICKS >= n` or `after(n)`, or NULL. */
static const stn_node *clock_limit(const stn_node *node, double *unit) {
    *unit = 1;
    if (node->op == STN_OP_AFTER)
        return node->first;
    if (node->op != STN_OP_COMPARE || !(node->relation & STN_GREATER) || node->relation & STN_LESS)
        return NULL;
    *unit = node->first->op == STN_OP_TICKS ? USUAL_TICK : 1;
    return node->first->op == STN_OP_TIME || node->first->op == STN_OP_TICKS ? node->first->next
                                                                             : NULL;
}

static bool is_fixed_timer(const stn_rule *rule) {
    return (rule->trigger == STN_TRIGGER_AFTER || rule->trigger == STN_TRIGGER_EVERY) &&
           !rule->timer && !rule->overall;
}

static double least_time_for(const stn_node *condition) {
    if (condition->op == STN_OP_AND)
        return fmax(least_time_for(condition->first), least_time_for(condition->first->next));
    double unit;
    const stn_node *limit = clock_limit(condition, &unit);
    return limit && limit->op == STN_OP_NUMBER ? limit->number * unit : 0;
}

/* How long a state has to have lasted for the rule to fire. */
static double earliest_firing(const stn_rule *rule) {
    return fmax(is_fixed_timer(rule) ? seconds_of(rule->time) : 0,
                rule->when ? least_time_for(rule->when->root) : 0);
}

/* By when it is sure to have fired in this state, or infinity. */
static double latest_firing(const stn_timing_survey *survey, const stn_state *state,
                            const stn_rule *rule) {
    double unit = rule->timer_in_updates ? USUAL_TICK : 1, due = INFINITY;
    if (rule->condition || rule->overall || (rule->when && rule->trigger != STN_TRIGGER_CONDITION))
        return INFINITY;
    if (is_fixed_timer(rule))
        return seconds_of(rule->time);
    const stn_node *limit = rule->timer ? rule->timer->root : NULL;
    limit = rule->when ? clock_limit(rule->when->root, &unit) : limit;
    if (limit)
        return highest_wait(state, limit) * unit + USUAL_TICK;
    for (uint32_t i = 0; i < rule->event_count; i++)
        due = fmin(due, strcmp(rule->events[i], "done") == 0
                            ? survey->states[state->id].done_at
                            : stn_marker_due(survey, state, rule->events[i]) + 2 * USUAL_TICK);
    return due;
}

static bool has_cooldown(const stn_state *state) {
    for (size_t moment = 0; moment < STN_COUNT(state->statements); moment++)
        for (const stn_statement *statement = state->statements[moment]; statement;
             statement = statement->next)
            if (statement->kind == STANCE_DO_COOLDOWN)
                return true;
    return false;
}

static bool ends_the_visit(const stance_chart *chart, const stn_state *state,
                           const stn_rule *rule) {
    if (rule->disabled || rule->internal || rule->target_count != 1)
        return false;
    const stn_state *target = chart->states[rule->targets[0]];
    bool stays = target == state
                     ? !rule->reenter
                     : stn_state_is_within(target, state) || stn_state_is_within(state, target);
    return !stays && !target->guards[STANCE_GATE_ENTER] && !has_cooldown(target);
}

static void try_way_out(const stn_timing_survey *survey, const stn_state *state,
                        const stn_rule *rule) {
    stn_state_timing *own = &survey->states[state->id];
    double due = latest_firing(survey, state, rule);
    if (!rule->force && own->locked_until > due)
        due = rule->trigger == STN_TRIGGER_AFTER || rule->buffer ? own->locked_until : INFINITY;
    if (due < own->longest_stay && ends_the_visit(survey->warner->chart, state, rule)) {
        own->longest_stay = due;
        own->leaver = rule;
    }
}

static void survey_longest_stay(const stn_timing_survey *survey, const stn_state *state) {
    stn_state_timing *own = &survey->states[state->id];
    own->longest_stay = survey->states[state->parent->id].longest_stay;
    for (const stn_link *link = state->rules.first; link; link = link->next)
        try_way_out(survey, state, link->rule);
    const stn_link *link = state->final ? NULL : state->parent->any_rules.first;
    for (int tried = 0; link && tried < MOST_ANY_RULES_TRIED; link = link->next, tried++)
        try_way_out(survey, state, link->rule);
}

/* ---- Timers ---- */

static bool is_left_before(const stn_timing_survey *survey, const stn_state *state,
                           double seconds) {
    return survey->states[state->id].longest_stay < seconds - STN_TIME_SLACK;
}

static void name_timer(const stance_chart *chart, const stn_rule *rule) {
    bool in_ticks = is_fixed_timer(rule) && rule->time.updates;
    stn_set_error(
        "the %s of %s %s", rule->any ? "any-state timer" : "timer",
        stn_number_text(in_ticks ? rule->time.updates : round(earliest_firing(rule) * 1000) / 1000)
            .text,
        in_ticks ? "ticks" : "s");
    if (rule->target_count > 0)
        stn_append_error(" to \"%s\"", chart->states[rule->targets[0]]->path);
    if (is_fixed_timer(rule))
        stn_append_error(" (WHEN %s)", rule->trigger == STN_TRIGGER_AFTER ? "AFTER" : "EVERY");
}

static void check_any_state_timer(const stn_timing_survey *survey, const stn_rule *rule) {
    const stance_chart *chart = survey->warner->chart;
    uint32_t restarters = 0;
    for (const stn_state *state = chart->states[rule->sources[0]]->first_child; state;
         state = state->next_sibling) {
        if (state->final ||
            (rule->target_count > 0 && stn_state_is_within(chart->states[rule->targets[0]], state)))
            continue;
        if (!is_left_before(survey, state, earliest_firing(rule)))
            return;
        restarters++;
    }
    if (restarters == 0)
        return;
    name_timer(chart, rule);
    stn_append_error(" never fires: it starts again with each state, and none lasts that long");
    stn_add_warning(survey->warner, STANCE_FINDING_TOO_LATE, rule->place,
                    "put OVERALL after the time of its AFTER or EVERY, to count the whole block's");
}

static void check_own_timer(const stn_timing_survey *survey, const stn_rule *rule) {
    const stn_state *state = survey->warner->chart->states[rule->sources[0]];
    const stn_rule *leaver = survey->states[state->id].leaver;
    /* One AFTER behind another is already found as a hidden rule. */
    if (!is_left_before(survey, state, earliest_firing(rule)) ||
        (rule->trigger == STN_TRIGGER_AFTER && leaver && leaver->trigger == STN_TRIGGER_AFTER &&
         !leaver->timer && !leaver->reenter))
        return;
    name_timer(survey->warner->chart, rule);
    stn_append_error(" never fires: \"%s\" is always left or started again sooner", state->path);
    stn_add_warning(survey->warner, STANCE_FINDING_TOO_LATE, rule->place,
                    "shorten it, or let the state last longer");
}

static void note_seek(void *survey, const stn_statement *statement, stn_statement_owner owner) {
    (void)owner;
    ((stn_timing_survey *)survey)->knows_all_clips &= statement->kind != STANCE_DO_SEEK;
}

static void survey_timing(stn_timing_survey *survey) {
    const stance_chart *chart = survey->warner->chart;
    stn_visit_chart_statements(chart, note_seek, survey);
    for (uint32_t i = 0; i < chart->rule_count; i++)
        survey->knows_all_clips &= !chart->rules[i]->action;
    /* Children come after their parents, and what holds one holds its parent. */
    for (uint32_t id = chart->state_count; id > 0; id--) {
        const stn_state *state = chart->states[id];
        stn_state_timing *own = &survey->states[id], *parent = &survey->states[state->parent->id];
        survey->knows_all_clips &= !state->enter && !state->update && !state->event;
        survey_state_cues(survey, state);
        visit_during_state(state, note_lock_end, survey);
        own->locked_until = state->guards[STANCE_GATE_EXIT] ? INFINITY : own->locked_until;
        parent->locked_until = own->locked_until > 0 ? INFINITY : parent->locked_until;
    }
    survey->states[0].longest_stay = INFINITY;
    for (uint32_t id = 1; id <= chart->state_count; id++)
        survey_longest_stay(survey, chart->states[id]);
}

void stn_warn_of_timing(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    stn_timing_survey survey = {
        warner, stn_cues_of(chart)->defaults.rig,
        stn_allocate(warner->allocator, (size_t)chart->state_count + 1, sizeof *survey.states),
        true};
    if (!survey.states) {
        warner->out_of_memory = true;
        return;
    }
    survey_timing(&survey);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        if (rule->disabled || earliest_firing(rule) <= 0)
            continue;
        if (rule->any)
            check_any_state_timer(&survey, rule);
        else if (rule->source_count == 1)
            check_own_timer(&survey, rule);
    }
    stn_warn_of_markers(&survey);
    stn_release(warner->allocator, survey.states);
}
