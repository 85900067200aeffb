/* What a sleeping machine is waiting for. After its update, its rules are reduced to one tick and
 * to a range for each variable, within which every rule gives the answer that it gives now.
 *
 * A range is two floats cut to their upper 16 bits and rounded inward, the high one in the upper
 * half of a word. Anything that cannot be put that way keeps the machine awake, so watches decide
 * only how fast a crowd runs and never what it does. */
#ifndef STN_WATCH_H
#define STN_WATCH_H

#include "machine/store.h"

enum { STN_MAX_WATCHED = 64 };

/* Per state, the part of its watch that is the same for every machine. */
typedef struct {
    uint32_t updates; /* that it may sleep for after its entry */
    bool known;
    bool varies; /* some rule has to be looked at for each machine */
} stn_state_watch;

typedef struct stn_watch_table {
    double step;
    stance_variable_id variables[STN_MAX_WATCHED];
    stn_state_watch *states;
    uint32_t *state_bounds; /* the store's `count` for each state */
    uint8_t *columns;       /* by variable: its place in `variables` + 1, or 0 */
} stn_watch_table;

static inline uint32_t *stn_watch_bounds(const stn_store *store, uint32_t column) {
    return store->watches.bounds + (size_t)column * store->capacity;
}

/* Brings the table up to date with the chart, waking every row if it was not. */
bool stn_watches_refresh(stn_store *store);
void stn_watches_wake_all(stn_store *store);

/* Sets the watch of a row that has just had its update. The table must be up to date. */
void stn_watch_row(stn_store *store, uint32_t row);

#endif
