/* Scripts in a Lua state of their own. */
#include "harness.h"
#include <stance/inspect.h>

static const char guard[] =
    "local state = require(\"state\")\n"
    "return state.define {\n"
    "  vars = { dist = 100 },\n"
    "  states = {\n"
    "    { name = \"Idle\", enter = function(m) print(\"caf\xC3\xA9\") end },\n"
    "    { name = \"Chase\", update = function(m) m.vars.dist -= 4 end },\n"
    "  },\n"
    "  transitions = {\n"
    "    { from = \"Idle\", to = \"Chase\", when = \"dist < 10\" },\n"
    "  },\n"
    "}\n";

static char printed[256];

static void note_print(const char *text, void *data) {
    (void)data;
    size_t used = strlen(printed);
    snprintf(printed + used, sizeof printed - used, "%s;", text);
}

static void note_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)machine;
    if (notice->kind == STANCE_NOTICE_PRINT)
        note_print(test_format("notice %s", notice->text), data);
}

static stance_lua_script *load_as(const char *file, const char *text, size_t size) {
    printed[0] = '\0';
    return stance_lua_script_load(text, size,
                                  &(stance_lua_desc){.file = file, .print = note_print});
}

static stance_lua_script *load(const char *text) {
    stance_lua_script *script = load_as("a.luau", text, strlen(text));
    if (!script)
        fail_msg("%s", stance_last_error());
    return script;
}

static const char *refusal(const char *text) {
    assert_null(load_as("a.luau", text, strlen(text)));
    return stance_last_error();
}

static void assert_is_guard(stance_lua_script *script) {
    if (!script)
        fail_msg("%s", stance_last_error());
    stance_chart *chart = stance_lua_script_chart(script, 0);
    assert_int_equal(stance_chart_rule(chart, 1).place.line, 9);
    assert_int_equal(stance_chart_rule(chart, 1).place.column, 5);
    stance_machine *machine = stance_machine_create(chart, NULL);
    assert_ok(stance_machine_add_observer(machine, note_notice, NULL));
    assert_ok(stance_machine_start(machine));
    assert_ok(stance_machine_set(machine, "dist", 9));
    assert_ok(stance_machine_update(machine, 1));
    assert_near(stance_machine_get(machine, "dist"), 5, 0);
    assert_string_equal(printed, "notice caf\xC3\xA9;");
    stance_machine_destroy(machine);
    stance_lua_script_destroy(script);
}

TEST(luau_syntax_means_the_same_on_every_runtime) {
    stance_lua_script *script =
        load(test_read_file(TEST_SOURCE_DIR "/tests/lua/syntax.luau", NULL));
    assert_string_equal(printed, "2\t0.5\tnil\tend;");
    assert_int_equal(stance_lua_script_chart_count(script), 0);
    stance_lua_script_destroy(script);
}

TEST(text_conditions_go_to_the_chart_as_data) {
    stance_lua_script *script = load(guard);
    const stance_chart *chart = stance_lua_script_chart(script, 0);
    assert_non_null(stance_chart_rule(chart, 1).when.text);
    assert_false(stance_chart_rule(chart, 1).has_condition);
    assert_false(stance_chart_state(chart, 1).has_update);
    assert_string_equal(stance_chart_name(chart), "a");
    stance_lua_script_destroy(script);
}

TEST(bytes_that_are_not_utf8_stay_in_strings_and_comments) {
    static const char text[] = "-- caf\xE9\r\nassert(('\xE9\xFF'):byte(2) == 255)\r\n"
                               "assert(#'\xC3\xA9\xE9' == 3)";
    stance_lua_script *script = stance_lua_script_load(text, sizeof text - 1, NULL);
    assert_non_null(script);
    stance_lua_script_destroy(script);
}

TEST(half_a_utf16_character_is_left_out) {
    static const char text[] = "\xFF\xFE"
                               "x\0=\0'\0\x3D\xD8'\0\n";
    stance_lua_script *script = stance_lua_script_load(text, sizeof text - 1, NULL);
    assert_non_null(script);
    stance_lua_script_destroy(script);
}

TEST(a_zero_byte_is_refused_with_its_place) {
    static const char text[] = "local a = 1\nlocal b\0 = 2\n";
    assert_null(load_as("a.luau", text, sizeof text - 1));
    assert_non_null(strstr(stance_last_error(), "a.luau:2:8: a zero byte"));
}

TEST(a_file_reads_the_same_however_it_was_saved) {
    char text[4 * sizeof guard];
    assert_is_guard(load_as("a.lua", guard, strlen(guard) - 1));
    const char *endings[] = {"\r\n", "\r"};
    for (int i = 0; i < 2; i++) {
        size_t size = (size_t)sprintf(text, "\xEF\xBB\xBF");
        for (const char *at = guard; *at; at++)
            size += (size_t)(*at == '\n' ? sprintf(text + size, "%s", endings[i])
                                         : sprintf(text + size, "%c", *at));
        assert_is_guard(load_as("a.luau", text, size));
    }
    for (size_t high = 0; high < 2; high++) {
        memset(text, 0, sizeof text);
        text[high] = '\xFE';
        text[1 - high] = '\xFF';
        size_t size = 2;
        for (const char *at = guard; *at; at++, size += 2) {
            at += *at == '\xC3';
            text[size + 1 - high] = (char)(*at == '\xA9' ? '\xE9' : *at);
        }
        assert_is_guard(load_as("a.luau", text, size));
        assert_is_guard(load_as("a.luau", text + 2, size - 2));
    }
}

TEST(an_error_has_its_place_the_line_and_a_caret) {
    assert_contains(refusal("local state = require('state')\n"
                            "local chart = state.define { states = { 'Chase' }, transitions = {\n"
                            "\t{ when = '\xC3\xA9', to = 'Chse' } } }"),
                    "a.luau:3:16: no state named \"Chse\"; did you mean \"Chase\"?\n"
                    "\t{ when = '\xC3\xA9', to = 'Chse' } } }\n"
                    "\t              ^");
    assert_contains(refusal("local x = 1\nlocal y = = 2"),
                    "a.luau:2:11: expected an expression, but found '='\n"
                    "local y = = 2\n"
                    "          ^");
    assert_contains(refusal("local x = `a\n"), "a.luau:1:11: this string is never closed");
    assert_contains(refusal("x = \xE2\x80\x9Chi!\xE2\x80\x9D"),
                    "a.luau:1:5: this is a curly quote");
    assert_contains(refusal("if x then\n  f()\n"), "to close the 'if' of line 1");
    assert_contains(refusal("type T = {\n}\nlocal x: T\n  x.y += 1"),
                    "a.luau:4:3: attempt to index");
    assert_contains(refusal("error({})"), "a.luau:1:1: the script raised an error that is a table");
    assert_contains(refusal("return 5"), "a.luau:1:1: the script must return charts");
    assert_contains(refusal("local function f() return 1 + f() end f()"), "stack overflow");
    assert_contains(refusal("\033Lua"), "a.luau:1:");
}

TEST(a_long_path_is_given_whole) {
    const char *file = test_format("%0100d/a.lua", 1);
    assert_null(load_as(file, "\nerror('boom')", 14));
    assert_contains(stance_last_error(), test_format("%s:2:1: boom", file));
    assert_null(load_as(file, "\nbreak", 6));
    assert_contains(stance_last_error(), test_format("%s:2:", file));
}

TEST(a_script_returns_charts_alone_or_in_a_list) {
    stance_lua_script *script = load("local define = require('state').define\n"
                                     "print('a\\0\\255')\n"
                                     "return define { name = 'A' }, { define { name = 'B' }, "
                                     "define { name = 'C' } }");
    assert_int_equal(stance_lua_script_chart_count(script), 3);
    assert_string_equal(stance_chart_name(stance_lua_script_chart(script, 2)), "C");
    assert_null(stance_lua_script_chart(script, 3));
    assert_string_equal(printed, "a??;");
    stance_lua_script_destroy(script);
}

TEST(require_finds_files_beside_the_script_and_runs_each_once) {
    test_scratch_text("minds/count.lua", "count = (count or 0) + 1");
    test_scratch_text("minds/parts/name.luau",
                      "require('../count')\nlocal n: string = 'Fox'\nreturn n");
    test_scratch_text("minds/loop.lua", "require('./loop')");
    test_scratch_text("minds/bad.lua", "\n  error('boom')");
    stance_lua_script *script = stance_lua_script_load_file(
        test_scratch_text(
            "minds/main.lua",
            "require('count')\n"
            "assert(require('parts.name') == require('./parts/name'))\n"
            "return require('state').define { name = require('./parts/name') .. count }"),
        NULL);
    assert_non_null(script);
    assert_string_equal(stance_chart_name(stance_lua_script_chart(script, 0)), "Fox1");
    stance_lua_script_destroy(script);
    assert_null(stance_lua_script_load_file(test_scratch_path("minds/loop.lua"), NULL));
    assert_contains(stance_last_error(), "in a circle");
    assert_null(
        stance_lua_script_load_file(test_scratch_text("minds/a.lua", "require('bad')"), NULL));
    assert_contains(stance_last_error(),
                    "bad.lua:2:3: boom\n  error('boom')\n  ^\nstack traceback:");
    assert_contains(refusal("require('nothing')"), "nothing");
    assert_null(stance_lua_script_load_file(test_scratch_path("minds/none.lua"), NULL));
    assert_contains(stance_last_error(), "none.lua");
}

TEST(require_follows_luaus_rules_for_callers_folders_and_aliases) {
    test_scratch_text("game/.luaurc", "{ // ours\n \"aliases\": { \"Lib\": \"./shared\" } }");
    test_scratch_text("game/shared/bat/init.luau",
                      "return require('@self/wing') .. require('./a')");
    test_scratch_text("game/shared/bat/wing.luau", "return 'wing'");
    test_scratch_text("game/shared/a.luau", "return 'A'");
    test_scratch_text("game/shared/late.luau", "return function() return require('./a') end");
    test_scratch_text("game/minds/a.luau", "return 'the wrong one'");
    const char *text = "print(require('@lib/bat'), require('../shared/late')())";
    stance_lua_script *script = load_as(test_scratch_path("game/minds/m.luau"), text, strlen(text));
    assert_string_equal(printed, "wingA\tA;");
    stance_lua_script_destroy(script);
}

TEST(a_luau_file_gets_luaus_answers_on_every_runtime) {
    stance_lua_script_destroy(
        load(test_read_file(TEST_SOURCE_DIR "/tests/lua/answers.luau", NULL)));
    assert_string_equal(printed, "all agree;");
}

TEST(what_only_luau_can_do_is_refused_by_name_even_under_pcall) {
    if (strcmp(stance_lua_runtime(), "Luau") == 0)
        skip();
    assert_contains(refusal("pcall(function() return buffer.create(4) end)"),
                    "a.luau:1:1: buffer needs Luau itself");
    assert_contains(refusal("for i = 1, 2, 0 do end"), "a loop whose step is zero");
    assert_contains(refusal("local a = 1 << 2"), "the operator '<<' is Lua");
}

static double twice(stance_machine *machine, const stance_argument *arguments, size_t count,
                    void *data) {
    (void)machine;
    (void)data;
    return count == 1 ? 2 * arguments[0].number : 0;
}

static void set_level(lua_State *lua, void *data) {
    lua_pushinteger(lua, *(int *)data);
    lua_setglobal(lua, "level");
}

static stance_rig *make_model(const char *path, void *data) {
    (void)data;
    stance_rig *rig = stance_rig_create(&(stance_rig_desc){0});
    assert_ok(
        stance_rig_add_clip(rig, &(stance_clip_desc){.name = strrchr(path, '/') + 1, .length = 1}));
    note_print(path, NULL);
    return rig;
}

TEST(the_game_gives_a_script_functions_globals_models_and_its_stage) {
    const char *text = "local stage = ...\n"
                       "local m = stage:spawn(require('state').define { model = './Wave',\n"
                       "  states = { 'A', { name = 'B', play = 'Wave' } },\n"
                       "  transitions = { { to = 'B', when = `twice(2) == {level}` } } })\n"
                       "stage:tick()\n"
                       "assert(m:action().clip == 'Wave' and m:call('twice', 4) == 8)";
    int level = 4;
    stance_lua_desc desc = {.file = "minds/a.luau",
                            .functions = &(stance_script_function){"twice", twice, NULL},
                            .function_count = 1,
                            .load_model = make_model,
                            .stage = stance_stage_create(NULL),
                            .prepare = set_level,
                            .data = &level};
    printed[0] = '\0';
    stance_lua_script *script = stance_lua_script_load(text, strlen(text), &desc);
    assert_string_equal(script ? printed : stance_last_error(), "minds/./Wave;");
    desc.model = "other/Bow";
    assert_null(stance_lua_script_load(text, strlen(text), &desc));
    assert_contains(stance_last_error(), "minds/a.luau:3:33: ");
    assert_contains(stance_last_error(), "Bow");
    stance_stage_destroy(desc.stage);
    stance_lua_script_destroy(script);
}

TEST(a_script_outlives_the_machines_of_its_charts) {
    test_faults faults = {0};
    stance_lua_script *script = stance_lua_script_load(
        guard, strlen(guard), &(stance_lua_desc){.on_fault = test_on_fault, .fault_data = &faults});
    stance_machine *machine = stance_machine_create(stance_lua_script_chart(script, 0), NULL);
    stance_lua_script_destroy(script);
    assert_contains(faults.message, "in use");
    assert_ok(stance_machine_change(machine, "Chase", NULL));
    assert_ok(stance_machine_update(machine, 1));
    stance_machine_destroy(machine);
    stance_lua_script_destroy(script);
    assert_int_equal(faults.count, 1);
}

TEST(reloading_under_a_running_stage_leaves_nothing_of_the_old_script) {
    test_memory memory[2] = {{0}};
    stance_stage *stage = stance_stage_create(NULL);
    stance_lua_script *scripts[2];
    for (int i = 0; i < 2; i++)
        scripts[i] = stance_lua_script_load(
            guard, strlen(guard), &(stance_lua_desc){.allocator = test_allocator(&memory[i])});
    stance_chart *first = stance_lua_script_chart(scripts[0], 0);
    stance_machine *machine = stance_target_machine(stage, stance_stage_spawn(stage, first, NULL));
    assert_ok(stance_machine_change(machine, "Chase", NULL));
    assert_ok(stance_stage_tick(stage));
    assert_ok(stance_stage_reload(stage, first, stance_lua_script_chart(scripts[1], 0)));
    stance_lua_script_destroy(scripts[0]);
    assert_int_equal(memory[0].live_blocks, 0);
    assert_ok(stance_stage_tick(stage));
    assert_near(stance_machine_get(machine, "dist"), 92, 0);
    stance_stage_destroy(stage);
    stance_lua_script_destroy(scripts[1]);
    assert_int_equal(memory[1].live_blocks, 0);
}

TEST(the_seed_decides_math_random) {
    const char *draws[3];
    for (uint32_t i = 0; i < 3; i++) {
        printed[0] = '\0';
        stance_lua_script_destroy(stance_lua_script_load(
            "print(math.random())", 20, &(stance_lua_desc){.seed = i / 2, .print = note_print}));
        draws[i] = test_format("%s", printed);
    }
    assert_string_equal(draws[0], draws[1]);
    assert_string_not_equal(draws[0], draws[2]);
}

TEST(size_and_nesting_have_limits) {
    char *text = test_malloc(STANCE_MAX_SCRIPT_SIZE + 1);
    memset(text, ' ', STANCE_MAX_SCRIPT_SIZE + 1);
    assert_null(load_as("a.luau", text, STANCE_MAX_SCRIPT_SIZE + 1));
    assert_contains(stance_last_error(), "the most is");
    stance_lua_script *script = load_as("a.luau", text, STANCE_MAX_SCRIPT_SIZE);
    assert_non_null(script);
    stance_lua_script_destroy(script);
    text[0] = 'x';
    text[1] = '=';
    memset(text + 2, '{', 100000);
    assert_null(load_as("a.luau", text, 100000));
    assert_contains(stance_last_error(), "a.luau:1:182: the script nests more than 180 deep");
    memset(text + 152, '}', 150);
    script = load_as("a.luau", text, 302);
    assert_non_null(script);
    stance_lua_script_destroy(script);
    test_free(text);
}

TEST(a_script_cut_short_or_out_of_memory_leaks_nothing) {
    test_memory memory = {0};
    stance_lua_desc desc = {.allocator = test_allocator(&memory)};
    for (size_t size = 0; size < sizeof guard; size += 3) {
        stance_lua_script *script = stance_lua_script_load(guard, size, &desc);
        if (!script)
            assert_contains(stance_last_error(), "script.luau:");
        stance_lua_script_destroy(script);
        assert_int_equal(memory.live_blocks, 0);
    }
    memory = (test_memory){0};
    stance_lua_script_destroy(stance_lua_script_load(guard, strlen(guard), &desc));
    size_t allocations = memory.allocations;
    for (size_t fail_at = 1; fail_at <= allocations; fail_at += allocations / 60 + 1) {
        memory = (test_memory){.fail_at = fail_at};
        stance_lua_script *script = stance_lua_script_load(guard, strlen(guard), &desc);
        if (!script)
            assert_contains(stance_last_error(), "memory");
        stance_lua_script_destroy(script);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(luau_syntax_means_the_same_on_every_runtime),
        cmocka_unit_test(text_conditions_go_to_the_chart_as_data),
        cmocka_unit_test(a_file_reads_the_same_however_it_was_saved),
        cmocka_unit_test(bytes_that_are_not_utf8_stay_in_strings_and_comments),
        cmocka_unit_test(half_a_utf16_character_is_left_out),
        cmocka_unit_test(a_zero_byte_is_refused_with_its_place),
        cmocka_unit_test(an_error_has_its_place_the_line_and_a_caret),
        cmocka_unit_test(a_long_path_is_given_whole),
        cmocka_unit_test(a_script_returns_charts_alone_or_in_a_list),
        cmocka_unit_test(require_finds_files_beside_the_script_and_runs_each_once),
        cmocka_unit_test(require_follows_luaus_rules_for_callers_folders_and_aliases),
        cmocka_unit_test(a_luau_file_gets_luaus_answers_on_every_runtime),
        cmocka_unit_test(what_only_luau_can_do_is_refused_by_name_even_under_pcall),
        cmocka_unit_test(the_game_gives_a_script_functions_globals_models_and_its_stage),
        cmocka_unit_test(a_script_outlives_the_machines_of_its_charts),
        cmocka_unit_test(reloading_under_a_running_stage_leaves_nothing_of_the_old_script),
        cmocka_unit_test(the_seed_decides_math_random),
        cmocka_unit_test(size_and_nesting_have_limits),
        cmocka_unit_test(a_script_cut_short_or_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
