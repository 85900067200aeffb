/* When a list of rules is calm: a few ranges for variables and a time, within which none of its
 * rules without an event can fire. A lone machine that is within them need not try the rules at
 * all. */
#ifndef STN_CHART_CALM_H
#define STN_CHART_CALM_H

#include "chart/chart.h"

enum { STN_CALM_RANGES = 4 };

/* Values as keys that are ordered like them, whether they are floats or integers. */
typedef struct {
    uint32_t variable; /* from 0 */
    uint32_t flip, low, span;
} stn_calm_range;

typedef struct stn_calm {
    double seconds;   /* below both of these, in its state */
    uint32_t updates; /* 0 for a list that is never known to be calm */
    uint32_t range_count;
    stn_calm_range ranges[STN_CALM_RANGES];
} stn_calm;

/* Narrows the list's calm for a rule that has joined it. */
void stn_calm_add_rule(stance_chart *chart, stn_rule_list *list, const stn_rule *rule);

/* The keys for which a test of a variable holds. False, with `*range` as it was, if they are no one
 * range or the variable is shared. */
bool stn_range_of_test(const stance_chart *chart, const stn_node *test, stn_calm_range *range);

STN_INLINE uint32_t stn_calm_key(stn_value value, uint32_t flip) {
    uint32_t bits = (uint32_t)value.integer;
    return bits ^ (flip & (0 - (bits >> 31)));
}

/* `values` are those of a store with one row. */
STN_INLINE bool stn_list_is_calm(const stn_rule_list *list, const stn_value *values, double seconds,
                                 uint32_t updates) {
    const stn_calm *calm = list->calm;
    if (!calm)
        return true;
    for (uint32_t i = 0; i < calm->range_count; i++) {
        const stn_calm_range *range = &calm->ranges[i];
        if (stn_calm_key(values[range->variable], range->flip) - range->low > range->span)
            return false;
    }
    return updates < calm->updates && seconds + STN_TIME_SLACK < calm->seconds;
}

#endif
