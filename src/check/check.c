#include "check/check.h"

#include "chart/describe.h"

#include <string.h>

const char *stance_finding_name(stance_finding_kind kind) {
    static const char *const names[] = {"unreachable",  "dead_end",      "hidden_rule",
                                        "never_holds",  "stuck_lock",    "endless_loop",
                                        "missing_clip", "missing_marker"};
    return (size_t)kind < STN_COUNT(names) ? names[kind] : "unknown";
}

void *stn_check_allocate(stn_checker *checker, size_t count, size_t size) {
    void *block = stn_arena_allocate(&checker->arena, &checker->chart->allocator, count, size);
    checker->out_of_memory |= !block;
    return block;
}

void stn_check_report(stn_checker *checker, stance_finding finding) {
    if (checker->out_of_memory)
        return;
    /* The callback may well make calls that replace the last error. */
    char message[STN_ERROR_SIZE];
    memcpy(message, stn_error_text, strlen(stn_error_text) + 1);
    finding.message = message;
    checker->summary.findings++;
    if (checker->desc.on_finding)
        checker->desc.on_finding(&finding, checker->desc.data);
}

void stn_check_append_rule(stn_checker *checker, const stn_rule *rule) {
    const stance_chart *chart = checker->chart;
    stn_rule trigger = {.trigger = rule->trigger,
                        .events = rule->events,
                        .event_count = rule->event_count,
                        .time = rule->time,
                        .when = rule->when};
    stn_writer text = {.allocator = &chart->allocator};
    stn_describe_rule(&text, chart, &trigger);
    checker->out_of_memory |= text.failed;
    stn_append_error("the %srule", rule->any ? "any-state " : "");
    if (text.size > 0)
        stn_append_error(" \"%.*s\"", (int)text.size, (const char *)text.bytes);
    if (!rule->any)
        stn_append_error(" %s \"%s\"", rule->target_count > 0 ? "from" : "in",
                         chart->states[rule->sources[0]]->path);
    if (rule->target_count > 0)
        stn_append_error(" to \"%s\"", chart->states[rule->targets[0]]->path);
    stn_writer_release(&text);
}

void stn_check_name_rule(stn_checker *checker, const stn_rule *rule) {
    stn_clear_error();
    stn_check_append_rule(checker, rule);
}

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

bool stn_check_state_hides_code(const stn_checker *checker, const stn_state *state) {
    return !checker->desc.passive_callbacks &&
           (state->enter || state->update || state->exit || state->event || state->batch_update);
}

bool stn_check_rule_hides_code(const stn_checker *checker, const stn_rule *rule) {
    return !checker->desc.passive_callbacks && rule->action;
}

/* The functions named like the library's own are a script's commands to the stage. */
static bool calls_the_game(const stance_chart *chart, const stn_node *first) {
    for (const stn_node *node = first; node; node = node->next)
        if ((node->op == STN_OP_CALL &&
             strncmp(chart->symbols[node->id].name, "stance_", strlen("stance_")) != 0) ||
            calls_the_game(chart, node->first))
            return true;
    return false;
}

bool stn_check_statement_hides_code(const stn_checker *checker, const stn_statement *statement) {
    return !checker->desc.passive_callbacks && statement->value &&
           calls_the_game(checker->chart, statement->value->root);
}

stance_result stn_check_chart(stn_checker *checker) {
    checker->states = stn_check_allocate(checker, (size_t)checker->chart->state_count + 1,
                                         sizeof *checker->states);
    if (!checker->states)
        return stn_out_of_memory();
    stn_check_ways_out(checker);
    stance_result result = stn_check_reach(checker);
    if (!result.ok || checker->out_of_memory)
        return result;
    stn_check_dead_ends(checker);
    stn_check_conditions(checker);
    stn_check_hidden_rules(checker);
    stn_check_locks(checker);
    stn_check_loops(checker);
    return result;
}

stance_result stn_check_finish(stn_checker *checker, stance_result result) {
    stn_arena_release(&checker->arena, &checker->chart->allocator);
    if (checker->out_of_memory)
        return stn_out_of_memory();
    if (result.ok)
        stn_clear_error();
    return result;
}
