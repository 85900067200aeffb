#include "fixture.h"

static const char *const chest[] = {"Chest"};

/* Every joint turns, slides along X and swells by `amount`, from nothing unless it is `still`. */
static void add_whole_body(const char *name, float amount, bool still) {
    const float times[] = {0, 1};
    float first = still ? amount : 0;
    const float moves[] = {first, 0, 0, amount, 0, 0};
    const float turns[] = {0, sinf(first / 2),  0, cosf(first / 2),
                           0, sinf(amount / 2), 0, cosf(amount / 2)};
    const float scales[] = {1 + first, 1 + first, 1 + first, 1 + amount, 1 + amount, 1 + amount};
    const float morphs[] = {first, first, amount, amount};
    const float *const values[] = {moves, turns, scales};
    stance_track_desc tracks[3 * JOINT_COUNT + 1] = {
        {CHEST, STANCE_TRACK_MORPH, 0, 2, times, morphs}};
    for (int i = 0; i < 3 * JOINT_COUNT; i++)
        tracks[i + 1] =
            (stance_track_desc){i / 3, (stance_track_kind)(i % 3), 0, 2, times, values[i % 3]};
    assert_ok(stance_rig_add_clip(
        rig, &(stance_clip_desc){name, .track_count = 3 * JOINT_COUNT + 1, .tracks = tracks}));
}

static void start_layered(stance_layer_desc layer) {
    add_whole_body("Idle", 0.2F, true);
    add_whole_body("Walk", 0.4F, true);
    add_whole_body("Wave", 1, true);
    add_whole_body("Flinch", 0.5F, false);
    start_animator(&(stance_animator_desc){.layer_count = 1, .layers = &layer});
}

static void hold_on_layer(const char *clip) {
    play(clip, (stance_action){.layer = 1, .mode = STANCE_PLAY_HOLD});
    step(0, 2);
}

static void assert_joint(int joint, double amount, double scale) {
    stance_transform local = local_at(1, joint);
    assert_near(local.translation.x, amount, 1e-5);
    assert_near(yaw_of(local.rotation), amount, 3e-3);
    assert_near(local.scale.y, scale, 1e-5);
}

static void assert_morphs(double first, double second, double third) {
    float weights[3];
    assert_ok(stance_animator_sample(animator, 1, &(stance_pose){.morph_weights = weights}));
    assert_near(weights[0], first, 1e-6);
    assert_near(weights[1], second, 1e-6);
    assert_near(weights[2], third, 1e-6);
}

TEST(a_layer_replaces_its_joints_and_leaves_the_others_untouched) {
    start_layered((stance_layer_desc){.name = "upper", .joint_count = 1, .joints = chest});
    step(0, 2);
    stance_transform leg = local_at(1, LEG);
    hold_on_layer("Wave");
    assert_joint(CHEST, 1, 2);
    assert_joint(ARM, 1, 2);
    stance_transform after = local_at(1, LEG);
    assert_memory_equal(&after, &leg, sizeof leg);
    assert_morphs(1, 1, 0.25);
    assert_int_equal(stance_animator_activity(animator), STANCE_ACTIVITY_IDLE);
    assert_int_equal(stance_animator_find_layer(animator, "UPPER"), 1);
    assert_int_equal(stance_animator_find_layer(animator, "uper"), -1);
}

TEST(weights_and_exceptions_shape_the_mask) {
    start_layered((stance_layer_desc){
        .except_count = 1, .except = chest, .joint_weights = (const float[]){0, 1, 1, 1, 0.5F}});
    hold_on_layer("Wave");
    assert_joint(ROOT, 0.2, 1.2);
    assert_joint(HIPS, 1, 2);
    assert_joint(ARM, 0.2, 1.2);
    assert_joint(LEG, 0.6, 1.6);
    assert_ok(stance_animator_set_layer_weight(animator, 1, 0.5));
    assert_fault(stance_animator_set_layer_weight(animator, 1, -0.5), STANCE_BAD_ARGUMENT);
    assert_fault(stance_animator_set_layer_weight(animator, 0, 1), STANCE_BAD_ARGUMENT);
    step(0, 0);
    assert_joint(HIPS, 0.6, 1.6);
    assert_joint(LEG, 0.4, 1.4);
}

TEST(an_action_on_a_layer_fades_in_and_out_over_the_gait) {
    start_layered((stance_layer_desc){.joint_count = 1, .joints = chest});
    step(1, 1);
    play("Wave", (stance_action){.layer = 1, .fade = 0.2});
    step(1, 0.1);
    assert_joint(ARM, 0.7, 1.7);
    assert_morphs(0.7, 0.7, 0.25);
    step(1, 1);
    assert_joint(ARM, 0.7, 1.7);
    stance_anim_event event;
    assert_true(stance_animator_poll(animator, &event));
    assert_int_equal(event.layer, 1);
    step(1, 0.1);
    assert_joint(ARM, 0.4, 1.4);
}

TEST(an_additive_layer_adds_the_change_since_its_first_frame) {
    start_layered((stance_layer_desc){.joint_count = 1, .joints = chest, .additive = true});
    hold_on_layer("Wave");
    assert_joint(ARM, 0.2, 1.2);
    hold_on_layer("Flinch");
    assert_joint(ARM, 0.7, 1.2 * 1.5);
    assert_joint(LEG, 0.2, 1.2);
    assert_morphs(0.7, 0.7, 0.25);
    assert_ok(stance_animator_set_layer_weight(animator, 1, 0.5));
    step(0, 0);
    assert_joint(ARM, 0.45, 1.2 * 1.25);
}

TEST(an_additive_layer_can_measure_from_another_pose) {
    start_layered((stance_layer_desc){.additive = true, .reference = "Walk"});
    hold_on_layer("Wave");
    assert_joint(ARM, 0.8, 1.2 * 2 / 1.4);
    start_animator(&(stance_animator_desc){
        .layer_count = 1,
        .layers = &(stance_layer_desc){.additive = true, .reference_is_rest = true}});
    hold_on_layer("Wave");
    assert_joint(ARM, 1.2, 2.4);
    assert_morphs(0.7, 1.2, 0.25);
}

TEST(morph_weights_fade_like_joints) {
    start_layered((stance_layer_desc){0});
    step(1, 0.075);
    assert_morphs(0.3, 0.3, 0.25);
    start_animator(&(stance_animator_desc){.no_gaits = true});
    assert_morphs(0.5, 0, 0.25);
}

TEST(layers_are_checked) {
    add_boxer_clips();
    stance_layer_desc layers[STANCE_MAX_LAYERS + 1] = {
        {"upper", .joint_count = 1, .joints = (const char *[]){"Chst"}}};
    stance_animator_desc desc = {.layer_count = STANCE_MAX_LAYERS, .layers = layers};
    assert_null(stance_animator_create(rig, &desc));
    assert_string_equal(stance_last_error(),
                        "layer \"upper\": no joint named \"Chst\"; did you mean \"Chest\"?");
    layers[0].joints = chest;
    start_animator(&desc);
    layers[1].name = "upper";
    assert_null(stance_animator_create(rig, &desc));
    layers[1] = (stance_layer_desc){.reference = "Idle"};
    assert_null(stance_animator_create(rig, &desc));
    expect_one_fault();
    desc.layer_count++;
    assert_null(stance_animator_create(rig, &desc));
    assert_contains(stance_last_error(), "at most 8 layers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_layer_replaces_its_joints_and_leaves_the_others_untouched),
        RIG_TEST(weights_and_exceptions_shape_the_mask),
        RIG_TEST(an_action_on_a_layer_fades_in_and_out_over_the_gait),
        RIG_TEST(an_additive_layer_adds_the_change_since_its_first_frame),
        RIG_TEST(an_additive_layer_can_measure_from_another_pose),
        RIG_TEST(morph_weights_fade_like_joints),
        RIG_TEST(layers_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
