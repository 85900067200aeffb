/* What a stance_mesh_set pointer really points to, for the figure and the importers that make one.
 */
#ifndef STN_BASE_MESH_STORE_H
#define STN_BASE_MESH_STORE_H

#include "base/memory.h"

#include <stance/mesh.h>

typedef struct {
    stance_mesh_set set;
    stance_allocator allocator;
    stn_arena arena; /* holds all the set's arrays */
} stn_mesh_store;

/* stance_mesh_set_destroy releases it. */
static inline stn_mesh_store *stn_mesh_store_create(const stance_allocator *allocator) {
    stn_mesh_store *store = stn_allocate(allocator, 1, sizeof *store);
    if (store)
        store->allocator = *allocator;
    return store;
}

static inline void *stn_mesh_store_allocate(stn_mesh_store *store, size_t count, size_t size) {
    return stn_arena_allocate(&store->arena, &store->allocator, count, size);
}

#endif
