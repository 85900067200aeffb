#include "gltf/accuracy.h"
#include "gltf/sample.h"

#include <math.h>

enum { MOST_NODES = 80 };

typedef struct {
    char clip[64];
    double seconds;
    int count;
    int nodes[MOST_NODES];
    char names[MOST_NODES][64];
    exact_matrix matrices[MOST_NODES];
} reference_pose;

static const char *read_field(const char *at, char *field) {
    size_t length = strcspn(at, "\t");
    assert_in_range(length, 0, 63);
    memcpy(field, at, length);
    field[length] = '\0';
    return at + length + 1;
}

/* Reads the rows that share a clip and a time, and returns where the next begin. */
static const char *read_pose(const char *rows, reference_pose *pose) {
    char *at = NULL;
    pose->seconds = strtod(read_field(rows, pose->clip), &at);
    size_t key_size = (size_t)(at + 1 - rows);
    const char *row = rows;
    for (pose->count = 0; strncmp(row, rows, key_size) == 0 && pose->count < MOST_NODES;
         pose->count++) {
        pose->nodes[pose->count] = (int)strtol(row + key_size, &at, 10);
        row = read_field(at + 1, pose->names[pose->count]);
        for (int i = 0; i < 12; i++, row = at)
            pose->matrices[pose->count].m[i / 4][i % 4] = strtod(row, &at);
        row += strspn(row, "\r\n");
    }
    return row;
}

/* With `by_name`, nodes that the rig lacks are passed over. */
static void check_poses(const char *path, const char *name, bool by_name, double tolerance) {
    const char *rows = test_read_file(test_data_path(test_format("gltf/%s.poses.tsv", name)), NULL);
    stance_rig *rig = stance_gltf_load(path, NULL);
    assert_string_equal(stance_last_error(), "");
    int compared = 0;
    double worst = 0;
    for (reference_pose pose; *rows;) {
        rows = read_pose(rows, &pose);
        int clip = stance_rig_find_clip(rig, pose.clip);
        assert_int_not_equal(clip, 0);
        stance_matrix matrices[MOST_NODES];
        assert_ok(stance_rig_sample(rig, clip, pose.seconds,
                                    &(stance_pose){.model = matrices, .capacity = MOST_NODES}));
        double extent = extent_of(pose.matrices, pose.count);
        for (int i = 0; i < pose.count; i++) {
            int joint = by_name ? stance_rig_find_joint(rig, pose.names[i]) : pose.nodes[i];
            double error = joint < 0 ? 0 : pose_error(&matrices[joint], &pose.matrices[i], extent);
            if (error > tolerance)
                fail_msg("%s, %s at %g s: node %d is out by %g", name, pose.clip, pose.seconds,
                         joint, error);
            worst = fmax(worst, error);
            compared += joint >= 0;
        }
    }
    print_message("%s: the worst of %d errors is %.2g\n", name, compared, worst);
    assert_true(compared > (by_name ? 200 : 3));
    stance_rig_destroy(rig);
}

static const char *const files[] = {"AnimatedMorphCube.gltf",
                                    "AnimationLibrary_Godot_Standard.gltf",
                                    "BoxAnimated.gltf",
                                    "CubicTangents.gltf",
                                    "Fox.glb",
                                    "Human66.glb",
                                    "InterpolationTest.gltf",
                                    "Knight.glb",
                                    "SimpleSkin.gltf"};

static const char *model_path(const char *file) {
    return test_format("%s", test_data_path(test_format("gltf/%s", file)));
}

TEST(every_model_matches_its_reference_poses) {
    for (size_t i = 0; i < STN_COUNT(files); i++)
        check_poses(model_path(files[i]),
                    test_format("%.*s", (int)strcspn(files[i], "."), files[i]), false, 0.001);
}

TEST(every_model_has_triangles_to_draw) {
    for (size_t i = 0; i < STN_COUNT(files); i++) {
        stance_mesh_set *set = stance_gltf_load_meshes(model_path(files[i]), NULL);
        assert_string_equal(stance_last_error(), "");
        assert_true(set->mesh_count > 0 && set->meshes[0].index_count >= 3);
        if (strcmp(files[i], "Fox.glb") == 0 || strcmp(files[i], "Knight.glb") == 0) {
            assert_int_equal(set->image_count, 1);
            assert_memory_equal(set->images[0].bytes, "\x89PNG", 4);
        }
        stance_mesh_set_destroy(set);
    }
}

static const char *pack_fox(const char *name, const char *option) {
    const char *packed = test_scratch_path(name);
    test_output output =
        test_run("gltfpack", "-i", model_path("Fox.glb"), "-o", packed, "-af", "96", option);
    if (output.status == 127)
        skip();
    assert_exit(output, 0);
    return packed;
}

/* gltfpack resamples the keys. At four times the Fox's 24 a second, the poses stay the same. */
TEST(the_fox_still_plays_when_quantised) {
    const char *const packed[] = {pack_fox("fox.glb", "-kn"), pack_fox("fallback.gltf", "-cf")};
    check_poses(packed[0], "Fox", true, 0.001);
    assert_contains(test_read_file(packed[1], NULL), "KHR_mesh_quantization");
    for (size_t i = 0; i < STN_COUNT(packed); i++) {
        stance_rig *rig = stance_gltf_load(packed[i], NULL);
        assert_near(stance_rig_clip(rig, stance_rig_find_clip(rig, "Walk")).length, 0.708, 0.034);
        stance_mesh_set *set = stance_gltf_load_meshes(packed[i], NULL);
        assert_non_null(set);
        for (int j = 0; j < 2 * set->meshes->vertex_count; j++)
            assert_near(set->meshes->uvs[j], 0.5, 0.5);
        stance_mesh_set_destroy(set);
        stance_rig_destroy(rig);
    }
}

static const char *compress(const char *file, const char *name, const char *option) {
    const char *rate = strcmp(file, "Fox.glb") == 0 ? "96" : "90"; /* a multiple of the keys' */
    const char *packed = test_scratch_path(name);
    test_output output = test_run("gltfpack", "-i", model_path(file), "-o", packed, "-kn", "-ac",
                                  "-af", rate, "-ar", "16", "-at", "24", "-cc", option);
    if (output.status == 127)
        skip();
    assert_exit(output, 0);
    return packed;
}

TEST(compressed_models_match_their_poses) {
    check_poses(compress("Fox.glb", "fox.glb", "-ke"), "Fox", true, 0.001);
    check_poses(compress("Knight.glb", "knight.glb", "-ke"), "Knight", true, 0.002);
}

TEST(compressed_data_is_preferred_to_its_fallback) {
    const char *paths[] = {compress("Fox.glb", "alone.glb", "-ke"),
                           compress("Fox.glb", "both.gltf", "-cf")};
    check_poses(paths[1], "Fox", true, 0.001);
    stance_mesh_set *alone = stance_gltf_load_meshes(paths[0], NULL);
    stance_mesh_set *both = stance_gltf_load_meshes(paths[1], NULL);
    assert_true(alone && both && alone->meshes->index_count == 1728);
    assert_memory_equal(alone->meshes->positions, both->meshes->positions,
                        (size_t)alone->meshes->vertex_count * sizeof(stance_vec3));
    stance_mesh_set_destroy(alone);
    stance_mesh_set_destroy(both);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_matches_its_reference_poses),
        cmocka_unit_test(every_model_has_triangles_to_draw),
        cmocka_unit_test(the_fox_still_plays_when_quantised),
        cmocka_unit_test(compressed_models_match_their_poses),
        cmocka_unit_test(compressed_data_is_preferred_to_its_fallback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
