#include "fixture.h"

static void start_boxer(void) {
    add_boxer_clips();
    start_animator(NULL);
}

TEST(an_action_plays_once_and_returns_to_the_gait_that_fits_by_then) {
    start_boxer();
    play("Punch", (stance_action){0});
    assert_int_equal(stance_animator_activity(animator), STANCE_ACTIVITY_ACTION);
    step(0, 0.9);
    assert_string_equal(playing(), "Punch@0.9*1");
    step(5, 0.175);
    assert_string_equal(playing(), "Punch@1*0.5 Run@0.075*0.5");
    assert_int_equal(stance_animator_activity(animator), STANCE_ACTIVITY_RUN);
    assert_string_equal(events(), "Punch#1:hit Punch#1:recover Punch#1.finished");
}

TEST(a_second_at_sixty_ticks_ends_on_the_sixtieth) {
    static const char *const expected[71] = {
        [15] = "Punch#1:hit", [30] = "Punch#1:recover", [60] = "Punch#1.finished"};
    start_boxer();
    play("Punch", (stance_action){0});
    for (int tick = 1; tick <= 70; tick++) {
        step(0, TICK);
        assert_string_equal(events(), expected[tick] ? expected[tick] : "");
    }
}

TEST(a_long_clip_of_float_keys_ends_on_its_own_tick) {
    add_slide("Long", 4003 / 60.0F, HIPS, (stance_vec3){0}, (stance_vec3){1, 0, 0});
    start_animator(&(stance_animator_desc){.no_gaits = true});
    play("Long", (stance_action){0});
    for (int tick = 1; tick <= 4003; tick++) {
        step(0, TICK);
        assert_string_equal(events(), tick == 4003 ? "Long#1.finished" : "");
    }
}

TEST(a_held_action_finishes_once_and_then_gives_way_to_anything) {
    start_boxer();
    play("Run", (stance_action){.mode = STANCE_PLAY_HOLD, .priority = 9, .uninterruptible = true});
    step(0, 5);
    step(1, 5);
    assert_string_equal(playing(), "Run@0.4*1");
    assert_true(stance_animator_action(animator, 0).finished);
    play("Walk", (stance_action){.priority = -9, .mode = STANCE_PLAY_HOLD});
    step(0, 5);
    assert_ok(stance_animator_cancel(animator, NULL));
    step(0, 0.5);
    assert_string_equal(events(), "Run#1.finished Walk#2.finished");
    assert_string_equal(playing(), "Idle@0.5*1");
}

TEST(a_looping_action_goes_on_until_it_is_replaced) {
    start_boxer();
    play("Run", (stance_action){.mode = STANCE_PLAY_LOOP});
    step(0, 4.1);
    assert_string_equal(playing(), "Run@0.1*1");
    play("Walk", (stance_action){.priority = 1});
    assert_string_equal(events(), "Run#1.interrupted");
}

TEST(only_a_higher_priority_replaces_an_interruptible_action) {
    start_boxer();
    play("Punch", (stance_action){.priority = 1});
    step(0, 0.1);
    assert_status(stance_animator_play(animator, "Kick", NULL), STANCE_UNKNOWN_CLIP);
    assert_contains(stance_last_error(), "Kick");
    assert_status(stance_animator_play_id(animator, 5, NULL), STANCE_UNKNOWN_CLIP);
    assert_status(stance_animator_play(animator, "Run", &(stance_action){.priority = 1}),
                  STANCE_ACTION_BUSY);
    assert_string_equal(stance_last_error(), "");
    play("Punch", (stance_action){.priority = 2, .uninterruptible = true, .no_fade = true});
    assert_status(stance_animator_play(animator, "Run", &(stance_action){.priority = 99}),
                  STANCE_ACTION_BUSY);
    step(0, 0.05);
    assert_string_equal(playing(), "Punch@0.05*1");
    step(0, 5);
    assert_string_equal(events(),
                        "Punch#1.interrupted Punch#2:hit Punch#2:recover Punch#2.finished");
}

TEST(cancel_returns_to_the_gait_with_its_own_fade) {
    start_boxer();
    assert_ok(stance_animator_cancel(animator, &(stance_cancel){.no_fade = true}));
    step(0, 0.5);
    assert_string_equal(playing(), "Idle@0.5*1");
    play("Walk", (stance_action){.uninterruptible = true});
    step(0, 0.2);
    assert_ok(stance_animator_cancel(animator, &(stance_cancel){.fade = 1}));
    assert_ok(stance_animator_cancel(animator, NULL));
    assert_int_equal(stance_animator_activity(animator), STANCE_ACTIVITY_IDLE);
    step(0, 0.25);
    assert_string_equal(playing(), "Walk@0.45*0.75 Idle@0.25*0.25");
    assert_string_equal(events(), "Walk#1.cancelled");
}

TEST(old_markers_come_before_the_ending_and_new_ones_after) {
    start_boxer();
    add_marker("Punch", "last", 1);
    add_marker("Idle", "first", 0);
    play("Punch", (stance_action){0});
    step(0, 1.1);
    assert_string_equal(events(),
                        "Punch#1:hit Punch#1:recover Punch#1:last Punch#1.finished Idle:first");
}

TEST(an_action_of_no_length_finishes_on_the_next_update) {
    start_boxer();
    add_timed_clip("Pose", 0);
    add_marker("Pose", "now", 0);
    play("Pose", (stance_action){0});
    assert_string_equal(events(), "");
    step(0, 0);
    assert_string_equal(events(), "Pose#1:now Pose#1.finished");
    play("Pose", (stance_action){.mode = STANCE_PLAY_LOOP});
    step(0, 1);
    step(0, 1);
    assert_string_equal(events(), "Pose#2:now");
}

TEST(an_action_can_start_partway_and_at_another_rate) {
    start_boxer();
    play("Punch", (stance_action){.start = 0.5, .rate = 2, .no_fade = true});
    step(0, 0.1);
    assert_string_equal(playing(), "Punch@0.7*1");
    assert_string_equal(events(), "Punch#1:recover");
    step(0, 0.25);
    assert_string_equal(playing(), "Idle@0.1*1");
}

TEST(a_taken_event_outlives_the_rig) {
    start_boxer();
    play("Punch", (stance_action){0});
    step(0, 0.3);
    stance_anim_event event;
    assert_true(stance_animator_poll(animator, &event));
    tear_down_rig(NULL);
    assert_string_equal(event.name, "hit");
    assert_int_equal(event.clip, 4);
}

TEST(every_action_ends_exactly_once_and_nothing_allocates) {
    start_boxer();
    add_timed_clip("Pose", 0);
    size_t allocations = memory.allocations;
    static int endings[4002];
    uint64_t seed = 1;
    uint64_t accepted = 0;
    for (int turn = 0; turn <= 4000; turn++) {
        uint32_t choice = turn == 4000 ? 0 : test_random_below(&seed, 8);
        stance_action action = {.priority = (int)test_random_below(&seed, 4)};
        action.mode = (stance_play_mode)test_random_below(&seed, 3);
        action.uninterruptible = test_random_below(&seed, 5) == 0;
        stance_action_info before = stance_animator_action(animator, 0);
        if (choice == 0) {
            assert_ok(stance_animator_cancel(animator, NULL));
        } else if (choice > 3) {
            step(test_random_between(&seed, 0, 4), (choice - 4) * 0.11);
        } else if (stance_animator_play_id(animator, 2 + (int)choice, &action).ok) {
            assert_true(!before.clip || before.finished || action.priority > before.priority);
            assert_int_equal(stance_animator_action(animator, 0).generation, ++accepted);
        }
        for (stance_anim_event event; stance_animator_poll(animator, &event);) {
            assert_int_equal(endings[event.generation], 0);
            endings[event.generation] += event.kind != STANCE_ANIM_MARKER;
        }
    }
    assert_true(accepted > 500);
    for (uint64_t generation = 1; generation <= accepted; generation++)
        assert_int_equal(endings[generation], 1);
    assert_int_equal(memory.allocations, allocations);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_action_plays_once_and_returns_to_the_gait_that_fits_by_then),
        RIG_TEST(a_second_at_sixty_ticks_ends_on_the_sixtieth),
        RIG_TEST(a_long_clip_of_float_keys_ends_on_its_own_tick),
        RIG_TEST(a_held_action_finishes_once_and_then_gives_way_to_anything),
        RIG_TEST(a_looping_action_goes_on_until_it_is_replaced),
        RIG_TEST(only_a_higher_priority_replaces_an_interruptible_action),
        RIG_TEST(cancel_returns_to_the_gait_with_its_own_fade),
        RIG_TEST(old_markers_come_before_the_ending_and_new_ones_after),
        RIG_TEST(an_action_of_no_length_finishes_on_the_next_update),
        RIG_TEST(an_action_can_start_partway_and_at_another_rate),
        RIG_TEST(a_taken_event_outlives_the_rig),
        RIG_TEST(every_action_ends_exactly_once_and_nothing_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
