#include "machine/store/pool.h"

#include "base/assert.h"
#include "base/compiler.h"
#include "base/memory.h"

#include <string.h>

stn_pool stn_pool_make(size_t item_size, uint32_t page_shift) {
    STN_ASSERT(item_size <= UINT16_MAX);
    return (stn_pool){.item_size = (uint16_t)item_size, .page_shift = (uint16_t)page_shift};
}

void stn_pool_release(stn_pool *pool, const stance_allocator *allocator) {
    for (uint32_t page = 0; page < pool->page_count; page++)
        stn_release(allocator, pool->pages[page]);
    stn_release(allocator, pool->pages);
    *pool = stn_pool_make(pool->item_size, pool->page_shift);
}

static bool grow_pool(stn_pool *pool, const stance_allocator *allocator, uint64_t items) {
    while ((uint64_t)pool->page_count << pool->page_shift < items) {
        size_t count = pool->page_count;
        bool table_is_full = (count & (count - 1)) == 0;
        if (items > UINT32_MAX / 2 ||
            (table_is_full && !stn_resize(allocator, &pool->pages, count, count > 0 ? count * 2 : 1,
                                          sizeof *pool->pages)))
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

void stn_pool_empty(stn_pool *pool) {
    pool->used = pool->free = pool->free_count = 0;
}

void stn_pool_copy(stn_copier *copier, stn_pool *pool) {
    uint32_t used = pool->used, per_page = 1U << pool->page_shift;
    if (!STN_COPY_LOCAL(copier, used))
        return;
    STN_COPY_FIELD(copier, pool->free);
    STN_COPY_FIELD(copier, pool->free_count);
    if (copier->pass == STN_COPY_MEASURE || copier->pass == STN_COPY_PREPARE) {
        stn_copy_bytes(copier, NULL, (size_t)used * pool->item_size);
        if (copier->pass == STN_COPY_PREPARE && !copier->failure)
            stn_copier_check_room(copier, grow_pool(pool, copier->allocator, used));
        return;
    }
    for (uint32_t first = 0; first < used; first += per_page) {
        uint32_t items = used - first < per_page ? used - first : per_page;
        stn_copy_bytes(copier, stn_pool_at(pool, first + 1), (size_t)items * pool->item_size);
    }
    if (copier->pass == STN_COPY_IN)
        pool->used = used;
}
