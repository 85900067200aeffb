/* Rules and statements as short text for people, in diagrams, traces and warnings. Each call adds
 * to the writer, with no zero byte at the end. */
#ifndef STN_CHART_DESCRIBE_H
#define STN_CHART_DESCRIBE_H

#include "base/bytes.h"
#include "chart/chart.h"

/* All but its sources and targets, as in "hit [hp > 0] / hp = hp - 1 (force)". */
void stn_describe_rule(stn_writer *out, const stance_chart *chart, const stn_rule *rule);
/* One statement, without those that follow it. */
void stn_describe_statement(stn_writer *out, const stance_chart *chart,
                            const stn_statement *statement);
/* A list, with "; " between. */
void stn_describe_statements(stn_writer *out, const stance_chart *chart,
                             const stn_statement *first);

#endif
