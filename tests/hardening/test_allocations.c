/* One allocation fails, anywhere between loading a script and replaying a recording. */
#include "game.h"

#include "base/compiler.h"

#include <stance/trace.h>

static struct {
    test_memory memory;
    test_faults faults;
    int refusals;
    stance_script *script, *edited;
    stance_stage *stage;
    stance_target targets[2];
    stance_trace *trace;
    stn_writer save, recording, traced;
    uint8_t snapshot[1 << 16];
    size_t snapshot_size;
    bool recorded;
} game;

static bool load_scripts(void) {
    if (!game.script)
        game.script = game_load_script(0, &game.memory, &game.faults);
    if (game.script)
        game.edited = game_load_script(1, &game.memory, &game.faults);
    return game.edited != NULL;
}

static bool create_stage(void) {
    game.stage = stance_stage_create(&(stance_stage_desc){.allocator = test_allocator(&game.memory),
                                                          .on_fault = test_on_fault,
                                                          .fault_data = &game.faults});
    return game.stage != NULL;
}

static void ignore_report(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage, (void)report, (void)data;
}

static bool observe(void) {
    return stance_stage_add_observer(game.stage, ignore_report, NULL).ok;
}

static bool spawn_next(void) {
    size_t next = game.targets[0] != 0;
    game.targets[next] = stance_stage_spawn(
        game.stage, stance_script_chart(game.script, next),
        &(stance_spawn){.name = "One", .position.z = (float)next, .shape.radius = 0.4F});
    return game.targets[next] != 0;
}

static bool link_targets(void) {
    return stance_script_link(game.script, game.stage, game.targets).ok;
}

static bool start_trace(void) {
    game.trace =
        stance_trace_stage(game.stage, &(stance_trace_desc){.sink = game_sink(&game.traced)});
    return game.trace != NULL;
}

static bool start_recording(void) {
    game.recording.size = 0;
    return stance_stage_start_recording(game.stage, game_sink(&game.recording), NULL).ok;
}

static bool press(void) {
    return stance_target_press(game.stage, game.targets[0], "kick").ok;
}

static bool tween(void) {
    stance_tween glow = {.value = "glow", .to = 1, .seconds = 1, .detached = true};
    return stance_target_tween(game.stage, game.targets[0], &glow).ok;
}

static bool post(void) {
    stance_machine *machine = stance_target_machine(game.stage, game.targets[0]);
    return stance_machine_post(machine, "hit", &(stance_message){.delay = 0.3}).ok;
}

static bool touch(void) {
    return stance_stage_set_contact(game.stage, game.targets[0], game.targets[1], true).ok;
}

static bool run_ticks(void) {
    for (uint64_t end = (stance_stage_ticks(game.stage) / 20 + 1) * 20;
         stance_stage_ticks(game.stage) < end;)
        if (!stance_stage_tick(game.stage).ok)
            return false;
    return true;
}

static bool take_snapshot(void) {
    game.snapshot_size = stance_stage_snapshot_size(game.stage);
    return stance_stage_snapshot(game.stage, game.snapshot, sizeof game.snapshot).ok;
}

static bool restore(void) {
    return stance_stage_restore(game.stage, game.snapshot, game.snapshot_size).ok;
}

static bool save(void) {
    return stance_stage_save(game.stage, game_sink(&game.save), NULL).ok;
}

static bool load(void) {
    return stance_stage_load(game.stage, game.save.bytes, game.save.size).ok;
}

/* A recording or a trace that ran out of memory says so when it is stopped. */
static bool count_early_end(stance_result result) {
    if (!result.ok)
        assert_int_equal(result.status, STANCE_OUT_OF_MEMORY);
    game.refusals += !result.ok;
    return result.ok;
}

static bool stop_recording(void) {
    game.recorded = count_early_end(stance_stage_stop_recording(game.stage));
    return true;
}

static bool close_trace(void) {
    count_early_end(stance_trace_close(game.trace));
    return true;
}

/* What was lost to a fault in a tick is not lost again, so that replay would differ. */
static bool replay(void) {
    if (!game.recorded || game.faults.count > 0)
        return true;
    return stance_stage_replay(game.stage, game.recording.bytes, game.recording.size, NULL).ok ||
           game.faults.count > 0;
}

static bool reload(void) {
    return stance_script_reload(game.script, game.edited, game.stage).ok;
}

static bool (*const steps[])(void) = {
    load_scripts,   create_stage, observe,         spawn_next,    spawn_next,
    link_targets,   start_trace,  start_recording, press,         tween,
    post,           touch,        run_ticks,       take_snapshot, save,
    run_ticks,      restore,      run_ticks,       load,          run_ticks,
    stop_recording, replay,       reload,          run_ticks,     close_trace};

static uint64_t play_game(size_t fail_at) {
    memset(&game, 0, sizeof game);
    game.memory.fail_at = fail_at;
    for (size_t i = 0; i < STN_COUNT(steps); i++) {
        if (steps[i]())
            continue;
        game.refusals++;
        if (!strstr(stance_last_error(), "memory") || !steps[i]())
            fail_msg("allocation %zu, step %zu: %s", fail_at, i, stance_last_error());
    }
    uint64_t hash = stance_stage_hash(game.stage);
    assert_ok(stance_stage_destroy(game.stage));
    stance_script_destroy(game.script);
    stance_script_destroy(game.edited);
    stn_writer_release(&game.save);
    stn_writer_release(&game.recording);
    stn_writer_release(&game.traced);
    assert_int_equal(game.memory.live_blocks, 0);
    return hash;
}

TEST(a_step_that_fails_says_so_and_the_game_ends_the_same_once_it_is_tried_again) {
    uint64_t expected = play_game(0);
    assert_int_equal(game.refusals + game.faults.count, 0);
    size_t allocations = game.memory.allocations, reported = 0;
    for (size_t fail_at = 1; fail_at <= allocations; fail_at++) {
        uint64_t hash = play_game(fail_at);
        reported += game.refusals + game.faults.count > 0;
        if (game.faults.count > 0)
            assert_int_equal(game.faults.status, STANCE_OUT_OF_MEMORY);
        else if (hash != expected)
            fail_msg("allocation %zu changed the game with no fault", fail_at);
    }
    /* The few others only made room ahead of need. */
    print_message("%zu of %zu failures were reported\n", reported, allocations);
    assert_in_range(reported, allocations * 9 / 10, allocations);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_step_that_fails_says_so_and_the_game_ends_the_same_once_it_is_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
