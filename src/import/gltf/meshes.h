#ifndef STN_IMPORT_GLTF_MESHES_H
#define STN_IMPORT_GLTF_MESHES_H

#include "import/gltf/model.h"

#include "anim/rig/mesh.h"

typedef struct {
    gltf_model *model;
    stn_mesh_store *store;
    stance_image *images;
    int *image_numbers; /* for each of the file's: its index plus one, -1 if unreadable, 0 if
                           untried */
} gltf_mesh_reader;

static inline void *gltf_keep(gltf_mesh_reader *reader, size_t count, size_t size) {
    if (!gltf_ok(reader->model))
        return NULL;
    return stn_gltf_allocated(reader->model, stn_mesh_store_allocate(reader->store, count, size));
}

/* Fills in the colour, the image, the vertex colours and the UVs. */
void stn_gltf_read_material(gltf_mesh_reader *reader, gltf_value primitive, stance_mesh *mesh);

#endif
