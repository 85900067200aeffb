/* A debugger's lone machines, whose updates it gathers into rounds. */
#ifndef STN_DEBUG_MACHINES_H
#define STN_DEBUG_MACHINES_H

#include "debug/debugger.h"

/* NULL when there is none. */
stn_lone_machine *stn_debugger_find_machine(const stance_debugger *debugger, int32_t handle);
/* NULL when refused. */
stance_trace *stn_debugger_trace_machines(stance_debugger *debugger, const stance_trace_desc *desc);
/* Introduces each to the trace, which has none of them. */
void stn_debugger_introduce_machines(stance_debugger *debugger);
/* Ends any round that is open, and says whether the next will run. */
bool stn_debugger_begin_round(stance_debugger *debugger);
void stn_debugger_end_round(stance_debugger *debugger);
void stn_debugger_drop_machines(stance_debugger *debugger);

#endif
