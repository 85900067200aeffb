/* Coasting: the update in which nothing happens but that time passes. Most updates are like that,
 * and this does them with the same bits as the long way. */
#ifndef STN_ANIM_PLAYBACK_COAST_H
#define STN_ANIM_PLAYBACK_COAST_H

#include "anim/playback/setup.h"

/* Does the whole update and returns true, or changes nothing and returns false. After true there
 * are no events and no root motion, and the gait and the actions are as they were. `speed` and
 * `seconds` are finite and not negative. */
bool stn_animator_coast(const stn_anim_setup *setup, stn_anim_state *state, double speed,
                        double seconds);

#endif
