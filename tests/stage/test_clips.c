#include "fixture.h"

#include <math.h>
#include <stance/figure.h>

static stance_target spawn_boxer(void) {
    stance_statement land = {STANCE_DO_SET, "n", "n + 1", .force = false};
    set_defaults(.rig = rig);
    add_states(chart, "Move", "Attack");
    assert_ok(stance_chart_add_gait(chart, "Move", &(stance_gait){.speed = "a"}));
    add_play("Attack", .clip = "Punch");
    assert_ok(stance_chart_add_lock(
        chart, &(stance_lock_desc){"Attack", "commit", .until = "marker.recover"}));
    add_rule(.to = "Attack", .event = "pressed.punch", .reenter = true, .buffer_updates = 20);
    add_rule(.from = "Attack", .event = "marker.hit", .statements = {&land, 1});
    add_rule(.from = "Attack", .to = "Move", .event = "done");
    return spawn();
}

static void punch_on(uint64_t tick) {
    run_to(tick);
    assert_ok(stance_target_press(stage, 1, "punch"));
}

static const char *action_of(stance_target target, int layer) {
    const stance_animator *animator = stance_target_animator(stage, target);
    return stance_rig_clip(stance_animator_rig(animator),
                           stance_animator_action(animator, layer).clip)
        .name;
}

TEST(a_one_second_clip_started_on_tick_10_finishes_on_69_and_is_done_on_70) {
    spawn_boxer();
    watch(ENTERS | ANIMATION | DONE | GAITS);
    punch_on(10);
    run_to(100);
    assert_log("0:Move 0:idle 10:Attack 24:marker.hit 39:marker.recover 69:finished.Punch 69:done "
               "70:Move 70:idle");
}

TEST(a_punch_that_the_lock_blocks_is_buffered_until_the_marker_frees_it) {
    stance_target boxer = spawn_boxer();
    watch(ENTERS | REFUSALS);
    punch_on(10);
    punch_on(30);
    run_to(120);
    assert_log("0:Move 10:Attack 30:blocked.commit 40:Attack 100:Move");
    assert_near(value_of(boxer, "n"), 2, 0);
}

TEST(a_punch_that_is_buffered_too_early_expires) {
    spawn_boxer();
    watch(ENTERS);
    punch_on(10);
    punch_on(13);
    run_to(120);
    assert_log("0:Move 10:Attack 70:Move");
}

TEST(markers_and_done_cannot_fire_a_rule_of_a_later_visit) {
    stance_target boxer = spawn_boxer();
    stance_request again = {.reenter = true, .force = true};
    punch_on(0);
    run_to(15);
    assert_ok(stance_target_change(stage, boxer, "Attack", &again));
    run_to(29);
    assert_near(value_of(boxer, "n"), 0, 0);
    watch(ENTERS | DONE);
    run_to(75);
    assert_ok(stance_target_change(stage, boxer, "Attack", &again));
    punch_on(135);
    run_to(140);
    assert_log("74:done 75:Attack 134:done 135:Attack");
}

TEST(done_waits_for_everything_finite_and_reaches_only_its_own_state) {
    set_defaults(.rig = rig);
    add_state(.name = "Both", .parallel = true);
    const char *names[][2] = {{"Left", "Both"},  {"Busy", "Left"},       {"Over", "Left"},
                              {"Right", "Both"}, {"Bystander", "Right"}, {"Wrong", "Right"}};
    for (size_t i = 0; i < 6; i++)
        add_state(.name = names[i][0], .parent = names[i][1]);
    add_play("Busy", .clip = "Flinch");
    add_tween("Busy", .value = "a", .to = 1, .seconds = 0.5);
    add_tween("Busy", .value = "b", .to = 1, .seconds = 0.1, .forever = true);
    add_motion("Busy", .to = {1, 0, 0}, .speed = 3);
    add_rule(.from = "Busy", .to = "Over", .event = "done");
    add_rule(.from = "Bystander", .to = "Wrong", .event = "done");
    spawn();
    run_to(1);
    watch(ENTERS | DONE);
    run_to(60);
    assert_log("29:done 30:Over");
}

TEST(a_gait_follows_its_expression_and_its_markers_reach_the_rules) {
    stance_target boxer = spawn_boxer();
    stance_statement step = {STANCE_DO_SET, "b", "b + 1", .force = false};
    add_rule(.from = "Move", .event = "marker.step", .statements = {&step, 1});
    watch(GAITS | ANIMATION);
    run_to(10);
    assert_ok(stance_target_set(stage, boxer, "a", -1));
    run_to(60);
    assert_ok(stance_target_set(stage, boxer, "a", 5));
    run_to(70);
    assert_ok(stance_target_set(stage, boxer, "a", NAN));
    run_to(80);
    assert_log("0:idle 10:walk 24:marker.step 54:marker.step 60:run 70:idle");
    assert_near(value_of(boxer, "b"), 2, 0);
}

TEST(a_gait_with_no_expression_takes_the_speed_of_the_motion_or_the_game) {
    set_defaults(.rig = rig, .animator.gaits.idle = "Idle");
    add_states(chart, "Go");
    add_motion("Go", .to = {0, 0, 1}, .speed = 2);
    stance_target target = spawn();
    watch(GAITS);
    run_to(40);
    assert_ok(stance_target_set_speed(stage, target, 4));
    run_to(50);
    assert_log("0:walk 30:idle 40:run");
}

TEST(leaving_a_state_cancels_its_clip_and_the_next_fades_straight_from_it) {
    stance_target boxer = spawn_boxer();
    add_states(chart, "Hurt");
    add_play("Hurt", .clip = "Flinch", .priority = -5);
    punch_on(0);
    run_to(20);
    watch(ANIMATION);
    assert_ok(stance_target_change(stage, boxer, "Hurt", &(stance_request){.force = true}));
    run_to(23);
    stance_playing_clip clips[4];
    assert_int_equal(stance_animator_playing(stance_target_animator(stage, boxer), 0, clips, 4), 2);
    assert_string_equal(stance_rig_clip(rig, clips[0].clip).name, "Punch");
    assert_string_equal(stance_rig_clip(rig, clips[1].clip).name, "Flinch");
    run_to(200);
    assert_log("20:cancelled.Punch 34:finished.Flinch");
    /* With no gait, the last pose stays. */
    assert_int_equal(stance_animator_playing(stance_target_animator(stage, boxer), 0, clips, 4), 1);
    assert_string_equal(stance_rig_clip(rig, clips[0].clip).name, "Flinch");
    assert_near(clips[0].time, 0.25, 1e-6);
}

TEST(a_rig_needs_only_the_clips_that_the_chart_plays_and_a_missing_one_is_named) {
    stance_rig *door = stance_rig_create(&(stance_rig_desc){0});
    assert_ok(stance_rig_add_clip(door, &(stance_clip_desc){.name = "Open", .length = 1}));
    add_states(chart, "Opening");
    add_play("Opening", .clip = "Open");
    assert_int_equal(stance_stage_spawn(stage, chart, NULL), 0);
    assert_contains(stance_last_error(), "Actor, play Open: the target has no rig");
    assert_int_equal(stance_stage_spawn(stage, chart, &(stance_spawn){.rig = rig}), 0);
    assert_int_equal(spawn_with(.rig = door), 1);
    add_play("Opening", .clip = "Opne");
    assert_int_equal(stance_stage_spawn(stage, chart, &(stance_spawn){.rig = door}), 0);
    assert_contains(stance_last_error(), "did you mean \"Open\"");
    stance_stage_destroy(stage);
    stage = NULL;
    stance_rig_destroy(door);
}

TEST(a_loop_comes_back_after_the_clip_that_interrupted_it) {
    const stance_cue *cue;
    set_defaults(.rig = rig);
    add_states(chart, "Guard");
    add_play("Guard", .clip = "Run", .mode = STANCE_PLAY_LOOP);
    assert_ok(stance_chart_make_cue(
        chart,
        &(stance_cue_desc){.play = &(stance_play){.clip = "Flinch", .expressions.rate = "a"}},
        &cue));
    add_rule(.from = "Guard", .event = "hit",
             .statements = {&(stance_statement){.kind = STANCE_DO_CUE, .cue = cue}, 1});
    stance_target target = spawn();
    run_to(10);
    watch(ANIMATION | DONE);
    assert_ok(stance_target_set(stage, target, "a", 0.5));
    assert_ok(stance_target_send(stage, target, "hit", NULL));
    run_to(41);
    assert_log("10:interrupted.Run 39:finished.Flinch 39:done");
    assert_string_equal(action_of(target, 0), "Run");
}

static void flinch_by_hand(stance_machine *machine, void *data) {
    (void)data;
    assert_ok(stance_target_play(stage, stance_machine_target(machine),
                                 &(stance_play){.clip = "Flinch"}));
    assert_ok(stance_target_play(stage, stance_machine_target(machine),
                                 &(stance_play){.clip = "Punch", .chained = true, .start = 0.75}));
}

TEST(clips_played_from_a_callback_belong_to_its_state) {
    set_defaults(.rig = rig);
    add_state(.name = "Hurt", .enter = flinch_by_hand);
    add_state(.name = "Inner", .parent = "Hurt");
    add_states(chart, "Idle");
    add_rule(.from = "Hurt", .to = "Idle", .event = "done");
    spawn();
    watch(ENTERS | ANIMATION);
    run_to(60);
    assert_log("0:Hurt 0:Inner 14:finished.Flinch 29:finished.Punch 30:Idle");
}

TEST(a_clip_played_by_hand_gives_way_to_priority_and_can_be_cancelled) {
    stance_target boxer = spawn_boxer();
    punch_on(0);
    run_to(5);
    watch(ENTERS | ANIMATION);
    uint64_t hash = stance_stage_hash(stage);
    assert_status(stance_target_play(stage, boxer, &(stance_play){.clip = "Flinch"}),
                  STANCE_ACTION_BUSY);
    assert_status(stance_target_play(stage, boxer, &(stance_play){.clip = "Kick"}),
                  STANCE_UNKNOWN_CLIP);
    assert_status(stance_target_play(stage, boxer, &(stance_play){.clip = "Run", .layer = "arms"}),
                  STANCE_UNKNOWN_NAME);
    assert_status(stance_target_play(stage, boxer, &(stance_play){.clip = "\xff"}),
                  STANCE_BAD_NAME);
    assert_int_equal(stance_stage_hash(stage), hash);
    assert_ok(stance_target_play(stage, boxer, &(stance_play){.clip = "Flinch", .priority = 1}));
    run_to(8);
    assert_ok(stance_machine_clear_locks(machine_of(boxer), NULL));
    assert_ok(stance_target_cancel_play(stage, boxer, NULL));
    run_to(12);
    assert_log("5:interrupted.Punch 8:cancelled.Flinch 9:Move");
}

TEST(many_markers_in_one_tick_all_arrive_and_a_flood_is_a_fault) {
    stance_statement count = {STANCE_DO_SET, "n", "n + 1", .force = false};
    set_defaults(.rig = rig);
    add_states(chart, "Spin");
    add_play("Spin", .clip = "Walk", .mode = STANCE_PLAY_LOOP, .rate = 300);
    add_rule(.event = "marker", .statements = {&count, 1});
    stance_target target = spawn();
    run_to(3);
    assert_near(value_of(target, "n"), 20, 0);
    assert_ok(stance_machine_set_time_scale(machine_of(target), 1000));
    run_to(4);
    assert_fault(STANCE_EVENT_OVERFLOW, "");
}

static void stop_at_one_metre(stance_stage *from, stance_target target, stance_vec3 at,
                              stance_vec3 *step, void *data) {
    (void)from, (void)data;
    if (target == 2)
        step->x = fminf(step->x, 1 - at.x);
}

TEST(root_motion_moves_a_target_the_way_it_faces_and_the_game_may_shorten_it) {
    stance_rig_destroy(rig);
    rig = stance_figure_create(NULL);
    set_defaults(.rig = rig, .animator.root_motion.joint = "Root", .yaw = 1.5707964F);
    add_states(chart, "Walk");
    add_play("Walk", .clip = "Walk_RM", .mode = STANCE_PLAY_LOOP);
    add_motion("Walk", .root = true);
    for (int rate = 30; rate <= 150; rate += 57) {
        stance_stage_destroy(stage);
        stage = make_stage((stance_stage_desc){
            .rate = rate, .limit_root_motion = rate > 30 ? stop_at_one_metre : NULL});
        stance_target unhindered = spawn(), walled = spawn();
        run_to(10 * (uint64_t)rate);
        assert_near(stance_target_position(stage, unhindered).x, 10 * STANCE_FIGURE_WALK_SPEED,
                    1e-3);
        assert_near(stance_target_position(stage, unhindered).z, 0, 1e-3);
        assert_near(stance_target_position(stage, walled).x,
                    rate > 30 ? 1 : 10 * STANCE_FIGURE_WALK_SPEED, 1e-3);
    }
}

TEST(layers_and_blend_spaces_follow_their_expressions_and_targets_are_posed_in_a_batch) {
    enum { JOINTS = 32 };
    static const stance_blend_point points[] = {{"StrafeLeft", -1, 0}, {"StrafeRight", 1, 0}};
    stance_rig_destroy(rig);
    rig = stance_figure_create(NULL);
    assert_ok(stance_rig_add_blend_space(rig, &(stance_blend_space_desc){"Strafe", 2, points}));
    set_defaults(.rig = rig,
                 .animator = {.layer_count = 1,
                              .layers = &(stance_layer_desc){.name = "arms",
                                                             .joint_count = 1,
                                                             .joints = STANCE_NAMES("Spine")}});
    add_states(chart, "Fight");
    add_play("Fight", .clip = "Strafe", .mode = STANCE_PLAY_LOOP, .expressions.x = "a");
    add_play("Fight", .clip = "Punch", .layer = "arms", .expressions.weight = "b");
    stance_target targets[] = {spawn(), spawn()};
    assert_ok(stance_target_set(stage, targets[1], "b", 5));
    run_to(10);
    for (int i = 0; i < 2; i++)
        assert_ok(stance_target_set(stage, targets[i], "a", 0.5));
    run_to(15);
    stance_playing_clip clips[2];
    assert_int_equal(
        stance_animator_playing(stance_target_animator(stage, targets[0]), 0, clips, 2), 2);
    assert_near(fmax(clips[0].weight, clips[1].weight), 0.75, 1e-6);
    assert_string_equal(action_of(targets[0], 1), "Punch");

    stance_matrix batch[2 * JOINTS], alone[JOINTS];
    int joints = stance_rig_joint_count(rig), foot = stance_rig_find_joint(rig, "LeftFoot"),
        hand = stance_rig_find_joint(rig, "RightHand");
    assert_ok(stance_stage_sample(stage, targets, 2, 0.5,
                                  &(stance_pose){.model = batch, .capacity = (size_t)2 * JOINTS}));
    assert_ok(stance_animator_sample(stance_target_animator(stage, targets[1]), 0.5,
                                     &(stance_pose){.model = alone}));
    assert_memory_equal(&batch[joints], alone, (size_t)joints * sizeof *alone);
    assert_near(batch[foot].m[2][3], alone[foot].m[2][3], 1e-6);
    assert_true(fabsf(batch[hand].m[2][3] - alone[hand].m[2][3]) > 0.05F);

    assert_ok(stance_machine_set_paused(machine_of(targets[0]), true));
    run_to(16);
    assert_ok(stance_stage_sample(stage, targets, 1, 0, &(stance_pose){.model = batch}));
    assert_ok(stance_stage_sample(stage, targets, 1, 1, &(stance_pose){.model = alone}));
    assert_memory_equal(batch, alone, (size_t)joints * sizeof *alone);
    assert_status(
        stance_stage_sample(stage, &(stance_target){9}, 1, 1, &(stance_pose){.model = batch}),
        STANCE_STALE_TARGET);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_one_second_clip_started_on_tick_10_finishes_on_69_and_is_done_on_70),
        STAGE_TEST(a_punch_that_the_lock_blocks_is_buffered_until_the_marker_frees_it),
        STAGE_TEST(a_punch_that_is_buffered_too_early_expires),
        STAGE_TEST(markers_and_done_cannot_fire_a_rule_of_a_later_visit),
        STAGE_TEST(done_waits_for_everything_finite_and_reaches_only_its_own_state),
        STAGE_TEST(a_gait_follows_its_expression_and_its_markers_reach_the_rules),
        STAGE_TEST(a_gait_with_no_expression_takes_the_speed_of_the_motion_or_the_game),
        STAGE_TEST(leaving_a_state_cancels_its_clip_and_the_next_fades_straight_from_it),
        STAGE_TEST(a_rig_needs_only_the_clips_that_the_chart_plays_and_a_missing_one_is_named),
        STAGE_TEST(a_loop_comes_back_after_the_clip_that_interrupted_it),
        STAGE_TEST(clips_played_from_a_callback_belong_to_its_state),
        STAGE_TEST(a_clip_played_by_hand_gives_way_to_priority_and_can_be_cancelled),
        STAGE_TEST(many_markers_in_one_tick_all_arrive_and_a_flood_is_a_fault),
        STAGE_TEST(root_motion_moves_a_target_the_way_it_faces_and_the_game_may_shorten_it),
        STAGE_TEST(
            layers_and_blend_spaces_follow_their_expressions_and_targets_are_posed_in_a_batch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
