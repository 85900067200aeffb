#include "machine/crowd/rule_bitset.h"

#include "machine/rule_walk.h"
#include "machine/rules.h"

#include <math.h>

enum { EVERY_OUTCOME = STN_LESS | STN_EQUAL | STN_GREATER | STN_UNORDERED };

static uint64_t take_bitset_bit(stn_rule_bitset *bitset, uint32_t index) {
    bitset->index_of[bitset->bit_count] = (uint8_t)index;
    return (uint64_t)1 << bitset->bit_count++;
}

/* A test or a timer needs a bit for its rule to end with, besides its own. */
static bool bitset_has_room(const stn_rule_bitset *bitset, uint32_t count) {
    return count < STN_RULE_BITSET_ROOM && bitset->bit_count + 1 < STN_RULE_BITSET_BITS;
}

static int64_t key_of_float(float value) {
    return (int32_t)stn_rule_bitset_key((stn_value){.real = value}, INT32_MAX);
}

/* The keys of the values whose outcome is in `zone`: none, or a run. The float zero has two. */
static bool span_keys(stn_rule_bitset_test *test, bool integer, double number, unsigned zone) {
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
static bool bitset_test(const stn_store *store, stn_rule_bitset *bitset,
                        stance_variable_id variable, double number, unsigned zone, bool outside) {
    stn_rule_bitset_test *test = &bitset->tests[bitset->test_count];
    if (!bitset_has_room(bitset, bitset->test_count) || !stn_can_watch(store, variable, number) ||
        !span_keys(test, store->chart->variables[variable - 1].integer, number, zone))
        return false;
    test->variable = variable - 1;
    test->column = store->wake.table->columns[variable] - 1U;
    unsigned failing = outside           ? 1U << stn_lowest_bit(zone)
                       : zone & STN_LESS ? STN_GREATER
                                         : STN_LESS;
    test->range = stn_range_of_outcome(number, zone, failing);
    test->range_above = stn_range_of_outcome(number, zone, STN_GREATER);
    test->bit = take_bitset_bit(bitset, bitset->test_count++);
    bitset->test_bits |= test->bit;
    bitset->holding_outside |= outside ? test->bit : 0;
    bitset->split_tests |= !outside && zone == STN_EQUAL ? test->bit : 0;
    return true;
}

static bool bitset_condition(const stn_store *store, stn_rule_bitset *bitset,
                             const stn_node *node) {
    if (node->op == STN_OP_AND)
        return bitset_condition(store, bitset, node->first) &&
               bitset_condition(store, bitset, node->first->next);
    bool negated = node->op == STN_OP_NOT;
    if (negated)
        node = node->first;
    /* A float by itself is false for NaN as well as for zero, which is no single run of keys. */
    if (node->op == STN_OP_VARIABLE)
        return !node->single && bitset_test(store, bitset, node->id, 0, STN_EQUAL, !negated);
    bool differs = node->relation & STN_UNORDERED;
    return node->op == STN_OP_TEST &&
           bitset_test(store, bitset, node->id, node->number,
                       differs ? node->relation ^ (unsigned)EVERY_OUTCOME : node->relation,
                       differs != negated);
}

/* The watch stays fixed while each rule is a timer alone, or one test that fails in one range. */
static void fix_watch(stn_rule_bitset *bitset, uint32_t first_bit) {
    uint64_t bit = (uint64_t)1 << first_bit;
    uint32_t index = bitset->index_of[first_bit];
    if (bitset->bit_count != first_bit + 1) {
        bitset->fixed = false;
    } else if (!(bitset->test_bits & bit)) {
        uint32_t sleep = bitset->timers[index].due - bitset->timers[index].late;
        bitset->sleep = sleep < bitset->sleep ? sleep : bitset->sleep;
    } else {
        const stn_rule_bitset_test *test = &bitset->tests[index];
        bitset->fixed &= !(bitset->split_tests & bit);
        bitset->ranges[test->column] =
            stn_range_intersect(bitset->ranges[test->column], test->range);
    }
}

static bool bitset_polled_rule(const stn_store *store, stn_rule_bitset *bitset,
                               stn_rule_bitset_rule entry) {
    const stn_rule *rule = entry.rule;
    uint32_t first_bit = bitset->bit_count;
    uint32_t due =
        rule->trigger == STN_TRIGGER_AFTER ? stn_updates_for(rule->time, store->step) : 0;
    if (!bitset_has_room(bitset, bitset->rule_count) || rule->condition ||
        !stn_rule_changes_state(rule) || due == UINT32_MAX)
        return false;
    if (due > 0) {
        uint64_t bit = take_bitset_bit(bitset, bitset->timer_count);
        bitset->timers[bitset->timer_count++] =
            (stn_rule_bitset_timer){bit, due, entry.source->slot, rule->late};
    }
    if (rule->when && !bitset_condition(store, bitset, rule->when->root))
        return false;
    fix_watch(bitset, first_bit);
    uint64_t end = take_bitset_bit(bitset, bitset->rule_count);
    bitset->rules[bitset->rule_count++] = entry;
    bitset->starts |= (uint64_t)1 << first_bit;
    bitset->ends |= end;
    bitset->early_ends |= rule->late ? 0 : end;
    return true;
}

static bool bitset_rule(const stn_store *store, stn_rule_bitset *bitset, const stn_rule_walk *walk,
                        const stn_rule *rule) {
    stn_rule_bitset_rule entry = {rule, walk->source, walk->position};
    if (rule->trigger == STN_TRIGGER_EVENT) {
        if (bitset->event_rule_count == STN_RULE_BITSET_ROOM)
            return false;
        bitset->event_rules[bitset->event_rule_count++] = entry;
        return true;
    }
    return rule->trigger != STN_TRIGGER_EVERY &&
           (stn_rule_is_off(rule, walk->source) ||
            stn_rule_is_passed_over(store->chart, walk->frame->record, rule) ||
            bitset_polled_rule(store, bitset, entry));
}

void stn_rule_bitset_learn(stn_store *store, uint32_t row, stn_rule_bitset *bitset) {
    stn_frame frame = {.store = store, .row = row, .record = stn_store_row(store, row)};
    bitset->known = true;
    for (uint32_t slot = 0; slot < store->width; slot++)
        bitset->restless |=
            stn_state_has_update(store->chart->states[frame.record->slots[slot].state]);
    bitset->fixed = store->width == 1;
    bitset->sleep = bitset->restless ? 0 : UINT32_MAX;
    for (uint32_t i = 0; i < store->wake.count; i++)
        bitset->ranges[i] = STN_OPEN_RANGE;
    stn_rule_walk walk = stn_rule_walk_start(&frame);
    for (const stn_rule *rule; (rule = stn_rule_walk_next(&walk)) != NULL;)
        if (!bitset_rule(store, bitset, &walk, rule))
            return;
    bitset->usable = true;
}
