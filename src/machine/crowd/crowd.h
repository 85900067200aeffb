/* One tick of all the machines of a chart. Column programs find those that may have something to
 * do, and just those get an ordinary update, in the order of their rows. */
#ifndef STN_MACHINE_CROWD_CROWD_H
#define STN_MACHINE_CROWD_CROWD_H

#include "machine/store/store.h"

typedef struct {
    stance_simd simd;
    const stance_task_hook *tasks;
    bool batches_anywhere; /* batch callbacks may be split and run on other threads */
    /* Rises whenever a machine's turn changes what the host would answer for another. */
    const uint32_t *host_changes;
} stn_crowd_options;

/* Raises the store's `ticks`. No row may be added or removed meanwhile. */
void stn_crowd_tick(stn_store *store, const stn_crowd_options *options);

#endif
