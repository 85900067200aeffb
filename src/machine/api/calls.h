/* Checks the arguments of public calls, and turns them into a stn_call. */
#ifndef STN_MACHINE_API_CALLS_H
#define STN_MACHINE_API_CALLS_H

#include "machine/frame.h"

/* These check what the caller gave, and fill in the call. */
stance_result stn_call_from_request(stn_call *call, const stance_request *request,
                                    size_t payload_limit, const stn_faults *faults);
stance_result stn_call_from_message(stn_call *call, const char *event,
                                    const stance_message *message, size_t payload_limit,
                                    const stn_faults *faults);

/* These check and make the call. `event` is the number of `name`, or 0. */
stance_result stn_make_request(stance_machine *machine, stn_call_kind kind, stance_state_id state,
                               const stance_request *request);
stance_result stn_make_event_call(stance_machine *machine, stn_call_kind kind, const char *name,
                                  stance_event_id event, const stance_message *message);

#endif
