/* What a stage does for its machines: it starts them, and takes the calls made on them. */
#ifndef STN_STAGE_TICK_HOST_H
#define STN_STAGE_TICK_HOST_H

#include "stage/tick/command.h"

extern const stn_host stn_stage_host;

/* Its name, or else its chart's and its handle. It may be in `room`. */
const char *stn_show_target(const stance_stage *stage, stance_target target, stn_shown_value *room);

/* Starts the machine if it is yet to start. */
void stn_target_start(stn_target_ref ref);
void stn_target_await_start(stn_target_ref ref);
stance_result stn_target_perform(stn_target_ref ref, const stn_call *call);
#endif
