#include "check/conditions.h"

#include "check/logic.h"

#define CONDITION_ADVICE "check its numbers, and whether an \"and\" should be an \"or\""

/* Past this many sources, a long condition is judged once, and not for each. */
enum { MOST_SOURCES_JUDGED = 8 };

static bool condition_can_hold(const stance_chart *chart, const stn_rule *rule) {
    bool apart = rule->source_count <= MOST_SOURCES_JUDGED;
    for (uint32_t i = 0; i < (apart ? rule->source_count : 1); i++) {
        stn_knowledge knowledge = {.chart = chart};
        stn_know_trigger(&knowledge, rule, chart->states[apart ? rule->sources[i] : 0]);
        if (stn_know(&knowledge, rule->when->root, true))
            return true;
    }
    return false;
}

static bool target_is_always_active(const stance_chart *chart, const stn_rule *rule) {
    if (rule->reenter || rule->target_count != 1)
        return false;
    for (uint32_t i = 0; i < rule->source_count; i++)
        if (!stn_state_is_within(chart->states[rule->sources[i]], chart->states[rule->targets[0]]))
            return false;
    return true;
}

static void check_rule_condition(stn_checker *checker, const stn_rule *rule) {
    stance_finding finding = {STANCE_FINDING_NEVER_HOLDS, rule->place, rule->sources[0], rule->id,
                              .advice = CONDITION_ADVICE};
    const char *cause = NULL;
    if (rule->when && !condition_can_hold(checker->chart, rule)) {
        cause = "its condition can never hold";
    } else if (target_is_always_active(checker->chart, rule)) {
        cause = "its target is already active";
        finding.advice = "give it reenter to start that state again, or another target";
    }
    if (!cause)
        return;
    stn_check_name_rule(checker, rule);
    stn_append_error(" never fires: %s", cause);
    stn_check_report(checker, finding);
}

static void check_guard_conditions(stn_checker *checker, const stn_state *state, stance_gate gate) {
    for (const stn_guard *guard = state->guards[gate]; guard; guard = guard->next) {
        stn_knowledge knowledge = {.chart = checker->chart};
        if (!guard->when || stn_know(&knowledge, guard->when->root, true))
            continue;
        stn_set_error("the %s guard \"%s\" of \"%s\" always says no: \"%s\" can never hold",
                      stn_gate_word(gate), guard->name, state->path, guard->when->text);
        stn_check_report(checker, (stance_finding){STANCE_FINDING_NEVER_HOLDS, guard->place,
                                                   state->id, .advice = CONDITION_ADVICE});
    }
}

static void check_if_condition(void *data, const stn_statement *statement,
                               stn_statement_owner owner) {
    stn_checker *checker = data;
    if (statement->kind != STANCE_DO_IF || stn_check_statement_hides_code(checker, statement))
        return;
    stn_knowledge knowledge = {.chart = checker->chart, .ignore_constants = true};
    if (stn_know(&knowledge, statement->value->root, true))
        return;
    stn_set_error("the condition \"%s\" can never hold", statement->value->text);
    stn_check_report(checker,
                     (stance_finding){STANCE_FINDING_NEVER_HOLDS, statement->place, owner.state->id,
                                      owner.rule ? owner.rule->id : 0, .advice = CONDITION_ADVICE});
}

void stn_check_conditions(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    for (uint32_t i = 0; i < chart->rule_count; i++)
        check_rule_condition(checker, chart->rules[i]);
    for (uint32_t id = 1; id <= chart->state_count; id++) {
        check_guard_conditions(checker, chart->states[id], STANCE_GATE_ENTER);
        check_guard_conditions(checker, chart->states[id], STANCE_GATE_EXIT);
    }
    stn_visit_chart_statements(chart, check_if_condition, checker);
}
