/* Trying the rules of the active states, with an event or without. */
#ifndef STN_MACHINE_RULES_H
#define STN_MACHINE_RULES_H

#include "machine/frame.h"
#include "machine/intervals.h"

stn_request stn_rule_request(const stn_frame *frame, const stn_rule *rule, const stn_state *source);

typedef enum { STN_POLL_EARLY, STN_POLL_LATE, STN_POLL_IMMEDIATE } stn_poll_kind;

/* How far the early rules have got in a step, while posted events compete with them. */
typedef struct {
    uint32_t tried;          /* rules up to this position are done with */
    uint8_t moves;           /* the frame's when the step began */
    const stn_entry *wanted; /* a later event that one of those would lose to, once it is known */
    bool calm; /* no early rule holds, which is known only until anything else has run */
} stn_race;

typedef enum { STN_OFFER_PASSED, STN_OFFER_TAKEN, STN_OFFER_LOST, STN_OFFER_LATE } stn_offer;

/* Tries the rules that have no event, after position `tried`. True if one changed the state, or
 * was an immediate one that ran. */
bool stn_poll_rules(stn_frame *frame, stn_poll_kind kind, uint32_t tried);
/* Offers the frame's event, which `entry` describes. `race` is NULL outside the early step. */
stn_offer stn_offer_event(stn_frame *frame, const stn_entry *entry, stn_race *race);

static inline bool stn_rule_is_off(const stn_rule *rule, const stn_state *source) {
    return rule->disabled || (rule->any && source->final);
}

static inline bool stn_rule_is_passed_over(const stance_chart *chart, const stn_row *row,
                                           const stn_rule *rule) {
    if (rule->reenter || rule->target_count == 0)
        return false;
    for (uint32_t i = 0; i < rule->target_count; i++)
        if (!stn_row_is_active(row, chart->states[rule->targets[i]]))
            return false;
    return true;
}

/* With no target, a timer is due only once in a visit. */
static inline bool stn_timer_is_due(const stn_store *store, uint32_t row, const stn_rule *rule,
                                    const stn_state *source) {
    stn_duration time = rule->time;
    bool reached =
        (time.seconds > 0 &&
         stn_time_reached(stn_store_seconds(store, row, source->slot), time.seconds)) ||
        (time.updates > 0 && stn_store_updates(store, row, source->slot) >= time.updates);
    return reached &&
           (stn_rule_changes_state(rule) || !stn_find_intervals(store, row, rule, source));
}

#endif
