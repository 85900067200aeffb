/* Splits conditions into clauses, and traces what each one read. */
#ifndef STN_TRACE_CLAUSES_H
#define STN_TRACE_CLAUSES_H

#include "trace/trace.h"

bool stn_traced_group_add_gauge(stn_traced_group *group, stn_gauge gauge);
bool stn_traced_group_split(stn_traced_group *group, const stn_expression *condition,
                            stn_trace_clauses *clauses);
/* The whole condition as one clause, with only its variables as gauges. */
bool stn_traced_group_summarise(stn_traced_group *group, const stn_expression *condition,
                                stn_trace_clause *clause);
/* Writes the values that the rule's condition has just read, and gives its clauses' bits. */
uint32_t stn_traced_target_explain(stn_traced_target *traced, const stn_rule *rule,
                                   stance_state_id source, stn_verdict verdict);

#endif
