#include "machine/store/entries.h"

#include <string.h>

uint32_t stn_entry_count(const stn_store *store, uint32_t row, stn_entry_kind kind) {
    uint32_t count = 0;
    STN_EACH_ENTRY(entry, store, row, kind)
        count++;
    return count;
}

uint32_t stn_payload_make(stn_store *store, const char *name, const void *payload, size_t size) {
    uint32_t index = stn_pool_take(&store->payloads, &store->allocator);
    if (!index)
        return 0;
    stn_payload *made = stn_payload_at(store, index);
    memset(made, 0, offsetof(stn_payload, name));
    made->payload_size = (uint32_t)size;
    memcpy(made->name, name, strlen(name) + 1);
    if (size > 0)
        memcpy(made + 1, payload, size);
    return index;
}

static bool is_game_event(const stn_entry *entry) {
    return (entry->kind == STN_ENTRY_EVENT || entry->kind == STN_ENTRY_RAISED) &&
           !(entry->flags & STN_ENTRY_FROM_STAGE);
}

stn_entry *stn_entry_add(stn_store *store, uint32_t row, const stn_entry *entry) {
    uint32_t index = stn_pool_take(&store->entries, &store->allocator);
    if (!index) {
        stn_payload_free(store, entry->payload_id);
        return NULL;
    }
    stn_row *record = stn_store_row(store, row);
    stn_entry *added = stn_pool_at(&store->entries, index);
    stn_entry *first = stn_entry_at(store, record->entries);
    *added = *entry;
    added->next = added->game_events = 0;
    if (first) {
        STN_ASSERT(stn_entry_at(store, first->last)->next == 0);
        stn_entry_at(store, first->last)->next = index;
    } else {
        record->entries = index;
        first = added;
    }
    first->last = index;
    first->game_events += is_game_event(entry);
    record->flags |= stn_entry_bit((stn_entry_kind)entry->kind);
    return added;
}

stn_entry stn_entry_take(stn_store *store, uint32_t row, const stn_entry *entry) {
    stn_entry taken = *entry;
    stn_row *record = stn_store_row(store, row);
    const stn_entry *first = stn_pool_at(&store->entries, record->entries);
    uint32_t last = first->last, game_events = first->game_events - is_game_event(entry);
    bool others = false;
    uint32_t *link = &record->entries, previous = 0;
    for (stn_entry *before; (before = stn_pool_at(&store->entries, *link)) != entry;
         link = &before->next) {
        others |= before->kind == taken.kind;
        previous = *link;
    }
    stn_pool_give(&store->entries, *link);
    *link = taken.next;
    stn_entry *head = stn_entry_at(store, record->entries);
    if (head) {
        head->last = taken.next ? last : previous;
        head->game_events = game_events;
    }
    if (!others && !stn_entry_next(store, &taken))
        record->flags &= ~stn_entry_bit((stn_entry_kind)taken.kind);
    return taken;
}

stn_entry *stn_entry_remove(stn_store *store, uint32_t row, const stn_entry *entry) {
    stn_entry taken = stn_entry_take(store, row, entry);
    stn_payload_free(store, taken.payload_id);
    return stn_entry_next(store, &taken);
}

void stn_entry_remove_all(stn_store *store, uint32_t row, stn_entry_kind kind) {
    for (const stn_entry *entry = stn_entry_first(store, row, kind); entry;)
        entry = stn_entry_remove(store, row, entry);
}

void stn_entry_set_countdown(stn_entry *entry, stn_duration duration) {
    entry->time = duration.seconds;
    entry->count = duration.updates;
    if (duration.seconds > 0)
        entry->flags |= STN_ENTRY_TIMED;
    if (duration.updates > 0)
        entry->flags |= STN_ENTRY_COUNTED;
}

void stn_entry_count_down(stn_entry *entry, double seconds) {
    if (entry->flags & STN_ENTRY_TIMED)
        entry->time = entry->time > seconds ? entry->time - seconds : 0;
    if ((entry->flags & STN_ENTRY_COUNTED) && entry->count > 0)
        entry->count--;
}

bool stn_entry_has_run_out(const stn_entry *entry) {
    return ((entry->flags & STN_ENTRY_TIMED) && entry->time <= STN_TIME_SLACK) ||
           ((entry->flags & STN_ENTRY_COUNTED) && entry->count == 0);
}

/* The stage's own events and those that count updates have no time, and keep their places. So does
 * one that has come already, and waits for a late rule. */
static bool falls_due_within(const stn_entry *event, double seconds) {
    return !(event->flags & (STN_ENTRY_FROM_STAGE | STN_ENTRY_COUNTED | STN_ENTRY_HEARD)) &&
           event->time - seconds <= STN_TIME_SLACK;
}

static void copy_in_place(stn_entry *place, stn_entry content) {
    content.next = place->next;
    content.last = place->last;
    content.game_events = place->game_events;
    *place = content;
}

/* One pass of a bubble sort, which is all that it takes when they are in order already. */
static bool swap_overdue_events(const stn_store *store, uint32_t row, double seconds) {
    bool swapped = false;
    stn_entry *before = NULL;
    STN_EACH_ENTRY(event, store, row, STN_ENTRY_EVENT) {
        if (!falls_due_within(event, seconds))
            continue;
        if (before && before->time > event->time + STN_TIME_SLACK) {
            stn_entry later = *before;
            copy_in_place(before, *event);
            copy_in_place(event, later);
            swapped = true;
        }
        before = event;
    }
    return swapped;
}

bool stn_count_down_events(const stn_store *store, uint32_t row, double seconds) {
    while (swap_overdue_events(store, row, seconds)) {
    }
    bool due = false;
    STN_EACH_ENTRY(event, store, row, STN_ENTRY_EVENT) {
        stn_entry_count_down(event, seconds);
        due |= stn_entry_has_run_out(event);
    }
    return due;
}
