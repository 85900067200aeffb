/* Flaws that a model loads in spite of. */
#include "gltf/sample.h"
#include "support/text_buffer.h"

#include <math.h>

static void gather_warning(const char *message, void *data) {
    text_add(data, "%s\n", message);
}

static stance_rig *load_with_warning(const sample *model, const char *warning) {
    stn_writer glb = sample_glb(model);
    text_buffer warnings = {0};
    stance_gltf_desc desc = {glb.bytes, glb.size, .on_warning = gather_warning,
                             .warning_data = &warnings};
    stance_rig *rig = stance_gltf_load("leg.glb", &desc);
    assert_string_equal(stance_last_error(), "");
    if (*warning)
        assert_contains(text_of(&warnings), warning);
    else
        assert_string_equal(text_of(&warnings), "");
    text_free(&warnings);
    stn_writer_release(&glb);
    assert_int_equal(sample_try(model, true), STANCE_OK);
    return rig;
}

static stance_rig *load_changed(const char *path, const char *json, const char *warning) {
    sample model = sample_leg();
    sample_set(&model, path, json);
    stance_rig *rig = load_with_warning(&model, warning);
    sample_release(&model);
    return rig;
}

TEST(a_sound_model_has_no_warnings) {
    stance_rig_destroy(load_changed("extensionsRequired", "['KHR_mesh_quantization']", ""));
}

TEST(a_clip_with_keys_before_zero_starts_between_them) {
    static const double keys[][2] = {{-1, 1}, {-2, -1}, {-1e-7, -1e-8}};
    for (size_t i = 0; i < STN_COUNT(keys); i++) {
        sample model = sample_leg();
        int input =
            sample_add(&model, (double[]){keys[i][0], keys[i][1]}, 2, 1, (accessor_form){0});
        sample_set(&model, "animations/0/samplers/0/input", test_format("%d", input));
        stance_rig *rig = load_with_warning(&model, "animations[0]: the first key of \"Kick\"");
        stance_transform pose[3];
        assert_ok(stance_rig_sample(rig, 1, 0, &(stance_pose){.local = pose}));
        assert_near(fabsf(pose[0].rotation.x), i == 0 ? sqrt(0.5) : 1, 1e-4);
        assert_near(stance_rig_clip(rig, 1).length, 1, 0);
        stance_rig_destroy(rig);
        sample_release(&model);
    }
}

TEST(a_slight_shear_is_left_out) {
    stance_rig *rig = load_changed("nodes/1/matrix/1", "0.1", "nodes[1].matrix: shears slightly");
    stance_transform rest = stance_rig_joint(rig, 1).rest;
    assert_near(rest.translation.y, -0.5, 0);
    assert_near(rest.rotation.z, 0.025, 0.001);
    stance_rig_destroy(rig);
}

TEST(markers_that_are_not_understood_are_left_out_and_the_rest_kept) {
    static const char *const flaws[][2] = {
        {"'intro'", "markers[0]: must be an object; this marker is left out"},
        {"{'name': 'a', 'time': 1.5}", "the marker is at 1.5 s, but the clip ends at 1 s"},
        {"{'name': 'a', 'time': -1}", "markers[0].time: must be a number of 0 or more"},
        {"{'name': 'a'}", "markers[0]: needs a \"time\""},
        {"{'name': 4, 'time': 0}", "markers[0].name: must be a string"},
        {"{'time': 0}", "needs a name"}};
    for (size_t i = 0; i < STN_COUNT(flaws); i++) {
        stance_rig *rig =
            load_changed("animations/0/extras/markers",
                         test_format("[%s, {'name': 'hit', 'time': 1}]", flaws[i][0]), flaws[i][1]);
        assert_int_equal(stance_rig_clip(rig, 1).marker_count, 1);
        stance_rig_destroy(rig);
    }
    stance_rig *rig = load_changed("animations/0/extras/markers", "{'a': ['soon', 1], 'b': {}}",
                                   "extras.markers.a[0]: must be a number");
    assert_int_equal(stance_rig_clip(rig, 1).marker_count, 1);
    stance_rig_destroy(rig);
    stance_rig_destroy(load_changed("animations/0/extras/markers", "'x'", "is ignored"));
}

TEST(a_required_extension_that_only_touches_materials_is_ignored) {
    static const char *const names[] = {"KHR_materials_variants", "ACME_material_layers",
                                        "KHR_animation_pointer"};
    for (size_t i = 0; i < STN_COUNT(names); i++) {
        sample model = sample_leg();
        sample_set(&model, "extensionsRequired", test_format("['%s']", names[i]));
        sample_set(&model, test_format("meshes/0/primitives/0/extensions/%s", names[i]), "{}");
        sample_set(&model, "animations/0/channels/+",
                   "{'sampler': 2, 'target': {'path': 'pointer', 'extensions': "
                   "{'KHR_animation_pointer': {'pointer': '/materials/0/alphaCutoff'}}}}");
        stance_rig_destroy(load_with_warning(
            &model, test_format("extensionsRequired[0]: the extension %s", names[i])));
        sample_release(&model);
    }
}

TEST(a_string_is_not_cut_at_a_nul) {
    stance_rig *rig = load_changed("animations/0/name", "'a\\u0000b\\\\u0000'", "holds a NUL");
    assert_string_equal(stance_rig_clip(rig, 1).name, "a\xef\xbf\xbd"
                                                      "b\\u0000");
    stance_rig_destroy(rig);
    stance_rig_destroy(load_changed("nodes/0/name", "'a\\\\u0000'", ""));
}

TEST(missing_normals_are_flat_under_morph_targets_too) {
    sample model = sample_leg();
    int points = sample_add(&model, (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, 4, 3,
                            (accessor_form){0});
    int moves = sample_add(&model, (double[12]){[7] = -1, [8] = 1}, 4, 3, (accessor_form){0});
    int indices = sample_add(&model, (double[]){0, 1, 2, 0, 3, 1}, 6, 1,
                             (accessor_form){.type = UNSIGNED_BYTE});
    sample_set(&model, "meshes/0/primitives/0",
               test_format("{'indices': %d, 'attributes': {'POSITION': %d, 'COLOR_0': %d}, "
                           "'targets': [{'POSITION': %d}]}",
                           indices, points, points, moves));
    stance_mesh_set *set = sample_load_meshes(&model);
    const stance_mesh *mesh = set->meshes;
    assert_int_equal(mesh->vertex_count, 6);
    for (int i = 0; i < 6; i++) {
        size_t vertex = mesh->indices[i];
        assert_near(i < 3 ? mesh->normals[vertex].z : mesh->normals[vertex].y, 1, 0);
        assert_near(mesh->morph_normals[vertex].y, i < 3 ? -1 : 0, 0);
        assert_memory_equal(&mesh->colors[4 * vertex], &mesh->positions[vertex], 12);
    }
    stance_mesh_set_destroy(set);
    sample_release(&model);
}

static stance_status try_compressed(int first_byte, const char *members) {
    sample model = sample_leg();
    size_t start = model.buffer.size;
    sample_add(&model, (double[64]){first_byte}, 64, 1, (accessor_form){.type = UNSIGNED_BYTE});
    sample_set(
        &model, "bufferViews/0/extensions/EXT_meshopt_compression",
        test_format("{'buffer': 0, 'byteOffset': %zu, 'byteLength': 64, %s}", start, members));
    stance_status status = sample_try(&model, false);
    sample_release(&model);
    return status;
}

TEST(meshopt_data_that_is_newer_or_damaged_is_refused_by_name) {
    assert_int_equal(try_compressed(0xa9, "'count': 2, 'byteStride': 4"), STANCE_UNSUPPORTED);
    assert_contains(stance_last_error(), "version 9 of the vertex codec");
    assert_int_equal(try_compressed(0xa0, "'count': 2, 'byteStride': 4, 'filter': 'COLOR'"),
                     STANCE_UNSUPPORTED);
    assert_contains(stance_last_error(), "EXT_meshopt_compression.filter: COLOR is not supported");
    assert_int_equal(try_compressed(0xa0, "'count': 2, 'byteStride': 4"), STANCE_BAD_FILE);
    assert_int_equal(try_compressed(0xa0, "'count': 2, 'byteStride': 3"), STANCE_BAD_FILE);
    assert_int_equal(try_compressed(0xe1, "'count': 2, 'byteStride': 4, 'mode': 'TRIANGLES'"),
                     STANCE_BAD_FILE);
    assert_int_equal(try_compressed(0xa0, "'count': 4e9, 'byteStride': 256"), STANCE_TOO_LARGE);
}

TEST(the_program_shows_warnings) {
    sample model = sample_leg();
    sample_set(&model, "nodes/1/matrix/1", "0.1");
    sample_embed_buffer(&model);
    test_output output = test_stance("info", sample_save(&model, "sheared", NULL, NULL));
    sample_release(&model);
    if (output.status == 127)
        skip();
    assert_exit(output, 0);
    assert_contains(output.err, "nodes[1].matrix: shears slightly");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_model_has_no_warnings),
        cmocka_unit_test(a_clip_with_keys_before_zero_starts_between_them),
        cmocka_unit_test(a_slight_shear_is_left_out),
        cmocka_unit_test(markers_that_are_not_understood_are_left_out_and_the_rest_kept),
        cmocka_unit_test(a_required_extension_that_only_touches_materials_is_ignored),
        cmocka_unit_test(a_string_is_not_cut_at_a_nul),
        cmocka_unit_test(missing_normals_are_flat_under_morph_targets_too),
        cmocka_unit_test(meshopt_data_that_is_newer_or_damaged_is_refused_by_name),
        cmocka_unit_test(the_program_shows_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
