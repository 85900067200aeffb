/* The commands for a target's machine, and for what the game keeps with it. */
#ifndef STN_STAGE_TICK_MACHINE_COMMANDS_H
#define STN_STAGE_TICK_MACHINE_COMMANDS_H

#include "stage/tick/command_table.h"

extern const stn_command_type stn_call_command, stn_signal_command, stn_data_command,
    stn_user_command;

#endif
