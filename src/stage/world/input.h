/* Input actions: which are held, and their edges. */
#ifndef STN_STAGE_WORLD_INPUT_H
#define STN_STAGE_WORLD_INPUT_H

#include "stage/tick/command.h"

stance_result stn_stage_keep_input(stance_stage *stage, const stn_command *input);
void stn_stage_apply_input(stance_stage *stage, const stn_command *input);
bool stn_target_holds(stn_target_ref ref, const char *action);

#endif
