#include "machine/store/observers.h"

typedef struct {
    stn_observer observer;
    uint64_t serial; /* 0 once it has been removed */
} listed_observer;

typedef struct {
    listed_observer *items;
    uint32_t count, capacity;
} observer_list;

typedef struct stn_observers {
    observer_list of_all, *of_rows;
    uint32_t row_capacity;
    uint64_t serial;
} stn_observers;

/* NULL for a row that has never had an observer. */
static observer_list *observers_of(const stn_store *store, uint32_t row) {
    stn_observers *all = store->observers;
    if (all && row == STN_EVERY_ROW)
        return &all->of_all;
    return all && row < all->row_capacity ? &all->of_rows[row] : NULL;
}

static const listed_observer *observer_from(const observer_list *list, uint32_t *index) {
    for (; list && *index < list->count; ++*index)
        if (list->items[*index].serial)
            return &list->items[*index];
    return NULL;
}

const stn_observer *stn_next_observer(const stn_store *store, uint32_t row,
                                      stn_observer_cursor *cursor) {
    const listed_observer *own = observer_from(observers_of(store, row), &cursor->of_row);
    const listed_observer *shared =
        observer_from(observers_of(store, STN_EVERY_ROW), &cursor->of_all);
    if (own && (!shared || own->serial < shared->serial)) {
        cursor->of_row++;
        return &own->observer;
    }
    cursor->of_all += shared != NULL;
    return shared ? &shared->observer : NULL;
}

/* A removed observer leaves a gap while callbacks run, so that a loop over them skips none. */
static void close_observer_gaps(const stn_store *store, observer_list *list) {
    if (store->frames)
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i].serial)
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static void wake_if_explained(stn_store *store, const stn_observer *observer) {
    if (!observer->verdict)
        return;
    if (observer->row < store->count)
        stn_store_wake(store, observer->row);
    for (uint32_t row = 0; observer->row == STN_EVERY_ROW && row < store->count; row++)
        stn_store_wake(store, row);
}

static observer_list *need_observers_of(stn_store *store, uint32_t row) {
    if (!store->observers)
        store->observers = stn_allocate(&store->allocator, 1, sizeof *store->observers);
    stn_observers *all = store->observers;
    if (all && row != STN_EVERY_ROW && row >= all->row_capacity) {
        STN_ASSERT(row < store->capacity);
        if (!stn_resize(&store->allocator, &all->of_rows, all->row_capacity, store->capacity,
                        sizeof *all->of_rows))
            return NULL;
        all->row_capacity = store->capacity;
    }
    return observers_of(store, row);
}

bool stn_store_add_observer(stn_store *store, const stn_observer *observer) {
    observer_list *list = need_observers_of(store, observer->row);
    if (!list)
        return false;
    close_observer_gaps(store, list);
    if (list->count == list->capacity) {
        /* Most machines have one observer, so a list starts with room for no more. */
        uint32_t capacity = list->count * 2 + 1;
        if (!stn_resize(&store->allocator, &list->items, list->count, capacity,
                        sizeof *list->items))
            return false;
        list->capacity = capacity;
    }
    list->items[list->count++] = (listed_observer){*observer, ++store->observers->serial};
    store->observer_count++;
    store->armed = 0;
    wake_if_explained(store, observer);
    return true;
}

static void unlist_observer(stn_store *store, listed_observer *listed) {
    store->observer_count -= listed->serial != 0;
    *listed = (listed_observer){0};
}

void stn_store_remove_observer(stn_store *store, const stn_observer *observer) {
    observer_list *list = observers_of(store, observer->row);
    for (uint32_t i = 0; list && i < list->count; i++) {
        listed_observer *other = &list->items[i];
        if (other->serial && other->observer.notice == observer->notice &&
            other->observer.data == observer->data) {
            unlist_observer(store, other);
            close_observer_gaps(store, list);
            return;
        }
    }
}

void stn_store_drop_observers(stn_store *store, uint32_t row) {
    observer_list *list = observers_of(store, row);
    if (!list)
        return;
    for (uint32_t i = 0; i < list->count; i++)
        unlist_observer(store, &list->items[i]);
    list->count = 0;
}

void stn_store_release_observers(stn_store *store) {
    stn_observers *all = store->observers;
    if (!all)
        return;
    for (uint32_t row = 0; row < all->row_capacity; row++)
        stn_release(&store->allocator, all->of_rows[row].items);
    stn_release(&store->allocator, all->of_all.items);
    stn_release(&store->allocator, all->of_rows);
    stn_release(&store->allocator, all);
}

static void wake_listed(stn_store *store, const observer_list *list) {
    for (uint32_t i = 0; i < list->count; i++)
        wake_if_explained(store, &list->items[i].observer);
}

void stn_store_wake_explained(stn_store *store) {
    const stn_observers *all = store->observers;
    if (!all)
        return;
    wake_listed(store, &all->of_all);
    for (uint32_t row = 0; row < all->row_capacity; row++)
        wake_listed(store, &all->of_rows[row]);
}

bool stn_store_wants_verdicts(const stn_store *store, uint32_t row) {
    STN_EACH_OBSERVER(observer, store, row)
        if (observer->verdict)
            return true;
    return false;
}
