/* Decides which ticks run: pausing, stepping and slowing. */
#ifndef STN_DEBUG_CLOCK_H
#define STN_DEBUG_CLOCK_H

#include "debug/debugger.h"

void stn_debugger_set_paused(stance_debugger *debugger, bool paused);
/* Polls, and says whether the tick that the game wants may run. */
bool stn_debugger_decide(stance_debugger *debugger);
/* The hook of stance_stage_pace. */
double stn_debugger_pace(void *data, double seconds);
/* After a tick of `step` seconds has been counted and traced. */
void stn_debugger_end_tick(stance_debugger *debugger, double step);

#endif
