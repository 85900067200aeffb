/* Clips that play in phase: their pace, and each footfall firing once. */
#include "fixture.h"

static void add_line(const char *name, const char *first, const char *second) {
    assert_ok(stance_rig_add_blend_space(
        rig, &(stance_blend_space_desc){
                 name, 2, (const stance_blend_point[]){{first, 0, 0}, {second, 1, 0}}}));
}

static void add_strider(const char *name, float length, double left, double right) {
    add_slide(name, length, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 2 * length});
    add_marker(name, "left", left * length);
    add_marker(name, "right", right * length);
}

/* Takes the events, and checks that the feet take turns. */
static int count_steps(char *last_foot) {
    int steps = 0;
    for (stance_anim_event event; stance_animator_poll(animator, &event); steps++) {
        assert_int_not_equal(event.name[0], *last_foot);
        *last_foot = event.name[0];
    }
    return steps;
}

TEST(each_footfall_fires_once_however_the_heaviest_clip_changes) {
    add_strider("Ahead", 1, 0.02, 0.5);
    add_strider("Aside", 1, 0.95, 0.6); /* its left foot lands in the lap before */
    add_line("Move", "Ahead", "Aside");
    start_animator(&(stance_animator_desc){.no_gaits = true});
    play("Move", (stance_action){.mode = STANCE_PLAY_LOOP, .start = 0.25});
    uint64_t seed = 1;
    char last_foot = 0, snapshot[512];
    int steps = 0;
    for (int tick = 0; tick < 6000; tick++) {
        assert_ok(stance_animator_set_blend(animator, 0, test_random_between(&seed, -0.2, 1.2), 0));
        step(0, TICK);
        steps += count_steps(&last_foot);
        assert_ok(stance_animator_snapshot(animator, snapshot, sizeof snapshot));
        assert_ok(stance_animator_restore(animator, snapshot, sizeof snapshot));
    }
    assert_int_equal(steps, 200);
}

TEST(each_footfall_fires_once_between_gaits_that_share_their_phase) {
    add_timed_clip("Idle", 1);
    add_strider("Walk", 1, 0.25, 0.75);
    add_strider("Run", 0.6F, 0.32, 0.7);
    start_animator(&(stance_animator_desc){.gaits.share_phase = true});
    uint64_t seed = 2;
    char last_foot = 0;
    int steps = 0;
    for (int tick = 0; tick < 6000; tick++) {
        step(test_random_below(&seed, 2) ? 1 : 4, TICK);
        steps += count_steps(&last_foot);
    }
    assert_in_range(steps, 200, 334);
}

TEST(a_still_pose_does_not_set_the_pace) {
    add_strider("Walk", 1, 0.25, 0.75);
    add_timed_clip("OneKey", 0);
    add_slide("TwoFrames", 1.0F / 30, ARM, (stance_vec3){1, 0, 0}, (stance_vec3){1, 0, 0});
    add_line("First", "OneKey", "Walk");
    add_line("Second", "TwoFrames", "Walk");
    for (int i = 0; i < 2; i++) {
        start_animator(&(stance_animator_desc){.no_gaits = true, .root_motion.joint = "Hips"});
        play(i ? "Second" : "First", (stance_action){.mode = STANCE_PLAY_LOOP, .no_fade = true});
        assert_ok(stance_animator_set_blend(animator, 0, 0.1, 0));
        step(0, 0.5);
        assert_near(stance_animator_root_motion(animator).translation.z, 0.1, 1e-6);
    }
}

TEST(a_still_gait_does_not_hurry_the_one_that_it_fades_from) {
    add_timed_clip("Idle", 1);
    add_strider("Walk", 1, 0.25, 0.75);
    add_timed_clip("Run", 0);
    start_animator(&(stance_animator_desc){.gaits.share_phase = true, .fade = 0.2});
    step(1, 0.3);
    step(4, 0.1);
    assert_string_equal(playing(), "Walk@0.4*0.5 Run@0*0.5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(each_footfall_fires_once_however_the_heaviest_clip_changes),
        RIG_TEST(each_footfall_fires_once_between_gaits_that_share_their_phase),
        RIG_TEST(a_still_pose_does_not_set_the_pace),
        RIG_TEST(a_still_gait_does_not_hurry_the_one_that_it_fades_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
