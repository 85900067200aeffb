/* Matching two rigs' joints by name, and telling whether two humanoids have one skeleton. */
#ifndef STN_ANIM_RETARGET_MATCH_H
#define STN_ANIM_RETARGET_MATCH_H

#include "anim/retarget/physique.h"

/* For each of the source's joints the rig's, or -1; no two get the same. NULL when out of memory.
 */
const int *stn_match_joints(const stance_rig *source, const stance_rig *rig,
                            stn_clip_scratch *scratch);

/* Whether the source's keys, on the matching joints, give the target the source's very pose. */
bool stn_skeletons_agree(const stn_physique *source, const stn_physique *target,
                         const int *matches);

#endif
