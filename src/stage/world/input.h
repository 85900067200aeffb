/* Input actions: which are held, and their edges. */
#ifndef STN_STAGE_WORLD_INPUT_H
#define STN_STAGE_WORLD_INPUT_H

#include "stage/world/command_data.h"

/* Saves and recordings store these numbers. A hold is a press only if the action is not held. */
typedef enum { STN_INPUT_PRESS, STN_INPUT_RELEASE, STN_INPUT_HOLD } stn_input_kind;

/* Carries out an input command whose tick has come. */
void stn_stage_apply_input(stance_stage *stage, const stn_command *input);

/* Whether it was last pressed for every target. */
bool stn_stage_holds(const stance_stage *stage, const char *action);
bool stn_target_holds(stn_target_ref ref, const char *action);
/* By its number in the stage's `actions`. */
bool stn_target_holds_action(stn_target_ref ref, uint32_t action);
/* Adds the actions that anyone holds. */
void stn_stage_list_held_actions(const stance_stage *stage, stn_label_set *set);

#endif
