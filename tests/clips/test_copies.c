/* Clips that are taken as they are, trimmed or mirrored. */
#include "likeness.h"
#include "puppet.h"
#include "support/command.h"

#include <jansson.h>
#include <math.h>
#include <stance/animator.h>
#include <stance/figure.h>
#include <stance/gltf.h>

static void assert_same_poses(const stance_rig *a, int a_clip, const stance_rig *b, int b_clip) {
    double length = stance_rig_clip(a, a_clip).length;
    assert_true(length == stance_rig_clip(b, b_clip).length);
    for (int step = 0; step <= 13; step++) {
        stance_matrix poses[2][MOST_JOINTS];
        assert_ok(
            stance_rig_sample(a, a_clip, length * step / 13, &(stance_pose){.model = poses[0]}));
        assert_ok(
            stance_rig_sample(b, b_clip, length * step / 13, &(stance_pose){.model = poses[1]}));
        assert_memory_equal(poses[0], poses[1],
                            (size_t)stance_rig_joint_count(a) * sizeof(stance_matrix));
    }
}

static stance_rig *load_with_animations(json_t *model, json_t *animations, const char *path) {
    json_object_set_new(model, "animations", animations);
    char *text = json_dumps(model, JSON_COMPACT);
    stance_rig *rig =
        stance_gltf_load(path, &(stance_gltf_desc){.bytes = text, .size = strlen(text)});
    free(text);
    assert_non_null(rig);
    return rig;
}

TEST(a_file_split_into_one_clip_a_file_gives_the_same_bits) {
    static const char *const files[] = {"AnimationLibrary_Godot_Standard", "InterpolationTest",
                                        "BoxAnimated", "AnimatedMorphCube"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *path = test_format("%s", test_data_path(test_format("gltf/%s.gltf", files[i])));
        stance_rig *whole = stance_gltf_load(path, NULL);
        json_t *model = json_load_file(path, 0, NULL);
        json_t *all = json_incref(json_object_get(model, "animations"));
        stance_rig *rig = load_with_animations(model, json_array(), path);
        /* Each part parses the whole document again, so a large file gives every fifth. */
        for (size_t clip = 0; clip < json_array_size(all); clip += i ? 1 : 5) {
            stance_rig *part =
                load_with_animations(model, json_pack("[O]", json_array_get(all, clip)), path);
            assert_ok(stance_rig_add_clips(rig, part, NULL));
            stance_rig_destroy(part);
            assert_same_poses(whole, (int)clip + 1, rig, stance_rig_clip_count(rig));
        }
        json_decref(all);
        json_decref(model);
        stance_rig_destroy(rig);
        stance_rig_destroy(whole);
    }
}

TEST(every_clip_of_a_character_comes_over_bit_for_bit) {
    static const char *const files[] = {"gltf/Knight.glb", "gltf/Human66.glb", "gltf/Fox.glb"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        stance_rig *source = stance_gltf_load(test_data_path(files[i]), NULL);
        stance_rig *rig = stance_gltf_load(test_data_path(files[i]), NULL);
        assert_ok(stance_rig_add_clips(rig, source, NULL));
        for (int clip = 1, count = stance_rig_clip_count(source); clip <= count; clip++)
            assert_same_poses(source, clip, rig, count + clip);
        stance_rig_destroy(rig);
        stance_rig_destroy(source);
    }
}

static stance_rig *one_clip_file(const char *path, const char *joint) {
    stance_rig *rig = stance_rig_create(
        &(stance_rig_desc){.joint_count = 2, .names = (const char *[]){"Other", joint}});
    stance_track_desc lift = {1, .key_count = 1, .times = (float[]){0},
                              .values = (float[]){0, 2, 0}};
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){"mixamo.com", 1, 1, .tracks = &lift}));
    assert_ok(stance_rig_set_file(rig, path));
    return rig;
}

static void keep_warning(const char *message, void *data) {
    *(const char **)data = test_format("%s", message);
}

static const char *add_file(stance_rig *rig, const char *path, const char *joint,
                            const char *name) {
    const char *warning = "";
    stance_rig *source = one_clip_file(path, joint);
    stance_result result = stance_rig_add_clips(
        rig, source, &(stance_clips_desc){name, keep_warning, (void *)&warning});
    stance_rig_destroy(source);
    return result.ok ? warning : test_format("%s", stance_last_error());
}

TEST(a_files_only_clip_is_known_by_its_stem_and_no_name_is_taken_over) {
    stance_rig *rig = stance_figure_create(NULL);
    int own = stance_rig_clip_count(rig);
    assert_string_equal(add_file(rig, "a/Jab.fbx", "rig:hips", NULL), "");
    assert_string_equal(add_file(rig, "Kick.fbx", "Hips", NULL), "");
    assert_string_equal(add_file(rig, "Walk.fbx", "Hips", NULL),
                        "there is already a clip named \"mixamo.com\", so the new one is "
                        "\"Walk/mixamo.com\"");
    assert_contains(add_file(rig, "Walk.fbx", "Hips", NULL), "give these clips a name");
    assert_string_equal(add_file(rig, "Walk.fbx", "Hips", "Stroll"), "");
    assert_contains(add_file(rig, "Wag.fbx", "Tail", NULL), "move no joint that the model has");
    assert_int_equal(stance_rig_find_clip(rig, "Jab"), own + 1);
    assert_int_equal(stance_rig_find_clip(rig, "Kick"), own + 2);
    assert_int_equal(stance_rig_find_clip(rig, "Stroll"), own + 4);
    assert_int_equal(stance_rig_find_clip(rig, "Walk"), 2);
    assert_true(joint_at(rig, own + 1, 0, "Hips").y == 2);
    stance_rig_destroy(rig);
}

TEST(a_blend_space_comes_with_its_clips) {
    stance_rig *source = stance_figure_create(NULL);
    stance_blend_point points[] = {{"Walk", 0, 0}, {"Run", 1, 0}};
    assert_ok(stance_rig_add_blend_space(source, &(stance_blend_space_desc){"Move", 2, points}));
    stance_rig *rig = stance_figure_create(NULL);
    assert_ok(stance_rig_add_clips(rig, source, NULL));
    assert_int_equal(stance_rig_clip(rig, stance_rig_find_clip(rig, "Move")).blend_parameters, 1);
    assert_same_poses(source, 2, rig, stance_rig_find_clip(rig, "figure/Walk"));
    stance_rig_destroy(rig);
    stance_rig_destroy(source);
}

static int derive(stance_rig *rig, stance_derived_clip_desc desc) {
    assert_ok(stance_rig_derive_clip(rig, &desc));
    return stance_rig_clip_count(rig);
}

static void assert_at(stance_vec3 place, stance_vec3 expected, double tolerance) {
    assert_near(place.x, expected.x, tolerance);
    assert_near(place.y, expected.y, tolerance);
    assert_near(place.z, expected.z, tolerance);
}

TEST(a_trimmed_clip_is_that_span_with_the_markers_inside_it) {
    stance_rig *rig = stance_figure_create(NULL);
    int punch = stance_rig_find_clip(rig, "Punch");
    int jab = derive(rig, (stance_derived_clip_desc){"Jab", "Punch", .from = 0.11, .to = 0.42});
    assert_near(stance_rig_clip(rig, jab).length, 0.31, 1e-12);
    assert_int_equal(stance_rig_clip(rig, jab).marker_count, 1);
    assert_near(stance_rig_marker(rig, jab, 0).time, 0.14, 1e-12);
    for (int step = 0; step <= 20; step++)
        assert_at(joint_at(rig, jab, step * 0.02, "RightHand"),
                  joint_at(rig, punch, fmin(0.11 + step * 0.02, 0.42), "RightHand"), 1e-5);
    assert_status(stance_rig_derive_clip(rig, &(stance_derived_clip_desc){"X", "Punch", .to = 1.1}),
                  STANCE_TOO_LARGE);
    assert_string_equal(stance_last_error(), "1.1 s is past the end of clip \"Punch\" at 1 s");
    stance_rig_destroy(rig);
}

TEST(a_cycle_keyed_from_frame_one_can_loop_with_no_stall) {
    stance_rig *rig = one_clip_file("a.glb", "Wheel");
    stance_track_desc roll = {1, .key_count = 2, .times = (float[]){1.0F / 24, 25.0F / 24},
                              .values = (float[]){0, 0, 0, 0, 1, 0}};
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){"Raw", 0, 1, .tracks = &roll}));
    int cycle = derive(rig, (stance_derived_clip_desc){"Cycle", "Raw", .from = 1.0 / 24});
    assert_near(stance_rig_clip(rig, cycle).length, 1, 1e-12);
    assert_near(joint_at(rig, cycle, 0.01, "Wheel").y, 0.01, 1e-6);
    stance_rig_destroy(rig);
}

TEST(a_trimmed_clip_that_travels_sets_out_from_the_same_place) {
    stance_rig *figure = stance_figure_create(NULL);
    stance_rig *rootless = puppet_create((puppet_desc){PUPPET_MIXAMO, .axes = 2});
    assert_ok(stance_rig_add_clips(rootless, figure, NULL));
    int half = derive(figure, (stance_derived_clip_desc){"Half", "Walk_RM", .from = 0.5});
    assert_at(joint_at(figure, half, 0, "Root"), (stance_vec3){0}, 1e-6);
    assert_at(joint_at(figure, half, 0.5, "Root"), (stance_vec3){0, 0, 0.7F}, 1e-6);
    half = derive(rootless, (stance_derived_clip_desc){"Half", "Walk_RM", .from = 0.5});
    assert_near(joint_at(rootless, half, 0, "mixamorig:Hips").z, 0, 0.05);
    int end = derive(figure, (stance_derived_clip_desc){"End", "Death", .from = 1});
    assert_near(joint_at(figure, end, 0, "Hips").z, -0.57, 0.01);
    stance_rig_destroy(rootless);
    stance_rig_destroy(figure);
}

TEST(a_mirrored_clip_is_the_reflection_whatever_the_joints_axes_and_names) {
    stance_rig *figure = stance_figure_create(NULL);
    assert_ok(
        stance_rig_add_marker(figure, "StrafeLeft_RM", &(stance_marker_desc){.name = "Left down"}));
    for (uint32_t naming = 0; naming < PUPPET_NUMBERED + 1U; naming++) {
        stance_rig *rig = puppet_create((puppet_desc){(puppet_naming)naming, .axes = naming});
        assert_ok(stance_rig_add_clips(rig, figure, NULL));
        int old = stance_rig_find_clip(rig, "StrafeLeft_RM");
        int mirrored =
            derive(rig, (stance_derived_clip_desc){"M", "StrafeLeft_RM", .mirror = true});
        for (int joint = 0; joint < PUPPET_TRUNK + PUPPET_SIDE; joint++) {
            int twin = joint < PUPPET_TRUNK ? joint : joint + PUPPET_SIDE;
            stance_vec3 at = joint_at(rig, old, 0.37, stance_rig_joint(rig, joint).name);
            assert_at(joint_at(rig, mirrored, 0.37, stance_rig_joint(rig, twin).name),
                      (stance_vec3){-at.x, at.y, at.z}, 1e-3);
        }
        assert_string_equal(stance_rig_marker(rig, mirrored, 0).name, "Right down");
        stance_rig_destroy(rig);
    }
    stance_rig_destroy(figure);
}

TEST(an_animal_is_mirrored_by_its_joints_names) {
    stance_rig *rig = stance_gltf_load(test_data_path("gltf/Fox.glb"), NULL);
    assert_status(stance_rig_find_humanoid(rig, &(stance_humanoid){0}), STANCE_UNSUPPORTED);
    int mirrored = derive(rig, (stance_derived_clip_desc){"M", "Walk", .mirror = true});
    stance_vec3 at = joint_at(rig, stance_rig_find_clip(rig, "Walk"), 0.2, "b_LeftHand_011");
    assert_at(joint_at(rig, mirrored, 0.2, "b_RightHand_08"), (stance_vec3){-at.x, at.y, at.z}, 1);
    stance_rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_split_into_one_clip_a_file_gives_the_same_bits),
        cmocka_unit_test(every_clip_of_a_character_comes_over_bit_for_bit),
        cmocka_unit_test(a_files_only_clip_is_known_by_its_stem_and_no_name_is_taken_over),
        cmocka_unit_test(a_blend_space_comes_with_its_clips),
        cmocka_unit_test(a_trimmed_clip_is_that_span_with_the_markers_inside_it),
        cmocka_unit_test(a_cycle_keyed_from_frame_one_can_loop_with_no_stall),
        cmocka_unit_test(a_trimmed_clip_that_travels_sets_out_from_the_same_place),
        cmocka_unit_test(a_mirrored_clip_is_the_reflection_whatever_the_joints_axes_and_names),
        cmocka_unit_test(an_animal_is_mirrored_by_its_joints_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
