/* The commands for a target's place, shape, tag and contacts. */
#ifndef STN_STAGE_TICK_WORLD_COMMANDS_H
#define STN_STAGE_TICK_WORLD_COMMANDS_H

#include "stage/tick/command_table.h"

extern const stn_command_type stn_position_command, stn_slide_command, stn_yaw_command,
    stn_shape_command, stn_tag_command, stn_contact_command;
extern const stn_command_type stn_shared_command;

#endif
