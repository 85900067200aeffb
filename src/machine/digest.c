#include "machine/digest.h"

#include "machine/rule_walk.h"

static bool digest_test(const stn_store *store, stn_digest *digest, stance_variable_id variable,
                        double number, unsigned relation) {
    if (digest->test_count == STN_DIGEST_ROOM || !stn_can_watch(store, variable, number))
        return false;
    digest->rules[digest->rule_count].tests |= 1U << digest->test_count;
    stn_digest_test *test = &digest->tests[digest->test_count++];
    *test = (stn_digest_test){.number = number,
                              .variable = variable,
                              .relation = (uint8_t)relation,
                              .column = (uint8_t)(store->watches.table->columns[variable] - 1),
                              .integer = store->chart->variables[variable - 1].integer};
    for (unsigned outcome = STN_LESS; outcome <= STN_UNORDERED; outcome *= 2)
        test->ranges[outcome / 2] = stn_range_of_outcome(number, relation, outcome);
    return true;
}

static bool digest_condition(const stn_store *store, stn_digest *digest, const stn_node *node) {
    bool negated = node->op == STN_OP_NOT;
    unsigned flip = negated ? STN_LESS | STN_EQUAL | STN_GREATER | STN_UNORDERED : 0;
    if (node->op == STN_OP_AND)
        return digest_condition(store, digest, node->first) &&
               digest_condition(store, digest, node->first->next);
    if (negated)
        node = node->first;
    if (node->op == STN_OP_VARIABLE)
        return digest_test(store, digest, node->id, 0, (STN_LESS | STN_GREATER) ^ flip);
    return node->op == STN_OP_TEST &&
           digest_test(store, digest, node->id, node->number, node->relation ^ flip);
}

static bool digest_rule(const stn_store *store, stn_digest *digest, const stn_rule_walk *walk,
                        const stn_rule *rule) {
    stn_digest_rule entry = {.rule = rule,
                             .source = walk->source,
                             .position = walk->position,
                             .slot = walk->source->slot,
                             .late = rule->late};
    if (rule->trigger == STN_TRIGGER_EVENT) {
        if (digest->event_rule_count == STN_DIGEST_ROOM)
            return false;
        digest->event_rules[digest->event_rule_count++] = entry;
        return true;
    }
    if (rule->trigger == STN_TRIGGER_EVERY)
        return false;
    if (stn_rule_is_off(rule, walk->source) ||
        stn_rule_is_passed_over(store->chart, walk->frame->record, rule))
        return true;
    if (digest->rule_count == STN_DIGEST_ROOM || rule->condition || !stn_rule_changes_state(rule))
        return false;
    entry.due = rule->trigger == STN_TRIGGER_AFTER ? stn_updates_for(rule->time, store->step) : 0;
    digest->rules[digest->rule_count] = entry;
    if (entry.due == UINT32_MAX ||
        (rule->when && !digest_condition(store, digest, rule->when->root)))
        return false;
    digest->rule_count++;
    return true;
}

/* A rule has a fixed watch if it is a timer on the state itself, or fails in just one range. */
static bool fix_watch(stn_digest *digest, const stn_digest_rule *rule) {
    if (rule->tests == 0) {
        uint32_t sleep = rule->due > 0 ? rule->due - rule->late : 0;
        digest->sleep = sleep < digest->sleep ? sleep : digest->sleep;
        return !rule->source->first_child;
    }
    const stn_digest_test *test = &digest->tests[stn_lowest_bit(rule->tests)];
    unsigned failing = ~(unsigned)test->relation & (STN_LESS | STN_EQUAL | STN_GREATER);
    if (rule->due > 0 || (rule->tests & (rule->tests - 1)) || failing == (STN_LESS | STN_GREATER))
        return false;
    digest->ranges[test->column] = stn_range_intersect(
        digest->ranges[test->column], test->ranges[(1U << stn_lowest_bit(failing)) / 2]);
    return true;
}

void stn_digest_learn(stn_store *store, uint32_t row, stn_digest *digest) {
    stn_frame frame = {.store = store, .row = row, .record = stn_store_row(store, row)};
    digest->known = true;
    stn_rule_walk walk = stn_rule_walk_start(&frame);
    for (const stn_rule *rule; (rule = stn_rule_walk_next(&walk)) != NULL;)
        if (!digest_rule(store, digest, &walk, rule))
            return;
    digest->usable = true;
    for (uint32_t slot = 0; slot < store->width; slot++)
        digest->restless |=
            stn_state_has_update(store->chart->states[frame.record->slots[slot].state]);
    digest->fixed = store->width == 1;
    digest->sleep = digest->restless ? 0 : UINT32_MAX;
    for (uint32_t i = 0; i < store->watches.count; i++)
        digest->ranges[i] = STN_OPEN_RANGE;
    for (uint32_t i = 0; i < digest->rule_count; i++)
        digest->fixed &= fix_watch(digest, &digest->rules[i]);
}
