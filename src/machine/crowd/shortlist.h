/* Says which early rule a row that has woken will fire, without trying each in turn. A state's
 * shortlist has its rules and its ancestors' in the order that they are tried, each with the ranges
 * and the age that it needs. Only charts without regions and priorities have them. */
#ifndef STN_MACHINE_CROWD_SHORTLIST_H
#define STN_MACHINE_CROWD_SHORTLIST_H

#include "chart/calm.h"
#include "machine/frame.h"

typedef struct {
    stn_calm_range ranges[2];
    uint32_t slot, age;
    stn_request request; /* with no rule, the needs are not all, and the rules have to be tried */
} stn_candidate;

static inline bool stn_chart_has_shortlists(const stance_chart *chart) {
    enum { MOST_STATES = 1024 };
    return !(chart->features & (STN_HAS_REGIONS | STN_HAS_PRIORITIES)) &&
           chart->state_count <= MOST_STATES;
}

/* For rows whose innermost state this is. Gives their number, and writes them unless `list` is
 * NULL. */
uint32_t stn_shortlist_make(const stn_store *store, const stn_state *state, stn_candidate *list);

/* The first whose needs are met, or NULL. Which that is cannot be predicted, so nothing branches on
 * it. The row is on the stage's clock, and its time has yet to rise. */
STN_INLINE const stn_candidate *stn_shortlist_pick(const stn_store *store, uint32_t row,
                                                   const stn_candidate *list, uint32_t count) {
    static const stn_value no_variable;
    const stn_value *values = store->chart->variable_count > 0 ? store->values + row : &no_variable;
    const stn_slot *slots = stn_store_row(store, row)->slots;
    uint32_t met = 0;
    STN_KEEP_LOOP
    for (const stn_candidate *candidate = list + count; candidate > list;) {
        candidate--;
        uint32_t holds = (uint32_t)store->ticks - slots[candidate->slot].entered >= candidate->age;
        for (size_t i = 0; i < STN_COUNT(candidate->ranges); i++) {
            const stn_calm_range *range = &candidate->ranges[i];
            stn_value value = values[(size_t)range->variable * store->capacity];
            holds &= stn_calm_key(value, range->flip) - range->low <= range->span;
        }
        met = 2 * met + holds;
    }
    return met ? &list[stn_lowest_bit(met)] : NULL;
}

#endif
