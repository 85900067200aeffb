/* Triangles in plain arrays, for tools and small games that draw the built-in figure or a glTF
 * model. Stance itself draws nothing, and no other part of it needs these. */
#ifndef STANCE_MESH_H
#define STANCE_MESH_H

#include <stance/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* With a skin, a vertex is placed by the weighted sum of four of the pose's skinning matrices.
 * Without one, by the model matrix of `joint`. Colours are linear RGBA, and multiply. */
typedef struct {
    int joint; /* the one that carries the mesh, and whose morph weights apply */
    int skin;  /* -1 for none */
    int vertex_count;
    const stance_vec3 *positions, *normals;
    const float *uvs;       /* 2 a vertex, from the image's top left; NULL with no image */
    const float *colors;    /* 4 a vertex, or NULL */
    const uint16_t *joints; /* 4 a vertex, indexing the skin's joints; NULL with no skin */
    const float *weights;   /* 4 a vertex, summing to one; NULL with no skin */
    int index_count;
    const uint32_t *indices; /* 3 a triangle, anticlockwise from the front */
    int morph_count;
    /* Offsets: `vertex_count` of them for each morph target in turn. NULL with no targets. */
    const stance_vec3 *morph_positions, *morph_normals;
    float color[4];
    int image; /* the base colour's, or -1 */
} stance_mesh;

/* Still encoded, usually as PNG or JPEG. */
typedef struct {
    const void *bytes;
    size_t size;
} stance_image;

typedef struct {
    int mesh_count;
    const stance_mesh *meshes;
    int image_count;
    const stance_image *images;
} stance_mesh_set;

/* For a set from stance_figure_create_meshes or stance_gltf_load_meshes, or NULL. */
STANCE_API void stance_mesh_set_destroy(stance_mesh_set *set);

#ifdef __cplusplus
}
#endif

#endif
