/* What timers keep in a machine: how many times one has fired in a visit, or its next deadline. */
#ifndef STN_MACHINE_INTERVALS_H
#define STN_MACHINE_INTERVALS_H

#include "machine/frame.h"

void stn_start_intervals(stn_frame *frame, const stn_state *state);
void stn_end_intervals(stn_frame *frame, const stn_state *state);
/* How many times the rule has fired in this visit, if that is being counted. */
stn_entry *stn_find_intervals(const stn_store *store, uint32_t row, const stn_rule *rule,
                              const stn_state *source);
/* The intervals that have ended since this was last asked. */
uint32_t stn_take_intervals(stn_frame *frame, const stn_rule *rule, const stn_state *source);

/* For a rule that keeps a deadline: how many times it is due. The second tells it that it fired. */
uint32_t stn_take_deadlines(stn_frame *frame, const stn_rule *rule, const stn_state *source);
void stn_spend_deadline(stn_frame *frame, const stn_rule *rule, const stn_state *source);
/* In the timer's own seconds or updates. Negative once it is spent. */
double stn_deadline_left(const stn_frame *frame, const stn_rule *rule, const stn_state *source);

#endif
