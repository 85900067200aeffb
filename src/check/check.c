/* The checker's entry, which runs its passes in order. */
#include "check/boxes.h"
#include "check/conditions.h"
#include "check/cues.h"
#include "check/exits.h"
#include "check/hidden_rules.h"
#include "check/locks.h"
#include "check/loops.h"
#include "check/poses.h"
#include "check/reach.h"

const char *stance_finding_name(stance_finding_kind kind) {
    static const char *const names[] = {
        "unreachable",  "dead_end",     "hidden_rule",    "never_holds", "stuck_lock",
        "endless_loop", "missing_clip", "missing_marker", "slow_path",   "unheard_event",
        "unknown_tag",  "misplaced",    "too_late",       "rival_cues"};
    return (size_t)kind < STN_COUNT(names) ? names[kind] : "unknown";
}

static stance_result run_check_passes(stn_checker *checker) {
    checker->states = stn_check_allocate(checker, (size_t)checker->chart->state_count + 1,
                                         sizeof *checker->states);
    if (!checker->states)
        return stn_out_of_memory();
    stn_check_ways_out(checker);
    stance_result result = stn_check_reach(checker);
    if (!result.ok || checker->out_of_memory)
        return result;
    stn_check_dead_ends(checker);
    stn_check_conditions(checker);
    stn_check_hidden_rules(checker);
    stn_check_locks(checker);
    stn_check_loops(checker);
    stn_check_cues(checker);
    stn_check_boxes(checker);
    stn_check_poses(checker);
    return result;
}

stance_result stance_chart_check(const stance_chart *chart, const stance_check_desc *desc,
                                 stance_check_summary *summary) {
    if (summary)
        *summary = (stance_check_summary){0};
    if (!chart)
        return stn_null_argument(chart, "");
    stn_checker checker = {.chart = chart, .desc = desc ? *desc : (stance_check_desc){0}};
    stance_result result = run_check_passes(&checker);
    if (summary)
        *summary = checker.summary;
    stn_arena_release(&checker.arena, &chart->allocator);
    if (checker.out_of_memory)
        return stn_out_of_memory();
    if (result.ok)
        stn_clear_error();
    return result;
}
