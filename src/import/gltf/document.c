#include "import/gltf/document.h"

#include "base/bytes.h"
#include "base/file.h"
#include "import/gltf/buffers.h"
#include "import/gltf/extensions.h"

#include <string.h>

enum { GLB_JSON_CHUNK = 0x4e4f534a, GLB_BINARY_CHUNK = 0x004e4942, GLB_HEADER_SIZE = 12 };

static bool starts_with(gltf_bytes bytes, const char *start) {
    return bytes.size >= strlen(start) && memcmp(bytes.bytes, start, strlen(start)) == 0;
}

static bool unpack_glb(gltf_model *model, gltf_bytes file, gltf_bytes *text) {
    stn_reader reader = {.bytes = file.bytes, .size = file.size, .at = 4};
    uint32_t version = stn_read_u32(&reader);
    uint32_t length = stn_read_u32(&reader);
    if (reader.failed)
        return gltf_damaged(model, NULL, "the file is cut short inside its header");
    if (version != 2)
        return stn_gltf_refuse(model, STANCE_UNSUPPORTED, NULL,
                               "this is GLB version %u, and only 2 is supported", version);
    if (length > file.size)
        return gltf_damaged(model, NULL, "the file is cut short: it has %zu of its %u bytes",
                            file.size, length);
    if (length <= GLB_HEADER_SIZE)
        return gltf_damaged(model, NULL, "the header gives a length of only %u bytes", length);
    reader.size = length;
    for (int index = 0; index < 2 && reader.at < reader.size; index++) {
        uint32_t size = stn_read_u32(&reader);
        uint32_t type = stn_read_u32(&reader);
        gltf_bytes chunk = {stn_read_bytes(&reader, size), size};
        if (reader.failed)
            return gltf_damaged(model, NULL, "chunk %d runs past the end of the file", index);
        if (index == 0 && type != GLB_JSON_CHUNK)
            return gltf_damaged(model, NULL, "the first chunk is not JSON");
        if (index == 0)
            *text = chunk;
        else if (type == GLB_BINARY_CHUNK)
            model->binary_chunk = chunk;
    }
    return true;
}

/* Jansson needs a hundred bytes or more for a value that takes two in the file. */
static size_t count_json_values(gltf_bytes text) {
    size_t count = 0;
    bool quoted = false;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.bytes[at];
        if (byte == '"')
            quoted = !quoted;
        else if (quoted)
            at += byte == '\\';
        else
            count += byte == ',' || byte == '[' || byte == '{';
    }
    return count;
}

static bool check_text(gltf_model *model, gltf_bytes text) {
    if (text.size == 0)
        return gltf_damaged(model, NULL, "the file is empty");
    if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff") ||
        (text.size > 1 && (text.bytes[0] ^ text.bytes[1]) == '{' && memchr(text.bytes, 0, 2)))
        return gltf_damaged(model, NULL, "the file is UTF-16; save it as UTF-8, as glTF requires");
    if (starts_with(text, "version https://git-lfs"))
        return gltf_damaged(model, NULL,
                            "this is a Git LFS pointer and not the model; run \"git lfs pull\"");
    size_t first = 0;
    while (first + 1 < text.size && text.bytes[first] <= ' ')
        first++;
    if (text.bytes[first] != '{')
        return gltf_damaged(model, NULL,
                            "this is not a glTF file, which would start with \"{\" or \"glTF\"");
    if (count_json_values(text) > GLTF_MOST_JSON_VALUES)
        return stn_gltf_refuse(model, STANCE_TOO_LARGE, NULL, "the JSON has more than %d values",
                               GLTF_MOST_JSON_VALUES);
    return true;
}

static bool refuse_json(gltf_model *model, const json_error_t *error, size_t size) {
    enum json_error_code code = json_error_code(error);
    if (code == json_error_out_of_memory || error->text[0] == '\0')
        return stn_gltf_allocated(model, NULL) != NULL;
    bool cut = code == json_error_premature_end_of_input ||
               ((size_t)error->position >= size && code != json_error_end_of_input_expected &&
                !strstr(error->text, "'}'"));
    const char *cause = "the JSON is not valid";
    if (cut)
        cause = "the file is cut short";
    else if (code == json_error_invalid_utf8)
        cause = "the text is not UTF-8, as glTF requires";
    model->status = code == json_error_stack_overflow ? STANCE_TOO_LARGE : STANCE_BAD_FILE;
    stn_set_error("%s:%d:%d: %s (%s)", model->path ? model->path : "glTF", error->line,
                  error->column, cause, error->text);
    return false;
}

/* Where the first \u0000 at or after `at` starts, or the text's size. */
static size_t find_escaped_nul(gltf_bytes text, size_t at) {
    for (; at < text.size; at += text.bytes[at] == '\\' ? 2 : 1)
        if (text.bytes[at] == '\\' &&
            starts_with((gltf_bytes){text.bytes + at, text.size - at}, "\\u0000"))
            return at;
    return text.size;
}

/* A C string would end at a NUL, so that two names could become one. */
static bool replace_escaped_nuls(gltf_model *model, gltf_bytes *text) {
    static const char replacement[6] = {'\\', 'u', 'f', 'f', 'f', 'd'};
    size_t first = find_escaped_nul(*text, 0);
    if (first == text->size)
        return true;
    uint8_t *copy = stn_gltf_scratch(model, text->size, 1);
    if (!copy)
        return false;
    text->bytes = memcpy(copy, text->bytes, text->size);
    for (size_t at = first; at < text->size; at = find_escaped_nul(*text, at))
        memcpy(copy + at, replacement, sizeof replacement);
    size_t line = 1;
    for (size_t at = 0; at < first; at++)
        line += copy[at] == '\n';
    stn_gltf_warn(model, NULL,
                  "a string on line %zu of the JSON holds a NUL (\\u0000); each is read as U+FFFD",
                  line);
    return true;
}

static bool parse_text(gltf_model *model, gltf_bytes text) {
    if (starts_with(text, "\xef\xbb\xbf"))
        text = (gltf_bytes){text.bytes + 3, text.size - 3};
    /* Some exporters pad with zeros, and some editors end a file with Ctrl-Z. */
    while (text.size > 0 && text.bytes[text.size - 1] <= ' ')
        text.size--;
    if (!check_text(model, text) || !replace_escaped_nuls(model, &text))
        return false;
    json_error_t error;
    model->root.json =
        json_loadb((const char *)text.bytes, text.size, JSON_DECODE_INT_AS_REAL, &error);
    return model->root.json || refuse_json(model, &error, text.size);
}

static bool check_version(gltf_model *model) {
    gltf_value asset = stn_gltf_object(model, model->root, "asset");
    if (!asset.json)
        return gltf_damaged(model, &asset, "is missing, so this JSON is not glTF");
    gltf_value place = stn_gltf_member(asset, "version");
    const char *version = stn_gltf_text_or(model, asset, "version", "");
    if (!place.json)
        return gltf_damaged(model, &place, "is missing");
    if (version[0] == '2' && (version[1] == '.' || version[1] == '\0')) {
        place = stn_gltf_member(asset, "minVersion");
        version = stn_gltf_text_or(model, asset, "minVersion", "2.0");
        if (strcmp(version, "2.0") == 0)
            return gltf_ok(model);
    }
    return stn_gltf_refuse(model, STANCE_UNSUPPORTED, &place,
                           "this is glTF %s, and only 2.0 is supported", version);
}

static bool read_model_file(gltf_model *model, gltf_bytes *file) {
    if (model->desc.bytes) {
        *file = (gltf_bytes){model->desc.bytes, model->desc.size};
        return file->size <= GLTF_MOST_BYTES ||
               stn_gltf_refuse(model, STANCE_TOO_LARGE, NULL,
                               "the file is larger than the limit of %d MiB",
                               GLTF_MOST_BYTES >> 20);
    }
    stn_faults faults = {model->desc.on_fault, model->desc.fault_data};
    stance_result result = model->path ? stn_file_read(&model->desc.allocator, model->path,
                                                       GLTF_MOST_BYTES, &model->file, &file->size)
                                       : stn_fault(&faults, STANCE_BAD_ARGUMENT,
                                                   "a glTF model needs a path or its bytes");
    file->bytes = (const uint8_t *)model->file;
    model->status = result.status;
    return result.ok;
}

bool stn_gltf_open(gltf_model *model, const char *path, const stance_gltf_desc *desc) {
    *model = (gltf_model){.path = path, .desc = desc ? *desc : (stance_gltf_desc){0}};
    gltf_bytes file = {0};
    if (!read_model_file(model, &file))
        return false;
    model->bytes_read = file.size;
    gltf_bytes text = file;
    return (!starts_with(file, "glTF") || unpack_glb(model, file, &text)) &&
           parse_text(model, text) && check_version(model) && stn_gltf_list_required(model) &&
           stn_gltf_list_buffers(model);
}

void stn_gltf_close(gltf_model *model) {
    stn_gltf_warn_of_extensions(model);
    const stance_allocator *allocator = &model->desc.allocator;
    for (size_t i = 0; i < model->buffer_count; i++)
        stn_release(allocator, model->buffers[i].owned);
    for (size_t i = 0; i < model->view_count; i++)
        stn_release(allocator, model->views[i].owned);
    stn_release(allocator, model->views);
    stn_release(allocator, model->buffers);
    stn_release(allocator, model->file);
    stn_arena_release(&model->scratch, allocator);
    json_decref(model->root.json);
    json_decref(model->required);
    if (model->desc.status)
        *model->desc.status = model->status;
    if (gltf_ok(model))
        stn_clear_error();
}
