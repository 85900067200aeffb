/* Checking a clip and adding it to a rig. */
#ifndef STN_ANIM_RIG_CLIP_ADD_H
#define STN_ANIM_RIG_CLIP_ADD_H

#include "anim/rig/rig.h"

/* Checks the name of a new clip and makes room for it. */
stance_result stn_rig_prepare_clip(stance_rig *rig, const char *name, stn_clip *clip);
/* Cannot fail after that. */
void stn_rig_adopt_clip(stance_rig *rig, const stn_clip *clip);

#endif
