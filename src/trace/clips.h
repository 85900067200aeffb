/* Traces the weights of clips. */
#ifndef STN_TRACE_CLIPS_H
#define STN_TRACE_CLIPS_H

#include "trace/trace.h"

void stn_traced_target_follow_clips(stn_traced_target *traced);

#endif
