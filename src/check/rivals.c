/* Cues that another ends as soon as they start, and cues that wait behind one that never ends. */
#include "check/warnings.h"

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
    return tween->plan.numbers[STN_TWEEN_DELAY] == 0 && !tween->expressions[STN_TWEEN_DELAY] &&
           (tween->plan.numbers[STN_TWEEN_SECONDS] > 0 || tween->expressions[STN_TWEEN_SECONDS]);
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
    uint32_t count;
    const stn_cue *awaited; /* by a chained cue that comes next */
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
        if (!takes_over(cue, started->cues[i]))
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
    if (!cue || cue->plan.flags & STN_PLAN_DETACHED)
        return;
    stn_set_error("this GOTO leaves at once, which ends \"%s\" as it starts", cue->base.label);
    stn_add_warning(warner, STANCE_FINDING_RIVAL_CUES, change->place,
                    "go there WHEN DONE, or make the cue DETACHED");
}

static void check_rival_cues(stn_warner *warner, const stn_statement *first, started_cues started) {
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        if (stn_statement_has(statement, STN_STATEMENT_BRANCHES)) {
            /* A cue under a condition may be meant to replace the usual one. */
            check_rival_cues(warner, statement->then, (started_cues){0});
            check_rival_cues(warner, statement->otherwise, (started_cues){0});
            started.awaited = NULL;
        } else if (statement->kind == STANCE_DO_CHANGE) {
            check_ended_by_change(warner, &started, statement);
        } else if (statement->kind == STANCE_DO_CUE) {
            const stn_cue *cue = stn_cue_of(statement->cue);
            check_started_cue(warner, &started, statement);
            started.cues[started.count++ % MOST_CUES_COMPARED] = cue;
            if (!stn_cue_types[cue->plan.kind]->is_background)
                started.awaited = cue;
        }
    }
}

void stn_warn_of_rivals(stn_warner *warner) {
    const stance_chart *chart = warner->chart;
    for (uint32_t id = 1; id <= chart->state_count; id++)
        for (size_t moment = 0; moment < STN_COUNT(chart->states[id]->statements); moment++)
            check_rival_cues(warner, chart->states[id]->statements[moment], (started_cues){0});
    for (uint32_t i = 0; i < chart->rule_count; i++)
        check_rival_cues(warner, chart->rules[i]->statements, (started_cues){0});
}
