#include "import/gltf/materials.h"

#include "base/maths.h"
#include "import/gltf/accessor.h"
#include "import/gltf/buffers.h"
#include "import/gltf/uri.h"

#include <stdio.h>
#include <string.h>

/* A model is still worth drawing without a picture, so only a lack of memory refuses it here. */
static int load_image(gltf_mesh_reader *reader, gltf_value image) {
    gltf_model *model = reader->model;
    gltf_buffer source = {0};
    if (stn_gltf_text_or(model, image, "uri", NULL))
        source = stn_gltf_fetch(model, stn_gltf_member(image, "uri"));
    else
        source.content = stn_gltf_view_bytes(
            model, stn_gltf_follow(model, stn_gltf_member(image, "bufferView"), "bufferViews"));
    /* Images can share one buffer view. */
    stn_gltf_charge(model, image, source.content.size / sizeof(float));
    void *bytes = source.content.size > 0 ? gltf_keep(reader, source.content.size, 1) : NULL;
    if (bytes) {
        memcpy(bytes, source.content.bytes, source.content.size);
        reader->images[reader->store->set.image_count++] =
            (stance_image){bytes, source.content.size};
    }
    stn_release(&model->desc.allocator, source.owned);
    if (model->status != STANCE_TOO_LARGE)
        stn_gltf_forgive(model, "the image is left out");
    return bytes ? reader->store->set.image_count : -1;
}

static int find_image(gltf_mesh_reader *reader, gltf_value texture_use) {
    gltf_model *model = reader->model;
    gltf_value texture = stn_gltf_follow(model, stn_gltf_member(texture_use, "index"), "textures");
    gltf_value source = stn_gltf_member(texture, "source");
    gltf_value image = source.json ? stn_gltf_follow(model, source, "images") : source;
    if (!image.json)
        return -1;
    int *number = &reader->image_numbers[gltf_position(image)];
    if (*number == 0)
        *number = load_image(reader, image);
    return *number < 0 ? -1 : *number - 1;
}

/* Quantised UVs mean nothing until KHR_texture_transform is applied to them. */
static const float *read_uvs(gltf_mesh_reader *reader, gltf_value attributes,
                             gltf_value texture_use, size_t count) {
    gltf_model *model = reader->model;
    gltf_value transform =
        stn_gltf_member(stn_gltf_member(texture_use, "extensions"), "KHR_texture_transform");
    uint32_t set = stn_gltf_whole_or(model, transform, "texCoord",
                                     stn_gltf_whole_or(model, texture_use, "texCoord", 0));
    char name[32];
    (void)snprintf(name, sizeof name, "TEXCOORD_%u", set);
    gltf_value reference = stn_gltf_member(attributes, name);
    if (!reference.json)
        return NULL;
    float offset[2] = {0, 0};
    float scale[2] = {1, 1};
    stn_gltf_numbers(model, transform, "offset", offset, 2);
    stn_gltf_numbers(model, transform, "scale", scale, 2);
    double angle = json_real_value(stn_gltf_member(transform, "rotation").json);
    float cosine = (float)stn_cos(angle);
    float sine = (float)stn_sin(angle);
    float *uvs = stn_gltf_read_accessor(
        model, reference,
        &(gltf_request){.width = 2, .count = count, .arena = &reader->store->arena});
    for (size_t i = 0; uvs && i < count; i++) {
        float u = uvs[2 * i] * scale[0];
        float v = uvs[2 * i + 1] * scale[1];
        uvs[2 * i] = offset[0] + cosine * u + sine * v;
        uvs[2 * i + 1] = offset[1] - sine * u + cosine * v;
    }
    return uvs;
}

static const float *read_vertex_colors(gltf_mesh_reader *reader, gltf_value reference,
                                       size_t count) {
    gltf_model *model = reader->model;
    const char *type =
        stn_gltf_text_or(model, stn_gltf_follow(model, reference, "accessors"), "type", "");
    size_t width = strcmp(type, "VEC3") == 0 ? 3 : 4;
    const float *given =
        stn_gltf_read_accessor(model, reference, &(gltf_request){.width = width, .count = count});
    float *colors = gltf_keep(reader, count, 4 * sizeof *colors);
    for (size_t i = 0; given && colors && i < 4 * count; i++)
        colors[i] = i % 4 < width ? given[i / 4 * width + i % 4] : 1;
    return colors;
}

void stn_gltf_read_material(gltf_mesh_reader *reader, gltf_value primitive, stance_mesh *mesh) {
    gltf_model *model = reader->model;
    gltf_value attributes = stn_gltf_member(primitive, "attributes");
    gltf_value colors = stn_gltf_member(attributes, "COLOR_0");
    if (colors.json)
        mesh->colors = read_vertex_colors(reader, colors, (size_t)mesh->vertex_count);
    gltf_value material = stn_gltf_member(primitive, "material");
    if (!material.json)
        return;
    material = stn_gltf_follow(model, material, "materials");
    gltf_value surface = stn_gltf_object(model, material, "pbrMetallicRoughness");
    gltf_value glossy = stn_gltf_member(stn_gltf_member(material, "extensions"),
                                        "KHR_materials_pbrSpecularGlossiness");
    if (!stn_gltf_numbers(model, surface, "baseColorFactor", mesh->color, 4))
        stn_gltf_numbers(model, glossy, "diffuseFactor", mesh->color, 4);
    gltf_value texture_use = stn_gltf_object(model, surface, "baseColorTexture");
    if (!texture_use.json)
        texture_use = stn_gltf_object(model, glossy, "diffuseTexture");
    int image = texture_use.json ? find_image(reader, texture_use) : -1;
    if (image >= 0)
        mesh->uvs = read_uvs(reader, attributes, texture_use, (size_t)mesh->vertex_count);
    mesh->image = mesh->uvs ? image : -1;
}
