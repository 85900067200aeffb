/* Decides when each command is carried out, and carries it out. */
#ifndef STN_STAGE_TICK_COMMAND_H
#define STN_STAGE_TICK_COMMAND_H

#include "stage/tick/command_table.h"

/* Defers or carries out a command whose arguments have been checked. */
stance_result stn_stage_submit(stance_stage *stage, const stn_command *command);
/* Carries it out now. */
stance_result stn_stage_execute(stance_stage *stage, const stn_command *command);
/* Carries out, and empties, a list that has been swapped into `taken`. */
void stn_stage_execute_list(stance_stage *stage, stn_writer *list, stn_writer *taken);
void stn_swap_lists(stn_writer *a, stn_writer *b);
/* Carries out the commands that wait for the end of the tick or the outer call. */
void stn_stage_settle(stance_stage *stage);

#endif
