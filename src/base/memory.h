/* Allocation through the game's allocator. A failure sets the last error. */
#ifndef STN_MEMORY_H
#define STN_MEMORY_H

#include <stance/base.h>

/* Zeroed room for `count` items, or NULL. A count of zero still gives a block. */
void *stn_allocate(const stance_allocator *allocator, size_t count, size_t size);
void stn_release(const stance_allocator *allocator, void *block);

/* Replaces the array that `pointer` points to (a `T **`) by one of `count` items, keeping the
 * first `kept` and zeroing the rest. On failure the old array stands. */
bool stn_resize(const stance_allocator *allocator, void *pointer, size_t kept, size_t count,
                size_t size);

/* Makes room for `needed` items in a growing array, doubling `*capacity`. */
bool stn_reserve(const stance_allocator *allocator, void *pointer, uint32_t *capacity,
                 size_t needed, size_t size);

/* Blocks that never move and are all released together. Starts as all zero. */
typedef struct {
    struct stn_arena_page *pages;
    size_t used, capacity;
} stn_arena;

/* Zeroed, and aligned for any type. */
void *stn_arena_allocate(stn_arena *arena, const stance_allocator *allocator, size_t count,
                         size_t size);
/* A copy of `size` bytes with a zero byte after them, so it serves for text too. */
void *stn_arena_copy(stn_arena *arena, const stance_allocator *allocator, const void *bytes,
                     size_t size);
void stn_arena_release(stn_arena *arena, const stance_allocator *allocator);

#endif
