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

/* Stands in for an update while the character is paused: every fraction gives the same pose. */
void stn_animator_hold_still(const stance_animator *animator);

/* stance_animator_play_id, whatever the playing action's priority. That one is interrupted, unless
 * it was cancelled first; either way the fade goes straight from it. The new action's generation
 * is `state->generations`. */
stance_result stn_animator_force_play(stance_animator *animator, int clip,
                                      const stance_action *action);

/* Gives this fade to whatever the next update begins or ends, a change of gait included, even if
 * that has yet to be asked for. */
void stn_animator_override_fade(const stance_animator *animator, float fade, bool inertial);

/* The faults for a null animator and for a strict queue that is too full. */
#define stn_animator_missing() stn_fault(NULL, STANCE_BAD_ARGUMENT, "the animator is NULL")
stance_result stn_animator_overflow(const stance_animator *animator);

#endif
