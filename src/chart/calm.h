/* When a state is calm: a few ranges for variables and a time, within which none of its rules
 * without an event can fire. A lone machine that is within them need not try the rules at all. */
#ifndef STN_CHART_CALM_H
#define STN_CHART_CALM_H

#include "chart/chart.h"

/* Each is called once the state has joined its parent, or the rule the lists of `source`. */
void stn_calm_add_state(stance_chart *chart, stn_state *state);
void stn_calm_add_rule(stance_chart *chart, stn_state *source, const stn_rule *rule);

/* The keys for which a test of a variable holds. False, with `*range` as it was, if they are no one
 * range or the variable is shared. */
bool stn_range_of_test(const stance_chart *chart, const stn_node *test, stn_calm_range *range);

/* Values as keys that are ordered like them, whether they are floats or integers. */
STN_INLINE uint32_t stn_calm_key(stn_value value, uint32_t flip) {
    uint32_t bits = (uint32_t)value.integer;
    return bits ^ (flip & (0 - (bits >> 31)));
}

/* `values` are those of a store with one row. Every state takes the same branches, since the
 * processor cannot guess which state the next machine is in. */
STN_INLINE bool stn_state_is_calm(const stance_chart *chart, const stn_state *state,
                                  const stn_value *values, double seconds, uint32_t updates) {
    const stn_calm *calm = &state->calm;
    for (uint32_t i = 0; i < chart->calm_ranges; i++) {
        const stn_calm_range *range = &calm->ranges[i];
        if (stn_calm_key(values[range->variable], range->flip) - range->low > range->span)
            return false;
    }
    return updates < calm->updates && seconds + STN_TIME_SLACK < calm->seconds;
}

#endif
