/* A mesh set while it is being read. */
#ifndef STN_IMPORT_GLTF_MESH_READER_H
#define STN_IMPORT_GLTF_MESH_READER_H

#include "base/mesh_store.h"
#include "import/gltf/values.h"

typedef struct {
    gltf_model *model;
    stn_mesh_store *store;
    stance_image *images;
    /* For each of the file's images: its index plus one, -1 if unreadable, 0 if untried. */
    int *image_numbers;
} gltf_mesh_reader;

static inline void *gltf_keep(gltf_mesh_reader *reader, size_t count, size_t size) {
    if (!gltf_ok(reader->model))
        return NULL;
    return stn_gltf_allocated(reader->model, stn_mesh_store_allocate(reader->store, count, size));
}

#endif
