/* Where each joint is and how it is turned, in the character's space. */
#ifndef STN_ANIM_RETARGET_FRAMES_H
#define STN_ANIM_RETARGET_FRAMES_H

#include "anim/retarget/geometry.h"
#include "anim/rig/clip_unpack.h"

/* An uneven scale is taken not to shear the joints below it. */
typedef struct {
    stn_dvec position;
    stn_dquat rotation;
    stn_dvec scale;
} stn_joint_frame;

/* The space that the rig's roots hang in. */
static inline stn_joint_frame stn_frame_turned(stn_dquat rotation) {
    return (stn_joint_frame){{0, 0, 0}, rotation, {1, 1, 1}};
}

/* Room for a frame for each joint, or NULL. */
stn_joint_frame *stn_frames_take(const stance_rig *rig, stn_clip_scratch *scratch);
/* Poses the rig by a clip, or by clip 0 at rest, and turns it as a whole. */
void stn_frames_pose(const stance_rig *rig, int clip, double time, stn_dquat turn,
                     stn_joint_frame *frames);
/* An offset in the character's space, as a child of this frame would have it. */
stn_dvec stn_frame_local_offset(const stn_joint_frame *frame, stn_dvec offset);

/* Whether `joint` is `top` or below it. False if either is -1. */
bool stn_joint_is_within(const stance_rig *rig, int joint, int top);
/* The lowest joint that both are within, or -1. */
int stn_joints_fork(const stance_rig *rig, int a, int b);

#endif
