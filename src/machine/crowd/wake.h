/* When a sleeping machine must next be woken, whatever its variables do: for a timer, for the end
 * of a lock, or at once. Its conditions are for the scan to follow. */
#ifndef STN_MACHINE_CROWD_WAKE_H
#define STN_MACHINE_CROWD_WAKE_H

#include "machine/crowd/program.h"

enum { STN_LONGEST_SLEEP = 1 << 30 };

/* The count of updates in a state at which `duration` has passed. */
uint32_t stn_updates_for(stn_duration duration, double step);

/* Whether a rule is a timer whose next time depends on how often it has fired in this visit. */
bool stn_timer_counts_firing(const stn_rule *rule);

/* Sets the tick of a row that has just had its update. The program must be up to date. */
void stn_wake_schedule_fully(stn_store *store, uint32_t row);

/* What is checked after the time has risen sees one update more. */
STN_INLINE uint32_t stn_updates_until(uint32_t due, uint32_t age, bool late) {
    return (due - age - late) & (0U - (due > age));
}

/* The same, and quicker for a row that has only plain timers to wait for. */
STN_INLINE void stn_wake_schedule(stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    uint32_t now = (uint32_t)store->ticks + 1, sleep = STN_LONGEST_SLEEP;
    uint32_t unusual =
        store->observer_count |
        (record->flags & (STN_ROW_COUNTING | STN_ROW_PAUSED | STN_ROW_FREE | STN_ROW_OWN_CLOCK |
                          STN_ROW_WAITING | 1U << STN_ENTRY_LOCK));
    for (uint32_t slot = 0; slot < store->width && !unusual; slot++) {
        const stn_state_program *state = &store->wake.program->states[record->slots[slot].state];
        uint32_t age = record->slots[slot].state ? now - record->slots[slot].entered : 0;
        uint32_t left = stn_updates_until(state->sleep, age, false);
        sleep = left < sleep ? left : sleep;
        unusual = state->counts_firing;
    }
    if (STN_UNLIKELY(unusual))
        stn_wake_schedule_fully(store, row);
    else
        store->wake.wake[row] = now + sleep;
}

/* Counts down the delayed events of a row that sleeps through this tick. */
void stn_wake_count_down(stn_store *store, size_t first_row, uint64_t rows);

#endif
