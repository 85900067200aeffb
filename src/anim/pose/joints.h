/* A few joints in model space, without the rest of the pose. */
#ifndef STN_ANIM_POSE_JOINTS_H
#define STN_ANIM_POSE_JOINTS_H

#include "anim/playback/animator.h"

/* stance_animator_sample_joints with no checks. Simulation may read it, at a fraction of 1. */
void stn_animator_joints(const stance_animator *animator, double fraction, const int *joints,
                         size_t count, stance_matrix *model);

#endif
