/* Describes charts in a trace. */
#ifndef STN_TRACE_CHARTS_H
#define STN_TRACE_CHARTS_H

#include "trace/trace.h"

bool stn_traced_group_study(stn_traced_group *group);
/* Writes its chart, unless a reader has it already. */
void stn_traced_group_present(stn_traced_group *group);
void stn_traced_group_forget(stn_traced_group *group);

#endif
