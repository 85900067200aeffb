#include "machine/locks.h"

#include "machine/events.h"
#include "machine/observe.h"

#include <string.h>

stn_entry *stn_find_lock(const stn_store *store, uint32_t row, stance_state_id state,
                         const char *name) {
    STN_EACH_ENTRY(lock, store, row, STN_ENTRY_LOCK)
        if (lock->state == state && (!name || strcmp(stn_entry_name(store, lock), name) == 0))
            return lock;
    return NULL;
}

static void scope_lock(const stn_frame *frame, stn_entry *lock, const stn_lock_scope *scope) {
    uint32_t slot = frame->store->chart->states[lock->state]->slot;
    lock->flags = scope ? STN_ENTRY_SCOPED : 0;
    lock->key = scope ? scope->statement->id : 0;
    stn_entry_set_countdown(lock, scope ? scope->duration : (stn_duration){0});
    /* A deadline in the state's own time needs no counting down, so the machine can sleep. */
    if (lock->flags & STN_ENTRY_TIMED)
        lock->time += stn_store_seconds(frame->store, frame->row, slot);
    if (lock->flags & STN_ENTRY_COUNTED)
        lock->count += stn_store_updates(frame->store, frame->row, slot);
}

stance_result stn_lock(stn_frame *frame, stance_state_id state, const char *name,
                       const stn_lock_scope *scope) {
    stn_store *store = frame->store;
    stn_entry *lock = stn_find_lock(store, frame->row, state, name);
    if (lock) {
        /* One taken by hand stays until it is unlocked by hand. */
        if (lock->flags & STN_ENTRY_SCOPED)
            scope_lock(frame, lock, scope);
        return stn_ok();
    }
    if (stn_entry_count(store, frame->row, STN_ENTRY_LOCK) >= STANCE_MAX_LOCKS)
        return stn_refuse(STANCE_FULL, "cannot take the lock \"%s\": a machine holds at most %d",
                          name, STANCE_MAX_LOCKS);
    stn_entry added = {
        .kind = STN_ENTRY_LOCK, .state = state, .name_id = scope ? scope->statement->lock : 0};
    if (!added.name_id && (added.payload_id = stn_payload_make(store, name, NULL, 0)) == 0)
        return stn_out_of_memory();
    lock = stn_entry_add(store, frame->row, &added);
    if (!lock)
        return stn_out_of_memory();
    scope_lock(frame, lock, scope);
    stn_notify(frame, STANCE_NOTICE_LOCKED, state, name);
    return stn_ok();
}

stn_entry *stn_unlock(stn_frame *frame, const stn_entry *lock) {
    stn_entry taken = stn_entry_take(frame->store, frame->row, lock);
    stn_notify(frame, STANCE_NOTICE_UNLOCKED, taken.state, stn_entry_name(frame->store, &taken));
    stn_payload_free(frame->store, taken.payload_id);
    return stn_entry_next(frame->store, &taken);
}

void stn_release_locks_on(stn_frame *frame, const stn_entry *event, const char *name) {
    const stance_chart *chart = frame->store->chart;
    for (stn_entry *lock = stn_entry_first(frame->store, frame->row, STN_ENTRY_LOCK); lock;)
        lock = lock->key && stn_hears(chart->releases[lock->key - 1], chart->states[lock->state],
                                      event, name)
                   ? stn_unlock(frame, lock)
                   : stn_entry_next(frame->store, lock);
}

static bool lock_has_timed_out(const stn_frame *frame, const stn_entry *lock) {
    uint32_t slot = frame->store->chart->states[lock->state]->slot;
    return ((lock->flags & STN_ENTRY_TIMED) &&
            stn_time_reached(stn_store_seconds(frame->store, frame->row, slot), lock->time)) ||
           ((lock->flags & STN_ENTRY_COUNTED) &&
            stn_store_updates(frame->store, frame->row, slot) >= lock->count);
}

void stn_release_timed_locks(stn_frame *frame) {
    for (stn_entry *lock = stn_entry_first(frame->store, frame->row, STN_ENTRY_LOCK); lock;)
        lock = lock_has_timed_out(frame, lock) ? stn_unlock(frame, lock)
                                               : stn_entry_next(frame->store, lock);
}
