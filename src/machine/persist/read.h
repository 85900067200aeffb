/* Reading the persistent form of a store, into a chart that may have changed since. */
#ifndef STN_MACHINE_PERSIST_READ_H
#define STN_MACHINE_PERSIST_READ_H

#include "machine/store/store.h"

/* Fills a new, empty store, which may be of another chart, and checks all that it reads. Rows keep
 * their numbers. Without `on_lost`, an active state that is gone is STANCE_MISMATCH. A state that
 * has gained children or regions gets their defaults, with no callback. */
stance_result stn_store_read(stn_store *store, stn_reader *reader, stn_lost_fn *on_lost,
                             void *data);

#endif
