/* Commands as bytes, for the lists that wait and for recordings. */
#ifndef STN_STAGE_TICK_COMMAND_FORMAT_H
#define STN_STAGE_TICK_COMMAND_FORMAT_H

#include "stage/tick/command.h"

/* Adds it whole or not at all. Only a `fleeting` list keeps user pointers. */
bool stn_command_write(const stance_stage *stage, const stn_command *command, bool fleeting,
                       stn_writer *list);
/* Reads and checks the next order, and passes over it even when it is refused. The reader fails
 * only when the list itself is broken. */
stance_result stn_command_read(stance_stage *stage, stn_reader *list, bool fleeting,
                               stn_command *command, stn_command_room *room);
/* Reads no further than the next command's kind and target, and gives the rest of it. */
stn_reader stn_command_open(stn_reader *list, stn_command *command);

#endif
