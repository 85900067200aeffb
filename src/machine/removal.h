/* Takes a machine out of its store. */
#ifndef STN_MACHINE_REMOVAL_H
#define STN_MACHINE_REMOVAL_H

#include "machine/store/store.h"

/* Runs the exits, as destroying a machine does, and frees the row with its observers and mailbox.
 * A fault while the row has a call under way. */
stance_result stn_store_remove(stn_store *store, uint32_t row);
/* Drops a row's user pointer, observers and mailbox, as when a restore took its target away. */
void stn_store_unbind(stn_store *store, uint32_t row);

#endif
