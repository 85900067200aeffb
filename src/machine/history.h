/* Where a machine has been: its stack, its histories and its recent states. */
#ifndef STN_MACHINE_HISTORY_H
#define STN_MACHINE_HISTORY_H

#include "machine/frame.h"

uint32_t stn_stack_depth(const stn_store *store, uint32_t row);
/* Writes the states of the latest push and returns how many. */
uint32_t stn_stack_top(const stn_store *store, uint32_t row, stance_state_id *states);
/* Notes a push, a pop or a recent state. `left` lists the innermost states being left. */
void stn_history_record_departure(stn_frame *frame, const stn_request *request,
                                  const stance_state_id *left, uint32_t count);
/* `config` has the state in each slot. */
void stn_record_history(stn_frame *frame, const stn_state *owner, const stance_state_id *config);
const stn_entry *stn_recent_state(const stn_store *store, uint32_t row, uint32_t steps);

#endif
