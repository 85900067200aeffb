/* Reads FBX and BVH. Link stance_assimp, which needs Assimp. */
#ifndef STANCE_ASSIMP_H
#define STANCE_ASSIMP_H

#include <stance/mesh.h>
#include <stance/rig.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    /* The file itself, if it is already in memory. `path` then only names it, and may be NULL.
     * Nothing is kept after the call. */
    const void *bytes;
    size_t size;
    /* Metres for each of the file's units. An FBX file says this itself. A BVH file does not, and
     * by default gets the usual unit that makes its skeleton the size of a person. */
    double unit;
    stance_status *status; /* if set, receives STANCE_OK or the kind of refusal */
    /* These pass on to the rig. Assimp keeps the scene in its own memory while the call lasts. */
    stance_allocator allocator;
    stance_fault_fn *on_fault;
    void *fault_data;
    stance_warning_fn *on_warning; /* hears of each flaw that the file loads in spite of */
    void *warning_data;
} stance_assimp_desc;

/* Makes a rig, in metres and with Y up, with a joint for every node, a skin for every skinned mesh
 * and a clip for every take. It opens no other file, and takes no other format. On a refusal it
 * returns NULL, and the last error gives the file and the cause. One thread calls it at a time. */
STANCE_API stance_rig *stance_assimp_load(const char *path, const stance_assimp_desc *desc);

/* The triangles, with the images that are inside the file. A BVH file has none. */
STANCE_API stance_mesh_set *stance_assimp_load_meshes(const char *path,
                                                      const stance_assimp_desc *desc);

#ifdef __cplusplus
}
#endif

#endif
