/* When a sleeping machine must next be woken, whatever its variables do: for a timer, for the end
 * of a lock, or at once. Its conditions are for the scan to follow. */
#ifndef STN_MACHINE_CROWD_WAKE_H
#define STN_MACHINE_CROWD_WAKE_H

#include "machine/store/store.h"

/* The count of updates in a state at which `duration` has passed. */
uint32_t stn_updates_for(stn_duration duration, double step);

/* Whether a rule is a timer whose next time depends on how often it has fired in this visit. */
bool stn_timer_counts_firing(const stn_rule *rule);

/* Sets the tick of a row that has just had its update. The program must be up to date. */
void stn_wake_schedule(stn_store *store, uint32_t row);

/* Counts down the delayed events of a row that sleeps through this tick. */
void stn_wake_count_down(stn_store *store, size_t first_row, uint64_t rows);

#endif
