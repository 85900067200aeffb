/* The input that waits for the next tick. */
#ifndef STN_STAGE_TICK_INPUT_QUEUE_H
#define STN_STAGE_TICK_INPUT_QUEUE_H

#include "stage/tick/command_table.h"

extern const stn_command_type stn_input_command;

/* Whether the action is sure to be so once the waiting input has acted. */
bool stn_stage_will_hold_as(stance_stage *stage, stance_target target, const char *name, bool held);
/* For when the list has been taken or replaced. */
void stn_stage_forget_waiting_input(stance_stage *stage);

#endif
