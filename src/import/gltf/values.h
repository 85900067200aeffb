/* Checked access to the JSON, and refusals and warnings that give its path. */
#ifndef STN_IMPORT_GLTF_VALUES_H
#define STN_IMPORT_GLTF_VALUES_H

#include "import/gltf/model.h"

/* `place` may be NULL. Returns false. */
bool stn_gltf_refuse(gltf_model *model, stance_status status, const gltf_value *place,
                     const char *format, ...) STN_PRINTF(4, 5);
#define gltf_damaged(model, place, ...)                                                            \
    (stn_gltf_refuse(model, STANCE_BAD_FILE, place, __VA_ARGS__), false)

/* Tells the game of a flaw that the model loads in spite of. `place` may be NULL. */
void stn_gltf_warn(gltf_model *model, const gltf_value *place, const char *format, ...)
    STN_PRINTF(3, 4);
/* Turns a refusal into a warning that ends with `outcome`, for a part that the model can do
 * without. The model must have been sound before that part. A lack of memory stays a refusal. */
void stn_gltf_forgive(gltf_model *model, const char *outcome);

/* Passes `block` through, and refuses the model if it is NULL. */
void *stn_gltf_allocated(gltf_model *model, void *block);
void *stn_gltf_scratch(gltf_model *model, size_t count, size_t size);

/* Counts numbers that are about to be stored, and refuses too many. Without this, a small file
 * could fill memory by using the same bytes many times over. */
bool stn_gltf_charge(gltf_model *model, gltf_value place, uint64_t count);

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

/* The position of the member's text among `words`, or -1. An absent member means the first. */
int stn_gltf_word_among(gltf_model *model, gltf_value object, const char *key,
                        const char *const *words, size_t count);

/* These give the fallback, or leave `numbers` alone, for an absent member. */
uint32_t stn_gltf_whole_or(gltf_model *model, gltf_value object, const char *key,
                           uint32_t fallback);
const char *stn_gltf_text_or(gltf_model *model, gltf_value object, const char *key,
                             const char *fallback);
bool stn_gltf_numbers(gltf_model *model, gltf_value object, const char *key, float *numbers,
                      size_t count);

#endif
