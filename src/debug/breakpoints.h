/* Breakpoints, each of which pauses the game when the tick that met it has ended. */
#ifndef STN_DEBUG_BREAKPOINTS_H
#define STN_DEBUG_BREAKPOINTS_H

#include "debug/debugger.h"

/* `scope` is "*", a chart's name, or "@" and a handle. `what` may be "". */
stance_result stn_debugger_add_breakpoint(stance_debugger *debugger, const char *kind,
                                          const char *scope, const char *what);
void stn_debugger_remove_breakpoint(stance_debugger *debugger, uint32_t slot);
void stn_debugger_clear_breakpoints(stance_debugger *debugger);
/* A line of the status for each. */
void stn_debugger_write_breakpoints(const stance_debugger *debugger, stn_writer *out);
/* A chart may be about to go, so the conditions will be parsed again. */
void stn_debugger_forget_conditions(stance_debugger *debugger);

/* The first two listen to the debugger's trace. The last is for the end of a tick. */
void stn_break_on_notice(void *data, const stn_traced_target *traced, const stance_notice *notice);
void stn_break_on_rule(void *data, const stn_traced_target *traced, const stn_rule *rule);
void stn_break_on_conditions(stance_debugger *debugger);

#endif
