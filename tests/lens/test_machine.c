/* Tracing a lone machine. */
#include "transcript.h"

static kept_trace kept;
static test_faults faults;

/* Idle, Chase and Flee are states 1 to 3; dist and hp are gauges 0 and 1. */
static stance_chart *make_chart(stance_chart_desc desc) {
    faults = (test_faults){0};
    desc.name = "Guard";
    desc.on_fault = test_on_fault;
    desc.fault_data = &faults;
    stance_chart *chart = stance_chart_create(&desc);
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Idle"}));
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Chase"}));
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Flee"}));
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "dist", .value = 12.5}));
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "hp", .value = 80}));
    return chart;
}

static stance_chart *chasing_when(const char *when) {
    stance_chart *chart = make_chart((stance_chart_desc){0});
    assert_ok(stance_chart_add_rule(
        chart, &(stance_rule_desc){.from = "Idle", .to = "Chase", .when = when}));
    return chart;
}

static stance_trace *trace;

static stance_machine *start_with(stance_chart *chart, stance_trace_desc desc) {
    stance_machine *machine = stance_machine_create(chart, NULL);
    assert_ok(stance_machine_start(machine));
    trace = stance_trace_machine(machine, &desc);
    assert_non_null(trace);
    return machine;
}

static stance_machine *start_traced(stance_chart *chart) {
    return start_with(chart, keep_in(&kept));
}

static void run(stance_machine *machine, int updates) {
    while (updates-- > 0)
        assert_ok(stance_machine_update(machine, 0.25));
}

static const char *finish(stance_machine *machine) {
    stance_chart *chart = stance_machine_chart(machine);
    assert_ok(stance_machine_destroy(machine));
    stance_chart_destroy(chart);
    return kept.size ? transcript_of(&kept) : "";
}

TEST(it_holds_the_chart_and_then_only_what_changes) {
    stance_machine *machine = start_traced(chasing_when("dist < 10"));
    run(machine, 3);
    assert_ok(stance_machine_set(machine, "dist", 4));
    run(machine, 2);
    assert_string_equal(finish(machine),
                        "CHART 0\nTARGET 0 0 0 Guard\nACTIVE 1 0 0\nREAL 0 0 12.5\nINTEGER 0 1 80\n"
                        "INTRODUCED\nVERDICTS 1:false/F\nSTEP 0.25\nTICK 0\nTICK 1\nTICK 2\n"
                        "SELECT 0\nINTEGER 0 0 4\nEXIT 1 1\nCHANGE 0 4 1 1 2 0\nENTER 1 2\n"
                        "VERDICTS 1:fired/T\nTICK 3\nSELECT 0\nVERDICTS\nTICK 4\n"
                        "SELECT 0\nCHANGE 0 2 0 2 0 0\nEXIT 0 2\nCALLS 5\nEND\n");
}

TEST(refusals_locks_the_queue_and_events_are_all_there) {
    stance_chart *chart = make_chart((stance_chart_desc){0});
    assert_ok(stance_chart_add_rule(
        chart, &(stance_rule_desc){.event = "noise", .to = "Chase", .buffer = true}));
    assert_ok(stance_chart_add_guard(
        chart, &(stance_guard_desc){"Flee", "hurt", STANCE_GATE_ENTER, .when = "hp < 20"}));
    stance_machine *machine = start_traced(chart);
    assert_status(stance_machine_change(machine, "Flee", NULL), STANCE_ENTER_GUARD);
    assert_ok(stance_machine_lock(machine, "Idle", "nap"));
    assert_ok(stance_machine_post(machine, "noise", NULL));
    run(machine, 1);
    assert_ok(stance_machine_unlock(machine, "Idle", "nap"));
    run(machine, 1);
    const char *text = finish(machine);
    assert_contains(text,
                    "REFUSED 3 0 enter_guard hurt\nGATE 3 0 enter_guard hurt 0 1 F=80\nCALLS 0\n");
    assert_contains(text, "LOCKED 1 nap\nCALLS 0\n");
    assert_contains(text,
                    "EVENT 0 noise\nREFUSED 2 1 exit_locked nap\nQUEUED 2 1\nVERDICTS 1:blocked\n");
    assert_contains(text, "UNLOCKED 1 nap\n");
    assert_contains(text, "DEQUEUED 2 taken\n");
    assert_contains(text, "CHANGE 0 3 1 1 2 0\n");
}

static double count_call(stance_machine *machine, const stance_argument *arguments, size_t count,
                         void *data) {
    (void)machine, (void)arguments, (void)count;
    ++*(int *)data;
    return 2.5;
}

TEST(each_clause_has_its_verdict_and_one_cut_short_is_never_asked) {
    int calls = 0;
    stance_chart *chart = make_chart((stance_chart_desc){0});
    assert_ok(stance_chart_add_function(chart, "fear", count_call, &calls));
    const char *when = "hp > 50 and (dist<10 and fear(hp,\"x\")>3 or -(hp+1)*2 > sqrt(dist)^2)";
    assert_ok(stance_chart_add_rule(
        chart, &(stance_rule_desc){.from = "Idle", .to = "Chase", .when = when}));
    stance_machine *machine = start_traced(chart);
    run(machine, 1);
    assert_int_equal(calls, 0);
    assert_ok(stance_machine_set(machine, "dist", 4));
    run(machine, 1);
    const char *text = finish(machine);
    assert_contains(text, "VERDICTS 1:false/TFFF-F\n");
    assert_contains(text, "REAL 0 2 2.5\nVERDICTS 1:false/TFFTFF\n");
    assert_true(holds_text(&kept, "dist < 10"));
    assert_true(holds_text(&kept, "fear(hp, \"x\") > 3"));
    assert_true(holds_text(&kept, "-(hp + 1) * 2 > sqrt(dist) ^ 2"));
}

TEST(every_clause_of_a_long_condition_is_explained) {
    const char *when = "dist < 1";
    for (size_t clauses = 2; clauses <= 30; clauses++) {
        when = test_format("%s or hp < %zu", when, clauses);
        stance_machine *machine = start_traced(chasing_when(when));
        run(machine, 1);
        const char *found = strstr(finish(machine), "1:false/");
        const char *verdicts = found ? found : "";
        assert_int_equal(count_of(test_format("%.*s", (int)strcspn(verdicts, "\n"), verdicts), "F"),
                         clauses);
    }
}

TEST(a_guard_is_explained_each_time_the_queue_tries_it) {
    stance_chart *chart = make_chart((stance_chart_desc){0});
    assert_ok(
        stance_chart_add_guard(chart, &(stance_guard_desc){"Idle", "rested", STANCE_GATE_EXIT,
                                                           .when = "hp > 0 and time > dist"}));
    stance_machine *machine = start_traced(chart);
    assert_ok(stance_machine_queue(machine, "Flee", NULL));
    run(machine, 3);
    const char *text = finish(machine);
    assert_contains(text, "GATE 3 0 exit_guard rested 0 1 T=80 F=0=12.5\n");
    assert_contains(text, "GATE 3 0 exit_guard rested 1 1 T=80 F=0.5=12.5\nTICK 2\n");
}

TEST(a_word_that_is_no_longer_asked_has_no_value) {
    stance_machine *machine = start_traced(chasing_when("hp > 50 and dt > 1"));
    run(machine, 1);
    assert_ok(stance_machine_set(machine, "hp", 1));
    run(machine, 2);
    const char *text = finish(machine);
    assert_contains(text, "UNREAD 2\nTICK 1\nTICK 2\n");
}

TEST(a_value_is_written_as_the_rule_saw_it_and_again_as_the_tick_left_it) {
    stance_chart *chart = chasing_when("dist < 10");
    stance_statement nearer = {.kind = STANCE_DO_SET, .name = "dist", .value = "dist - 1"};
    assert_ok(stance_chart_add_statement(chart, "Idle", STANCE_ON_UPDATE, &nearer));
    stance_machine *machine = start_traced(chart);
    assert_ok(stance_machine_set(machine, "dist", 30));
    run(machine, 1);
    assert_contains(finish(machine), "INTEGER 0 0 30\nINTEGER 1 0 29\n");
}

static void redirect_to_flee(stance_machine *machine, void *data) {
    (void)data;
    stance_machine_change(machine, "Flee", NULL);
}

TEST(a_redirected_change_is_written_as_it_turned_out) {
    stance_chart *chart = make_chart((stance_chart_desc){0});
    assert_ok(stance_chart_add_state(
        chart, &(stance_state_desc){.name = "Nap", .exit = redirect_to_flee, .initial = true}));
    stance_machine *machine = start_traced(chart);
    assert_ok(stance_machine_change(machine, "Chase", NULL));
    assert_contains(finish(machine), "EXIT 0 4\nCHANGE 0 0 0 4 3 2\nENTER 0 3\n");
}

TEST(a_fault_is_out_at_once_and_asking_again_does_not_repeat_it) {
    stance_machine *machine = start_traced(chasing_when("hp > 0 and 1 / (hp - 80) > 1"));
    stance_machine_update(machine, 0.25);
    stance_machine_update(machine, 0.25);
    assert_int_equal(faults.count, 1);
    assert_status(stance_machine_update(machine, -1), STANCE_BAD_ARGUMENT);
    assert_contains(transcript_of(&kept), "FAULT bad_argument the time step must be");
    assert_int_equal(count_of(finish(machine), "FAULT not_finite"), 1);
}

TEST(a_pause_and_a_time_scale_are_written_with_the_clocks) {
    stance_machine *machine = start_traced(chasing_when("false"));
    assert_ok(stance_machine_set_time_scale(machine, 2));
    run(machine, 2);
    assert_ok(stance_machine_set_paused(machine, true));
    run(machine, 1);
    const char *text = finish(machine);
    assert_contains(text, "PACE 2 0\nCLOCK 1 1 0.5\n");
    assert_contains(text, "PACE 2 1\nCLOCK 1 2 1\n");
}

TEST(after_a_restore_it_says_again_all_that_holds) {
    stance_machine *machine = start_traced(chasing_when("dist < 10"));
    assert_ok(stance_machine_lock(machine, "Flee", "fear"));
    run(machine, 2);
    static uint8_t snapshot[1 << 16];
    size_t size = stance_machine_snapshot_size(machine);
    assert_ok(stance_machine_snapshot(machine, snapshot, sizeof snapshot));
    assert_ok(stance_machine_set(machine, "dist", 4));
    run(machine, 2);
    assert_ok(stance_machine_restore(machine, snapshot, size));
    run(machine, 1);
    assert_contains(
        finish(machine),
        "TICK 3\nJUMP restore\nSELECT 0\nGONE 2\nTARGET 0 0 0 Guard\n"
        "ACTIVE 1 2 0.5\nLOCKED 3 fear\nREAL 0 0 12.5\n"
        "INTEGER 0 1 80\nINTRODUCED\nVERDICTS 1:false/F\nTIME 0.5\nSTEP 0.25\nTICK 2\n");
}

TEST(a_chart_that_grows_is_described_again_and_one_whose_rule_is_switched_off_is_not) {
    stance_chart *chart = chasing_when("dist < 10");
    stance_machine *machine = start_traced(chart);
    assert_ok(stance_chart_enable_rule(chart, 1, false));
    run(machine, 1);
    assert_ok(stance_machine_add_state(machine, &(stance_state_desc){.name = "Late"}));
    assert_ok(stance_chart_add_rule(chart, &(stance_rule_desc){.to = "Late", .when = "rnd < 2"}));
    run(machine, 1);
    const char *text = finish(machine);
    assert_contains(text, "VERDICTS 1:off\n");
    assert_contains(text, "CHART 1\nTARGET 0 0 1 Guard\nACTIVE 1");
    assert_contains(text, "ENTER 1 4\n");
    assert_int_equal(count_of(text, "CHART"), 2);
}

TEST(the_script_comes_from_the_chart_or_else_from_its_file) {
    const char *path = test_scratch_text("guard.lua", "on disk");
    finish(start_traced(make_chart((stance_chart_desc){.file = path, .source = "in memory"})));
    assert_true(holds_text(&kept, "in memory"));
    finish(start_traced(make_chart((stance_chart_desc){.file = path})));
    assert_true(holds_text(&kept, "on disk"));
    stance_machine *machine = start_traced(make_chart((stance_chart_desc){.file = "absent.lua"}));
    assert_string_equal(stance_last_error(), "");
    finish(machine);
}

/* For traces that are too large to keep. */
static const char *trace_one_update(stance_chart *chart, size_t *size) {
    const char *path = test_scratch_path("large.trace");
    kept.size = 0;
    stance_machine *machine = start_with(chart, (stance_trace_desc){.path = path});
    run(machine, 1);
    finish(machine);
    return test_read_file(path, size);
}

TEST(a_script_is_read_from_its_file_up_to_four_mebibytes) {
    enum { MOST = 4 << 20 };
    static char script[MOST + 1];
    memset(script, 'x', sizeof script);
    for (size_t length = MOST; length <= MOST + 1; length++) {
        const char *path = test_scratch_bytes("large.lua", script, length);
        size_t size;
        trace_one_update(make_chart((stance_chart_desc){.file = path}), &size);
        assert_int_equal(size > MOST, length == MOST);
    }
}

TEST(verdicts_are_recorded_for_65536_rules_in_a_tick) {
    for (size_t rules = 65535; rules <= 65537; rules++) {
        stance_chart *chart = make_chart((stance_chart_desc){0});
        for (size_t i = 0; i < rules; i++)
            assert_ok(stance_chart_add_rule(
                chart, &(stance_rule_desc){.from = "Idle", .to = "Chase", .after = 9}));
        size_t size;
        const char *bytes = trace_one_update(chart, &size);
        size_t waiting = 0;
        for (const char *at = transcribe(bytes, size); *at; at++)
            waiting += at[0] == ':' && at[1] == 'w';
        assert_int_equal(waiting, rules < 65536 ? rules : 65536);
    }
}

TEST(a_file_is_whole_after_every_update) {
    const char *path = test_scratch_path("live.trace");
    stance_machine *machine =
        start_with(chasing_when("dist < 10"), (stance_trace_desc){.path = path});
    for (int tick = 0; tick < 3; tick++) {
        run(machine, 1);
        size_t size;
        const char *bytes = test_read_file(path, &size);
        assert_contains(transcribe(bytes, size), test_format("TICK %d\n", tick));
    }
    finish(machine);
}

TEST(a_ring_keeps_the_last_ticks_and_begins_by_saying_everything) {
    for (uint32_t ring = 1; ring <= 13; ring++) {
        for (int ticks = 0; ticks <= 40; ticks += 5) {
            stance_trace_desc desc = keep_in(&kept);
            desc.ring_ticks = ring;
            stance_machine *machine = start_with(chasing_when("dist < 10"), desc);
            run(machine, ticks);
            assert_int_equal(kept.size, 0);
            assert_ok(stance_trace_close(trace));
            const char *text = finish(machine);
            size_t held = count_of(text, "TICK");
            assert_in_range(held, ring < (uint32_t)ticks ? ring : (uint32_t)ticks,
                            ring + ring / 2 + 1);
            assert_int_equal(strncmp(text, "CHART 0\nTARGET 0 0 0 Guard\nACTIVE 1", 35), 0);
            if (ticks)
                assert_contains(text, test_format("TICK %d\nEND\n", ticks - 1));
        }
    }
}

TEST(each_flush_of_a_ring_replaces_its_file) {
    stance_trace_desc desc = {.path = test_scratch_path("ring.trace"), .ring_ticks = 4};
    stance_machine *machine = start_with(chasing_when("dist < 10"), desc);
    for (int round = 1; round <= 2; round++) {
        run(machine, 100);
        assert_ok(stance_trace_flush(trace));
        size_t size;
        const char *bytes = test_read_file(desc.path, &size);
        assert_contains(transcribe(bytes, size), test_format("TICK %d\nEND\n", round * 100 - 1));
        assert_int_equal(count_of(transcribe(bytes, size), "TICK"), 4);
    }
    finish(machine);
}

TEST(a_sink_that_fails_stops_the_trace_and_not_the_game) {
    stance_machine *machine = start_traced(chasing_when("dist < 10"));
    kept.broken = true;
    run(machine, 1);
    kept.broken = false;
    size_t size = kept.size;
    assert_ok(stance_machine_set(machine, "dist", 4));
    run(machine, 1);
    assert_string_equal(stance_machine_current(machine), "Chase");
    assert_status(stance_trace_flush(trace), STANCE_IO_ERROR);
    assert_status(stance_trace_close(trace), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), "sink could not write");
    assert_int_equal(kept.size, size);
    finish(machine);
}

static void close_trace(stance_machine *machine, void *data) {
    (void)machine, (void)data;
    assert_status(stance_trace_close(trace), STANCE_REENTRANT);
    assert_ok(stance_trace_flush(trace));
}

TEST(wrong_calls_are_refused_with_their_cause) {
    stance_chart *chart = chasing_when("dist < 10");
    assert_ok(stance_chart_add_state(chart,
                                     &(stance_state_desc){.name = "Closer", .enter = close_trace}));
    stance_machine *machine = stance_machine_create(chart, NULL);
    assert_null(stance_trace_machine(machine, NULL));
    assert_contains(faults.message, "either a path or a sink");
    for (uint32_t ring = 0; ring < 2; ring++) {
        assert_null(stance_trace_machine(
            machine, &(stance_trace_desc){.path = "absent/a.trace", .ring_ticks = ring}));
        assert_contains(stance_last_error(), "absent/a.trace: cannot write");
    }
    stance_trace_desc desc = keep_in(&kept);
    trace = stance_trace_machine(machine, &desc);
    assert_null(stance_trace_machine(machine, &desc));
    assert_contains(stance_last_error(), "traced already");
    assert_ok(stance_machine_change(machine, "Closer", NULL));
    assert_int_equal(faults.count, 2);
    assert_ok(stance_trace_close(NULL));
    finish(machine);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_holds_the_chart_and_then_only_what_changes),
        cmocka_unit_test(refusals_locks_the_queue_and_events_are_all_there),
        cmocka_unit_test(each_clause_has_its_verdict_and_one_cut_short_is_never_asked),
        cmocka_unit_test(every_clause_of_a_long_condition_is_explained),
        cmocka_unit_test(a_guard_is_explained_each_time_the_queue_tries_it),
        cmocka_unit_test(a_word_that_is_no_longer_asked_has_no_value),
        cmocka_unit_test(a_value_is_written_as_the_rule_saw_it_and_again_as_the_tick_left_it),
        cmocka_unit_test(a_redirected_change_is_written_as_it_turned_out),
        cmocka_unit_test(a_fault_is_out_at_once_and_asking_again_does_not_repeat_it),
        cmocka_unit_test(a_pause_and_a_time_scale_are_written_with_the_clocks),
        cmocka_unit_test(after_a_restore_it_says_again_all_that_holds),
        cmocka_unit_test(
            a_chart_that_grows_is_described_again_and_one_whose_rule_is_switched_off_is_not),
        cmocka_unit_test(the_script_comes_from_the_chart_or_else_from_its_file),
        cmocka_unit_test(a_script_is_read_from_its_file_up_to_four_mebibytes),
        cmocka_unit_test(verdicts_are_recorded_for_65536_rules_in_a_tick),
        cmocka_unit_test(a_file_is_whole_after_every_update),
        cmocka_unit_test(a_ring_keeps_the_last_ticks_and_begins_by_saying_everything),
        cmocka_unit_test(each_flush_of_a_ring_replaces_its_file),
        cmocka_unit_test(a_sink_that_fails_stops_the_trace_and_not_the_game),
        cmocka_unit_test(wrong_calls_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
