#include "fixture.h"

#include <math.h>

#define tween(target, ...)                                                                         \
    assert_ok(stance_target_tween(stage, target, &(stance_tween){__VA_ARGS__}))

static stance_target spawn_idle(void) {
    add_states(chart, "Idle", "Other");
    watch(DONE);
    return spawn();
}

static void assert_a_at(uint64_t ticks, double expected, double tolerance) {
    run_to(ticks);
    assert_near(value_of(1, "a"), expected, tolerance);
}

TEST(curves_have_their_usual_values_and_exact_ends) {
    /* Easing in, at a quarter and at three quarters, from the usual formulae. */
    const double pi = acos(-1);
    const double expected[][2] = {
        {0.25, 0.75},
        {1 - cos(pi / 8), 1 - cos(3 * pi / 8)},
        {pow(0.25, 2), pow(0.75, 2)},
        {pow(0.25, 3), pow(0.75, 3)},
        {pow(0.25, 4), pow(0.75, 4)},
        {pow(0.25, 5), pow(0.75, 5)},
        {pow(2, -7.5), pow(2, -2.5)},
        {1 - sqrt(15) / 4, 1 - sqrt(7) / 4},
        {-0.0641365625, 0.1825903125},
        {-pow(2, -7.5) * sin(-8.25 * 2 * pi / 3), -pow(2, -2.5) * sin(-3.25 * 2 * pi / 3)},
        {0.02734375, 0.52734375}};
    stance_curve curve = STANCE_CURVE_LINEAR;
    for (; stance_curve_name(curve); curve++) {
        assert_near(stance_curve_at(curve, STANCE_EASE_IN, 0.25), expected[curve][0], 1e-12);
        assert_near(stance_curve_at(curve, STANCE_EASE_IN, 0.75), expected[curve][1], 1e-12);
        assert_near(stance_curve_at(curve, STANCE_EASE_OUT, 0.25), 1 - expected[curve][1], 1e-12);
        assert_near(stance_curve_at(curve, STANCE_EASE_IN_OUT, 0.125), expected[curve][0] / 2,
                    1e-12);
        assert_near(stance_curve_at(curve, STANCE_EASE_IN_OUT, 0.625), 1 - expected[curve][1] / 2,
                    1e-12);
        for (stance_ease ease = STANCE_EASE_IN_OUT; ease <= STANCE_EASE_OUT; ease++)
            assert_true(stance_curve_at(curve, ease, 0) == 0 &&
                        stance_curve_at(curve, ease, 1) == 1);
    }
    assert_int_equal(curve, STANCE_CURVE_BOUNCE + 1);
}

TEST(a_tween_waits_out_its_delay_and_ends_exactly_on_its_value) {
    stance_target target = spawn_idle();
    run_to(10);
    tween(target, .value = "a", .to = 0.3, .seconds = 1, .delay = 0.5, .curve = STANCE_CURVE_QUAD,
          .ease = STANCE_EASE_IN);
    run_to(20);
    assert_ok(stance_target_set(stage, target, "a", -0.1));
    assert_a_at(40, -0.1F, 1e-9);
    assert_a_at(70, 0, 1e-6);
    assert_a_at(100, 0.3F, 0);
    assert_log("99:done");
}

TEST(a_time_of_whole_ticks_takes_that_many_at_any_rate) {
    add_states(chart, "Idle");
    add_tween("Idle", .value = "a", .to = 1, .expressions.seconds = "n * dt");
    for (int rate = 30; rate <= 240; rate += 19) {
        stance_stage_destroy(stage);
        stage = make_stage((stance_stage_desc){.rate = rate});
        for (int ticks = 1; ticks <= 100; ticks++)
            assert_ok(stance_target_set(stage, spawn(), "n", ticks));
        for (int ticks = 1; ticks < 100; ticks++) {
            run_to((uint64_t)ticks);
            assert_true(value_of(ticks, "a") == 1 && value_of(ticks + 1, "a") < 1);
        }
    }
}

TEST(a_repeat_starts_over_and_a_yoyo_comes_back) {
    stance_target target = spawn_idle();
    tween(target, .value = "a", .to = 6, .seconds = 0.1, .repeat = 2);
    assert_a_at(6, 6, 0);
    assert_a_at(7, 1, 1e-5);
    assert_a_at(30, 6, 0);
    tween(target, .value = "a", .to = 6, .relative = true, .seconds = 0.1, .yoyo = true,
          .repeat = 1);
    assert_a_at(36, 12, 0);
    assert_a_at(38, 10, 1e-5);
    assert_a_at(45, 9, 1e-5);
    assert_a_at(60, 6, 0);
    tween(target, .value = "a", .seconds = 0.1, .yoyo = true, .forever = true);
    assert_a_at(60 + 12 * 1000 + 3, 3, 1e-4);
    assert_log("17:done 53:done");
}

TEST(a_newer_tween_takes_over_from_where_the_value_is) {
    stance_target target = spawn_idle();
    tween(target, .value = "a", .to = 60, .seconds = 1);
    tween(target, .value = "a", .to = -99, .seconds = 1, .chained = true);
    tween(target, .value = "n", .to = 10, .seconds = 1);
    run_to(30);
    tween(target, .value = "a", .to = 0, .seconds = 0.25);
    assert_a_at(31, 28, 1e-4);
    assert_a_at(58, 0, 0);
    assert_near(value_of(target, "n"), 10, 0);
    assert_a_at(200, 0, 0);
    assert_log("59:done");
}

TEST(chained_cues_run_in_order_and_read_their_expressions_when_they_start) {
    add_states(chart, "Hop");
    add_tween("Hop", .value = "x", .to = 4);
    add_motion("Hop", .speed = 2, .chained = true, .expressions.x = "x + 1");
    add_tween("Hop", .value = "a", .seconds = 0.5, .chained = true, .expressions.to = "x * 2");
    stance_target target = spawn();
    watch(DONE);
    assert_a_at(30, 0, 0);
    assert_near(stance_target_position(stage, target).x, 5, 0);
    assert_a_at(45, 5, 1e-5);
    assert_a_at(70, 10, 0);
    assert_log("59:done");
}

TEST(cues_end_when_their_state_exits_unless_they_are_detached) {
    stance_target target = spawn_idle();
    add_tween("Idle", .value = "a", .to = 60, .seconds = 1);
    add_tween("Idle", .value = "b", .to = 60, .seconds = 1, .detached = true);
    add_motion("Idle", .to = {60, 0, 0}, .speed = 60);
    add_tween("Idle", .value = "n", .to = 5, .chained = true);
    run_to(20);
    assert_ok(stance_target_change(stage, target, "Other", NULL));
    assert_a_at(100, 20, 1e-4);
    assert_near(stance_target_position(stage, target).x, 20, 1e-4);
    assert_near(value_of(target, "b"), 60, 0);
    assert_near(value_of(target, "n"), 0, 0);
    assert_log("");
}

TEST(a_cancelled_tween_stays_where_it_is_and_counts_as_ended) {
    stance_target target = spawn_idle();
    tween(target, .value = "a", .to = 60, .seconds = 1);
    tween(target, .value = "b", .to = 60, .seconds = 1);
    run_to(10);
    assert_ok(stance_target_cancel_tween(stage, target, "a"));
    run_to(20);
    assert_ok(stance_target_cancel_tween(stage, target, NULL));
    assert_a_at(100, 10, 1e-4);
    assert_near(value_of(target, "b"), 20, 1e-4);
    assert_log("20:done");
}

TEST(a_tweened_variable_wakes_the_rules_that_watch_it) {
    spawn_idle();
    add_tween("Idle", .value = "a", .to = 60, .seconds = 1);
    add_rule(.from = "Idle", .to = "Other", .when = "a > 29.5");
    watch(ENTERS);
    run_to(60);
    assert_log("0:Idle 30:Other");
}

TEST(bad_tweens_are_refused_with_the_cause) {
    stance_target target = spawn_idle();
    assert_status(stance_chart_add_tween(chart, "Idle", &(stance_tween){.value = "alpha"}),
                  STANCE_UNKNOWN_NAME);
    assert_status(stance_chart_add_tween(chart, "Idle",
                                         &(stance_tween){.value = "a", .expressions.to = "1 +"}),
                  STANCE_BAD_EXPRESSION);
    assert_false(
        stance_target_tween(stage, target, &(stance_tween){.value = "a", .seconds = -1}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "`seconds` must be finite and not negative");
    assert_false(stance_target_tween(stage, target, &(stance_tween){.value = "a", .to = NAN}).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "`to`");
    assert_false(stance_target_tween(stage, target,
                                     &(stance_tween){.value = "a", .curve = (stance_curve)256})
                     .ok);
    assert_fault(STANCE_BAD_ARGUMENT, "curve");
    assert_false(
        stance_target_tween(stage, target, &(stance_tween){.value = "a", .expressions.to = "1"})
            .ok);
    assert_fault(STANCE_BAD_ARGUMENT, "expressions");
    for (int i = 0; i <= STANCE_MAX_RUNNING_CUES; i++)
        assert_status(
            stance_target_move(stage, target, &(stance_motion){.speed = 1, .chained = true}),
            i < STANCE_MAX_RUNNING_CUES ? STANCE_OK : STANCE_FULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(curves_have_their_usual_values_and_exact_ends),
        STAGE_TEST(a_tween_waits_out_its_delay_and_ends_exactly_on_its_value),
        STAGE_TEST(a_time_of_whole_ticks_takes_that_many_at_any_rate),
        STAGE_TEST(a_repeat_starts_over_and_a_yoyo_comes_back),
        STAGE_TEST(a_newer_tween_takes_over_from_where_the_value_is),
        STAGE_TEST(chained_cues_run_in_order_and_read_their_expressions_when_they_start),
        STAGE_TEST(cues_end_when_their_state_exits_unless_they_are_detached),
        STAGE_TEST(a_cancelled_tween_stays_where_it_is_and_counts_as_ended),
        STAGE_TEST(a_tweened_variable_wakes_the_rules_that_watch_it),
        STAGE_TEST(bad_tweens_are_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
