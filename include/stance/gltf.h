/* Reads glTF 2.0, as .gltf or .glb. Link stance_gltf, which needs Jansson and meshoptimizer. */
#ifndef STANCE_GLTF_H
#define STANCE_GLTF_H

#include <stance/mesh.h>
#include <stance/rig.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fetches a buffer or image that a model refers to: write its bytes to `sink`, in any number of
 * pieces, or return false to refuse. `path` is decoded and joined to the model's folder. `outside`
 * warns that it leaves that folder, or is an absolute path or a URL, which come unjoined. */
typedef bool stance_gltf_read_fn(const char *path, bool outside, stance_sink sink, void *data);

typedef struct {
    /* The model itself, if it is already in memory. `path` then only names it in errors and says
     * where its other files are, and may be NULL. Nothing is kept after the call. */
    const void *bytes;
    size_t size;
    /* By default other files come from the disk, and only from the model's folder or below. */
    stance_gltf_read_fn *read;
    void *read_data;
    stance_status *status; /* if set, receives STANCE_OK or the kind of refusal */
    /* These pass on to the rig. Jansson keeps the JSON in its own memory while the call lasts. */
    stance_allocator allocator;
    stance_fault_fn *on_fault;
    void *fault_data;
    /* Hears of each flaw that the model loads in spite of, with its JSON path. */
    stance_warning_fn *on_warning;
    void *warning_data;
} stance_gltf_desc;

/* Makes a rig with a joint for every node, a skin for every skin and a clip for every animation,
 * all in the file's order. A clip with no name is "animation_N", and a repeated name gets "_N".
 * On a refusal it returns NULL, and the last error gives the file, the JSON path and the cause. */
STANCE_API stance_rig *stance_gltf_load(const char *path, const stance_gltf_desc *desc);

/* The triangles of the model's default scene, one mesh for each primitive of each node. Missing
 * normals are flat. An image that cannot be read is left out. NULL on a refusal. */
STANCE_API stance_mesh_set *stance_gltf_load_meshes(const char *path, const stance_gltf_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
