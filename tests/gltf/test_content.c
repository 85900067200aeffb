#include "gltf/sample.h"

#include <stance/strike.h>

static stance_rig *load_changed(const char *path, const char *json) {
    sample model = sample_leg();
    sample_set(&model, path, json);
    stance_rig *rig = sample_load(&model);
    sample_release(&model);
    return rig;
}

TEST(nodes_skins_and_clips_keep_their_names_and_order) {
    stance_rig *rig = load_changed("nodes/+", "{}");
    assert_int_equal(stance_rig_joint_count(rig), 4);
    assert_string_equal(stance_rig_joint(rig, 1).name, "knee");
    assert_int_equal(stance_rig_joint(rig, 1).parent, 0);
    assert_string_equal(stance_rig_joint(rig, 3).name, "");
    assert_string_equal(stance_rig_skin(rig, 0).name, "leg");
    assert_int_equal(stance_rig_skin(rig, 0).joints[0], 1);
    assert_near(stance_rig_clip(rig, stance_rig_find_clip(rig, "Kick")).length, 1, 0);
    float weight;
    assert_ok(stance_rig_sample(rig, 0, 0, &(stance_pose){.morph_weights = &weight}));
    assert_near(weight, 0.25, 0);
    assert_ok(stance_rig_sample(rig, 1, 0.75, &(stance_pose){.morph_weights = &weight}));
    assert_near(weight, 0.75, 1e-4);
    stance_rig_destroy(rig);
}

static double length_with_channel(const char *target) {
    sample model = sample_leg();
    int input = sample_add(&model, (double[]){0, 41.0 / 24}, 2, 1, (accessor_form){0});
    sample_set(&model, "animations/0/samplers/+", test_format("{'input': %d, 'output': 1}", input));
    sample_set(&model, "animations/0/channels/+",
               test_format("{'sampler': 3, 'target': %s}", target));
    stance_rig *rig = sample_load(&model);
    double length = stance_rig_clip(rig, 1).length;
    stance_rig_destroy(rig);
    sample_release(&model);
    return length;
}

TEST(a_clip_ends_on_the_frame_of_its_last_key) {
    assert_near(length_with_channel("{'node': 1, 'path': 'rotation'}"), 41.0 / 24, 0);
    assert_near(length_with_channel("{'path': 'rotation'}"), 41.0 / 24, 1e-7);
}

TEST(missing_and_repeated_clip_names_are_made_unique) {
    static const char *const names[] = {"animation_0", "Run",         "Run_2_2",
                                        "Run_2",       "animation_4", "run"};
    stance_rig *rig = load_changed(
        "animations",
        "[{}, {'name': 'Run'}, {'name': 'Run'}, {'name': 'Run_2'}, {'name': ''}, {'name': 'run'}]");
    for (int i = 0; i < 6; i++)
        assert_string_equal(stance_rig_clip(rig, i + 1).name, names[i]);
    stance_rig_destroy(rig);
}

TEST(markers_are_read_from_extras_in_each_form) {
    static const char *const forms[] = {"[{'name': 'step', 'time': 0.25}, {'name': 'step', 'time': "
                                        "1.004}, {'name': 'hit', 'time': 0.5}]",
                                        "[{'name': 'step', 'frame': 15}, {'name': 'hit', 'frame': "
                                        "12, 'fps': 24}, {'name': 'step', 'frame': 60}]",
                                        "{'step': [0.25, 1], 'hit': 0.5}"};
    for (size_t i = 0; i < STN_COUNT(forms); i++) {
        stance_rig *rig = load_changed("animations/0/extras/markers", forms[i]);
        assert_int_equal(stance_rig_clip(rig, 1).marker_count, 3);
        for (int marker = 0; marker < 3; marker++) {
            assert_string_equal(stance_rig_marker(rig, 1, marker).name,
                                marker == 1 ? "hit" : "step");
            assert_near(stance_rig_marker(rig, 1, marker).time, 0.25 * (1 << marker), 0);
        }
        stance_rig_destroy(rig);
    }
}

TEST(windows_are_read_from_extras_in_each_form_and_a_flawed_one_is_left_out) {
    static const char *const forms[] = {
        "[{'name': 'cut', 'from': 0.25, 'to': 0.5}, 7, {'name': 'cut', 'from': 0.75, 'to': 1.004}]",
        ("[{'name': 'cut', 'from_frame': 15, 'to_frame': 30}, {'name': 'late', 'from': 0, 'to': "
         "9}, "
         "{'name': 'cut', 'from_frame': 18, 'to_frame': 24, 'fps': 24}]"),
        "{'cut': [[0.25, 0.5], [0.75, 1]], 'backwards': [0.5, 0.25], 'half': [0.5], 'odd': 'x'}"};
    for (size_t i = 0; i < STN_COUNT(forms); i++) {
        stance_rig *rig = load_changed("animations/0/extras/windows", forms[i]);
        stance_window windows[2];
        assert_int_equal(stance_rig_windows(rig, 1, windows, 2), 2);
        for (int k = 0; k < 2; k++) {
            assert_string_equal(windows[k].name, "cut");
            assert_near(windows[k].from, 0.25 + 0.5 * k, 0);
            assert_near(windows[k].to, 0.5 + 0.5 * k, 0);
        }
        stance_rig_destroy(rig);
    }
}

TEST(what_does_not_touch_the_rig_is_passed_over) {
    static const char *const changes[][2] = {
        {"extensionsRequired",
         "['KHR_draco_mesh_compression', 'KHR_mesh_quantization', 'ACME_fur']"},
        {"nodes/0/extensions", "{'KHR_lights_punctual': {'light': 9}}"},
        {"animations/0/extensions", "{'ACME_optional': {}}"},
        {"animations/0/extras", "'a note'"},
        {"animations/0/channels/+", "{'sampler': 0, 'target': {'path': 'rotation'}}"},
        {"animations/0/channels/+", "{'sampler': 2, 'target': {'node': 0, 'path': 'weights'}}"},
        {"animations/0/channels/+",
         "{'sampler': 2, 'target': {'path': 'pointer', 'extensions': {'KHR_animation_pointer': "
         "{'pointer': '/materials/0/alphaCutoff'}}}}"},
        {"accessors/5/count", "999999"},
        {"accessors/0/count", "2.0"},
        {"buffers/+", "{'uri': 'only-meshes.bin', 'byteLength': 9}"},
        {"images/0/uri", "'../elsewhere.png'"},
        {"nodes/0/matrix", "[1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]"},
        {"nodes/0/scale", "null"},
    };
    for (size_t i = 0; i < STN_COUNT(changes); i++) {
        stance_rig *rig = load_changed(changes[i][0], changes[i][1]);
        assert_int_equal(stance_rig_clip(rig, 1).track_count, 3);
        assert_near(stance_rig_joint(rig, 0).rest.translation.y, 1, 0);
        stance_rig_destroy(rig);
    }
}

TEST(matrices_may_mirror_flatten_or_turn_half_way_round) {
    static const float bases[][9] = {
        {-1, 0, 0, 0, -1, 0, 0, 0, 1}, {0, 1, 0, 1, 0, 0, 0, 0, -1}, {0, 0, 2, 0, 3, 0, 4, 0, 0}};
    for (int i = 0; i < 3 * 8; i++) {
        float m[9];
        for (int j = 0; j < 9; j++)
            m[j] = i >> (j / 3) & 1 ? 0 : bases[i / 8][j];
        stance_rig *rig = load_changed(
            "nodes/1/matrix", test_format("[%g,%g,%g,0, %g,%g,%g,0, %g,%g,%g,0, 0,0,0,1]", m[0],
                                          m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8]));
        stance_matrix pose[3];
        assert_ok(stance_rig_sample(rig, 0, 0, &(stance_pose){.model = pose}));
        for (int j = 0; j < 9; j++)
            assert_near(pose[1].m[j % 3][j / 3], m[j], 1e-5);
        stance_rig_destroy(rig);
    }
}

TEST(the_lowest_signed_integer_means_minus_one) {
    sample model = sample_leg();
    int output = sample_add(&model, (double[]){-128, 127}, 2, 1, (accessor_form){.type = BYTE});
    sample_set(&model, test_format("accessors/%d/normalized", output), "true");
    sample_set(&model, "animations/0/samplers/2/output", test_format("%d", output));
    stance_rig *rig = sample_load(&model);
    float weight;
    assert_ok(stance_rig_sample(rig, 1, 0, &(stance_pose){.morph_weights = &weight}));
    assert_near(weight, -1, 1e-4);
    stance_rig_destroy(rig);
    sample_release(&model);
}

TEST(a_mesh_has_what_drawing_needs) {
    sample model = sample_leg();
    stance_mesh_set *set = sample_load_meshes(&model);
    const stance_mesh *mesh = set->meshes;
    assert_true(set->mesh_count == 1 && mesh->joint == 2 && mesh->skin == 0 &&
                mesh->vertex_count == 3);
    assert_memory_equal(mesh->positions, ((float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}), 36);
    assert_memory_equal(mesh->indices, ((uint32_t[]){1, 2, 0}), 12);
    assert_near(mesh->normals[2].z, 1, 0);
    assert_memory_equal(mesh->joints, ((uint16_t[12]){0, 1, 0, 0, 1}), 24);
    assert_memory_equal(mesh->weights, ((float[12]){0.25F, 0.75F, 0, 0, 1, [8] = 1}), 48);
    assert_memory_equal(mesh->uvs, ((float[]){0, 0, 1, 0, 0, 1}), 24);
    assert_true(mesh->morph_count == 1 && mesh->morph_positions[1].x == 1 &&
                mesh->morph_normals[1].x == 0);
    assert_true(mesh->color[1] == 0.5F && mesh->image == 0 && set->images[0].size == 3);
    assert_memory_equal(set->images[0].bytes, "PNG", 3);
    stance_mesh_set_destroy(set);
    sample_release(&model);
}

TEST(strips_and_fans_become_triangles_and_lines_and_other_scenes_are_left_out) {
    sample model = sample_leg();
    int indices =
        sample_add(&model, (double[]){0, 1, 2, 1}, 4, 1, (accessor_form){.type = UNSIGNED_BYTE});
    for (int mode = 1; mode <= 6; mode += mode == 1 ? 4 : 1)
        sample_set(
            &model, "meshes/0/primitives/+",
            test_format("{'mode': %d, 'indices': %d, 'attributes': {'POSITION': 5, 'COLOR_0': 5}}",
                        mode, indices));
    sample_set(&model, "nodes/+", "{'mesh': 0}");
    stance_mesh_set *set = sample_load_meshes(&model);
    assert_int_equal(set->mesh_count, 3);
    assert_memory_equal(set->meshes[1].indices, ((uint32_t[]){0, 1, 2, 1, 1, 2}), 24);
    assert_memory_equal(set->meshes[2].indices, ((uint32_t[]){1, 2, 0, 3, 4, 5}), 24);
    assert_memory_equal(set->meshes[2].positions + 3, ((float[]){0, 1, 0, 1, 0, 0, 0, 0, 0}), 36);
    assert_memory_equal(set->meshes[2].colors + 4, ((float[]){1, 0, 0, 1}), 16);
    assert_true(set->meshes[2].skin == -1 && set->meshes[2].image == -1);
    stance_mesh_set_destroy(set);
    sample_release(&model);
}

TEST(uvs_are_transformed_and_a_missing_image_is_left_out) {
    sample model = sample_leg();
    sample_set(&model, "materials/0/pbrMetallicRoughness/baseColorTexture/extensions",
               "{'KHR_texture_transform': {'offset': [0, 1], 'scale': [0.5, 0.5], 'rotation': "
               "1.5707963}}");
    stance_mesh_set *set = sample_load_meshes(&model);
    for (int i = 0; i < 6; i++)
        assert_near(set->meshes->uvs[i], ((double[]){0, 1, 0, 0.5, 0.5, 1})[i], 1e-6);
    stance_mesh_set_destroy(set);
    sample_set(&model, "images/0/uri", "'no-such-picture.png'");
    set = sample_load_meshes(&model);
    assert_true(set->image_count == 0 && set->meshes->image == -1 && !set->meshes->uvs);
    stance_mesh_set_destroy(set);
    sample_release(&model);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nodes_skins_and_clips_keep_their_names_and_order),
        cmocka_unit_test(a_clip_ends_on_the_frame_of_its_last_key),
        cmocka_unit_test(missing_and_repeated_clip_names_are_made_unique),
        cmocka_unit_test(markers_are_read_from_extras_in_each_form),
        cmocka_unit_test(windows_are_read_from_extras_in_each_form_and_a_flawed_one_is_left_out),
        cmocka_unit_test(what_does_not_touch_the_rig_is_passed_over),
        cmocka_unit_test(matrices_may_mirror_flatten_or_turn_half_way_round),
        cmocka_unit_test(the_lowest_signed_integer_means_minus_one),
        cmocka_unit_test(a_mesh_has_what_drawing_needs),
        cmocka_unit_test(strips_and_fans_become_triangles_and_lines_and_other_scenes_are_left_out),
        cmocka_unit_test(uvs_are_transformed_and_a_missing_image_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
