/* A recipe: what is playing at one instant, from which every step of a pose is worked out. */
#ifndef STN_ANIM_POSE_RECIPE_H
#define STN_ANIM_POSE_RECIPE_H

#include "anim/playback/animator.h"
#include "anim/playback/mix.h"
#include "anim/pose/kernel.h"

/* All that a pose depends on. */
typedef struct {
    const stn_pose_kernel *kernel;
    const stance_rig *rig;
    const stn_anim_setup *setup; /* NULL for a clip alone */
    const stn_anim_state *state;
    const stn_anim_extras *extras; /* NULL unless they are in use */
    double back;
    int layer_count;
    stn_mix base; /* with its keys found */
} stn_recipe;

static inline void stn_recipe_layer(const stn_recipe *recipe, int number, stn_mix *mix) {
    stn_layer_mix(recipe->rig, &recipe->state->layers[number], recipe->state->step, recipe->back,
                  mix);
}

static inline void stn_recipe_of_animator(const stance_animator *animator,
                                          const stn_pose_kernel *kernel, double fraction,
                                          stn_recipe *recipe) {
    recipe->kernel = kernel;
    recipe->rig = animator->setup->rig;
    recipe->setup = animator->setup;
    recipe->state = animator->state;
    recipe->extras = animator->state->has_extras ? animator->extras : NULL;
    recipe->back = 1 - fraction;
    recipe->layer_count = animator->setup->layer_count;
    if (STN_UNLIKELY(!animator->state->updated) && animator->setup->keeps_pose)
        stn_opening_mix(animator->setup, animator->state, &recipe->base);
    else
        stn_recipe_layer(recipe, 0, &recipe->base);
    stn_mix_find_keys(recipe->rig, &recipe->base);
}

/* The clip whose first frame an additive layer measures `clip` from. */
static inline int stn_layer_reference(const stn_layer_setup *layer, int clip) {
    if (layer->reference_is_rest)
        return 0;
    return layer->reference ? layer->reference : clip;
}

#endif
