#include "check/reach.h"

#include "chart/lookup.h"

typedef struct {
    stn_checker *checker;
    bool *defaulted;          /* by state: it can be entered with nothing inside it named */
    bool *followed;           /* by rule */
    stance_state_id *pending; /* reached, but with its rules not yet followed */
    uint32_t pending_count;
} reach_search;

static void reach_by_default(reach_search *search, const stn_state *state);

static void reach_state(reach_search *search, const stn_state *state) {
    if (!state || search->checker->states[state->id].reached)
        return;
    search->checker->states[state->id].reached = true;
    search->pending[search->pending_count++] = state->id;
    reach_state(search, state->parent);
    /* A shallow history comes back to a child without saying where inside it. */
    if (state->parallel || (state->parent && state->parent->records))
        reach_by_default(search, state);
}

static void reach_targets(reach_search *search, const stn_rule *rule) {
    for (uint32_t i = 0; i < rule->target_count; i++)
        reach_by_default(search, search->checker->chart->states[rule->targets[i]]);
}

static void reach_by_default(reach_search *search, const stn_state *state) {
    if (search->defaulted[state->id])
        return;
    search->defaulted[state->id] = true;
    reach_state(search, state);
    const stn_rule *rule = state->default_rule;
    bool falls_back = !rule;
    if (rule) {
        reach_targets(search, rule);
        const stn_state *target = search->checker->chart->states[rule->targets[0]];
        falls_back = target->history && !target->default_rule;
    }
    if (state->history && !rule)
        reach_by_default(search, state->parent);
    for (const stn_state *child = state->first_child; child; child = child->next_sibling)
        if (state->parallel || (falls_back && child == state->initial))
            reach_by_default(search, child);
}

static void follow_statement(void *data, const stn_statement *statement,
                             stn_statement_owner owner) {
    (void)owner;
    reach_search *search = data;
    stn_checker *checker = search->checker;
    checker->summary.met_callback |= stn_check_statement_hides_code(checker, statement);
    if (stn_statement_has(statement, STN_STATEMENT_REQUESTS))
        reach_by_default(search, checker->chart->states[statement->id]);
}

static void follow_rules(reach_search *search, const stn_rule_list *rules) {
    for (const stn_link *link = rules->first; link; link = link->next) {
        const stn_rule *rule = link->rule;
        if (search->followed[rule->id])
            continue;
        search->followed[rule->id] = true;
        search->checker->summary.met_callback |= stn_check_rule_hides_code(search->checker, rule);
        reach_targets(search, rule);
        stn_visit_statements(rule->statements, (stn_statement_owner){0}, follow_statement, search);
    }
}

static stance_result reach_entries(reach_search *search) {
    const stance_chart *chart = search->checker->chart;
    reach_by_default(search, stn_chart_root(chart));
    for (const char *const *name = search->checker->desc.entries; name && *name; name++) {
        stn_state *state = NULL;
        STN_TRY(stn_chart_resolve(chart, *name, &state));
        reach_by_default(search, state);
    }
    for (uint32_t id = 1; id <= chart->state_count; id++)
        if (chart->states[id]->has_key || search->checker->game_driven)
            reach_by_default(search, chart->states[id]);
    return stn_ok();
}

static void report_unreached(stn_checker *checker) {
    for (uint32_t id = 1; id <= checker->chart->state_count; id++) {
        const stn_state *state = checker->chart->states[id];
        if (checker->states[id].reached || state->history ||
            !checker->states[state->parent->id].reached)
            continue;
        stn_set_error("\"%s\" cannot be reached", state->path);
        stn_check_report(
            checker, (stance_finding){STANCE_FINDING_UNREACHABLE, state->place, id,
                                      .advice = "add a rule that leads to it, or remove it; if the "
                                                "game changes to it, name it as an entry"});
    }
}

stance_result stn_check_reach(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    size_t count = (size_t)chart->state_count + 1;
    reach_search search = {checker, stn_check_allocate(checker, count, sizeof(bool)),
                           stn_check_allocate(checker, (size_t)chart->rule_count + 1, sizeof(bool)),
                           stn_check_allocate(checker, count, sizeof(stance_state_id)), 0};
    if (!search.defaulted || !search.followed || !search.pending)
        return stn_out_of_memory();
    STN_TRY(reach_entries(&search));
    while (search.pending_count > 0) {
        const stn_state *state = chart->states[search.pending[--search.pending_count]];
        checker->summary.met_callback |= stn_check_state_hides_code(checker, state);
        stn_visit_state_statements(state, follow_statement, &search);
        follow_rules(&search, &state->rules);
        follow_rules(&search, &state->any_rules);
    }
    if (!checker->summary.met_callback)
        report_unreached(checker);
    return stn_ok();
}
