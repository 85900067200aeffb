/* Adds and removes targets. */
#ifndef STN_STAGE_TICK_SPAWN_H
#define STN_STAGE_TICK_SPAWN_H

#include "stage/tick/command.h"

/* Submits a spawn whose group and cast are known. */
stance_result stn_stage_spawn_command(stance_stage *stage, stn_command *command);
stance_result stn_stage_admit(stance_stage *stage, const stn_command *spawn);
stance_result stn_target_remove(stn_target_ref ref);

#endif
