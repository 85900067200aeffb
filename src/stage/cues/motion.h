/* The cue that moves a target. */
#ifndef STN_STAGE_CUES_MOTION_H
#define STN_STAGE_CUES_MOTION_H

#include "stage/cues/instance.h"

void stn_motion_begin(stn_target_ref ref, stn_cue_instance *instance);
/* Reads what may change from tick to tick. */
void stn_motion_aim(stn_target_ref ref, stn_cue_instance *instance);
/* Gives the distance moved. */
double stn_motion_advance(stn_target_ref ref, stn_cue_instance *instance, double seconds);
void stn_motion_follow_root(stn_target_ref ref, const stn_cue_instance *instance);

#endif
