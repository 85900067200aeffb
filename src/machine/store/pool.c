#include "machine/store/pool.h"

#include "base/compiler.h"
#include "base/memory.h"

#include <string.h>

typedef struct {
    uint32_t used, free, free_count;
} pool_counts;

stn_pool stn_pool_make(size_t item_size, uint32_t page_shift) {
    return (stn_pool){.item_size = (uint32_t)item_size, .page_shift = page_shift};
}

void stn_pool_release(stn_pool *pool, const stance_allocator *allocator) {
    for (uint32_t page = 0; page < pool->page_count; page++)
        stn_release(allocator, pool->pages[page]);
    stn_release(allocator, pool->pages);
    *pool = stn_pool_make(pool->item_size, pool->page_shift);
}

static bool grow_pool(stn_pool *pool, const stance_allocator *allocator, uint64_t items) {
    while ((uint64_t)pool->page_count << pool->page_shift < items) {
        if (items > UINT32_MAX / 2 ||
            !stn_reserve(allocator, &pool->pages, &pool->page_capacity,
                         (size_t)pool->page_count + 1, sizeof *pool->pages))
            return false;
        uint8_t *page = stn_allocate(allocator, (size_t)1 << pool->page_shift, pool->item_size);
        if (!page)
            return false;
        pool->pages[pool->page_count++] = page;
    }
    return true;
}

bool stn_pool_reserve(stn_pool *pool, const stance_allocator *allocator, uint32_t more) {
    return grow_pool(pool, allocator, (uint64_t)pool->used - pool->free_count + more);
}

uint32_t stn_pool_take(stn_pool *pool, const stance_allocator *allocator) {
    uint32_t index = pool->free;
    if (index == 0)
        return stn_pool_reserve(pool, allocator, 1) ? ++pool->used : 0;
    memcpy(&pool->free, stn_pool_at(pool, index), sizeof pool->free);
    pool->free_count--;
    if (pool->free)
        STN_PREFETCH(stn_pool_at(pool, pool->free));
    return index;
}

void stn_pool_give(stn_pool *pool, uint32_t index) {
    memcpy(stn_pool_at(pool, index), &pool->free, sizeof pool->free);
    pool->free = index;
    pool->free_count++;
}

size_t stn_pool_snapshot_size(const stn_pool *pool) {
    return sizeof(pool_counts) + (size_t)pool->used * pool->item_size;
}

static size_t used_bytes_of_page(const stn_pool *pool, uint32_t page) {
    uint32_t first = page << pool->page_shift;
    uint32_t left = pool->used > first ? pool->used - first : 0;
    uint32_t whole = 1U << pool->page_shift;
    return (size_t)(left < whole ? left : whole) * pool->item_size;
}

uint8_t *stn_pool_snapshot(const stn_pool *pool, uint8_t *to) {
    pool_counts counts = {pool->used, pool->free, pool->free_count};
    memcpy(to, &counts, sizeof counts);
    to += sizeof counts;
    size_t size;
    for (uint32_t page = 0; (size = used_bytes_of_page(pool, page)) > 0; page++, to += size)
        memcpy(to, pool->pages[page], size);
    return to;
}

const uint8_t *stn_pool_prepare(stn_pool *pool, const stance_allocator *allocator,
                                const uint8_t *from, const uint8_t *end) {
    pool_counts counts;
    if ((size_t)(end - from) < sizeof counts)
        return NULL;
    memcpy(&counts, from, sizeof counts);
    from += sizeof counts;
    if ((size_t)(end - from) / pool->item_size < counts.used ||
        !grow_pool(pool, allocator, counts.used))
        return NULL;
    return from + (size_t)counts.used * pool->item_size;
}

const uint8_t *stn_pool_restore(stn_pool *pool, const uint8_t *from) {
    pool_counts counts;
    memcpy(&counts, from, sizeof counts);
    from += sizeof counts;
    pool->used = counts.used;
    pool->free = counts.free;
    pool->free_count = counts.free_count;
    size_t size;
    for (uint32_t page = 0; (size = used_bytes_of_page(pool, page)) > 0; page++, from += size)
        memcpy(pool->pages[page], from, size);
    return from;
}
