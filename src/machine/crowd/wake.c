#include "machine/crowd/wake.h"

#include "chart/rule_index.h"
#include "machine/intervals.h"
#include "machine/observe.h"
#include "machine/rules.h"

#include <math.h>

uint32_t stn_updates_for(stn_duration duration, double step) {
    uint32_t updates = duration.updates > 0 ? duration.updates : UINT32_MAX;
    if (duration.seconds <= 0)
        return updates;
    /* The division may round either way, so the rules' own comparison has the last word. */
    double steps = ceil((duration.seconds - STN_TIME_SLACK) / step) - 1;
    for (int tries = 0; tries < 2 && !stn_time_reached(steps * step, duration.seconds); tries++)
        steps++;
    if (steps >= updates)
        return updates;
    return steps > 0 ? (uint32_t)steps : 0;
}

bool stn_timer_counts_firing(const stn_rule *rule) {
    return rule->trigger == STN_TRIGGER_EVERY || stn_rule_keeps_deadline(rule) ||
           (rule->trigger == STN_TRIGGER_AFTER && !rule->when && !stn_rule_changes_state(rule));
}

static uint32_t sooner(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

/* An overall deadline is on another clock than its state's, so it is looked at on every tick. */
static uint32_t next_deadline(const stn_store *store, const stn_rule *rule, const stn_entry *kept) {
    if (kept && (kept->flags & STN_ENTRY_SPENT))
        return UINT32_MAX;
    if (!kept || !(kept->flags & STN_ENTRY_TIMED) || rule->overall || kept->time == 0)
        return 0;
    return rule->timer_in_updates ? (uint32_t)fmin(kept->time, UINT32_MAX)
                                  : stn_updates_for((stn_duration){kept->time, 0}, store->step);
}

static uint32_t next_firing(const stn_store *store, uint32_t row, const stn_rule *rule,
                            const stn_state *source) {
    const stn_entry *fired = stn_find_intervals(store, row, rule, source);
    if (stn_rule_keeps_deadline(rule))
        return next_deadline(store, rule, fired);
    if (rule->trigger == STN_TRIGGER_AFTER)
        return fired || stn_rule_is_off(rule, source) ? UINT32_MAX
                                                      : stn_updates_for(rule->time, store->step);
    double next = fired ? fired->time + 1 : 0;
    double updates = next * rule->time.updates;
    if (rule->time.updates == 0 && fired) {
        /* Division rounds otherwise than the product here, so this looks one tick early. */
        updates = stn_updates_for((stn_duration){next * rule->time.seconds, 0}, store->step);
        updates -= updates > 0;
    }
    return updates < UINT32_MAX ? (uint32_t)updates : UINT32_MAX;
}

static STN_NOINLINE uint32_t sleep_for_firings(const stn_store *store, uint32_t row,
                                               const stn_state *state, uint32_t age) {
    uint32_t sleep = UINT32_MAX;
    const stn_link *lists[] = {state->parent->any_rules.first, state->rules.first};
    for (size_t i = 0; i < STN_COUNT(lists); i++)
        for (const stn_link *link = lists[i]; link; link = stn_link_after_run(link))
            if (stn_timer_counts_firing(link->rule))
                sleep = sooner(sleep, stn_updates_until(next_firing(store, row, link->rule, state),
                                                        age, link->rule->late));
    return sleep;
}

static bool event_is_waiting_its_time(const stn_entry *event) {
    return (event->flags & (STN_ENTRY_TIMED | STN_ENTRY_COUNTED)) && !stn_entry_has_run_out(event);
}

static STN_NOINLINE uint32_t sleep_for_parts(const stn_store *store, uint32_t row) {
    uint32_t flags = stn_store_row(store, row)->flags;
    if (flags & (STN_ROW_OWN_CLOCK | (STN_ROW_WAITING & ~(1U << STN_ENTRY_EVENT))))
        return 0;
    STN_EACH_ENTRY(event, store, row, STN_ENTRY_EVENT)
        if (!event_is_waiting_its_time(event))
            return 0;
    uint32_t sleep = UINT32_MAX;
    STN_EACH_ENTRY(lock, store, row, STN_ENTRY_LOCK) {
        if (!(lock->flags & (STN_ENTRY_TIMED | STN_ENTRY_COUNTED)))
            continue;
        stn_duration deadline = {lock->flags & STN_ENTRY_TIMED ? lock->time : 0,
                                 lock->flags & STN_ENTRY_COUNTED ? lock->count : 0};
        uint32_t due = stn_duration_is_set(deadline) ? stn_updates_for(deadline, store->step) : 0;
        uint32_t age = stn_store_updates(store, row, store->chart->states[lock->state]->slot);
        sleep = sooner(sleep, stn_updates_until(due, age, true));
    }
    return sleep;
}

static uint32_t updates_to_sleep(const stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    if (store->observer_count > 0 && stn_store_wants_verdicts(store, row))
        return 0;
    uint32_t sleep = STN_LONGEST_SLEEP;
    if ((record->flags & STN_ROW_COUNTING) && !stn_store_is_paused(store, row))
        return 0;
    if (record->flags & (STN_ROW_PAUSED | STN_ROW_FREE))
        return sleep;
    if (record->flags & (STN_ROW_OWN_CLOCK | STN_ROW_WAITING | 1U << STN_ENTRY_LOCK))
        sleep = sooner(sleep, sleep_for_parts(store, row));
    for (uint32_t slot = 0; slot < store->width && sleep > 0; slot++) {
        stance_state_id id = record->slots[slot].state;
        const stn_state_program *state = &store->wake.program->states[id];
        uint32_t age = id ? (uint32_t)store->ticks + 1 - record->slots[slot].entered : 0;
        sleep = sooner(sleep, stn_updates_until(state->sleep, age, false));
        if (state->counts_firing)
            sleep = sooner(sleep, sleep_for_firings(store, row, store->chart->states[id], age));
    }
    return sleep;
}

void stn_wake_schedule_fully(stn_store *store, uint32_t row) {
    STN_ASSERT(store->wake.revision == store->chart->revision && row < store->risen);
    store->wake.wake[row] = (uint32_t)store->ticks + 1 + updates_to_sleep(store, row);
}

STN_INLINE stn_entry *first_entry_of(const stn_pool *entries, const uint8_t *record) {
    uint32_t index = ((const stn_row *)(const void *)record)->entries - 1;
    stn_entry *page = (void *)entries->pages[index >> entries->page_shift];
    return page + (index & ((1U << entries->page_shift) - 1));
}

STN_INLINE void count_down_row(stn_store *store, size_t row, stn_entry *first, double step) {
    STN_ASSERT(first->next || first->kind == STN_ENTRY_EVENT);
    /* Most have just one event, which waits for seconds and is not about to be due. */
    double left = first->time - step;
    if (STN_LIKELY(!first->next && left > STN_TIME_SLACK &&
                   (first->flags & (STN_ENTRY_TIMED | STN_ENTRY_COUNTED)) == STN_ENTRY_TIMED))
        first->time = left;
    else if (stn_count_down_events(store, (uint32_t)row, step))
        store->wake.wake[row] = (uint32_t)store->ticks + 1;
}

void stn_wake_count_down(stn_store *store, size_t first_row, uint64_t rows) {
    const stn_pool entries = store->entries;
    const uint8_t *records = (const uint8_t *)stn_store_row(store, (uint32_t)first_row);
    const size_t row_size = store->row_size;
    const double step = store->step;
    STN_ASSERT(entries.item_size == sizeof(stn_entry));
    /* They are all found first, since a load waits to learn where an earlier store goes. */
    stn_entry *firsts[64];
    if (rows == UINT64_MAX) {
        STN_UNROLL
        for (size_t i = 0; i < 64; i++)
            firsts[i] = first_entry_of(&entries, records + i * row_size);
        STN_UNROLL
        for (size_t i = 0; i < 64; i++)
            count_down_row(store, first_row + i, firsts[i], step);
        return;
    }
    STN_EACH_BIT(bit, rows)
        firsts[bit] = first_entry_of(&entries, records + bit * row_size);
    STN_EACH_BIT(bit, rows)
        count_down_row(store, first_row + bit, firsts[bit], step);
}
