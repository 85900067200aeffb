/* Swapping a clip's left and right. Each joint moves from its rest as its twin does, reflected. */
#ifndef STN_ANIM_RETARGET_MIRROR_H
#define STN_ANIM_RETARGET_MIRROR_H

#include "anim/retarget/physique.h"

/* `body` is NULL for a rig that is no humanoid, whose twins are then known by their names alone. */
bool stn_mirror_tracks(const stance_rig *rig, const stn_physique *body, stn_unpacked_clip *clip,
                       stn_clip_scratch *scratch);

#endif
