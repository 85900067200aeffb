/* What tests and explorers are built on: conditions that must always hold, counts of the rules that
 * fire, and a hash by which a search can tell that it has been somewhere before. */
#ifndef STANCE_PROVE_H
#define STANCE_PROVE_H

#include <stance/inspect.h>
#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Invariants ----
 *
 * A stage checks its targets' invariants at the end of each tick, unless it has `skip_invariants`.
 * One that breaks is the fault STANCE_BROKEN_INVARIANT, with the value of each clause. That target
 * is not reported again until all of them have held. They change neither the game nor its hash. */

typedef struct {
    const char *when;
    const char *state; /* it need hold only while this is active; by default, while any is */
    stance_place place;
} stance_invariant_desc;

STANCE_API stance_result stance_chart_add_invariant(stance_chart *chart,
                                                    const stance_invariant_desc *invariant);
/* For any machine, at any time. Gives STANCE_BROKEN_INVARIANT for the first that does not hold, and
 * sets the last error, but reports no fault. */
STANCE_API stance_result stance_machine_check_invariants(stance_machine *machine);

typedef struct {
    stance_state_id state; /* 0 for the whole chart */
    stance_expression_info when;
} stance_invariant_info;

/* From 0, in the order added. Past the last, `when.text` is NULL. */
STANCE_API stance_invariant_info stance_chart_invariant(const stance_chart *chart, uint32_t index);

/* ---- Searching ---- */

/* From now on, each time that a target of `chart` fires a rule, this adds 1 to `counts[rule - 1]`.
 * There is one for each rule that the chart has now, and they last as long as the stage. It makes a
 * crowd slower. */
STANCE_API stance_result stance_stage_count_rules(stance_stage *stage, stance_chart *chart,
                                                  uint64_t *counts);

/* As stance_stage_hash, less what goes on changing in a game that has come round to the same place:
 * the tick, the time in each state, the counts of actions and intervals, and fades. It leaves out
 * the targets' variables too. Mix in those of them that matter. Where gaits are in their cycles
 * counts only `with_gaits`. Its values may differ between versions. */
STANCE_API uint64_t stance_stage_hash_timeless(const stance_stage *stage, bool with_gaits);

#ifdef __cplusplus
}
#endif

#endif
