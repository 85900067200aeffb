/* The one request that waits for its gates to open. */
#ifndef STN_MACHINE_QUEUE_H
#define STN_MACHINE_QUEUE_H

#include "machine/frame.h"

stance_result stn_enqueue(stn_frame *frame, const stn_request *request, stn_duration lifetime,
                          bool heard);
void stn_dequeue(stn_frame *frame, const char *why);
stance_result stn_try_queue(stn_frame *frame);
/* Drops the waiting request, unless it is for another region than `entered`. */
void stn_overtake_queue(stn_frame *frame, const stn_state *entered);

/* False once the reason for buffering a rule has gone. */
bool stn_request_is_wanted(stn_frame *frame, const stn_request *request);

#endif
