/* The table of probes: one for each kind of fact that a target can have. */
#ifndef STN_TRACE_PROBES_H
#define STN_TRACE_PROBES_H

#include "trace/trace.h"

/* Writes the facts that have changed. */
void stn_traced_target_probe(stn_traced_target *traced);

#endif
