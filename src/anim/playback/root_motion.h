/* Root motion. At each time of a clip, the root joint's travel since the clip's start gives a
 * frame. The pose is seen from that frame, and an update reports how the frame has moved. */
#ifndef STN_ANIM_PLAYBACK_ROOT_MOTION_H
#define STN_ANIM_PLAYBACK_ROOT_MOTION_H

#include "anim/playback/setup.h"
#include "anim/rig/rig.h"

/* A move, and then a turn about +Y. */
typedef struct {
    double move[3], yaw;
} stn_travel;

stn_root_parent stn_root_parent_at(const stn_anim_setup *setup, const stn_clip *clip, double time);

/* From one time to another, through `seams` ends of a lap. */
stn_travel stn_clip_travel(const stn_anim_setup *setup, int clip, double from, double seams,
                           double to);

/* In either direction. With `wraps`, times outside the clip are in other laps. */
stn_travel stn_clip_sweep(const stn_anim_setup *setup, int clip, double from, double to,
                          bool wraps);

double stn_ground_distance(stn_travel travel);
/* To within half a turn of zero. */
double stn_wrap_yaw(double yaw);

/* What a clip that has stopped at `end` would move in `beyond` more of its seconds, at its last
 * speed. It runs on only in those ways in which `next`, which takes over from it, is moving too:
 * along the ground, up or down, and turning. So it ends where it was made to before a standstill.
 */
stn_travel stn_clip_run_on(const stn_anim_setup *setup, int clip, double end, double beyond,
                           stn_travel next);

/* `second` is in the frame where `first` ends. */
stn_travel stn_travel_chain(stn_travel first, stn_travel second);

static inline void stn_travel_add(stn_travel *sum, stn_travel travel, double weight) {
    for (int axis = 0; axis < 3; axis++)
        sum->move[axis] += travel.move[axis] * weight;
    sum->yaw += travel.yaw * weight;
}

/* Takes the travel out of the root joint's local transform in that clip at that time. */
void stn_root_hold_still(const stn_anim_setup *setup, int clip, double time, stn_quad *translation,
                         stn_quad *rotation);

#endif
