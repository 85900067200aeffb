#include "stage/fixture.h"

#include <stance/trace.h>

static blob written;
static int writes, last_write;
static stance_trace *trace;

static void assert_reentrant(stance_result result) {
    assert_status(result, STANCE_REENTRANT);
    assert_fault(STANCE_REENTRANT, "cannot");
}

static bool keep(const void *bytes, size_t size) {
    writes++;
    return blob_sink(&written).write(bytes, size, &written);
}

static bool meddle(const void *bytes, size_t size, void *data) {
    (void)data;
    assert_string_equal(stance_target_name(stage, 1), "One");
    assert_reentrant(stance_stage_tick(stage));
    assert_reentrant(stance_stage_destroy(stage));
    assert_reentrant(stance_stage_remove(stage, 1));
    assert_reentrant(stance_target_send(stage, 1, "go", NULL));
    assert_reentrant(stance_machine_set(machine_of(1), "a", 1));
    assert_reentrant(stance_stage_load(stage, bytes, size));
    assert_int_equal(stance_stage_spawn(stage, chart, NULL), 0);
    assert_fault(STANCE_REENTRANT, "sink");
    if (trace) {
        assert_ok(stance_trace_flush(trace));
        assert_reentrant(stance_trace_close(trace));
    }
    return keep(bytes, size);
}

static void begin(void) {
    free(written.bytes);
    written = (blob){0};
    writes = 0;
    trace = NULL;
    add_states(chart, "Idle");
    spawn_with(.name = "One");
}

TEST(a_recordings_sink_may_ask_but_not_change) {
    begin();
    assert_ok(stance_stage_start_recording(stage, (stance_sink){meddle, NULL}, NULL));
    run_to(3);
    assert_ok(stance_stage_stop_recording(stage));
    assert_int_equal(writes, 5);
    assert_ok(stance_stage_replay(stage, written.bytes, written.size, NULL));
}

TEST(a_traces_sink_may_ask_but_not_change) {
    begin();
    for (uint32_t ring = 0; ring < 2; ring++) {
        trace = stance_trace_stage(stage,
                                   &(stance_trace_desc){.sink.write = meddle, .ring_ticks = ring});
        run_to(stance_stage_ticks(stage) + 3);
        assert_ok(stance_trace_flush(trace));
        assert_ok(stance_trace_close(trace));
        trace = NULL;
    }
    assert_true(writes >= 8);
}

static bool destroy_machine(const void *bytes, size_t size, void *machine) {
    assert_false(stance_machine_destroy(machine).ok);
    return keep(bytes, size);
}

TEST(a_lone_machines_trace_sink_cannot_destroy_it) {
    begin();
    stance_machine *machine = stance_machine_create(chart, NULL);
    trace = stance_trace_machine(machine, &(stance_trace_desc){.sink = {destroy_machine, machine}});
    assert_ok(stance_machine_update(machine, 0.1));
    assert_ok(stance_trace_close(trace));
    assert_true(writes >= 3);
    assert_int_equal(faults.count, writes);
    faults.count = 0;
    assert_ok(stance_machine_destroy(machine));
}

static bool stop_in_time(const void *bytes, size_t size, void *data) {
    (void)data;
    keep(bytes, size);
    if (writes == last_write)
        assert_ok(stance_stage_stop_recording(stage));
    return true;
}

TEST(a_sink_that_stops_its_recording_is_not_called_again) {
    begin();
    for (last_write = 1; last_write < 4; last_write++) {
        stance_replay_outcome outcome;
        writes = 0;
        written.size = 0;
        assert_ok(stance_stage_start_recording(stage, (stance_sink){stop_in_time, NULL}, NULL));
        run_to(stance_stage_ticks(stage) + 5);
        assert_int_equal(writes, last_write);
        assert_ok(stance_stage_replay(stage, written.bytes, written.size, &outcome));
        assert_true(outcome.cut_short && outcome.ticks == (uint64_t)last_write - 1);
    }
}

static bool write_once(const void *bytes, size_t size, void *data) {
    (void)data;
    return keep(bytes, size) && writes == 1;
}

static void stop_on_fault(stance_status status, const char *message, void *data) {
    (void)message;
    *(stance_status *)data = status;
    assert_status(stance_stage_stop_recording(stage), status);
}

TEST(the_fault_handler_may_stop_a_recording_that_has_failed) {
    stance_status heard = STANCE_OK;
    stance_stage_destroy(stage);
    stage =
        stance_stage_create(&(stance_stage_desc){.on_fault = stop_on_fault, .fault_data = &heard});
    begin();
    assert_ok(stance_stage_start_recording(stage, (stance_sink){write_once, NULL}, NULL));
    run_to(1);
    assert_int_equal(heard, STANCE_IO_ERROR);
    assert_ok(stance_stage_reload(stage, chart, make_chart("Actor")));
}

static bool destroy_stage(const void *bytes, size_t size, void *data) {
    assert_ok(stance_stage_destroy(data));
    return keep(bytes, size);
}

TEST(a_saves_sink_may_do_anything) {
    begin();
    stance_stage *doomed = make_stage((stance_stage_desc){0});
    assert_ok(stance_stage_save(doomed, (stance_sink){destroy_stage, doomed}, NULL));
    assert_ok(stance_stage_load(stage, written.bytes, written.size));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_recordings_sink_may_ask_but_not_change),
        STAGE_TEST(a_traces_sink_may_ask_but_not_change),
        STAGE_TEST(a_lone_machines_trace_sink_cannot_destroy_it),
        STAGE_TEST(a_sink_that_stops_its_recording_is_not_called_again),
        STAGE_TEST(the_fault_handler_may_stop_a_recording_that_has_failed),
        STAGE_TEST(a_saves_sink_may_do_anything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
