/* Cooldowns, and the choice among the states whose gates are open. */
#ifndef STN_MACHINE_DECIDING_H
#define STN_MACHINE_DECIDING_H

#include "machine/frame.h"

/* The name that a refusal gives. */
#define STN_COOLDOWN_GATE "cooldown"

/* NULL unless the state is cooling down. */
stn_entry *stn_find_cooldown(const stn_store *store, uint32_t row, stance_state_id state);
void stn_count_down_cooldowns(stn_store *store, uint32_t row, double seconds);

#endif
