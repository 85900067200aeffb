/* Root motion that is warped to land on another target. It is planned before the animator's update,
 * and its step is taken once the other targets have moved, so that it aims where they really are.
 */
#ifndef STN_STAGE_CUES_WARP_MOTION_H
#define STN_STAGE_CUES_WARP_MOTION_H

#include "stage/cues/kinds.h"

/* A warp's `layer` is its marker's number, or 0. */
stance_result stn_bind_warp(const stn_anim_setup *setup, const stn_cue *cue,
                            stn_cue_binding *binding);
void stn_plan_warp(stn_target_ref ref, stn_cue_instance *instance, double seconds);
void stn_target_take_warped_step(stn_target_ref ref);

/* The `write` and `read` of every motion. */
void stn_write_warp(stn_target_ref ref, const stn_cue_instance *instance, stn_writer *writer);
bool stn_read_warp(stn_target_ref ref, stn_cue_instance *instance, stn_reader *reader,
                   const char **name);
/* Reads which target it is after. One that has gone raises STN_LOST_EVENT once, and the lunge goes
 * on. */
void stn_steer_warp(stn_target_ref ref, stn_cue_instance *instance);

#endif
