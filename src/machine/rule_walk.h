/* The rules of a machine's active states, in the order that they are tried: higher priority; then
 * any-state rules, outermost first; then the states' own, innermost first; then as added. */
#ifndef STN_RULE_WALK_H
#define STN_RULE_WALK_H

#include "chart/rule_index.h"
#include "machine/frame.h"

#include <limits.h>

/* The active states must stay the same for as long as a walk is used. */
typedef struct {
    const stn_frame *frame;
    const stn_link *link;
    const stn_state *source; /* the state that the latest rule is tried for */
    uint32_t position;       /* of the latest rule, from 1 */
    uint32_t slot;           /* the next whose any-state rules are due; past the width, its own */
    int priority, lower;     /* this round's, and the highest below it that has been seen */
    bool has_lower;
} stn_rule_walk;

static inline stn_rule_walk stn_rule_walk_start(const stn_frame *frame) {
    bool ranked = frame->store->chart->features & STN_HAS_PRIORITIES;
    return (stn_rule_walk){.frame = frame, .priority = ranked ? INT_MAX : 0};
}

STN_INLINE bool stn_rule_walk_next_list(stn_rule_walk *walk) {
    const stn_store *store = walk->frame->store;
    const stn_row *row = stn_frame_row(walk->frame);
    while (walk->slot < store->width) {
        walk->source = store->chart->states[row->slots[walk->slot++].state];
        walk->link = walk->source->id ? walk->source->parent->any_rules.first : NULL;
        if (walk->link)
            return true;
    }
    bool first = walk->slot++ == store->width;
    if (store->width == 1)
        walk->source = first && walk->source->id ? walk->source : NULL;
    else
        walk->source = stn_row_next_outward(store->chart, row, first ? NULL : walk->source);
    walk->link = walk->source ? walk->source->rules.first : NULL;
    return walk->source != NULL;
}

/* NULL at the end, after which it must not be called again. */
STN_INLINE const stn_rule *stn_rule_walk_next(stn_rule_walk *walk) {
    for (;;) {
        while (walk->link) {
            const stn_rule *rule = walk->link->rule;
            walk->link = walk->link->next;
            if (rule->priority == walk->priority) {
                walk->position++;
                return rule;
            }
            if (rule->priority < walk->priority) {
                if (!walk->has_lower || rule->priority > walk->lower)
                    walk->lower = rule->priority;
                walk->has_lower = true;
                walk->link = NULL;
            }
        }
        if (stn_rule_walk_next_list(walk))
            continue;
        if (!walk->has_lower)
            return NULL;
        walk->priority = walk->lower;
        walk->has_lower = false;
        walk->slot = 0;
    }
}

/* Whether the walk is about to go on through a run of event rules. */
STN_INLINE bool stn_rule_walk_is_in_run(const stn_rule_walk *walk) {
    return walk->link && walk->link->run && walk->link->rule->priority == walk->priority;
}

/* Goes to `link` in that run, or with NULL past its end. */
STN_INLINE void stn_rule_walk_skip_to(stn_rule_walk *walk, const stn_link *link) {
    const stn_link *last = walk->link->run->last;
    walk->position += (link ? link->place : last->place + 1) - walk->link->place;
    walk->link = link ? link : last->next;
}

/* These two may pass over rules: the first over those with an event, and the second over those that
 * cannot hear `event`. */
STN_INLINE const stn_rule *stn_rule_walk_next_polled(stn_rule_walk *walk) {
    if (STN_UNLIKELY(stn_rule_walk_is_in_run(walk)))
        stn_rule_walk_skip_to(walk, NULL);
    return stn_rule_walk_next(walk);
}

STN_INLINE const stn_rule *stn_rule_walk_next_hearer(stn_rule_walk *walk, stance_event_id event) {
    if (STN_UNLIKELY(stn_rule_walk_is_in_run(walk)))
        stn_rule_walk_skip_to(walk,
                              stn_run_find_hearer(walk->frame->store->chart, walk->link, event));
    return stn_rule_walk_next(walk);
}

#endif
