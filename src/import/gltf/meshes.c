#include "import/gltf/meshes.h"

#include "import/gltf/accessor.h"
#include "import/gltf/extensions.h"
#include "import/gltf/materials.h"
#include "import/gltf/nodes.h"
#include "import/gltf/normals.h"

#include <string.h>

enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN };

static stance_vec3 *read_vectors(gltf_mesh_reader *reader, gltf_value reference, int *count) {
    gltf_request request = {.width = 3, .count = (size_t)*count, .arena = &reader->store->arena};
    stance_vec3 *vectors = stn_gltf_read_accessor(reader->model, reference, &request);
    *count = vectors ? (int)request.count : 0;
    return vectors;
}

/* Which of a primitive's listed vertices is this corner of this triangle. */
static size_t listed_corner(uint32_t mode, size_t triangle, size_t corner) {
    bool reversed = triangle % 2 == 1; /* every other triangle of a strip is wound backwards */
    if (mode == MODE_STRIP)
        return triangle + (reversed && corner > 0 ? 3 - corner : corner);
    if (mode == MODE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    return 3 * triangle + corner;
}

static bool read_triangles(gltf_mesh_reader *reader, gltf_value primitive, uint32_t mode,
                           stance_mesh *mesh) {
    gltf_model *model = reader->model;
    gltf_value reference = stn_gltf_member(primitive, "indices");
    gltf_request request = {.kind = GLTF_INDICES, .width = 1};
    const uint32_t *listed =
        reference.json ? stn_gltf_read_accessor(model, reference, &request) : NULL;
    size_t count = listed ? request.count : (size_t)mesh->vertex_count;
    size_t triangles = mode == MODE_TRIANGLES || count < 3 ? count / 3 : count - 2;
    uint32_t *indices = gltf_keep(reader, triangles, 3 * sizeof *indices);
    if (!indices)
        return false;
    for (size_t i = 0; i < 3 * triangles; i++) {
        size_t at = listed_corner(mode, i / 3, i % 3);
        indices[i] = listed ? listed[at] : (uint32_t)at;
        if (indices[i] >= (uint32_t)mesh->vertex_count)
            return gltf_damaged(model, &reference, "index %zu is %u, but there are %d vertices", at,
                                indices[i], mesh->vertex_count);
    }
    mesh->index_count = (int)(3 * triangles);
    mesh->indices = indices;
    return true;
}

static void read_influences(gltf_mesh_reader *reader, gltf_value attributes, gltf_value skin,
                            stance_mesh *mesh) {
    gltf_model *model = reader->model;
    size_t count = (size_t)mesh->vertex_count;
    size_t joint_count = gltf_count(stn_gltf_array(model, skin, "joints"));
    gltf_value reference = stn_gltf_member(attributes, "JOINTS_0");
    const uint32_t *given = stn_gltf_read_accessor(
        model, reference, &(gltf_request){.kind = GLTF_INDICES, .width = 4, .count = count});
    float *weights = stn_gltf_read_accessor(
        model, stn_gltf_member(attributes, "WEIGHTS_0"),
        &(gltf_request){.width = 4, .count = count, .arena = &reader->store->arena});
    uint16_t *joints = gltf_keep(reader, count, 4 * sizeof *joints);
    for (size_t first = 0; given && weights && joints && first < 4 * count; first += 4) {
        double sum = 0;
        for (size_t i = first; i < first + 4; i++) {
            weights[i] = weights[i] > 0 ? weights[i] : 0;
            sum += weights[i];
            /* An unused slot may hold anything. */
            uint32_t joint = weights[i] > 0 ? given[i] : 0;
            if (joint >= joint_count || joint > UINT16_MAX)
                stn_gltf_refuse(model, STANCE_BAD_FILE, &reference,
                                "vertex %zu uses joint %u, but its skin has %zu", i / 4, joint,
                                joint_count);
            joints[i] = (uint16_t)joint;
        }
        for (size_t i = first; i < first + 4; i++)
            weights[i] = (float)(sum > 0 ? weights[i] / sum : i == first);
    }
    mesh->skin = (int)gltf_position(skin);
    mesh->joints = joints;
    mesh->weights = weights;
}

static const stance_vec3 *read_morph_offsets(gltf_mesh_reader *reader, gltf_value targets,
                                             const char *attribute, size_t count) {
    gltf_model *model = reader->model;
    if (!stn_gltf_charge(model, targets, (uint64_t)gltf_count(targets) * count * 3))
        return NULL;
    stance_vec3 *offsets = gltf_keep(reader, gltf_count(targets) * count, sizeof *offsets);
    for (size_t i = 0; offsets && i < gltf_count(targets); i++) {
        gltf_value reference = stn_gltf_member(stn_gltf_entry(model, targets, i), attribute);
        const float *given =
            reference.json ? stn_gltf_read_accessor(model, reference,
                                                    &(gltf_request){.width = 3, .count = count})
                           : NULL;
        if (given)
            memcpy(offsets + i * count, given, count * sizeof *offsets);
    }
    return offsets;
}

static void read_morph_targets(gltf_mesh_reader *reader, gltf_value primitive, int count,
                               stance_mesh *mesh) {
    gltf_value targets = stn_gltf_array(reader->model, primitive, "targets");
    if (gltf_count(targets) == 0)
        return;
    if (gltf_count(targets) != (size_t)count)
        stn_gltf_refuse(reader->model, STANCE_BAD_FILE, &targets,
                        "there are %zu, but the mesh has %d", gltf_count(targets), count);
    mesh->morph_count = count;
    mesh->morph_positions =
        read_morph_offsets(reader, targets, "POSITION", (size_t)mesh->vertex_count);
    mesh->morph_normals = read_morph_offsets(reader, targets, "NORMAL", (size_t)mesh->vertex_count);
}

/* False for points and lines, and on a refusal. */
static bool read_primitive(gltf_mesh_reader *reader, gltf_value node, gltf_value primitive,
                           int morph_count, stance_mesh *mesh) {
    gltf_model *model = reader->model;
    gltf_value attributes = stn_gltf_object(model, primitive, "attributes");
    gltf_value positions = stn_gltf_member(attributes, "POSITION");
    uint32_t mode = stn_gltf_whole_or(model, primitive, "mode", MODE_TRIANGLES);
    if (mode < MODE_TRIANGLES || mode > MODE_FAN || !positions.json)
        return false;
    stn_gltf_check_extensions(model, primitive);
    *mesh = (stance_mesh){
        .joint = (int)gltf_position(node), .skin = -1, .color = {1, 1, 1, 1}, .image = -1};
    mesh->positions = read_vectors(reader, positions, &mesh->vertex_count);
    if (!mesh->positions || !read_triangles(reader, primitive, mode, mesh))
        return false;
    gltf_value normals = stn_gltf_member(attributes, "NORMAL");
    if (normals.json)
        mesh->normals = read_vectors(reader, normals, &mesh->vertex_count);
    gltf_value skin = stn_gltf_member(node, "skin");
    if (skin.json && stn_gltf_member(attributes, "JOINTS_0").json)
        read_influences(reader, attributes, stn_gltf_follow(model, skin, "skins"), mesh);
    stn_gltf_read_material(reader, primitive, mesh);
    read_morph_targets(reader, primitive, morph_count, mesh);
    if (!normals.json && gltf_ok(model))
        stn_gltf_make_flat_normals(reader, primitive, mesh);
    return gltf_ok(model);
}

/* With no scene, every node is shown. */
static bool *find_shown_nodes(gltf_mesh_reader *reader, gltf_value nodes) {
    gltf_model *model = reader->model;
    size_t count = gltf_count(nodes);
    stn_gltf_read_parents(model, nodes);
    int *waiting = stn_gltf_scratch(model, count, sizeof *waiting);
    bool *shown = gltf_keep(reader, count, sizeof *shown);
    if (!waiting || !shown)
        return NULL;
    gltf_value scene = stn_gltf_member(model->root, "scene");
    scene = scene.json ? stn_gltf_follow(model, scene, "scenes")
                       : stn_gltf_item(stn_gltf_array(model, model->root, "scenes"), 0);
    memset(shown, !scene.json, count);
    gltf_value list = stn_gltf_array(model, scene, "nodes");
    for (size_t waiting_count = 0;;) {
        for (size_t i = 0; i < gltf_count(list); i++) {
            int node = stn_gltf_index(model, stn_gltf_item(list, i), nodes);
            if (node >= 0 && !shown[node]) {
                shown[node] = true;
                waiting[waiting_count++] = node;
            }
        }
        if (waiting_count == 0)
            return shown;
        list = stn_gltf_member(stn_gltf_item(nodes, (size_t)waiting[--waiting_count]), "children");
    }
}

static gltf_value shown_mesh(gltf_model *model, gltf_value node, const bool *shown) {
    gltf_value reference = stn_gltf_member(node, "mesh");
    if (!shown[gltf_position(node)])
        reference.json = NULL;
    return reference.json ? stn_gltf_follow(model, reference, "meshes") : reference;
}

void stn_gltf_read_meshes(gltf_mesh_reader *reader) {
    gltf_model *model = reader->model;
    gltf_value nodes = stn_gltf_array(model, model->root, "nodes");
    const bool *shown = find_shown_nodes(reader, nodes);
    uint64_t most = 0;
    for (size_t i = 0; shown && i < gltf_count(nodes); i++)
        most += gltf_count(
            stn_gltf_array(model, shown_mesh(model, stn_gltf_item(nodes, i), shown), "primitives"));
    stn_gltf_charge(model, nodes, most * (sizeof(stance_mesh) / sizeof(float)));
    size_t image_count = gltf_count(stn_gltf_array(model, model->root, "images"));
    reader->images = gltf_keep(reader, image_count, sizeof *reader->images);
    reader->image_numbers = gltf_keep(reader, image_count, sizeof *reader->image_numbers);
    stance_mesh *meshes = gltf_keep(reader, (size_t)most, sizeof *meshes);
    stance_mesh_set *set = &reader->store->set;
    *set = (stance_mesh_set){.meshes = meshes, .images = reader->images};
    for (size_t i = 0; shown && meshes && i < gltf_count(nodes); i++) {
        gltf_value node = stn_gltf_item(nodes, i);
        gltf_value source = shown_mesh(model, node, shown);
        gltf_value primitives = stn_gltf_array(model, source, "primitives");
        for (size_t j = 0; j < gltf_count(primitives); j++) {
            gltf_value primitive = stn_gltf_entry(model, primitives, j);
            if (read_primitive(reader, node, primitive, stn_gltf_morph_count(source),
                               &meshes[set->mesh_count]))
                set->mesh_count++;
            stn_arena_release(&model->scratch, &model->desc.allocator);
        }
    }
}
