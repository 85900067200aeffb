#include "fixture.h"

static const char *gait_at(double speed) {
    step(speed, 0);
    return stance_activity_name(stance_animator_activity(animator));
}

static const char *settled_clip_at(double speed) {
    stance_playing_clip clip;
    step(speed, 10);
    assert_int_equal(stance_animator_playing(animator, 0, &clip, 1), 1);
    return stance_rig_clip(rig, clip.clip).name;
}

TEST(speed_picks_the_gait_with_hysteresis) {
    add_boxer_clips();
    start_animator(NULL);
    const struct {
        double speed;
        const char *gait;
    } steps[] = {{0.29, "idle"}, {0.3, "walk"},  {0.11, "walk"}, {0.1, "idle"},
                 {0.3F, "walk"}, {3.09, "walk"}, {3.1, "run"},   {2.91, "run"},
                 {2.9, "walk"},  {3.1F, "run"},  {2.9F, "walk"}, {0.1F, "idle"},
                 {5, "run"},     {0.15, "walk"}, {5, "run"},     {0, "idle"}};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        assert_string_equal(gait_at(steps[i].speed), steps[i].gait);
}

TEST(with_no_hysteresis_a_speed_on_the_threshold_does_not_flicker) {
    add_boxer_clips();
    start_animator(&(stance_animator_desc){.walk_speed = 1, .run_speed = 2, .no_hysteresis = true});
    for (int i = 0; i < 3; i++)
        assert_string_equal(gait_at(1), "walk");
    assert_string_equal(gait_at(0.999), "idle");
}

TEST(a_gait_starts_at_zero_and_fades_in_at_its_own_rate) {
    add_boxer_clips();
    start_animator(NULL);
    step(0, 0.5);
    step(1, 0);
    assert_string_equal(playing(), "Idle@0.5*1 Walk@0*0");
    step(2.5, 0.075);
    assert_string_equal(playing(), "Idle@0.575*0.5 Walk@0.075*0.5");
    step(0.5, 0.075);
    assert_string_equal(playing(), "Walk@0.15*1");
}

TEST(walk_serves_for_a_missing_run_without_restarting) {
    add_timed_clip("idle", 1);
    add_timed_clip("WALK", 1);
    start_animator(NULL);
    step(1, 0.25);
    step(9, 0.25);
    assert_int_equal(stance_animator_activity(animator), STANCE_ACTIVITY_RUN);
    assert_string_equal(playing(), "WALK@0.5*1");
}

TEST(a_missing_gait_lists_the_clips) {
    add_timed_clip("Survey", 1);
    add_timed_clip("Walk", 1);
    assert_null(stance_animator_create(rig, NULL));
    assert_contains(stance_last_error(), "idle gait; the clips are \"Survey\", \"Walk\"");
    assert_null(stance_animator_create(
        rig, &(stance_animator_desc){.gaits = {.idle = "Survey", .run = "Sprint"}}));
    assert_contains(stance_last_error(), "no clip named \"Sprint\"");
    start_animator(&(stance_animator_desc){.gaits.idle = "survey"});
    assert_string_equal(playing(), "Survey@0*1");
}

TEST(a_door_rests_in_its_bind_pose) {
    add_slide("Open", 1, HIPS, (stance_vec3){1, 1, 0}, (stance_vec3){3, 1, 0});
    start_animator(&(stance_animator_desc){.no_gaits = true});
    assert_string_equal(gait_at(5), "idle");
    assert_true(local_at(1, HIPS).translation.x == 0);
    play("Open", (stance_action){0});
    step(0, 0.5);
    assert_near(local_at(1, HIPS).translation.x, 2, 1e-6);
    step(0, 1);
    assert_true(local_at(1, HIPS).translation.x == 0);
}

TEST(exporters_spellings_are_found) {
    const char *const names[] = {"Crouch_Idle_Loop", "Idle_Talking_Loop", "Armature|Idle",
                                 "Walk_Formal_Loop", "Walk_Loop",         "Sidewalk",
                                 "Wall_Run",         "Robot_Running"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        add_timed_clip(names[i], 1);
    start_animator(NULL);
    assert_string_equal(settled_clip_at(0), "Armature|Idle");
    assert_string_equal(settled_clip_at(1), "Walk_Loop");
    assert_string_equal(settled_clip_at(5), "Robot_Running");
    start_animator(
        &(stance_animator_desc){.gaits = {.idle = "Idle", .walk = "Walk", .run = "Run"}});
    assert_string_equal(settled_clip_at(1), "Walk_Loop");
}

TEST(an_ambiguous_spelling_is_not_guessed) {
    add_timed_clip("Idle", 1);
    add_timed_clip("Walking_A", 1);
    add_timed_clip("Walking_B", 1);
    assert_null(stance_animator_create(rig, NULL));
    assert_contains(stance_last_error(), "several clips could be \"Walk\"");
}

TEST(a_clip_is_found_exactly_and_then_ignoring_case) {
    int lower = add_timed_clip("hit", 1);
    int upper = add_timed_clip("HIT", 1);
    int other = add_timed_clip("Überschlag", 1);
    assert_int_equal(stance_rig_find_clip(rig, "hit"), lower);
    assert_int_equal(stance_rig_find_clip(rig, "HIT"), upper);
    assert_int_equal(stance_rig_find_clip(rig, "überschlag"), other);
    assert_int_equal(stance_rig_find_clip(rig, "Hit"), 0);
    assert_int_equal(stance_rig_find_clip(rig, "Überschlg"), 0);
    assert_contains(stance_last_error(), "did you mean \"Überschlag\"?");
}

TEST(options_that_contradict_are_faults) {
    add_boxer_clips();
    const stance_animator_desc bad[] = {{.walk_speed = 4},
                                        {.hysteresis = 0.3},
                                        {.hysteresis = 0.1, .no_hysteresis = true},
                                        {.fade = 1, .no_fade = true},
                                        {.fade = -1},
                                        {.run_speed = INFINITY},
                                        {.walk_speed = NAN},
                                        {.event_capacity = -1},
                                        {.no_gaits = true, .gaits.idle = "Idle"},
                                        {.gaits.walk_clip_speed = -1},
                                        {.layer_count = 1},
                                        {.root_motion.yaw = true}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        assert_null(stance_animator_create(rig, &bad[i]));
        expect_one_fault();
    }
}

TEST(bad_numbers_are_faults_that_change_nothing) {
    add_boxer_clips();
    start_animator(NULL);
    step(0, 0.5);
    const double bad[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        assert_fault(stance_animator_update(animator, bad[i], 1), STANCE_BAD_ARGUMENT);
        assert_fault(stance_animator_update(animator, 5, bad[i]), STANCE_BAD_ARGUMENT);
        const stance_action actions[] = {
            {.fade = bad[i]}, {.rate = bad[i] * 2e6}, {.start = bad[i]}};
        for (int action = 0; action < 3; action++)
            assert_fault(stance_animator_play(animator, "Punch", &actions[action]),
                         STANCE_BAD_ARGUMENT);
        assert_fault(stance_animator_cancel(animator, &(stance_cancel){.fade = bad[i]}),
                     STANCE_BAD_ARGUMENT);
        assert_fault(stance_animator_sample(animator, bad[i], &(stance_pose){0}),
                     STANCE_BAD_ARGUMENT);
    }
    assert_fault(stance_animator_set_blend(animator, 0, NAN, 0), STANCE_BAD_ARGUMENT);
    assert_fault(stance_animator_play(animator, "Punch", &(stance_action){.layer = 1}),
                 STANCE_BAD_ARGUMENT);
    assert_string_equal(gait_at(0), "idle");
    assert_string_equal(playing(), "Idle@0.5*1");
}

TEST(walk_and_run_can_share_their_phase) {
    add_boxer_clips();
    start_animator(&(stance_animator_desc){.gaits.share_phase = true, .fade = 1});
    step(1, 1.75);
    step(5, 0);
    assert_string_equal(playing(), "Walk@0.35*1 Run@0.2*0");
    for (int tick = 1; tick < 60; tick++) {
        step(5, TICK);
        stance_playing_clip clips[2];
        assert_int_equal(stance_animator_playing(animator, 0, clips, 2), 2);
        assert_near(remainder(clips[0].time / 0.7 - clips[1].time / 0.4, 1), 0, 1e-5);
    }
    play("Run", (stance_action){.no_fade = true});
    step(5, 0.1);
    assert_string_equal(playing(), "Run@0.1*1");
}

TEST(playback_can_follow_the_speed) {
    add_boxer_clips();
    start_animator(&(stance_animator_desc){.gaits = {.walk_clip_speed = 1, .run_clip_speed = 8},
                                           .no_fade = true});
    step(2, 0.1);
    assert_string_equal(playing(), "Walk@0.2*1");
    step(4, 0.2);
    assert_string_equal(playing(), "Run@0.1*1");
    step(0, 0.3);
    assert_string_equal(playing(), "Idle@0.3*1");
    play("Walk", (stance_action){.no_fade = true});
    step(2, 0.1);
    assert_string_equal(playing(), "Walk@0.1*1");
}

TEST(gaits_can_be_changed_while_playing) {
    add_boxer_clips();
    add_timed_clip("Limp", 1);
    start_animator(NULL);
    step(0, 0.25);
    assert_ok(stance_animator_set_gaits(animator, &(stance_gaits){.walk = "Limp"}));
    assert_status(stance_animator_set_gaits(animator, &(stance_gaits){.walk = "Hop"}),
                  STANCE_UNKNOWN_CLIP);
    step(0, 0.25);
    assert_string_equal(playing(), "Idle@0.5*1");
    assert_string_equal(settled_clip_at(1), "Limp");
    assert_ok(stance_animator_set_gaits(animator, NULL));
    assert_string_equal(settled_clip_at(1), "Walk");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(speed_picks_the_gait_with_hysteresis),
        RIG_TEST(with_no_hysteresis_a_speed_on_the_threshold_does_not_flicker),
        RIG_TEST(a_gait_starts_at_zero_and_fades_in_at_its_own_rate),
        RIG_TEST(walk_serves_for_a_missing_run_without_restarting),
        RIG_TEST(a_missing_gait_lists_the_clips),
        RIG_TEST(a_door_rests_in_its_bind_pose),
        RIG_TEST(exporters_spellings_are_found),
        RIG_TEST(an_ambiguous_spelling_is_not_guessed),
        RIG_TEST(a_clip_is_found_exactly_and_then_ignoring_case),
        RIG_TEST(options_that_contradict_are_faults),
        RIG_TEST(bad_numbers_are_faults_that_change_nothing),
        RIG_TEST(walk_and_run_can_share_their_phase),
        RIG_TEST(playback_can_follow_the_speed),
        RIG_TEST(gaits_can_be_changed_while_playing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
