/* Locks on the exits of states. */
#ifndef STN_MACHINE_LOCKS_H
#define STN_MACHINE_LOCKS_H

#include "machine/frame.h"

typedef struct {
    const stn_statement *statement;
    stn_duration duration;
} stn_lock_scope;

stn_entry *stn_find_lock(const stn_store *store, uint32_t row, stance_state_id state,
                         const char *name);
/* With a `scope`, it is the lock statement that takes it. */
stance_result stn_lock(stn_frame *frame, stance_state_id state, const char *name,
                       const stn_lock_scope *scope);
stn_entry *stn_unlock(stn_frame *frame, const stn_entry *lock);
void stn_release_locks_on(stn_frame *frame, const stn_entry *event, const char *name);
void stn_release_timed_locks(stn_frame *frame);

#endif
