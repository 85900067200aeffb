#include "fixture.h"

#include <math.h>

TEST(a_two_second_timer_fires_after_exactly_120_updates) {
    add_states(chart, "Idle", "Wait", "Late");
    add_rule(.from = "Idle", .to = "Wait", .when = "a > 0");
    add_rule(.from = "Wait", .to = "Late", .after = 2);
    watch(ENTERS);
    stance_target target = spawn();
    assert_string_equal(state_of(target), "");
    run_to(10);
    assert_ok(stance_target_set(stage, target, "a", 1));
    run_to(200);
    assert_log("0:Idle 10:Wait 130:Late");
}

TEST(a_target_starts_before_its_first_rules_at_any_rate) {
    stance_stage_destroy(stage);
    stage = make_stage((stance_stage_desc){.rate = 144});
    add_states(chart, "Idle", "Alert", "Calm");
    add_rule(.from = "Idle", .to = "Alert", .when = "a == 0");
    add_rule(.from = "Alert", .to = "Calm", .after = 0.5);
    watch(ENTERS);
    run_to(5);
    spawn();
    run_to(100);
    assert_log("5:Idle 5:Alert 77:Calm");
}

TEST(what_is_asked_before_the_first_tick_is_not_lost) {
    add_states(chart, "Idle", "Hurt");
    add_rule(.to = "Hurt", .event = "hit");
    watch(ENTERS);
    assert_ok(stance_target_send(stage, spawn_with(.name = "A"), "hit", NULL));
    assert_ok(stance_target_change(stage, spawn_with(.name = "B"), "Hurt", NULL));
    assert_ok(stance_machine_post(machine_of(spawn_with(.name = "C")), "hit", NULL));
    assert_ok(stance_machine_queue(machine_of(spawn_with(.name = "D")), "Hurt", NULL));
    assert_true(stance_machine_stop(machine_of(spawn_with(.name = "E"))).ok);
    run_to(3);
    assert_log("0:A/Idle 0:A/Hurt 0:B/Hurt 0:C/Idle 0:D/Idle 0:C/Hurt 0:D/Hurt");
}

TEST(frame_time_becomes_whole_ticks_and_a_stall_is_capped) {
    for (int frame = 0; frame < 1000; frame++)
        assert_int_equal(stance_stage_pace(stage, 1.0 / 60).ticks, 1);
    stance_frame frame = stance_stage_pace(stage, 0.025);
    assert_int_equal(frame.ticks, 1);
    assert_near(frame.fraction, 0.5, 1e-9);
    assert_int_equal(stance_stage_pace(stage, 0.025).ticks, 2);
    frame = stance_stage_pace(stage, 1);
    assert_int_equal(frame.ticks, 8);
    assert_near(frame.dropped, 52.0 / 60, 1e-9);
    assert_int_equal(stance_stage_pace(stage, 0).ticks, 0);
    assert_int_equal(stance_stage_pace(stage, NAN).ticks, 0);
    assert_fault(STANCE_BAD_ARGUMENT, "frame");
}

static void write_to_second(stance_machine *machine, void *data) {
    (void)data;
    stance_target self = stance_machine_target(machine);
    if (self == 2)
        return;
    assert_status(stance_target_send(stage, 2, self == 1 ? "first" : "third", NULL),
                  STANCE_DEFERRED);
    assert_ok(stance_target_set(stage, 2, "a", self));
    assert_near(value_of(2, "a"), self, 0);
}

static bool note_event(stance_machine *machine, const stance_event *event, void *data) {
    (void)machine, (void)data;
    char text[200];
    (void)snprintf(text, sizeof text, "%d:%s", (int)stance_stage_ticks(stage), event->name);
    note(text);
    return true;
}

TEST(events_between_targets_wait_for_the_next_tick_in_the_senders_order) {
    add_state(.name = "Talk", .event = note_event);
    add_rule(.from = "Talk", .after_updates = 2, .action = write_to_second);
    for (int i = 0; i < 3; i++)
        spawn();
    run_to(6);
    assert_log("3:first 3:third");
}

static void flood_the_second_target(stance_machine *machine, void *data) {
    (void)machine;
    size_t *accepted = data;
    stance_result result;
    while ((result = stance_target_change(stage, 2, "Idle", NULL)).ok)
        ++*accepted;
    assert_int_equal(result.status, STANCE_FULL);
    assert_contains(stance_last_error(), "wait for the next tick fill their 33556480 bytes");
}

TEST(calls_wait_for_the_next_tick_up_to_a_limit_and_the_room_comes_back) {
    size_t accepted = 0;
    add_state(.name = "Idle");
    add_state(.name = "Flood", .enter = flood_the_second_target, .data = &accepted);
    add_rule(.from = "Idle", .to = "Flood", .when = "a > 0");
    add_rule(.from = "Flood", .to = "Idle", .when = "a = 0");
    stance_target first = spawn();
    assert_int_equal(spawn(), 2);
    for (uint64_t round = 1; round <= 2; round++) {
        accepted = 0;
        assert_ok(stance_target_set(stage, first, "a", 1));
        run_to(2 * round - 1);
        assert_in_range(accepted, (32 << 20) / 50, (32 << 20) / 30);
        assert_ok(stance_target_set(stage, first, "a", 0));
        run_to(2 * round);
    }
}

static void order_other_about(stance_machine *machine, double seconds, void *data) {
    (void)seconds, (void)data;
    if (stance_machine_target(machine) == 1 && stance_stage_ticks(stage) == 4)
        assert_status(stance_machine_change(machine_of(2), "Busy", NULL), STANCE_DEFERRED);
}

TEST(a_request_to_a_later_target_also_waits) {
    add_state(.name = "Idle", .update = order_other_about);
    add_states(chart, "Busy");
    spawn();
    spawn_with(.name = "Second");
    run_to(1);
    watch(ENTERS);
    run_to(8);
    assert_log("5:Second/Busy");
}

TEST(a_send_statement_names_its_sender_and_a_full_buffer_is_reported) {
    add_states(chart, "Shout");
    stance_statement shout = {STANCE_DO_SEND, "hey", "n", .force = false},
                     hear = {STANCE_DO_SET, "a", "other", .force = false};
    add_rule(.from = "Shout", .after_updates = 1, .when = "self > 1", .statements = {&shout, 1});
    add_rule(.from = "Shout", .event = "hey", .statements = {&hear, 1});
    for (int i = 0; i < 66; i++)
        assert_ok(stance_target_set(stage, spawn(), "n", 1));
    run_to(4);
    assert_near(value_of(1, "a"), 65, 0);
    assert_fault(STANCE_FULL, "\"hey\"");
}

static void send_the_first_to_busy(stance_machine *machine, void *data) {
    (void)data;
    stance_target_change(stance_machine_stage(machine), 1, "Busy", NULL);
}

TEST(a_fault_inside_a_change_that_waited_is_reported_once) {
    add_states(chart, "Idle", "Busy");
    stance_statement send = {.kind = STANCE_DO_SEND, .name = "more"};
    for (int i = 0; i < 65; i++)
        assert_ok(stance_chart_add_statement(chart, "Busy", STANCE_ON_ENTER, &send));
    add_rule(.from = "Idle", .after_updates = 1, .when = "self > 1",
             .action = send_the_first_to_busy);
    stance_target first = spawn();
    spawn();
    run_to(4);
    assert_string_equal(state_of(first), "Busy");
    assert_fault(STANCE_FULL, "\"more\"");
}

TEST(each_target_draws_from_its_own_stream_of_the_stages_seed) {
    add_states(chart, "Idle");
    double drawn[3][2];
    for (uint64_t run = 0; run < 3; run++) {
        stance_stage_destroy(stage);
        stage = make_stage((stance_stage_desc){.seed = run / 2});
        stance_target first = spawn(), second = spawn();
        drawn[run][0] = stance_machine_random(machine_of(first));
        if (run == 1)
            stance_machine_random(machine_of(first));
        drawn[run][1] = stance_machine_random(machine_of(second));
    }
    assert_memory_equal(drawn[0], drawn[1], sizeof drawn[0]);
    assert_true(drawn[0][0] != drawn[0][1] && drawn[0][0] != drawn[2][0]);
}

TEST(a_stale_handle_is_refused_however_often_its_row_is_used_again) {
    add_states(chart, "Idle");
    stance_target live[300] = {0};
    uint64_t seed = 5;
    for (int round = 0; round < 20000; round++) {
        stance_target *slot = &live[test_random_below(&seed, round < 10000 ? 10 : 300)],
                      old = *slot;
        if (old)
            assert_near(value_of(old, "n"), old, 0);
        assert_status(stance_stage_remove(stage, old), old ? STANCE_OK : STANCE_STALE_TARGET);
        *slot = spawn();
        assert_ok(stance_target_set(stage, *slot, "n", *slot));
        assert_null(stance_target_machine(stage, old));
        assert_status(stance_target_press(stage, old, "jump"), STANCE_STALE_TARGET);
    }
    assert_int_equal(stance_stage_targets(stage, chart, NULL, 0), 300);
    assert_int_equal(stance_stage_row_count(stage, chart), 300);
    assert_false(stance_target_exists(stage, -1) || stance_target_exists(stage, INT32_MIN));
}

static void replace_self(stance_machine *machine, void *data) {
    stance_target self = stance_machine_target(machine);
    assert_status(stance_stage_remove(stage, self), STANCE_DEFERRED);
    assert_status(stance_stage_remove(stage, self), STANCE_DEFERRED);
    stance_target heir = spawn_with(.name = "Heir", .user = data);
    assert_true(stance_target_exists(stage, self) && !stance_target_exists(stage, heir));
    assert_status(stance_target_set(stage, heir, "b", 7), STANCE_DEFERRED);
    assert_status(stance_target_set_position(stage, heir, (stance_vec3){1, 2, 3}), STANCE_DEFERRED);
    assert_status(stance_target_change(stage, heir, "Nowhere", NULL), STANCE_UNKNOWN_STATE);
    note("asked");
}

TEST(spawning_and_removing_from_a_callback_take_effect_when_the_tick_or_call_ends) {
    add_states(chart, "Idle");
    add_state(.name = "Split", .enter = replace_self, .data = "Heir");
    add_rule(.from = "Idle", .to = "Split", .when = "a > 0");
    stance_target first = spawn_with(.name = "Old", .user = "Old");
    run_to(2);
    watch(ENTERS | EXITS | COMINGS);
    assert_ok(stance_target_set(stage, first, "a", 1));
    run_to(4);
    assert_log(
        "2:Old/-Idle 2:Old/Split asked 2:Old/-Split 2:Old/removed 2:Heir/spawned 3:Heir/Idle");
    stance_target heir = stance_stage_find(stage, "Heir");
    assert_near(value_of(heir, "b"), 7, 0);
    assert_near(stance_target_position(stage, heir).z, 3, 0);
    assert_ok(stance_target_change(stage, heir, "Split", NULL));
    assert_log("4:Heir/-Idle 4:Heir/Split asked 4:Heir/-Split 4:Heir/removed 4:Heir/spawned");
}

static void spawn_brood(stance_machine *machine, void *data) {
    (void)machine;
    for (int i = 0; i < 500; i++) {
        stance_target young = spawn_checked(data, NULL);
        assert_status(stance_target_set(stage, young, "n", young), STANCE_DEFERRED);
    }
}

TEST(handles_given_out_in_one_tick_survive_the_growth_of_the_table) {
    stance_chart *young = make_chart("Young");
    add_states(young, "Egg", "Chick");
    assert_ok(stance_chart_add_rule(
        young, &(stance_rule_desc){.from = "Egg", .to = "Chick", .after_updates = 3}));
    add_states(chart, "Idle");
    add_rule(.from = "Idle", .after_updates = 5, .action = spawn_brood, .data = young);
    spawn();
    run_to(9);
    stance_target brood[500];
    assert_int_equal(stance_stage_targets(stage, young, brood, 500), 500);
    for (int i = 0; i < 500; i++)
        assert_near(value_of(brood[i], "n"), brood[i], 0);
    assert_string_equal(state_of(brood[0]), "Egg");
    run_to(10);
    assert_string_equal(state_of(brood[0]), "Chick");
}

static void note_data(void *data) {
    note(data);
}

static void try_to_spawn(stance_machine *machine, void *data) {
    (void)machine, (void)data;
    note(stance_stage_spawn(stage, chart, NULL) ? "spawned" : "exit");
}

TEST(destroying_the_stage_runs_the_exits_and_then_the_cleanups) {
    add_state(.name = "Idle", .exit = try_to_spawn);
    spawn();
    run_to(1);
    assert_ok(stance_stage_add_cleanup(stage, note_data, "first"));
    assert_ok(stance_stage_add_cleanup(stage, note_data, "second"));
    assert_ok(stance_stage_destroy(stage));
    stage = NULL;
    assert_log("exit second first");
}

static void overreach(stance_machine *machine, void *data) {
    (void)machine, (void)data;
    assert_status(stance_stage_tick(stage), STANCE_REENTRANT);
    assert_fault(STANCE_REENTRANT, "cannot tick");
    assert_status(stance_stage_destroy(stage), STANCE_REENTRANT);
    assert_fault(STANCE_REENTRANT, "cannot destroy");
    assert_status(stance_stage_restore(stage, "", 0), STANCE_REENTRANT);
    assert_fault(STANCE_REENTRANT, "cannot restore");
    note("refused");
}

TEST(only_the_stage_updates_and_destroys_its_machines_and_never_from_a_callback) {
    add_state(.name = "Idle", .enter = overreach);
    stance_machine *machine = machine_of(spawn());
    run_to(1);
    assert_log("refused");
    assert_ptr_equal(stance_machine_stage(machine), stage);
    assert_false(stance_machine_update(machine, 0.1).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "stage");
    assert_false(stance_machine_destroy(machine).ok);
    assert_fault(STANCE_BAD_ARGUMENT, "stage");
    stance_machine *lone = stance_machine_create(chart, NULL);
    assert_true(!stance_machine_stage(lone) && !stance_machine_target(lone));
    stance_machine_destroy(lone);
}

static bool spawn_while_drawing(stance_machine *machine, const stance_event *event, void *data) {
    (void)machine, (void)event, (void)data;
    note(stance_stage_spawn(stage, chart, NULL) ? "spawned" : "refused");
    return true;
}

TEST(a_dispatched_event_cannot_move_the_rows_under_itself) {
    add_state(.name = "Idle", .event = spawn_while_drawing);
    stance_machine *machine = machine_of(spawn());
    run_to(1);
    uint64_t hash = stance_stage_hash(stage);
    assert_ok(stance_machine_dispatch(machine, "draw", NULL));
    assert_log("refused");
    assert_fault(STANCE_REENTRANT, "dispatched");
    assert_int_equal(stance_stage_hash(stage), hash);
}

TEST(a_paused_or_slowed_target_keeps_its_own_time_for_rules_and_cues) {
    set_defaults(.rig = rig);
    add_states(chart, "Act", "Over");
    add_play("Act", .clip = "Punch");
    add_tween("Act", .value = "a", .to = 1, .seconds = 1);
    add_rule(.from = "Act", .to = "Over", .event = "done");
    stance_target slow = spawn_with(.name = "Slow"), paused = spawn_with(.name = "Paused");
    assert_ok(stance_machine_set_time_scale(machine_of(slow), 0.5));
    run_to(30);
    watch(ENTERS);
    assert_ok(stance_machine_set_paused(machine_of(paused), true));
    run_to(40);
    assert_near(value_of(paused, "a"), 0.5, 1e-6);
    assert_ok(stance_machine_set_paused(machine_of(paused), false));
    run_to(130);
    assert_log("70:Paused/Over 120:Slow/Over");
}

static void count_batch(const stance_batch *batch, void *data) {
    (void)data;
    char text[20];
    (void)snprintf(text, sizeof text, "batch%zu", batch->count);
    note(text);
    for (size_t i = 0; i < batch->count; i++)
        stance_batch_floats(batch, 2)[batch->rows[i]] += 1;
}

TEST(variables_are_plain_arrays_and_a_batch_gets_the_targets_in_its_state) {
    add_states(chart, "Idle");
    add_state(.name = "Chase", .batch_update = count_batch);
    add_rule(.from = "Idle", .to = "Chase", .when = "a > 5");
    assert_null(stance_stage_floats(stage, chart, "a"));
    for (int i = 0; i < 10; i++)
        assert_int_equal(stance_target_row(stage, spawn()), i);
    run_to(3);
    float *a = stance_stage_floats(stage, chart, "a");
    for (int i = 0; i < 10; i++)
        a[i] = (float)i;
    run_to(5);
    assert_log("batch4 batch4");
    assert_near(value_of(stance_stage_target_at(stage, chart, 6), "b"), 2, 0);
    assert_string_equal(state_of(stance_stage_target_at(stage, chart, 5)), "Idle");
    assert_null(stance_stage_integers(stage, chart, "a"));
    assert_contains(stance_last_error(), "is a float");
    assert_non_null(stance_stage_integers(stage, chart, "n"));
}

TEST(a_plain_crowd_takes_under_64_bytes_a_target_and_reserving_covers_it) {
    enum { COUNT = 100000 };
    add_states(chart, "Idle", "Chase");
    add_rule(.from = "Idle", .to = "Chase", .when = "a < 10");
    add_rule(.from = "Chase", .to = "Idle", .after = 0.05);
    size_t before = memory.live_bytes;
    assert_ok(stance_stage_reserve(stage, chart, COUNT, 0));
    spawn();
    run_to(1);
    size_t allocations = memory.allocations;
    for (int i = 1; i < COUNT; i++)
        spawn();
    run_to(10);
    assert_int_equal(memory.allocations, allocations);
    assert_in_range((memory.live_bytes - before) / COUNT, 1, 63);
}

TEST(a_spawn_takes_what_it_leaves_out_from_the_chart) {
    set_defaults(.tag = "enemy", .shape.radius = 2, .position = {1, 0, 0}, .yaw = 1,
                 .data_size = 4);
    stance_target usual = spawn(),
                  own = spawn_with(.name = "Boss", .tag = "boss", .shape.size = {1, 1, 1},
                                   .placed = true, .data = "abc");
    assert_string_equal(stance_target_tag(stage, usual), "enemy");
    assert_near(stance_target_shape(stage, usual).radius + stance_target_position(stage, usual).x +
                    stance_target_yaw(stage, usual),
                4, 0);
    assert_string_equal(stance_target_data(stage, usual), "");
    assert_string_equal(stance_target_tag(stage, own), "boss");
    assert_near(stance_target_shape(stage, own).radius + stance_target_position(stage, own).x +
                    stance_target_yaw(stage, own),
                0, 0);
    assert_string_equal(stance_target_data(stage, own), "abc");
    assert_int_equal(stance_stage_find(stage, "Bos"), 0);
    assert_contains(stance_last_error(), "did you mean \"Boss\"");
    assert_status(stance_chart_set_target_defaults(chart, NULL), STANCE_IN_USE);
}

static const char *letters(size_t count) {
    static char text[200];
    memset(text, 'a', count);
    text[count] = '\0';
    return text;
}

TEST(names_tags_and_bytes_are_taken_up_to_their_limits) {
    assert_status(stance_chart_set_target_defaults(
                      chart, &(stance_target_defaults){.data_size = STANCE_MAX_TARGET_DATA + 1}),
                  STANCE_TOO_LARGE);
    set_defaults(.data_size = STANCE_MAX_TARGET_DATA);
    stance_chart *plain = make_chart("Plain");
    stance_target target = spawn_with(.name = letters(STANCE_MAX_NAME));
    assert_int_equal(
        stance_stage_spawn(stage, chart, &(stance_spawn){.name = letters(STANCE_MAX_NAME + 1)}), 0);
    assert_ok(stance_target_set_tag(stage, target, letters(STANCE_MAX_TAG)));
    assert_status(stance_target_set_tag(stage, target, letters(STANCE_MAX_TAG + 1)),
                  STANCE_BAD_NAME);
    for (int i = 2; i <= STANCE_MAX_TAGS + 1; i++) {
        char name[20];
        (void)snprintf(name, sizeof name, "%d", i);
        assert_status(stance_target_set_tag(stage, spawn_checked(plain, NULL), name),
                      i <= STANCE_MAX_TAGS ? STANCE_OK : STANCE_TOO_LARGE);
        assert_status(stance_target_press(stage, target, name),
                      i <= STANCE_MAX_INPUT_ACTIONS + 1 ? STANCE_OK : STANCE_TOO_LARGE);
    }
    assert_int_equal(stance_stage_spawn(stage, chart, &(stance_spawn){.position.y = INFINITY}), 0);
    assert_fault(STANCE_BAD_ARGUMENT, "finite");
    assert_null(stance_stage_create(
        &(stance_stage_desc){.rate = -1, .on_fault = test_on_fault, .fault_data = &faults}));
    assert_fault(STANCE_BAD_ARGUMENT, "rate");
}

TEST(charts_and_targets_are_taken_up_to_their_limits) {
    static stance_chart *charts[STANCE_MAX_CHARTS + 1];
    for (int i = 0; i <= STANCE_MAX_CHARTS; i++) {
        charts[i] = stance_chart_create(NULL);
        assert_status(stance_stage_add_chart(stage, charts[i]),
                      i < STANCE_MAX_CHARTS ? STANCE_OK : STANCE_TOO_LARGE);
    }
    stance_chart *last = charts[STANCE_MAX_CHARTS - 1];
    assert_status(stance_stage_reserve(stage, last, STANCE_MAX_TARGETS + 1, 0), STANCE_TOO_LARGE);
    assert_ok(stance_stage_reserve(stage, charts[1], STANCE_MAX_TARGETS, 0));
    stance_target newest = 0;
    for (int i = 0; i < STANCE_MAX_TARGETS; i++)
        newest = stance_stage_spawn(stage, charts[1], NULL);
    assert_true(stance_target_exists(stage, newest));
    assert_int_equal(stance_stage_spawn(stage, last, NULL), 0);
    assert_contains(stance_last_error(), "at most 4000000 targets");
    stance_stage_destroy(stage);
    stage = NULL;
    for (int i = 0; i <= STANCE_MAX_CHARTS; i++)
        stance_chart_destroy(charts[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_two_second_timer_fires_after_exactly_120_updates),
        STAGE_TEST(a_target_starts_before_its_first_rules_at_any_rate),
        STAGE_TEST(what_is_asked_before_the_first_tick_is_not_lost),
        STAGE_TEST(frame_time_becomes_whole_ticks_and_a_stall_is_capped),
        STAGE_TEST(events_between_targets_wait_for_the_next_tick_in_the_senders_order),
        STAGE_TEST(calls_wait_for_the_next_tick_up_to_a_limit_and_the_room_comes_back),
        STAGE_TEST(a_request_to_a_later_target_also_waits),
        STAGE_TEST(a_send_statement_names_its_sender_and_a_full_buffer_is_reported),
        STAGE_TEST(a_fault_inside_a_change_that_waited_is_reported_once),
        STAGE_TEST(each_target_draws_from_its_own_stream_of_the_stages_seed),
        STAGE_TEST(a_stale_handle_is_refused_however_often_its_row_is_used_again),
        STAGE_TEST(spawning_and_removing_from_a_callback_take_effect_when_the_tick_or_call_ends),
        STAGE_TEST(handles_given_out_in_one_tick_survive_the_growth_of_the_table),
        STAGE_TEST(destroying_the_stage_runs_the_exits_and_then_the_cleanups),
        STAGE_TEST(only_the_stage_updates_and_destroys_its_machines_and_never_from_a_callback),
        STAGE_TEST(a_dispatched_event_cannot_move_the_rows_under_itself),
        STAGE_TEST(a_paused_or_slowed_target_keeps_its_own_time_for_rules_and_cues),
        STAGE_TEST(variables_are_plain_arrays_and_a_batch_gets_the_targets_in_its_state),
        STAGE_TEST(a_plain_crowd_takes_under_64_bytes_a_target_and_reserving_covers_it),
        STAGE_TEST(a_spawn_takes_what_it_leaves_out_from_the_chart),
        STAGE_TEST(names_tags_and_bytes_are_taken_up_to_their_limits),
        STAGE_TEST(charts_and_targets_are_taken_up_to_their_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
