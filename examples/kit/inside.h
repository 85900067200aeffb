/* What the kit's own files share. */
#ifndef KIT_INSIDE_H
#define KIT_INSIDE_H

#include "kit.h"

#include <cglm/cglm.h>
#include <stdarg.h>
#include <stdio.h>

/* Fills the array `text` from the calling function's own format and arguments. */
#define KIT_FORMAT(text, format)                                                                   \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vsnprintf(text, sizeof(text), format, arguments);                                          \
        va_end(arguments);                                                                         \
    } while (0)

typedef struct {
    void *items;
    size_t count, bytes;
} kit_list;

/* Room for `count` more items at the end. */
void *kit_append(kit_list *list, size_t count, size_t item_size);
void kit_list_free(kit_list *list);

typedef struct {
    float x, y;
    uint8_t color[4];
} kit_corner;

typedef struct {
    stance_vec3 position, normal;
    float uv[2];
    float color[4]; /* the last is how much of the instance's tint it takes */
    float joints[4], weights[4];
} kit_vertex;

typedef struct {
    stance_matrix world;
    float tint[4]; /* linear RGB, and glow */
    float first_bone;
} kit_instance;

enum { KIT_NEAR, KIT_FAR, KIT_DETAILS };

typedef struct kit_mesh {
    struct kit_mesh *next;
    kit_list vertices, indices[KIT_DETAILS], instances[KIT_DETAILS];
    const stance_image *image;
    bool uploaded;
    unsigned vertex_buffer, index_buffers[KIT_DETAILS], texture;
} kit_mesh;

enum { KIT_MAX_LIGHTS = 4 };

/* Everything that has been drawn since the last frame. */
typedef struct {
    kit_list corners, bones;
    kit_mesh *meshes;
    bool has_scene;
    mat4 camera;
    vec3 eye, focus, ground;
    float daylight;
    int light_count;
    vec3 light_positions[KIT_MAX_LIGHTS], light_colors[KIT_MAX_LIGHTS];
} kit_drawing;

extern kit_drawing kit_frame;

void kit_begin_frame(void);
void kit_free_drawing(void);
void kit_free_models(void);
void kit_linear(kit_color color, float *rgb);
double kit_text_width(double size, const char *text);
void kit_draw_overlay(const kit_example *example);

kit_mesh *kit_mesh_create(void);
kit_mesh *kit_shape_mesh(kit_shape shape);
/* Bone 0 is the identity, for meshes with no skin. */
void kit_add_instance(kit_mesh *mesh, int detail, stance_matrix world, kit_color tint, size_t bone);

void kit_open_window(const char *name, bool hidden);
void kit_close_window(void);
void kit_show_frame(void);
void kit_save_frame(const char *path);

void kit_start_renderer(void);
void kit_render(unsigned framebuffer, int width, int height);

/* ---- Debugging ---- */

void kit_open_lens(const kit_example *example);
/* False while the Lens holds the game. */
bool kit_begin_tick(void);
void kit_record(const kit_example *example, const char *path);
void kit_replay(const kit_example *example, const char *path);
void kit_end_debugging(const kit_example *example);

#endif
