/* Firing the markers of a layer's lead.
 *
 * Clips that play in phase seldom have a footfall on the very same frame. If the one that fires the
 * markers changed between the two, that footfall would fire twice or never. So the old one carries
 * on until both are past it. */
#ifndef STN_ANIM_PLAYBACK_LEAD_MARKERS_H
#define STN_ANIM_PLAYBACK_LEAD_MARKERS_H

#include "anim/playback/advance.h"
#include "anim/playback/laps.h"
#include "anim/rig/blend_space.h"

/* The clip that fired the layer's markers in the last update. */
int stn_layer_marker_clip(const stance_rig *rig, const stn_layer_state *layer);

/* The clip that fires a lead's markers, and its phase in the blend space. */
typedef struct {
    int clip;
    float phase;
} stn_marker_source;

/* For an update that begins with the lead at `time`. */
stn_marker_source stn_lead_choose_markers(stn_layer_update *update, const stn_blend *blend,
                                          double time);
void stn_leg_fire_markers(const stn_layer_update *update, int number, stn_leg leg);

/* Both of those, for a lead that simply runs forwards. */
void stn_lead_fire_markers(stn_layer_update *update, const stn_blend *blend, stn_stretch stretch);

#endif
