/* The stance program with Luau and Lua files. */
#include "support/command.h"

#define SCRIPTS TEST_SOURCE_DIR "/examples/scripts/"

/* The value of a key in one line of --json, which has no escapes here. */
static const char *value_of(const char *line, const char *key) {
    const char *at = strstr(line, test_format("\"%s\":", key));
    assert_non_null(at);
    at += strlen(key) + 3;
    at += strspn(at, " \"");
    return test_format("%.*s", (int)strcspn(at, "\",}"), at);
}

/* The changes and prints, in the form that creature.c writes. */
static const char *changes_of(test_output output) {
    assert_exit(output, 0);
    const char *log = "";
    for (const char *line = output.out; *line; line = strchr(line, '\n') + 1) {
        const char *kind = value_of(line, "kind");
        bool is_print = strcmp(kind, "print") == 0;
        if (is_print || strcmp(kind, "enter") == 0 || strcmp(kind, "exit") == 0)
            log = test_format("%s%s %s %s\n", log, value_of(line, "tick"), kind,
                              value_of(line, is_print ? "text" : "state"));
    }
    return log;
}

TEST(the_creature_gives_one_log_from_c_antbasic_and_luau) {
    const char *seeds[] = {"0", "1", "20261225"}, *last = "";
    for (int i = 0; i < 3; i++) {
        test_output c = test_run(TEST_BIN_DIR "/tests/creature", seeds[i], "3000");
        assert_exit(c, 0);
        const char *expected = test_format("%.*s", (int)(strstr(c.out, "end\n") - c.out), c.out);
        assert_contains(expected, "print walk 3\n");
        assert_contains(expected, "print rested\n");
        assert_string_not_equal(expected, last);
        last = expected;
        const char *files[] = {SCRIPTS "creature.bas", SCRIPTS "creature.luau"};
        for (int j = 0; j < 2; j++)
            assert_string_equal(changes_of(test_stance("run", files[j], "--seed", seeds[i],
                                                       "--ticks", "3000", "--json")),
                                expected);
    }
}

TEST(a_script_runs_with_a_scenario_and_its_prints_are_records) {
    const char *guard = SCRIPTS "guard.luau";
    const char *scenario = test_scratch_text("noise.txt", "10 Guard send noise\n");
    assert_string_equal(
        changes_of(test_stance("run", guard, "--scenario", scenario, "--ticks", "320", "--json")),
        "0 enter Idle\n0 print resting\n10 exit Idle\n10 enter Chase\n"
        "310 exit Chase\n310 enter Idle\n310 print resting\n");
    const char *file =
        test_scratch_text("early.lua", "print('loading')\n"
                                       "return require('state').define { states = { 'A' } }");
    assert_string_equal(changes_of(test_stance("run", file, "--ticks", "1", "--json")),
                        "0 print loading\n0 enter A\n");
}

TEST(an_error_has_its_place_and_status_1) {
    const char *file = test_scratch_text("bad.luau", "local x: number = 1\nx +=\n");
    test_output output = test_stance("run", file);
    assert_exit(output, 1);
    assert_contains(output.err, test_format("%s:", file));
    assert_contains(output.err, "^\n");

    file =
        test_scratch_text("boom.lua", "return require('state').define { states = {\n"
                                      "  { name = 'A', enter = function() error('boom') end } } }");
    output = test_stance("run", file, "--ticks", "2", "--json");
    assert_exit(output, 1);
    assert_contains(output.out, "\"fault\"");
    assert_contains(output.err, test_format("%s:2:3: boom\n", file));
    assert_contains(output.err, "stack traceback:");

    output = test_stance("run", test_scratch_text("none.lua", "local x = 1"));
    assert_exit(output, 1);
    assert_contains(output.err, "returns no chart");
}

TEST(a_model_takes_the_place_of_the_listed_clips) {
    const char *file = test_scratch_text(
        "fox.luau",
        "return require('state').define { clips = { { name = 'Survey', length = 0.5 } },\n"
        "  states = { { name = 'Look', play = 'Survey' }, 'Rest' },\n"
        "  transitions = { { to = 'Rest', when = require('state').done() } } }");
    assert_contains(changes_of(test_stance("run", file, "--ticks", "300", "--json")),
                    "\n30 enter Rest");
    const char *fox = test_data_path("gltf/Fox.glb");
    assert_contains(
        changes_of(test_stance("run", file, "--ticks", "300", "--json", "--model", fox)),
        "\n205 enter Rest");
}

TEST(a_bare_model_name_is_the_programs_own) {
    const char *file =
        test_scratch_text("minds/figure.lua", "return require('state').define { model = 'figure',\n"
                                              "  states = { { name = 'A', gait = {} } } }");
    test_output output = test_stance("run", file, "--ticks", "1", "--json");
    assert_exit(output, 0);
    assert_contains(output.out, "\"gait\"");
}

TEST(a_script_looks_reaches_and_warps) {
    const char *file = test_scratch_text(
        "minds/posing.lua",
        "return require('state').define { model = 'figure', animator = { root_motion = { joint = "
        "'Root' } },\n"
        "  states = { { name = 'A', look = { at = { 1, 2, 'time' }, chain = 2 }, feet = {},\n"
        "    reach = { joint = 'LeftHand', to = { 0.2, 1.7, 0.2 }, pole = { 1, 0, 0 }, fade = 0 } "
        "},\n"
        "  { name = 'B', move = { root = true, toward = 'self', marker = 'hit' }, enter = "
        "function(m)\n"
        "    m:plant_feet(); m:look { at = m, offset = { 0, 0, 1 }, weight = 0 }; "
        "m:cancel_ik('look')\n"
        "    m:reach { joint = 'RightHand', to = m:joint('Head') } end }, 'C' },\n"
        "  transitions = { { from = 'A', to = 'B', when = 'jointy(LeftHand) > 1.699', inertial = "
        "true },\n"
        "    { from = 'B', to = 'C', when = function(m) return m:joint('RightHand').y > 1.5 end } "
        "} }");
    assert_contains(changes_of(test_stance("run", file, "--ticks", "30", "--json")), "enter C");
}

TEST(the_checker_finds_the_names_that_a_pose_lacks) {
    const char *file = test_scratch_text(
        "minds/misspelt.lua",
        "local state = require('state')\n"
        "return state.define { model = 'figure', animator = { layers = { { name = 'up' } } },\n"
        "  states = { { name = 'A', reach = { joint = 'Paw', to = { 0, 1, 0 } } }, 'B' },\n"
        "  transitions = { { from = 'A', to = 'B', when = 'jointy(Hed) > phase(dwn)' },\n"
        "    { from = 'B', to = 'A', when = state.marker_on('op', 'hat') } } }");
    test_output output = test_stance("check", file);
    assert_exit(output, 1);
    const char *const names[] = {"\"Paw\"", "\"Hed\"", "\"dwn\"", "\"op\"", "\"hat\""};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_contains(test_format("%s%s", output.out, output.err), names[i]);
}

TEST(the_checker_passes_the_examples_and_points_into_a_script) {
    assert_exit(test_stance("check", SCRIPTS "creature.luau"), 0);
    assert_exit(test_stance("check", SCRIPTS "guard.luau"), 0);
    const char *file = test_scratch_text(
        "lost.lua",
        "return require('state').define { states = {\n"
        "  { name = 'A', transitions = { { to = 'A', reenter = true, when = 'time > 1' } } },\n"
        "  { name = 'Lost', final = true } } }");
    test_output output = test_stance("check", file);
    assert_exit(output, 1);
    assert_contains(output.err, test_format("%s:3:3:", file));
}

TEST(a_recording_carries_the_modules_that_a_script_requires) {
    const char *module = test_scratch_text("states.lua", "return { 'A' }");
    const char *file = test_scratch_text(
        "main.luau", "return require('state').define { states = require('./states') }");
    const char *recording = test_scratch_path("main.recording");
    assert_exit(test_stance("run", file, "--ticks", "5", "--record", recording), 0);
    assert_int_equal(remove(module), 0);
    assert_exit(test_stance("replay", recording), 0);
}

TEST(a_save_loads_with_charts_that_the_script_spawned_but_did_not_return) {
    const char *file = test_scratch_text(
        "cave.luau", "local state = require('state')\n"
                     "local bat = state.define { name = 'Bat', states = { 'Fly', 'Rest' },\n"
                     "  transitions = { { to = 'Rest', when = state.after(1) } } }\n"
                     "return state.define { name = 'Cave', states = {\n"
                     "  { name = 'A', enter = function(m) m.stage:spawn(bat) end } } }");
    const char *save = test_scratch_path("cave.save");
    assert_exit(test_stance("run", file, "--ticks", "10", "--save", save), 0);
    assert_contains(changes_of(test_stance("run", file, "--ticks", "90", "--load", save, "--json")),
                    "enter Rest");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_creature_gives_one_log_from_c_antbasic_and_luau),
        cmocka_unit_test(a_script_runs_with_a_scenario_and_its_prints_are_records),
        cmocka_unit_test(an_error_has_its_place_and_status_1),
        cmocka_unit_test(a_model_takes_the_place_of_the_listed_clips),
        cmocka_unit_test(a_bare_model_name_is_the_programs_own),
        cmocka_unit_test(a_script_looks_reaches_and_warps),
        cmocka_unit_test(the_checker_finds_the_names_that_a_pose_lacks),
        cmocka_unit_test(the_checker_passes_the_examples_and_points_into_a_script),
        cmocka_unit_test(a_recording_carries_the_modules_that_a_script_requires),
        cmocka_unit_test(a_save_loads_with_charts_that_the_script_spawned_but_did_not_return),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
