/* What a machine keeps of where it has been: its stack, its histories and its recent states. */
#include "machine/frame.h"

uint32_t stn_stack_depth(const stn_store *store, uint32_t row) {
    uint32_t depth = 0;
    uint32_t push = 0;
    STN_EACH_NOTE(note, store, row, STN_NOTE_STACK) {
        depth += depth == 0 || note->key != push;
        push = note->key;
    }
    return depth;
}

static uint32_t latest_push(const stn_store *store, uint32_t row) {
    uint32_t push = 0;
    STN_EACH_NOTE(note, store, row, STN_NOTE_STACK)
        push = note->key;
    return push;
}

uint32_t stn_stack_top(const stn_store *store, uint32_t row, stance_state_id *states) {
    uint32_t push = latest_push(store, row);
    uint32_t count = 0;
    STN_EACH_NOTE(note, store, row, STN_NOTE_STACK)
        if (note->key == push && count < STANCE_MAX_ACTIVE)
            states[count++] = note->state;
    return count;
}

static void keep_note(stn_frame *frame, stn_note note) {
    if (!stn_note_add(frame->store, frame->row, &note))
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
}

void stn_recall_departure(stn_frame *frame, const stn_request *request, const stance_state_id *left,
                          uint32_t count) {
    stn_store *store = frame->store;
    uint32_t push = latest_push(store, frame->row);
    for (uint32_t i = 0; request->kind == STN_REQUEST_PUSH && i < count; i++)
        keep_note(frame, (stn_note){.kind = STN_NOTE_STACK, .state = left[i], .key = push + 1});
    for (stn_note *note = stn_note_first(store, frame->row, STN_NOTE_STACK);
         note && request->kind == STN_REQUEST_POP;)
        note = note->key == push ? stn_note_remove(store, frame->row, note)
                                 : stn_note_next(store, note);

    if (store->chart->recent_states == 0 || count == 0 || left[0] == request->target->id)
        return;
    /* A redirect leaves the same state again. */
    const stn_note *latest = stn_recent_state(store, frame->row, 1);
    if (latest && latest->state == left[0] &&
        !stn_row_is_active(stn_frame_row(frame), store->chart->states[left[0]]))
        return;
    if (stn_note_count(store, frame->row, STN_NOTE_RECENT) >= store->chart->recent_states)
        stn_note_remove(store, frame->row, stn_note_first(store, frame->row, STN_NOTE_RECENT));
    keep_note(frame, (stn_note){.kind = STN_NOTE_RECENT, .state = left[0]});
}

const stn_note *stn_recent_state(const stn_store *store, uint32_t row, uint32_t steps) {
    uint32_t remaining = stn_note_count(store, row, STN_NOTE_RECENT);
    STN_EACH_NOTE(note, store, row, STN_NOTE_RECENT)
        if (remaining-- == steps)
            return note;
    return NULL;
}

void stn_record_history(stn_frame *frame, const stn_state *owner, const stance_state_id *config) {
    stn_store *store = frame->store;
    for (stn_note *note = stn_note_first(store, frame->row, STN_NOTE_HISTORY); note;)
        note = note->source == owner->id ? stn_note_remove(store, frame->row, note)
                                         : stn_note_next(store, note);
    for (uint32_t slot = stn_inner_slot(owner); slot < stn_end_slot(owner); slot++) {
        const stn_state *state = store->chart->states[config[slot]];
        if (state->id && (owner->records == STANCE_HISTORY_DEEP || state->parent == owner))
            keep_note(
                frame,
                (stn_note){.kind = STN_NOTE_HISTORY, .state = state->id, .source = owner->id});
    }
}
