/* A glTF file while it is being read. The first refusal sticks: after it every call here gives an
 * absent value, a zero or NULL, so check before trusting a result and not after each call. */
#ifndef STN_IMPORT_GLTF_MODEL_H
#define STN_IMPORT_GLTF_MODEL_H

#include "base/error.h"
#include "base/memory.h"

#include <jansson.h>
#include <stance/gltf.h>

enum {
    GLTF_MOST_BYTES = 1 << 30, /* a model and its other files together */
    GLTF_MOST_JSON_VALUES = 4000000,
    GLTF_MOST_NUMBERS = 1 << 28, /* decoded from accessors, which may be shared or hold no bytes */
    GLTF_FREE_NUMBERS = 1 << 22,
    GLTF_NUMBERS_A_BYTE = 32,
    GLTF_LATEST_KEY = 1000000000, /* seconds */
    GLTF_DEEPEST_PATH = 10
};

/* A JSON value with the path that led to it. `json` is NULL when it is absent. */
typedef struct {
    json_t *json;
    int depth;
    struct {
        const char *key; /* NULL for an array's item */
        size_t index;
    } steps[GLTF_DEEPEST_PATH];
} gltf_value;

typedef struct {
    const uint8_t *bytes;
    size_t size;
} gltf_bytes;

typedef struct {
    gltf_bytes content;
    void *owned;
} gltf_buffer;

typedef struct {
    stance_gltf_desc desc;
    const char *path; /* may be NULL */
    stance_status status;
    char *file;
    gltf_bytes binary_chunk;
    gltf_value root;
    json_t *required; /* an object whose keys are the required extensions */
    gltf_buffer *buffers;
    size_t buffer_count;
    gltf_buffer *views; /* by buffer view: what has been decompressed; NULL until one is */
    size_t view_count;
    uint64_t bytes_read, numbers_read;
    stn_arena scratch;
} gltf_model;

static inline bool gltf_ok(const gltf_model *model) {
    return model->status == STANCE_OK;
}

#endif
