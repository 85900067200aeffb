#include "stage/world/contact_list.h"

#include "base/assert.h"
#include "base/memory.h"
#include "stage/space/sort.h"

#include <string.h>

/* Where the pair is, or would go. */
static uint32_t place_of_contact(const stn_contacts *contacts, stn_contact pair) {
    uint32_t low = 0, high = contacts->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (stn_contact_key(contacts->items[middle]) < stn_contact_key(pair))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const stn_contact *stn_contacts_find(const stn_contacts *contacts, stn_contact pair) {
    uint32_t place = place_of_contact(contacts, pair);
    if (place == contacts->count ||
        stn_contact_key(contacts->items[place]) != stn_contact_key(pair))
        return NULL;
    return &contacts->items[place];
}

/* ---- Touches ---- */

/* A change's value has both tags, and then these. */
enum { TOUCH_CHANGED = 1, TOUCH_ON = 2 };

static stn_contact changed_touch(uint64_t key, uint64_t change) {
    return (stn_contact){(stance_target)(key >> 32), (stance_target)(key & INT32_MAX),
                         (uint16_t)(change >> 32), (uint16_t)(change >> 16)};
}

bool stn_touches_find(const stn_touches *touches, stn_contact *pair) {
    uint64_t key = stn_contact_key(*pair), change = stn_map_get(&touches->changes, key);
    const stn_contact *listed = change ? NULL : stn_contacts_find(&touches->list, *pair);
    if (listed)
        *pair = *listed;
    else if (change & TOUCH_ON)
        *pair = changed_touch(key, change);
    return listed || (change & TOUCH_ON);
}

bool stn_touches_reserve(stn_touches *touches, const stance_allocator *allocator) {
    size_t changes = (size_t)touches->changes.count + 1;
    return stn_map_reserve(&touches->changes, allocator, 1) &&
           stn_reserve(allocator, &touches->keys, &touches->key_capacity, 2 * changes,
                       sizeof *touches->keys) &&
           stn_reserve(allocator, &touches->list.items, &touches->list.capacity,
                       touches->list.count + changes, sizeof *touches->list.items);
}

void stn_touches_change(stn_touches *touches, stn_contact pair, bool touching) {
    uint64_t key = stn_contact_key(pair), tags = (uint64_t)pair.low_tag << 16 | pair.high_tag;
    if (!stn_map_get(&touches->changes, key))
        touches->keys[touches->changes.count] = key;
    stn_map_put(&touches->changes, key, tags << 16 | TOUCH_CHANGED | (touching ? TOUCH_ON : 0));
    touches->gained += touching ? 1 : -1;
}

/* Merges from the back into the room after the list, and then closes up. */
static stn_contacts *merge_touches(stn_touches *touches) {
    stn_contacts *list = &touches->list;
    uint32_t changes = touches->changes.count, left = list->count, end = left + changes, to = end;
    if (changes == 0)
        return list;
    bool is_sparse = changes < touches->changes.capacity / 32; /* so wiping it whole is dear */
    stn_sort_keys(touches->keys, touches->keys + changes, changes);
    while (changes-- > 0) {
        uint64_t key = touches->keys[changes], change = stn_map_get(&touches->changes, key);
        while (left > 0 && stn_contact_key(list->items[left - 1]) > key)
            list->items[--to] = list->items[--left];
        left -= left > 0 && stn_contact_key(list->items[left - 1]) == key;
        if (change & TOUCH_ON)
            list->items[--to] = changed_touch(key, change);
        if (is_sparse)
            stn_map_put(&touches->changes, key, 0);
    }
    stn_map_clear(&touches->changes);
    memmove(list->items + left, list->items + to, (end - to) * sizeof *list->items);
    STN_ASSERT(left + (end - to) == stn_touches_count(touches));
    list->count = left + (end - to);
    touches->gained = 0;
    return list;
}

stn_contacts *stn_touches_list(const stn_touches *touches) {
    return merge_touches((stn_touches *)touches);
}

void stn_touches_copy(stn_copier *copier, stn_touches *touches) {
    stn_contacts *list = stn_touches_list(touches);
    stn_copy_array(copier, &list->items, &list->count, &list->capacity, sizeof *list->items);
    if (copier->pass != STN_COPY_RELEASE)
        return;
    stn_map_release(&touches->changes, copier->allocator);
    stn_release(copier->allocator, touches->keys);
}
