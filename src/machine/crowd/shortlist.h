/* Says which early rule a row that has woken will fire, without trying each in turn. A state's
 * shortlist has its rules and its ancestors' in the order that they are tried, each with the ranges
 * and the age that it needs. Only charts without regions and priorities have them. */
#ifndef STN_MACHINE_CROWD_SHORTLIST_H
#define STN_MACHINE_CROWD_SHORTLIST_H

#include "chart/calm.h"
#include "machine/frame.h"

/* An age is a range too, whose `variable` is a slot. */
typedef struct {
    stn_calm_range range;
    uint32_t candidate; /* the bit of the rule that has this need, or 0 */
} stn_need;

typedef struct {
    const stn_request *requests; /* with no rule, the needs are not all, and the rules are tried */
    const stn_need *needs;       /* the ranges, and then the ages */
    uint32_t range_count, age_count;
    uint32_t candidates; /* a bit for each request */
} stn_shortlist;

static inline bool stn_chart_has_shortlists(const stance_chart *chart) {
    enum { MOST_STATES = 1024 };
    return !(chart->features & (STN_HAS_REGIONS | STN_HAS_PRIORITIES)) &&
           chart->state_count <= MOST_STATES;
}

/* Makes one for each innermost state, by id, followed by what they point to. Gives the size of it
 * all, and writes nothing if `lists` is NULL. */
size_t stn_shortlists_make(const stn_store *store, stn_shortlist *lists);

/* The first whose needs are met, or NULL. Which that is cannot be predicted, so nothing branches on
 * it. The row is on the stage's clock, and its time has yet to rise. */
STN_INLINE const stn_request *stn_shortlist_pick(const stn_store *store, uint32_t row,
                                                 const stn_shortlist *lists) {
    const stn_slot *slots = stn_store_row(store, row)->slots;
    uint32_t depth = 1;
    for (uint32_t slot = 1; slot < store->width; slot++)
        depth += slots[slot].state != 0;
    const stn_shortlist *list = &lists[store->width > 0 ? slots[depth - 1].state : 0];
    const stn_need *need = list->needs;
    uint32_t unmet = 0;
    STN_KEEP_LOOP
    for (const stn_need *end = need + list->range_count; need < end; need++) {
        stn_value value = store->values[(size_t)need->range.variable * store->capacity + row];
        uint32_t key = stn_calm_key(value, need->range.flip);
        unmet |= need->candidate & (0U - (key - need->range.low > need->range.span));
    }
    STN_KEEP_LOOP
    for (const stn_need *end = need + list->age_count; need < end; need++) {
        uint32_t age = (uint32_t)store->ticks - slots[need->range.variable].entered;
        unmet |= need->candidate & (0U - (age < need->range.low));
    }
    uint32_t met = list->candidates & ~unmet;
    return met ? &list->requests[stn_lowest_bit(met)] : NULL;
}

#endif
