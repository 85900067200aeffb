#include "import/gltf/nodes.h"

#include "import/gltf/accessor.h"
#include "import/gltf/decompose.h"
#include "import/gltf/extensions.h"

/* Each walk up the tree marks its nodes with its own number, and stops at the first marked one. */
static bool check_no_cycle(gltf_model *model, gltf_value nodes, const int *parents) {
    int count = (int)gltf_count(nodes);
    int *walks = stn_gltf_scratch(model, (size_t)count, sizeof *walks);
    for (int start = 0; walks && start < count; start++) {
        int node = start;
        for (; node >= 0 && !walks[node]; node = parents[node])
            walks[node] = start + 1;
        if (node >= 0 && walks[node] == start + 1) {
            gltf_value place =
                stn_gltf_member(stn_gltf_item(nodes, (size_t)parents[node]), "children");
            return gltf_damaged(model, &place, "makes a cycle: node %d is its own ancestor", node);
        }
    }
    return gltf_ok(model);
}

int *stn_gltf_read_parents(gltf_model *model, gltf_value nodes) {
    size_t count = gltf_count(nodes);
    if (count > STANCE_MAX_JOINTS)
        stn_gltf_refuse(model, STANCE_TOO_LARGE, &nodes, "there are %zu, and the limit is %d",
                        count, STANCE_MAX_JOINTS);
    int *parents = stn_gltf_scratch(model, count, sizeof *parents);
    if (!parents)
        return NULL;
    for (size_t i = 0; i < count; i++)
        parents[i] = -1;
    for (size_t i = 0; i < count; i++) {
        gltf_value children = stn_gltf_array(model, stn_gltf_entry(model, nodes, i), "children");
        for (size_t j = 0; j < gltf_count(children); j++) {
            gltf_value place = stn_gltf_item(children, j);
            int child = stn_gltf_index(model, place, nodes);
            if (child < 0)
                return NULL;
            if (parents[child] >= 0)
                stn_gltf_refuse(
                    model, STANCE_BAD_FILE, &place,
                    "node %d is already a child of node %d; nodes must form trees, with no cycle",
                    child, parents[child]);
            parents[child] = (int)i;
        }
    }
    return check_no_cycle(model, nodes, parents) ? parents : NULL;
}

static stance_transform read_transform(gltf_model *model, gltf_value node) {
    float move[3] = {0, 0, 0};
    float turn[4] = {0, 0, 0, 1};
    float scale[3] = {1, 1, 1};
    float matrix[16];
    bool has_parts = stn_gltf_numbers(model, node, "translation", move, 3);
    has_parts |= stn_gltf_numbers(model, node, "rotation", turn, 4);
    has_parts |= stn_gltf_numbers(model, node, "scale", scale, 3);
    stance_transform transform = {{move[0], move[1], move[2]},
                                  {turn[0], turn[1], turn[2], turn[3]},
                                  {scale[0], scale[1], scale[2]}};
    if (!gltf_is_rotation(turn)) {
        gltf_value place = stn_gltf_member(node, "rotation");
        stn_gltf_refuse(model, STANCE_BAD_FILE, &place, "is all zeros, which is no rotation");
    }
    if (!stn_gltf_numbers(model, node, "matrix", matrix, 16))
        return transform;
    /* A node may not have both, but some exporters add an identity matrix to every one. */
    bool identity = true;
    for (int i = 0; i < 16; i++)
        identity &= matrix[i] == (i % 5 == 0 ? 1.0F : 0.0F);
    if (identity && has_parts)
        return transform;
    gltf_value place = stn_gltf_member(node, "matrix");
    gltf_matrix_fit fit = stn_gltf_decompose(matrix, &transform);
    if (fit == GLTF_MATRIX_SLIGHT_SHEAR)
        stn_gltf_warn(model, &place, "shears slightly; the shear is left out");
    else if (fit == GLTF_MATRIX_UNUSABLE)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &place,
                        "shears or projects, but must be a translation, a rotation and a scale");
    return transform;
}

/* Every primitive has the same number, and an export of animation alone may keep only weights. */
int stn_gltf_morph_count(gltf_value mesh) {
    size_t count = gltf_count(
        stn_gltf_member(stn_gltf_item(stn_gltf_member(mesh, "primitives"), 0), "targets"));
    return (int)(count ? count : gltf_count(stn_gltf_member(mesh, "weights")));
}

static gltf_value mesh_of(gltf_model *model, gltf_value node) {
    gltf_value mesh = stn_gltf_member(node, "mesh");
    return mesh.json ? stn_gltf_follow(model, mesh, "meshes") : mesh;
}

static void read_morphs(gltf_model *model, gltf_value nodes, stance_rig_desc *desc) {
    int *counts = stn_gltf_scratch(model, gltf_count(nodes), sizeof *counts);
    size_t total = 0;
    for (size_t i = 0; counts && i < gltf_count(nodes); i++) {
        counts[i] = stn_gltf_morph_count(mesh_of(model, stn_gltf_item(nodes, i)));
        total += (size_t)counts[i];
        if (total > STANCE_MAX_MORPH_WEIGHTS) {
            stn_gltf_refuse(model, STANCE_TOO_LARGE, &nodes, "they have more than %d morph weights",
                            STANCE_MAX_MORPH_WEIGHTS);
            return;
        }
    }
    float *weights = stn_gltf_scratch(model, total, sizeof *weights);
    desc->morph_counts = counts;
    desc->morph_weights = weights;
    for (size_t i = 0; counts && weights && i < gltf_count(nodes); i++) {
        gltf_value node = stn_gltf_item(nodes, i);
        if (counts[i] > 0 && !stn_gltf_numbers(model, node, "weights", weights, (size_t)counts[i]))
            stn_gltf_numbers(model, mesh_of(model, node), "weights", weights, (size_t)counts[i]);
        weights += counts[i];
    }
}

static const stance_matrix *read_inverse_binds(gltf_model *model, gltf_value reference,
                                               size_t count) {
    if (!reference.json || count == 0)
        return NULL;
    const float *columns = stn_gltf_read_accessor(
        model, reference, &(gltf_request){GLTF_FLOATS, 16, count, .or_more = true});
    stance_matrix *matrices = stn_gltf_scratch(model, count, sizeof *matrices);
    for (size_t i = 0; columns && matrices && i < count; i++)
        for (size_t row = 0; row < 3; row++)
            for (size_t column = 0; column < 4; column++)
                matrices[i].m[row][column] = columns[16 * i + 4 * column + row];
    return matrices;
}

static stance_skin_desc read_skin(gltf_model *model, gltf_value skin, gltf_value nodes) {
    stn_gltf_check_extensions(model, skin);
    gltf_value list = stn_gltf_array(model, skin, "joints");
    size_t count = gltf_count(list);
    if (count == 0 || count > STANCE_MAX_JOINTS)
        stn_gltf_refuse(model, STANCE_BAD_FILE, &list, "must list from 1 to %d nodes",
                        STANCE_MAX_JOINTS);
    int *joints = stn_gltf_scratch(model, count, sizeof *joints);
    for (size_t i = 0; joints && i < count; i++)
        joints[i] = stn_gltf_index(model, stn_gltf_item(list, i), nodes);
    const char *name = stn_gltf_text_or(model, skin, "name", "");
    return (stance_skin_desc){
        name, (int)count, joints,
        read_inverse_binds(model, stn_gltf_member(skin, "inverseBindMatrices"), count)};
}

static void read_skins(gltf_model *model, gltf_value nodes, stance_rig_desc *desc) {
    gltf_value list = stn_gltf_array(model, model->root, "skins");
    stance_skin_desc *skins = stn_gltf_scratch(model, gltf_count(list), sizeof *skins);
    for (size_t i = 0; skins && i < gltf_count(list); i++)
        skins[i] = read_skin(model, stn_gltf_entry(model, list, i), nodes);
    desc->skin_count = (int)gltf_count(list);
    desc->skins = skins;
}

stance_rig *stn_gltf_read_rig(gltf_model *model) {
    gltf_value nodes = stn_gltf_array(model, model->root, "nodes");
    size_t count = gltf_count(nodes);
    const int *parents = stn_gltf_read_parents(model, nodes);
    const char **names = stn_gltf_scratch(model, count, sizeof *names);
    stance_transform *rest = stn_gltf_scratch(model, count, sizeof *rest);
    for (size_t i = 0; names && rest && i < count; i++) {
        gltf_value node = stn_gltf_item(nodes, i);
        names[i] = stn_gltf_text_or(model, node, "name", "");
        rest[i] = read_transform(model, node);
        if (stn_gltf_member(node, "skin").json)
            stn_gltf_follow(model, stn_gltf_member(node, "skin"), "skins");
    }
    stance_rig_desc desc = {.joint_count = (int)count,
                            .parents = parents,
                            .names = names,
                            .rest = rest,
                            .allocator = model->desc.allocator,
                            .on_fault = model->desc.on_fault,
                            .fault_data = model->desc.fault_data};
    read_morphs(model, nodes, &desc);
    read_skins(model, nodes, &desc);
    stance_rig *rig = gltf_ok(model) ? stn_gltf_allocated(model, stance_rig_create(&desc)) : NULL;
    stn_arena_release(&model->scratch, &model->desc.allocator);
    return rig;
}
