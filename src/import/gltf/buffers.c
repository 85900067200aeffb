#include "import/gltf/buffers.h"

#include "import/gltf/extensions.h"
#include "import/gltf/meshopt.h"
#include "import/gltf/uri.h"

bool stn_gltf_list_buffers(gltf_model *model) {
    gltf_value list = stn_gltf_array(model, model->root, "buffers");
    model->buffers = stn_gltf_allocated(
        model, stn_allocate(&model->desc.allocator, gltf_count(list), sizeof *model->buffers));
    model->buffer_count = model->buffers ? gltf_count(list) : 0;
    for (size_t i = 0; i < model->buffer_count && gltf_ok(model); i++) {
        gltf_value entry = stn_gltf_entry(model, list, i);
        if (stn_gltf_text_or(model, entry, "uri", NULL))
            stn_gltf_check_uri(model, stn_gltf_member(entry, "uri"));
    }
    return gltf_ok(model);
}

static gltf_bytes buffer_bytes(gltf_model *model, gltf_value reference) {
    gltf_value entry = stn_gltf_follow(model, reference, "buffers");
    gltf_value length_place = stn_gltf_member(entry, "byteLength");
    size_t length = stn_gltf_whole(model, length_place, 0, UINT32_MAX);
    if (!stn_gltf_check_extensions(model, entry))
        return (gltf_bytes){0};
    gltf_buffer *buffer = &model->buffers[gltf_position(entry)];
    gltf_value uri = stn_gltf_member(entry, "uri");
    if (!uri.json && buffer == model->buffers && model->binary_chunk.bytes)
        buffer->content = model->binary_chunk;
    else if (!uri.json)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &entry, "has no uri, and no GLB chunk holds it");
    else if (!buffer->owned)
        *buffer = stn_gltf_fetch(model, uri);
    if (buffer->content.size < length)
        stn_gltf_refuse(
            model, STANCE_BAD_FILE, &length_place, "%s is cut short: it has %zu of its %zu bytes",
            uri.json && !stn_gltf_is_data_uri(uri) ? json_string_value(uri.json) : "the buffer",
            buffer->content.size, length);
    return (gltf_bytes){buffer->content.bytes, length};
}

/* `view` is a buffer view, or the extension that says where its compressed bytes are. */
static gltf_bytes stored_bytes(gltf_model *model, gltf_value view) {
    size_t offset = stn_gltf_whole_or(model, view, "byteOffset", 0);
    size_t length = stn_gltf_whole(model, stn_gltf_member(view, "byteLength"), 1, UINT32_MAX);
    gltf_bytes buffer = buffer_bytes(model, stn_gltf_member(view, "buffer"));
    if ((uint64_t)offset + length > buffer.size)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &view,
                        "byteOffset %zu and byteLength %zu run past the buffer's %zu bytes", offset,
                        length, buffer.size);
    return gltf_ok(model) ? (gltf_bytes){buffer.bytes + offset, length} : (gltf_bytes){0};
}

static gltf_bytes decompressed_bytes(gltf_model *model, gltf_value view, gltf_value extension) {
    if (!model->views) {
        size_t count = gltf_count(stn_gltf_member(model->root, "bufferViews"));
        model->views = stn_gltf_allocated(
            model, stn_allocate(&model->desc.allocator, count, sizeof *model->views));
        if (!model->views)
            return (gltf_bytes){0};
        model->view_count = count;
    }
    gltf_buffer *kept = &model->views[gltf_position(view)];
    if (!kept->owned)
        *kept = stn_gltf_meshopt_decode(model, extension, stored_bytes(model, extension));
    return kept->content;
}

gltf_bytes stn_gltf_view_bytes(gltf_model *model, gltf_value view) {
    if (!stn_gltf_check_extensions(model, view))
        return (gltf_bytes){0};
    /* Never the fallback: gltfpack writes one that still needs its filter undone. */
    gltf_value extension = stn_gltf_meshopt_of(view);
    return extension.json ? decompressed_bytes(model, view, extension) : stored_bytes(model, view);
}
