#include "fixture.h"

static void start_walking(stance_animator_desc desc) {
    add_timed_clip("Idle", 1);
    add_timed_clip("Walk", 1);
    add_marker("Walk", "right", 0.5);
    add_marker("Walk", "left", 0);
    start_animator(&desc);
}

TEST(a_marker_fires_once_for_each_crossing) {
    start_walking((stance_animator_desc){0});
    step(1, 0);
    assert_string_equal(events(), "Walk:left");
    step(1, 0);
    step(1, 0.49999);
    assert_string_equal(events(), "");
    step(1, 0.0000095);
    assert_string_equal(events(), "Walk:right");
    step(1, 0);
    step(1, 0.25);
    assert_string_equal(events(), "");
    step(1, 2.25);
    assert_string_equal(events(), "Walk:left Walk:right Walk:left Walk:right Walk:left");
}

TEST(only_the_incoming_clip_fires_during_a_fade) {
    start_walking((stance_animator_desc){.fade = 2});
    add_marker("Idle", "breath", 0.25);
    step(1, 0.6);
    assert_string_equal(events(), "Walk:left Walk:right");
    step(0, 0.6);
    assert_string_equal(events(), "Idle:breath");
}

static void check_laps(const char *name, int frames, int rate, int tick_rate) {
    start_animator(&(stance_animator_desc){.gaits = {.idle = name, .walk = name}});
    int firsts = 0;
    int lasts = 0;
    for (int tick = 1; lasts < 4; tick++) {
        step(0, 1.0 / tick_rate);
        for (stance_anim_event event; stance_animator_poll(animator, &event);)
            *(event.name[0] == 'f' ? &firsts : &lasts) += 1;
        int laps = tick * rate / (frames * tick_rate);
        if (lasts != laps || firsts != laps + 1)
            fail_msg("%s at %d Hz, tick %d: %d and %d", name, tick_rate, tick, firsts, lasts);
    }
}

TEST(markers_at_both_ends_fire_once_a_lap_at_every_length) {
    const int rates[] = {24, 30, 60};
    for (int i = 0; i < 3; i++)
        for (int frames = 1; frames <= 240; frames++) {
            char name[32];
            sprintf(name, "%d/%d", frames, rates[i]);
            add_turn(name, (float)frames / (float)rates[i], HIPS, 0, 1);
            add_marker(name, "first", 0);
            assert_ok(stance_rig_add_marker(
                rig, name,
                &(stance_marker_desc){"last", .frame = frames, .frames_per_second = rates[i]}));
            check_laps(name, frames, rates[i], 60);
            check_laps(name, frames, rates[i], rates[i]);
            check_laps(name, frames, rates[i], 7);
        }
}

TEST(markers_are_checked_when_added) {
    int clip = add_timed_clip("Swing", 1);
    char name[STANCE_MAX_MARKER_NAME + 2] = {0};
    memset(name, 'x', STANCE_MAX_MARKER_NAME);
    assert_ok(stance_rig_add_marker(rig, "Swing", &(stance_marker_desc){name, .frame = 30}));
    add_marker("Swing", name, 0.5);
    start_animator(&(stance_animator_desc){.no_gaits = true});
    play("Swing", (stance_action){0});
    step(0, 0.5);
    assert_string_equal(events() + strlen("Swing#1:"), name);

    name[STANCE_MAX_MARKER_NAME] = 'x';
    const char *const bad_names[] = {name, "", NULL, "\xff"};
    for (int i = 0; i < 4; i++)
        assert_status(
            stance_rig_add_marker(rig, "Swing", &(stance_marker_desc){.name = bad_names[i]}),
            STANCE_BAD_NAME);
    assert_status(stance_rig_add_marker(rig, "Swing", &(stance_marker_desc){"m", .time = 1.01}),
                  STANCE_TOO_LARGE);
    assert_contains(stance_last_error(), "past the end of clip \"Swing\" at 1 s");
    assert_status(stance_rig_add_marker(rig, "Swng", &(stance_marker_desc){.name = "m"}),
                  STANCE_UNKNOWN_CLIP);
    assert_fault(stance_rig_add_marker(rig, "Swing", &(stance_marker_desc){"m", .time = -1}),
                 STANCE_BAD_ARGUMENT);
    assert_fault(stance_rig_add_marker(rig, "Swing", &(stance_marker_desc){"m", 0.5, 3, 0}),
                 STANCE_BAD_ARGUMENT);
    assert_int_equal(stance_rig_clip(rig, clip).marker_count, 1);
    assert_near(stance_rig_marker(rig, clip, 0).time, 0.5, 0);
}

TEST(strict_overflow_changes_nothing) {
    start_walking((stance_animator_desc){.event_capacity = 3});
    step(1, 0.25);
    assert_fault(stance_animator_update(animator, 1, 1.25), STANCE_EVENT_OVERFLOW);
    assert_fault(stance_animator_update(animator, 1, 1e300), STANCE_EVENT_OVERFLOW);
    assert_string_equal(playing(), "Walk@0.25*1");
    step(1, 0.75);
    play("Idle", (stance_action){0});
    assert_fault(stance_animator_cancel(animator, NULL), STANCE_EVENT_OVERFLOW);
    assert_fault(stance_animator_play(animator, "Walk", &(stance_action){.priority = 1}),
                 STANCE_EVENT_OVERFLOW);
    assert_fault(stance_animator_update(animator, 1, 1), STANCE_EVENT_OVERFLOW);
    assert_string_equal(events(), "Walk:left Walk:right Walk:left");
    step(0, 1);
    assert_string_equal(events(), "Idle#1.finished");
}

TEST(there_is_room_for_256_events_by_default_and_no_hidden_cap) {
    start_walking((stance_animator_desc){0});
    assert_fault(stance_animator_update(animator, 1, 128), STANCE_EVENT_OVERFLOW);
    step(1, 127.5);
    start_animator(&(stance_animator_desc){.event_capacity = 200001});
    step(1, 100000);
    int count = 0;
    while (stance_animator_poll(animator, NULL))
        count++;
    assert_int_equal(count, 200001);
    assert_null(
        stance_animator_create(rig, &(stance_animator_desc){.event_capacity = (1 << 24) + 1}));
    assert_contains(stance_last_error(), "at most 16777216 events");
}

TEST(drop_oldest_keeps_the_newest_and_counts_the_rest) {
    start_walking((stance_animator_desc){.event_capacity = 3, .drop_oldest = true});
    step(1, 0.5);
    step(1, 1e12 + 0.5);
    assert_string_equal(events(), "Walk:left Walk:right Walk:left");
    assert_int_equal(stance_animator_dropped_events(animator), 2000000000000);
    step(1, 1e308);
    assert_true(stance_animator_dropped_events(animator) == UINT64_MAX);
}

TEST(any_split_of_a_step_fires_the_same_markers) {
    start_walking((stance_animator_desc){0});
    add_marker("Walk", "end", 1);
    add_marker("Walk", "also right", 0.5);
    uint64_t seed = 5;
    for (int round = 0; round < 200; round++) {
        char split[8192];
        start_animator(NULL);
        int total = 0;
        for (int i = 0; i < 30; i++) {
            int twelfths = (int)test_random_below(&seed, 16);
            total += twelfths;
            step(1, twelfths / 12.0);
        }
        snprintf(split, sizeof split, "%s", events());
        start_animator(NULL);
        step(1, total / 12.0);
        assert_string_equal(events(), split);
    }
}

TEST(a_rig_with_no_joints_keeps_time_for_sprites) {
    stance_rig_destroy(rig);
    rig = stance_rig_create(NULL);
    start_walking((stance_animator_desc){0});
    step(1, 0.03);
    assert_string_equal(playing(), "Idle@0.03*0.8 Walk@0.03*0.2");
    stance_matrix untouched = {{{7}}};
    assert_ok(stance_animator_sample(animator, 1, &(stance_pose){.model = &untouched}));
    assert_true(untouched.m[0][0] == 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_marker_fires_once_for_each_crossing),
        RIG_TEST(only_the_incoming_clip_fires_during_a_fade),
        RIG_TEST(markers_at_both_ends_fire_once_a_lap_at_every_length),
        RIG_TEST(markers_are_checked_when_added),
        RIG_TEST(strict_overflow_changes_nothing),
        RIG_TEST(there_is_room_for_256_events_by_default_and_no_hidden_cap),
        RIG_TEST(drop_oldest_keeps_the_newest_and_counts_the_rest),
        RIG_TEST(any_split_of_a_step_fires_the_same_markers),
        RIG_TEST(a_rig_with_no_joints_keeps_time_for_sprites),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
