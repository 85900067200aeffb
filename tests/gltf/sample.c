#include "gltf/sample.h"

#include <math.h>

static json_t *parse(const char *text) {
    char *quoted = strdup(text);
    for (char *quote = strchr(quoted, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    json_t *json = json_loads(quoted, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    free(quoted);
    if (!json)
        fail_msg("not JSON: %s", text);
    return json;
}

static void set_below(json_t *parent, const char *path, json_t *value) {
    size_t length = strcspn(path, "/");
    const char *key = test_format("%.*s", (int)length, path);
    size_t index = *key == '+' ? json_array_size(parent) : strtoul(key, NULL, 10);
    json_t *old =
        json_is_array(parent) ? json_array_get(parent, index) : json_object_get(parent, key);
    const char *rest = path[length] ? path + length + 1 : NULL;
    json_t *child = value;
    if (rest && old)
        child = json_incref(old);
    else if (rest)
        child = strchr("+0", *rest) ? json_array() : json_object();
    if (rest)
        set_below(child, rest, value);
    if (json_is_object(parent))
        assert_false(child ? json_object_set_new(parent, key, child)
                           : json_object_del(parent, key));
    else if (!child)
        assert_false(json_array_remove(parent, index));
    else
        assert_false(old ? json_array_set_new(parent, index, child)
                         : json_array_append_new(parent, child));
}

void sample_set(sample *model, const char *path, const char *json) {
    set_below(model->json, path, json ? parse(json) : NULL);
}

sample sample_empty(void) {
    return (sample){.json = parse("{'asset': {'version': '2.0'}}")};
}

void sample_release(sample *model) {
    json_decref(model->json);
    stn_writer_release(&model->buffer);
}

static size_t size_of(int type) {
    if (type <= UNSIGNED_BYTE)
        return 1;
    return type <= UNSIGNED_SHORT ? 2 : 4;
}

static void write_number(stn_writer *buffer, double *number, accessor_form form) {
    static const double largest[] = {127, 255, 32767, 65535};
    if (form.type == FLOAT) {
        *number = (float)*number;
        stn_write_float(buffer, (float)*number);
        return;
    }
    double unit = form.normalised ? largest[form.type - BYTE] : 1;
    int64_t whole = llround(*number * unit);
    *number = (double)whole / unit;
    for (size_t i = 0; i < size_of(form.type); i++)
        stn_write_bytes(buffer, &(uint8_t){(uint8_t)((uint64_t)whole >> (8 * i))}, 1);
}

static void pad(stn_writer *writer, const char *filler) {
    stn_write_bytes(writer, filler, -writer->size % 4);
}

/* Writes every `step`th element into a new view, and returns the JSON members that point at it. */
static const char *add_view(sample *model, double *numbers, size_t count, size_t width, size_t step,
                            accessor_form form) {
    size_t start = model->buffer.size;
    for (size_t i = 0; i < count; i += step) {
        stn_write_bytes(&model->buffer, "\xff\xff\xff\xff", form.strided ? 4 : 0);
        for (size_t j = 0; j < width; j++)
            write_number(&model->buffer, &numbers[i * width + j], form);
        if (form.strided)
            pad(&model->buffer, "\xff\xff\xff");
    }
    size_t length = model->buffer.size - start;
    pad(&model->buffer, "\0\0\0");
    sample_set(model, "buffers/0/byteLength", test_format("%zu", model->buffer.size));
    sample_set(model, "bufferViews/+",
               test_format("{'buffer': 0, 'byteOffset': %zu, 'byteLength': %zu%s}", start, length,
                           form.strided ? test_format(", 'byteStride': %zu", length / count) : ""));
    return test_format("'bufferView': %zu, 'byteOffset': %d",
                       json_array_size(json_object_get(model->json, "bufferViews")) - 1,
                       form.strided ? 4 : 0);
}

static const char *add_sparse(sample *model, double *numbers, size_t count, size_t width,
                              accessor_form form) {
    size_t step = form.no_view ? 1 : 3;
    double *indices = calloc(count, sizeof *indices);
    for (size_t i = 0; i < count; i++)
        indices[i] = (double)i;
    int smallest = count < 256 ? UNSIGNED_BYTE : UNSIGNED_SHORT;
    int type = count % 2 ? UNSIGNED_INT : smallest;
    const char *places = add_view(model, indices, count, 1, step, (accessor_form){.type = type});
    free(indices);
    form.strided = false;
    const char *values = add_view(model, numbers, count, width, step, form);
    return test_format(
        ", 'sparse': {'count': %zu, 'indices': {%s, 'componentType': %d}, 'values': {%s}}",
        (count + step - 1) / step, places, type, values);
}

int sample_add(sample *model, double *numbers, size_t count, size_t width, accessor_form form) {
    static const char *const types[] = {"MAT4", "SCALAR", "VEC2", "VEC3", "VEC4"};
    form.type = form.type ? form.type : FLOAT;
    const char *sparse =
        form.sparse || form.no_view ? add_sparse(model, numbers, count, width, form) : "";
    const char *view = "'name': 'no view'";
    if (!form.no_view) {
        double *dense = calloc(count * width, sizeof *dense);
        for (size_t i = 0; i < count * width; i++)
            dense[i] = form.sparse && i / width % 3 == 0 ? 0 : numbers[i];
        view = add_view(model, dense, count, width, 1, form);
        for (size_t i = 0; i < count * width; i++)
            numbers[i] = form.sparse && i / width % 3 == 0 ? numbers[i] : dense[i];
        free(dense);
    }
    sample_set(
        model, "accessors/+",
        test_format("{%s, 'componentType': %d, 'normalized': %s, 'count': %zu, 'type': '%s'%s}",
                    view, form.type, form.normalised ? "true" : "false", count, types[width % 16],
                    sparse));
    return (int)json_array_size(json_object_get(model->json, "accessors")) - 1;
}

sample sample_leg(void) {
    sample model = {
        .json = parse(
            "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0, 2]}],"
            " 'nodes': [{'name': 'hip', 'children': [1], 'translation': [0, 1, 0]},"
            "           {'name': 'knee', 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-0.5,0,1]},"
            "           {'name': 'body', 'mesh': 0, 'skin': 0}],"
            " 'skins': [{'name': 'leg', 'joints': [1, 0], 'inverseBindMatrices': 4}],"
            " 'meshes': [{'weights': [0.25], 'primitives': [{'indices': 6, 'material': 0, "
            "'targets': [{'POSITION': 5}],"
            "   'attributes': {'POSITION': 5, 'JOINTS_0': 7, 'WEIGHTS_0': 8, 'TEXCOORD_0': 9}}]}],"
            " 'materials': [{'pbrMetallicRoughness': {'baseColorFactor': [1, 0.5, 0, 1], "
            "'baseColorTexture': {'index': 0}}}],"
            " 'textures': [{'source': 0}], 'images': [{'uri': 'data:image/png;base64,UE5H'}],"
            " 'animations': [{'name': 'Kick', 'extras': {'markers': [{'name': 'hit', 'time': "
            "0.5}]},"
            "   'samplers': [{'input': 0, 'output': 1}, {'input': 0, 'output': 2, 'interpolation': "
            "'STEP'}, {'input': 0, 'output': 3}],"
            "   'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'rotation'}},"
            "                {'sampler': 1, 'target': {'node': 0, 'path': 'translation'}},"
            "                {'sampler': 2, 'target': {'node': 2, 'path': 'weights'}}]}]}")};
    accessor_form floats = {0};
    sample_add(&model, (double[]){0, 1}, 2, 1, floats);
    sample_add(&model, (double[]){0, 0, 0, 1, 1, 0, 0, 0}, 2, 4, floats);
    sample_add(&model, (double[]){0, 2, 0, 0, 3, 0}, 2, 3, (accessor_form){.sparse = true});
    sample_add(&model, (double[]){0, 1}, 2, 1, floats);
    sample_add(&model,
               (double[32]){1, [5] = 1, [10] = 1, [13] = -0.5, [15] = 1,
                            1, [21] = 1, [26] = 1, [29] = -1, [31] = 1},
               2, 16, floats);
    sample_add(&model, (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 3, 3,
               (accessor_form){.strided = true});
    sample_add(&model, (double[]){1, 2, 0}, 3, 1, (accessor_form){.type = UNSIGNED_SHORT});
    sample_add(&model, (double[12]){0, 1, 99, 0, 1}, 3, 4, (accessor_form){.type = UNSIGNED_BYTE});
    sample_add(&model, (double[12]){1, 3, 0, 0, 1}, 3, 4, floats);
    sample_add(&model, (double[]){0, 0, 1, 0, 0, 1}, 3, 2,
               (accessor_form){.type = UNSIGNED_SHORT, .normalised = true});
    return model;
}

stn_writer sample_glb(const sample *model) {
    char *text = json_dumps(model->json, JSON_COMPACT);
    uint32_t text_size = (uint32_t)(strlen(text) + 3) / 4 * 4;
    stn_writer glb = {0};
    stn_write_bytes(&glb, "glTF\2\0\0\0", 8);
    stn_write_u32(&glb, 28 + text_size + (uint32_t)model->buffer.size);
    stn_write_u32(&glb, text_size);
    stn_write_bytes(&glb, "JSON", 4);
    stn_write_bytes(&glb, text, strlen(text));
    pad(&glb, "   ");
    stn_write_u32(&glb, (uint32_t)model->buffer.size);
    stn_write_bytes(&glb, "BIN", 4);
    stn_write_bytes(&glb, model->buffer.bytes, model->buffer.size);
    free(text);
    return glb;
}

const char *sample_save(sample *model, const char *name, const char *buffer_name, const char *uri) {
    if (buffer_name)
        test_scratch_bytes(buffer_name, model->buffer.bytes, model->buffer.size);
    if (uri)
        sample_set(model, "buffers/0/uri", test_format("'%s'", uri));
    const char *path = test_scratch_path(test_format("%s.gltf", name));
    assert_false(json_dump_file(model->json, path, JSON_INDENT(1)));
    return path;
}

void sample_embed_buffer(sample *model) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t size = model->buffer.size;
    char *text = calloc(size / 3 + 2, 4);
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = at; i < at + 3; i++)
            bits = bits << 8 | (i < size ? model->buffer.bytes[i] : 0);
        for (size_t i = 0; i < 4; i++)
            text[at / 3 * 4 + i] = (char)(at + i > size ? '=' : digits[bits >> (18 - 6 * i) & 63]);
    }
    sample_set(model, "buffers/0/uri",
               test_format("'data:application/octet-stream;base64,%s'", text));
    free(text);
}

static void *load(const sample *model, bool meshes) {
    stn_writer glb = sample_glb(model);
    stance_gltf_desc desc = {.bytes = glb.bytes, .size = glb.size};
    void *loaded = meshes ? (void *)stance_gltf_load_meshes("leg.glb", &desc)
                          : stance_gltf_load("leg.glb", &desc);
    stn_writer_release(&glb);
    assert_string_equal(stance_last_error(), "");
    assert_non_null(loaded);
    return loaded;
}

stance_rig *sample_load(const sample *model) {
    return load(model, false);
}

stance_mesh_set *sample_load_meshes(const sample *model) {
    return load(model, true);
}

stance_status try_bytes(const void *bytes, size_t size, bool meshes) {
    /* An exact copy, so that a sanitizer sees any read past the end. */
    void *copy = memcpy(malloc(size + (size == 0)), bytes, size);
    test_memory memory = {0};
    test_faults faults = {0};
    stance_status status = STANCE_DEFERRED;
    stance_gltf_desc desc = {copy,
                             size,
                             .status = &status,
                             .allocator = test_allocator(&memory),
                             .on_fault = test_on_fault,
                             .fault_data = &faults};
    stance_mesh_set *set = meshes ? stance_gltf_load_meshes("leg.glb", &desc) : NULL;
    stance_rig *rig = meshes ? NULL : stance_gltf_load("leg.glb", &desc);
    assert_int_equal(rig || set, status == STANCE_OK);
    if (status != STANCE_OK)
        assert_contains(stance_last_error(), "leg.glb:");
    stance_mesh_set_destroy(set);
    stance_rig_destroy(rig);
    free(copy);
    assert_string_equal(faults.message, "");
    assert_int_equal(memory.live_blocks, 0);
    return status;
}

stance_status sample_try(const sample *model, bool meshes) {
    stn_writer glb = sample_glb(model);
    stance_status status = try_bytes(glb.bytes, glb.size, meshes);
    stn_writer_release(&glb);
    return status;
}
