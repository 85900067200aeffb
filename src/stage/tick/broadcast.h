/* Events for every target, or for those with a tag or near a place. One that is sent during a tick
 * waits as a single command, and finds its audience as the next tick begins. */
#ifndef STN_STAGE_TICK_BROADCAST_H
#define STN_STAGE_TICK_BROADCAST_H

#include "stage/tick/command_table.h"

extern const stn_command_type stn_broadcast_command;

/* `event` is a post, and a negative `radius` means any distance. */
stance_result stn_stage_broadcast(stance_stage *stage, stn_call event, const char *tag,
                                  const double centre[3], double radius);

/* Starts the count towards STANCE_MAX_BROADCAST anew. */
static inline void stn_stage_begin_broadcasts(stance_stage *stage) {
    stage->broadcasts = (stn_broadcasts){.places = stage->broadcasts.places};
}

#endif
