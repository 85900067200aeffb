/* Requests for a change: the one slot that they share, and the gates that they pass. */
#ifndef STN_MACHINE_REQUEST_H
#define STN_MACHINE_REQUEST_H

#include "machine/frame.h"

/* Checks the stack and asks the gates. It completes the target of a pop. */
stance_result stn_admit(stn_frame *frame, stn_request *request, stn_audience audience);
/* Puts a request in the slot, if it may have it and its gates are open. */
stance_result stn_submit(stn_frame *frame, stn_request request, stn_audience audience);
/* Whether every target is active, or will be when the running callbacks are done. */
bool stn_is_there_already(const stn_frame *frame, const stn_request *request);

/* Gives the request a copy of its own of what it carries, and with `on_event` of the frame's event.
 * False when out of memory. */
bool stn_request_keep(stn_frame *frame, stn_request *request);
/* The event that was kept so. */
stance_event stn_kept_event(const stn_payload *kept, const stn_rule *rule);

/* Whether the change under way asks for `state`, or for one inside it. */
bool stn_is_going_to(const stn_frame *frame, const stn_state *state);

#endif
