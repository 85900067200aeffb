/* Windows, hitboxes, hurtboxes and swept shapes, one rule at a time. */
#include "fixture.h"

#include <stance/moving.h>
#include <stance/strike.h>

#define add_box(to, state, ...)                                                                    \
    assert_ok(stance_chart_add_box(to, state, &(stance_box){__VA_ARGS__}))
#define add_window(clip, ...)                                                                      \
    assert_ok(stance_rig_add_window(rig, clip, &(stance_window){__VA_ARGS__}))

static void change(stance_target target, const char *state) {
    assert_ok(stance_target_change(stage, target, state, &(stance_request){.reenter = true}));
}

static bool during(stance_target target, const char *window) {
    return stance_animator_during(stance_target_animator(stage, target), window);
}

/* Its fist is at its own position, and is live from tick 14 to tick 29 of a punch. */
static void make_boxer(void) {
    add_window("Punch", "swing", 0.25, 0.5);
    set_defaults(.rig = rig);
    add_states(chart, "Attack", "Rest", "Flinch");
    add_play("Attack", .clip = "Punch");
    add_play("Flinch", .clip = "Flinch");
    add_box(chart, NULL, .name = "fist", .radius = 1, .during = "swing");
    watch(STRIKES);
}

static stance_target spawn_bag(const char *tag) {
    return spawn_checked(NULL, &(stance_spawn){.tag = tag, .shape.radius = 0.5F});
}

TEST(a_window_closes_however_its_clip_ends) {
    make_boxer();
    add_window("Punch", "whole", 0, 1);
    add_state(.name = "Hold");
    add_play("Hold", .clip = "Punch", .mode = STANCE_PLAY_HOLD);
    add_rule(.when = "during(SWING)",
             .statements = {
                 &(stance_statement){.kind = STANCE_DO_SET, .name = "n", .value = "n + 1"}, 1});
    stance_target boxer = spawn();
    run_to(60);
    assert_int_equal(value_of(boxer, "n"), 15);
    assert_false(during(boxer, "whole"));
    const char *const endings[] = {"Rest", "Flinch"};
    for (int i = 0; i < 2; i++) {
        change(boxer, "Attack");
        assert_true(during(boxer, "whole"));
        run_to(stance_stage_ticks(stage) + 20);
        assert_int_equal(
            stance_animator_open_windows(stance_target_animator(stage, boxer), NULL, 0), 2);
        change(boxer, endings[i]);
        assert_false(during(boxer, "swing"));
        spawn_bag(NULL);
        watch(i == 0 ? STRIKES : 0);
        run_to(stance_stage_ticks(stage) + 5);
        assert_false(during(boxer, "swing"));
        watch(0);
    }
    assert_log("");
    change(boxer, "Hold");
    run_to(stance_stage_ticks(stage) + 61);
    assert_false(during(boxer, "whole"));
}

TEST(each_victim_is_struck_once_in_each_window_and_the_owner_never) {
    make_boxer();
    add_window("Punch", "swing", 0.5, 0.75);
    add_box(chart, NULL, .name = "elbow", .radius = 1, .during = "swing");
    add_box(chart, NULL, .kind = STANCE_HURTBOX, .name = "body", .radius = 1);
    stance_target boxer = spawn();
    spawn_bag(NULL);
    run_to(20);
    spawn_bag(NULL);
    run_to(40);
    assert_log("14:strike.fist 20:strike.fist 29:strike.fist 29:strike.fist");
    change(boxer, "Attack");
    run_to(56);
    assert_log("54:strike.fist 54:strike.fist");
}

TEST(a_window_that_fills_a_loop_opens_anew_in_each_lap_whichever_way_it_runs) {
    add_window("Walk", "spin", 0, 0.5);
    set_defaults(.rig = rig);
    add_states(chart, "Spin", "Back");
    add_play("Spin", .clip = "Walk", .mode = STANCE_PLAY_LOOP, .rate = 1.1);
    add_play("Back", .clip = "Walk", .mode = STANCE_PLAY_LOOP, .rate = -1.1);
    add_box(chart, NULL, .name = "blade", .radius = 1, .during = "spin");
    stance_target top = spawn();
    spawn_bag(NULL);
    watch(STRIKES);
    run_to(60);
    assert_log("0:strike.blade 27:strike.blade 54:strike.blade");
    change(top, "Back");
    run_to(120);
    assert_log("60:strike.blade 87:strike.blade 114:strike.blade");
}

static void check_blow_at_the_very_end(bool has_gait) {
    add_window("Flinch", "late", 0.2495, 0.25);
    set_defaults(.rig = rig, .animator.gaits =
                                 has_gait
                                     ? (stance_gaits){.idle = "Idle", .walk = "Walk", .run = "Run"}
                                     : (stance_gaits){0});
    add_states(chart, "Attack", "Missed", "Landed");
    add_play("Attack", .clip = "Flinch", .rate = 1.03);
    add_box(chart, "Attack", .name = "fist", .radius = 1, .during = "late");
    add_rule(.from = "Attack", .to = "Missed", .event = "done");
    add_rule(.from = "Attack", .to = "Landed", .event = "strike.fist", .when = "other == 2");
    stance_target boxer = spawn();
    spawn_bag(NULL);
    run_to(20);
    assert_string_equal(state_of(boxer), "Landed");
}

TEST(a_window_between_two_ticks_at_a_clips_end_lands_before_done) {
    check_blow_at_the_very_end(false);
}

TEST(so_does_one_whose_clip_hands_over_to_a_gait) {
    check_blow_at_the_very_end(true);
}

TEST(a_hitbox_strikes_only_the_tags_that_it_is_against) {
    add_box(chart, NULL, .name = "spikes", .radius = 1, .against = "Hero, Big Rat");
    spawn();
    const char *const tags[] = {"Her", "Hero", "Rat", "Big Rat", "Heron"};
    watch(STRIKES);
    for (uint64_t i = 0; i < 5; i++) {
        spawn_bag(tags[i]);
        run_to(i + 1);
    }
    assert_log("1:strike.spikes 3:strike.spikes");
}

TEST(without_a_window_a_blow_lands_once_a_visit_or_once_a_meeting) {
    add_states(chart, "Dash", "Rest");
    add_box(chart, "Dash", .name = "shoulder", .radius = 1);
    add_box(chart, NULL, .name = "fire", .radius = 1);
    add_box(chart, "Rest", .off = true);
    stance_target runner = spawn(), bag = spawn_bag(NULL);
    watch(STRIKES);
    run_to(3);
    assert_ok(stance_target_set_position(stage, bag, (stance_vec3){.x = 9}));
    run_to(6);
    assert_ok(stance_target_set_position(stage, bag, (stance_vec3){0}));
    run_to(9);
    change(runner, "Dash");
    run_to(12);
    change(runner, "Rest");
    spawn_bag(NULL);
    run_to(15);
    assert_log("0:strike.shoulder 0:strike.fire 6:strike.fire 9:strike.shoulder");
}

TEST(a_states_hurtboxes_take_the_place_of_the_shape_and_of_their_namesakes) {
    stance_chart *foe = make_chart("Foe"), *slime = make_chart("Blob");
    add_states(foe, "Stand", "Crouch", "Helmet", "Roll");
    add_box(foe, NULL, .kind = STANCE_HURTBOX, .name = "head", .radius = 0.2F, .offset.y = 2);
    add_box(foe, NULL, .kind = STANCE_HURTBOX, .name = "body", .radius = 0.2F, .end_offset.y = 2);
    add_box(foe, "Crouch", .kind = STANCE_HURTBOX, .name = "head", .radius = 0.2F, .offset.y = 1);
    add_box(foe, "Crouch", .kind = STANCE_HURTBOX, .name = "body", .radius = 0.2F,
            .end_offset.y = 1);
    add_box(foe, "Helmet", .kind = STANCE_HURTBOX, .name = "head", .off = true);
    add_box(foe, "Roll", .kind = STANCE_HURTBOX, .off = true);
    add_states(slime, "Stand", "Roll");
    add_box(slime, "Roll", .kind = STANCE_HURTBOX, .off = true);
    add_states(chart, "Swing");
    add_box(chart, "Swing", .name = "axe", .radius = 0.1F, .offset.y = 2);
    stance_target axe = spawn(), one = spawn_checked(foe, &(stance_spawn){.shape.radius = 9});
    stance_target other = spawn_checked(slime, &(stance_spawn){.shape.radius = 9});
    const char *const states[] = {"Stand", "Crouch", "Helmet", "Roll"};
    watch(STRIKES);
    for (uint64_t i = 0; i < 4; i++) {
        change(axe, "Swing");
        change(one, states[i]);
        change(other, i == 1 ? "Stand" : "Roll");
        run_to(i + 1);
    }
    assert_log("0:strike.axe.head 1:strike.axe 2:strike.axe.body");
}

TEST(a_pause_a_load_and_a_restore_do_not_make_a_blow_land_twice) {
    make_boxer();
    stance_target boxer = spawn();
    spawn_bag(NULL);
    blob before = snapshot_of(stage);
    run_to(16);
    assert_ok(stance_machine_set_paused(machine_of(boxer), true));
    run_to(40);
    assert_ok(stance_machine_set_paused(machine_of(boxer), false));
    blob save = save_of(stage), snapshot = snapshot_of(stage);
    assert_ok(stance_stage_restore(stage, before.bytes, before.size));
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    run_to(60);
    assert_ok(stance_stage_restore(stage, snapshot.bytes, snapshot.size));
    run_to(60);
    assert_log("14:strike.fist");
    assert_ok(stance_stage_restore(stage, before.bytes, before.size));
    run_to(60);
    assert_log("14:strike.fist");
    free(before.bytes);
    free(save.bytes);
    free(snapshot.bytes);
}

TEST(a_box_that_is_started_on_every_tick_is_one_box) {
    add_states(chart, "Glow");
    const stance_cue *cue;
    assert_ok(stance_chart_make_cue(
        chart, &(stance_cue_desc){.box = &(stance_box){.name = "aura", .radius = 1}}, &cue));
    assert_ok(stance_chart_add_statement(chart, "Glow", STANCE_ON_UPDATE,
                                         &(stance_statement){.kind = STANCE_DO_CUE, .cue = cue}));
    spawn();
    spawn_bag(NULL);
    watch(STRIKES);
    run_to((uint64_t)2 * STANCE_MAX_RUNNING_CUES);
    assert_log("0:strike.aura");
}

TEST(a_swept_arrow_cannot_pass_through_a_thin_wall_but_a_jump_can) {
    add_states(chart, "Fly");
    add_motion("Fly", .to = {100, 0, 100}, .speed = 600);
    spawn_checked(
        NULL, &(stance_spawn){.name = "wall", .position = {10, 0, 10}, .shape.size = {0, 4, 4}});
    spawn_checked(NULL,
                  &(stance_spawn){.name = "beside", .position = {20, 0, 16}, .shape.radius = 1});
    spawn_with(.tag = "plain", .shape.radius = 0.01F, .position.y = 1);
    spawn_with(.tag = "swept", .shape = {.radius = 0.01F, .swept = true});
    watch(CONTACTS);
    run_to(5);
    assert_log("1:wall/collide.swept 1:collide. 2:wall/separate.swept 2:separate.");
    stance_target ball =
        spawn_checked(NULL, &(stance_spawn){.tag = "ball",
                                            .position = {0, 0, 10},
                                            .shape = {.radius = 0.01F, .swept = true}});
    assert_ok(stance_target_set_position(stage, ball, (stance_vec3){15, 0, 10}));
    run_to(6);
    assert_ok(stance_target_slide(stage, ball, (stance_vec3){0, 0, 10}));
    blob save = save_of(stage);
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    free(save.bytes);
    run_to(7);
    assert_log("6:wall/collide.ball 6:collide.");
}

TEST(windows_and_boxes_are_taken_up_to_their_limits) {
    char name[STANCE_MAX_BOX_NAME + 2] = "";
    for (int i = 0; i <= STANCE_MAX_BOXES; i++) {
        (void)snprintf(name, sizeof name, "%0*d", STANCE_MAX_BOX_NAME, i);
        assert_status(
            stance_chart_add_box(
                chart, NULL,
                &(stance_box){.kind = (stance_box_kind)(i % 2), .name = name, .radius = 1}),
            i < STANCE_MAX_BOXES ? STANCE_OK : STANCE_TOO_LARGE);
        assert_status(stance_rig_add_window(rig, "Punch", &(stance_window){name, 0, 1}),
                      i < STANCE_MAX_WINDOWS ? STANCE_OK : STANCE_TOO_LARGE);
    }
    assert_int_equal(stance_chart_boxes(chart, NULL, 0), STANCE_MAX_BOXES);
    add_state(.name = "Alive");
    add_rule(.event = "strike",
             .statements = {
                 &(stance_statement){.kind = STANCE_DO_SET, .name = "n", .value = "n + 1"}, 1});
    stance_target one = spawn();
    spawn();
    run_to(3);
    assert_int_equal(value_of(one, "n"), STANCE_MAX_BOXES / 2);
    memset(name, 'x', STANCE_MAX_BOX_NAME + 1);
    assert_status(stance_rig_add_window(rig, "Walk", &(stance_window){name, 0, 0.5}),
                  STANCE_BAD_NAME);
    assert_status(stance_rig_add_window(rig, "Walk", &(stance_window){"long", 0, 0.6}),
                  STANCE_TOO_LARGE);
    assert_false(
        stance_chart_add_box(make_chart("Other"), NULL, &(stance_box){.name = name, .radius = 1})
            .ok);
    assert_fault(STANCE_BAD_ARGUMENT, "at most 48 bytes");
}

TEST(a_spawn_is_refused_if_its_rig_lacks_a_boxs_joint) {
    add_box(chart, NULL, .name = "fist", .radius = 1, .joint = "Hand");
    assert_int_equal(stance_stage_spawn(stage, chart, &(stance_spawn){.rig = rig}), 0);
    assert_contains(stance_last_error(), "hitbox fist on Hand: no joint named \"Hand\"");
}

TEST(a_freeze_holds_a_window_open_and_the_blow_still_lands_once) {
    make_boxer();
    add_rule(.event = "strike",
             .statements = {&(stance_statement){.kind = STANCE_DO_FREEZE, .seconds = 0.5}, 1});
    stance_target boxer = spawn();
    spawn_bag(NULL);
    run_to(40);
    assert_true(during(boxer, "swing"));
    run_to(100);
    assert_log("14:strike.fist");
}

TEST(a_reload_moves_the_boxes_and_keeps_who_was_struck) {
    make_boxer();
    add_box(chart, "Attack", .name = "knee", .radius = 1);
    stance_target boxer = spawn();
    spawn_bag(NULL);
    run_to(16);
    stance_chart *old = chart;
    chart = make_chart("Actor");
    make_boxer();
    add_box(chart, "Attack", .name = "knee", .radius = 2);
    assert_ok(stance_stage_reload(stage, old, chart));
    run_to(20);
    stance_live_box boxes[2];
    assert_int_equal(stance_target_boxes(stage, boxer, 1, boxes, 2), 2);
    assert_near(boxes[1].radius, 2, 0);
    assert_log("0:strike.knee 14:strike.fist");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_window_closes_however_its_clip_ends),
        STAGE_TEST(each_victim_is_struck_once_in_each_window_and_the_owner_never),
        STAGE_TEST(a_window_that_fills_a_loop_opens_anew_in_each_lap_whichever_way_it_runs),
        STAGE_TEST(a_window_between_two_ticks_at_a_clips_end_lands_before_done),
        STAGE_TEST(so_does_one_whose_clip_hands_over_to_a_gait),
        STAGE_TEST(a_hitbox_strikes_only_the_tags_that_it_is_against),
        STAGE_TEST(without_a_window_a_blow_lands_once_a_visit_or_once_a_meeting),
        STAGE_TEST(a_states_hurtboxes_take_the_place_of_the_shape_and_of_their_namesakes),
        STAGE_TEST(a_pause_a_load_and_a_restore_do_not_make_a_blow_land_twice),
        STAGE_TEST(a_box_that_is_started_on_every_tick_is_one_box),
        STAGE_TEST(a_swept_arrow_cannot_pass_through_a_thin_wall_but_a_jump_can),
        STAGE_TEST(windows_and_boxes_are_taken_up_to_their_limits),
        STAGE_TEST(a_spawn_is_refused_if_its_rig_lacks_a_boxs_joint),
        STAGE_TEST(a_freeze_holds_a_window_open_and_the_blow_still_lands_once),
        STAGE_TEST(a_reload_moves_the_boxes_and_keeps_who_was_struck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
