/* Beginning inertial fades, and letting them age. */
#ifndef STN_ANIM_PLAYBACK_INERTIA_H
#define STN_ANIM_PLAYBACK_INERTIA_H

#include "anim/playback/advance.h"
#include "anim/rig/blend_space.h"

/* The seconds over which velocities are measured. */
#define STN_INERTIA_SPAN (1.0 / 60)

/* Turns the crossfade that the layer has just begun into an inertial fade. Where there is no one
 * pose to leave or to reach, as when a layer comes in over what is beneath, it is eased instead. */
void stn_inertia_begin(stn_layer_update *update);
/* Completes it, once the lead has a rate. `time` and `clock` are what the lead began with. */
void stn_inertia_note_lead(stn_layer_update *update, const stn_blend *blend, double time,
                           double clock);
/* Ages the layer's fades, and adds what is left of the old clips' root motion. */
void stn_inertia_advance(const stn_layer_update *update, double seconds, stn_travel *travel);
/* One that has ended is kept until the next update, as a crossfade is. */
void stn_inertia_drop_ended(stn_anim_extras *extras);

/* Where a playback would be after `seconds`, which may be negative. */
double stn_playback_time_after(const stance_rig *rig, const stn_fading_playback *playback,
                               double seconds);

#endif
