/* The commands that start and cancel cues by hand, and that steer a target's animator. */
#ifndef STN_STAGE_TICK_CUE_COMMANDS_H
#define STN_STAGE_TICK_CUE_COMMANDS_H

#include "stage/tick/command_table.h"

extern const stn_command_type stn_cue_command, stn_cancel_command, stn_speed_command,
    stn_blend_command, stn_weight_command;

#endif
