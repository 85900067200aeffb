/* Small glTF files made in memory. JSON here is written with ' for ", to spare the backslashes. */
#ifndef TEST_GLTF_SAMPLE_H
#define TEST_GLTF_SAMPLE_H

#include "support/command.h"

#include "base/bytes.h"
#include "base/compiler.h"

#include <jansson.h>
#include <stance/gltf.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, UNSIGNED_INT = 5125, FLOAT };

typedef struct {
    json_t *json;
    stn_writer buffer;
} sample;

typedef struct {
    int type; /* FLOAT by default */
    bool normalised, strided;
    bool sparse;  /* every third element comes from a sparse list */
    bool no_view; /* every element does */
} accessor_form;

sample sample_empty(void);
/* Nodes "hip" and "knee" in a skin, a textured triangle "body" with a morph target, and a clip
 * "Kick" of one second with a marker. Accessors: 0 times, 1 rotations, 2 translations (sparse),
 * 3 morph weights, 4 inverse binds, 5 positions, 6 indices, 7 joints, 8 weights, 9 UVs. */
sample sample_leg(void);
void sample_release(sample *model);

/* Sets the value at a path such as "nodes/0/name", making what is missing. "+" appends to an
 * array, and NULL removes. */
void sample_set(sample *model, const char *path, const char *json);
/* Returns the accessor's index, and rounds `numbers` to what was stored. */
int sample_add(sample *model, double *numbers, size_t count, size_t width, accessor_form form);

/* The caller frees the bytes. */
stn_writer sample_glb(const sample *model);
/* Writes NAME.gltf and its buffer as scratch files, and returns the first's path. */
const char *sample_save(sample *model, const char *name, const char *buffer_name, const char *uri);
void sample_embed_buffer(sample *model);

/* These load it as "leg.glb". A refusal must leak nothing and raise no fault. */
stance_rig *sample_load(const sample *model);
stance_mesh_set *sample_load_meshes(const sample *model);
stance_status try_bytes(const void *bytes, size_t size, bool meshes);
stance_status sample_try(const sample *model, bool meshes);

#endif
