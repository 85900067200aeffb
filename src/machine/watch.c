#include "machine/digest.h"

enum { LONGEST_SLEEP = 1 << 30 };

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } watched_answer;

typedef struct {
    stn_store *store;
    uint32_t row;
    uint32_t *bounds;
    uint32_t updates; /* that it may sleep for */
} watcher;

static void confine(watcher *watch, uint32_t column, uint32_t range) {
    watch->bounds[column] = stn_range_intersect(watch->bounds[column], range);
}

static watched_answer watch_test(watcher *watch, stance_variable_id variable, double number,
                                 unsigned relation) {
    const stn_store *store = watch->store;
    if (!stn_can_watch(store, variable, number))
        return ANSWER_UNKNOWN;
    unsigned outcome = stn_compare_outcome(stn_store_get(store, watch->row, variable), number);
    confine(watch, store->watches.table->columns[variable] - 1U,
            stn_range_of_outcome(number, relation, outcome));
    return relation & outcome ? ANSWER_YES : ANSWER_NO;
}

static watched_answer watch_condition(watcher *watch, const stn_node *node) {
    stn_store *store = watch->store;
    watched_answer first;
    switch (node->op) {
    case STN_OP_NUMBER:
        return stn_is_true(node->number) ? ANSWER_YES : ANSWER_NO;
    case STN_OP_TEST:
        return watch_test(watch, node->id, node->number, node->relation);
    case STN_OP_VARIABLE:
        return watch_test(watch, node->id, 0, STN_LESS | STN_GREATER);
    case STN_OP_IN:
        return stn_row_is_active(stn_store_row(store, watch->row), store->chart->states[node->id])
                   ? ANSWER_YES
                   : ANSWER_NO;
    case STN_OP_HELD:
        return stn_is_true(store->host->query(store->host_data,
                                              stn_store_machine(store, watch->row), node, NULL, 0))
                   ? ANSWER_YES
                   : ANSWER_NO;
    case STN_OP_NOT:
        first = watch_condition(watch, node->first);
        return first == ANSWER_UNKNOWN ? first : first == ANSWER_NO ? ANSWER_YES : ANSWER_NO;
    case STN_OP_AND:
    case STN_OP_OR:
        first = watch_condition(watch, node->first);
        return first == (node->op == STN_OP_AND ? ANSWER_YES : ANSWER_NO)
                   ? watch_condition(watch, node->first->next)
                   : first;
    default:
        return ANSWER_UNKNOWN;
    }
}

/* What is checked after the time has risen sees one update more. */
static void sleep_until(watcher *watch, uint32_t updates, uint32_t age, bool late) {
    uint32_t left = updates > age ? updates - age - late : 0;
    if (left < watch->updates)
        watch->updates = left;
}

static void watch_beats(watcher *watch, const stn_rule *rule, const stn_state *source,
                        uint32_t age) {
    const stn_note *fired = stn_find_beats(watch->store, watch->row, rule, source);
    double next = fired ? fired->time + 1 : 0;
    double updates = next * rule->time.updates;
    if (rule->time.updates == 0 && fired) {
        /* Division rounds otherwise than the product here, so this looks one tick early. */
        updates = stn_updates_for((stn_duration){next * rule->time.seconds, 0}, watch->store->step);
        updates -= updates > 0;
    }
    sleep_until(watch, updates < UINT32_MAX ? (uint32_t)updates : UINT32_MAX, age, rule->late);
}

static void watch_for_one(watcher *watch, const stn_rule *rule, const stn_state *source) {
    stn_store *store = watch->store;
    uint32_t age = stn_store_updates(store, watch->row, source->slot);
    if (rule->trigger == STN_TRIGGER_EVERY) {
        watch_beats(watch, rule, source, age);
        return;
    }
    if (rule->trigger == STN_TRIGGER_EVENT || stn_rule_is_off(rule, source) ||
        stn_rule_is_passed_over(store->chart, stn_store_row(store, watch->row), rule))
        return;
    if (rule->trigger == STN_TRIGGER_AFTER) {
        uint32_t updates = stn_updates_for(rule->time, store->step);
        if (age < updates) {
            sleep_until(watch, updates, age, rule->late);
            return;
        }
        if (!stn_rule_changes_state(rule) && stn_find_beats(store, watch->row, rule, source))
            return;
    }
    if (!rule->when || watch_condition(watch, rule->when->root) != ANSWER_NO)
        watch->updates = 0;
}

static STN_NOINLINE void watch_each_rule(watcher *watch) {
    const stn_store *store = watch->store;
    for (uint32_t slot = 0; slot < store->width && watch->updates > 0; slot++) {
        const stn_state *state =
            store->chart->states[stn_store_row(store, watch->row)->slots[slot].state];
        if (!state->id)
            continue;
        if (stn_state_has_update(state))
            watch->updates = 0;
        for (const stn_link *link = state->parent->any_rules.first; link; link = link->next)
            watch_for_one(watch, link->rule, state);
        for (const stn_link *link = state->rules.first; link; link = link->next)
            watch_for_one(watch, link->rule, state);
    }
}

/* A rule stays false as long as any one of its failed tests does, so only that one is watched. */
static void watch_digest(watcher *watch, const stn_digest *digest, const stn_row *record) {
    const stn_store *store = watch->store;
    uint32_t now = (uint32_t)store->ticks + 1;
    uint64_t judged = stn_digest_judge(digest, store, watch->row, record, now);
    if (digest->restless || (judged & digest->ends)) {
        watch->updates = 0;
        return;
    }
    for (uint64_t bits = judged & ~digest->test_bits; bits; bits &= bits - 1) {
        const stn_digest_timer *timer = &digest->timers[digest->index_of[stn_lowest_bit(bits)]];
        sleep_until(watch, timer->due, now - record->slots[timer->slot].entered, timer->late);
    }
    for (uint64_t bits = judged & digest->test_bits; bits; bits &= bits - 1) {
        const stn_digest_test *test = &digest->tests[digest->index_of[stn_lowest_bit(bits)]];
        bool above = STN_UNLIKELY(digest->split_tests & test->bit) &&
                     (int32_t)stn_digest_key(stn_digest_value(store, watch->row, test),
                                             test->flip) > (int32_t)test->low;
        confine(watch, test->column, above ? test->range_above : test->range);
    }
}

static void watch_locks(watcher *watch) {
    stn_store *store = watch->store;
    STN_EACH_NOTE(lock, store, watch->row, STN_NOTE_LOCK) {
        stn_duration deadline = {lock->flags & STN_NOTE_TIMED ? lock->time : 0,
                                 lock->flags & STN_NOTE_COUNTED ? lock->count : 0};
        if (lock->flags & (STN_NOTE_TIMED | STN_NOTE_COUNTED))
            sleep_until(
                watch, stn_duration_is_set(deadline) ? stn_updates_for(deadline, store->step) : 0,
                stn_store_updates(store, watch->row, store->chart->states[lock->state]->slot),
                true);
    }
}

static void keep_watch(stn_store *store, uint32_t row, const uint32_t *bounds, uint32_t count,
                       uint32_t updates) {
    store->watches.wake[row] =
        (uint32_t)store->ticks + 1 + (updates < LONGEST_SLEEP ? updates : LONGEST_SLEEP);
    uint32_t *column = store->watches.bounds + row;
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

static STN_NOINLINE void watch_any_row(stn_store *store, uint32_t row, const stn_digest *digest) {
    const stn_row *record = stn_store_row(store, row);
    uint32_t count = store->watches.count;
    uint32_t bounds[STN_MAX_WATCHED];
    watcher watch = {store, row, bounds,
                     must_stay_awake(store, row, record->flags) ? 0 : UINT32_MAX};
    for (uint32_t i = 0; i < count; i++)
        bounds[i] = STN_OPEN_RANGE;
    if (!(record->flags & (STN_ROW_PAUSED | STN_ROW_FREE))) {
        if (digest)
            watch_digest(&watch, digest, record);
        else
            watch_each_rule(&watch);
        watch_locks(&watch);
    }
    keep_watch(store, row, bounds, count, watch.updates);
}

void stn_watch_row(stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    const stn_digest *digest = stn_digest_of(store, row, record);
    if (!digest || !digest->fixed || (record->flags & (STN_ROW_WAITING | 1U << STN_NOTE_LOCK))) {
        watch_any_row(store, row, digest);
        return;
    }
    uint32_t age = (uint32_t)store->ticks + 1 - record->slots[0].entered;
    keep_watch(store, row, digest->ranges, store->watches.count,
               digest->sleep > age ? digest->sleep - age : 0);
}
