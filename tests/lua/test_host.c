/* A game with a Lua state of its own. */
#include "harness.h"

#include <stance/debugger.h>

static const char lamp[] = "local state = require('state')\n"
                           "return state.define { name = 'Lamp', states = {\n"
                           "  { name = 'Off', exit = function(m) kept = m end },\n"
                           "  { name = 'On', enter = function(m, payload) got = payload end },\n"
                           "  { name = 'Broken', enter = function() error('boom') end },\n"
                           "  { name = 'Asleep', enter = function() coroutine.yield() end } } }";

static stance_chart *open_with_lamp(test_host *host) {
    test_host_create(host, true);
    test_host_open(host);
    test_host_run(host, lamp, 0);
    stance_chart *chart = stance_lua_hold_chart(host->lua, -1);
    assert_non_null(chart);
    lua_pop(host->lua, 1);
    test_host_collect(host);
    return chart;
}

static const char *evaluate(test_host *host, const char *expression) {
    test_host_run(host, test_format("return tostring(%s)", expression), 0);
    const char *text = test_format("%s", lua_tostring(host->lua, -1));
    lua_pop(host->lua, 1);
    return text;
}

TEST(opening_leaves_the_games_other_modules_working) {
    test_host host;
    test_host_create(&host, false);
    test_host_run(&host,
                  "if package then package.preload.sound = function() return 'loud' end\n"
                  "else require = function(name) return name == 'sound' and 'loud' end end",
                  0);
    test_host_open(&host);
    assert_int_equal(lua_gettop(host.lua), 1);
    assert_string_equal(evaluate(&host, "require('sound')"), "loud");
    assert_string_equal(evaluate(&host, "require('state').runtime"), stance_lua_runtime());
    assert_status(stance_lua_open(host.lua, NULL), STANCE_IN_USE);
    test_host_close(&host);
}

TEST(a_game_with_no_require_gets_one) {
    test_host host;
    test_host_create(&host, false);
    test_host_run(&host, "package, require = nil, nil", 0);
    test_host_open(&host);
    assert_string_equal(evaluate(&host, "require('state') == require('@state')"), "true");
    assert_contains(test_host_try(&host, "a", "require('sound')", 0), "no module named \"sound\"");
    test_host_close(&host);
}

#ifdef STN_LUAU
TEST(a_sandboxed_game_keeps_a_require_that_yields) {
    test_host host;
    test_host_create(&host, false);
    test_host_run(&host, "require = function(name) return coroutine.yield(name) end", 0);
    test_host_open(&host);
    luaL_sandbox(host.lua);
    test_host_run(
        &host,
        "local load = coroutine.wrap(function() return require('slow') .. '!' end)\n"
        "assert(load() == 'slow' and load('done') == 'done!')\n"
        "local stage = require('state').stage()\n"
        "assert(stage:spawn(nil, { position = vector.create(1, 2, 3) }):position().z == 3)",
        0);
    test_host_close(&host);
}
#endif

TEST(a_held_chart_runs_in_the_games_machine_until_it_is_released) {
    test_host host;
    stance_chart *chart = open_with_lamp(&host);
    stance_machine *machine = stance_machine_create(chart, NULL);
    assert_ok(stance_machine_start(machine));
    assert_ok(stance_machine_change(machine, "On",
                                    &(stance_request){.payload = "hi", .payload_size = 2}));
    assert_string_equal(evaluate(&host, "got .. kept:current()"), "hiOn");
    assert_contains(test_host_try(&host, "a", "kept:destroy()", 0), "the game's to destroy");
    stance_machine_destroy(machine);
    assert_contains(test_host_try(&host, "a", "kept:current()", 0), "has been destroyed");
    size_t blocks = host.memory.live_blocks;
    assert_ok(stance_lua_release_chart(host.lua, chart));
    test_host_collect(&host);
    assert_true(host.memory.live_blocks < blocks);
    assert_null(stance_lua_hold_chart(host.lua, -1));
    assert_int_equal(host.faults.count, 0);
    test_host_close(&host);
}

TEST(an_error_or_a_yield_is_a_fault_after_which_the_change_is_complete) {
    test_host host;
    stance_machine *machine = stance_machine_create(open_with_lamp(&host), NULL);
    assert_status(stance_machine_change(machine, "Broken", NULL), STANCE_SCRIPT_ERROR);
    assert_string_equal(stance_machine_current(machine), "Broken");
    assert_contains(stance_last_error(), "game.lua:5: boom\nstack traceback:\n\tgame.lua:5");
    assert_status(stance_machine_change(machine, "Asleep", NULL), STANCE_SCRIPT_ERROR);
    assert_string_equal(stance_machine_current(machine), "Asleep");
    assert_contains(host.faults.message, "yield");
    assert_int_equal(host.faults.count, 2);
    assert_ok(stance_machine_change(machine, "On", NULL));
    assert_int_equal(lua_gettop(host.lua), 0);
    stance_machine_destroy(machine);
    test_host_close(&host);
}

TEST(a_script_drives_the_games_target_and_gets_the_same_handle_each_time) {
    test_host host;
    stance_chart *chart = open_with_lamp(&host);
    stance_stage *stage = stance_stage_create(NULL);
    stance_machine *machine = stance_target_machine(stage, stance_stage_spawn(stage, chart, NULL));
    assert_ok(stance_stage_tick(stage));
    assert_ok(stance_lua_push_stage(host.lua, stage));
    assert_ok(stance_lua_push_machine(host.lua, machine));
    test_host_run(&host,
                  "local stage, lamp = ...\n"
                  "lamp:change('On')\n"
                  "assert(kept == lamp and lamp.stage == stage)\n"
                  "lamp:post('later', {}, { delay = 1 })\n"
                  "return lamp",
                  2);
    assert_ptr_equal(stance_lua_to_machine(host.lua, -1), machine);
    assert_string_equal(stance_machine_current(machine), "On");
    size_t size = stance_stage_snapshot_size(stage);
    void *buffer = test_malloc(size);
    assert_status(stance_stage_snapshot(stage, buffer, size), STANCE_UNSUPPORTED);
    test_free(buffer);
    stance_stage_destroy(stage);
    assert_null(stance_lua_to_machine(host.lua, -1));
    assert_contains(test_host_try(&host, "a", "kept:current()", 0), "stage has been destroyed");
    test_host_close(&host);
}

TEST(the_games_stage_may_outlive_the_script_that_spawned_on_it) {
    test_host host;
    test_host_create(&host, true);
    test_host_open(&host);
    stance_stage *stage = stance_stage_create(NULL);
    assert_ok(stance_lua_push_stage(host.lua, stage));
    test_host_run(&host,
                  "local stage = ...\n"
                  "stage:observe(function() end)\n"
                  "stage:spawn(require('state').define { vars = { n = 0 }, states = {\n"
                  "  { name = 'A', update = function(m) m.vars.n = m.vars.n + 1 end } } },\n"
                  "  { name = 'Counter' })",
                  1);
    test_host_collect(&host);
    assert_ok(stance_stage_tick(stage));
    lua_close(host.lua);
    assert_ok(stance_stage_tick(stage));
    stance_machine *counter = stance_target_machine(stage, stance_stage_find(stage, "Counter"));
    assert_near(stance_machine_get(counter, "n"), 1, 0);
    stance_stage_destroy(stage);
    assert_int_equal(host.memory.live_blocks, 0);
}

TEST(payloads_do_not_pile_up_when_only_the_game_ticks) {
    test_host host;
    test_host_create(&host, false);
    test_host_open(&host);
    stance_stage *stage = stance_stage_create(NULL);
    assert_ok(stance_lua_push_stage(host.lua, stage));
    test_host_run(&host,
                  "local stage = ...\n"
                  "watch, count = setmetatable({}, { __mode = 'k' }), 0\n"
                  "stage:spawn(require('state').define { states = { { name = 'A',\n"
                  "  update = function(m) local t = {}; watch[t] = true; m:post('e', t) end,\n"
                  "  event = function(m, name, t) assert(watch[t]); count = count + 1 end } } })",
                  1);
    for (int tick = 0; tick < 3000; tick++)
        assert_ok(stance_stage_tick(stage));
    test_host_run(&host,
                  "collect(); local left = 0\n"
                  "for _ in pairs(watch) do left = left + 1 end\n"
                  "assert(count == 2999 and left < 300, left)",
                  0);
    assert_int_equal(host.faults.count, 0);
    stance_stage_destroy(stage);
    test_host_close(&host);
}

static stance_debugger *shared_debugger;

static bool drop_trace(const void *bytes, size_t size, void *data) {
    (void)bytes, (void)size, (void)data;
    return true;
}

static void forget_debugger(void *data) {
    (void)data;
    shared_debugger = NULL;
}

static const char *open_debugger(uint16_t port, stance_debugger **debugger) {
    assert_null(shared_debugger);
    stance_debugger_desc desc = {.trace.write = drop_trace, .on_close = forget_debugger};
    shared_debugger = *debugger = stance_debug_machines(NULL, 0, &desc);
    return test_format("port %d", port);
}

TEST(lone_machines_share_one_lens_which_closes_with_the_lua_state) {
    test_host host;
    test_host_create(&host, true);
    assert_ok(stance_lua_open(host.lua, &(stance_lua_desc){.open_machine_lens = open_debugger}));
    test_host_run(&host,
                  "local chart = require('state').define { states = { 'A' } }\n"
                  "a, b = chart:machine(), chart:machine(); a:start(); b:start()",
                  0);
    assert_string_equal(evaluate(&host, "a:lens(7) .. a:lens() .. b:lens()"), "port 7port 7port 7");
    assert_ok(stance_debugger_watch(shared_debugger, true));
    assert_ok(stance_debugger_command(shared_debugger, "pause", (stance_sink){0}));
    assert_string_equal(evaluate(&host, "select(2, b:update(1))"), "deferred");
    assert_contains(evaluate(&host, "select(2, require('state').stage():lens())"), "open_lens");
    assert_contains(evaluate(&host, "select(2, pcall(require('state').define, { model = 'a' }))"),
                    "no way to load a model");
    test_host_run(&host, "a = nil; collect()", 0);
    test_host_close(&host);
    assert_null(shared_debugger);
}

TEST(a_typed_script_fights_and_steers_its_bodies) {
    test_host host = {0};
    stance_lua_script *script = stance_lua_script_load_file(
        TEST_SOURCE_DIR "/tests/lua/features.luau",
        &(stance_lua_desc){.load_model = test_load_figure, .model_data = &host});
    if (!script)
        fail_msg("%s", stance_last_error());
    assert_int_equal(stance_lua_script_chart_count(script), 3);
    stance_lua_script_destroy(script);
    assert_int_equal(host.memory.live_blocks, 0);
}

TEST(any_allocation_may_fail) {
    const char *text =
        "local state = require('state')\n"
        "local chart = state.define { vars = { a = 1 }, functions = { f = function() end },\n"
        "  clips = { { name = 'C', length = 1 } }, tag = 't',\n"
        "  states = { { name = 'A', play = 'C', lock = 'l', enter = function() end }, 'B' },\n"
        "  transitions = { { to = 'B', when = 'a > 1 or f()' } } }\n"
        "local m, stage = state.machine(chart), state.stage()\n"
        "m:observe(function() end); m:start(); m:post('e', {}); m:update(1)\n"
        "stage:spawn(chart):post('e', {}); stage:tick(2); stage:load(stage:save())\n"
        "m = state.machine { states = { 'A' } }; m:start(); m:load(m:save())\n"
        "state.animator { clips = { { name = 'S', frames = { 1 } } } }:play('S')";
    for (size_t fail_at = 1;; fail_at++) {
        test_host host;
        test_host_create(&host, false);
        host.memory.fail_at = fail_at;
        stance_result opened = stance_lua_open(
            host.lua, &(stance_lua_desc){.allocator = test_allocator(&host.memory)});
        const char *error = opened.ok ? test_host_try(&host, "a", text, 0) : stance_last_error();
        if (error)
            assert_contains(error, "memory");
        bool reached = host.memory.allocations >= fail_at;
        test_host_close(&host);
        if (!reached) {
            assert_null(error);
            assert_true(fail_at > 20);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_leaves_the_games_other_modules_working),
        cmocka_unit_test(a_game_with_no_require_gets_one),
#ifdef STN_LUAU
        cmocka_unit_test(a_sandboxed_game_keeps_a_require_that_yields),
#endif
        cmocka_unit_test(a_held_chart_runs_in_the_games_machine_until_it_is_released),
        cmocka_unit_test(an_error_or_a_yield_is_a_fault_after_which_the_change_is_complete),
        cmocka_unit_test(a_script_drives_the_games_target_and_gets_the_same_handle_each_time),
        cmocka_unit_test(the_games_stage_may_outlive_the_script_that_spawned_on_it),
        cmocka_unit_test(payloads_do_not_pile_up_when_only_the_game_ticks),
        cmocka_unit_test(lone_machines_share_one_lens_which_closes_with_the_lua_state),
        cmocka_unit_test(a_typed_script_fights_and_steers_its_bodies),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
