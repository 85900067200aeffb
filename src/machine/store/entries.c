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
    stn_payload *payload_id = stn_payload_at(store, index);
    payload_id->payload_size = (uint32_t)size;
    memcpy(payload_id->name, name, strlen(name) + 1);
    if (size > 0)
        memcpy(payload_id + 1, payload, size);
    return index;
}

stn_entry *stn_entry_add(stn_store *store, uint32_t row, const stn_entry *entry) {
    uint32_t index = stn_pool_take(&store->entries, &store->allocator);
    if (!index) {
        stn_payload_free(store, entry->payload_id);
        return NULL;
    }
    stn_row *record = stn_store_row(store, row);
    uint32_t *end = &record->entries;
    while (*end)
        end = &stn_entry_at(store, *end)->next;
    *end = index;
    record->flags |= 1U << entry->kind;
    stn_entry *added = stn_entry_at(store, index);
    *added = *entry;
    added->next = 0;
    return added;
}

stn_entry *stn_entry_add_payload(stn_store *store, uint32_t row, stn_entry entry, const char *name,
                                 const void *payload, size_t size) {
    entry.payload_id = stn_payload_make(store, name, payload, size);
    return entry.payload_id ? stn_entry_add(store, row, &entry) : NULL;
}

stn_entry stn_entry_take(stn_store *store, uint32_t row, const stn_entry *entry) {
    stn_entry taken = *entry;
    stn_row *record = stn_store_row(store, row);
    bool others = false;
    uint32_t *link = &record->entries;
    for (stn_entry *before; (before = stn_pool_at(&store->entries, *link)) != entry;
         link = &before->next)
        others |= before->kind == taken.kind;
    stn_pool_give(&store->entries, *link);
    *link = taken.next;
    if (!others && !stn_entry_next(store, &taken))
        record->flags &= ~(1U << taken.kind);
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
