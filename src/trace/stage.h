/* Turns a stage's reports into trace records. */
#ifndef STN_TRACE_STAGE_H
#define STN_TRACE_STAGE_H

#include "trace/trace.h"

void stn_traced_target_introduce_on_stage(stn_traced_target *traced);
/* Says which targets touch, after they have been introduced. */
void stn_trace_introduce_contacts(stance_trace *trace);
/* NULL when refused. `listener` may be NULL, and outlives the trace. */
stance_trace *stn_trace_join_stage(stance_stage *stage, const stance_trace_desc *desc,
                                   const stn_trace_listener *listener);
/* A fault from one of its stage's callbacks, and otherwise lets go of the stage. */
stance_result stn_trace_leave_stage(stance_trace *trace);

#endif
