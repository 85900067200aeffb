/* The one routine that changes state, and settling afterwards. */
#ifndef STN_MACHINE_CHANGE_H
#define STN_MACHINE_CHANGE_H

#include "machine/frame.h"

/* A rule that was chosen in a step, for one region. */
typedef struct {
    stance_rule_id rule;
    stance_state_id source;
    uint32_t first_slot; /* of the innermost states that it speaks for */
} stn_choice;
/* Each of these leaves in the slot what the last callback asked for. */
void stn_change(stn_frame *frame, const stn_request *request);
void stn_fire(stn_frame *frame, const stn_choice *choices, uint32_t count);
void stn_stop(stn_frame *frame, stn_phase phase);

/* Takes a lone machine's quick change over from the exit or enter callback that has just returned,
 * and ends the call. See api/lone.c. */
stance_result stn_resume_quick_change(stn_frame *frame);

/* Applies the slot, and what that leads to, until it stays empty. */
void stn_apply_slot(stn_frame *frame);
void stn_settle_fully(stn_frame *frame);

/* Also tries the immediate rules and delivers raised events, until nothing is left. */
static inline void stn_settle(stn_frame *frame) {
    if (frame->slot.kind != STN_REQUEST_NONE ||
        stn_row_has(stn_frame_row(frame), STN_ENTRY_RAISED) ||
        (frame->store->chart->features & STN_HAS_IMMEDIATE_RULES))
        stn_settle_fully(frame);
}

#endif
