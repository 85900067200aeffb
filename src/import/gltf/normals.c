#include "import/gltf/normals.h"

#include <math.h>
#include <string.h>

static const stance_vec3 no_direction = {0, 0, 0};

static bool same_vector(stance_vec3 a, stance_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* `offsets` is a morph target, or NULL. A triangle with no area has no direction. */
static stance_vec3 face_normal(const stance_mesh *mesh, const uint32_t *corners,
                               const stance_vec3 *offsets) {
    double points[3][3];
    for (int i = 0; i < 3; i++) {
        stance_vec3 at = mesh->positions[corners[i]];
        stance_vec3 by = offsets ? offsets[corners[i]] : no_direction;
        points[i][0] = (double)at.x + by.x;
        points[i][1] = (double)at.y + by.y;
        points[i][2] = (double)at.z + by.z;
    }
    double normal[3];
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3;
        int k = (i + 2) % 3;
        normal[i] = (points[1][j] - points[0][j]) * (points[2][k] - points[0][k]) -
                    (points[1][k] - points[0][k]) * (points[2][j] - points[0][j]);
    }
    double length = sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    if (!(length > 0))
        return no_direction;
    return (stance_vec3){(float)(normal[0] / length), (float)(normal[1] / length),
                         (float)(normal[2] / length)};
}

/* The vertices after splitting: the first `old_count` as they were, and then the copies. */
typedef struct {
    size_t old_count, count;
    uint32_t *originals; /* of the copies */
    stance_vec3 *normals;
} vertex_split;

/* A vertex stays with the first face that uses it, and with later ones that face the same way. A
 * morph target could bend those apart. */
static void split_vertices(const stance_mesh *mesh, uint32_t *indices, vertex_split *split) {
    for (int first = 0; first < mesh->index_count; first += 3) {
        stance_vec3 normal = face_normal(mesh, mesh->indices + first, NULL);
        for (int corner = first; corner < first + 3; corner++) {
            uint32_t vertex = mesh->indices[corner];
            indices[corner] = vertex;
            if (same_vector(normal, no_direction))
                continue;
            bool is_free = same_vector(split->normals[vertex], no_direction);
            if (!is_free &&
                (mesh->morph_count > 0 || !same_vector(split->normals[vertex], normal))) {
                split->originals[split->count - split->old_count] = vertex;
                indices[corner] = (uint32_t)split->count++;
            }
            split->normals[indices[corner]] = normal;
        }
    }
}

/* Widens `rows` arrays of one item for each vertex. */
static const void *copy_attribute(gltf_mesh_reader *reader, gltf_value primitive,
                                  const vertex_split *split, const void *items, size_t size,
                                  size_t rows) {
    if (!items || split->count == split->old_count)
        return items;
    stn_gltf_charge(reader->model, primitive, (uint64_t)rows * split->count * size / sizeof(float));
    char *copy = gltf_keep(reader, rows * split->count, size);
    for (size_t row = 0; copy && row < rows; row++) {
        const char *from = (const char *)items + row * split->old_count * size;
        char *to = copy + row * split->count * size;
        memcpy(to, from, split->old_count * size);
        for (size_t i = split->old_count; i < split->count; i++)
            memcpy(to + i * size, from + split->originals[i - split->old_count] * size, size);
    }
    return copy;
}

static const stance_vec3 *find_morph_normals(gltf_mesh_reader *reader, const stance_mesh *mesh) {
    size_t count = (size_t)mesh->vertex_count;
    stance_vec3 *offsets = gltf_keep(reader, (size_t)mesh->morph_count * count, sizeof *offsets);
    for (size_t target = 0; offsets && target < (size_t)mesh->morph_count; target++)
        for (int first = 0; first < mesh->index_count; first += 3) {
            const uint32_t *corners = mesh->indices + first;
            stance_vec3 from = face_normal(mesh, corners, NULL);
            stance_vec3 to = face_normal(mesh, corners, mesh->morph_positions + target * count);
            if (same_vector(from, no_direction) || same_vector(to, no_direction))
                continue;
            for (int i = 0; i < 3; i++)
                offsets[target * count + corners[i]] =
                    (stance_vec3){to.x - from.x, to.y - from.y, to.z - from.z};
        }
    return offsets;
}

void stn_gltf_make_flat_normals(gltf_mesh_reader *reader, gltf_value primitive, stance_mesh *mesh) {
    gltf_model *model = reader->model;
    size_t corners = (size_t)mesh->index_count;
    vertex_split split = {.old_count = (size_t)mesh->vertex_count,
                          .count = (size_t)mesh->vertex_count};
    /* Every face is visited for each morph target. */
    stn_gltf_charge(model, primitive, (uint64_t)corners * (1 + (uint64_t)mesh->morph_count));
    split.originals = stn_gltf_scratch(model, corners, sizeof *split.originals);
    split.normals = stn_gltf_scratch(model, split.count + corners, sizeof *split.normals);
    uint32_t *indices = gltf_keep(reader, corners, sizeof *indices);
    if (!split.originals || !split.normals || !indices)
        return;
    split_vertices(mesh, indices, &split);
    stance_vec3 *normals = gltf_keep(reader, split.count, sizeof *normals);
    for (size_t i = 0; normals && i < split.count; i++)
        normals[i] =
            same_vector(split.normals[i], no_direction) ? (stance_vec3){0, 1, 0} : split.normals[i];

    size_t point = sizeof(stance_vec3);
    mesh->positions = copy_attribute(reader, primitive, &split, mesh->positions, point, 1);
    mesh->uvs = copy_attribute(reader, primitive, &split, mesh->uvs, 2 * sizeof(float), 1);
    mesh->colors = copy_attribute(reader, primitive, &split, mesh->colors, 4 * sizeof(float), 1);
    mesh->joints = copy_attribute(reader, primitive, &split, mesh->joints, 4 * sizeof(uint16_t), 1);
    mesh->weights = copy_attribute(reader, primitive, &split, mesh->weights, 4 * sizeof(float), 1);
    mesh->morph_positions = copy_attribute(reader, primitive, &split, mesh->morph_positions, point,
                                           (size_t)mesh->morph_count);
    mesh->vertex_count = (int)split.count;
    mesh->indices = indices;
    mesh->normals = normals;
    if (mesh->morph_count > 0)
        mesh->morph_normals = find_morph_normals(reader, mesh);
}
