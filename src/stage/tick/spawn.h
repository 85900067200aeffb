/* Adds and removes targets. */
#ifndef STN_STAGE_TICK_SPAWN_H
#define STN_STAGE_TICK_SPAWN_H

#include "stage/tick/command_table.h"

extern const stn_command_type stn_spawn_command, stn_remove_command;

/* Submits a spawn whose group and rig binding are known. */
stance_result stn_stage_spawn_command(stance_stage *stage, stn_command *command);
/* Runs its exits and frees its row, at once. */
stance_result stn_target_remove(stn_target_ref ref);

#endif
