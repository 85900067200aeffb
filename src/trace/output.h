/* Sends a trace to its file, sink or ring. */
#ifndef STN_TRACE_OUTPUT_H
#define STN_TRACE_OUTPUT_H

#include "trace/trace.h"

stance_result stn_trace_open_output(stance_trace *trace, const stance_trace_desc *desc);
/* Stops the trace for good, with the last error as the cause. */
void stn_trace_fail(stance_trace *trace, stance_status status);
/* Passes on what has gathered, unless it is for a ring. */
void stn_trace_send(stance_trace *trace);
/* Counts a frame. True if the ring has moved on to a new part. */
bool stn_trace_turn_ring(stance_trace *trace, bool ticked);
void stn_trace_write_ring(stance_trace *trace);
void stn_trace_close_output(stance_trace *trace);

#endif
