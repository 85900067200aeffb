/* A store in a snapshot: plain copies of its columns and pools, less what has fallen out of use. */
#ifndef STN_MACHINE_PERSIST_SNAPSHOT_H
#define STN_MACHINE_PERSIST_SNAPSHOT_H

#include "base/copier.h"
#include "machine/store/store.h"

/* Also sets the copier's `rows`, for the host's own columns. Not for releasing. */
void stn_store_copy(stn_copier *copier, stn_store *store);

#endif
