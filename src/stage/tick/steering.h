/* The command that steers a target's clips, and the words that ask about its pose. */
#ifndef STN_STAGE_TICK_STEERING_H
#define STN_STAGE_TICK_STEERING_H

#include "stage/tick/command_table.h"

/* The `number` of STN_COMMAND_STEER. Recordings store these. */
typedef enum {
    STN_STEER_RATE,
    STN_STEER_SEEK,
    STN_STEER_FADE,
    STN_STEER_INERTIAL_FADE
} stn_steering;

extern const stn_command_type stn_steer_command;

/* A value that is out of range is a fault. */
stance_result stn_submit_steering(stance_stage *stage, stance_target target, stn_steering what,
                                  const char *layer, double value);

/* PHASE, FRAME, JOINTX, JOINTY or JOINTZ. */
double stn_answer_pose_word(stn_target_ref ref, const stn_node *node);

#endif
