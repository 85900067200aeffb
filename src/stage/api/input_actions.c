/* Lists the input actions that a chart listens to. */
#include "chart/visit.h"
#include "stage/cues/cue.h"
#include "stage/cues/defaults.h"

#include <string.h>

typedef struct {
    const char *names[STANCE_MAX_INPUT_ACTIONS];
    size_t count;
} action_roll;

static void roll_action(action_roll *roll, const char *name) {
    for (size_t i = 0; i < roll->count; i++)
        if (strcmp(roll->names[i], name) == 0)
            return;
    if (roll->count < STANCE_MAX_INPUT_ACTIONS)
        roll->names[roll->count++] = name;
}

static void roll_event(action_roll *roll, const char *event) {
    if (strncmp(event, "pressed.", 8) != 0 && strncmp(event, "released.", 9) != 0)
        return;
    const char *name = strchr(event, '.') + 1;
    if (*name && strcmp(name, "*") != 0)
        roll_action(roll, name);
}

static void roll_nodes(action_roll *roll, const stn_node *node) {
    for (; node; node = node->next) {
        if (node->op == STN_OP_HELD)
            roll_action(roll, node->text);
        roll_nodes(roll, node->first);
    }
}

static void roll_expression(action_roll *roll, const stn_expression *expression) {
    if (expression)
        roll_nodes(roll, expression->root);
}

static void roll_statement(void *roll, const stn_statement *statement, stn_statement_owner owner) {
    (void)owner;
    roll_expression(roll, statement->value);
}

static void roll_cues(action_roll *roll, const stn_chart_cues *cues) {
    for (uint32_t i = 0; i < cues->cue_count; i++) {
        const stn_cue *cue = cues->cues[i];
        for (size_t number = 0; number < STN_PLAN_NUMBERS; number++)
            roll_expression(roll, cue->expressions[number]);
        for (size_t k = 0; cue->path_expressions && k < 3 * (size_t)cue->path_count; k++)
            roll_expression(roll, cue->path_expressions[k]);
    }
}

size_t stance_chart_input_actions(const stance_chart *chart, const char **names, size_t capacity) {
    if (!chart || (!names && capacity > 0)) {
        (void)stn_null_argument(chart, "the list of names");
        return 0;
    }
    action_roll roll = {.count = 0};
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        for (uint32_t k = 0; k < chart->rules[i]->event_count; k++)
            roll_event(&roll, chart->rules[i]->events[k]);
        roll_expression(&roll, chart->rules[i]->when);
    }
    for (uint32_t i = 0; i < chart->release_count; i++)
        roll_event(&roll, chart->releases[i]);
    for (stance_state_id id = 1; id <= chart->state_count; id++)
        for (int gate = STANCE_GATE_EXIT; gate <= STANCE_GATE_ENTER; gate++)
            for (const stn_guard *at = chart->states[id]->guards[gate]; at; at = at->next)
                roll_expression(&roll, at->when);
    stn_visit_chart_statements(chart, roll_statement, &roll);
    roll_cues(&roll, stn_cues_of(chart));
    for (size_t i = 0; i < roll.count && i < capacity; i++)
        names[i] = roll.names[i];
    return roll.count;
}
