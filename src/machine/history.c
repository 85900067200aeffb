/* What a machine keeps of where it has been: its stack, its histories and its recent states. */
#include "machine/history.h"

#include "machine/observe.h"

uint32_t stn_stack_depth(const stn_store *store, uint32_t row) {
    uint32_t depth = 0;
    uint32_t push = 0;
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_STACK) {
        depth += depth == 0 || entry->key != push;
        push = entry->key;
    }
    return depth;
}

static uint32_t latest_push(const stn_store *store, uint32_t row) {
    uint32_t push = 0;
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_STACK)
        push = entry->key;
    return push;
}

uint32_t stn_stack_top(const stn_store *store, uint32_t row, stance_state_id *states) {
    uint32_t push = latest_push(store, row);
    uint32_t count = 0;
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_STACK)
        if (entry->key == push && count < STANCE_MAX_ACTIVE)
            states[count++] = entry->state;
    return count;
}

static void keep_entry(stn_frame *frame, stn_entry entry) {
    if (!stn_entry_add(frame->store, frame->row, &entry))
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
}

void stn_history_record_departure(stn_frame *frame, const stn_request *request,
                                  const stance_state_id *left, uint32_t count) {
    stn_store *store = frame->store;
    uint32_t push = latest_push(store, frame->row);
    for (uint32_t i = 0; request->kind == STN_REQUEST_PUSH && i < count; i++)
        keep_entry(frame, (stn_entry){.kind = STN_ENTRY_STACK, .state = left[i], .key = push + 1});
    for (stn_entry *entry = stn_entry_first(store, frame->row, STN_ENTRY_STACK);
         entry && request->kind == STN_REQUEST_POP;)
        entry = entry->key == push ? stn_entry_remove(store, frame->row, entry)
                                   : stn_entry_next(store, entry);

    if (store->chart->recent_states == 0 || count == 0 || left[0] == request->target->id)
        return;
    /* A redirect leaves the same state again. */
    const stn_entry *latest = stn_recent_state(store, frame->row, 1);
    if (latest && latest->state == left[0] &&
        !stn_row_is_active(stn_frame_row(frame), store->chart->states[left[0]]))
        return;
    if (stn_entry_count(store, frame->row, STN_ENTRY_RECENT) >= store->chart->recent_states)
        stn_entry_remove(store, frame->row, stn_entry_first(store, frame->row, STN_ENTRY_RECENT));
    keep_entry(frame, (stn_entry){.kind = STN_ENTRY_RECENT, .state = left[0]});
}

const stn_entry *stn_recent_state(const stn_store *store, uint32_t row, uint32_t steps) {
    uint32_t remaining = stn_entry_count(store, row, STN_ENTRY_RECENT);
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_RECENT)
        if (remaining-- == steps)
            return entry;
    return NULL;
}

void stn_record_history(stn_frame *frame, const stn_state *owner, const stance_state_id *config) {
    stn_store *store = frame->store;
    for (stn_entry *entry = stn_entry_first(store, frame->row, STN_ENTRY_HISTORY); entry;)
        entry = entry->source == owner->id ? stn_entry_remove(store, frame->row, entry)
                                           : stn_entry_next(store, entry);
    for (uint32_t slot = stn_inner_slot(owner); slot < stn_end_slot(owner); slot++) {
        const stn_state *state = store->chart->states[config[slot]];
        if (state->id && (owner->records == STANCE_HISTORY_DEEP || state->parent == owner))
            keep_entry(
                frame,
                (stn_entry){.kind = STN_ENTRY_HISTORY, .state = state->id, .source = owner->id});
    }
}
