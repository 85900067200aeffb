/* Laying a planned clip out in one block. */
#ifndef STN_ANIM_RIG_CLIP_PACK_H
#define STN_ANIM_RIG_CLIP_PACK_H

#include "anim/rig/clip_plan.h"

/* Fills in the clip's keys from tracks that have been checked. */
bool stn_clip_pack(stance_rig *rig, const stance_clip_desc *desc, stn_clip *clip);
bool stn_clip_pack_plan(stance_rig *rig, const stn_clip_plan *plan, stn_clip *clip);

#endif
