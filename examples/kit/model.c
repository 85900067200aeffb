/* Skinned models. Stance samples each pose straight into the list that the vertex shader reads. */
#include "inside.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>
#ifdef KIT_HAS_GLTF
#include <stance/assimp.h>
#include <stance/gltf.h>
#endif

static const float far_away = 30, far_cell = 0.055f; /* metres */

struct kit_model {
    kit_model *next;
    stance_mesh_set *set;
    float scale, lift; /* what brings it to a person's size, and onto the ground */
    kit_mesh *meshes[];
};

static kit_model *models, *figure;
static int figure_bones;
static kit_list morph_weights;
static char first_rig[4096];

static bool is_figure(const char *path) {
    return strcmp(path, "figure") == 0;
}

#ifdef KIT_HAS_ASSIMP
static bool is_for_assimp(const char *path) {
    return kit_ends_with(path, ".fbx") || kit_ends_with(path, ".bvh");
}
#endif

stance_rig *kit_load_rig(const char *path, void *data) {
    (void)data;
    if (!*first_rig)
        snprintf(first_rig, sizeof first_rig, "%s", path);
    if (is_figure(path))
        return stance_figure_create(&(stance_figure_desc){.allocator = kit_allocator});
#ifdef KIT_HAS_ASSIMP
    if (is_for_assimp(path))
        return stance_assimp_load(path, &(stance_assimp_desc){.allocator = kit_allocator});
#endif
#ifdef KIT_HAS_GLTF
    return stance_gltf_load(path, &(stance_gltf_desc){.allocator = kit_allocator});
#else
    kit_fail("%s: this build has no Jansson, so it cannot read glTF", path);
#endif
}

const char *kit_first_rig(void) {
    return *first_rig ? first_rig : NULL;
}

static stance_mesh_set *load_meshes(const char *path) {
#ifdef KIT_HAS_ASSIMP
    if (is_for_assimp(path))
        return stance_assimp_load_meshes(path, &(stance_assimp_desc){.allocator = kit_allocator});
#endif
#ifdef KIT_HAS_GLTF
    if (!is_figure(path))
        return stance_gltf_load_meshes(path, &(stance_gltf_desc){.allocator = kit_allocator});
#endif
    (void)path;
    /* No other part of the figure is without green, so this finds the shirt for tinting. */
    return stance_figure_create_meshes(
        &(stance_figure_desc){.allocator = kit_allocator, .shirt = {1, 0, 0}});
}

static kit_mesh *convert_mesh(const stance_mesh_set *set, const stance_mesh *from, bool tinted) {
    kit_mesh *mesh = kit_mesh_create();
    mesh->image = from->image >= 0 && from->uvs ? &set->images[from->image] : NULL;
    size_t count = (size_t)from->vertex_count, indices = (size_t)from->index_count;
    memcpy(kit_append(&mesh->indices[KIT_NEAR], indices, sizeof(uint32_t)), from->indices,
           indices * sizeof(uint32_t));
    kit_vertex *to = kit_append(&mesh->vertices, count, sizeof *to);
    for (size_t i = 0; i < count; i++, to++) {
        *to = (kit_vertex){from->positions[i], from->normals[i], .weights = {1}};
        if (from->uvs)
            memcpy(to->uv, from->uvs + 2 * i, sizeof to->uv);
        for (size_t k = 0; k < 3; k++)
            to->color[k] = from->color[k] * (from->colors ? from->colors[4 * i + k] : 1);
        if (tinted && to->color[1] == 0) {
            to->color[1] = to->color[2] = to->color[0];
            to->color[3] = 1;
        }
        for (size_t k = 0; k < 4 && from->joints; k++) {
            to->joints[k] = from->joints[4 * i + k];
            to->weights[k] = from->weights[4 * i + k];
        }
    }
    return mesh;
}

static bool can_merge(const kit_vertex *a, const kit_vertex *b) {
    float x = a->position.x - b->position.x, y = a->position.y - b->position.y;
    float z = a->position.z - b->position.z;
    return x * x + y * y + z * z < far_cell * far_cell && a->position.x * b->position.x >= 0;
}

/* For distant figures: snaps each vertex to an earlier one close by, and drops what collapses. */
static void add_far_triangles(kit_mesh *mesh) {
    const kit_vertex *vertices = mesh->vertices.items;
    uint32_t *merged = kit_need(calloc(mesh->vertices.count, sizeof *merged));
    for (uint32_t i = 0; i < mesh->vertices.count; i++) {
        uint32_t into = 0;
        while (into < i && (merged[into] != into || !can_merge(&vertices[into], &vertices[i])))
            into++;
        merged[i] = into;
    }
    const uint32_t *indices = mesh->indices[KIT_NEAR].items;
    for (size_t i = 0; i < mesh->indices[KIT_NEAR].count; i += 3) {
        uint32_t to[] = {merged[indices[i]], merged[indices[i + 1]], merged[indices[i + 2]]};
        if (to[0] != to[1] && to[1] != to[2] && to[0] != to[2])
            memcpy(kit_append(&mesh->indices[KIT_FAR], 3, sizeof *to), to, sizeof to);
    }
    free(merged);
}

/* Adds the matrices that place a mesh to the frame, and gives the index of the first. With no
 * animator they are the rest pose's. */
static size_t add_bones(const stance_rig *rig, const stance_animator *animator, double fraction,
                        const stance_mesh *mesh) {
    bool skinned = mesh->skin >= 0;
    int count =
        skinned ? stance_rig_skin(rig, mesh->skin).joint_count : stance_rig_joint_count(rig);
    size_t first = kit_frame.bones.count;
    stance_matrix *bones = kit_append(&kit_frame.bones, (size_t)count, sizeof *bones);
    stance_pose pose = skinned ? (stance_pose){.skinning = bones, .skin = mesh->skin}
                               : (stance_pose){.model = bones};
    kit_ok(animator ? stance_animator_sample(animator, fraction, &pose)
                    : stance_rig_sample(rig, 0, 0, &pose));
    if (!skinned) {
        bones[0] = bones[mesh->joint];
        kit_frame.bones.count = first + 1;
    }
    return first;
}

static void fit_model(kit_model *model, const stance_rig *rig) {
    vec3 low = {FLT_MAX, FLT_MAX, FLT_MAX}, high = {-FLT_MAX, -FLT_MAX, -FLT_MAX};
    for (int m = 0; m < model->set->mesh_count; m++) {
        size_t first = add_bones(rig, NULL, 0, &model->set->meshes[m]);
        const stance_matrix *bones = (const stance_matrix *)kit_frame.bones.items + first;
        const kit_vertex *vertex = model->meshes[m]->vertices.items;
        for (size_t i = 0; i < model->meshes[m]->vertices.count; i++, vertex++) {
            vec3 at = {0};
            for (int k = 0; k < 4; k++)
                for (int axis = 0; axis < 3; axis++) {
                    const float *row = bones[(int)vertex->joints[k]].m[axis];
                    stance_vec3 p = vertex->position;
                    at[axis] +=
                        vertex->weights[k] * (row[0] * p.x + row[1] * p.y + row[2] * p.z + row[3]);
                }
            glm_vec3_minv(low, at, low);
            glm_vec3_maxv(high, at, high);
        }
    }
    float size = fmaxf(high[1] - low[1], 0.7f * fmaxf(high[0] - low[0], high[2] - low[2]));
    model->scale = size > 0 ? 1.8f / size : 1;
    model->lift = size > 0 ? -low[1] * model->scale : 0;
}

kit_model *kit_load_model(const char *path) {
    stance_rig *rig = kit_need(kit_load_rig(path, NULL));
    stance_mesh_set *set = kit_need(load_meshes(path));
    kit_model *model =
        kit_need(calloc(1, sizeof *model + (size_t)set->mesh_count * sizeof(kit_mesh *)));
    model->set = set;
    model->next = models;
    for (int i = 0; i < set->mesh_count; i++)
        model->meshes[i] = convert_mesh(set, &set->meshes[i], is_figure(path));
    fit_model(model, rig);
    if (is_figure(path))
        figure_bones = stance_rig_skin(rig, 0).joint_count;
    stance_rig_destroy(rig);
    return models = model;
}

void kit_free_models(void) {
    while (models) {
        kit_model *model = models;
        models = model->next;
        stance_mesh_set_destroy(model->set);
        free(model);
    }
    kit_list_free(&morph_weights);
}

static stance_matrix placed(stance_placement place, float scale) {
    float c = cosf(place.yaw) * scale, s = sinf(place.yaw) * scale;
    stance_vec3 at = place.position;
    return (stance_matrix){{{c, 0, s, at.x}, {0, scale, 0, at.y}, {-s, 0, c, at.z}}};
}

static stance_vec3 add_scaled(stance_vec3 a, stance_vec3 b, float scale) {
    return (stance_vec3){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static void morph_mesh(kit_mesh *mesh, const stance_mesh *from, const stance_animator *animator,
                       double fraction) {
    const stance_rig *rig = stance_animator_rig(animator);
    morph_weights.count = 0;
    float *all = kit_append(&morph_weights, (size_t)stance_rig_morph_count(rig), sizeof *all);
    kit_ok(stance_animator_sample(animator, fraction, &(stance_pose){.morph_weights = all}));
    stance_joint_info joint = stance_rig_joint(rig, from->joint);
    kit_vertex *vertex = mesh->vertices.items;
    for (int i = 0; i < from->vertex_count; i++, vertex++) {
        vertex->position = from->positions[i];
        vertex->normal = from->normals[i];
        for (int k = 0; k < from->morph_count && k < joint.morph_count; k++) {
            size_t at = (size_t)k * (size_t)from->vertex_count + (size_t)i;
            float weight = all[joint.first_morph + k];
            vertex->position = add_scaled(vertex->position, from->morph_positions[at], weight);
            if (from->morph_normals)
                vertex->normal = add_scaled(vertex->normal, from->morph_normals[at], weight);
        }
    }
    mesh->uploaded = false;
}

void kit_draw_model(kit_model *model, const stance_animator *animator, double fraction,
                    stance_placement place) {
    place.position.y += model->lift;
    for (int i = 0; i < model->set->mesh_count; i++) {
        const stance_mesh *mesh = &model->set->meshes[i];
        if (mesh->morph_count > 0)
            morph_mesh(model->meshes[i], mesh, animator, fraction);
        kit_add_instance(model->meshes[i], KIT_NEAR, placed(place, model->scale), KIT_BLUE,
                         add_bones(stance_animator_rig(animator), animator, fraction, mesh));
    }
}

static kit_mesh *figure_mesh(void) {
    if (!figure) {
        figure = kit_load_model("figure");
        add_far_triangles(figure->meshes[0]);
    }
    return figure->meshes[0];
}

void kit_skinned(const stance_matrix *skinning, stance_placement place, kit_color shirt) {
    vec4 clip, centre = {place.position.x, place.position.y + 1, place.position.z, 1};
    glm_mat4_mulv(kit_frame.camera, centre, clip);
    if (fmaxf(fabsf(clip[0]), fabsf(clip[1])) > clip[3] + 5)
        return; /* off the screen, shadow and all */
    kit_mesh *mesh = figure_mesh();
    kit_add_instance(mesh, clip[3] > far_away ? KIT_FAR : KIT_NEAR, placed(place, 1), shirt,
                     kit_frame.bones.count);
    memcpy(kit_append(&kit_frame.bones, (size_t)figure_bones, sizeof *skinning), skinning,
           (size_t)figure_bones * sizeof *skinning);
}

void kit_figure(const stance_animator *animator, double fraction, stance_placement place,
                kit_color shirt) {
    kit_mesh *mesh = figure_mesh();
    kit_add_instance(
        mesh, KIT_NEAR, placed(place, 1), shirt,
        add_bones(stance_animator_rig(animator), animator, fraction, figure->set->meshes));
}
