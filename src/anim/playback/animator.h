/* An animator in three parts, for a holder of many: one shared setup, a plain state for each
 * character, and a queue for the events. Put them in a stance_animator and every public call but
 * stance_animator_destroy works on it, and allocates nothing. */
#ifndef STN_ANIM_PLAYBACK_ANIMATOR_H
#define STN_ANIM_PLAYBACK_ANIMATOR_H

#include "anim/playback/events.h"
#include "anim/playback/state.h"
#include "anim/rig/quad.h"
#include "anim/rig/rig_info.h"
#include "base/bytes.h"
#include "base/error.h"

#include <float.h>

typedef struct {
    const char *name;
    const float *mask; /* by joint, padded to whole vectors; NULL for the base */
    bool additive, reference_is_rest;
    uint16_t reference; /* 0 for the playing clip's own first frame */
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
    double walk_start, walk_stop, run_start, run_stop;
    float fade;
    stn_root_setup root;
    stn_gait_set gaits; /* those that a state starts with */
    stn_faults faults;
    stance_allocator allocator;
    stn_layer_setup layers[];
} stn_anim_setup;

struct stance_animator {
    const stn_anim_setup *setup;
    stn_anim_state *state;
    stn_anim_queue *events; /* may be NULL where it is only sampled or asked questions */
};

/* Takes all of `desc` but what concerns the event buffer. Unknown names are refusals. */
stance_result stn_anim_setup_create(const stance_rig *rig, const stance_animator_desc *desc,
                                    stn_anim_setup **setup);
void stn_anim_setup_destroy(stn_anim_setup *setup);

/* A multiple of 8, which is also the alignment that a state needs. 256 with one layer. */
static inline size_t stn_anim_state_size(const stn_anim_setup *setup) {
    return sizeof(stn_anim_state) + (size_t)setup->layer_count * sizeof(stn_layer_state);
}

void stn_anim_state_init(const stn_anim_setup *setup, stn_anim_state *state);

/* Looks the clips up once, ahead of use. A missing one is refused as STANCE_UNKNOWN_CLIP, and a bad
 * speed as STANCE_BAD_ARGUMENT, which is not reported to any handler. */
stance_result stn_gait_set_find(const stance_rig *rig, const stance_gaits *gaits,
                                stn_gait_set *set);

/* NULL takes the gaits away. The next update fades if the clip that should play has changed. */
static inline void stn_animator_use_gaits(const stance_animator *animator,
                                          const stn_gait_set *gaits) {
    animator->state->gaits = gaits ? *gaits : (stn_gait_set){0};
}

/* stance_animator_play_id, whatever the playing action's priority. That one is interrupted, unless
 * it was cancelled first; either way the fade goes straight from it. The new action's generation
 * is `state->generations`. */
stance_result stn_animator_force_play(stance_animator *animator, int clip,
                                      const stance_action *action);

/* The faults for a null animator and for a strict queue that is too full. */
#define stn_animator_missing() stn_fault(NULL, STANCE_BAD_ARGUMENT, "the animator is NULL")
stance_result stn_animator_overflow(const stance_animator *animator);

/* Finite and not negative. */
static inline bool stn_is_amount(double value) {
    return value >= 0 && value <= DBL_MAX;
}

/* What a fade option comes to, or -1 if it is not an amount or is set along with `no_fade`. */
static inline float stn_fade_option(double fade, bool no_fade) {
    if (!stn_is_amount(fade) || (no_fade && fade > 0))
        return -1;
    return no_fade ? 0 : fade == 0 ? 0.15F : fade < 1e30 ? (float)fade : 1e30F;
}

/* The state, and the queue if there is one, with clips, layers and markers by name. */
void stn_animator_write(const stance_animator *animator, stn_writer *writer);
/* Reads it into `animator`'s state and queue; with no queue, the events are checked and dropped.
 * A refusal changes nothing: STANCE_BAD_FILE for damage, STANCE_MISMATCH for a clip or a busy layer
 * that is gone. A layer that the bytes lack starts afresh. */
stance_result stn_animator_read(stance_animator *animator, stn_reader *reader);
/* Carries a state over to another setup, perhaps of another rig, by names. Whatever is gone is
 * dropped, with no event. `to`'s state need not have been initialised. */
void stn_animator_carry_over(const stance_animator *from, stance_animator *to);

#endif
