/* What a player would see as a hitch: a flicker of the gait, the bind pose, a slide. */
#include "fixture.h"

#include <math.h>
#include <stance/figure.h>

static stance_target spawn_walker(stance_motion motion) {
    set_defaults(.rig = rig);
    add_states(chart, "Go");
    assert_ok(stance_chart_add_gait(chart, "Go", NULL));
    assert_ok(stance_chart_add_motion(chart, "Go", &motion));
    watch(GAITS);
    return spawn();
}

static void freeze_for_a_while(stance_target target) {
    run_to(stance_stage_ticks(stage) + 10);
    assert_ok(stance_machine_set_time_scale(machine_of(target), 0));
    run_to(stance_stage_ticks(stage) + 10);
    assert_ok(stance_machine_set_time_scale(machine_of(target), 1));
    run_to(stance_stage_ticks(stage) + 10);
}

TEST(frozen_time_keeps_a_runner_running) {
    freeze_for_a_while(spawn_walker((stance_motion){.to = {0, 0, 100}, .speed = 5}));
    assert_log("0:run");
}

TEST(frozen_time_keeps_a_follower_that_waits_idle) {
    freeze_for_a_while(spawn_walker((stance_motion){.speed = 5, .forever = true}));
    assert_log("0:idle");
}

TEST(the_last_step_to_a_goal_keeps_the_gait_however_short) {
    stance_target target = spawn_walker((stance_motion){.to = {0, 0, 1.001F}, .speed = 6});
    run_to(20);
    assert_log("0:run 11:idle");
    assert_ok(stance_target_move(stage, target, &(stance_motion){.to = {0, 0, 2.03F}, .speed = 6}));
    assert_ok(stance_target_move(stage, target,
                                 &(stance_motion){.speed = 6, .chained = true, .forever = true}));
    run_to(80);
    assert_log("20:run 52:idle");
}

TEST(a_follower_that_has_caught_up_takes_the_gait_of_its_leaders_pace) {
    spawn_walker((stance_motion){.toward = 2, .speed = 6, .distance = 1, .forever = true});
    stance_target leader = spawn_checked(NULL, &(stance_spawn){.position.z = 2});
    assert_ok(stance_target_move(stage, leader, &(stance_motion){.to = {0, 0, 99}, .speed = 1}));
    run_to(60);
    assert_log("0:run 12:walk");
}

TEST(a_speed_that_turns_negative_is_reported_once) {
    add_states(chart, "Go");
    add_motion("Go", .to = {9, 0, 0}, .expressions.speed = "1 - a");
    stance_target target = spawn();
    run_to(60);
    assert_ok(stance_machine_set(machine_of(target), "a", 3));
    run_to(90);
    assert_fault(STANCE_BAD_ARGUMENT, "at 1 - a: the speed is -2");
    assert_near(stance_target_position(stage, target).x, 1, 1e-6);
}

static void assert_never_drawn_backwards(double seconds) {
    add_states(chart, "Scroll");
    add_tween("Scroll", .value = "x", .to = 10, .seconds = seconds, .forever = true);
    stance_target target = spawn();
    int repeats = 0;
    for (uint64_t tick = 1; tick < 60; tick++) {
        float last = stance_target_position(stage, target).x;
        run_to(tick);
        float from = stance_target_placement(stage, target, 0).position.x;
        assert_true(from <= stance_target_position(stage, target).x);
        repeats += from < last - 1;
    }
    assert_true(repeats >= 3);
}

TEST(a_repeat_within_a_tick_is_not_drawn_sliding_back) {
    assert_never_drawn_backwards(0.21);
}

TEST(a_repeat_on_a_tick_is_not_drawn_sliding_back) {
    assert_never_drawn_backwards(0.2);
}

TEST(a_heading_that_spins_whole_turns_is_drawn_without_a_break) {
    add_states(chart, "Spin");
    add_tween("Spin", .value = "yaw", .to = 2 * acos(-1), .seconds = 0.21, .forever = true);
    stance_target target = spawn();
    for (uint64_t tick = 1; tick < 40; tick++) {
        double last = stance_target_yaw(stage, target);
        run_to(tick);
        assert_near(cos(stance_target_placement(stage, target, 0).yaw - last), 1, 1e-6);
    }
}

static void assert_drawn_as(stance_target target, const char *clip, double time) {
    const stance_rig *figure = stance_animator_rig(stance_target_animator(stage, target));
    stance_matrix drawn[32], wanted[32];
    assert_ok(stance_stage_sample(stage, &target, 1, 0.5, &(stance_pose){.model = drawn}));
    assert_ok(stance_rig_sample(figure, stance_rig_find_clip(figure, clip), time,
                                &(stance_pose){.model = wanted}));
    for (int joint = 0; joint < stance_rig_joint_count(figure); joint++)
        for (int axis = 0; axis < 3; axis++)
            assert_near(drawn[joint].m[axis][3], wanted[joint].m[axis][3], 1e-5);
}

TEST(a_target_is_drawn_in_its_first_clip_before_its_first_tick) {
    stance_rig *figure = stance_figure_create(NULL);
    add_states(chart, "Alive", "Dead");
    add_state(.name = "Falling", .parent = "Alive");
    add_play("Dead", .clip = "Death", .start = 1);
    assert_ok(stance_chart_add_gait(chart, "Alive", NULL));
    add_play("Falling", .clip = "Fall", .start = 0.25);
    add_play("Falling", .clip = "Hit", .chained = true);
    stance_chart *walker = make_chart("Walker"), *late = make_chart("Late");
    add_states(walker, "Go");
    assert_ok(stance_chart_add_gait(walker, "Go", &(stance_gait){.clips.idle = "Jump"}));
    add_states(late, "Decide", "Fight");
    assert_ok(stance_chart_add_play(late, "Fight", &(stance_play){.clip = "Punch", .start = 0.2}));

    stance_spawn options = {.rig = figure};
    stance_target faller = spawn_checked(chart, &options), corpse = spawn_checked(chart, &options);
    assert_ok(stance_machine_change(machine_of(corpse), "Dead", NULL));
    assert_drawn_as(faller, "Fall", 0.25);
    assert_drawn_as(corpse, "Death", 1);
    assert_drawn_as(spawn_checked(walker, &options), "Jump", 0);
    assert_drawn_as(spawn_checked(late, &options), "Punch", 0.2);
    assert_ok(stance_machine_set_paused(machine_of(corpse), true));
    run_to(3);
    assert_drawn_as(corpse, "Death", 1);
    stance_stage_destroy(stage);
    stage = NULL;
    stance_rig_destroy(figure);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(frozen_time_keeps_a_runner_running),
        STAGE_TEST(frozen_time_keeps_a_follower_that_waits_idle),
        STAGE_TEST(the_last_step_to_a_goal_keeps_the_gait_however_short),
        STAGE_TEST(a_follower_that_has_caught_up_takes_the_gait_of_its_leaders_pace),
        STAGE_TEST(a_speed_that_turns_negative_is_reported_once),
        STAGE_TEST(a_repeat_within_a_tick_is_not_drawn_sliding_back),
        STAGE_TEST(a_repeat_on_a_tick_is_not_drawn_sliding_back),
        STAGE_TEST(a_heading_that_spins_whole_turns_is_drawn_without_a_break),
        STAGE_TEST(a_target_is_drawn_in_its_first_clip_before_its_first_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
