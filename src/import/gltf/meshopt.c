#include "import/gltf/meshopt.h"

gltf_value stn_gltf_meshopt_of(gltf_value view) {
    gltf_value extensions = stn_gltf_member(view, "extensions");
    gltf_value ratified = stn_gltf_member(extensions, "KHR_meshopt_compression");
    return ratified.json ? ratified : stn_gltf_member(extensions, "EXT_meshopt_compression");
}

#ifdef STANCE_HAS_MESHOPT

#include <meshoptimizer.h>

typedef enum { MODE_ATTRIBUTES, MODE_TRIANGLES, MODE_INDICES } meshopt_mode;
typedef enum {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL
} meshopt_filter;

static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"};

typedef struct {
    meshopt_mode mode;
    meshopt_filter filter;
    size_t count, stride;
} meshopt_layout;

/* The library only asserts these. */
static bool layout_is_valid(meshopt_layout layout) {
    if (layout.mode == MODE_TRIANGLES && layout.count % 3 != 0)
        return false;
    if (layout.mode != MODE_ATTRIBUTES)
        return layout.filter == FILTER_NONE && (layout.stride == 2 || layout.stride == 4);
    if (layout.filter == FILTER_OCTAHEDRAL)
        return layout.stride == 4 || layout.stride == 8;
    if (layout.filter == FILTER_QUATERNION)
        return layout.stride == 8;
    return layout.stride % 4 == 0;
}

static int read_choice(gltf_model *model, gltf_value extension, const char *key,
                       const char *const *words, size_t count) {
    int choice = stn_gltf_word_among(model, extension, key, words, count);
    gltf_value place = stn_gltf_member(extension, key);
    if (choice < 0)
        stn_gltf_refuse(model, STANCE_UNSUPPORTED, &place,
                        "%s is not supported; export with an older form of meshopt compression",
                        json_string_value(place.json));
    return choice < 0 ? 0 : choice;
}

static meshopt_layout read_layout(gltf_model *model, gltf_value extension) {
    meshopt_layout layout;
    layout.mode = (meshopt_mode)read_choice(model, extension, "mode", modes, STN_COUNT(modes));
    layout.filter =
        (meshopt_filter)read_choice(model, extension, "filter", filters, STN_COUNT(filters));
    layout.count = stn_gltf_whole(model, stn_gltf_member(extension, "count"), 1, UINT32_MAX);
    layout.stride = stn_gltf_whole(model, stn_gltf_member(extension, "byteStride"), 1, 256);
    if (!layout_is_valid(layout))
        stn_gltf_refuse(model, STANCE_BAD_FILE, &extension,
                        "%zu elements of %zu bytes do not suit the mode %s with the filter %s",
                        layout.count, layout.stride, modes[layout.mode], filters[layout.filter]);
    return layout;
}

static int decode(meshopt_layout layout, gltf_bytes packed, void *bytes) {
    if (layout.mode == MODE_TRIANGLES)
        return meshopt_decodeIndexBuffer(bytes, layout.count, layout.stride, packed.bytes,
                                         packed.size);
    if (layout.mode == MODE_INDICES)
        return meshopt_decodeIndexSequence(bytes, layout.count, layout.stride, packed.bytes,
                                           packed.size);
    return meshopt_decodeVertexBuffer(bytes, layout.count, layout.stride, packed.bytes,
                                      packed.size);
}

static void undo_filter(meshopt_layout layout, void *bytes) {
    if (layout.filter == FILTER_OCTAHEDRAL)
        meshopt_decodeFilterOct(bytes, layout.count, layout.stride);
    else if (layout.filter == FILTER_QUATERNION)
        meshopt_decodeFilterQuat(bytes, layout.count, layout.stride);
    else if (layout.filter == FILTER_EXPONENTIAL)
        meshopt_decodeFilterExp(bytes, layout.count, layout.stride);
}

/* A stream's first byte has the codec in its high half and the version in its low half. Every
 * release since the extension was written reads the versions listed here. */
static void refuse_stream(gltf_model *model, gltf_value extension, meshopt_mode mode,
                          uint8_t first) {
    static const uint8_t known[] = {0xa0, 0xe1, 0xd1};
    if (first >> 4 == known[mode] >> 4 && first > known[mode])
        stn_gltf_refuse(model, STANCE_UNSUPPORTED, &extension,
                        "meshoptimizer %d.%d cannot read this data in version %d of the %s codec; "
                        "export with version %d",
                        MESHOPTIMIZER_VERSION / 1000, MESHOPTIMIZER_VERSION % 1000 / 10, first & 15,
                        mode == MODE_ATTRIBUTES ? "vertex" : "index", known[mode] & 15);
    else
        stn_gltf_refuse(model, STANCE_BAD_FILE, &extension, "the compressed data is damaged");
}

gltf_buffer stn_gltf_meshopt_decode(gltf_model *model, gltf_value extension, gltf_bytes packed) {
    meshopt_layout layout = read_layout(model, extension);
    uint64_t size = (uint64_t)layout.count * layout.stride;
    if (!gltf_ok(model) || !stn_gltf_charge(model, extension, size / sizeof(float)))
        return (gltf_buffer){0};
    void *bytes = stn_gltf_allocated(
        model, stn_allocate(&model->desc.allocator, layout.count, layout.stride));
    if (!bytes)
        return (gltf_buffer){0};
    if (decode(layout, packed, bytes) != 0) {
        refuse_stream(model, extension, layout.mode, packed.bytes[0]);
        stn_release(&model->desc.allocator, bytes);
        return (gltf_buffer){0};
    }
    undo_filter(layout, bytes);
    return (gltf_buffer){{bytes, (size_t)size}, bytes};
}

#else

gltf_buffer stn_gltf_meshopt_decode(gltf_model *model, gltf_value extension, gltf_bytes packed) {
    (void)packed;
    stn_gltf_refuse(model, STANCE_UNSUPPORTED, &extension,
                    "Stance was built without meshoptimizer; export with no compression");
    return (gltf_buffer){0};
}

#endif
