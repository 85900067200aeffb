/* Warping: bending an action's root motion so that it lands at a goal. Each update makes up as
 * much of the miss as is its share of the travel still to come, so there is no state to keep. */
#ifndef STN_ANIM_PLAYBACK_WARP_H
#define STN_ANIM_PLAYBACK_WARP_H

#include "anim/playback/animator.h"
#include "anim/playback/root_motion.h"

typedef struct {
    bool is_ahead;     /* the marker has yet to be passed; otherwise the rest is unset */
    double share;      /* of the miss, for this update; 1 when it gets to the marker */
    double time_share; /* of the time left */
    stn_travel rest;   /* the clip's travel from the end of this update to the marker */
} stn_warp_plan;

/* Before an update of `seconds`. `marker` is the number of a name, or 0 for the action's end. */
stn_warp_plan stn_warp_look_ahead(const stance_animator *animator, uint32_t marker, double seconds);

/* After it. The goal is in the character's frame as it was before the update. */
stance_root_motion stn_warp_motion(const stn_warp_plan *plan, stance_root_motion motion,
                                   const double goal[3], double distance, bool faces);

#endif
