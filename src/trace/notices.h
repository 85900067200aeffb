/* Turns a machine's notices into trace records. */
#ifndef STN_TRACE_NOTICES_H
#define STN_TRACE_NOTICES_H

#include "trace/trace.h"

stn_observer stn_traced_group_observer(stn_traced_group *group, uint32_t row);

#endif
