/* Sampling and blending: from a recipe's clips and layers to local transforms. */
#ifndef STN_ANIM_POSE_BLEND_H
#define STN_ANIM_POSE_BLEND_H

#include "anim/pose/recipe.h"

typedef struct {
    stn_sampler sampler;
    const stn_anim_setup *setup;
    int root; /* the root motion joint, if it is among the sampler's; otherwise -1 */
} stn_mixer;

/* The clips of one layer, whose keys have been found. */
void stn_mix_clips(const stn_mixer *mixer, const stn_mix *mix, stn_part_pose *pose);

/* With `only_shifts`, on a rig of one part, translations that no clip changes may be left out. */
void stn_blend_part(const stn_recipe *recipe, int part, bool only_shifts, stn_part_pose *pose);

/* The same bits for a list of joints, which the pose then holds one after another. */
void stn_blend_joints(const stn_recipe *recipe, const uint16_t *joints, int count,
                      stn_part_pose *pose);

/* Lays the share of an outside pose that is for the character at `index` over a whole part. */
void stn_blend_outside(const stn_recipe *recipe, const stance_outside_pose *outside, size_t index,
                       int part, stn_part_pose *pose);

#endif
