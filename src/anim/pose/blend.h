/* Sampling and blending: from a recipe's clips and layers to local transforms. */
#ifndef STN_ANIM_POSE_BLEND_H
#define STN_ANIM_POSE_BLEND_H

#include "anim/pose/recipe.h"

/* With `only_shifts`, on a rig of one part, translations that no clip changes may be left out. */
void stn_blend_part(const stn_recipe *recipe, int part, bool only_shifts, stn_part_pose *pose);

/* The same bits for a list of joints, which the pose then holds one after another. */
void stn_blend_joints(const stn_recipe *recipe, const uint16_t *joints, int count,
                      stn_part_pose *pose);

#endif
