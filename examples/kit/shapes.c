/* The solids' meshes, each a metre across and centred on the origin. */
#include "inside.h"

enum { SIDES = 48, BALL_BANDS = 16 };

/* A point of an outline that is spun about the Y axis, with its normal. */
typedef struct {
    double radius, y, outward, upward;
} outline_point;

/* Its corners go in the order of a Z. */
static void add_quad(kit_mesh *mesh, const stance_vec3 *corners, const stance_vec3 *normals) {
    static const uint32_t order[] = {0, 1, 2, 2, 1, 3};
    uint32_t *indices = kit_append(&mesh->indices[KIT_NEAR], 6, sizeof *indices);
    for (int i = 0; i < 6; i++)
        indices[i] = (uint32_t)mesh->vertices.count + order[i];
    kit_vertex *vertices = kit_append(&mesh->vertices, 4, sizeof *vertices);
    for (int i = 0; i < 4; i++)
        vertices[i] = (kit_vertex){corners[i], normals[i], .color = {1, 1, 1, 1}, .weights = {1}};
}

static void add_band(kit_mesh *mesh, outline_point low, outline_point high) {
    for (int side = 0; side < SIDES; side++) {
        stance_vec3 corners[4], normals[4];
        for (int i = 0; i < 4; i++) {
            outline_point at = i < 2 ? low : high;
            double angle = 2 * KIT_PI * (side + i % 2) / SIDES, x = sin(angle), z = cos(angle);
            corners[i] = kit_xyz(at.radius * x, at.y, at.radius * z);
            normals[i] = kit_xyz(at.outward * x, at.upward, at.outward * z);
        }
        add_quad(mesh, corners, normals);
    }
}

/* The top comes first, since it mostly hides the rest. */
static void add_box(kit_mesh *mesh) {
    for (int face = 0; face < 6; face++) {
        stance_vec3 corners[4], normals[4];
        int axis = (face + 1) % 3;
        for (int i = 0; i < 4; i++) {
            double at[3], normal[3] = {0};
            at[axis] = normal[axis] = face < 3 ? 0.5 : -0.5;
            at[(axis + 1) % 3] = i % 2 ? 0.5 : -0.5;
            at[(axis + 2) % 3] = i / 2 ? 0.5 : -0.5;
            corners[i] = kit_xyz(at[0], at[1], at[2]);
            normals[i] = kit_xyz(normal[0], normal[1], normal[2]);
        }
        add_quad(mesh, corners, normals);
    }
}

static outline_point on_ball(int band) {
    double angle = KIT_PI * band / BALL_BANDS;
    return (outline_point){sin(angle) / 2, -cos(angle) / 2, sin(angle), -cos(angle)};
}

kit_mesh *kit_shape_mesh(kit_shape shape) {
    static kit_mesh *meshes[KIT_RING + 1];
    if (meshes[shape])
        return meshes[shape];
    kit_mesh *mesh = meshes[shape] = kit_mesh_create();
    switch (shape) {
    case KIT_BOX:
        add_box(mesh);
        break;
    case KIT_BALL:
        for (int band = 0; band < BALL_BANDS; band++)
            add_band(mesh, on_ball(band), on_ball(band + 1));
        break;
    case KIT_CYLINDER:
        add_band(mesh, (outline_point){0, -0.5, 0, -1}, (outline_point){0.5, -0.5, 0, -1});
        add_band(mesh, (outline_point){0.5, -0.5, 1, 0}, (outline_point){0.5, 0.5, 1, 0});
        add_band(mesh, (outline_point){0.5, 0.5, 0, 1}, (outline_point){0, 0.5, 0, 1});
        break;
    case KIT_CONE:
        add_band(mesh, (outline_point){0, -0.5, 0, -1}, (outline_point){0.5, -0.5, 0, -1});
        add_band(mesh, (outline_point){0.5, -0.5, 2, 1}, (outline_point){0, 0.5, 2, 1});
        break;
    case KIT_RING:
        add_band(mesh, (outline_point){0.5, 0, 0, 1}, (outline_point){0.485, 0, 0, 1});
        break;
    }
    return mesh;
}
