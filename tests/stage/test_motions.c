#include "fixture.h"

#include <math.h>

#define move(target, ...)                                                                          \
    assert_ok(stance_target_move(stage, target, &(stance_motion){__VA_ARGS__}))

static stance_target spawn_idle(void) {
    add_states(chart, "Idle");
    watch(DONE);
    return spawn();
}

static void assert_at(uint64_t ticks, double x, double y, double z) {
    run_to(ticks);
    stance_vec3 at = stance_target_position(stage, 1);
    assert_near(at.x, x, 1e-5);
    assert_near(at.y, y, 1e-5);
    assert_near(at.z, z, 1e-5);
}

TEST(a_motion_reaches_its_point_on_time_and_never_overshoots) {
    stance_target target = spawn_idle();
    move(target, .to = {3, 0, 4}, .speed = 5, .face = true);
    assert_at(30, 1.5, 0, 2);
    assert_near(stance_target_yaw(stage, target), atan2(3, 4), 1e-6);
    assert_at(70, 3, 0, 4);
    move(target, .to = {3, 9, 0}, .speed = 1e6, .level = true, .distance = 1);
    assert_at(72, 3, 0, 1);
    assert_log("59:done 70:done");
}

TEST(random_motions_take_their_distance_over_their_speed) {
    stance_target target = spawn_idle();
    uint64_t seed = 4;
    watch(0);
    for (int round = 0; round < 200; round++) {
        stance_vec3 from = stance_target_position(stage, target), to = {0};
        to.x = (float)test_random_between(&seed, -9, 9);
        to.z = (float)test_random_between(&seed, -9, 9);
        double speed = test_random_between(&seed, 3, 90),
               left = hypot((double)to.x - from.x, (double)to.z - from.z);
        move(target, .to = to, .speed = speed);
        for (; left > 0; left -= speed / 60) {
            from = stance_target_position(stage, target);
            assert_near(hypot((double)to.x - from.x, (double)to.z - from.z), left, 1e-5);
            run_to(stance_stage_ticks(stage) + 1);
        }
        from = stance_target_position(stage, target);
        assert_true(from.x == to.x && from.z == to.z);
    }
}

TEST(turning_takes_the_short_way_at_its_speed) {
    stance_target target = spawn_idle();
    assert_ok(stance_target_set_yaw(stage, target, 3));
    move(target, .to = {-100, 0, 0}, .speed = 1, .turn_speed = 3);
    run_to(10);
    assert_near(stance_target_yaw(stage, target), 3.5 - 2 * acos(-1), 1e-6);
    run_to(60);
    assert_near(stance_target_yaw(stage, target), -acos(0), 1e-6);
}

TEST(a_chase_aims_at_where_the_other_was_as_the_tick_began_whichever_updates_first) {
    stance_target a = spawn_idle(), b = spawn_with(.position = {10, 0, 0});
    move(a, .toward = b, .speed = 60, .distance = 2);
    move(b, .toward = a, .speed = 60, .distance = 2);
    assert_at(10, 4, 0, 0);
    assert_near(stance_target_position(stage, b).x, 6, 1e-5);
    assert_log("4:done 4:done");
    move(a, .toward = b, .speed = 60, .distance = 1, .forever = true);
    assert_at(20, 5, 0, 0);
    assert_ok(stance_target_set_position(stage, b, (stance_vec3){5, 0, 30}));
    assert_at(23, 5, 0, 3);
    assert_ok(stance_stage_remove(stage, b));
    assert_at(30, 5, 0, 3);
}

TEST(a_chase_is_done_when_its_quarry_goes_and_the_distance_to_that_is_huge) {
    stance_target hunter = spawn_idle(),
                  quarry = spawn_checked(NULL, &(stance_spawn){.position = {0, 0, 50}});
    add_motion("Idle", .expressions = {.toward = "n", .speed = "a"});
    add_rule(.from = "Idle", .when = "distance(n) > 1000 and distance(0, 0, 0) < 7",
             .statements = {&(stance_statement){STANCE_DO_SET, "b", "1", .force = false}, 1});
    assert_ok(stance_target_set(stage, hunter, "n", quarry));
    assert_at(5, 0, 0, 0);
    assert_ok(stance_target_set(stage, hunter, "a", 60));
    assert_at(11, 0, 0, 6);
    assert_near(value_of(hunter, "b"), 0, 0);
    assert_ok(stance_stage_remove(stage, quarry));
    assert_at(20, 0, 0, 6);
    assert_near(value_of(hunter, "b"), 1, 0);
    assert_log("11:done");
}

TEST(a_path_keeps_its_speed_round_corners_and_can_lap) {
    static const stance_vec3 square[] = {{1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {0, 0, 0}};
    stance_target target = spawn_idle();
    move(target, .path = square, .path_count = 4, .speed = 18);
    assert_at(4, 1, 0, 0.2);
    assert_at(20, 0, 0, 0);
    move(target, .path = square, .path_count = 4, .speed = 18, .forever = true);
    assert_at(20 + 4000 + 8, 0.6, 0, 1);
    assert_ok(stance_target_cancel_motion(stage, target));
    assert_at(4100, 0.6, 0, 1);
    move(target, .path = square, .path_count = 1, .speed = 1e30, .forever = true);
    assert_at(4102, 1, 0, 0);
    assert_log("13:done");
}

TEST(a_paths_points_may_be_expressions_and_as_many_as_the_limit) {
    static stance_vec3 line[STANCE_MAX_PATH_POINTS + 1];
    static const char *texts[3 * STANCE_MAX_PATH_POINTS] = {[3 * STANCE_MAX_PATH_POINTS - 2] =
                                                                "2 + 3 + a"};
    for (int i = 0; i < STANCE_MAX_PATH_POINTS; i++)
        line[i].x = (float)i;
    spawn_idle();
    assert_status(
        stance_chart_add_motion(
            chart, "Idle",
            &(stance_motion){.path = line, .path_count = STANCE_MAX_PATH_POINTS + 1, .speed = 1}),
        STANCE_TOO_LARGE);
    add_motion("Idle", .path = line, .path_count = STANCE_MAX_PATH_POINTS, .speed = 600,
               .expressions.path = texts);
    assert_at(50, 500, 0, 0);
    assert_at(110, STANCE_MAX_PATH_POINTS - 1, 5, 0);
}

TEST(a_newer_motion_takes_over) {
    stance_target target = spawn_idle();
    move(target, .to = {100, 0, 0}, .speed = 60);
    run_to(5);
    move(target, .to = {5, 3, 0}, .speed = 60);
    assert_at(50, 5, 3, 0);
    assert_log("7:done");
}

TEST(drawing_blends_between_two_ticks_but_not_across_a_jump_or_a_rest) {
    stance_target target = spawn_idle();
    move(target, .to = {3, 0, 0}, .speed = 60);
    run_to(2);
    assert_near(stance_target_placement(stage, target, 0.25).position.x, 1.25, 1e-6);
    assert_ok(stance_target_set_position(stage, target, (stance_vec3){2.5F, 0, 0}));
    assert_near(stance_target_placement(stage, target, 0).position.x, 2.5, 0);
    run_to(4);
    assert_near(stance_target_placement(stage, target, 0).position.x, 3, 0);
}

TEST(bad_motions_are_refused_with_the_cause) {
    stance_target target = spawn_idle();
    assert_false(stance_target_move(stage, target, &(stance_motion){.to.x = 1}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "needs a speed");
    assert_false(
        stance_target_move(stage, target, &(stance_motion){.to.x = 1, .toward = 1, .speed = 1}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "only one of");
    assert_status(stance_target_move(stage, target, &(stance_motion){.root = true}),
                  STANCE_UNKNOWN_CLIP);
    assert_status(stance_target_move(stage, spawn_with(.rig = rig), &(stance_motion){.root = true}),
                  STANCE_UNKNOWN_NAME);
    assert_contains(stance_last_error(), "needs a joint");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_motion_reaches_its_point_on_time_and_never_overshoots),
        STAGE_TEST(random_motions_take_their_distance_over_their_speed),
        STAGE_TEST(turning_takes_the_short_way_at_its_speed),
        STAGE_TEST(a_chase_aims_at_where_the_other_was_as_the_tick_began_whichever_updates_first),
        STAGE_TEST(a_chase_is_done_when_its_quarry_goes_and_the_distance_to_that_is_huge),
        STAGE_TEST(a_path_keeps_its_speed_round_corners_and_can_lap),
        STAGE_TEST(a_paths_points_may_be_expressions_and_as_many_as_the_limit),
        STAGE_TEST(a_newer_motion_takes_over),
        STAGE_TEST(drawing_blends_between_two_ticks_but_not_across_a_jump_or_a_rest),
        STAGE_TEST(bad_motions_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
