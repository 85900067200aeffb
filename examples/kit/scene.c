/* A frame's lists, and the camera, lights and solids that go into them. */
#include "inside.h"

#include <stdlib.h>

kit_drawing kit_frame;

void *kit_append(kit_list *list, size_t count, size_t item_size) {
    size_t needed = (list->count + count) * item_size;
    if (needed > list->bytes || !list->items) {
        list->bytes = needed + needed / 2 + 1;
        list->items = kit_need(realloc(list->items, list->bytes));
    }
    list->count += count;
    return (char *)list->items + needed - count * item_size;
}

void kit_list_free(kit_list *list) {
    free(list->items);
    *list = (kit_list){0};
}

kit_mesh *kit_mesh_create(void) {
    kit_mesh *mesh = kit_need(calloc(1, sizeof *mesh));
    mesh->next = kit_frame.meshes;
    return kit_frame.meshes = mesh;
}

void kit_begin_frame(void) {
    kit_frame.has_scene = false;
    kit_frame.light_count = 0;
    kit_frame.corners.count = kit_frame.bones.count = 0;
    stance_matrix *identity = kit_append(&kit_frame.bones, 1, sizeof *identity);
    *identity = (stance_matrix){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    for (kit_mesh *mesh = kit_frame.meshes; mesh; mesh = mesh->next)
        mesh->instances[KIT_NEAR].count = mesh->instances[KIT_FAR].count = 0;
}

void kit_free_drawing(void) {
    while (kit_frame.meshes) {
        kit_mesh *mesh = kit_frame.meshes;
        kit_frame.meshes = mesh->next;
        kit_list_free(&mesh->vertices);
        for (int i = 0; i < KIT_DETAILS; i++) {
            kit_list_free(&mesh->indices[i]);
            kit_list_free(&mesh->instances[i]);
        }
        free(mesh);
    }
    kit_list_free(&kit_frame.corners);
    kit_list_free(&kit_frame.bones);
}

stance_vec3 kit_xyz(double x, double y, double z) {
    return (stance_vec3){(float)x, (float)y, (float)z};
}

stance_vec3 kit_above(stance_vec3 point, double height) {
    return kit_xyz(point.x, point.y + height, point.z);
}

void kit_linear(kit_color color, float *rgb) {
    for (int i = 0; i < 3; i++)
        rgb[i] = powf((float)(color >> (16 - 8 * i) & 255) / 255, 2.2f);
}

void kit_scene(stance_vec3 eye, stance_vec3 focus, kit_color ground, double daylight) {
    kit_frame.has_scene = true;
    kit_frame.daylight = (float)daylight;
    kit_linear(ground, kit_frame.ground);
    glm_vec3_copy((vec3){eye.x, eye.y, eye.z}, kit_frame.eye);
    glm_vec3_copy((vec3){focus.x, focus.y, focus.z}, kit_frame.focus);
    mat4 view, projection;
    glm_lookat(kit_frame.eye, kit_frame.focus, GLM_YUP, view);
    glm_perspective(glm_rad(36), (float)KIT_WIDTH / KIT_HEIGHT, 0.5f, 400, projection);
    projection[2][0] = 0.14f; /* centres the focus in the room that the panel leaves */
    glm_mat4_mul(projection, view, kit_frame.camera);
}

void kit_light(stance_vec3 position, kit_color color, double strength) {
    if (kit_frame.light_count == KIT_MAX_LIGHTS)
        return;
    int at = kit_frame.light_count++;
    glm_vec3_copy((vec3){position.x, position.y, position.z}, kit_frame.light_positions[at]);
    kit_linear(color, kit_frame.light_colors[at]);
    glm_vec3_scale(kit_frame.light_colors[at], (float)strength, kit_frame.light_colors[at]);
}

void kit_add_instance(kit_mesh *mesh, int detail, stance_matrix world, kit_color tint,
                      size_t bone) {
    kit_instance *instance = kit_append(&mesh->instances[detail], 1, sizeof *instance);
    *instance = (kit_instance){world, {0, 0, 0, (float)(tint >> 24) / 255}, (float)bone};
    kit_linear(tint, instance->tint);
}

void kit_placed(kit_shape shape, stance_matrix world, kit_color color) {
    kit_add_instance(kit_shape_mesh(shape), KIT_NEAR, world, color, 0);
}

void kit_solid(kit_shape shape, stance_vec3 centre, stance_vec3 size, kit_color color) {
    stance_matrix world = {
        {{size.x, 0, 0, centre.x}, {0, size.y, 0, centre.y}, {0, 0, size.z, centre.z}}};
    kit_placed(shape, world, color);
}

void kit_ball(stance_vec3 centre, double radius, kit_color color) {
    kit_solid(KIT_BALL, centre, kit_xyz(2 * radius, 2 * radius, 2 * radius), color);
}

void kit_tree(double x, double z, double height, kit_color leaves) {
    kit_solid(KIT_CYLINDER, kit_xyz(x, 0.12 * height, z),
              kit_xyz(0.1 * height, 0.24 * height, 0.1 * height), KIT_BROWN);
    for (int tier = 0; tier < 3; tier++) {
        double width = (0.6 - 0.14 * tier) * height;
        kit_solid(KIT_CONE, kit_xyz(x, (0.41 + 0.2 * tier) * height, z),
                  kit_xyz(width, (0.44 - 0.04 * tier) * height, width), leaves);
    }
}

/* Where a point is on the screen, in pixels. False if it is behind the eye. */
static bool project(stance_vec3 point, double *x, double *y) {
    vec4 clip;
    glm_mat4_mulv(kit_frame.camera, (vec4){point.x, point.y, point.z, 1}, clip);
    if (clip[3] <= 0)
        return false;
    *x = (clip[0] / clip[3] + 1) * KIT_WIDTH / 2.0;
    *y = (1.0 - clip[1] / clip[3]) * KIT_HEIGHT / 2;
    return true;
}

void kit_label(stance_vec3 point, kit_color color, const char *format, ...) {
    char text[128];
    KIT_FORMAT(text, format);
    double x, y, width = kit_text_width(2, text);
    if (!project(point, &x, &y))
        return;
    x = round(x - width / 2);
    y = round(y) - 22;
    kit_rect(x - 9, y - 6, width + 16, 27, KIT_PANEL);
    kit_rect(x - 9, y + 21, width + 16, 3, color);
    kit_text(x, y, 2, KIT_WHITE, text);
}

void kit_bar(stance_vec3 point, double fraction, kit_color color) {
    double x, y;
    if (!project(point, &x, &y))
        return;
    kit_rect(x - 27, y - 10, 54, 10, KIT_PANEL);
    kit_rect(x - 25, y - 8, 50 * fraction, 6, color);
}
