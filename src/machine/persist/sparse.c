#include "machine/persist/sparse.h"

#include "base/assert.h"
#include "machine/store/entries.h"

#include <string.h>

enum { SPARSE_SPARE_ROWS = 64, SPARSE_SPARE_BYTES = 16384 };

/* ---- Rows ---- */

/* The order of the free rows decides where later spawns go, so it is kept. It is a list of steps,
 * each of three bytes: a row, and whether the rows between it and the one before come first. */
enum { FREE_STEP_SIZE = 3, FREE_STEP_SWEEPS = 1 << 23 };

bool stn_store_has_sparse_rows(const stn_store *store) {
    uint32_t free_rows = store->count - store->live;
    return free_rows > store->live + SPARSE_SPARE_ROWS && store->count < FREE_STEP_SWEEPS;
}

static bool row_is_free(const stn_store *store, uint32_t row) {
    return stn_store_row(store, row)->flags & STN_ROW_FREE;
}

static void put_runs_in_use(stn_copier *copier, const stn_store *store) {
    for (uint32_t row = 0, left = store->live; left > 0;) {
        while (row_is_free(store, row))
            row++;
        stn_row_run run = {.first = row};
        while (row < store->count && !row_is_free(store, row))
            row++;
        run.count = row - run.first;
        left -= run.count;
        STN_COPY_FIELD(copier, run);
        copier->rows.run_count++;
    }
}

static void find_runs_in_use(stn_copier *copier, uint32_t live) {
    stn_row_run run = {0};
    for (uint32_t found = 0; found < live && STN_COPY_LOCAL(copier, run); found += run.count)
        copier->rows.run_count++;
}

/* Here a free row goes by its link, which is its number + 1, and 0 ends the list. */
static uint32_t *link_after(const stn_store *store, uint32_t link) {
    return &stn_store_row(store, link - 1)->entries;
}

static uint32_t copy_free_step(stn_copier *copier, uint32_t step) {
    uint8_t bytes[FREE_STEP_SIZE] = {(uint8_t)step, (uint8_t)(step >> 8), (uint8_t)(step >> 16)};
    if (!STN_COPY_LOCAL(copier, bytes))
        return 0;
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
}

/* The last of the links that follow `link` one row at a time, either up or down. */
static uint32_t end_of_sweep(const stn_store *store, uint32_t link) {
    if (*link_after(store, link) == link + 1) {
        while (*link_after(store, link) == link + 1)
            link++;
    } else {
        while (link > 1 && *link_after(store, link) == link - 1)
            link--;
    }
    return link;
}

static void put_free_rows(stn_copier *copier, const stn_store *store) {
    for (uint32_t link = store->free_row; link;) {
        uint32_t last = end_of_sweep(store, link);
        copy_free_step(copier, link);
        if (last != link)
            copy_free_step(copier, last | FREE_STEP_SWEEPS);
        link = *link_after(store, last);
    }
    copy_free_step(copier, 0);
}

/* Makes `link` the end of the list, after `last`. */
static void append_free_row(stn_store *store, uint32_t last, uint32_t link) {
    stn_row *record = stn_store_row(store, link - 1);
    if (record->flags != STN_ROW_FREE) {
        memset(record, 0, store->row_size);
        record->flags = STN_ROW_FREE;
    }
    record->entries = 0;
    if (last)
        *link_after(store, last) = link;
}

static void take_free_rows(stn_copier *copier, stn_store *store) {
    uint32_t last = 0;
    for (uint32_t step; (step = copy_free_step(copier, 0)) != 0;) {
        uint32_t link = step & (FREE_STEP_SWEEPS - 1);
        while (copier->pass == STN_COPY_IN && last != link) {
            uint32_t neighbour = link > last ? last + 1 : last - 1;
            uint32_t next = step & FREE_STEP_SWEEPS ? neighbour : link;
            append_free_row(store, last, next);
            last = next;
        }
    }
}

void stn_copy_sparse_rows(stn_copier *copier, stn_store *store, uint32_t live) {
    const uint8_t *snapshot = stn_copier_is_reading(copier) ? copier->from : copier->to;
    copier->rows = (stn_kept_rows){
        .count = live, .sparse = true, .runs = snapshot ? snapshot + copier->at : NULL};
    if (stn_copier_is_reading(copier)) {
        find_runs_in_use(copier, live);
        take_free_rows(copier, store);
    } else {
        put_runs_in_use(copier, store);
        put_free_rows(copier, store);
    }
}

/* ---- Entries ---- */

static uint32_t items_in_use(const stn_pool *pool) {
    return pool->used - pool->free_count;
}

static size_t pool_bytes(const stn_store *store, uint32_t entries, uint32_t payloads) {
    return (size_t)entries * store->entries.item_size +
           (size_t)payloads * store->payloads.item_size;
}

bool stn_store_has_sparse_entries(const stn_store *store) {
    size_t in_use =
        pool_bytes(store, items_in_use(&store->entries), items_in_use(&store->payloads));
    size_t spare = pool_bytes(store, store->entries.free_count, store->payloads.free_count);
    return store->host && spare > in_use + SPARSE_SPARE_BYTES;
}

/* Copying in gives the item a new index. */
static void *copy_pool_item(stn_copier *copier, stn_pool *pool, uint32_t *index) {
    if (copier->pass == STN_COPY_IN)
        *index = stn_pool_take(pool, copier->allocator);
    STN_ASSERT(*index != 0);
    void *item = stn_pool_at(pool, *index);
    stn_copy_bytes(copier, item, pool->item_size);
    return item;
}

static void copy_row_entries(stn_copier *copier, stn_store *store, uint32_t row) {
    for (uint32_t *link = &stn_store_row(store, row)->entries; *link;) {
        stn_entry *entry = copy_pool_item(copier, &store->entries, link);
        if (entry->payload_id)
            copy_pool_item(copier, &store->payloads, &entry->payload_id);
        if (copier->pass == STN_COPY_IN)
            stn_entry_at(store, stn_store_row(store, row)->entries)->last = *link;
        link = &entry->next;
    }
}

static bool make_room_from_start(stn_pool *pool, const stance_allocator *allocator,
                                 uint32_t items) {
    return items <= items_in_use(pool) ||
           stn_pool_reserve(pool, allocator, items - items_in_use(pool));
}

void stn_copy_sparse_entries(stn_copier *copier, stn_store *store) {
    uint32_t entries = items_in_use(&store->entries), payloads = items_in_use(&store->payloads);
    if (!STN_COPY_LOCAL(copier, entries) || !STN_COPY_LOCAL(copier, payloads))
        return;
    if (copier->pass == STN_COPY_PREPARE)
        stn_copier_check_room(
            copier, make_room_from_start(&store->entries, copier->allocator, entries) &&
                        make_room_from_start(&store->payloads, copier->allocator, payloads));
    if (copier->pass == STN_COPY_PREPARE || copier->pass == STN_COPY_MEASURE) {
        stn_copy_bytes(copier, NULL, pool_bytes(store, entries, payloads));
        return;
    }
    if (copier->pass == STN_COPY_IN) {
        stn_pool_empty(&store->entries);
        stn_pool_empty(&store->payloads);
    }
    size_t end = copier->at + pool_bytes(store, entries, payloads);
    for (uint32_t row = 0; row < store->count && copier->at < end; row++)
        if (!row_is_free(store, row))
            copy_row_entries(copier, store, row);
    STN_ASSERT(copier->at == end);
}
