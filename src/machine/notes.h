/* A row's list of notes, oldest first. A note that has a name or a payload owns a letter for them.
 *
 *   LOCK       `state`, name; if scoped, `key` is its release, `time` and `count` its deadline
 *   QUEUE      `state`, payload; `key` and `source` are its rule's; `time` and `count` are left
 *   EVENT      name, payload; `key` is the other target; `state` its visit; `time`, `count` left
 *   RAISED     the same
 *   STACK      `state`, in the push numbered `key`
 *   HISTORY    `state` was active inside `source`
 *   RECENT     `state`
 *   BEAT       rule `key` of `source` has fired `time` times in this visit
 *   GUARD_OFF  guard `key` of `state`
 *   SCALE      `time`
 *   DRAWS      `time` numbers drawn
 *   REPORTED   expression `key` */
#ifndef STN_NOTES_H
#define STN_NOTES_H

#include "machine/store.h"

enum {
    STN_NOTE_TIMED = 1 << 0,   /* `time` counts */
    STN_NOTE_COUNTED = 1 << 1, /* `count` counts */
    STN_NOTE_SCOPED = 1 << 2,
    STN_NOTE_FORCE = 1 << 3,
    STN_NOTE_REENTER = 1 << 4,
    STN_NOTE_HEARD = 1 << 5,   /* observers know that the queued request is blocked */
    STN_NOTE_PRIVATE = 1 << 6, /* an event for its state's rules alone */
    STN_NOTE_CURRENT = 1 << 7, /* it was there, and an event was due, when this update began */
    STN_NOTE_LATE = 1 << 8     /* an event kept for the late rules of this update */
};

typedef struct {
    uint32_t next;
    uint16_t kind, flags;
    stance_state_id state, source;
    uint32_t key, count, letter, unused;
    double time;
} stn_note;

/* The payload follows it. */
typedef struct {
    uint32_t next_free, payload_size, unused[2];
    char name[STANCE_MAX_NAME + 1];
} stn_letter;

static inline stn_note *stn_note_at(const stn_store *store, uint32_t index) {
    return index ? stn_pool_at(&store->notes, index) : NULL;
}

static inline stn_letter *stn_letter_at(const stn_store *store, uint32_t index) {
    return stn_pool_at(&store->letters, index);
}

static inline const void *stn_letter_payload(const stn_letter *letter) {
    return letter->payload_size > 0 ? letter + 1 : NULL;
}

static inline const char *stn_note_name(const stn_store *store, const stn_note *note) {
    return stn_letter_at(store, note->letter)->name;
}

static inline bool stn_row_has(const stn_row *row, stn_note_kind kind) {
    return row->flags >> kind & 1;
}

static inline stn_note *stn_note_seek(const stn_store *store, uint32_t index, stn_note_kind kind) {
    stn_note *note = stn_note_at(store, index);
    while (note && note->kind != kind)
        note = stn_note_at(store, note->next);
    return note;
}

static inline stn_note *stn_note_first(const stn_store *store, uint32_t row, stn_note_kind kind) {
    const stn_row *record = stn_store_row(store, row);
    return stn_row_has(record, kind) ? stn_note_seek(store, record->notes, kind) : NULL;
}

static inline stn_note *stn_note_next(const stn_store *store, const stn_note *note) {
    return stn_note_seek(store, note->next, (stn_note_kind)note->kind);
}

#define STN_EACH_NOTE(note, store, row, kind)                                                      \
    for (stn_note * (note) = stn_note_first(store, row, kind); (note);                             \
         (note) = stn_note_next(store, note))

uint32_t stn_note_count(const stn_store *store, uint32_t row, stn_note_kind kind);

/* 0 when out of memory. */
uint32_t stn_letter_make(stn_store *store, const char *name, const void *payload, size_t size);

/* Appends a copy, which takes over its letter. When out of memory it frees that and gives NULL. */
stn_note *stn_note_add(stn_store *store, uint32_t row, const stn_note *note);
/* The same, with a new letter. */
stn_note *stn_note_add_letter(stn_store *store, uint32_t row, stn_note note, const char *name,
                              const void *payload, size_t size);

/* Takes a note out and returns a copy, whose letter is then the caller's to free. */
stn_note stn_note_take(stn_store *store, uint32_t row, const stn_note *note);
/* Frees a note with its letter, and returns the next of its kind. */
stn_note *stn_note_remove(stn_store *store, uint32_t row, const stn_note *note);
void stn_note_remove_all(stn_store *store, uint32_t row, stn_note_kind kind);

static inline void stn_letter_free(stn_store *store, uint32_t letter) {
    if (!letter)
        return;
    stn_letter_at(store, letter)->payload_size = 0;
    stn_pool_give(&store->letters, letter);
}

/* For queued requests and delayed events. */
void stn_note_set_countdown(stn_note *note, stn_duration duration);
void stn_note_count_down(stn_note *note, double seconds);
bool stn_note_has_run_out(const stn_note *note);

#endif
