/* Repeating intervals. Each is counted from the state's own time, so no remainder is ever lost. */
#include "machine/intervals.h"

#include "machine/observe.h"

#include <math.h>

enum { MOST_INTERVALS_IN_A_STEP = 1024 };

static void start_counts(stn_frame *frame, const stn_state *state, const stn_link *link) {
    for (; link; link = link->next) {
        stn_entry count = {.kind = STN_ENTRY_INTERVAL, .key = link->rule->id, .source = state->id};
        if (link->rule->trigger == STN_TRIGGER_EVERY &&
            !stn_entry_add(frame->store, frame->row, &count))
            stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    }
}

void stn_start_intervals(stn_frame *frame, const stn_state *state) {
    if (state->parent->children_have_intervals)
        start_counts(frame, state, state->parent->any_rules.first);
    if (state->has_intervals)
        start_counts(frame, state, state->rules.first);
}

stn_entry *stn_find_intervals(const stn_store *store, uint32_t row, const stn_rule *rule,
                              const stn_state *source) {
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_INTERVAL)
        if (entry->key == rule->id && entry->source == source->id)
            return entry;
    return NULL;
}

uint32_t stn_take_intervals(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    stn_store *store = frame->store;
    double ended =
        rule->time.updates > 0
            ? floor((double)stn_store_updates(store, frame->row, source->slot) / rule->time.updates)
            : floor((stn_store_seconds(store, frame->row, source->slot) + STN_TIME_SLACK) /
                    rule->time.seconds);
    stn_entry *count = stn_find_intervals(store, frame->row, rule, source);
    if (!count) {
        /* The rule is newer than the visit, and does not make up for the time before it. */
        stn_entry late = {
            .kind = STN_ENTRY_INTERVAL, .key = rule->id, .source = source->id, .time = ended};
        if (!stn_entry_add(store, frame->row, &late))
            stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
        return 0;
    }
    double waiting = ended - count->time;
    count->time = ended;
    if (waiting > MOST_INTERVALS_IN_A_STEP)
        return MOST_INTERVALS_IN_A_STEP;
    return waiting > 0 ? (uint32_t)waiting : 0;
}
