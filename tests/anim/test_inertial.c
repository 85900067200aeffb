/* Fades out that differ from fades in, and inertial fades. */
#include "fixture.h"

#define FINE (1.0 / 2000)

static double arm_x(void) {
    return local_at(1, ARM).translation.x;
}

static double arm_speed(void) {
    double before = arm_x();
    step(0, FINE);
    return (arm_x() - before) / FINE;
}

static void add_arm_clips(void) {
    add_slide("Out", 2, ARM, (stance_vec3){0}, (stance_vec3){6, 0, 0});
    add_slide("In", 2, ARM, (stance_vec3){1, 0, 0}, (stance_vec3){-1, 0, 0});
    start_animator(&(stance_animator_desc){
        .no_gaits = true, .layer_count = 1, .layers = &(stance_layer_desc){0}});
}

TEST(an_action_may_fade_out_more_slowly_than_in) {
    add_boxer_clips();
    start_animator(NULL);
    play("Punch", (stance_action){.fade = 0.03, .fade_out = 0.4});
    step(0, 0.03);
    assert_string_equal(playing(), "Punch@0.03*1");
    step(0, 1.07);
    assert_string_equal(playing(), "Punch@1*0.75 Idle@0.1*0.25");
}

TEST(an_inertial_fade_keeps_the_velocity_even_when_it_is_interrupted) {
    add_arm_clips();
    for (int layer = 0; layer < 2; layer++) {
        play("In", (stance_action){.priority = -1, .no_fade = true, .layer = layer});
        step(0, 0.1);
        for (int turn = 0; turn < 4; turn++) {
            double speed = arm_speed(), was = arm_x();
            play(turn % 2 ? "In" : "Out", (stance_action){.priority = turn,
                                                          .mode = STANCE_PLAY_HOLD,
                                                          .inertial = true,
                                                          .fade = 1,
                                                          .layer = layer});
            step(0, 0);
            assert_near(arm_x(), was, 1e-5);
            assert_near(arm_speed(), speed, 0.05);
            step(0, 0.3);
        }
        step(0, 0.7);
        assert_near(arm_x(), -FINE, 1e-5);
    }
}

TEST(clips_that_pass_half_a_turn_apart_do_not_flip) {
    add_turn("Left", 1, ARM, 1.4, 2.4);
    add_turn("Right", 1, ARM, -1.4, -2.4);
    double widest[2] = {0};
    for (int inertial = 0; inertial < 2; inertial++) {
        start_animator(&(stance_animator_desc){.no_gaits = true});
        play("Left", (stance_action){.no_fade = true});
        step(0, TICK);
        play("Right", (stance_action){.priority = 1, .fade = 0.4, .inertial = inertial});
        for (int tick = 0; tick < 40; tick++) {
            step(0, TICK);
            double turn = yaw_of(local_at(1, ARM).rotation) - yaw_of(local_at(0, ARM).rotation);
            widest[inertial] = fmax(widest[inertial], fabs(remainder(turn, 4 * QUARTER_TURN)));
        }
    }
    assert_true(widest[0] > 2 && widest[1] < 0.3);
}

TEST(root_motion_changes_speed_smoothly) {
    add_slide("Run", 1, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 4});
    start_animator(&(stance_animator_desc){.no_gaits = true, .root_motion.joint = "Hips"});
    play("Run", (stance_action){.mode = STANCE_PLAY_LOOP});
    step(0, 0.5);
    assert_ok(stance_animator_cancel(animator, &(stance_cancel){.fade = 0.5, .inertial = true}));
    for (int tick = 0; tick < 30; tick++) {
        step(0, TICK);
        assert_near(stance_animator_root_motion(animator).translation.z / TICK,
                    4 * (1 - (tick + 0.5) / 30), 1e-3);
    }
}

TEST(a_snapshot_brings_back_an_inertial_fade) {
    add_arm_clips();
    play("In", (stance_action){.inertial = true, .fade = 1});
    step(0, 0.25);
    double was = arm_x();
    char snapshot[4096];
    assert_ok(stance_animator_snapshot(animator, snapshot, sizeof snapshot));
    step(0, 1);
    step(0, 0.1);
    assert_ok(stance_animator_restore(animator, snapshot, sizeof snapshot));
    assert_true(arm_x() == was && was < 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_action_may_fade_out_more_slowly_than_in),
        RIG_TEST(an_inertial_fade_keeps_the_velocity_even_when_it_is_interrupted),
        RIG_TEST(clips_that_pass_half_a_turn_apart_do_not_flip),
        RIG_TEST(root_motion_changes_speed_smoothly),
        RIG_TEST(a_snapshot_brings_back_an_inertial_fade),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
