/* An animator in three parts, for a holder of many: one shared setup, a plain state for each
 * character, and a queue for the events. Put them in a stance_animator and every public call but
 * stance_animator_destroy works on it, and allocates nothing. */
#ifndef STN_ANIM_PLAYBACK_ANIMATOR_H
#define STN_ANIM_PLAYBACK_ANIMATOR_H

#include "anim/playback/events.h"
#include "anim/playback/extras.h"
#include "anim/playback/gaits.h"
#include "anim/playback/setup.h"
#include "anim/rig/rig_info.h"
#include "base/bytes.h"

struct stance_animator {
    const stn_anim_setup *setup;
    stn_anim_state *state;
    stn_anim_queue *events; /* may be NULL where it is only sampled or asked questions */
    stn_anim_extras
        *extras; /* NULL makes inertial fades eased ones, and leaves no room for goals */
};

/* NULL takes the gaits away. The next update fades if the clip that should play has changed. */
static inline void stn_animator_use_gaits(const stance_animator *animator,
                                          const stn_gait_set *gaits) {
    animator->state->gaits = gaits ? *gaits : (stn_gait_set){0};
}

/* The fault for a null animator. */
#define stn_animator_missing() stn_fault(NULL, STANCE_BAD_ARGUMENT, "the animator is NULL")

#endif
