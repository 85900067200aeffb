/* The values that events and changes carry, and that states keep. */
#ifndef STN_MACHINE_VALUES_H
#define STN_MACHINE_VALUES_H

#include "machine/frame.h"

/* Works out a list, which may be NULL, and fills up to STANCE_MAX_VALUES with zeros. */
void stn_evaluate_arguments(stn_frame *frame, const stn_state *state, const stn_expression *list,
                            bool acting, double *values);

/* What a STN_OP_VALUE with this `id` reads. */
double stn_frame_value(const stn_frame *frame, uint32_t id);
double stn_store_state_value(const stn_store *store, uint32_t row, stance_state_id state,
                             uint32_t index);

/* A rule that does something on the way works its arguments out after that, as `state` is entered.
 */
static inline bool stn_rule_has_action(const stn_rule *rule) {
    return rule->statements || rule->action;
}

/* `state` takes values and is being entered. It gets new ones if the frame's request names it. */
void stn_take_values(stn_frame *frame, const stn_state *state);

#endif
