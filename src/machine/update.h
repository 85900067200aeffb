/* One update of a machine. */
#ifndef STN_MACHINE_UPDATE_H
#define STN_MACHINE_UPDATE_H

#include "machine/change.h"
#include "machine/statements.h"

/* An update is cut in two where batch callbacks run. The first half ends as the time rises. */
void stn_update_early(stn_frame *frame);
void stn_update_late(stn_frame *frame);
/* The first half, for a row of which no early rule holds, and where only posted events wait. */
void stn_update_early_calmly(stn_frame *frame);
/* All of stance_machine_update. */
stance_result stn_update_lone(stance_machine *machine, double seconds);

/* The second half is stn_update_states and then this. `moves` is the frame's from before it. */
void stn_update_finish(stn_frame *frame, uint8_t moves);

/* Clocks of the row's own, and whatever counts down. */
void stn_update_age_parts(stn_frame *frame);

STN_INLINE void stn_let_time_rise(stn_frame *frame) {
    frame->store->risen = frame->row + 1;
    if (stn_frame_row(frame)->flags &
        (STN_ROW_OWN_CLOCK | 1U << STN_ENTRY_EVENT | 1U << STN_ENTRY_LOCK | STN_ROW_COUNTING))
        stn_update_age_parts(frame);
}

/* The first half, for a row that has nothing waiting and is neither paused nor frozen, when it is
 * known what its early rules ask for: a change that passes the gates, or with NULL nothing. */
STN_INLINE void stn_update_early_knowing(stn_frame *frame, const stn_request *change) {
    if (change) {
        stn_change(frame, change);
        stn_settle(frame);
    }
    stn_let_time_rise(frame);
}

/* A state entered since the time rose has had no update yet, and waits for the next. */
STN_INLINE const stn_state *stn_state_due_an_update(const stn_frame *frame, uint32_t slot) {
    stance_state_id state = stn_frame_row(frame)->slots[slot].state;
    bool due = state && stn_store_updates(frame->store, frame->row, slot) > 0 &&
               !stn_frame_is_paused(frame);
    return due ? frame->store->chart->states[state] : NULL;
}

STN_INLINE void stn_update_state(stn_frame *frame, const stn_state *state, double seconds) {
    frame->running = state;
    if (state->statements[STANCE_ON_UPDATE])
        stn_run_statements(frame, state, state->statements[STANCE_ON_UPDATE]);
    if (state->update)
        state->update(frame->machine, seconds, state->data);
    frame->running = NULL;
    stn_settle(frame);
}

STN_INLINE void stn_update_states(stn_frame *frame, double seconds) {
    for (uint32_t slot = 0; slot < frame->store->width; slot++) {
        const stn_state *state = stn_state_due_an_update(frame, slot);
        if (state)
            stn_update_state(frame, state, seconds);
    }
}

#endif
