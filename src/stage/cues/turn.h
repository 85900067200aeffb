/* The cue that turns a target. */
#ifndef STN_STAGE_CUES_TURN_H
#define STN_STAGE_CUES_TURN_H

#include "stage/cues/kinds.h"

extern const stn_cue_type stn_turn_cue;

bool stn_target_is_turning(stn_target_ref ref);

#endif
