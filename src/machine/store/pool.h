/* Items of one size, addressed by index so that they can be copied into a snapshot. They are kept
 * in pages, so a pointer to one stays good when the pool grows. Index 0 is none. */
#ifndef STN_MACHINE_STORE_POOL_H
#define STN_MACHINE_STORE_POOL_H

#include "base/copier.h"

typedef struct {
    uint8_t **pages;
    uint32_t page_count; /* `pages` has room for this rounded up to a power of two */
    uint16_t item_size, page_shift;
    uint32_t used;             /* the highest index handed out so far */
    uint32_t free, free_count; /* a list through each free item's first four bytes */
} stn_pool;

/* A page holds `1 << page_shift` items. */
stn_pool stn_pool_make(size_t item_size, uint32_t page_shift);
void stn_pool_release(stn_pool *pool, const stance_allocator *allocator);

static inline void *stn_pool_at(const stn_pool *pool, uint32_t index) {
    uint32_t offset = (index - 1) & ((1U << pool->page_shift) - 1);
    return pool->pages[(index - 1) >> pool->page_shift] + (size_t)offset * pool->item_size;
}

/* After this, `more` items can be taken without allocating. */
bool stn_pool_reserve(stn_pool *pool, const stance_allocator *allocator, uint32_t more);
/* 0 when out of memory. The item holds whatever it last did. */
uint32_t stn_pool_take(stn_pool *pool, const stance_allocator *allocator);
void stn_pool_give(stn_pool *pool, uint32_t index);

/* The bytes of the items that it has room for and has not handed out, or would with `least`. */
static inline size_t stn_pool_spare_bytes(const stn_pool *pool, size_t least) {
    size_t room = (size_t)pool->page_count << pool->page_shift;
    return ((room > least ? room : least) - pool->used) * pool->item_size;
}

/* Gives every item back, and keeps the pages. */
void stn_pool_empty(stn_pool *pool);
/* Every item that has ever been handed out, so that indices stay as they are. */
void stn_pool_copy(stn_copier *copier, stn_pool *pool);

#endif
