/* Which clips a layer mixes at an instant. */
#ifndef STN_ANIM_PLAYBACK_MIX_H
#define STN_ANIM_PLAYBACK_MIX_H

#include "anim/playback/setup.h"
#include "anim/rig/blend_space.h"
#include "anim/rig/rig.h"

typedef struct {
    double time;
    float weight;
    int clip;
    stn_key_span keys; /* set by stn_mix_find_keys */
} stn_mix_entry;

/* Oldest first. The entries' weights sum to one, and some may be zero. */
typedef struct {
    int count;
    float weight; /* the layer's */
    stn_mix_entry entries[STANCE_MAX_PLAYING_CLIPS];
} stn_mix;

/* `back` is how much of the last step to take back, from 0 to 1. */
void stn_layer_mix(const stance_rig *rig, const stn_layer_state *layer, float step, double back,
                   stn_mix *mix);

/* For the base of an animator that `keeps_pose` and has never been updated: the first frame of what
 * it is about to play. */
void stn_opening_mix(const stn_anim_setup *setup, const stn_anim_state *state, stn_mix *mix);

void stn_mix_find_keys(const stance_rig *rig, stn_mix *mix);

#endif
