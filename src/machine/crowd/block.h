/* One pass over one block of a crowd, with the same results as an update of each row in turn.
 *
 * A stretch of the block is scanned before any of it runs. The game's code may then write to a
 * later row, even through an array, or move a target. So after each row that runs, what the scan
 * relied on is checked as far as the next. If it has changed, a new stretch begins. */
#ifndef STN_MACHINE_CROWD_BLOCK_H
#define STN_MACHINE_CROWD_BLOCK_H

#include "machine/crowd/crowd.h"
#include "machine/crowd/scan.h"

void stn_block_run(stn_store *store, const stn_crowd_options *options,
                   const stn_column_kernels *kernels, size_t block, stn_pass pass);

/* An ordinary update, or one half of it. */
void stn_crowd_run_row(stn_store *store, uint32_t row, stn_pass pass);

#endif
