/* Rules that repeat, and how many times each has fired in a visit. */
#ifndef STN_MACHINE_INTERVALS_H
#define STN_MACHINE_INTERVALS_H

#include "machine/frame.h"

void stn_start_intervals(stn_frame *frame, const stn_state *state);
/* How many times the rule has fired in this visit, if that is being counted. */
stn_entry *stn_find_intervals(const stn_store *store, uint32_t row, const stn_rule *rule,
                              const stn_state *source);
/* The intervals that have ended since this was last asked. */
uint32_t stn_take_intervals(stn_frame *frame, const stn_rule *rule, const stn_state *source);

#endif
