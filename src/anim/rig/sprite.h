/* The frames of a sprite clip. */
#ifndef STN_ANIM_RIG_SPRITE_H
#define STN_ANIM_RIG_SPRITE_H

#include "anim/rig/rig.h"

/* It lives in its rig's arena. */
typedef struct stn_sprite {
    double rate;  /* frames a second */
    double start; /* the seconds that trimming has cut from the front */
    int count;
    int frames[];
} stn_sprite;

/* Gives a clip that has its length the frames of `source`, which may be NULL, from `start` on. */
stance_result stn_clip_inherit_sprite(stance_rig *rig, stn_clip *clip, const stn_sprite *source,
                                      double start);
bool stn_sprites_agree(const stn_sprite *a, const stn_sprite *b);

#endif
