#include "machine/store/owner.h"

static bool can_divide_state(const void *owner, const stn_state *parent) {
    const stn_store *store = owner;
    return !store->frames && !stn_row_is_active(stn_store_row(store, 0), parent);
}

static bool widen_lone_row(void *owner, uint32_t width) {
    stn_store *store = owner;
    if (width <= store->width)
        return true;
    if (!stn_resize(&store->allocator, &store->clocks, store->width, width, sizeof(stn_clock)) ||
        !stn_resize(&store->allocator, &store->rows, store->row_size, stn_row_size(width), 1))
        return false;
    store->width = width;
    store->row_size = stn_row_size(width);
    return true;
}

/* Moves the active states to where the new layout has them, which is never an earlier slot. */
static void follow_new_layout(void *owner) {
    stn_store *store = owner;
    stn_row *row = stn_store_row(store, 0);
    for (uint32_t slot = store->width; slot-- > 0;) {
        stn_slot active = row->slots[slot];
        if (!active.state)
            continue;
        uint32_t moved = store->chart->states[active.state]->slot;
        STN_ASSERT(moved >= slot && moved < store->width);
        row->slots[slot].state = 0;
        row->slots[moved] = active;
        store->clocks[moved] = store->clocks[slot];
    }
}

static bool add_lone_variable(void *owner, stn_value initial) {
    stn_store *store = owner;
    size_t count = store->chart->variable_count;
    if (!stn_resize(&store->allocator, &store->values, count, count + 1, sizeof initial))
        return false;
    store->values[count] = initial;
    return true;
}

void stn_store_own_chart(stn_store *store) {
    static const stn_owner_calls calls = {can_divide_state, widen_lone_row, follow_new_layout,
                                          add_lone_variable};
    STN_ASSERT(!store->host && store->capacity == 1 && store->chart->users == 1);
    store->chart->owner = store;
    store->chart->owner_calls = &calls;
}
