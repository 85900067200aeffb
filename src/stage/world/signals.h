/* The stage's own events: `done`, markers, contacts and input edges. */
#ifndef STN_STAGE_WORLD_SIGNALS_H
#define STN_STAGE_WORLD_SIGNALS_H

#include "stage/world/stage.h"

/* Keeps the event `prefix.name` for the next tick, if the chart can hear it. `visit` is the serial
 * of the visit that it belongs to, or 0. */
void stn_target_signal(stn_target_ref ref, const char *prefix, const char *name, uint32_t visit,
                       stance_target other);
/* Posts an event of the stage's own, and reports it if there is no room. */
void stn_target_post(stn_target_ref ref, const stn_call *post);

#endif
