/* A file as Assimp has read it, with its nodes in a list and its unit known. */
#ifndef STN_IMPORT_ASSIMP_SCENE_H
#define STN_IMPORT_ASSIMP_SCENE_H

#include "base/error.h"
#include "base/memory.h"
#include "base/names.h"

#include <assimp/scene.h>
#include <stance/assimp.h>

typedef struct {
    const struct aiNode *node;
    int parent;
} assimp_joint;

typedef struct {
    const char *path; /* for messages */
    stance_assimp_desc desc;
    const struct aiScene *scene;
    bool is_bvh;
    double unit;
    assimp_joint *joints; /* each after its parent */
    uint32_t joint_count, joint_capacity;
    stn_names names; /* from a node's name to its joint + 1 */
    stn_arena arena;
} assimp_file;

/* `steps` are Assimp's aiProcess flags. Close the file whether or not this succeeds. */
stance_result stn_assimp_open(assimp_file *file, const char *path, const stance_assimp_desc *desc,
                              unsigned steps);
/* Also puts the file's name before a refusal, and gives its status to the caller. */
void stn_assimp_close(assimp_file *file, stance_result result);

static inline void *assimp_take(assimp_file *file, size_t count, size_t size) {
    return stn_arena_allocate(&file->arena, &file->desc.allocator, count + 1, size);
}

/* -1 for none. */
int stn_assimp_find_joint(const assimp_file *file, const struct aiString *name);

static inline stance_vec3 assimp_metres(const assimp_file *file, struct aiVector3D v) {
    return (stance_vec3){(float)(v.x * file->unit), (float)(v.y * file->unit),
                         (float)(v.z * file->unit)};
}

#endif
