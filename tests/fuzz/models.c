/* glTF: load the rig and the meshes, and use all that they hold. */
#include "fuzz.h"

#include "gltf/sample.h"

enum { MOST_SAMPLED = 2000 };

/* Whatever file a model asks for, it gets the buffer of the sample. */
static bool read_buffer(const char *path, bool outside, stance_sink sink, void *data) {
    (void)path, (void)data;
    static sample leg;
    if (!leg.json)
        leg = sample_leg();
    return !outside && sink.write(leg.buffer.bytes, leg.buffer.size, sink.data);
}

static void play_clips(const stance_rig *rig) {
    static stance_transform local[MOST_SAMPLED];
    static stance_matrix model[MOST_SAMPLED], skinning[MOST_SAMPLED];
    static float morphs[MOST_SAMPLED];
    stance_pose pose = {local, model, stance_rig_skin_count(rig) ? skinning : NULL, morphs,
                        .capacity = MOST_SAMPLED};
    stance_animator *animator = stance_animator_create(
        rig, &(stance_animator_desc){.no_gaits = true,
                                     .drop_oldest = true,
                                     .root_motion.joint =
                                         stance_rig_find_joint(rig, "hip") < 0 ? NULL : "hip"});
    REQUIRE(animator);
    for (int clip = 1; clip <= stance_rig_clip_count(rig) && clip < 8; clip++) {
        double length = stance_rig_clip(rig, clip).length;
        stance_rig_sample(rig, clip, length, &pose);
        stance_animator_play_id(animator, clip,
                                &(stance_action){.priority = clip, .mode = STANCE_PLAY_LOOP});
        for (int step = 0; step < 3; step++) {
            stance_animator_update(animator, 0, step ? length * 0.6 : 0.1);
            stance_animator_sample(animator, 0.5, &pose);
        }
    }
    stance_animator_destroy(animator);
}

static void check_mesh(const stance_mesh *mesh, const stance_mesh_set *set, const stance_rig *rig) {
    REQUIRE(mesh->image < set->image_count && mesh->index_count % 3 == 0);
    for (int i = 0; i < mesh->index_count; i++)
        REQUIRE(mesh->indices[i] < (uint32_t)mesh->vertex_count);
    if (!rig)
        return;
    REQUIRE(mesh->joint >= 0 && mesh->joint < stance_rig_joint_count(rig));
    REQUIRE(mesh->morph_count <= stance_rig_joint(rig, mesh->joint).morph_count);
    for (int i = 0; mesh->skin >= 0 && i < mesh->vertex_count * 4; i++)
        REQUIRE(mesh->joints[i] < stance_rig_skin(rig, mesh->skin).joint_count);
}

static bool run_gltf(const uint8_t *bytes, size_t size) {
    stance_gltf_desc desc = {.bytes = bytes,
                             .size = size,
                             .read = read_buffer,
                             .allocator = fuzz_allocator(),
                             .on_fault = fuzz_ignore_fault};
    stance_rig *rig = stance_gltf_load("model", &desc);
    bool accepted = rig != NULL;
    REQUIRE(accepted || *stance_last_error());
    if (rig)
        play_clips(rig);
    stance_mesh_set *set = stance_gltf_load_meshes("model", &desc);
    for (int i = 0; set && i < set->mesh_count; i++)
        check_mesh(&set->meshes[i], set, rig);
    stance_mesh_set_destroy(set);
    stance_rig_destroy(rig);
    return accepted;
}

static void offer_models(fuzz_seed_fn *offer) {
    sample leg = sample_leg();
    stn_writer glb = sample_glb(&leg);
    offer(glb.bytes, glb.size);
    free(glb.bytes);
    size_t size;
    const char *json = test_read_file(sample_save(&leg, "leg", "leg.bin", "leg.bin"), &size);
    offer(json, size);
    sample_embed_buffer(&leg);
    char *embedded = json_dumps(leg.json, JSON_COMPACT);
    offer(embedded, strlen(embedded));
    free(embedded);
    sample_release(&leg);
}

const fuzz_target fuzz_gltf = {"gltf", run_gltf, offer_models};
