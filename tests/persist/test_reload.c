#include "stage/fixture.h"
#include "stage/scene.h"

TEST(states_variables_times_locks_and_cues_carry_over_by_name) {
    set_defaults(.rig = rig);
    add_states(chart, "Idle", "Attack");
    add_play("Attack", .clip = "Punch");
    add_tween("Attack", .value = "b", .to = 60, .seconds = 1);
    stance_target target = spawn_with(.user = "entity");
    stance_machine *machine = machine_of(target);
    assert_ok(stance_target_change(stage, target, "Attack", NULL));
    assert_ok(stance_machine_lock(machine, "Attack", "stun"));
    run_to(15);

    stance_chart *old = chart;
    stance_rig *other = stance_rig_create(&(stance_rig_desc){0});
    assert_ok(stance_rig_add_clip(other, &(stance_clip_desc){.name = "Punch", .length = 1}));
    chart = make_chart("Actor");
    set_defaults(.rig = other, .tag = "edited");
    add_states(chart, "Rest", "Attack");
    add_play("Attack", .clip = "Punch", .fade = 0.3);
    add_rule(.from = "Attack", .to = "Rest", .event = "done", .force = true);
    add_rule(.from = "Attack", .event = "marker.hit",
             .statements = {&(stance_statement){STANCE_DO_SET, "n", "1", .force = false}, 1});
    watch(ENTERS | EXITS | ANIMATION | COMINGS);
    assert_ok(stance_stage_reload(stage, old, chart));
    assert_ptr_equal(machine_of(target), machine);
    assert_string_equal(stance_machine_user(machine), "entity");
    assert_string_equal(stance_target_tag(stage, target), "edited");
    assert_near(stance_machine_state_time(machine), 0.25, 1e-9);
    assert_true(stance_machine_has_lock(machine, "Attack", "stun"));
    run_to(70);
    assert_near(value_of(target, "b"), 60, 0);
    assert_log("59:finished.Punch 60:-Attack 60:Rest");
    stance_stage_destroy(stage);
    stage = NULL;
    stance_rig_destroy(other);
}

TEST(a_target_whose_state_is_gone_restarts_and_its_clip_stops) {
    set_defaults(.rig = rig);
    add_states(chart, "Idle", "Dance");
    add_play("Dance", .clip = "Run", .mode = STANCE_PLAY_LOOP);
    stance_target dancer = spawn_with(.name = "Dancer");
    spawn_with(.name = "Idler");
    assert_ok(stance_target_change(stage, dancer, "Dance", NULL));
    assert_ok(stance_target_set(stage, dancer, "a", 3));
    run_to(5);
    stance_chart *old = chart;
    chart = make_chart("Actor");
    set_defaults(.rig = rig);
    add_states(chart, "Idle");
    watch(ENTERS | EXITS | COMINGS);
    assert_ok(stance_stage_reload(stage, old, chart));
    run_to(7);
    assert_log("5:Dancer/restarted.Dance 5:Dancer/Idle");
    assert_near(value_of(dancer, "a"), 3, 0);
    assert_int_equal(stance_animator_action(stance_target_animator(stage, dancer), 0).clip, 0);
}

TEST(a_clip_played_after_the_rig_left_and_came_back_survives_a_reload) {
    stance_chart *versions[2];
    for (int i = 0; i < 2; i++) {
        chart = versions[i] = make_chart("Dancer");
        set_defaults(.rig = i ? NULL : rig);
        add_states(chart, "Idle");
    }
    stance_target dancer = spawn_checked(versions[0], NULL);
    assert_ok(stance_target_play(stage, dancer, &(stance_play){.clip = "Flinch"}));
    assert_ok(stance_stage_reload(stage, versions[0], versions[1]));
    assert_ok(stance_stage_reload(stage, versions[1], versions[0]));
    assert_ok(stance_target_play(stage, dancer, &(stance_play){.clip = "Punch"}));
    assert_ok(stance_stage_reload(stage, versions[0], versions[0]));
    assert_int_equal(stance_animator_action(stance_target_animator(stage, dancer), 0).clip,
                     stance_rig_find_clip(rig, "Punch"));
}

TEST(an_edited_gait_takes_effect_without_leaving_its_state) {
    stance_chart *versions[2];
    for (int i = 0; i < 2; i++) {
        chart = versions[i] = make_chart("Walker");
        set_defaults(.rig = rig);
        add_states(chart, "Move");
        assert_ok(
            stance_chart_add_gait(chart, "Move", &(stance_gait){.speed = i ? "a + 5" : "a + 1"}));
    }
    spawn_checked(versions[0], NULL);
    watch(GAITS);
    run_to(5);
    assert_ok(stance_stage_reload(stage, versions[0], versions[1]));
    run_to(9);
    assert_log("0:walk 5:run");
}

TEST(if_one_chart_cannot_be_reloaded_none_is) {
    stance_chart *olds[] = {chart, make_chart("Door")},
                 *news[] = {make_chart("Actor"), make_chart("Door")};
    add_states(olds[0], "Idle");
    add_states(olds[1], "Shut");
    add_states(news[0], "Other");
    add_states(news[1], "Shut");
    assert_ok(stance_chart_add_play(news[1], "Shut", &(stance_play){.clip = "Slam"}));
    stance_target actor = spawn();
    spawn_checked(olds[1], &(stance_spawn){.rig = rig});
    run_to(3);
    uint64_t hash = stance_stage_hash(stage);
    assert_status(stance_stage_reload_all(stage, olds, news, 2), STANCE_UNKNOWN_CLIP);
    assert_contains(stance_last_error(), "Slam");
    assert_status(stance_stage_reload(stage, olds[0], olds[1]), STANCE_IN_USE);
    assert_status(stance_stage_reload(stage, news[0], news[1]), STANCE_UNKNOWN_NAME);
    assert_int_equal(stance_stage_hash(stage), hash);
    assert_ptr_equal(stance_machine_chart(machine_of(actor)), olds[0]);
}

TEST(reloading_the_same_charts_on_every_tick_changes_nothing_and_holds_memory_flat) {
    test_scene straight, reloaded;
    stance_stage_desc desc = {
        .allocator = test_allocator(&memory), .on_fault = test_on_fault, .fault_data = &faults};
    assert_true(scene_open(&straight, (stance_stage_desc){0}) && scene_populate(&straight, 5, 5));
    assert_true(scene_open(&reloaded, desc) && scene_populate(&reloaded, 5, 5));
    stance_chart *charts[] = {reloaded.fighter, reloaded.drone, reloaded.spark};
    size_t warm = 0;
    for (int tick = 0; tick < 900; tick++) {
        /* A refusal for want of memory, at a different step each time, changes nothing either. */
        memory.fail_at = memory.allocations + 1 + (size_t)tick % 150;
        stance_result result = stance_stage_reload_all(reloaded.stage, charts, charts, 3);
        memory.fail_at = 0;
        assert_true(result.ok || result.status == STANCE_OUT_OF_MEMORY);
        scene_run(&straight, 1);
        scene_run(&reloaded, 1);
        assert_int_equal(stance_stage_hash(reloaded.stage), stance_stage_hash(straight.stage));
        warm = tick == 450 ? memory.live_bytes : warm;
    }
    assert_true(memory.live_bytes < warm + warm / 4);
    scene_close(&straight);
    scene_close(&reloaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(states_variables_times_locks_and_cues_carry_over_by_name),
        STAGE_TEST(a_target_whose_state_is_gone_restarts_and_its_clip_stops),
        STAGE_TEST(a_clip_played_after_the_rig_left_and_came_back_survives_a_reload),
        STAGE_TEST(an_edited_gait_takes_effect_without_leaving_its_state),
        STAGE_TEST(if_one_chart_cannot_be_reloaded_none_is),
        STAGE_TEST(reloading_the_same_charts_on_every_tick_changes_nothing_and_holds_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
