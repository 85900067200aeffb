/* Visits the statements of a state, a rule or a whole chart. */
#ifndef STN_CHART_VISIT_H
#define STN_CHART_VISIT_H

#include "chart/chart.h"

/* Whose statement it is. For a rule's, `state` is its first source. */
typedef struct {
    const stn_state *state;
    const stn_rule *rule; /* NULL for a state's own, and for a default's */
    stance_moment moment;
    bool conditional; /* inside an IF */
} stn_statement_owner;

typedef void stn_statement_visitor(void *data, const stn_statement *statement,
                                   stn_statement_owner owner);

/* These go into both branches of an IF. The second visits the whole chart. */
void stn_visit_statements(const stn_statement *first, stn_statement_owner owner,
                          stn_statement_visitor *visit, void *data);
void stn_visit_state_statements(const stn_state *state, stn_statement_visitor *visit, void *data);
void stn_visit_chart_statements(const stance_chart *chart, stn_statement_visitor *visit,
                                void *data);

#endif
