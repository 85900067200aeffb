#include "machine/store/store.h"

#include "chart/states.h"
#include "chart/texts.h"
#include "machine/store/entries.h"
#include "machine/store/mailbox.h"
#include "machine/store/observers.h"

#include <string.h>

enum { MOST_ROWS = 1 << 30, ENTRY_PAGE_SHIFT = 7, PAYLOAD_PAGE_SHIFT = 6 };

static void count_user(stance_chart *chart, bool added) {
    stn_mutex_lock(&chart->users_lock);
    chart->users = added ? chart->users + 1 : chart->users - 1;
    if (!chart->laid_out)
        stn_chart_lay_out(chart);
    stn_mutex_unlock(&chart->users_lock);
}

/* Where the parts of a packed store start in its block. The clocks come first. */
typedef struct {
    size_t user, handles, page, row, values, store;
} packing;

static packing plan_packing(const stance_chart *chart) {
    uint32_t width = stn_chart_root(chart)->width;
    packing at = {.user = width * sizeof(stn_clock)};
    at.handles = at.user + sizeof(void *);
    at.page = at.handles + sizeof(stn_handles *);
    at.row = at.page + sizeof(stn_handles) + sizeof(uint32_t);
    at.values = at.row + stn_row_size(width);
    at.store = (at.values + chart->variable_count * sizeof(stn_value) + 7) / 8 * 8;
    return at;
}

static void unpack_block(stn_store *store, uint8_t *block, packing at) {
    store->clocks = (void *)block;
    store->users = (void *)(block + at.user);
    store->handles = (void *)(block + at.handles);
    store->handles[0] = (void *)(block + at.page);
    store->handles[0]->store = store;
    store->rows = block + at.row;
    store->values = (void *)(block + at.values);
    store->capacity = store->user_capacity = store->handle_pages = 1;
    store->packed = true;
}

stn_store *stn_store_create(stance_chart *chart, const stn_store_desc *desc) {
    if (chart->owner) {
        stn_set_error("that chart is private to one machine; make a chart of your own to share");
        return NULL;
    }
    STN_ASSERT(!desc->packed || !desc->host);
    packing at = desc->packed ? plan_packing(chart) : (packing){0};
    uint8_t *block = stn_allocate(&desc->allocator, 1, at.store + sizeof(stn_store));
    if (!block)
        return NULL;
    count_user(chart, true);
    stn_store *store = (void *)(block + at.store);
    size_t payload_size = sizeof(stn_payload) + (chart->payload_size + 15) / 16 * 16;
    *store = (stn_store){
        .chart = chart,
        .host = desc->host,
        .host_data = desc->host_data,
        .width = stn_chart_root(chart)->width,
        .row_size = stn_row_size(stn_chart_root(chart)->width),
        /* A lone machine takes its few parts one at a time. */
        .entries = stn_pool_make(sizeof(stn_entry), desc->host ? ENTRY_PAGE_SHIFT : 0),
        .payloads = stn_pool_make(payload_size, desc->host ? PAYLOAD_PAGE_SHIFT : 0),
        .ticks = desc->ticks,
        .step = desc->step,
        .seed = desc->seed,
        .allocator = desc->allocator,
        .faults = desc->faults,
    };
    if (desc->packed)
        unpack_block(store, block, at);
    return store;
}

static void release_columns(stn_store *store) {
    stn_release(&store->allocator, store->rows);
    stn_release(&store->allocator, store->clocks);
    stn_release(&store->allocator, store->values);
    stn_release(&store->allocator, store->wake.wake);
}

static void release_unpacked(stn_store *store) {
    release_columns(store);
    for (uint32_t page = 0; page < store->handle_pages; page++)
        stn_release(&store->allocator, store->handles[page]);
    stn_release(&store->allocator, (void *)store->handles);
    stn_release(&store->allocator, (void *)store->users);
}

void stn_store_destroy(stn_store *store) {
    if (!store)
        return;
    stance_allocator allocator = store->allocator;
    if (!store->packed)
        release_unpacked(store);
    stn_pool_release(&store->entries, &allocator);
    stn_pool_release(&store->payloads, &allocator);
    stn_release(&allocator, store->wake.program);
    stn_release(&allocator, store->wake.workspace);
    stn_store_release_observers(store);
    stn_store_release_mailboxes(store);

    count_user(store->chart, false);
    if (store->on_destroy)
        store->on_destroy(store->on_destroy_data);
    stn_release(&allocator, store->packed ? (void *)store->clocks : store);
}

static bool make_handles(stn_store *store, uint32_t rows) {
    uint32_t per_page = store->host ? STN_HANDLES_PER_PAGE : 1;
    while (store->handle_pages * per_page < rows) {
        if (!stn_reserve(&store->allocator, &store->handles, &store->handle_capacity,
                         (rows + per_page - 1) / per_page, sizeof(stn_handles *)))
            return false;
        stn_handles *page = stn_allocate(&store->allocator, 1, sizeof *page + per_page);
        if (!page)
            return false;
        page->store = store;
        page->first_row = store->handle_pages * per_page;
        for (uint32_t i = 0; i < per_page; i++)
            page->machines[i].index = (uint8_t)i;
        store->handles[store->handle_pages++] = page;
    }
    return true;
}

/* Columns that lie end to end, copied to a greater length. */
static void *longer_columns(const stn_store *store, const void *old, size_t columns, size_t size,
                            uint32_t capacity) {
    uint8_t *block = stn_allocate(&store->allocator, columns * size, capacity);
    for (size_t column = 0; block && old && column < columns; column++)
        memcpy(block + column * size * capacity,
               (const uint8_t *)old + column * size * store->capacity, size * store->count);
    return block;
}

bool stn_store_reserve(stn_store *store, uint32_t rows) {
    if (rows <= store->capacity)
        return true;
    if (rows > MOST_ROWS) {
        stn_out_of_memory();
        return false;
    }
    STN_ASSERT(!store->packed);
    stn_store grown = *store;
    stn_wake_conditions *wake = &grown.wake;
    uint32_t capacity = store->host ? (rows + 63) / 64 * 64 : rows;
    bool clocked = store->clocks || !store->host;
    grown.rows = longer_columns(store, store->rows, 1, store->row_size, capacity);
    grown.values = longer_columns(store, store->values, store->chart->variable_count,
                                  sizeof(stn_value), capacity);
    if (clocked)
        grown.clocks =
            longer_columns(store, store->clocks, 1, store->width * sizeof(stn_clock), capacity);
    if (store->host) {
        wake->wake = longer_columns(store, wake->wake, 1, sizeof(uint32_t), capacity);
    }
    if (!grown.rows || !grown.values || (clocked && !grown.clocks) ||
        (store->host && !wake->wake) || !make_handles(store, capacity)) {
        release_columns(&grown);
        return false;
    }
    release_columns(store);
    store->rows = grown.rows;
    store->values = grown.values;
    store->clocks = grown.clocks;
    store->wake = grown.wake;
    store->capacity = capacity;
    return true;
}

bool stn_store_reserve_parts(stn_store *store, uint32_t parts) {
    return stn_pool_reserve(&store->entries, &store->allocator, parts) &&
           stn_pool_reserve(&store->payloads, &store->allocator, parts);
}

static bool make_room_for_user(stn_store *store, uint32_t row) {
    if (row < store->user_capacity)
        return true;
    if (!stn_resize(&store->allocator, &store->users, store->user_capacity, store->capacity,
                    sizeof *store->users))
        return false;
    store->user_capacity = store->capacity;
    return true;
}

bool stn_store_set_user(stn_store *store, uint32_t row, void *user) {
    if (user && !make_room_for_user(store, row))
        return false;
    if (row < store->user_capacity)
        store->users[row] = user;
    return true;
}

stance_result stn_store_add(stn_store *store, int32_t id, void *user, uint32_t *row) {
    uint32_t index = store->free_row ? store->free_row - 1 : store->count;
    if ((index == store->capacity && !stn_store_reserve(store, index + index / 2 + 1)) ||
        !stn_store_set_user(store, index, user))
        return stn_out_of_memory();
    stn_row *record = stn_store_row(store, index);
    if (store->free_row)
        store->free_row = record->entries;
    else
        store->count++;
    store->live++;
    memset(record, 0, store->row_size);
    record->id = id;
    record->flags = store->host ? 0 : STN_ROW_OWN_CLOCK;
    for (uint32_t variable = 1; variable <= store->chart->variable_count; variable++)
        stn_store_column(store, variable)[index] = store->chart->variables[variable - 1].initial;
    stn_store_wake(store, index);
    *row = index;
    return stn_ok();
}

bool stn_store_prepare_adoption(stn_store *store, stn_store *fresh) {
    return stn_store_reserve(fresh, store->capacity) && make_handles(store, fresh->capacity);
}

void stn_store_adopt(stn_store *store, stn_store *fresh) {
    stn_store old = *store;
    size_t start = offsetof(stn_store, chart), size = offsetof(stn_store, observers) - start;
    STN_ASSERT(!store->packed && !fresh->packed);
    memcpy((char *)store + start, (const char *)fresh + start, size);
    memcpy((char *)fresh + start, (const char *)&old + start, size);
    store->host_data = old.host_data;
    store->wake.listed = false;
    stn_store_destroy(fresh);
}

const char *stn_store_text(const stn_store *store, double number) {
    const char *text = stn_chart_find_text(store->chart, number);
    return text || !store->host ? text : store->host->find_text(store->host_data, number);
}
