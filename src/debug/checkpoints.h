/* The snapshots of the last few seconds, and going back to one. */
#ifndef STN_DEBUG_CHECKPOINTS_H
#define STN_DEBUG_CHECKPOINTS_H

#include "debug/debugger.h"

/* Takes one if it is due. A moment that cannot be kept is passed over. */
void stn_debugger_take_checkpoint(stance_debugger *debugger);
void stn_debugger_clear_checkpoints(stance_debugger *debugger);
/* The game is back at the start of `tick`, so later checkpoints and steps never happened. */
void stn_debugger_forget_future(stance_debugger *debugger, uint64_t tick);
/* Goes to the start of that tick, or of the nearest earlier one that was kept. */
stance_result stn_debugger_rewind(stance_debugger *debugger, uint64_t tick);

#endif
