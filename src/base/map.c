#include "base/map.h"

#include "base/assert.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/memory.h"

#include <string.h>

enum { MAP_SMALLEST = 16, MAP_LARGEST = 1 << 30 };

static uint32_t map_first_slot(const stn_map *map, uint64_t key) {
    return (uint32_t)stn_hash_mix(0, key) & (map->capacity - 1);
}

/* Where the key is, or would go. */
static uint32_t map_place(const stn_map *map, uint64_t key) {
    uint32_t at = map_first_slot(map, key);
    while (map->slots[at].value && map->slots[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return at;
}

bool stn_map_reserve(stn_map *map, const stance_allocator *allocator, uint32_t more) {
    uint64_t needed = 2 * ((uint64_t)map->count + more);
    if (needed <= map->capacity)
        return true;
    if (needed > MAP_LARGEST)
        return stn_out_of_memory().ok;
    stn_map grown = {.count = map->count, .capacity = MAP_SMALLEST};
    while (grown.capacity < needed)
        grown.capacity *= 2;
    grown.slots = stn_allocate(allocator, grown.capacity, sizeof *grown.slots);
    if (!grown.slots)
        return false;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->slots[i].value)
            grown.slots[map_place(&grown, map->slots[i].key)] = map->slots[i];
    stn_release(allocator, map->slots);
    *map = grown;
    return true;
}

uint64_t stn_map_get(const stn_map *map, uint64_t key) {
    return map->count > 0 ? map->slots[map_place(map, key)].value : 0;
}

/* Moves later keys back over the gap, so that no search has to pass an empty slot. */
static void close_map_gap(stn_map *map, uint32_t gap) {
    uint32_t mask = map->capacity - 1;
    for (uint32_t at = (gap + 1) & mask; map->slots[at].value; at = (at + 1) & mask) {
        if (((at - map_first_slot(map, map->slots[at].key)) & mask) < ((at - gap) & mask))
            continue;
        map->slots[gap] = map->slots[at];
        gap = at;
    }
    map->slots[gap].value = 0;
    map->count--;
}

void stn_map_put(stn_map *map, uint64_t key, uint64_t value) {
    if (!value && map->count == 0)
        return;
    uint32_t at = map_place(map, key);
    bool is_new = !map->slots[at].value;
    if (value) {
        map->count += is_new;
        STN_ASSERT(map->count <= map->capacity / 2);
        map->slots[at] = (stn_map_slot){key, value};
    } else if (!is_new) {
        close_map_gap(map, at);
    }
}

void stn_map_clear(stn_map *map) {
    if (map->count > 0)
        memset(map->slots, 0, map->capacity * sizeof *map->slots);
    map->count = 0;
}

void stn_map_release(stn_map *map, const stance_allocator *allocator) {
    stn_release(allocator, map->slots);
    *map = (stn_map){0};
}
