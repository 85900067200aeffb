/* What a game asks of an animator. It is noted here, and the next update starts it. */
#ifndef STN_ANIM_PLAYBACK_ACTIONS_H
#define STN_ANIM_PLAYBACK_ACTIONS_H

#include "anim/playback/animator.h"

/* stance_animator_play_id, whatever the playing action's priority. That one is interrupted, unless
 * it was cancelled first; either way the fade goes straight from it. The new action's generation
 * is `state->generations`. */
stance_result stn_animator_force_play(stance_animator *animator, int clip,
                                      const stance_action *action);

/* Gives this fade to whatever the next update begins or ends, a change of gait included, even if
 * that has yet to be asked for. */
void stn_animator_override_fade(const stance_animator *animator, float fade, bool inertial);
/* The fault for a strict queue that is too full. */
stance_result stn_animator_overflow(const stance_animator *animator);

#endif
