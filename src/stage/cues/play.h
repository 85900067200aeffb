/* The cue that plays a clip. */
#ifndef STN_STAGE_CUES_PLAY_H
#define STN_STAGE_CUES_PLAY_H

#include "stage/cues/instance.h"
#include "stage/world/command_data.h"

void stn_animator_access_open(stn_animator_access *access, stn_target_ref ref);
/* Tells the rules and the observers of the events in a queue, and empties it. */
void stn_target_announce(stn_target_ref ref, stn_anim_queue *queue);
stance_result stn_play_begin(stn_target_ref ref, stn_cue_instance *instance,
                             stn_animator_access *access);
/* Cancels its clip if that is what the layer plays. */
void stn_play_stop(const stn_cue_instance *instance, stn_animator_access *access);
/* Before the animator's update: feeds it the expressions, and resumes a shelved loop. */
void stn_play_steer(stn_target_ref ref, stn_cue_instance *instance, stn_animator_access *access);
/* After it. True when the instance has just come to its end. */
bool stn_play_follow(stn_target_ref ref, stn_cue_instance *instance);
stance_result stn_target_set_control(stn_target_ref ref, const stn_command *command);

#endif
