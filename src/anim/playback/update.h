/* One update: pick the gait, start what was asked for, and advance. */
#ifndef STN_ANIM_PLAYBACK_UPDATE_H
#define STN_ANIM_PLAYBACK_UPDATE_H

#include "anim/playback/animator.h"

/* Stands in for an update while the character is paused: every fraction gives the same pose. */
void stn_animator_hold_still(const stance_animator *animator);

#endif
