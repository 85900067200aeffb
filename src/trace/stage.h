/* Turns a stage's reports into trace records. */
#ifndef STN_TRACE_STAGE_H
#define STN_TRACE_STAGE_H

#include "trace/trace.h"

void stn_traced_target_introduce_on_stage(stn_traced_target *traced);
/* A fault from one of its stage's callbacks, and otherwise lets go of the stage. */
stance_result stn_trace_leave_stage(stance_trace *trace);

#endif
