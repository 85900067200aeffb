/* What is left of a layer's inertial fades, added to its pose. */
#ifndef STN_ANIM_POSE_INERTIAL_H
#define STN_ANIM_POSE_INERTIAL_H

#include "anim/pose/blend.h"

/* A cubic that starts with the gap and its velocity, and ends at rest with none. */
typedef struct {
    float gap;
    float change; /* the weight of how the gap changed over STN_INERTIA_SPAN */
} stn_inertia_weights;

/* False outside the fade. */
bool stn_inertia_at(const stn_recipe *recipe, const stn_inertia *inertia,
                    stn_inertia_weights *weights);

void stn_add_inertia(const stn_mixer *mixer, const stn_recipe *recipe, int layer,
                     stn_part_pose *pose);

#endif
