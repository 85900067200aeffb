#include "chart/calm.h"

#include "chart/rule_index.h"

#include <float.h>
#include <math.h>

/* Each rule for any state visits them all, so only this many do. */
enum { MOST_ANY_RULES = 16 };

/* The ends are included. */
typedef struct {
    int64_t low, high;
} key_run;

static int64_t key_of_real(float value) {
    return (int32_t)stn_calm_key((stn_value){.real = value}, INT32_MAX);
}

/* The keys of the values that equal `number`. A float zero has two, and a fraction no integer. */
static key_run equal_keys(bool integer, double number) {
    if (integer)
        return (key_run){(int64_t)ceil(number), (int64_t)floor(number)};
    if (number == 0)
        return (key_run){key_of_real(-0.0F), key_of_real(0.0F)};
    return (key_run){key_of_real((float)number), key_of_real((float)number)};
}

/* False when the values for which `relation` fails are no single run. */
static bool failing_keys(bool integer, double number, unsigned relation, key_run *keys) {
    unsigned failing = ~relation & (STN_LESS | STN_EQUAL | STN_GREATER);
    /* A game may have the processor take a subnormal for zero. */
    bool is_exact = integer || (number == (float)number && (number == 0 || fabs(number) > FLT_MIN));
    if (failing == 0 || failing == (STN_LESS | STN_GREATER) || !(fabs(number) < 0x1p31) ||
        !is_exact)
        return false;
    key_run equal = equal_keys(integer, number);
    *keys = failing & STN_EQUAL ? equal : (key_run){equal.high + 1, equal.low - 1};
    if (failing & STN_LESS)
        keys->low = integer ? INT32_MIN : key_of_real(-INFINITY);
    if (failing & STN_GREATER)
        keys->high = integer ? INT32_MAX : key_of_real(INFINITY);
    return true;
}

bool stn_range_of_test(const stance_chart *chart, const stn_node *test, stn_calm_range *range) {
    const stn_variable *variable = &chart->variables[test->id - 1];
    /* NaN lies outside every run, so a test that holds for it has the keys around one. */
    bool around = test->relation & STN_UNORDERED;
    key_run keys;
    if (variable->shared ||
        !failing_keys(variable->integer, test->number,
                      around ? test->relation : ~(unsigned)test->relation, &keys) ||
        keys.low > keys.high || keys.high - keys.low >= UINT32_MAX)
        return false;
    if (around)
        keys = (key_run){keys.high + 1, keys.low + UINT32_MAX};
    *range = (stn_calm_range){test->id - 1, variable->integer ? 0 : INT32_MAX, (uint32_t)keys.low,
                              (uint32_t)(keys.high - keys.low)};
    return true;
}

static bool confine_variable(const stance_chart *chart, stn_calm *calm, stance_variable_id variable,
                             double number, unsigned relation) {
    bool integer = chart->variables[variable - 1].integer;
    key_run keys;
    if (!failing_keys(integer, number, relation, &keys))
        return false;
    uint32_t index = 0;
    while (index < calm->range_count && calm->ranges[index].variable != variable - 1)
        index++;
    if (index == STN_CALM_RANGES)
        return false;
    stn_calm_range *range = &calm->ranges[index];
    if (index < calm->range_count) {
        int64_t low = (int32_t)range->low, high = low + range->span;
        keys = (key_run){low > keys.low ? low : keys.low, high < keys.high ? high : keys.high};
    }
    *range = (stn_calm_range){variable - 1, integer ? 0 : INT32_MAX, (uint32_t)keys.low,
                              (uint32_t)(keys.high - keys.low)};
    if (index == calm->range_count)
        calm->range_count++;
    return keys.low <= keys.high;
}

/* Narrows the ranges to where the condition fails, without anything more of it being worked out. */
static bool confine_to_failing(const stance_chart *chart, stn_calm *calm, const stn_node *node) {
    switch (node->op) {
    case STN_OP_AND:
        return confine_to_failing(chart, calm, node->first);
    case STN_OP_OR:
        return confine_to_failing(chart, calm, node->first) &&
               confine_to_failing(chart, calm, node->first->next);
    case STN_OP_TEST:
        return confine_variable(chart, calm, node->id, node->number, node->relation);
    case STN_OP_VARIABLE:
        return confine_variable(chart, calm, node->id, 0, STN_LESS | STN_GREATER);
    default:
        return false;
    }
}

static bool confine_for_rule(const stance_chart *chart, stn_calm *calm, const stn_rule *rule) {
    if (rule->trigger == STN_TRIGGER_CONDITION)
        return rule->when && confine_to_failing(chart, calm, rule->when->root);
    if (rule->trigger != STN_TRIGGER_AFTER || stn_rule_keeps_deadline(rule))
        return false;
    if (rule->time.seconds > 0)
        calm->seconds = fmin(calm->seconds, rule->time.seconds);
    if (rule->time.updates > 0 && rule->time.updates < calm->updates)
        calm->updates = rule->time.updates;
    return true;
}

static void narrow_calm(stance_chart *chart, stn_state *state, const stn_rule *rule) {
    bool is_passed_over = rule->trigger == STN_TRIGGER_CONDITION && !rule->reenter &&
                          rule->target_count == 1 && rule->targets[0] == state->id;
    if (rule->trigger == STN_TRIGGER_EVENT || is_passed_over || state->calm.updates == 0)
        return;
    if (!confine_for_rule(chart, &state->calm, rule))
        state->calm.updates = 0;
    else if (state->calm.range_count > chart->calm_ranges)
        chart->calm_ranges = state->calm.range_count;
}

void stn_calm_add_state(stance_chart *chart, stn_state *state) {
    bool is_known = state->parent->calm.any_count <= MOST_ANY_RULES;
    state->calm = (stn_calm){.seconds = INFINITY, .updates = is_known ? UINT32_MAX : 0};
    for (size_t i = 0; i < STN_CALM_RANGES; i++)
        state->calm.ranges[i].span = UINT32_MAX;
    for (const stn_link *link = state->parent->any_rules.first; is_known && link;
         link = stn_link_after_run(link))
        narrow_calm(chart, state, link->rule);
}

void stn_calm_add_rule(stance_chart *chart, stn_state *source, const stn_rule *rule) {
    if (!rule->any) {
        narrow_calm(chart, source, rule);
        return;
    }
    if (rule->trigger == STN_TRIGGER_EVENT || source->calm.any_count > MOST_ANY_RULES)
        return;
    bool is_known = ++source->calm.any_count <= MOST_ANY_RULES;
    for (stn_state *child = source->first_child; child; child = child->next_sibling) {
        if (is_known)
            narrow_calm(chart, child, rule);
        else
            child->calm.updates = 0;
    }
}
