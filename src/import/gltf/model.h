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
    uint64_t bytes_read, numbers_read;
    stn_arena scratch;
} gltf_model;

static inline bool gltf_ok(const gltf_model *model) {
    return model->status == STANCE_OK;
}

/* ---- document.c. Close a model whether or not it opened. ---- */

bool stn_gltf_open(gltf_model *model, const char *path, const stance_gltf_desc *desc);
void stn_gltf_close(gltf_model *model);

/* ---- values.c ---- */

/* `place` may be NULL. Returns false. */
bool stn_gltf_refuse(gltf_model *model, stance_status status, const gltf_value *place,
                     const char *format, ...) STN_PRINTF(4, 5);
#define gltf_damaged(model, place, ...)                                                            \
    (stn_gltf_refuse(model, STANCE_BAD_FILE, place, __VA_ARGS__), false)

/* Passes `block` through, and refuses the model if it is NULL. */
void *stn_gltf_allocated(gltf_model *model, void *block);
void *stn_gltf_scratch(gltf_model *model, size_t count, size_t size);

/* Of any type. */
gltf_value stn_gltf_member(gltf_value object, const char *key);
gltf_value stn_gltf_item(gltf_value array, size_t index);
/* A member that may be absent, but not of another type. */
gltf_value stn_gltf_object(gltf_model *model, gltf_value object, const char *key);
gltf_value stn_gltf_array(gltf_model *model, gltf_value object, const char *key);
/* An item that must be an object. */
gltf_value stn_gltf_entry(gltf_model *model, gltf_value array, size_t index);

static inline size_t gltf_count(gltf_value array) {
    return json_array_size(array.json);
}

/* An item's index in its array. */
static inline size_t gltf_position(gltf_value item) {
    return item.steps[item.depth - 1].index;
}

/* These refuse an absent value. */
uint32_t stn_gltf_whole(gltf_model *model, gltf_value value, uint32_t least, uint32_t most);
/* An index into the array `list`, or -1. */
int stn_gltf_index(gltf_model *model, gltf_value value, gltf_value list);
/* The entry that the value indexes in a top-level array, such as "accessors". */
gltf_value stn_gltf_follow(gltf_model *model, gltf_value value, const char *list);

/* These give the fallback, or leave `numbers` alone, for an absent member. */
uint32_t stn_gltf_whole_or(gltf_model *model, gltf_value object, const char *key,
                           uint32_t fallback);
const char *stn_gltf_text_or(gltf_model *model, gltf_value object, const char *key,
                             const char *fallback);
bool stn_gltf_numbers(gltf_model *model, gltf_value object, const char *key, float *numbers,
                      size_t count);

bool stn_gltf_requires(gltf_model *model, const char *extension);
/* Refuses an object that carries a required extension, which must change what it means. */
bool stn_gltf_check_extensions(gltf_model *model, gltf_value object);

/* ---- buffers.c ---- */

/* Checks where every buffer is. Each is read only when it is first needed. */
bool stn_gltf_list_buffers(gltf_model *model);
/* What a "uri" member holds or names. The caller releases `owned`. */
gltf_buffer stn_gltf_fetch(gltf_model *model, gltf_value uri);
gltf_bytes stn_gltf_view_bytes(gltf_model *model, gltf_value view);

/* ---- accessor.c ---- */

typedef enum {
    GLTF_ANY_NUMBERS, /* gives finite floats */
    GLTF_FLOATS,      /* the same, but the file must hold floats */
    GLTF_INDICES      /* gives uint32_t, from unsigned integers */
} gltf_number_kind;

typedef struct {
    gltf_number_kind kind;
    size_t width;     /* numbers in an element: 1 to 4, or 16 */
    size_t count;     /* elements; if set, the accessor must have that many */
    bool or_more;     /* ...or more, which are ignored */
    stn_arena *arena; /* where the numbers go; the scratch arena by default */
} gltf_request;

/* Counts numbers that are about to be stored, and refuses too many. Without this, a small file
 * could fill memory by using the same bytes many times over. */
bool stn_gltf_charge(gltf_model *model, gltf_value place, uint64_t count);

/* Decodes the accessor that `reference` indexes, and sets `request->count`. */
void *stn_gltf_read_accessor(gltf_model *model, gltf_value reference, gltf_request *request);

/* ---- nodes.c and clips.c ---- */

static inline bool gltf_is_rotation(const float *parts) {
    return parts[0] != 0 || parts[1] != 0 || parts[2] != 0 || parts[3] != 0;
}

/* Each node's parent or -1, in the scratch arena. Refuses what is not a set of trees. */
int *stn_gltf_read_parents(gltf_model *model, gltf_value nodes);
int stn_gltf_morph_count(gltf_value mesh);
stance_rig *stn_gltf_read_rig(gltf_model *model);
bool stn_gltf_read_clips(gltf_model *model, stance_rig *rig);

#endif
