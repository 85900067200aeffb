#ifndef STN_ANIM_RIG_MESH_H
#define STN_ANIM_RIG_MESH_H

#include "base/memory.h"

#include <stance/mesh.h>

/* What a stance_mesh_set pointer really points to. Its arrays are all in the arena. */
typedef struct {
    stance_mesh_set set;
    stance_allocator allocator;
    stn_arena arena;
} stn_mesh_store;

stn_mesh_store *stn_mesh_store_create(const stance_allocator *allocator);
void *stn_mesh_store_allocate(stn_mesh_store *store, size_t count, size_t size);

/* Gives each vertex the mean normal of its triangles, weighted by area. `normals` starts zeroed. */
void stn_mesh_find_normals(const stance_mesh *mesh, stance_vec3 *normals);

#endif
