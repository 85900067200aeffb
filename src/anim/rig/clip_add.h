/* Checking a clip and adding it to a rig. */
#ifndef STN_ANIM_RIG_CLIP_ADD_H
#define STN_ANIM_RIG_CLIP_ADD_H

#include "anim/rig/rig.h"

/* Checks the name of a new clip and makes room for it. */
stance_result stn_rig_prepare_clip(stance_rig *rig, const char *name, stn_clip *clip);
/* Checks the tracks, and gives a prepared clip its length and keys, but not its markers. */
stance_result stn_clip_build(stance_rig *rig, const stance_clip_desc *desc, stn_clip *clip);
/* For a clip that will not be adopted after all. */
void stn_clip_release(const stance_rig *rig, stn_clip *clip);

/* Room to adopt several prepared clips, each with an alias. */
bool stn_rig_reserve_clips(stance_rig *rig, int count);
/* Does nothing if the alias already finds a clip. It must last as long as the rig, with room made
 * for it. */
void stn_rig_alias_clip(stance_rig *rig, int clip, const char *alias);
/* Cannot fail for a prepared clip. */
void stn_rig_adopt_clip(stance_rig *rig, const stn_clip *clip);

#endif
