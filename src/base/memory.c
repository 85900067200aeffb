#include "base/memory.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { ARENA_ALIGNMENT = 16, ARENA_FIRST_PAGE = 1024, ARENA_LARGEST_PAGE = 256 * 1024 };

struct stn_arena_page {
    struct stn_arena_page *next;
};

static bool size_is_sane(size_t count, size_t size) {
    if (size == 0 || count <= SIZE_MAX / 2 / size)
        return true;
    stn_out_of_memory();
    return false;
}

void *stn_allocate(const stance_allocator *allocator, size_t count, size_t size) {
    if (!size_is_sane(count, size))
        return NULL;
    size_t bytes = count * size > 0 ? count * size : 1;
    void *block = NULL;
    if (allocator && allocator->allocate) {
        block = allocator->allocate(bytes, allocator->data);
        if (block)
            memset(block, 0, bytes);
    } else {
        block = calloc(1, bytes);
    }
    if (!block)
        stn_out_of_memory();
    return block;
}

void stn_release(const stance_allocator *allocator, void *block) {
    if (!allocator || !allocator->allocate)
        free(block);
    else if (block && allocator->release)
        allocator->release(block, allocator->data);
}

bool stn_resize(const stance_allocator *allocator, void *pointer, size_t kept, size_t count,
                size_t size) {
    void *old;
    memcpy(&old, pointer, sizeof old);
    void *block = stn_allocate(allocator, count, size);
    if (!block)
        return false;
    if (old)
        memcpy(block, old, (kept < count ? kept : count) * size);
    stn_release(allocator, old);
    memcpy(pointer, &block, sizeof block);
    return true;
}

bool stn_reserve(const stance_allocator *allocator, void *pointer, uint32_t *capacity,
                 size_t needed, size_t size) {
    if (needed <= *capacity)
        return true;
    if (needed > UINT32_MAX / 2) {
        stn_out_of_memory();
        return false;
    }
    size_t grown = *capacity < 2 ? 4 : (size_t)*capacity * 2;
    if (grown < needed)
        grown = needed;
    if (!stn_resize(allocator, pointer, *capacity, grown, size))
        return false;
    *capacity = (uint32_t)grown;
    return true;
}

void *stn_arena_allocate(stn_arena *arena, const stance_allocator *allocator, size_t count,
                         size_t size) {
    if (!size_is_sane(count, size))
        return NULL;
    size_t bytes = (count * size + ARENA_ALIGNMENT - 1) / ARENA_ALIGNMENT * ARENA_ALIGNMENT;
    if (!arena->pages || bytes > arena->capacity - arena->used) {
        size_t capacity = arena->capacity ? arena->capacity * 2 : ARENA_FIRST_PAGE;
        if (capacity > ARENA_LARGEST_PAGE)
            capacity = ARENA_LARGEST_PAGE;
        if (capacity < bytes + ARENA_ALIGNMENT)
            capacity = bytes + ARENA_ALIGNMENT;
        struct stn_arena_page *page = stn_allocate(allocator, 1, capacity);
        if (!page)
            return NULL;
        page->next = arena->pages;
        *arena = (stn_arena){.pages = page, .used = ARENA_ALIGNMENT, .capacity = capacity};
    }
    void *block = (char *)arena->pages + arena->used;
    arena->used += bytes;
    return block;
}

void *stn_arena_copy(stn_arena *arena, const stance_allocator *allocator, const void *bytes,
                     size_t size) {
    void *copy = size_is_sane(size, 1) ? stn_arena_allocate(arena, allocator, size + 1, 1) : NULL;
    if (copy && size > 0)
        memcpy(copy, bytes, size);
    return copy;
}

void stn_arena_release(stn_arena *arena, const stance_allocator *allocator) {
    while (arena->pages) {
        struct stn_arena_page *next = arena->pages->next;
        stn_release(allocator, arena->pages);
        arena->pages = next;
    }
    *arena = (stn_arena){0};
}
