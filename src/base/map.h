/* A hash map from 64-bit keys to 64-bit values. Starts as all zero. */
#ifndef STN_BASE_MAP_H
#define STN_BASE_MAP_H

#include <stance/base.h>

typedef struct {
    uint64_t key, value; /* a value of 0 is an empty slot */
} stn_map_slot;

typedef struct {
    stn_map_slot *slots;
    uint32_t count, capacity;
} stn_map;

/* After this, `more` new keys can be put. */
bool stn_map_reserve(stn_map *map, const stance_allocator *allocator, uint32_t more);
/* 0 for a key that is not there. */
uint64_t stn_map_get(const stn_map *map, uint64_t key);
/* A value of 0 removes the key. A new key needs room to have been reserved. */
void stn_map_put(stn_map *map, uint64_t key, uint64_t value);
void stn_map_clear(stn_map *map);
void stn_map_release(stn_map *map, const stance_allocator *allocator);

#endif
