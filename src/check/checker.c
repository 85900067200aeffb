#include "check/checker.h"

#include "base/assert.h"
#include "chart/describe.h"

#include <string.h>

void *stn_check_allocate(stn_checker *checker, size_t count, size_t size) {
    void *block = stn_arena_allocate(&checker->arena, &checker->chart->allocator, count, size);
    checker->out_of_memory |= !block;
    return block;
}

void stn_check_report(stn_checker *checker, stance_finding finding) {
    if (checker->out_of_memory)
        return;
    STN_ASSERT(finding.advice && finding.state <= checker->chart->state_count);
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

bool stn_check_state_hides_code(const stn_checker *checker, const stn_state *state) {
    return !checker->desc.passive_callbacks &&
           (state->enter || state->update || state->exit || state->event || state->batch_update);
}

bool stn_check_rule_hides_code(const stn_checker *checker, const stn_rule *rule) {
    return !checker->desc.passive_callbacks && rule->action;
}

static bool calls_the_game(const stn_node *first) {
    for (const stn_node *node = first; node; node = node->next)
        if ((node->op == STN_OP_CALL && !stn_node_is_code(node)) || calls_the_game(node->first))
            return true;
    return false;
}

bool stn_check_statement_hides_code(const stn_checker *checker, const stn_statement *statement) {
    const stn_expression *const parts[] = {statement->value, statement->arguments, statement->time};
    for (size_t i = 0; i < STN_COUNT(parts) && !checker->desc.passive_callbacks; i++)
        if (parts[i] && calls_the_game(parts[i]->root))
            return true;
    return false;
}
