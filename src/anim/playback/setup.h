/* An animator's options, checked and with their names looked up. Many animators may share one. */
#ifndef STN_ANIM_PLAYBACK_SETUP_H
#define STN_ANIM_PLAYBACK_SETUP_H

#include "anim/playback/state.h"
#include "anim/rig/quad.h"
#include "base/error.h"

typedef struct {
    const char *name;
    const float *mask; /* by joint, padded to whole vectors; NULL for the base */
    bool additive, reference_is_rest, keyed_only;
    uint16_t reference; /* 0 for the playing clip's own first frame */
    float marker_weight;
} stn_layer_setup;

/* Where the root motion joint's parent is, in model space. */
typedef struct {
    stance_matrix matrix;
    stn_quad rotation;
} stn_root_parent;

typedef struct {
    int joint; /* -1 for none */
    bool axes[3], yaw;
    int chain_length;
    const uint16_t *chain; /* the joint's ancestors, from the top */
    stn_root_parent at_rest;
} stn_root_setup;

typedef struct {
    const stance_rig *rig;
    int layer_count; /* with the base */
    /* The holder may set this before making states. With no gaits, the base then keeps its last
     * pose when an action finishes or is cancelled, and whatever plays first does not fade in. */
    bool keeps_pose;
    /* With that, what to draw before the first update if nothing has been asked for; 0 for rest. */
    uint16_t opening_clip;
    float opening_time;
    float head_height; /* the holder may set this too: where others look at it */
    double walk_start, walk_stop, run_start, run_stop;
    float fade;
    bool inertial; /* between gaits */
    stn_root_setup root;
    stn_gait_set gaits; /* those that a state starts with */
    stn_faults faults;
    stance_allocator allocator;
    stn_layer_setup layers[];
} stn_anim_setup;

/* Takes all of `desc` but what concerns the event buffer. Unknown names are refusals. */
stance_result stn_anim_setup_create(const stance_rig *rig, const stance_animator_desc *desc,
                                    stn_anim_setup **setup);
void stn_anim_setup_destroy(stn_anim_setup *setup);

/* A multiple of 8, which is also the alignment that a state needs. 272 with one layer. */
static inline size_t stn_anim_state_size(const stn_anim_setup *setup) {
    return sizeof(stn_anim_state) + (size_t)setup->layer_count * sizeof(stn_layer_state);
}

void stn_anim_state_init(const stn_anim_setup *setup, stn_anim_state *state);

#endif
