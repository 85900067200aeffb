/* Who observes a store's machines. Each row has a list of its own, beside one for every row, so a
 * notice costs nothing for the observers of other machines. */
#ifndef STN_MACHINE_STORE_OBSERVERS_H
#define STN_MACHINE_STORE_OBSERVERS_H

#include "machine/store/store.h"

/* How far a loop has come through the two lists. It starts as all zero, and stays good when a
 * callback adds or removes observers. */
typedef struct {
    uint32_t of_row, of_all;
} stn_observer_cursor;

/* The row's observers in the order added, and then NULL. */
const stn_observer *stn_next_observer(const stn_store *store, uint32_t row,
                                      stn_observer_cursor *cursor);

#define STN_EACH_OBSERVER(observer, store, row)                                                    \
    for (stn_observer_cursor cursor_ = {0}, *once_ = &cursor_; once_; once_ = NULL)                \
        for (const stn_observer *(observer);                                                       \
             ((observer) = stn_next_observer(store, row, &cursor_));)

void stn_store_drop_observers(stn_store *store, uint32_t row);
void stn_store_release_observers(stn_store *store);
/* Wakes the rows whose verdicts someone wants. */
void stn_store_wake_explained(stn_store *store);
bool stn_store_wants_verdicts(const stn_store *store, uint32_t row);

#endif
