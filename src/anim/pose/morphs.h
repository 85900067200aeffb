/* Morph weights. Each clip adds how far it is from rest, so what has no track costs nothing. */
#ifndef STN_ANIM_POSE_MORPHS_H
#define STN_ANIM_POSE_MORPHS_H

#include "anim/pose/recipe.h"

void stn_blend_morphs(const stn_recipe *recipe, float *weights);

#endif
