/* Checks on an animator's state that comes from outside. */
#ifndef STN_ANIM_PLAYBACK_STATE_CHECK_H
#define STN_ANIM_PLAYBACK_STATE_CHECK_H

#include "anim/playback/animator.h"

/* Room for the state of any animator. */
typedef union {
    stn_anim_state state;
    char bytes[sizeof(stn_anim_state) + (1 + STANCE_MAX_LAYERS) * sizeof(stn_layer_state)];
} stn_anim_state_room;

/* Whether updating and sampling can rely on it. */
bool stn_anim_state_is_sound(const stn_anim_setup *setup, const stn_anim_state *state);
bool stn_playbacks_are_sound(const stance_rig *rig, const stn_fading_playback *list, int count);
bool stn_anim_event_is_sound(const stn_anim_setup *setup, stn_anim_event event);

#endif
