/* The cue that looks, reaches or plants feet. It keeps a goal of its target's animator up to date.
 */
#ifndef STN_STAGE_CUES_IK_H
#define STN_STAGE_CUES_IK_H

#include "stage/cues/kinds.h"

extern const stn_cue_type stn_ik_cue;

/* Once every target has moved, puts this one's goals where they then are. */
void stn_target_settle_goals(stn_target_ref ref);

#endif
