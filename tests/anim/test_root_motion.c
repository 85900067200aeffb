#include "fixture.h"

typedef struct {
    double x, y, z, yaw;
} place;

static void move(place *at, double speed, double seconds) {
    step(speed, seconds);
    stance_root_motion motion = stance_animator_root_motion(animator);
    at->x += motion.translation.x * cos(at->yaw) + motion.translation.z * sin(at->yaw);
    at->y += motion.translation.y;
    at->z += motion.translation.z * cos(at->yaw) - motion.translation.x * sin(at->yaw);
    at->yaw += motion.yaw;
}

static void start_looping(const char *clip, stance_root_motion_desc root) {
    start_animator(
        &(stance_animator_desc){.gaits = {.idle = clip, .walk = clip}, .root_motion = root});
}

/* The hips go round three quarters of a circle, facing along it, from a start off the origin. */
static void add_arc(void) {
    float times[13], moves[13][3], turns[13][4];
    for (int key = 0; key < 13; key++) {
        double angle = key * QUARTER_TURN / 4;
        times[key] = (float)key / 12;
        memcpy(moves[key], (float[]){(float)(2.5 - 2 * cos(angle)), 1, (float)(2 * sin(angle))},
               12);
        memcpy(turns[key], (float[]){0, (float)sin(angle / 2), 0, (float)cos(angle / 2)}, 16);
    }
    const stance_track_desc tracks[] = {{HIPS, STANCE_TRACK_TRANSLATION, 0, 13, times, *moves},
                                        {HIPS, STANCE_TRACK_ROTATION, 0, 13, times, *turns}};
    assert_ok(
        stance_rig_add_clip(rig, &(stance_clip_desc){"Arc", .track_count = 2, .tracks = tracks}));
}

TEST(the_chosen_axes_leave_the_pose_and_move_the_character) {
    add_slide("Climb", 1, HIPS, (stance_vec3){1, 1, 1}, (stance_vec3){3, 5, 7});
    start_looping("Climb", (stance_root_motion_desc){.joint = "Hips"});
    place at = {0};
    move(&at, 0, 0.5);
    assert_true(at.x == 1 && at.y == 0 && at.z == 3);
    stance_vec3 hips = local_at(1, HIPS).translation;
    assert_true(hips.x == 1 && hips.y == 3 && hips.z == 1);

    start_looping("Climb", (stance_root_motion_desc){.joint = "Hips", .y = true});
    at = (place){0};
    move(&at, 0, 0.5);
    assert_true(at.x == 0 && at.y == 2 && at.z == 0);
    hips = local_at(1, HIPS).translation;
    assert_true(hips.x == 2 && hips.y == 1 && hips.z == 4);
}

TEST(laps_repeat_the_movement_with_no_jump_at_the_seam) {
    add_slide("Walk", 0.7F, HIPS, (stance_vec3){0, 1, 5}, (stance_vec3){0, 1, 6.4F});
    start_looping("Walk", (stance_root_motion_desc){.joint = "Hips"});
    for (int tick = 0; tick < 300; tick++) {
        step(0, 1.0 / 144);
        assert_near(stance_animator_root_motion(animator).translation.z, 2.0 / 144, 1e-5);
    }
    step(0, 7000);
    assert_near(stance_animator_root_motion(animator).translation.z, 14000, 1e-2);
}

TEST(turning_laps_end_at_one_place_at_any_rate) {
    add_arc();
    const double steps[] = {1.0 / 144, 1.0 / 30, 0.5, 2.5, 5};
    for (int i = 0; i < 5; i++) {
        start_looping("Arc", (stance_root_motion_desc){"Hips", .x = true, .z = true, .yaw = true});
        place at = {0};
        for (int tick = 0; tick < (int)round(5 / steps[i]); tick++)
            move(&at, 0, steps[i]);
        assert_near(at.yaw, 15 * QUARTER_TURN, 1e-3);
        assert_near(at.x, 2.5, 1e-3);
        assert_near(at.z, -2.5, 1e-3);
    }
}

static void assert_same_place(place at, stance_matrix held, stance_matrix wanted) {
    double c = cos(at.yaw), s = sin(at.yaw);
    for (int i = 0; i < 4; i++) {
        assert_near(c * held.m[0][i] + s * held.m[2][i] + (i == 3) * at.x, wanted.m[0][i], 1e-4);
        assert_near(held.m[1][i] + (i == 3) * at.y, wanted.m[1][i], 1e-4);
        assert_near(c * held.m[2][i] - s * held.m[0][i] + (i == 3) * at.z, wanted.m[2][i], 1e-4);
    }
}

TEST(movement_and_pose_together_give_the_clip_under_a_scaled_tilted_armature) {
    stance_rig_destroy(rig);
    const stance_transform rest[] = {{{1, 0, 2}, {0.2F, 0.1F, 0, 1}, {0.5F, 0.5F, 0.5F}},
                                     {{0, 1, 0}, {0, 0, 0, 1}, {1, 1, 1}}};
    rig = stance_rig_create(&(stance_rig_desc){2, (const int[]){-1, ROOT},
                                               (const char *[]){"Armature", "Hips"}, .rest = rest});
    add_arc();
    for (int axes = 1; axes < 16; axes++) {
        start_looping("Arc",
                      (stance_root_motion_desc){"Hips", axes & 1, axes & 2, axes & 4, axes & 8});
        place at = {0};
        for (int tick = 1; tick < 20; tick++) {
            move(&at, 0, 0.05);
            stance_matrix held[2], wanted[2];
            assert_ok(stance_animator_sample(animator, 1, &(stance_pose){.model = held}));
            assert_ok(stance_rig_sample(rig, 1, tick * 0.05, &(stance_pose){.model = wanted}));
            assert_same_place(at, held[HIPS], wanted[HIPS]);
            if (axes & 8)
                assert_true(at.yaw > 0);
        }
    }
}

TEST(movement_is_blended_like_the_pose_and_does_not_drift) {
    add_slide("Idle", 1, HIPS, (stance_vec3){1, 1, 0}, (stance_vec3){1, 1, 1});
    add_slide("Walk", 0.4F, HIPS, (stance_vec3){-1, 1, 0}, (stance_vec3){-1, 1, 1.2F});
    for (int rate = 1; rate < 200; rate += 13) {
        start_animator(&(stance_animator_desc){.fade = 0.5, .root_motion.joint = "Hips"});
        place at = {0};
        for (int tick = 0; tick < rate; tick++)
            move(&at, 1, 1.0 / rate);
        assert_true(at.x == 0 && at.yaw == 0);
        assert_near(at.z, 0.25 * 1 + 0.75 * 3, 1e-5);
    }
}

TEST(starting_partway_moves_nothing_and_movement_lasts_until_the_next_update) {
    add_slide("Dash", 1, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 8});
    start_animator(&(stance_animator_desc){.no_gaits = true, .root_motion.joint = "Hips"});
    play("Dash", (stance_action){.start = 0.5, .no_fade = true});
    step(0, 0);
    assert_true(stance_animator_root_motion(animator).translation.z == 0);
    step(0, 0.25);
    play("Dash", (stance_action){.priority = 1, .no_fade = true});
    assert_near(stance_animator_root_motion(animator).translation.z, 2, 1e-6);
    step(0, 3);
    assert_near(stance_animator_root_motion(animator).translation.z, 8, 1e-6);
}

TEST(a_layer_moves_the_character_only_if_it_covers_the_root) {
    add_slide("Walk", 1, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 2});
    add_slide("Dodge", 1, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){4, 1, 0});
    const stance_layer_desc layers[] = {{.joint_count = 1, .joints = (const char *[]){"Chest"}},
                                        {0}};
    start_animator(&(stance_animator_desc){
        .gaits.idle = "Walk", .layer_count = 2, .layers = layers, .root_motion.joint = "Hips"});
    place at = {0};
    play("Dodge", (stance_action){.layer = 1, .no_fade = true});
    move(&at, 0, 0.5);
    assert_true(at.x == 0 && at.z == 1);
    play("Dodge", (stance_action){.layer = 2, .no_fade = true});
    move(&at, 0, 0.5);
    assert_true(at.x == 2 && at.z == 1);
    assert_true(local_at(1, HIPS).translation.x == 0);
}

static void add_dash_clips(void) {
    add_timed_clip("Idle", 1);
    add_slide("Walk", 1, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 4});
    add_slide("Dash", 0.51F, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 2.04F});
}

TEST(speed_is_steady_as_an_action_ends_on_any_layer) {
    add_dash_clips();
    for (int layer = 0; layer < 2; layer++) {
        start_animator(&(stance_animator_desc){
            .root_motion.joint = "Hips", .layer_count = 1, .layers = &(stance_layer_desc){0}});
        step(1, 1);
        play("Dash", (stance_action){.layer = layer});
        for (int tick = 0; tick < 90; tick++) {
            /* The second is cut short so late that it runs out while it fades. */
            if (tick == 45)
                play("Dash", (stance_action){.layer = layer});
            if (tick == 73)
                assert_ok(stance_animator_cancel(animator, &(stance_cancel){.layer = layer}));
            step(1, TICK);
            assert_near(stance_animator_root_motion(animator).translation.z, 4 * TICK, 1e-5);
        }
    }
}

TEST(an_action_that_ends_in_a_standstill_goes_no_further_than_its_clip) {
    add_dash_clips();
    start_animator(&(stance_animator_desc){.root_motion.joint = "Hips"});
    play("Dash", (stance_action){0});
    place at = {0};
    for (int tick = 0; tick < 60; tick++)
        move(&at, 0, TICK);
    assert_near(at.z, 2.04 - 4 * 0.15 / 2, 1e-5);
}

static stance_quat chain_turns(stance_quat a, stance_quat b) {
    return (stance_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                         a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                         a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                         a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static stance_quat turn_about(stance_vec3 axis, double angle) {
    float sine = (float)sin(angle / 2);
    return (stance_quat){axis.x * sine, axis.y * sine, axis.z * sine, (float)cos(angle / 2)};
}

/* A whole turn about a level axis, leaning over one shoulder, while the heading turns by `yaw`. */
static void check_tumble(const char *name, stance_vec3 axis, double yaw) {
    float times[31];
    stance_quat keys[31];
    for (int key = 0; key <= 30; key++) {
        times[key] = (float)key / 30;
        stance_quat lean =
            turn_about((stance_vec3){axis.z, 0, axis.x}, 0.15 * sin(2 * QUARTER_TURN * times[key]));
        keys[key] = chain_turns(turn_about((stance_vec3){0, 1, 0}, yaw * times[key]),
                                chain_turns(lean, turn_about(axis, 4 * QUARTER_TURN * times[key])));
    }
    stance_track_desc track = {HIPS, STANCE_TRACK_ROTATION, 0, 31, times, (const float *)keys};
    assert_ok(
        stance_rig_add_clip(rig, &(stance_clip_desc){name, .track_count = 1, .tracks = &track}));
    start_looping(name, (stance_root_motion_desc){.joint = "Hips", .yaw = true});
    place at = {0};
    for (int key = 1; key < 30; key++) {
        move(&at, 0, TICK);
        move(&at, 0, TICK);
        assert_near(at.yaw, yaw * times[key], 0.25);
        /* What is not taken from the pose stays in it. */
        stance_quat seen =
            chain_turns(turn_about((stance_vec3){0, 1, 0}, at.yaw), local_at(1, HIPS).rotation);
        stance_quat made = keys[key];
        assert_near(fabsf(seen.x * made.x + seen.y * made.y + seen.z * made.z + seen.w * made.w), 1,
                    1e-5);
    }
    move(&at, 0, 2 * TICK);
    assert_near(at.yaw, yaw, 1e-3);
}

TEST(the_heading_is_kept_through_rolls_and_cartwheels) {
    check_tumble("Roll", (stance_vec3){1, 0, 0}, 0);
    check_tumble("BackFlip", (stance_vec3){-1, 0, 0}, 0);
    check_tumble("Cartwheel", (stance_vec3){0, 0, 1}, 0);
    check_tumble("TurningRoll", (stance_vec3){1, 0, 0}, QUARTER_TURN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(the_chosen_axes_leave_the_pose_and_move_the_character),
        RIG_TEST(laps_repeat_the_movement_with_no_jump_at_the_seam),
        RIG_TEST(turning_laps_end_at_one_place_at_any_rate),
        RIG_TEST(movement_and_pose_together_give_the_clip_under_a_scaled_tilted_armature),
        RIG_TEST(movement_is_blended_like_the_pose_and_does_not_drift),
        RIG_TEST(starting_partway_moves_nothing_and_movement_lasts_until_the_next_update),
        RIG_TEST(a_layer_moves_the_character_only_if_it_covers_the_root),
        RIG_TEST(speed_is_steady_as_an_action_ends_on_any_layer),
        RIG_TEST(an_action_that_ends_in_a_standstill_goes_no_further_than_its_clip),
        RIG_TEST(the_heading_is_kept_through_rolls_and_cartwheels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
