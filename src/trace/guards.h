/* Describes a chart's guards, and traces why a gate stayed shut. */
#ifndef STN_TRACE_GUARDS_H
#define STN_TRACE_GUARDS_H

#include "trace/trace.h"

/* Fills the group's `guards`. False when out of memory. */
bool stn_traced_group_list_guards(stn_traced_group *group);
/* Adds a guard's clauses to the group's description. */
void stn_traced_group_describe_guard(stn_traced_group *group, const stn_guard *guard);
void stn_traced_target_refuse(stn_traced_target *traced, const stn_refusal *refusal);

#endif
