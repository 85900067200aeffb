#include "stage/fixture.h"
#include "stage/scene.h"

static void open_empty(test_scene *scene) {
    assert_true(scene_open(scene, (stance_stage_desc){.allocator = test_allocator(&memory),
                                                      .on_fault = test_on_fault,
                                                      .fault_data = &faults}));
}

static stance_result replay_elsewhere(blob recording, stance_chart *of,
                                      stance_replay_outcome *outcome) {
    stance_stage_destroy(stage);
    stage = make_stage((stance_stage_desc){0});
    assert_ok(stance_stage_add_chart(stage, of));
    return stance_stage_replay(stage, recording.bytes, recording.size, outcome);
}

TEST(a_recording_of_every_kind_of_call_replays_to_the_same_hash) {
    test_scene live, again;
    blob recording = {0};
    stance_replay_outcome outcome;
    stance_attachment attachment;
    open_empty(&live);
    open_empty(&again);
    assert_ok(stance_stage_start_recording(live.stage, blob_sink(&recording),
                                           &(stance_attachment){"script", 7}));
    assert_true(scene_populate(&live, 6, 50));
    stance_mailbox *mailbox = stance_machine_open_mailbox(stance_target_machine(live.stage, 2), 0);
    stance_vec3 path[] = {{1, 0, 1}, {2, 0, 0}};
    for (int round = 0; round < 10; round++) {
        scene_run(&live, 40);
        blob snapshot = snapshot_of(live.stage);
        scene_run(&live, 5);
        assert_ok(stance_stage_restore(live.stage, snapshot.bytes, snapshot.size));
        free(snapshot.bytes);
        assert_true(stance_mailbox_post(mailbox, "hit", NULL).ok);
        assert_ok(stance_target_move(live.stage, 1,
                                     &(stance_motion){.path = path, .path_count = 2, .speed = 3}));
        assert_ok(stance_target_set_shape(live.stage, 3, &(stance_shape){.radius = (float)round}));
        assert_ok(stance_target_set_tag(live.stage, 3, round % 2 ? "pit" : NULL));
        assert_ok(stance_target_set_layer_weight(live.stage, 4, "arms", 0.25));
        assert_ok(stance_target_set_blend(live.stage, 4, NULL, 1, round));
        assert_ok(stance_target_cancel_tween(live.stage, 4, "glow"));
        stance_machine_random(stance_target_machine(live.stage, 5));
    }
    scene_feed(&live, 0);
    assert_ok(stance_stage_stop_recording(live.stage));
    assert_ok(stance_stage_replay(again.stage, recording.bytes, recording.size, &outcome));
    assert_true(outcome.ticks == 450 && !outcome.differs && !outcome.cut_short);
    assert_int_equal(stance_stage_hash(again.stage), stance_stage_hash(live.stage));
    assert_ok(stance_attachment_find(recording.bytes, recording.size, &attachment));
    assert_string_equal(attachment.bytes, "script");
    free(recording.bytes);
    scene_close(&live);
    scene_close(&again);
}

TEST(array_writes_are_replayed_in_their_order_among_the_calls) {
    add_states(chart, "Idle");
    add_rule(.event = "add",
             .statements = {&(stance_statement){STANCE_DO_SET, "b", "b + a", .force = false}, 1});
    stance_target target = spawn();
    float *a = stance_stage_floats(stage, chart, "a");
    blob recording = {0};
    assert_ok(stance_stage_start_recording(stage, blob_sink(&recording), NULL));
    a[0] = 5;
    assert_ok(stance_target_send(stage, target, "add", NULL));
    a[0] = 0;
    run_to(1);
    assert_ok(stance_target_set(stage, target, "a", 9));
    a[0] = 0;
    run_to(2);
    assert_ok(stance_stage_stop_recording(stage));
    assert_ok(replay_elsewhere(recording, chart, NULL));
    assert_near(value_of(target, "b") + value_of(target, "a"), 5, 0);
    free(recording.bytes);
}

static blob record_a_jump(void) {
    blob recording = {0};
    add_states(chart, "Idle", "Air");
    add_rule(.from = "Idle", .to = "Air", .event = "pressed.jump");
    add_rule(.from = "Air", .to = "Idle", .after = 0.1);
    spawn_with(.name = "Watcher");
    stance_target jumper = spawn_with(.name = "Jumper");
    assert_ok(stance_target_press(stage, jumper, "duck"));
    assert_ok(stance_stage_start_recording(stage, blob_sink(&recording), NULL));
    run_to(12);
    assert_ok(stance_target_press(stage, jumper, "jump"));
    run_to(25);
    assert_ok(stance_stage_stop_recording(stage));
    return recording;
}

TEST(one_changed_input_is_named_by_its_tick_and_target) {
    blob recording = record_a_jump();
    stance_replay_outcome outcome;
    size_t at = 0;
    while (memcmp(recording.bytes + at, "jump", 5) != 0)
        at++;
    memcpy(recording.bytes + at, "duck", 5);
    assert_status(replay_elsewhere(recording, chart, &outcome), STANCE_MISMATCH);
    assert_contains(stance_last_error(), "tick 12 differs from the recording, first in Jumper");
    assert_true(outcome.differs && outcome.tick == 12 && outcome.ticks == 12 &&
                outcome.target == 2);
    free(recording.bytes);
}

TEST(a_changed_rule_is_named_by_the_tick_and_target_that_it_first_affects) {
    blob recording = record_a_jump();
    stance_replay_outcome outcome;
    chart = make_chart("Actor");
    add_states(chart, "Idle", "Air");
    add_rule(.from = "Idle", .to = "Air", .event = "pressed.jump");
    add_rule(.from = "Air", .to = "Idle", .after = 0.2);
    assert_status(replay_elsewhere(recording, chart, &outcome), STANCE_MISMATCH);
    assert_true(outcome.tick == 18 && outcome.target == 2);
    free(recording.bytes);
}

TEST(a_cut_recording_plays_to_its_last_whole_tick_and_damage_never_passes_for_whole) {
    blob recording = record_a_jump();
    stance_replay_outcome outcome;
    uint64_t ticks = 0;
    for (size_t at = 0; at < recording.size; at++) {
        stance_result result = replay_elsewhere((blob){recording.bytes, at}, chart, &outcome);
        assert_true(result.ok ? outcome.cut_short : result.status == STANCE_BAD_FILE && ticks == 0);
        assert_in_range(outcome.ticks, ticks, ticks + 1);
        ticks = outcome.ticks;
        recording.bytes[at] ^= 4;
        assert_true(!replay_elsewhere(recording, chart, &outcome).ok || outcome.cut_short);
        recording.bytes[at] ^= 4;
    }
    assert_int_equal(ticks, 25);
    free(recording.bytes);
}

TEST(targets_that_only_wait_add_nothing_to_a_recording) {
    blob recording = {0};
    add_states(chart, "Idle");
    for (int i = 0; i < 1000; i++)
        spawn();
    assert_ok(stance_stage_start_recording(stage, blob_sink(&recording), NULL));
    run_to(1);
    size_t size = recording.size;
    run_to(101);
    assert_ok(stance_stage_stop_recording(stage));
    assert_in_range(recording.size - size, 100, 100 * 32);
    free(recording.bytes);
}

static bool write_twice(const void *bytes, size_t size, void *data) {
    (void)bytes, (void)size;
    return ++*(int *)data <= 2;
}

TEST(a_recording_that_cannot_be_written_ends_and_the_game_goes_on) {
    int writes = 0;
    spawn();
    assert_ok(stance_stage_start_recording(stage, (stance_sink){write_twice, &writes}, NULL));
    assert_status(stance_stage_start_recording(stage, (stance_sink){write_twice, &writes}, NULL),
                  STANCE_IN_USE);
    assert_status(stance_stage_reload(stage, chart, make_chart("Actor")), STANCE_IN_USE);
    run_to(10);
    assert_int_equal(writes, 3);
    assert_fault(STANCE_IO_ERROR, "on tick 2 the recording had to end");
    assert_status(stance_stage_stop_recording(stage), STANCE_IO_ERROR);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_recording_of_every_kind_of_call_replays_to_the_same_hash),
        STAGE_TEST(array_writes_are_replayed_in_their_order_among_the_calls),
        STAGE_TEST(one_changed_input_is_named_by_its_tick_and_target),
        STAGE_TEST(a_changed_rule_is_named_by_the_tick_and_target_that_it_first_affects),
        STAGE_TEST(a_cut_recording_plays_to_its_last_whole_tick_and_damage_never_passes_for_whole),
        STAGE_TEST(targets_that_only_wait_add_nothing_to_a_recording),
        STAGE_TEST(a_recording_that_cannot_be_written_ends_and_the_game_goes_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
