/* The debugger, with no server: commands in, trace out. */
#include "transcript.h"

#include "base/bytes.h"

#include <stance/basic.h>
#include <stance/debugger.h>

static const char guard_script[] = "STATE Guard\n"
                                   "  VAR hp = 10, luck\n"
                                   "  UPDATE luck = RND()\n"
                                   "  WHEN hp <= 0 GOTO Dead FORCE\n"
                                   "  WHEN EVENT hit DO hp -= 1\n"
                                   "  Idle: WHEN AFTER 10 TICKS GOTO Walk\n"
                                   "  Walk: LOCK busy\n"
                                   "    WHEN PRESSED jump GOTO Idle\n"
                                   "  Dead: WHEN 1 / hp > 0 GOTO Idle\n"
                                   "ENDSTATE\n";

static kept_trace kept;
static test_faults faults;
static test_memory memory;
static stance_script *script;
static stance_chart *chart;
static stance_stage *stage;
static stance_machine *machines[2];
static stance_debugger *debugger;
static uint64_t rewound_to;

static void note_rewind(uint64_t tick, void *data) {
    (void)data;
    rewound_to = tick;
}

static stance_debugger_desc wiring(stance_debug_options options) {
    options.on_rewind = note_rewind;
    return (stance_debugger_desc){.trace = keep_in(&kept).sink, .options = options};
}

static int load_guard(void **unused) {
    (void)unused;
    faults = (test_faults){0};
    memory = (test_memory){0};
    script = stance_script_load(guard_script, sizeof guard_script - 1,
                                &(stance_script_desc){.allocator = test_allocator(&memory),
                                                      .on_fault = test_on_fault,
                                                      .fault_data = &faults});
    assert_non_null(script);
    chart = stance_script_chart(script, 0);
    return 0;
}

static int end_game(void **unused) {
    (void)unused;
    assert_ok(stage ? stance_stage_destroy(stage) : stance_debugger_close(debugger));
    for (size_t i = 0; i < 2; i++)
        assert_ok(stance_machine_destroy(machines[i]));
    stance_script_destroy(script);
    stage = NULL;
    machines[0] = machines[1] = NULL;
    return (int)memory.live_blocks;
}

static stance_stage *make_stage(void) {
    stance_stage *made =
        stance_stage_create(&(stance_stage_desc){.allocator = test_allocator(&memory)});
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(
            stance_stage_spawn(made, chart, &(stance_spawn){.name = i ? "" : "Old Tom"}), i + 1);
    return made;
}

static void debug_stage(stance_debug_options options) {
    stage = make_stage();
    stance_debugger_desc desc = wiring(options);
    debugger = stance_debug_stage(stage, &desc);
    assert_ok(stance_debugger_watch(debugger, true));
}

static void debug_machines(void) {
    for (size_t i = 0; i < 2; i++)
        assert_ok(stance_machine_start(machines[i] = stance_machine_create(chart, NULL)));
    stance_debugger_desc desc = wiring((stance_debug_options){0});
    debugger = stance_debug_machines(machines, 2, &desc);
    assert_ok(stance_debugger_watch(debugger, true));
}

static stance_result try_command(const char *text) {
    return stance_debugger_command(debugger, text, (stance_sink){0});
}

static const char *command(const char *text) {
    stn_writer reply = {.allocator = &(stance_allocator){0}};
    assert_ok(stance_debugger_command(debugger, text, stn_writer_sink(&reply)));
    const char *answer =
        test_format("%.*s", (int)reply.size, reply.size ? (char *)reply.bytes : "");
    stn_writer_release(&reply);
    return answer;
}

/* Runs the game's loop, and gives the tick that it has got to. */
static uint64_t play(int frames) {
    while (frames-- > 0) {
        if (stage)
            assert_true(stance_stage_tick(stage).ok);
        for (size_t i = 0; i < 2; i++)
            if (machines[i])
                stance_machine_update(machines[i], 1.0 / 60);
    }
    return stance_debugger_ticks(debugger);
}

static void check_holding(void) {
    assert_int_equal(play(3), 3);
    command("pause");
    assert_int_equal(play(5), 3);
    command("step");
    command("step 2");
    assert_int_equal(play(9), 6);
    command("resume");
    command("speed 0.25");
    assert_int_equal(play(8), 8);
    command("pause");
    assert_ok(stance_debugger_let_go(debugger));
    assert_int_equal(play(2), 10);
}

TEST(a_stage_is_paused_stepped_slowed_and_let_go) {
    debug_stage((stance_debug_options){0});
    check_holding();
}

TEST(lone_machines_are_held_together_by_rounds) {
    debug_machines();
    check_holding();
    assert_int_equal(stance_machine_state_updates(machines[0]), 10);
    assert_int_equal(stance_machine_state_updates(machines[1]), 10);
    assert_contains(transcript_of(&kept), "TARGET 1 2 0 Guard#2\n");
    assert_int_equal(count_of(transcript_of(&kept), "TICK "), 10);
}

TEST(a_paced_game_is_slowed_once_and_gets_no_ticks_while_paused) {
    debug_stage((stance_debug_options){0});
    command("speed 0.5");
    assert_int_equal(play((int)stance_stage_pace(stage, 0.1).ticks), 3);
    command("pause");
    assert_int_equal(stance_stage_pace(stage, 0.1).ticks, 0);
    command("step");
    assert_int_equal(play((int)stance_stage_pace(stage, 0.1).ticks), 4);
    assert_int_equal(stance_stage_pace(stage, 0.1).ticks, 0);
}

TEST(a_tick_that_was_promised_runs) {
    debug_stage((stance_debug_options){0});
    command("step");
    assert_true(stance_debugger_begin_tick(debugger));
    assert_int_equal(play(1), 1);
    assert_false(stance_debugger_begin_tick(debugger));
}

static void assert_breaks(const char *breakpoint, const char *provocation, uint64_t tick) {
    command(breakpoint);
    if (provocation)
        command(provocation);
    assert_int_equal(play(30), tick);
    assert_contains(command("status"), "paused 1\n");
    assert_contains(command("status"), "\nstop ");
    assert_ok(stance_debugger_let_go(debugger));
}

TEST(each_kind_of_breakpoint_pauses_after_its_tick) {
    debug_stage((stance_debug_options){0});
    assert_breaks("break when * \"ticks >= 4 and hp > 0\"", NULL, 4);
    assert_breaks("break enter Guard Walk", NULL, 11);
    assert_breaks("break refusal @2 Idle", "press 2 jump", 12);
    assert_breaks("break exit @1", "set 1 hp -1", 13);
    assert_breaks("break rule @2 1", "set 2 hp -1", 14);
    assert_breaks("break fault *", "set 2 hp 0", 15);
    command("break enter @1");
    command("set 2 hp 5");
    assert_int_equal(play(30), 45);
}

TEST(a_condition_breaks_only_as_it_becomes_true) {
    debug_machines();
    command("break when @2 \"hp < 5\"");
    command("set 2 hp 4");
    assert_int_equal(play(5), 1);
    command("resume");
    assert_int_equal(play(5), 6);
    command("unbreak 1");
    assert_null(strstr(command("status"), "break"));
}

TEST(a_change_goes_through_the_gates_or_is_forced) {
    debug_stage((stance_debug_options){0});
    play(12);
    const stance_machine *guard = stance_target_machine(stage, 1);
    assert_status(try_command("change 1 Idle"), STANCE_EXIT_LOCKED);
    assert_contains(stance_last_error(), "busy");
    command("change 1 Idle force");
    assert_string_equal(stance_machine_current(guard), "Idle");
    command("unlock 2 busy /Walk");
    command("change 2 Idle");
    command("send 1 hit 12");
    assert_near(stance_machine_get(guard, "hp"), 9, 0);
    assert_contains(transcript_of(&kept), "MARK Lens send hit 12 0\nEVENT 0 hit\nCARRIES 0\n");
}

static void steer_at_random(uint64_t *seed) {
    static const char *const commands[] = {
        "set %u hp 3",    "send %u hit",          "press %u jump",      "release %u jump",
        "change %u Walk", "change %u Idle force", "unlock %u busy Walk"};
    const char *format = commands[test_random_below(seed, sizeof commands / sizeof *commands)];
    (void)try_command(test_format(format, 1 + test_random_below(seed, 2)));
}

/* The plain model is the hash that each tick first had. */
TEST(a_session_with_rewinds_replays_with_no_difference) {
    stn_writer recording = {.allocator = &(stance_allocator){0}};
    uint64_t seed = 18, hashes[400];
    debug_stage((stance_debug_options){0});
    assert_ok(stance_stage_start_recording(stage, stn_writer_sink(&recording), NULL));
    for (int round = 0; round < 300; round++) {
        uint64_t tick = play(1);
        hashes[tick] = stance_stage_hash(stage);
        if (test_random_below(&seed, 4) == 0)
            steer_at_random(&seed);
        if (test_random_below(&seed, 40) > 0)
            continue;
        tick -= test_random_below(&seed, tick < 20 ? (uint32_t)tick : 20);
        assert_string_equal(command(test_format("rewind %d", (int)tick)),
                            test_format("%d", (int)tick));
        assert_int_equal(rewound_to, tick);
        assert_int_equal(stance_stage_hash(stage), hashes[tick]);
        command("resume");
    }
    assert_ok(stance_stage_stop_recording(stage));
    stance_stage *again = make_stage();
    assert_ok(stance_stage_replay(again, recording.bytes, recording.size, NULL));
    assert_int_equal(stance_stage_hash(again), stance_stage_hash(stage));
    assert_ok(stance_stage_destroy(again));
    stn_writer_release(&recording);
}

TEST(the_scenario_has_what_was_not_undone) {
    debug_stage((stance_debug_options){0});
    play(2);
    command("set 1 hp 4");
    assert_ok(stance_target_press(stage, STANCE_EVERY_TARGET, "jump"));
    play(3);
    command("send 2 hit");
    play(1);
    command("rewind 5");
    command("change 2 Dead force");
    assert_contains(command("scenario"),
                    "\n2 \"Old Tom\" set hp 4\n2 * press jump\n5 @2 change Dead force\n");
}

TEST(the_scenario_begins_with_its_settings) {
    debug_stage((stance_debug_options){0});
    command("set 1 hp 4");
    stance_debugger_note_setting(debugger, "script", "old guard.bas");
    stance_debugger_note_setting(debugger, "model", NULL);
    assert_contains(command("scenario"), ".\nscript \"old guard.bas\"\n");
    assert_int_equal(count_of(command("scenario"), "model"), 0);
}

TEST(lone_machines_go_back_together_and_may_come_and_go) {
    debug_machines();
    play(5);
    double luck = stance_machine_get(machines[1], "luck");
    play(10);
    assert_ok(stance_machine_destroy(machines[0]));
    assert_ok(stance_machine_start(machines[0] = stance_machine_create(chart, NULL)));
    assert_ok(stance_debugger_add_machine(debugger, machines[0], "Late"));
    assert_status(stance_debugger_add_machine(debugger, machines[0], NULL), STANCE_IN_USE);
    play(2);
    command("rewind 5");
    assert_int_equal(rewound_to, 5);
    assert_string_equal(stance_machine_current(machines[1]), "Idle");
    assert_near(stance_machine_get(machines[1], "luck"), luck, 0);
    assert_int_equal(stance_machine_state_updates(machines[0]), 2);
    assert_status(try_command("set 1 hp 1"), STANCE_STALE_TARGET);
    assert_status(try_command("press 2 jump"), STANCE_UNSUPPORTED);
}

TEST(a_rewind_reaches_ten_seconds_back_and_no_further) {
    debug_stage((stance_debug_options){0});
    play(700);
    assert_status(try_command("rewind 701"), STANCE_EMPTY);
    assert_status(try_command("rewind 97"), STANCE_EMPTY);
    assert_string_equal(command("rewind 100"), "100");
}

TEST(snapshots_keep_to_their_bytes_by_being_fewer) {
    stance_stage *alike = make_stage();
    assert_ok(stance_stage_tick(alike));
    size_t size = stance_stage_snapshot_size(alike);
    assert_ok(stance_stage_destroy(alike));
    debug_stage((stance_debug_options){.rewind_bytes = 20 * size});
    play(20);
    size_t before = memory.live_bytes;
    play(1000);
    assert_true(memory.live_bytes < before + 21 * size);
    assert_in_range(strtol(command("rewind 600"), NULL, 10), 540, 600);
}

TEST(a_bad_command_is_refused_and_is_no_fault) {
    static const char *const commands[] = {"",
                                           "dance",
                                           "set 1 hp",
                                           "set 1 hq 1",
                                           "set 1 hp nan",
                                           "set 9 hp 1",
                                           "set 1 hp 1e39",
                                           "change 1 Nope",
                                           "change 1 Idle up",
                                           "send 1 \"\"",
                                           "speed 0",
                                           "step -1",
                                           "send 1 \"hit",
                                           "pause\nresume",
                                           "break when * hq",
                                           "unbreak 1",
                                           "break rule * 9",
                                           "break enter Gaurd",
                                           "unlock 1 busy Idle",
                                           "press 1 \xff"};
    debug_stage((stance_debug_options){0});
    play(1);
    uint64_t hash = stance_stage_hash(stage);
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        assert_false(try_command(commands[i]).ok);
        assert_true(*stance_last_error());
    }
    assert_int_equal(faults.count, 0);
    assert_int_equal(stance_stage_hash(stage), hash);
    assert_int_equal(count_of(command("scenario"), "\n1 "), 0);
}

TEST(its_limits_hold_on_both_sides) {
    debug_stage((stance_debug_options){.most_targets = 1});
    assert_contains(command("status"), "full 1\n");
    assert_int_equal(count_of(transcript_of(&kept), "TARGET"), 1);
    command(test_format("%-*s", STANCE_MAX_DEBUG_COMMAND, "pause"));
    assert_status(try_command(test_format("%-*s", STANCE_MAX_DEBUG_COMMAND + 1, "pause")),
                  STANCE_TOO_LARGE);
    for (int i = 0; i < STANCE_MAX_BREAKPOINTS; i++)
        command("break fault *");
    assert_status(try_command("break fault *"), STANCE_FULL);
    for (int i = 0; i < 100000; i++)
        stance_debugger_note_step(debugger, "Guard", "pause");
    command("set 1 hp 7");
    const char *scenario = command("scenario");
    assert_in_range(strlen(scenario), 1 << 20, (1 << 20) + 1000);
    assert_contains(scenario, "later ones are missing");
    assert_contains(scenario, "set hp 7\n");
}

TEST(it_takes_a_thousand_lone_machines) {
    static stance_machine *many[STANCE_MAX_DEBUGGED_MACHINES + 1];
    for (size_t i = 0; i <= STANCE_MAX_DEBUGGED_MACHINES; i++)
        many[i] = stance_machine_create(chart, NULL);
    stance_debugger_desc desc = wiring((stance_debug_options){0});
    assert_null(stance_debug_machines(many, STANCE_MAX_DEBUGGED_MACHINES + 1, &desc));
    debugger = stance_debug_machines(many, STANCE_MAX_DEBUGGED_MACHINES, &desc);
    assert_non_null(debugger);
    for (size_t i = 0; i <= STANCE_MAX_DEBUGGED_MACHINES; i++)
        assert_ok(stance_machine_destroy(many[i]));
}

TEST(unwatched_it_traces_nothing_and_a_game_s_own_trace_stands_beside_it) {
    static kept_trace own;
    debug_stage((stance_debug_options){0});
    stance_trace_desc desc = keep_in(&own);
    assert_non_null(stance_trace_stage(stage, &desc));
    command("pause");
    assert_ok(stance_debugger_watch(debugger, false));
    kept.size = 0;
    assert_int_equal(play(3), 3);
    assert_int_equal(kept.size, 0);
    assert_status(try_command("pause"), STANCE_UNSUPPORTED);
    assert_ok(stance_debugger_watch(debugger, true));
    play(1);
    assert_ok(stance_debugger_restate(debugger));
    assert_int_equal(count_of(transcript_of(&kept), "CHART"), 2);
    assert_int_equal(count_of(transcript_of(&own), "TICK "), 4);
}

TEST(any_allocation_may_fail) {
    static const char *const commands[] = {"break when * hp<5", "set 1 hp 4", "rewind 1",
                                           "scenario"};
    stage = make_stage();
    for (size_t nth = 1; memory.fail_at <= memory.allocations; nth++) {
        memory.fail_at = memory.allocations + nth;
        stance_debugger_desc desc = wiring((stance_debug_options){0});
        debugger = stance_debug_stage(stage, &desc);
        if (!debugger)
            continue;
        (void)stance_debugger_watch(debugger, true);
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
            (void)stance_stage_tick(stage);
            (void)try_command(commands[i]);
        }
        assert_ok(stance_debugger_close(debugger));
    }
    memory.fail_at = 0;
    assert_ok(stance_stage_tick(stage));
}

#define WITH_GUARD(test) cmocka_unit_test_setup_teardown(test, load_guard, end_game)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_GUARD(a_stage_is_paused_stepped_slowed_and_let_go),
        WITH_GUARD(lone_machines_are_held_together_by_rounds),
        WITH_GUARD(a_paced_game_is_slowed_once_and_gets_no_ticks_while_paused),
        WITH_GUARD(a_tick_that_was_promised_runs),
        WITH_GUARD(each_kind_of_breakpoint_pauses_after_its_tick),
        WITH_GUARD(a_condition_breaks_only_as_it_becomes_true),
        WITH_GUARD(a_change_goes_through_the_gates_or_is_forced),
        WITH_GUARD(a_session_with_rewinds_replays_with_no_difference),
        WITH_GUARD(the_scenario_has_what_was_not_undone),
        WITH_GUARD(the_scenario_begins_with_its_settings),
        WITH_GUARD(lone_machines_go_back_together_and_may_come_and_go),
        WITH_GUARD(a_rewind_reaches_ten_seconds_back_and_no_further),
        WITH_GUARD(snapshots_keep_to_their_bytes_by_being_fewer),
        WITH_GUARD(a_bad_command_is_refused_and_is_no_fault),
        WITH_GUARD(its_limits_hold_on_both_sides),
        WITH_GUARD(it_takes_a_thousand_lone_machines),
        WITH_GUARD(unwatched_it_traces_nothing_and_a_game_s_own_trace_stands_beside_it),
        WITH_GUARD(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
