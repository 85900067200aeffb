/* Cues that another ends as soon as they start, and cues that wait behind one that never ends. */
#include "check/warn/warnings.h"

#include "chart/statements.h"
#include "stage/cues/tween.h"

#include <string.h>

/* Only this many earlier cues are compared with each, which keeps the time linear. */
enum { MOST_CUES_COMPARED = 16 };

/* NULL for a kind of which several can run at once. */
static const char *rival_keyword(const stn_cue *cue) {
    static const char *const keywords[STN_CUE_KINDS] = {[STN_CUE_PLAY] = "PLAY",
                                                        [STN_CUE_GAIT] = "GAIT",
                                                        [STN_CUE_TWEEN] = "TWEEN",
                                                        [STN_CUE_MOTION] = "MOVE",
                                                        [STN_CUE_TURN] = "TURN"};
    return keywords[cue->plan.kind];
}

static bool starts_at_once(const stn_cue *tween) {
    return stn_known_number(tween, STN_TWEEN_DELAY) == 0 &&
           stn_known_number(tween, STN_TWEEN_SECONDS) != 0;
}

static bool takes_time(const stn_cue *cue) {
    return cue->plan.kind != STN_CUE_TWEEN || stn_known_number(cue, STN_TWEEN_DELAY) != 0 ||
           starts_at_once(cue);
}

static bool takes_over(const stn_cue *newer, const stn_cue *older) {
    if (newer->plan.kind != older->plan.kind || !rival_keyword(newer) ||
        (newer->plan.flags | older->plan.flags) & STN_PLAN_CHAINED)
        return false;
    if (newer->plan.kind == STN_CUE_TWEEN)
        return newer->what == older->what && starts_at_once(newer) && starts_at_once(older);
    return strcmp(newer->layer, older->layer) == 0;
}

typedef struct {
    const stn_cue *cues[MOST_CUES_COMPARED]; /* the latest, round and round */
    uint32_t count, first_own; /* the second is the count when this state was entered */
    const stn_cue *awaited;    /* by a chained cue that comes next */
} started_cues;

static void check_started_cue(stn_warner *warner, const started_cues *started,
                              const stn_statement *statement) {
    const stn_cue *cue = stn_cue_of(statement->cue), *awaited = started->awaited;
    if (cue->plan.flags & STN_PLAN_CHAINED && awaited && awaited->plan.flags & STN_PLAN_ENDLESS) {
        stn_set_error("\"%s\" never starts: it waits for \"%s\", which has no end", cue->base.label,
                      awaited->base.label);
        stn_add_warning(warner, STANCE_FINDING_RIVAL_CUES, statement->place,
                        "take away its THEN, or give the other an end");
    }
    for (uint32_t i = 0; i < started->count && i < MOST_CUES_COMPARED; i++) {
        /* A gait gives way to an inner state's, and comes back. */
        if (!takes_over(cue, started->cues[i]) ||
            (cue->plan.kind == STN_CUE_GAIT && i < started->first_own))
            continue;
        stn_set_error("this %s and the one before it, \"%s\", start together, and only one can run",
                      rival_keyword(cue), started->cues[i]->base.label);
        stn_add_warning(warner, STANCE_FINDING_RIVAL_CUES, statement->place,
                        "put THEN before the second, or remove one");
        return;
    }
}

static void check_ended_by_change(stn_warner *warner, const started_cues *started,
                                  const stn_statement *change) {
    const stn_cue *cue = started->awaited;
    if (!cue || cue->plan.flags & STN_PLAN_DETACHED || !takes_time(cue))
        return;
    stn_set_error("this GOTO leaves at once, which ends \"%s\" as it starts", cue->base.label);
    stn_add_warning(warner, STANCE_FINDING_RIVAL_CUES, change->place,
                    "go there WHEN DONE, or make the cue DETACHED");
}

static void check_rival_cues(stn_warner *warner, const stn_statement *first,
                             started_cues *started) {
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        if (stn_statement_has(statement, STN_STATEMENT_BRANCHES)) {
            /* A cue under a condition may be meant to replace the usual one. */
            check_rival_cues(warner, statement->then, &(started_cues){0});
            check_rival_cues(warner, statement->otherwise, &(started_cues){0});
            started->awaited = NULL;
        } else if (statement->kind == STANCE_DO_CHANGE) {
            check_ended_by_change(warner, started, statement);
        } else if (statement->kind == STANCE_DO_CUE) {
            const stn_cue *cue = stn_cue_of(statement->cue);
            check_started_cue(warner, started, statement);
            started->cues[started->count++ % MOST_CUES_COMPARED] = cue;
            if (!stn_cue_types[cue->plan.kind]->is_background)
                started->awaited = cue;
        }
    }
}

/* Follows one change: into a state, and into each that is always entered with it. */
static void check_entered_cues(stn_warner *warner, const stn_state *state, started_cues *started) {
    started->awaited = NULL;
    started->first_own = started->count;
    check_rival_cues(warner, state->statements[STANCE_ON_ENTER], started);
    for (const stn_state *region = state->parallel ? state->first_child : NULL; region;
         region = region->next_sibling)
        check_entered_cues(warner, region, started);
    if (!state->parallel && state->initial && !state->default_rule && !state->records)
        check_entered_cues(warner, state->initial, started);
}

/* `cause` is why the statements run on every tick. */
static void check_restarts(stn_warner *warner, const stn_statement *first, const char *cause) {
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        const stn_cue *cue = statement->kind == STANCE_DO_CUE ? stn_cue_of(statement->cue) : NULL;
        bool is_timed = statement->duration.seconds > 0 || statement->duration.updates > 1;
        if (cue && !(cue->plan.flags & STN_PLAN_CHAINED) &&
            (cue->plan.kind == STN_CUE_PLAY ||
             (cue->plan.kind == STN_CUE_TWEEN && starts_at_once(cue))))
            stn_set_error("this %s starts again on every tick, %s", rival_keyword(cue), cause);
        else if (statement->kind == STANCE_DO_LOCK && is_timed)
            stn_set_error("the time of this LOCK starts again on every tick, %s", cause);
        else
            continue;
        stn_add_warning(warner, STANCE_FINDING_RIVAL_CUES, statement->place,
                        "start it once: as a state is entered, or on an event");
    }
}

/* Whether it stays in its state, and does nothing that could end its condition. */
static bool fires_tick_after_tick(const stn_rule *rule) {
    if (rule->trigger != STN_TRIGGER_CONDITION || !rule->when || rule->condition || rule->action ||
        stn_rule_changes_state(rule))
        return false;
    const stn_node *condition = rule->when->root;
    bool lasts = condition->op == STN_OP_HELD || condition->op == STN_OP_TEST ||
                 condition->op == STN_OP_VARIABLE;
    for (const stn_statement *statement = rule->statements; statement;
         statement = statement->next) {
        const stn_cue *cue = statement->kind == STANCE_DO_CUE ? stn_cue_of(statement->cue) : NULL;
        lasts &= cue && (cue->plan.kind != STN_CUE_TWEEN || condition->op == STN_OP_HELD ||
                         cue->what != STN_FIRST_VARIABLE + condition->id - 1);
    }
    return lasts;
}

static void check_parting_cues(stn_warner *warner, const stn_statement *first) {
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        const stn_cue *cue = statement->kind == STANCE_DO_CUE ? stn_cue_of(statement->cue) : NULL;
        if (!cue || cue->plan.flags & STN_PLAN_DETACHED || !takes_time(cue))
            continue;
        stn_set_error("\"%s\" starts on EXIT, and so ends at once, with its state",
                      cue->base.label);
        stn_add_warning(warner, STANCE_FINDING_RIVAL_CUES, statement->place,
                        "make it DETACHED, or start it in the next state");
    }
}

void stn_warn_of_rivals(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    for (uint32_t id = 1; id <= chart->state_count; id++) {
        const stn_state *state = chart->states[id];
        check_entered_cues(warner, state, &(started_cues){0});
        check_rival_cues(warner, state->statements[STANCE_ON_UPDATE], &(started_cues){0});
        check_rival_cues(warner, state->statements[STANCE_ON_EXIT], &(started_cues){0});
        check_restarts(warner, state->statements[STANCE_ON_UPDATE], "since it is in an UPDATE");
        check_parting_cues(warner, state->statements[STANCE_ON_EXIT]);
    }
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        started_cues started = {0};
        check_rival_cues(warner, rule->statements, &started);
        if (fires_tick_after_tick(rule))
            check_restarts(warner, rule->statements, "while its WHEN holds");
        if (started.count > 0 && rule->target_count == 1)
            check_entered_cues(warner, chart->states[rule->targets[0]], &started);
    }
}
