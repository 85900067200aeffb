/* The cue that shoves a target. */
#ifndef STN_STAGE_CUES_KNOCKBACK_H
#define STN_STAGE_CUES_KNOCKBACK_H

#include "stage/cues/kinds.h"

extern const stn_cue_type stn_knockback_cue;

#endif
