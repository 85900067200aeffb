#include "machine/digest.h"

#include "machine/rule_walk.h"

#include <math.h>

enum { EVERY_OUTCOME = STN_LESS | STN_EQUAL | STN_GREATER | STN_UNORDERED };

static uint64_t take_digest_bit(stn_digest *digest, uint32_t index) {
    digest->index_of[digest->bit_count] = (uint8_t)index;
    return (uint64_t)1 << digest->bit_count++;
}

/* A test or a timer needs a bit for its rule to end with, besides its own. */
static bool digest_has_room(const stn_digest *digest, uint32_t count) {
    return count < STN_DIGEST_ROOM && digest->bit_count + 1 < STN_DIGEST_BITS;
}

static int64_t key_of_float(float value) {
    return (int32_t)stn_digest_key((stn_value){.real = value}, INT32_MAX);
}

/* The keys of the values whose outcome is in `zone`: none, or a run. The float zero has two. */
static bool span_keys(stn_digest_test *test, bool integer, double number, unsigned zone) {
    int64_t first_equal =
        integer ? (int64_t)ceil(number) : key_of_float(number == 0 ? -0.0F : (float)number);
    int64_t last_equal =
        integer ? (int64_t)floor(number) : key_of_float(number == 0 ? 0.0F : (float)number);
    int64_t low = zone & STN_LESS    ? (integer ? INT32_MIN : key_of_float(-INFINITY))
                  : zone & STN_EQUAL ? first_equal
                                     : last_equal + 1;
    int64_t high = zone & STN_GREATER ? (integer ? INT32_MAX : key_of_float(INFINITY))
                   : zone & STN_EQUAL ? last_equal
                                      : first_equal - 1;
    test->flip = integer ? 0 : INT32_MAX;
    test->low = (uint32_t)low;
    test->span = (uint32_t)(high - low);
    return low <= high;
}

/* With `outside`, the test holds for whatever is not in the zone, NaN included. */
static bool digest_test(const stn_store *store, stn_digest *digest, stance_variable_id variable,
                        double number, unsigned zone, bool outside) {
    stn_digest_test *test = &digest->tests[digest->test_count];
    if (!digest_has_room(digest, digest->test_count) || !stn_can_watch(store, variable, number) ||
        !span_keys(test, store->chart->variables[variable - 1].integer, number, zone))
        return false;
    test->variable = variable - 1;
    test->column = store->watches.table->columns[variable] - 1U;
    unsigned failing = outside           ? 1U << stn_lowest_bit(zone)
                       : zone & STN_LESS ? STN_GREATER
                                         : STN_LESS;
    test->range = stn_range_of_outcome(number, zone, failing);
    test->range_above = stn_range_of_outcome(number, zone, STN_GREATER);
    test->bit = take_digest_bit(digest, digest->test_count++);
    digest->test_bits |= test->bit;
    digest->holding_outside |= outside ? test->bit : 0;
    digest->split_tests |= !outside && zone == STN_EQUAL ? test->bit : 0;
    return true;
}

static bool digest_condition(const stn_store *store, stn_digest *digest, const stn_node *node) {
    if (node->op == STN_OP_AND)
        return digest_condition(store, digest, node->first) &&
               digest_condition(store, digest, node->first->next);
    bool negated = node->op == STN_OP_NOT;
    if (negated)
        node = node->first;
    /* A float by itself is false for NaN as well as for zero, which is no single run of keys. */
    if (node->op == STN_OP_VARIABLE)
        return !node->single && digest_test(store, digest, node->id, 0, STN_EQUAL, !negated);
    bool differs = node->relation & STN_UNORDERED;
    return node->op == STN_OP_TEST &&
           digest_test(store, digest, node->id, node->number,
                       differs ? node->relation ^ (unsigned)EVERY_OUTCOME : node->relation,
                       differs != negated);
}

/* The watch stays fixed while each rule is a timer alone, or one test that fails in one range. */
static void fix_watch(stn_digest *digest, uint32_t first_bit) {
    uint64_t bit = (uint64_t)1 << first_bit;
    uint32_t index = digest->index_of[first_bit];
    if (digest->bit_count != first_bit + 1) {
        digest->fixed = false;
    } else if (!(digest->test_bits & bit)) {
        uint32_t sleep = digest->timers[index].due - digest->timers[index].late;
        digest->sleep = sleep < digest->sleep ? sleep : digest->sleep;
    } else {
        const stn_digest_test *test = &digest->tests[index];
        digest->fixed &= !(digest->split_tests & bit);
        digest->ranges[test->column] =
            stn_range_intersect(digest->ranges[test->column], test->range);
    }
}

static bool digest_polled_rule(const stn_store *store, stn_digest *digest, stn_digest_rule entry) {
    const stn_rule *rule = entry.rule;
    uint32_t first_bit = digest->bit_count;
    uint32_t due =
        rule->trigger == STN_TRIGGER_AFTER ? stn_updates_for(rule->time, store->step) : 0;
    if (!digest_has_room(digest, digest->rule_count) || rule->condition ||
        !stn_rule_changes_state(rule) || due == UINT32_MAX)
        return false;
    if (due > 0) {
        uint64_t bit = take_digest_bit(digest, digest->timer_count);
        digest->timers[digest->timer_count++] =
            (stn_digest_timer){bit, due, entry.source->slot, rule->late};
    }
    if (rule->when && !digest_condition(store, digest, rule->when->root))
        return false;
    fix_watch(digest, first_bit);
    uint64_t end = take_digest_bit(digest, digest->rule_count);
    digest->rules[digest->rule_count++] = entry;
    digest->starts |= (uint64_t)1 << first_bit;
    digest->ends |= end;
    digest->early_ends |= rule->late ? 0 : end;
    return true;
}

static bool digest_rule(const stn_store *store, stn_digest *digest, const stn_rule_walk *walk,
                        const stn_rule *rule) {
    stn_digest_rule entry = {rule, walk->source, walk->position};
    if (rule->trigger == STN_TRIGGER_EVENT) {
        if (digest->event_rule_count == STN_DIGEST_ROOM)
            return false;
        digest->event_rules[digest->event_rule_count++] = entry;
        return true;
    }
    return rule->trigger != STN_TRIGGER_EVERY &&
           (stn_rule_is_off(rule, walk->source) ||
            stn_rule_is_passed_over(store->chart, walk->frame->record, rule) ||
            digest_polled_rule(store, digest, entry));
}

void stn_digest_learn(stn_store *store, uint32_t row, stn_digest *digest) {
    stn_frame frame = {.store = store, .row = row, .record = stn_store_row(store, row)};
    digest->known = true;
    for (uint32_t slot = 0; slot < store->width; slot++)
        digest->restless |=
            stn_state_has_update(store->chart->states[frame.record->slots[slot].state]);
    digest->fixed = store->width == 1;
    digest->sleep = digest->restless ? 0 : UINT32_MAX;
    for (uint32_t i = 0; i < store->watches.count; i++)
        digest->ranges[i] = STN_OPEN_RANGE;
    stn_rule_walk walk = stn_rule_walk_start(&frame);
    for (const stn_rule *rule; (rule = stn_rule_walk_next(&walk)) != NULL;)
        if (!digest_rule(store, digest, &walk, rule))
            return;
    digest->usable = true;
}
