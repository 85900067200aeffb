/* The cue that tweens a value. */
#ifndef STN_STAGE_CUES_TWEEN_H
#define STN_STAGE_CUES_TWEEN_H

#include "stage/cues/instance.h"

void stn_tween_begin(stn_target_ref ref, stn_cue_instance *instance);
void stn_tween_advance(stn_target_ref ref, stn_cue_instance *instance, double seconds);

#endif
