/* Finds what keeps a crowd off its column programs, by asking the compiler of those programs. */
#include "check/checker.h"

#include "chart/expression/words.h"
#include "machine/crowd/compile.h"
#include "machine/crowd/program.h"

/* Appends the cause to the last error, and gives the advice. */
static const char *explain_slow_node(const stn_node *node) {
    if (stn_node_is_code(node)) {
        stn_append_error("\"%s\" is interpreted", node->text);
        return "compare only variables that always hold a number, a boolean or a fixed text";
    }
    if (node->op == STN_OP_CALL) {
        stn_append_error("it calls the game's function \"%s\"", node->name);
        return "have the game keep that value in a variable";
    }
    if (node->op == STN_OP_RANDOM) {
        stn_append_error("rnd draws from each target's own stream");
        return "draw the number on enter, or in a rule with a timer";
    }
    stn_append_error("\"%s\" cannot be worked out for many targets at once",
                     stn_word_of(node)->name);
    return "keep its value in a variable";
}

/* The same for a rule, or NULL if it is not slow. */
static const char *explain_slow_rule(const stn_rule *rule) {
    const stn_node *obstacle = rule->when ? stn_column_obstacle(rule->when->root, false) : NULL;
    bool is_timed = rule->trigger != STN_TRIGGER_CONDITION;
    if (rule->trigger == STN_TRIGGER_EVENT || rule->disabled)
        return NULL;
    if (rule->overall) {
        stn_append_error("an overall timer is looked at on every tick");
        return "put the rule on a state that holds the others, and drop OVERALL";
    }
    if (rule->trigger == STN_TRIGGER_EVERY)
        return NULL;
    if (obstacle)
        return explain_slow_node(obstacle);
    if (rule->condition) {
        stn_append_error("its condition is a callback%s",
                         is_timed ? ", once its time has come" : "");
        return "write the condition as an expression, or put a cheap one before it in `when`";
    }
    if (is_timed || rule->when || stn_rule_changes_state(rule))
        return NULL;
    stn_append_error("it always holds");
    return "make its statements the state's update";
}

static void check_rule_speed(stn_checker *checker, const stn_rule *rule) {
    stn_check_name_rule(checker, rule);
    stn_append_error(" is tried for one target at a time: ");
    const char *advice = explain_slow_rule(rule);
    if (advice)
        stn_check_report(checker, (stance_finding){STANCE_FINDING_SLOW_PATH, rule->place,
                                                   rule->sources[0], rule->id, .advice = advice});
}

static const char *explain_slow_statement(const stance_chart *chart,
                                          const stn_statement *statement) {
    if (statement->kind != STANCE_DO_SET && statement->kind != STANCE_DO_IF) {
        const char *verb = stn_statement_form_of(statement->kind)->verb;
        stn_append_error("only assignments and IFs run on columns, and this is %s%s",
                         *verb ? "a " : "a call or a cue", verb);
        return "move it to a rule, which costs nothing while its condition is false";
    }
    const stn_node *obstacle = stn_column_obstacle(statement->value->root, true);
    if (obstacle)
        return explain_slow_node(obstacle);
    stn_append_error("each must see what those before it wrote to the shared variable \"%s\"",
                     chart->variables[statement->id - 1].name);
    return "write it on enter and on exit, or in a rule";
}

static void check_update_speed(stn_checker *checker, const stn_state *state) {
    const stn_statement *obstacle =
        stn_update_obstacle(checker->chart, state->statements[STANCE_ON_UPDATE]);
    stance_finding finding = {STANCE_FINDING_SLOW_PATH, state->place, .state = state->id};
    if (!state->update && !obstacle)
        return;
    stn_set_error("the update of \"%s\" runs for one target at a time: ", state->path);
    if (state->update) {
        stn_append_error("it is a callback");
        finding.advice = "write it as statements, or as a batch update";
    } else {
        finding.advice = explain_slow_statement(checker->chart, obstacle);
        finding.place = obstacle->place;
    }
    stn_check_report(checker, finding);
}

stance_result stance_chart_check_speed(const stance_chart *chart, const stance_check_desc *desc) {
    if (!chart)
        return stn_null_argument(chart, "");
    stn_checker checker = {.chart = chart, .desc = desc ? *desc : (stance_check_desc){0}};
    for (uint32_t state = 1; state <= chart->state_count; state++)
        check_update_speed(&checker, chart->states[state]);
    for (uint32_t i = 0; i < chart->rule_count; i++)
        check_rule_speed(&checker, chart->rules[i]);
    if (checker.out_of_memory)
        return stn_out_of_memory();
    stn_clear_error();
    return stn_ok();
}
