/* Timers and markers that come later than a state ever lasts, and markers that a clip's part skips.
 */
#include "check/warnings.h"

#include "base/number.h"
#include "stage/cues/play.h"

#include <string.h>

#define AWAITED_MARKER "marker."

/* The stage's rate is not known, so a time in ticks is taken at the default one, with this margin
 * for any other. */
enum { USUAL_RATE = 60, RATE_MARGIN = 4 };

/* What a state plays on enter, where that is one clip on the base layer at a known pace. */
typedef struct {
    const stn_cue *cue;
    int clip;
    double start, end, rate;
    bool ends_the_visit; /* nothing else keeps `done` from coming */
} sole_clip;

typedef struct {
    double seconds; /* infinite where it can stay for ever */
    bool in_ticks;
    const stn_rule *leaver;
} longest_stay;

typedef struct {
    stn_warner *warner;
    const stance_rig *rig;
    sole_clip *clips; /* these two are by state */
    longest_stay *stays;
} timing_survey;

static bool has_known_part(const stn_cue *play) {
    return !play->expressions[STN_PLAY_START] && !play->expressions[STN_PLAY_END] &&
           !play->expressions[STN_PLAY_RATE] && play->plan.numbers[STN_PLAY_RATE] > 0 &&
           !(play->plan.flags & (STN_PLAN_CHAINED | STN_PLAN_DETACHED | STN_PLAN_YOYO)) &&
           !*play->layer;
}

typedef struct {
    const stn_cue *play;
    uint32_t plays, others;
    bool is_unsure;
} cue_count;

static void count_cue(void *data, const stn_statement *statement, stn_statement_owner owner) {
    cue_count *count = data;
    count->is_unsure |= statement->kind == STANCE_DO_SEEK || statement->kind == STANCE_DO_FREEZE;
    if (statement->kind != STANCE_DO_CUE)
        return;
    const stn_cue *cue = stn_cue_of(statement->cue);
    if (cue->plan.kind != STN_CUE_PLAY) {
        count->others += stn_plan_is_finite(&cue->plan);
        return;
    }
    count->play = cue;
    count->plays++;
    count->is_unsure |= owner.conditional || owner.rule || owner.moment != STANCE_ON_ENTER;
}

static sole_clip find_sole_clip(const timing_survey *survey, const stn_state *state) {
    cue_count count = {0};
    stn_visit_state_statements(state, count_cue, &count);
    for (const stn_link *link = state->rules.first; link; link = link->next)
        stn_visit_statements(link->rule->statements,
                             (stn_statement_owner){.state = state, .rule = link->rule}, count_cue,
                             &count);
    if (!survey->rig || state->first_child || count.plays != 1 || count.is_unsure ||
        !has_known_part(count.play))
        return (sole_clip){0};
    const stn_cue_plan *plan = &count.play->plan;
    int clip = stance_rig_find_clip(survey->rig, count.play->name);
    stance_clip_info info = stance_rig_clip(survey->rig, clip);
    if (!clip || info.blend_parameters)
        return (sole_clip){0};
    bool has_end = plan->flags & STN_PLAY_HAS_END;
    /* A loop with no end goes round to the clip's very start. */
    bool skips_start = has_end || plan->mode != STANCE_PLAY_LOOP;
    return (sole_clip){count.play,
                       clip,
                       skips_start ? plan->numbers[STN_PLAY_START] : 0,
                       has_end ? plan->numbers[STN_PLAY_END] : info.length,
                       plan->numbers[STN_PLAY_RATE],
                       stn_plan_is_finite(plan) && count.others == 0};
}

static double seconds_of(stn_duration time) {
    return time.updates ? (double)time.updates / USUAL_RATE : time.seconds;
}

static bool is_fixed_timer(const stn_rule *rule) {
    return (rule->trigger == STN_TRIGGER_AFTER || rule->trigger == STN_TRIGGER_EVERY) &&
           !rule->timer && !rule->overall && !rule->disabled;
}

static void note_holding_statement(void *holds, const stn_statement *statement,
                                   stn_statement_owner owner) {
    (void)owner;
    *(bool *)holds |= statement->kind == STANCE_DO_LOCK;
}

static void note_cooldown(void *holds, const stn_statement *statement, stn_statement_owner owner) {
    (void)owner;
    *(bool *)holds |= statement->kind == STANCE_DO_COOLDOWN;
}

static bool surely_leaves(const stance_chart *chart, const stn_state *state, const stn_rule *rule) {
    if (rule->when || rule->condition || rule->disabled || rule->target_count != 1)
        return false;
    const stn_state *target = chart->states[rule->targets[0]];
    bool may_hold = target->guards[STANCE_GATE_ENTER] || (target == state && !rule->reenter) ||
                    target->parent != state->parent;
    stn_visit_state_statements(target, note_cooldown, &may_hold);
    if (!rule->force) {
        may_hold |= state->guards[STANCE_GATE_EXIT] || state->first_child;
        stn_visit_state_statements(state, note_holding_statement, &may_hold);
    }
    return !may_hold;
}

static longest_stay find_longest_stay(const timing_survey *survey, const stn_state *state) {
    const sole_clip *clip = &survey->clips[state->id];
    longest_stay stay = {.seconds = INFINITY};
    for (const stn_link *link = state->rules.first; link; link = link->next) {
        const stn_rule *rule = link->rule;
        longest_stay own = {seconds_of(rule->time), rule->time.updates > 0, rule};
        bool is_done = rule->event_count == 1 && strcmp(rule->events[0], "done") == 0;
        if (is_done && clip->ends_the_visit) /* it is heard a tick after the end */
            own.seconds = (clip->end - clip->start) / clip->rate + 2.0 / USUAL_RATE;
        else if (!is_fixed_timer(rule))
            continue;
        if (own.seconds < stay.seconds && surely_leaves(survey->warner->chart, state, rule))
            stay = own;
    }
    return stay;
}

static bool ends_before(longest_stay stay, stn_duration time) {
    return stay.seconds * (stay.in_ticks == (time.updates > 0) ? 1 : RATE_MARGIN) <
           seconds_of(time);
}

static void name_timer(const stance_chart *chart, const stn_rule *rule) {
    stn_set_error(
        "the %s of %s %s", rule->any ? "any-state timer" : "timer",
        stn_number_text(rule->time.updates ? rule->time.updates : rule->time.seconds).text,
        rule->time.updates ? "ticks" : "s");
    if (rule->target_count > 0)
        stn_append_error(" to \"%s\"", chart->states[rule->targets[0]]->path);
}

static void check_any_state_timer(const timing_survey *survey, const stn_rule *rule) {
    const stance_chart *chart = survey->warner->chart;
    uint32_t restarters = 0;
    for (const stn_state *state = chart->states[rule->sources[0]]->first_child; state;
         state = state->next_sibling) {
        bool is_goal = rule->target_count > 0 && !rule->reenter &&
                       stn_state_is_within(chart->states[rule->targets[0]], state);
        if (state->final || is_goal)
            continue;
        if (!ends_before(survey->stays[state->id], rule->time))
            return;
        restarters++;
    }
    if (restarters == 0)
        return;
    name_timer(chart, rule);
    stn_append_error(" never fires: it starts again with each state, and none lasts that long");
    stn_add_warning(survey->warner, STANCE_FINDING_TOO_LATE, rule->place,
                    "add OVERALL after its time, to count the whole block's");
}

static void check_own_timer(const timing_survey *survey, const stn_rule *rule) {
    const stance_chart *chart = survey->warner->chart;
    longest_stay stay = survey->stays[rule->sources[0]];
    /* One AFTER behind another is already found as a hidden rule. */
    if (!ends_before(stay, rule->time) ||
        (rule->trigger == STN_TRIGGER_AFTER && stay.leaver->trigger == STN_TRIGGER_AFTER))
        return;
    name_timer(chart, rule);
    stn_append_error(" never fires: \"%s\" is always left or started again sooner",
                     chart->states[rule->sources[0]]->path);
    stn_add_warning(survey->warner, STANCE_FINDING_TOO_LATE, rule->place,
                    "shorten it, or let the state last longer");
}

static void check_marker_time(const timing_survey *survey, const stn_state *state,
                              const char *event, stance_place place) {
    const sole_clip *clip = &survey->clips[state->id];
    if (!clip->cue || strncmp(event, AWAITED_MARKER, strlen(AWAITED_MARKER)) != 0)
        return;
    const char *name = event + strlen(AWAITED_MARKER);
    longest_stay stay = survey->stays[state->id];
    stance_marker_info missed = {0};
    bool is_skipped = false;
    for (int i = 0; i < stance_rig_clip(survey->rig, clip->clip).marker_count; i++) {
        stance_marker_info marker = stance_rig_marker(survey->rig, clip->clip, i);
        if (!stn_event_matches(name, marker.name))
            continue;
        is_skipped = marker.time < clip->start || marker.time > clip->end;
        double due = (marker.time - clip->cue->plan.numbers[STN_PLAY_START]) / clip->rate;
        if (!is_skipped && !ends_before(stay, (stn_duration){.seconds = due}))
            return;
        missed = marker;
    }
    if (!missed.name)
        return;
    stn_set_error("\"%s\" waits for the marker \"%s\", at %s s of \"%s\", but %s", state->path,
                  name, stn_number_text((float)missed.time).text, clip->cue->name,
                  is_skipped ? "that part of the clip is not played" : "it is always left sooner");
    stn_add_warning(survey->warner, STANCE_FINDING_TOO_LATE, place,
                    is_skipped ? "change the FROM or TO of its PLAY, or wait for something else"
                               : "let the state last longer, or move the marker");
}

static void check_lock_marker(void *data, const stn_statement *statement,
                              stn_statement_owner owner) {
    const timing_survey *survey = data;
    if (statement->kind == STANCE_DO_LOCK && statement->id && !owner.rule)
        check_marker_time(survey, owner.state, survey->warner->chart->releases[statement->id - 1],
                          statement->place);
}

void stn_warn_of_timing(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    size_t states = (size_t)chart->state_count + 1;
    timing_survey survey = {
        warner, stn_cues_of(chart)->defaults.rig,
        stn_arena_allocate(&warner->arena, warner->allocator, states, sizeof *survey.clips),
        stn_arena_allocate(&warner->arena, warner->allocator, states, sizeof *survey.stays)};
    warner->out_of_memory |= !survey.clips || !survey.stays;
    if (warner->out_of_memory)
        return;
    for (uint32_t id = 1; id < states; id++) {
        survey.clips[id] = find_sole_clip(&survey, chart->states[id]);
        survey.stays[id] = find_longest_stay(&survey, chart->states[id]);
    }
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        bool is_own = !rule->any && rule->source_count == 1;
        if (is_fixed_timer(rule) && rule->any)
            check_any_state_timer(&survey, rule);
        else if (is_fixed_timer(rule) && is_own)
            check_own_timer(&survey, rule);
        for (uint32_t event = 0; is_own && event < rule->event_count; event++)
            check_marker_time(&survey, chart->states[rule->sources[0]], rule->events[event],
                              rule->place);
    }
    stn_visit_chart_statements(chart, check_lock_marker, &survey);
}
