/* From what is playing to local transforms and morph weights. */
#ifndef STN_ANIM_POSE_POSE_H
#define STN_ANIM_POSE_POSE_H

#include "anim/playback/animator.h"
#include "anim/playback/mix.h"
#include "anim/pose/kernel.h"

/* All that a pose depends on. */
typedef struct {
    const stn_pose_kernel *kernel;
    const stance_rig *rig;
    const stn_anim_setup *setup; /* NULL for a clip alone */
    const stn_anim_state *state;
    double back;
    int layer_count;
    stn_mix base; /* with its keys found */
} stn_recipe;

static inline void stn_recipe_layer(const stn_recipe *recipe, int number, stn_mix *mix) {
    stn_layer_mix(recipe->rig, &recipe->state->layers[number], recipe->state->step, recipe->back,
                  mix);
}

/* With `only_shifts`, on a rig of one part, translations that no clip changes may be left out. */
void stn_recipe_pose(const stn_recipe *recipe, int part, bool only_shifts, stn_part_pose *pose);
void stn_recipe_morphs(const stn_recipe *recipe, float *weights);

/* The clip whose first frame an additive layer measures `clip` from. */
static inline int stn_layer_reference(const stn_layer_setup *layer, int clip) {
    return layer->reference_is_rest ? 0 : layer->reference ? layer->reference : clip;
}

#endif
