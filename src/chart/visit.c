#include "chart/visit.h"

void stn_visit_statements(const stn_statement *first, stn_statement_owner owner,
                          stn_statement_visitor *visit, void *data) {
    stn_statement_owner inner = owner;
    inner.conditional = true;
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        visit(data, statement, owner);
        stn_visit_statements(statement->then, inner, visit, data);
        stn_visit_statements(statement->otherwise, inner, visit, data);
    }
}

void stn_visit_state_statements(const stn_state *state, stn_statement_visitor *visit, void *data) {
    for (int moment = STANCE_ON_ENTER; moment <= STANCE_ON_EXIT; moment++)
        stn_visit_statements(state->statements[moment],
                             (stn_statement_owner){state, .moment = (stance_moment)moment}, visit,
                             data);
    if (state->default_rule)
        stn_visit_statements(
            state->default_rule->statements,
            (stn_statement_owner){state->history ? state->parent : state, .conditional = true},
            visit, data);
}

void stn_visit_chart_statements(const stance_chart *chart, stn_statement_visitor *visit,
                                void *data) {
    for (uint32_t id = 0; id <= chart->state_count; id++)
        stn_visit_state_statements(chart->states[id], visit, data);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        stn_statement_owner owner = {chart->states[rule->sources[0]], rule, STANCE_ON_UPDATE,
                                     false};
        stn_visit_statements(rule->statements, owner, visit, data);
    }
}
