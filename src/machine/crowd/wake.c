#include "machine/crowd/rule_bitset.h"
#include "machine/intervals.h"
#include "machine/observe.h"
#include "machine/rules.h"

enum { LONGEST_SLEEP = 1 << 30 };

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } watched_answer;

typedef struct {
    stn_store *store;
    uint32_t row;
    uint32_t *bounds;
    uint32_t updates; /* that it may sleep for */
} watcher;

static void confine(watcher *wake, uint32_t column, uint32_t range) {
    wake->bounds[column] = stn_range_intersect(wake->bounds[column], range);
}

static watched_answer wake_on_test(watcher *wake, stance_variable_id variable, double number,
                                   unsigned relation) {
    const stn_store *store = wake->store;
    if (!stn_can_watch(store, variable, number))
        return ANSWER_UNKNOWN;
    unsigned outcome = stn_compare_outcome(stn_store_get(store, wake->row, variable), number);
    confine(wake, store->wake.table->columns[variable] - 1U,
            stn_range_of_outcome(number, relation, outcome));
    return relation & outcome ? ANSWER_YES : ANSWER_NO;
}

static watched_answer wake_on_condition(watcher *wake, const stn_node *node) {
    stn_store *store = wake->store;
    watched_answer first;
    switch (node->op) {
    case STN_OP_NUMBER:
        return stn_is_true(node->number) ? ANSWER_YES : ANSWER_NO;
    case STN_OP_TEST:
        return wake_on_test(wake, node->id, node->number, node->relation);
    case STN_OP_VARIABLE:
        return wake_on_test(wake, node->id, 0, STN_LESS | STN_GREATER);
    case STN_OP_IN:
        return stn_row_is_active(stn_store_row(store, wake->row), store->chart->states[node->id])
                   ? ANSWER_YES
                   : ANSWER_NO;
    case STN_OP_HELD:
        return stn_is_true(store->host->query(store->host_data, stn_store_machine(store, wake->row),
                                              node, NULL, 0))
                   ? ANSWER_YES
                   : ANSWER_NO;
    case STN_OP_NOT:
        first = wake_on_condition(wake, node->first);
        return first == ANSWER_UNKNOWN ? first : first == ANSWER_NO ? ANSWER_YES : ANSWER_NO;
    case STN_OP_AND:
    case STN_OP_OR:
        first = wake_on_condition(wake, node->first);
        return first == (node->op == STN_OP_AND ? ANSWER_YES : ANSWER_NO)
                   ? wake_on_condition(wake, node->first->next)
                   : first;
    default:
        return ANSWER_UNKNOWN;
    }
}

/* What is checked after the time has risen sees one update more. */
static void sleep_until(watcher *wake, uint32_t updates, uint32_t age, bool late) {
    uint32_t left = updates > age ? updates - age - late : 0;
    if (left < wake->updates)
        wake->updates = left;
}

static void wake_on_intervals(watcher *wake, const stn_rule *rule, const stn_state *source,
                              uint32_t age) {
    const stn_entry *fired = stn_find_intervals(wake->store, wake->row, rule, source);
    double next = fired ? fired->time + 1 : 0;
    double updates = next * rule->time.updates;
    if (rule->time.updates == 0 && fired) {
        /* Division rounds otherwise than the product here, so this looks one tick early. */
        updates = stn_updates_for((stn_duration){next * rule->time.seconds, 0}, wake->store->step);
        updates -= updates > 0;
    }
    sleep_until(wake, updates < UINT32_MAX ? (uint32_t)updates : UINT32_MAX, age, rule->late);
}

static void watch_for_one(watcher *wake, const stn_rule *rule, const stn_state *source) {
    stn_store *store = wake->store;
    uint32_t age = stn_store_updates(store, wake->row, source->slot);
    if (rule->trigger == STN_TRIGGER_EVERY) {
        wake_on_intervals(wake, rule, source, age);
        return;
    }
    if (rule->trigger == STN_TRIGGER_EVENT || stn_rule_is_off(rule, source) ||
        stn_rule_is_passed_over(store->chart, stn_store_row(store, wake->row), rule))
        return;
    if (rule->trigger == STN_TRIGGER_AFTER) {
        uint32_t updates = stn_updates_for(rule->time, store->step);
        if (age < updates) {
            sleep_until(wake, updates, age, rule->late);
            return;
        }
        if (!stn_rule_changes_state(rule) && stn_find_intervals(store, wake->row, rule, source))
            return;
    }
    if (!rule->when || wake_on_condition(wake, rule->when->root) != ANSWER_NO)
        wake->updates = 0;
}

static STN_NOINLINE void watch_each_rule(watcher *wake) {
    const stn_store *store = wake->store;
    for (uint32_t slot = 0; slot < store->width && wake->updates > 0; slot++) {
        const stn_state *state =
            store->chart->states[stn_store_row(store, wake->row)->slots[slot].state];
        if (!state->id)
            continue;
        if (stn_state_has_update(state))
            wake->updates = 0;
        for (const stn_link *link = state->parent->any_rules.first; link; link = link->next)
            watch_for_one(wake, link->rule, state);
        for (const stn_link *link = state->rules.first; link; link = link->next)
            watch_for_one(wake, link->rule, state);
    }
}

/* A rule stays false as long as any one of its failed tests does, so only that one is watched. */
static void wake_from_bitset(watcher *wake, const stn_rule_bitset *bitset, const stn_row *record) {
    const stn_store *store = wake->store;
    uint32_t now = (uint32_t)store->ticks + 1;
    uint64_t judged = stn_rule_bitset_judge(bitset, store, wake->row, record, now);
    if (bitset->restless || (judged & bitset->ends)) {
        wake->updates = 0;
        return;
    }
    for (uint64_t bits = judged & ~bitset->test_bits; bits; bits &= bits - 1) {
        const stn_rule_bitset_timer *timer =
            &bitset->timers[bitset->index_of[stn_lowest_bit(bits)]];
        sleep_until(wake, timer->due, now - record->slots[timer->slot].entered, timer->late);
    }
    for (uint64_t bits = judged & bitset->test_bits; bits; bits &= bits - 1) {
        const stn_rule_bitset_test *test = &bitset->tests[bitset->index_of[stn_lowest_bit(bits)]];
        bool above = STN_UNLIKELY(bitset->split_tests & test->bit) &&
                     (int32_t)stn_rule_bitset_key(stn_rule_bitset_value(store, wake->row, test),
                                                  test->flip) > (int32_t)test->low;
        confine(wake, test->column, above ? test->range_above : test->range);
    }
}

static void wake_on_locks(watcher *wake) {
    stn_store *store = wake->store;
    STN_EACH_ENTRY(lock, store, wake->row, STN_ENTRY_LOCK) {
        stn_duration deadline = {lock->flags & STN_ENTRY_TIMED ? lock->time : 0,
                                 lock->flags & STN_ENTRY_COUNTED ? lock->count : 0};
        if (lock->flags & (STN_ENTRY_TIMED | STN_ENTRY_COUNTED))
            sleep_until(
                wake, stn_duration_is_set(deadline) ? stn_updates_for(deadline, store->step) : 0,
                stn_store_updates(store, wake->row, store->chart->states[lock->state]->slot), true);
    }
}

static void keep_watch(stn_store *store, uint32_t row, const uint32_t *bounds, uint32_t count,
                       uint32_t updates) {
    store->wake.wake[row] =
        (uint32_t)store->ticks + 1 + (updates < LONGEST_SLEEP ? updates : LONGEST_SLEEP);
    uint32_t *column = store->wake.bounds + row;
    for (size_t i = 0, stride = store->capacity; i < count; i++)
        column[i * stride] = bounds[i];
}

static bool must_stay_awake(const stn_store *store, uint32_t row, uint32_t flags) {
    if (store->observer_count > 0 && stn_store_wants_verdicts(store, row))
        return true;
    if (flags & (STN_ROW_PAUSED | STN_ROW_FREE))
        return false;
    return flags & (STN_ROW_WAITING | STN_ROW_OWN_CLOCK);
}

static STN_NOINLINE void watch_any_row(stn_store *store, uint32_t row,
                                       const stn_rule_bitset *bitset) {
    const stn_row *record = stn_store_row(store, row);
    uint32_t count = store->wake.count;
    uint32_t bounds[STN_MAX_WATCHED];
    watcher wake = {store, row, bounds,
                    must_stay_awake(store, row, record->flags) ? 0 : UINT32_MAX};
    for (uint32_t i = 0; i < count; i++)
        bounds[i] = STN_OPEN_RANGE;
    if (!(record->flags & (STN_ROW_PAUSED | STN_ROW_FREE))) {
        if (bitset)
            wake_from_bitset(&wake, bitset, record);
        else
            watch_each_rule(&wake);
        wake_on_locks(&wake);
    }
    keep_watch(store, row, bounds, count, wake.updates);
}

void stn_wake_set_condition(stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    const stn_rule_bitset *bitset = stn_rule_bitset_of(store, row, record);
    if (!bitset || !bitset->fixed || (record->flags & (STN_ROW_WAITING | 1U << STN_ENTRY_LOCK))) {
        watch_any_row(store, row, bitset);
        return;
    }
    uint32_t age = (uint32_t)store->ticks + 1 - record->slots[0].entered;
    keep_watch(store, row, bitset->ranges, store->wake.count,
               bitset->sleep > age ? bitset->sleep - age : 0);
}
