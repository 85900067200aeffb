/* Splits the rules' conditions into clauses, and traces what each one read. */
#ifndef STN_TRACE_CLAUSES_H
#define STN_TRACE_CLAUSES_H

#include "trace/trace.h"

bool stn_traced_group_add_gauge(stn_traced_group *group, stn_gauge gauge);
bool stn_traced_group_split(stn_traced_group *group, const stn_expression *condition,
                            stn_trace_clauses *clauses);
/* After the split, gives a timer that the reader cannot work out a gauge of its own. */
bool stn_traced_group_time_rule(stn_traced_group *group, const stn_rule *rule);
/* Notes a rule's verdict with those of its clauses, and writes the values that they have read. */
void stn_traced_target_try(stn_traced_target *traced, const stn_rule *rule, stance_state_id source,
                           stn_verdict verdict);

static inline uint32_t stn_clause_bits(const stn_condition_clause *clause) {
    return (clause->asked ? STN_TRACE_ASKED : 0U) | (clause->held ? STN_TRACE_HELD : 0U);
}

#endif
