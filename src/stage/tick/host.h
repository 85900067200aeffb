/* What a stage does for its machines: it starts them and posts its own events. */
#ifndef STN_STAGE_TICK_HOST_H
#define STN_STAGE_TICK_HOST_H

#include "stage/tick/command.h"

extern const stn_host stn_stage_host;

/* Starts the machine if it is yet to start. */
void stn_target_start(stn_target_ref ref);
void stn_target_await_start(stn_target_ref ref);
stance_result stn_target_perform(stn_target_ref ref, const stn_call *call);
/* Keeps an event for the next tick, if the chart can hear it. */
void stn_target_signal(stn_target_ref ref, const char *prefix, const char *name, uint32_t visit,
                       stance_target other);
void stn_target_post_signal(stn_target_ref ref, const stn_command *signal);
/* Posts an event of the stage's own, and reports it if there is no room. */
void stn_target_post(stn_target_ref ref, const stn_call *post);

#endif
