/* The names by which expressions read the values of an event or a state. They hide the chart's own
 * names: first a rule's, and then a state's and its parents'. */
#ifndef STN_CHART_VALUES_H
#define STN_CHART_VALUES_H

#include "chart/chart.h"

/* `names` ends with NULL, or is NULL. With a `state` of 0 they are an event's. */
stance_result stn_chart_name_values(stance_chart *chart, const char *const *names,
                                    stance_state_id state, stn_value_names *values);

/* The value of this name that an expression in `scope` reads, or NULL. */
const stn_symbol *stn_chart_find_value(const stance_chart *chart, stance_state_id scope,
                                       const char *name, size_t size);

/* Refuses more arguments than `target` has names for. */
stance_result stn_check_state_arguments(const stn_state *target, const stn_expression *arguments);

/* These take apart the `id` of a STN_OP_VALUE. */
static inline stance_state_id stn_value_state(uint32_t id) {
    return id / STANCE_MAX_VALUES;
}

static inline uint32_t stn_value_index(uint32_t id) {
    return id % STANCE_MAX_VALUES;
}

#endif
