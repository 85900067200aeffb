/* Turns, fleeing, knockbacks, slides, and tweens that add up. */
#include "fixture.h"

#include <math.h>
#include <stance/moving.h>

#define PI 3.14159265358979323846
#define move(target, ...)                                                                          \
    assert_ok(stance_target_move(stage, target, &(stance_motion){__VA_ARGS__}))
#define turn(target, ...) assert_ok(stance_target_turn(stage, target, &(stance_turn){__VA_ARGS__}))
#define knock(target, ...)                                                                         \
    assert_ok(stance_target_knockback(stage, target, &(stance_knockback){__VA_ARGS__}))

static stance_target spawn_idle(void) {
    add_states(chart, "Idle");
    watch(DONE);
    return spawn();
}

static stance_target spawn_post(float x, float y, float z) {
    return spawn_checked(NULL, &(stance_spawn){.position = {x, y, z}});
}

static void assert_point(stance_vec3 at, double x, double y, double z) {
    assert_near(at.x, x, 1e-5);
    assert_near(at.y, y, 1e-5);
    assert_near(at.z, z, 1e-5);
}

static void assert_at(uint64_t ticks, double x, double y, double z) {
    run_to(ticks);
    assert_point(stance_target_position(stage, 1), x, y, z);
}

TEST(random_turns_go_the_short_way_at_their_speed) {
    stance_target target = spawn_idle();
    uint64_t seed = 3;
    watch(0);
    for (int round = 0; round < 100; round++) {
        double from = stance_target_yaw(stage, target), to = test_random_between(&seed, -20, 20);
        double speed = test_random_between(&seed, 5, 50), whole = remainder(to - from, 2 * PI);
        turn(target, .to = to, .speed = speed);
        for (int tick = 1; (tick - 1) * speed / 60 < fabs(whole); tick++) {
            run_to(stance_stage_ticks(stage) + 1);
            double turned = copysign(fmin(tick * speed / 60, fabs(whole)), whole);
            assert_near(remainder(stance_target_yaw(stage, target) - from - turned, 2 * PI), 0,
                        1e-5);
        }
    }
}

TEST(a_turn_is_done_when_it_faces_its_target) {
    stance_target target = spawn_idle(), post = spawn_post(5, 9, 0);
    turn(target, .toward = post, .speed = PI);
    run_to(40);
    assert_near(stance_target_yaw(stage, target), PI / 2, 1e-6);
    turn(target, .to = -1);
    run_to(42);
    assert_near(stance_target_yaw(stage, target), -1, 1e-6);
    assert_log("29:done 40:done");
}

TEST(a_turn_decides_the_heading_while_a_motion_goes_on) {
    stance_target target = spawn_idle(), post = spawn_post(0, 0, 1);
    turn(target, .toward = post, .speed = 6, .forever = true);
    move(target, .to = {9, 0, 0}, .speed = 1, .face = true);
    assert_at(60, 1, 0, 0);
    assert_near(stance_target_yaw(stage, target), -PI / 4, 0.01);
    assert_ok(stance_target_cancel_turn(stage, target));
    run_to(61);
    assert_near(stance_target_yaw(stage, target), PI / 2, 1e-6);
}

TEST(fleeing_ends_at_its_distance_or_goes_on_for_good) {
    stance_target target = spawn_idle(), post = spawn_post(-3, 7, -4);
    move(target, .away = true, .toward = post, .speed = 5, .distance = 10, .level = true,
         .face = true);
    assert_at(70, 3, 0, 4);
    assert_near(stance_target_yaw(stage, target), atan2(3, 4), 1e-6);
    assert_log("59:done");
    move(target, .away = true, .to = {3, 0, 4}, .speed = 5);
    assert_at(190, -3, 0, -4);
    assert_log("");
}

TEST(knockbacks_add_to_a_motion_and_to_each_other_and_leave_the_gait) {
    set_defaults(.rig = rig);
    stance_target post = 2;
    add_states(chart, "Go");
    assert_ok(stance_chart_add_gait(chart, "Go", NULL));
    add_motion("Go", .to = {0, 0, 1e6F}, .speed = 1);
    watch(GAITS);
    stance_target target = spawn();
    assert_int_equal(spawn_post(0, 5, 1), post);
    knock(target, .from = post, .distance = 3, .seconds = 0.5);
    knock(target, .by = {0, 0, 8}, .seconds = 1);
    assert_at(30, 0, 0, 0.5 - 3 + 8 * 0.75);
    assert_at(120, 0, 0, 2 - 3 + 8);
    assert_log("0:walk");
}

TEST(a_knockback_from_nobody_goes_backwards_and_can_be_cancelled) {
    stance_target target = spawn_idle();
    assert_ok(stance_target_set_yaw(stage, target, (float)PI / 2));
    knock(target, .from = 99, .distance = 2);
    assert_at(20, -2, 0, 0);
    knock(target, .by = {4, 0, 0}, .seconds = 1);
    run_to(50);
    assert_ok(stance_target_cancel_knockback(stage, target));
    assert_at(90, 1, 0, 0);
    assert_log("14:done 50:done");
}

TEST(a_tween_that_accumulates_adds_up_at_any_length_of_play) {
    static const double lengths[] = {0.2, 0.21, 0.004, 0};
    stance_target target = spawn_idle();
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        uint64_t start = stance_stage_ticks(stage);
        assert_ok(stance_target_set_position(stage, target, (stance_vec3){1, 0, 0}));
        assert_ok(stance_target_tween(stage, target,
                                      &(stance_tween){.value = "x",
                                                      .to = 2,
                                                      .seconds = lengths[i],
                                                      .relative = true,
                                                      .repeat = 6,
                                                      .accumulate = true}));
        for (uint64_t tick = 1; tick < 100; tick++)
            assert_at(start + tick, 1 + 2 * fmin((double)tick / 60 / fmax(lengths[i], 1e-9), 7), 0,
                      0);
    }
}

TEST(a_slide_is_drawn_as_a_move_and_then_stays) {
    add_states(chart, "Go", "Wait");
    assert_ok(stance_chart_add_statement(
        chart, "Go", STANCE_ON_UPDATE,
        &(stance_statement){.kind = STANCE_DO_SLIDE, .value = "x + 1, 0, 0"}));
    stance_target target = spawn();
    assert_at(3, 3, 0, 0);
    assert_point(stance_target_placement(stage, target, 0.25).position, 2.25, 0, 0);
    assert_ok(stance_machine_change(machine_of(target), "Wait", NULL));
    assert_ok(stance_target_slide(stage, target, (stance_vec3){3, 4, 0}));
    assert_point(stance_target_placement(stage, target, 0.5).position, 3, 2, 0);
    run_to(4);
    assert_point(stance_target_placement(stage, target, 0.5).position, 3, 2, 0);
    run_to(5);
    assert_point(stance_target_placement(stage, target, 0.5).position, 3, 4, 0);
}

TEST(a_slide_from_outside_is_swept_even_after_a_save) {
    stance_target arrow =
        spawn_checked(NULL, &(stance_spawn){.shape = {.radius = 0.1F, .swept = true}});
    stance_target wall =
        spawn_checked(NULL, &(stance_spawn){.shape.size = {0.1F, 2, 2}, .position.x = 5});
    run_to(2);
    assert_ok(stance_target_slide(stage, arrow, (stance_vec3){10, 0, 0}));
    blob save = save_of(stage);
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    free(save.bytes);
    run_to(3);
    assert_true(stance_stage_touching(stage, arrow, wall));
}

static bool note_event(stance_machine *machine, const stance_event *event, void *data) {
    (void)machine, (void)data;
    note(event->name);
    return false;
}

TEST(a_target_that_has_gone_is_told_from_one_that_was_reached) {
    const stance_statement remember = {.kind = STANCE_DO_SET, .name = "n", .value = "other"};
    add_states(chart, "Chase", "Arrived", "Lost");
    add_motion("Chase", .speed = 1, .expressions.toward = "2 + self");
    add_rule(.from = "Chase", .to = "Arrived", .event = "done");
    add_rule(.from = "Chase", .to = "Lost", .event = "cue.lost", .statements = {&remember, 1});
    stance_target lucky = spawn(), unlucky = spawn();
    spawn_post(1, 0, 0);
    stance_target gone = spawn_post(1, 0, 0);
    run_to(30);
    assert_ok(stance_stage_remove(stage, gone));
    run_to(70);
    assert_string_equal(state_of(lucky), "Arrived");
    assert_string_equal(state_of(unlucky), "Lost");
    assert_near(value_of(unlucky, "n"), gone, 0);
}

TEST(a_chart_that_does_not_name_the_loss_hears_only_done) {
    add_state(.name = "Chase", .event = note_event);
    add_motion("Chase", .speed = 1, .toward = 9);
    spawn();
    run_to(4);
    assert_log("done");
}

TEST(the_goal_is_where_the_running_motion_is_going) {
    static const stance_vec3 path[] = {{1, 0, 0}, {1, 0, 5}};
    stance_target target = spawn_idle(), post = spawn_post(7, 8, 9);
    stance_vec3 goal;
    assert_false(stance_target_goal(stage, target, &goal));
    move(target, .path = path, .path_count = 2, .speed = 1);
    run_to(70);
    assert_true(stance_target_goal(stage, target, &goal));
    assert_point(goal, 1, 0, 5);
    move(target, .toward = post, .speed = 1);
    assert_true(stance_target_goal(stage, target, &goal));
    assert_point(goal, 7, 8, 9);
}

TEST(descriptions_that_contradict_themselves_are_faults) {
    stance_target target = spawn_idle();
    assert_false(stance_target_turn(stage, target, &(stance_turn){.to = 1, .toward = 1}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "one of a heading and a target");
    assert_false(stance_target_turn(stage, target, &(stance_turn){.speed = -1}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "a turn's `speed` must be finite and not negative");
    assert_false(stance_target_knockback(stage, target, &(stance_knockback){.from = 1}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "needs a distance");
    assert_false(
        stance_target_move(stage, target, &(stance_motion){.root = true, .away = true}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "goes away from a point or a target");
    assert_false(
        stance_target_tween(stage, target, &(stance_tween){.value = "x", .accumulate = true}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "only a relative tween");
}

static void stir_up(uint64_t tick) {
    if (tick % 20 == 0)
        knock(1, .from = 2, .distance = 1, .seconds = 0.6);
    if (tick % 30 == 1)
        turn(1, .toward = 2, .speed = 2);
    if (tick % 50 == 2)
        move(1, .away = true, .toward = 2, .speed = 1, .face = true);
    assert_ok(stance_target_slide(stage, 2, (stance_vec3){(float)(tick % 7), 0, 1}));
    run_to(tick + 1);
}

TEST(they_all_survive_saves_and_replay) {
    add_states(chart, "Idle");
    add_tween("Idle", .value = "a", .to = 1, .seconds = 0.11, .relative = true, .accumulate = true,
              .forever = true);
    spawn();
    spawn_post(0, 0, 1);
    blob start = snapshot_of(stage), recording = {0};
    assert_ok(stance_stage_start_recording(stage, blob_sink(&recording), NULL));
    for (uint64_t tick = 0; tick < 100; tick++)
        stir_up(tick);
    assert_ok(stance_stage_stop_recording(stage));
    uint64_t straight = stance_stage_hash(stage);
    assert_ok(stance_stage_restore(stage, start.bytes, start.size));
    for (uint64_t tick = 0; tick < 100; tick++) {
        stir_up(tick);
        blob save = save_of(stage);
        assert_ok(stance_stage_load(stage, save.bytes, save.size));
        free(save.bytes);
    }
    assert_int_equal(stance_stage_hash(stage), straight);
    assert_ok(stance_stage_replay(stage, recording.bytes, recording.size, NULL));
    assert_int_equal(stance_stage_hash(stage), straight);
    free(start.bytes);
    free(recording.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(random_turns_go_the_short_way_at_their_speed),
        STAGE_TEST(a_turn_is_done_when_it_faces_its_target),
        STAGE_TEST(a_turn_decides_the_heading_while_a_motion_goes_on),
        STAGE_TEST(fleeing_ends_at_its_distance_or_goes_on_for_good),
        STAGE_TEST(knockbacks_add_to_a_motion_and_to_each_other_and_leave_the_gait),
        STAGE_TEST(a_knockback_from_nobody_goes_backwards_and_can_be_cancelled),
        STAGE_TEST(a_tween_that_accumulates_adds_up_at_any_length_of_play),
        STAGE_TEST(a_slide_is_drawn_as_a_move_and_then_stays),
        STAGE_TEST(a_slide_from_outside_is_swept_even_after_a_save),
        STAGE_TEST(a_target_that_has_gone_is_told_from_one_that_was_reached),
        STAGE_TEST(a_chart_that_does_not_name_the_loss_hears_only_done),
        STAGE_TEST(the_goal_is_where_the_running_motion_is_going),
        STAGE_TEST(descriptions_that_contradict_themselves_are_faults),
        STAGE_TEST(they_all_survive_saves_and_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
