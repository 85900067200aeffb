/* The batch updates of a crowd's states. */
#ifndef STN_MACHINE_CROWD_BATCHES_H
#define STN_MACHINE_CROWD_BATCHES_H

#include "machine/crowd/crowd.h"

/* Calls each state's batch update with the rows that are in it, parents before children. */
void stn_crowd_run_batches(stn_store *store, const stn_crowd_options *options);

#endif
