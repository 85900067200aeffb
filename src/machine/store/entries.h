/* A row's list of entries, oldest first. A name that the chart has numbered is kept as that number.
 * Any other name, and whatever an event or a request carries, is in a payload that the entry owns.
 *
 *   LOCK       `state`, name; if scoped, `key` is its release, `time` and `count` its deadline
 *   QUEUE      `state`, payload; `key` and `source` are its rule's; `time` and `count` are left
 *   EVENT      name, payload; `key` is the other target; `state` its visit; `time`, `count` left
 *   RAISED     the same
 *   STACK      `state`, in the push numbered `key`
 *   HISTORY    `state` was active inside `source`
 *   RECENT     `state`
 *   INTERVAL   rule `key` of `source` has fired `time` times in this visit; or for one that keeps a
 *              deadline, `time` is that once TIMED is set, and before then the start of its wait
 *   GUARD_OFF  guard `key` of `state`
 *   SCALE      `time`
 *   DRAWS      `time` numbers drawn
 *   REPORTED   expression `key`
 *   VALUE      value number `key` of `state` is `time`, which is not zero
 *   COOLDOWN   `state`; `time` and `count` are left
 *   FREEZE     `time` and `count` are left; it is CURRENT once it has begun
 *   AGE        the machine has run for `time` seconds and `count` updates
 *   MEMORY     its payload is the next piece of what the machine keeps for its language */
#ifndef STN_MACHINE_STORE_ENTRIES_H
#define STN_MACHINE_STORE_ENTRIES_H

#include "machine/store/store.h"

#include <math.h>

enum {
    STN_ENTRY_TIMED = 1 << 0,   /* `time` counts */
    STN_ENTRY_COUNTED = 1 << 1, /* `count` counts */
    STN_ENTRY_SCOPED = 1 << 2,
    STN_ENTRY_FORCE = 1 << 3,
    STN_ENTRY_REENTER = 1 << 4,
    STN_ENTRY_HEARD = 1 << 5,      /* observers know that the queued request is blocked */
    STN_ENTRY_PRIVATE = 1 << 6,    /* an event for its state's rules alone */
    STN_ENTRY_CURRENT = 1 << 7,    /* it was there, and an event was due, when this update began */
    STN_ENTRY_LATE = 1 << 8,       /* an event kept for the late rules of this update */
    STN_ENTRY_FROM_STAGE = 1 << 9, /* an event of the library's own; see stn_call */
    STN_ENTRY_ON_EVENT = 1 << 10,  /* a queued rule's payload has the event that it answered */
    STN_ENTRY_SPENT = 1 << 13,     /* a timer that fires once has done so */
    STN_ENTRY_PAUSED = 1 << 14,    /* a freeze waits for the game's own pause to end */
    STN_ENTRY_STALE = 1 << 12,     /* the completion of a visit before the present one */
    STN_ENTRY_VALUED = 1 << 11     /* in a save alone: its payload's numbers follow */
};

typedef struct {
    uint32_t next;
    uint16_t kind, flags;
    stance_state_id state, source;
    uint32_t key, count, payload_id;
    uint32_t name_id; /* in the chart's `locks` or `events`, or 0 */
    /* The first of a list keeps these two, so that a long list costs no more to add to. */
    uint32_t last, game_events;
    double time;
} stn_entry;

/* The game's bytes follow it. */
typedef struct {
    uint32_t next_free, payload_size;
    int32_t other; /* of a queued rule's event */
    uint32_t unused;
    double event_values[STANCE_MAX_VALUES], state_values[STANCE_MAX_VALUES];
    char name[STANCE_MAX_NAME + 1];
} stn_payload;

static inline bool stn_has_values(const double values[STANCE_MAX_VALUES]) {
    return values[0] != 0 || values[1] != 0 || values[2] != 0 || values[3] != 0;
}

static inline bool stn_values_are_finite(const double values[STANCE_MAX_VALUES]) {
    return isfinite(values[0]) && isfinite(values[1]) && isfinite(values[2]) && isfinite(values[3]);
}

/* NULL counts as all zero, and so does a negative zero, which a save would not keep. */
static inline void stn_copy_values(double to[STANCE_MAX_VALUES], const double *from) {
    for (int i = 0; i < STANCE_MAX_VALUES; i++)
        to[i] = from ? from[i] + 0 : 0;
}

static inline stn_entry *stn_entry_at(const stn_store *store, uint32_t index) {
    return index ? stn_pool_at(&store->entries, index) : NULL;
}

static inline stn_payload *stn_payload_at(const stn_store *store, uint32_t index) {
    return stn_pool_at(&store->payloads, index);
}

static inline const void *stn_payload_bytes(const stn_payload *payload) {
    return payload->payload_size > 0 ? payload + 1 : NULL;
}

static inline const char *stn_entry_name(const stn_store *store, const stn_entry *entry) {
    const stance_chart *chart = store->chart;
    if (!entry->name_id)
        return entry->payload_id ? stn_payload_at(store, entry->payload_id)->name : "";
    return (entry->kind == STN_ENTRY_LOCK ? chart->locks : chart->events)
        .names[entry->name_id - 1]
        .name;
}

static inline bool stn_row_has(const stn_row *row, stn_entry_kind kind) {
    return row->flags & stn_entry_bit(kind);
}

static inline stn_entry *stn_entry_seek(const stn_store *store, uint32_t index,
                                        stn_entry_kind kind) {
    stn_entry *entry = stn_entry_at(store, index);
    while (entry && entry->kind != kind)
        entry = stn_entry_at(store, entry->next);
    return entry;
}

static inline stn_entry *stn_entry_first(const stn_store *store, uint32_t row,
                                         stn_entry_kind kind) {
    const stn_row *record = stn_store_row(store, row);
    return stn_row_has(record, kind) ? stn_entry_seek(store, record->entries, kind) : NULL;
}

static inline stn_entry *stn_entry_next(const stn_store *store, const stn_entry *entry) {
    return stn_entry_seek(store, entry->next, (stn_entry_kind)entry->kind);
}

#define STN_EACH_ENTRY(entry, store, row, kind)                                                    \
    for (stn_entry * (entry) = stn_entry_first(store, row, kind); (entry);                         \
         (entry) = stn_entry_next(store, entry))

uint32_t stn_entry_count(const stn_store *store, uint32_t row, stn_entry_kind kind);

/* The posted and raised events that count towards the chart's `event_capacity`. */
static inline uint32_t stn_waiting_events(const stn_store *store, uint32_t row) {
    const stn_entry *first = stn_entry_at(store, stn_store_row(store, row)->entries);
    return first ? first->game_events : 0;
}

/* Its numbers are zero. 0 when out of memory. */
uint32_t stn_payload_make(stn_store *store, const char *name, const void *payload, size_t size);

/* Appends a copy, which takes over its payload. When out of memory it frees that and gives NULL. */
stn_entry *stn_entry_add(stn_store *store, uint32_t row, const stn_entry *entry);

/* Takes an entry out and returns a copy, whose payload is then the caller's to free. */
stn_entry stn_entry_take(stn_store *store, uint32_t row, const stn_entry *entry);
/* Frees an entry with its payload, and returns the next of its kind. */
stn_entry *stn_entry_remove(stn_store *store, uint32_t row, const stn_entry *entry);
void stn_entry_remove_all(stn_store *store, uint32_t row, stn_entry_kind kind);

static inline void stn_payload_free(stn_store *store, uint32_t payload_id) {
    if (!payload_id)
        return;
    stn_payload_at(store, payload_id)->payload_size = 0;
    stn_pool_give(&store->payloads, payload_id);
}

/* Whether a freeze is all that holds the row, or is about to. Such a row still gets its input. */
static inline bool stn_store_is_frozen(const stn_store *store, uint32_t row) {
    const stn_entry *freeze = stn_entry_first(store, row, STN_ENTRY_FREEZE);
    return freeze && !(freeze->flags & STN_ENTRY_PAUSED);
}

/* Paused by the game. STN_ROW_PAUSED is also set during a freeze. */
static inline bool stn_store_is_paused(const stn_store *store, uint32_t row) {
    return (stn_store_row(store, row)->flags & STN_ROW_PAUSED) && !stn_store_is_frozen(store, row);
}

/* For queued requests and delayed events. */
void stn_entry_set_countdown(stn_entry *entry, stn_duration duration);
void stn_entry_count_down(stn_entry *entry, double seconds);
/* Counts down all the row's posted events, and puts those that are then due in the order in which
 * they fell due. True if a delay has run out. */
bool stn_count_down_events(const stn_store *store, uint32_t row, double seconds);
bool stn_entry_has_run_out(const stn_entry *entry);

#endif
