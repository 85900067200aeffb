#include "fixture.h"

#include <stance/figure.h>

static stance_result add_track(stance_track_desc track) {
    return stance_rig_add_clip(rig,
                               &(stance_clip_desc){"Clip", .track_count = 1, .tracks = &track});
}

static float hips_x_at(double time) {
    stance_transform local[JOINT_COUNT];
    assert_ok(stance_rig_sample(rig, 1, time, &(stance_pose){.local = local}));
    return local[HIPS].translation.x;
}

TEST(a_track_holds_its_ends_and_may_jump) {
    assert_ok(add_track(
        (stance_track_desc){HIPS, .key_count = 4, .times = (const float[]){0.1F, 0.3F, 0.3F, 0.7F},
                            .values = (const float[]){1, 0, 0, 2, 0, 0, 5, 0, 0, 6, 0, 0}}));
    assert_near(stance_rig_clip(rig, 1).length, 0.7, 0);
    assert_true(hips_x_at(0) == 1 && hips_x_at(0.3) == 5);
    assert_true(hips_x_at(0.7) == 6 && hips_x_at(1e300) == 6);
    assert_near(hips_x_at(0.2), 1.5, 1e-6);
}

TEST(of_two_tracks_for_one_thing_the_later_counts) {
    const float times[] = {0};
    const stance_track_desc tracks[] = {{HIPS, 0, 0, 1, times, (const float[]){1, 0, 0}},
                                        {HIPS, 0, 0, 1, times, (const float[]){2, 0, 0}}};
    assert_ok(
        stance_rig_add_clip(rig, &(stance_clip_desc){"Two", .track_count = 2, .tracks = tracks}));
    assert_true(hips_x_at(0) == 2);
}

TEST(bad_tracks_are_faults_that_add_nothing) {
    const float times[] = {0, 1};
    const float values[6] = {0};
    const stance_track_desc bad[] = {{JOINT_COUNT, 0, 0, 2, times, values},
                                     {-1, 0, 0, 2, times, values},
                                     {HIPS, 4, 0, 2, times, values},
                                     {HIPS, 0, 3, 2, times, values},
                                     {HIPS, 0, 0, 0, times, values},
                                     {HIPS, 0, 0, 2, times, NULL},
                                     {HIPS, STANCE_TRACK_MORPH, 0, 2, times, values},
                                     {HIPS, 0, 0, 2, (const float[]){1, 0}, values},
                                     {HIPS, 0, 0, 2, (const float[]){-1, 0}, values},
                                     {HIPS, 0, 0, 2, (const float[]){0, INFINITY}, values},
                                     {HIPS, 0, 0, 2, times, (const float[]){0, 0, 0, 0, 0, NAN}}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_fault(add_track(bad[i]), STANCE_BAD_ARGUMENT);
        assert_contains(stance_last_error(), "track 0 of clip \"Clip\"");
    }
    assert_status(
        add_track((stance_track_desc){HIPS, 0, 0, STANCE_MAX_TRACK_KEYS + 1, times, values}),
        STANCE_TOO_LARGE);
    assert_int_equal(add_timed_clip("Clip", 1), 1);
    assert_status(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Clip"}),
                  STANCE_DUPLICATE_NAME);
    assert_status(stance_rig_add_clip(rig, &(stance_clip_desc){0}), STANCE_BAD_NAME);
}

TEST(bad_rigs_are_faults) {
    const stance_rig_desc bad[] = {
        {.joint_count = -1},
        {3, .parents = (const int[]){-1, 2, 1}},
        {1, .parents = (const int[]){0}},
        {1, .parents = (const int[]){1}},
        {1, .rest = &(stance_transform){.scale.x = NAN}},
        {1, .morph_counts = (const int[]){-1}},
        {1, .skin_count = 1, .skins = &(stance_skin_desc){"", 1, (const int[]){1}, NULL}}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        stance_rig_desc desc = bad[i];
        desc.allocator = test_allocator(&memory);
        desc.on_fault = test_on_fault;
        desc.fault_data = &faults;
        assert_null(stance_rig_create(&desc));
        expect_one_fault();
    }
}

TEST(limits_hold_on_both_sides) {
    assert_null(stance_rig_create(&(stance_rig_desc){.joint_count = STANCE_MAX_JOINTS + 1}));
    assert_null(stance_rig_create(
        &(stance_rig_desc){2, .morph_counts = (const int[]){STANCE_MAX_MORPH_WEIGHTS, 1}}));
    static int parents[STANCE_MAX_JOINTS], morph_counts[STANCE_MAX_JOINTS];
    for (int i = 0; i < STANCE_MAX_JOINTS; i++)
        parents[i] = i - 1;
    morph_counts[0] = STANCE_MAX_MORPH_WEIGHTS;
    stance_rig_destroy(rig);
    rig = stance_rig_create(
        &(stance_rig_desc){STANCE_MAX_JOINTS, parents, .morph_counts = morph_counts});
    for (int i = 0; i < STANCE_MAX_CLIPS; i++) {
        char name[16];
        sprintf(name, "%d", i);
        add_timed_clip(name, 1);
    }
    assert_status(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "more"}), STANCE_TOO_LARGE);
    assert_int_equal(stance_rig_find_clip(rig, "more"), 0);
    assert_contains(stance_last_error(), " more");
}

TEST(a_large_rig_needs_the_model_buffer_for_skinning) {
    static stance_matrix model[513];
    stance_matrix skinning;
    for (int joints = 512; joints <= 513; joints++) {
        stance_rig_destroy(rig);
        rig = stance_rig_create(
            &(stance_rig_desc){joints, .skin_count = 1,
                               .skins = &(stance_skin_desc){"", 1, (const int[]){511}, NULL}});
        assert_status(stance_rig_sample(rig, 0, 0, &(stance_pose){.skinning = &skinning}),
                      joints == 512 ? STANCE_OK : STANCE_TOO_LARGE);
        assert_ok(
            stance_rig_sample(rig, 0, 0, &(stance_pose){.model = model, .skinning = &skinning}));
    }
}

TEST(buffers_and_batches_are_checked) {
    stance_matrix model[2 * JOINT_COUNT];
    start_animator(&(stance_animator_desc){.no_gaits = true});
    const stance_animator *pair[] = {animator, animator};
    stance_pose pose = {.model = model, .capacity = sizeof model / sizeof *model};
    assert_ok(stance_animator_sample_batch(pair, 2, 1, &pose, NULL));
    pose.capacity--;
    assert_status(stance_animator_sample_batch(pair, 2, 1, &pose, NULL), STANCE_TOO_LARGE);
    assert_fault(stance_animator_sample(animator, 1, &(stance_pose){.skinning = model}),
                 STANCE_BAD_ARGUMENT);
    assert_status(stance_rig_sample(rig, 1, 0, &pose), STANCE_UNKNOWN_CLIP);

    stance_rig *figure = stance_figure_create(NULL);
    stance_animator *stranger = stance_animator_create(figure, NULL);
    pair[1] = stranger;
    assert_fault(stance_animator_sample_batch(pair, 2, 1, &pose, NULL), STANCE_BAD_ARGUMENT);
    stance_animator_destroy(stranger);
    stance_rig_destroy(figure);
}

TEST(matrices_convert_to_columns) {
    float columns[16];
    stance_matrix_to_columns(&(stance_matrix){{{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}}}, 1,
                             columns);
    const float expected[] = {1, 5, 9, 0, 2, 6, 10, 0, 3, 7, 11, 0, 4, 8, 12, 1};
    assert_memory_equal(columns, expected, sizeof expected);
}

static bool build_everything(test_memory *counted) {
    const float times[] = {0, 1};
    const stance_track_desc track = {1, 0, 0, 2, times, (const float[]){0, 0, 0, 1, 1, 1}};
    stance_rig *made = stance_rig_create(&(stance_rig_desc){
        2, (const int[]){-1, 0}, (const char *[]){"Root", "Hips"}, .skin_count = 1,
        .skins = &(stance_skin_desc){"Skin", 1, (const int[]){1}, NULL},
        .allocator = test_allocator(counted)});
    stance_clip_desc clip = {"Idle", 0, 1, &track, 1, &(stance_marker_desc){.name = "first"}};
    stance_blend_space_desc space = {"Walk", 1, &(stance_blend_point){.clip = "Idle"}};
    stance_animator *made_animator = NULL;
    if (made && stance_rig_add_clip(made, &clip).ok &&
        stance_rig_add_blend_space(made, &space).ok &&
        stance_rig_add_marker(made, "Idle", &(stance_marker_desc){.name = "second"}).ok)
        made_animator = stance_animator_create(made, NULL);
    bool built = made_animator != NULL;
    if (!built)
        assert_contains(stance_last_error(), "out of memory");
    stance_animator_destroy(made_animator);
    stance_rig_destroy(made);
    return built;
}

TEST(any_allocation_may_fail) {
    test_memory counted = {.fail_at = 1};
    while (!build_everything(&counted)) {
        assert_int_equal(counted.live_blocks, 0);
        counted = (test_memory){.fail_at = counted.fail_at + 1};
    }
    assert_int_equal(counted.fail_at, counted.allocations + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_track_holds_its_ends_and_may_jump),
        RIG_TEST(of_two_tracks_for_one_thing_the_later_counts),
        RIG_TEST(bad_tracks_are_faults_that_add_nothing),
        RIG_TEST(bad_rigs_are_faults),
        RIG_TEST(limits_hold_on_both_sides),
        RIG_TEST(a_large_rig_needs_the_model_buffer_for_skinning),
        RIG_TEST(buffers_and_batches_are_checked),
        RIG_TEST(matrices_convert_to_columns),
        RIG_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
