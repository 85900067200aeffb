/* One tick of all the machines of a chart. It scans their columns for those that may have something
 * to do, and gives just those an ordinary update, in the order of their rows. */
#ifndef STN_MACHINE_CROWD_CROWD_H
#define STN_MACHINE_CROWD_CROWD_H

#include "machine/store/store.h"

typedef struct {
    stance_simd simd;
    const stance_task_hook *tasks;
    bool batches_anywhere; /* batch callbacks may be split and run on other threads */
} stn_crowd_options;

/* Raises the store's `ticks`. No row may be added or removed meanwhile. */
void stn_crowd_tick(stn_store *store, const stn_crowd_options *options);

#endif
