#include "import/gltf/accessor.h"

#include "base/assert.h"
#include "import/gltf/buffers.h"
#include "import/gltf/extensions.h"

#include <math.h>
#include <string.h>

enum {
    COMPONENT_BYTE = 5120,
    COMPONENT_UNSIGNED_BYTE,
    COMPONENT_SHORT,
    COMPONENT_UNSIGNED_SHORT,
    COMPONENT_UNSIGNED_INT = 5125,
    COMPONENT_FLOAT
};

typedef struct {
    uint32_t type;
    size_t size;  /* of one number */
    size_t width; /* numbers in an element */
    bool normalised, as_indices;
} element_format;

typedef struct {
    const uint8_t *first;
    size_t stride;
} element_run;

static size_t component_size(uint32_t type) {
    if (type <= COMPONENT_UNSIGNED_BYTE)
        return 1;
    return type <= COMPONENT_UNSIGNED_SHORT ? 2 : 4;
}

static element_format read_format(gltf_model *model, gltf_value owner, gltf_number_kind kind,
                                  size_t width) {
    gltf_value place = stn_gltf_member(owner, "componentType");
    uint32_t type = stn_gltf_whole(model, place, 0, UINT32_MAX);
    bool is_unsigned = type == COMPONENT_UNSIGNED_BYTE || type == COMPONENT_UNSIGNED_SHORT ||
                       type == COMPONENT_UNSIGNED_INT;
    if (!is_unsigned && type != COMPONENT_BYTE && type != COMPONENT_SHORT &&
        type != COMPONENT_FLOAT)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &place, "%u is not a component type", type);
    else if ((kind == GLTF_FLOATS && type != COMPONENT_FLOAT) ||
             (kind == GLTF_INDICES && !is_unsigned))
        stn_gltf_refuse(model, STANCE_BAD_FILE, &place, "must be %s here, not %u",
                        kind == GLTF_FLOATS ? "5126 (float)" : "an unsigned integer type", type);
    return (element_format){type, component_size(type), width,
                            json_is_true(stn_gltf_member(owner, "normalized").json),
                            kind == GLTF_INDICES};
}

static uint32_t load_bits(const uint8_t *bytes, size_t size) {
    uint32_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits |= (uint32_t)bytes[i] << (8 * i);
    return bits;
}

static float number_from_bits(uint32_t bits, const element_format *format) {
    if (format->type == COMPONENT_FLOAT) {
        float number;
        memcpy(&number, &bits, sizeof number);
        return number;
    }
    double range = (double)(UINT64_C(1) << (8 * format->size));
    if (format->type != COMPONENT_BYTE && format->type != COMPONENT_SHORT)
        return (float)(format->normalised ? bits / (range - 1) : bits);
    double number = bits >= range / 2 ? bits - range : bits;
    if (format->normalised)
        number = number == -range / 2 ? -1 : number / (range / 2 - 1);
    return (float)number;
}

static void decode_element(const uint8_t *bytes, const element_format *format, void *numbers,
                           size_t element) {
    for (size_t i = 0; i < format->width; i++) {
        uint32_t bits = load_bits(bytes + i * format->size, format->size);
        if (format->as_indices)
            ((uint32_t *)numbers)[element * format->width + i] = bits;
        else
            ((float *)numbers)[element * format->width + i] = number_from_bits(bits, format);
    }
}

/* `owner` has the bufferView and byteOffset. `first` is NULL on a refusal. */
static element_run find_elements(gltf_model *model, gltf_value owner, const element_format *format,
                                 size_t count) {
    gltf_value view = stn_gltf_follow(model, stn_gltf_member(owner, "bufferView"), "bufferViews");
    gltf_bytes bytes = stn_gltf_view_bytes(model, view);
    size_t element_size = format->size * format->width;
    size_t offset = stn_gltf_whole_or(model, owner, "byteOffset", 0);
    size_t stride = element_size;
    if (stn_gltf_whole_or(model, view, "byteStride", 0) != 0)
        stride =
            stn_gltf_whole(model, stn_gltf_member(view, "byteStride"), (uint32_t)element_size, 252);
    uint64_t end = offset + (uint64_t)stride * (count - 1) + element_size;
    if (end > bytes.size)
        stn_gltf_refuse(
            model, STANCE_BAD_FILE, &owner,
            "a count of %zu from byteOffset %zu needs %llu bytes, but its buffer view has %zu",
            count, offset, (unsigned long long)end, bytes.size);
    return (element_run){gltf_ok(model) ? bytes.bytes + offset : NULL, stride};
}

static bool apply_sparse(gltf_model *model, gltf_value sparse, const element_format *format,
                         size_t total, size_t kept, void *numbers) {
    size_t count = stn_gltf_whole(model, stn_gltf_member(sparse, "count"), 1, (uint32_t)total);
    gltf_value indices = stn_gltf_object(model, sparse, "indices");
    element_format index_format = read_format(model, indices, GLTF_INDICES, 1);
    element_run places = find_elements(model, indices, &index_format, count);
    element_run values =
        find_elements(model, stn_gltf_object(model, sparse, "values"), format, count);
    if (!places.first || !values.first)
        return false;
    for (size_t i = 0, least = 0; i < count; i++) {
        size_t element = load_bits(places.first + i * places.stride, index_format.size);
        if (element < least || element >= total)
            return gltf_damaged(model, &indices,
                                "index %zu is %zu, but they must rise and stay below %zu", i,
                                element, total);
        if (element >= kept)
            break;
        decode_element(values.first + i * values.stride, format, numbers, element);
        least = element + 1;
    }
    return true;
}

static const char *type_of_width(size_t width) {
    static const char *const vectors[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    STN_ASSERT(width == 16 || (width >= 1 && width <= 4));
    return width == 16 ? "MAT4" : vectors[width - 1];
}

static bool check_shape(gltf_model *model, gltf_value reference, gltf_value accessor,
                        const gltf_request *request, size_t count) {
    const char *wanted = type_of_width(request->width);
    const char *type = stn_gltf_text_or(model, accessor, "type", "missing");
    if (strcmp(type, wanted) != 0)
        return gltf_damaged(model, &reference, "accessors[%zu].type is %s, but must be %s",
                            gltf_position(accessor), type, wanted);
    if (request->count && (request->or_more ? count < request->count : count != request->count))
        return gltf_damaged(model, &reference, "accessors[%zu].count is %zu, but must be %s%zu",
                            gltf_position(accessor), count, request->or_more ? "at least " : "",
                            request->count);
    if (!request->count && !stn_gltf_member(accessor, "bufferView").json &&
        count > model->bytes_read)
        return gltf_damaged(
            model, &accessor,
            "a count of %zu with no bufferView is more than the file's bytes can back", count);
    return gltf_ok(model);
}

static bool check_finite(gltf_model *model, gltf_value reference, gltf_value accessor,
                         const gltf_request *request, const float *numbers) {
    for (size_t i = 0; i < request->count * request->width; i++)
        if (!isfinite(numbers[i]))
            return gltf_damaged(model, &reference,
                                "element %zu of accessors[%zu] is not a finite number",
                                i / request->width, gltf_position(accessor));
    return true;
}

void *stn_gltf_read_accessor(gltf_model *model, gltf_value reference, gltf_request *request) {
    gltf_value accessor = stn_gltf_follow(model, reference, "accessors");
    stn_gltf_check_extensions(model, accessor);
    size_t count = stn_gltf_whole(model, stn_gltf_member(accessor, "count"), 1, UINT32_MAX);
    element_format format = read_format(model, accessor, request->kind, request->width);
    if (!check_shape(model, reference, accessor, request, count))
        return NULL;
    element_run run = {0};
    if (stn_gltf_member(accessor, "bufferView").json)
        run = find_elements(model, accessor, &format, count);
    if (!request->count)
        request->count = count;
    if (!gltf_ok(model) ||
        !stn_gltf_charge(model, accessor, (uint64_t)request->count * format.width))
        return NULL;
    void *numbers = stn_gltf_allocated(
        model,
        stn_arena_allocate(request->arena ? request->arena : &model->scratch,
                           &model->desc.allocator, request->count, format.width * sizeof(float)));
    if (!numbers)
        return NULL;
    for (size_t i = 0; run.first && i < request->count; i++)
        decode_element(run.first + i * run.stride, &format, numbers, i);
    gltf_value sparse = stn_gltf_object(model, accessor, "sparse");
    if (sparse.json)
        apply_sparse(model, sparse, &format, count, request->count, numbers);
    if (!format.as_indices)
        check_finite(model, reference, accessor, request, numbers);
    return gltf_ok(model) ? numbers : NULL;
}
