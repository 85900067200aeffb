#include "anim/rig/mesh.h"

#include <math.h>

void stance_mesh_set_destroy(stance_mesh_set *set) {
    if (!set)
        return;
    stn_mesh_store *store = (stn_mesh_store *)set;
    stance_allocator allocator = store->allocator;
    stn_arena_release(&store->arena, &allocator);
    stn_release(&allocator, store);
}

void stn_mesh_find_normals(const stance_mesh *mesh, stance_vec3 *normals) {
    for (int first = 0; first < mesh->index_count; first += 3) {
        const uint32_t *corners = mesh->indices + first;
        stance_vec3 a = mesh->positions[corners[0]];
        stance_vec3 b = mesh->positions[corners[1]];
        stance_vec3 c = mesh->positions[corners[2]];
        b = (stance_vec3){b.x - a.x, b.y - a.y, b.z - a.z};
        c = (stance_vec3){c.x - a.x, c.y - a.y, c.z - a.z};
        for (int corner = 0; corner < 3; corner++) {
            stance_vec3 *sum = &normals[corners[corner]];
            sum->x += b.y * c.z - b.z * c.y;
            sum->y += b.z * c.x - b.x * c.z;
            sum->z += b.x * c.y - b.y * c.x;
        }
    }
    for (int i = 0; i < mesh->vertex_count; i++) {
        double x = normals[i].x;
        double y = normals[i].y;
        double z = normals[i].z;
        double length = sqrt(x * x + y * y + z * z);
        normals[i] =
            length > 0 && isfinite(length)
                ? (stance_vec3){(float)(x / length), (float)(y / length), (float)(z / length)}
                : (stance_vec3){0, 1, 0};
    }
}
