/* Keys by which the explorer knows a moment again, exactly or roughly. */
#ifndef STANCE_CLI_SITUATION_H
#define STANCE_CLI_SITUATION_H

#include "prove/explorer.h"

/* One target as it is now. */
typedef struct {
    stance_target target;
    stance_machine *machine;
    chart_facts *facts; /* may be NULL */
    stance_state_id active[STANCE_MAX_ACTIVE];
    size_t active_count;
} target_view;

void view_target(const explorer *self, stance_target target, target_view *view);
/* Of its chart and its active states. */
uint64_t view_states_key(const target_view *view);
/* Its value, coarsely, or 0 if nothing is decided by it. */
uint64_t view_rough_variable(const target_view *view, stance_variable_id id);
uint64_t view_rough_place(const explorer *self, const target_view *view);
/* Of its variables and its place, coarsely. */
uint64_t view_rough_key(const explorer *self, const target_view *view);
/* It is running, has somewhere to go, and is not in a final state. */
bool view_could_be_stuck(const target_view *view);
/* In ticks, of those that are known at load. */
uint32_t view_longest_timer(const target_view *view);
/* What its ways out depend on; 0 if it has none. */
unsigned view_exit_depends(const explorer *self, const target_view *view);

/* Two moments with the same key have the same futures. Both list the targets. */
uint64_t situation_key(explorer *self);
/* Of every target's states. */
uint64_t situation_states_key(explorer *self);

#endif
