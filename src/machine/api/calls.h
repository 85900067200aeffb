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

#endif
