#include "machine/watch.h"

#include "machine/frame.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { LONGEST_SLEEP = 1 << 30, MOST_TABLE_BOUNDS = 1 << 22 };

#define OPEN_BOUNDS 0x7f80ff80U
/* The scan turns integers into floats, which is exact up to here. */
#define LARGEST_WATCHED_INTEGER 0x1p23

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } watched_answer;

typedef struct {
    stn_store *store;
    uint32_t row;
    uint32_t *bounds;
    uint32_t updates; /* that it may sleep for */
} watcher;

static float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The upper half of the largest short float below `limit`, or equal to it if that is allowed. */
static uint32_t short_float_below(double limit, bool or_equal) {
    float nearest = (float)limit;
    uint32_t bits;
    memcpy(&bits, &nearest, sizeof bits);
    /* Subnormals are avoided, since a game may have the processor treat them as zero. */
    if (fabs(limit) <= FLT_MIN)
        return limit > 0 || (limit == 0 && or_equal) ? 0 : 0x8100;
    uint32_t half = bits >> 16;
    double value = float_of_bits(half << 16);
    if (value > limit || (value == limit && !or_equal))
        return limit > 0 ? half - 1 : half + 1;
    return half;
}

static uint32_t intersect_bounds(uint32_t a, uint32_t b) {
    uint32_t low = float_of_bits(a << 16) >= float_of_bits(b << 16) ? a : b;
    uint32_t high = float_of_bits(a & 0xffff0000U) <= float_of_bits(b & 0xffff0000U) ? a : b;
    return (high & 0xffff0000U) | (low & 0xffffU);
}

/* Keeps the variable among the outcomes in `zone`, which are next to each other. */
static bool confine(watcher *watch, stance_variable_id variable, double number, unsigned zone) {
    const stn_store *store = watch->store;
    uint32_t column = store->watches.table->columns[variable];
    double largest = store->chart->variables[variable - 1].integer ? LARGEST_WATCHED_INTEGER : 1e38;
    if (column == 0 || !(fabs(number) <= largest))
        return false;
    uint32_t high =
        zone & STN_GREATER ? OPEN_BOUNDS >> 16 : short_float_below(number, zone & STN_EQUAL);
    uint32_t low = zone & STN_LESS ? OPEN_BOUNDS & 0xffffU
                                   : short_float_below(-number, zone & STN_EQUAL) ^ 0x8000U;
    watch->bounds[column - 1] = intersect_bounds(watch->bounds[column - 1], high << 16 | low);
    return true;
}

static watched_answer watch_test(watcher *watch, stance_variable_id variable, double number,
                                 unsigned relation) {
    unsigned outcome =
        stn_compare_outcome(stn_store_get(watch->store, watch->row, variable), number);
    bool holds = relation & outcome;
    unsigned alike = (holds ? relation : ~relation) & (STN_LESS | STN_EQUAL | STN_GREATER);
    if (outcome == STN_UNORDERED ||
        !confine(watch, variable, number, alike & STN_EQUAL ? alike : outcome))
        return ANSWER_UNKNOWN;
    return holds ? ANSWER_YES : ANSWER_NO;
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

/* A count of updates in a state that is at most what it takes for `duration` to pass. */
static uint32_t updates_within(stn_duration duration, double step) {
    uint32_t updates = duration.updates > 0 ? duration.updates : UINT32_MAX;
    if (duration.seconds > 0) {
        double steps = ceil((duration.seconds - STN_TIME_SLACK) / step);
        if (steps > 0 && stn_time_reached((steps - 1) * step, duration.seconds))
            steps--;
        if (steps < updates)
            updates = steps > 0 ? (uint32_t)steps : 0;
    }
    return updates;
}

/* What is checked after the time has risen sees one update more. */
static void sleep_until(watcher *watch, uint32_t updates, uint32_t age, bool late) {
    uint32_t left = updates > age ? updates - age - late : 0;
    if (left < watch->updates)
        watch->updates = left;
}

static bool may_be_active_with(const stn_state *state, const stn_state *source) {
    const stn_state *common = stn_common_state(state, source);
    return common == state || common == source || common->parallel;
}

/* Whether the rule's watch is the same for every machine in `source`. If so, adds it. */
static bool watch_for_all(watcher *watch, const stn_rule *rule, const stn_state *source) {
    if (rule->trigger == STN_TRIGGER_EVERY)
        return false;
    if (rule->trigger == STN_TRIGGER_EVENT || stn_rule_is_off(rule, source))
        return true;
    if (!rule->reenter && rule->target_count > 0) {
        const stn_state *target = watch->store->chart->states[rule->targets[0]];
        if (rule->target_count == 1 && stn_state_is_within(source, target))
            return true;
        if (may_be_active_with(target, source))
            return false;
    }
    if (rule->trigger == STN_TRIGGER_AFTER) {
        if (rule->when || !stn_rule_changes_state(rule))
            return false;
        sleep_until(watch, updates_within(rule->time, watch->store->step), 0, rule->late);
        return true;
    }
    const stn_node *test = rule->when ? rule->when->root : NULL;
    if (!test || test->op != STN_OP_TEST || test->relation == STN_EQUAL)
        return false;
    return confine(watch, test->id, test->number, ~(unsigned)test->relation);
}

static void watch_beats(watcher *watch, const stn_rule *rule, const stn_state *source,
                        uint32_t age) {
    const stn_note *fired = stn_find_beats(watch->store, watch->row, rule, source);
    double next = fired ? fired->time + 1 : 0;
    double updates = next * rule->time.updates;
    if (rule->time.updates == 0 && fired) {
        /* Division rounds otherwise than the product here, so this looks one tick early. */
        updates = updates_within((stn_duration){next * rule->time.seconds, 0}, watch->store->step);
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
        uint32_t updates = updates_within(rule->time, store->step);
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

static STN_NOINLINE void learn_state(stn_store *store, const stn_state *state) {
    stn_watch_table *table = store->watches.table;
    watcher watch = {store, 0, table->state_bounds + (size_t)state->id * store->watches.count,
                     UINT32_MAX};
    bool varies = false;
    for (uint32_t i = 0; i < store->watches.count; i++)
        watch.bounds[i] = OPEN_BOUNDS;
    for (const stn_link *link = state->parent->any_rules.first; link; link = link->next)
        varies |= !watch_for_all(&watch, link->rule, state);
    for (const stn_link *link = state->rules.first; link; link = link->next)
        varies |= !watch_for_all(&watch, link->rule, state);
    if (state->update || state->statements[STANCE_ON_UPDATE])
        watch.updates = 0;
    table->states[state->id] = (stn_state_watch){watch.updates, true, varies && watch.updates > 0};
}

static STN_NOINLINE void watch_each_rule(watcher *watch, const stn_state *state) {
    for (const stn_link *link = state->parent->any_rules.first; link; link = link->next)
        watch_for_one(watch, link->rule, state);
    for (const stn_link *link = state->rules.first; link; link = link->next)
        watch_for_one(watch, link->rule, state);
}

static void watch_locks(watcher *watch) {
    stn_store *store = watch->store;
    STN_EACH_NOTE(lock, store, watch->row, STN_NOTE_LOCK) {
        stn_duration deadline = {lock->flags & STN_NOTE_TIMED ? lock->time : 0,
                                 lock->flags & STN_NOTE_COUNTED ? lock->count : 0};
        if (lock->flags & (STN_NOTE_TIMED | STN_NOTE_COUNTED))
            sleep_until(
                watch, stn_duration_is_set(deadline) ? updates_within(deadline, store->step) : 0,
                stn_store_updates(store, watch->row, store->chart->states[lock->state]->slot),
                true);
    }
}

static const stn_state_watch *known_state(stn_store *store, stance_state_id state) {
    const stn_state_watch *known = &store->watches.table->states[state];
    if (STN_UNLIKELY(!known->known))
        learn_state(store, store->chart->states[state]);
    return known;
}

static void keep_watch(stn_store *store, uint32_t row, const uint32_t *bounds, uint32_t count, uint32_t updates) {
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
    return flags & (1U << STN_NOTE_QUEUE | 1U << STN_NOTE_EVENT | 1U << STN_NOTE_RAISED |
                    STN_ROW_OWN_CLOCK);
}

static STN_NOINLINE void watch_any_row(stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    const stn_watch_table *table = store->watches.table;
    uint32_t count = store->watches.count;
    uint32_t bounds[STN_MAX_WATCHED];
    watcher watch = {store, row, bounds,
                     must_stay_awake(store, row, record->flags) ? 0 : UINT32_MAX};
    for (uint32_t i = 0; i < count; i++)
        bounds[i] = OPEN_BOUNDS;
    bool idle = record->flags & (STN_ROW_PAUSED | STN_ROW_FREE);
    for (uint32_t slot = 0; slot < store->width && !idle && watch.updates > 0; slot++) {
        stance_state_id state = record->slots[slot].state;
        if (!state)
            continue;
        const stn_state_watch *known = known_state(store, state);
        sleep_until(&watch, known->updates, stn_store_updates(store, row, slot), false);
        for (uint32_t i = 0; i < count; i++)
            bounds[i] = intersect_bounds(bounds[i], table->state_bounds[(size_t)state * count + i]);
        if (known->varies)
            watch_each_rule(&watch, store->chart->states[state]);
    }
    if (!idle)
        watch_locks(&watch);
    keep_watch(store, row, bounds, count, watch.updates);
}

void stn_watch_row(stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    stance_state_id state = record->slots[0].state;
    const stn_state_watch *known = &store->watches.table->states[state];
    if (store->width > 1 || (record->flags & (STN_ROW_CUED - 1)) || store->observer_count > 0 ||
        !known->known || known->varies) {
        watch_any_row(store, row);
        return;
    }
    uint32_t age = (uint32_t)store->ticks + 1 - record->slots[0].entered;
    keep_watch(store, row,
               store->watches.table->state_bounds + (size_t)state * store->watches.count, store->watches.count, known->updates > age ? known->updates - age : 0);
}

static void note_watched_variables(stn_watch_table *table, uint32_t *count, uint32_t most,
                                   const stn_node *node) {
    if (node->op == STN_OP_NOT || node->op == STN_OP_AND || node->op == STN_OP_OR) {
        for (const stn_node *operand = node->first; operand; operand = operand->next)
            note_watched_variables(table, count, most, operand);
    } else if ((node->op == STN_OP_TEST || node->op == STN_OP_VARIABLE) &&
               !table->columns[node->id] && *count < most) {
        table->variables[(*count)++] = node->id;
        table->columns[node->id] = (uint8_t)*count;
    }
}

void stn_watches_wake_all(stn_store *store) {
    for (uint32_t row = 0; row < store->count; row++)
        stn_store_wake(store, row);
}

bool stn_watches_refresh(stn_store *store) {
    const stance_chart *chart = store->chart;
    stn_watches *watches = &store->watches;
    if (watches->revision == chart->revision && watches->table->step == store->step)
        return true;
    stn_watches_wake_all(store);
    size_t states = (size_t)chart->state_count + 1;
    uint32_t most =
        chart->variable_count < STN_MAX_WATCHED ? chart->variable_count : STN_MAX_WATCHED;
    if (most > MOST_TABLE_BOUNDS / states)
        most = (uint32_t)(MOST_TABLE_BOUNDS / states);
    stn_watch_table *table =
        stn_allocate(&store->allocator, 1,
                     sizeof *table + states * (sizeof(stn_state_watch) + most * sizeof(uint32_t)) +
                         chart->variable_count + 1);
    if (!table)
        return false;
    table->step = store->step;
    table->states = (stn_state_watch *)(table + 1);
    table->state_bounds = (uint32_t *)(table->states + states);
    table->columns = (uint8_t *)(table->state_bounds + states * most);
    uint32_t count = 0;
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        if (rule->when &&
            (rule->trigger == STN_TRIGGER_CONDITION || rule->trigger == STN_TRIGGER_AFTER))
            note_watched_variables(table, &count, most, rule->when->root);
    }
    if (count != watches->count && !stn_resize(&store->allocator, &watches->bounds, 0,
                                               (size_t)count * store->capacity, sizeof(uint32_t))) {
        stn_release(&store->allocator, table);
        return false;
    }
    stn_release(&store->allocator, watches->table);
    watches->table = table;
    watches->count = count;
    watches->revision = chart->revision;
    return true;
}
