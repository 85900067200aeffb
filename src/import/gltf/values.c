#include "import/gltf/values.h"

#include "base/assert.h"
#include "base/number.h"
#include "base/warning.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void append_path(const gltf_value *place) {
    for (int i = 0; i < place->depth; i++) {
        if (place->steps[i].key)
            stn_append_error("%s%s", i ? "." : "", place->steps[i].key);
        else
            stn_append_error("[%zu]", place->steps[i].index);
    }
}

static STN_PRINTF(3, 0) void describe(const gltf_model *model, const gltf_value *place,
                                      const char *format, va_list arguments) {
    stn_set_error_list(format, arguments);
    char cause[STN_ERROR_SIZE];
    memcpy(cause, stance_last_error(), sizeof cause);
    stn_set_error("%s: ", model->path ? model->path : "glTF");
    if (place && place->depth > 0) {
        append_path(place);
        stn_append_error(": ");
    }
    stn_append_error("%s", cause);
}

bool stn_gltf_refuse(gltf_model *model, stance_status status, const gltf_value *place,
                     const char *format, ...) {
    STN_ASSERT(status != STANCE_OK);
    if (!gltf_ok(model))
        return false;
    model->status = status;
    va_list arguments;
    va_start(arguments, format);
    describe(model, place, format, arguments);
    va_end(arguments);
    return false;
}

void stn_gltf_warn(gltf_model *model, const gltf_value *place, const char *format, ...) {
    if (!gltf_ok(model))
        return;
    va_list arguments;
    va_start(arguments, format);
    describe(model, place, format, arguments);
    va_end(arguments);
    stn_pass_warning(model->desc.on_warning, model->desc.warning_data);
}

void stn_gltf_forgive(gltf_model *model, const char *outcome) {
    if (gltf_ok(model) || model->status == STANCE_OUT_OF_MEMORY)
        return;
    model->status = STANCE_OK;
    stn_append_error("; %s", outcome);
    stn_pass_warning(model->desc.on_warning, model->desc.warning_data);
}

void *stn_gltf_allocated(gltf_model *model, void *block) {
    if (!block)
        stn_gltf_refuse(model, STANCE_OUT_OF_MEMORY, NULL, "out of memory");
    return block;
}

void *stn_gltf_scratch(gltf_model *model, size_t count, size_t size) {
    if (!gltf_ok(model))
        return NULL;
    return stn_gltf_allocated(
        model, stn_arena_allocate(&model->scratch, &model->desc.allocator, count, size));
}

bool stn_gltf_charge(gltf_model *model, gltf_value place, uint64_t count) {
    uint64_t allowed = GLTF_FREE_NUMBERS + GLTF_NUMBERS_A_BYTE * model->bytes_read;
    if (allowed > GLTF_MOST_NUMBERS)
        allowed = GLTF_MOST_NUMBERS;
    model->numbers_read += count;
    return model->numbers_read <= allowed ||
           stn_gltf_refuse(model, STANCE_TOO_LARGE, &place,
                           "the model unpacks to more than %llu numbers, the limit for its size",
                           (unsigned long long)allowed);
}

static gltf_value step_into(gltf_value value, json_t *json, const char *key, size_t index) {
    value.json = json_is_null(json) ? NULL : json;
    if (value.depth < GLTF_DEEPEST_PATH) {
        value.steps[value.depth].key = key;
        value.steps[value.depth++].index = index;
    }
    return value;
}

gltf_value stn_gltf_member(gltf_value object, const char *key) {
    return step_into(object, json_object_get(object.json, key), key, 0);
}

gltf_value stn_gltf_item(gltf_value array, size_t index) {
    return step_into(array, json_array_get(array.json, index), NULL, index);
}

static gltf_value of_type(gltf_model *model, gltf_value value, json_type type, const char *noun) {
    if (value.json && json_typeof(value.json) != type)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &value, "must be %s", noun);
    if (!gltf_ok(model))
        value.json = NULL;
    return value;
}

static gltf_value present(gltf_model *model, gltf_value value) {
    if (!value.json)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &value, "is missing");
    return value;
}

gltf_value stn_gltf_object(gltf_model *model, gltf_value object, const char *key) {
    return of_type(model, stn_gltf_member(object, key), JSON_OBJECT, "an object");
}

gltf_value stn_gltf_array(gltf_model *model, gltf_value object, const char *key) {
    return of_type(model, stn_gltf_member(object, key), JSON_ARRAY, "an array");
}

gltf_value stn_gltf_entry(gltf_model *model, gltf_value array, size_t index) {
    return of_type(model, present(model, stn_gltf_item(array, index)), JSON_OBJECT, "an object");
}

uint32_t stn_gltf_whole(gltf_model *model, gltf_value value, uint32_t least, uint32_t most) {
    double number =
        json_real_value(of_type(model, present(model, value), JSON_REAL, "a number").json);
    if (number != floor(number) || number < least || number > most)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &value,
                        "must be a whole number from %u to %u, not %s", least, most,
                        stn_number_text(number).text);
    return gltf_ok(model) ? (uint32_t)number : 0;
}

int stn_gltf_index(gltf_model *model, gltf_value value, gltf_value list) {
    uint32_t index = stn_gltf_whole(model, value, 0, UINT32_MAX);
    if (gltf_ok(model) && index >= gltf_count(list)) {
        stn_gltf_refuse(model, STANCE_BAD_FILE, &value, "%u is out of range: ", index);
        append_path(&list);
        stn_append_error(" has %zu item%s", gltf_count(list), gltf_count(list) == 1 ? "" : "s");
    }
    return gltf_ok(model) ? (int)index : -1;
}

gltf_value stn_gltf_follow(gltf_model *model, gltf_value value, const char *list) {
    gltf_value entries = stn_gltf_array(model, model->root, list);
    return stn_gltf_entry(model, entries, (size_t)stn_gltf_index(model, value, entries));
}

uint32_t stn_gltf_whole_or(gltf_model *model, gltf_value object, const char *key,
                           uint32_t fallback) {
    gltf_value value = stn_gltf_member(object, key);
    return value.json ? stn_gltf_whole(model, value, 0, UINT32_MAX) : fallback;
}

const char *stn_gltf_text_or(gltf_model *model, gltf_value object, const char *key,
                             const char *fallback) {
    json_t *text = of_type(model, stn_gltf_member(object, key), JSON_STRING, "a string").json;
    return text ? json_string_value(text) : fallback;
}

bool stn_gltf_numbers(gltf_model *model, gltf_value object, const char *key, float *numbers,
                      size_t count) {
    gltf_value array = stn_gltf_array(model, object, key);
    if (!array.json)
        return false;
    if (gltf_count(array) != count)
        return gltf_damaged(model, &array, "must have %zu numbers, not %zu", count,
                            gltf_count(array));
    for (size_t i = 0; i < count; i++) {
        gltf_value item = stn_gltf_item(array, i);
        if (!json_is_real(item.json) || fabs(json_real_value(item.json)) > FLT_MAX)
            return gltf_damaged(model, &item, "must be a finite number");
        numbers[i] = (float)json_real_value(item.json);
    }
    return true;
}

int stn_gltf_word_among(gltf_model *model, gltf_value object, const char *key,
                        const char *const *words, size_t count) {
    const char *text = stn_gltf_text_or(model, object, key, words[0]);
    for (size_t i = 0; i < count; i++)
        if (strcmp(text, words[i]) == 0)
            return (int)i;
    return -1;
}
