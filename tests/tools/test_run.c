#include "records.h"

#include <unistd.h>

static const char fight_script[] = TEST_SOURCE_DIR "/examples/fight/fight.bas";
static const char fight_scenario[] = TEST_SOURCE_DIR "/examples/fight/fight.scenario";
static const char two_punches[] = "10 Boxer press punch\n30 Boxer press punch\n";

TEST(a_punch_pressed_under_the_commit_lock_is_blocked_and_then_thrown) {
    test_output run = run_json(boxer_script, two_punches, "--ticks", "120");
    assert_records(run, "enter", "tick target state",
                   "0 Boxer Move; 10 Boxer Attack; 40 Boxer Attack; 100 Boxer Move");
    assert_records(run, "exit", "tick path", "10 Move; 40 Attack; 100 Attack");
    assert_records(run, "blocked", "tick state reason detail", "30 Attack exit_locked commit");
    assert_records(run, "marker", "tick name clip generation",
                   "24 hit Punch 1; 39 recover Punch 1; 54 hit Punch 2; 69 recover Punch 2");
    assert_records(run, "action_finished action_interrupted action_cancelled",
                   "tick kind clip generation",
                   "40 action_cancelled Punch 1; 99 action_finished Punch 2");
    assert_records(run, "end", "tick", "120");
    assert_string_equal(run.err, "");
}

TEST(a_punch_pressed_too_early_expires) {
    test_output run =
        run_json(boxer_script, "10 * press punch\n13 * press punch", "--ticks", "120");
    assert_records(run, "enter", "tick state", "0 Move; 10 Attack; 70 Move");
    assert_records(run, "queued dequeued", "kind state reason",
                   "queued Attack; dequeued Attack expired");
}

TEST(the_table_says_what_blocked_a_change) {
    test_output run = test_stance("run", test_scratch_text("boxer.bas", boxer_script), "--scenario",
                                  test_scratch_text("punches", two_punches), "--ticks", "41");
    assert_exit(run, 0);
    assert_contains(run.out, "  tick  seconds  target  what happened\n"
                             "     0     0.00  Boxer   enters Move\n");
    assert_contains(run.out, "Boxer   Move -> Attack");
    assert_contains(run.out,
                    "    30           Boxer   cannot go to Attack: blocked by lock \"commit\"\n");
    assert_contains(run.out, "Attack -> Attack, from the queue\n");
}

TEST(the_fox_idles_walks_and_runs_with_footsteps) {
    static const char fox[] = "STATE Fox\n"
                              "  VAR speed = 0\n"
                              "  MARKER \"step\" IN \"Walk\" AT 0.25\n"
                              "  MARKER \"step\" IN \"Run\" AT 0.5\n"
                              "  Roam: GAIT \"Survey\", \"Walk\", \"Run\" BY speed\n"
                              "ENDSTATE\n";
    test_output run = run_json(fox, "10 Fox set speed 1\n100 Fox set speed 5\n150 Fox set speed 0",
                               "--model", test_data_path("gltf/Fox.glb"), "--ticks", "200");
    assert_records(run, "gait", "tick name", "0 idle; 10 walk; 100 run; 150 idle");
    /* Walk lasts 17/24 s, so its second step is at 0.958 s: in its 58th tick. */
    assert_records(run, "marker", "tick name clip generation",
                   "24 step Walk 0; 67 step Walk 0; 129 step Run 0");
}

TEST(nested_states_have_paths_and_the_teardown_is_not_logged) {
    static const char script[] = "STATE Unit\n Combat:\n  EXIT PRINT \"bye\"\n  STATE Inner\n"
                                 "   Idle:\n  ENDSTATE\nENDSTATE\n";
    test_output run = run_json(script, "", "--ticks", "2");
    assert_records(run, "enter exit print", "tick kind state path",
                   "0 enter Combat Combat; 0 enter Idle Combat/Idle");
}

TEST(printed_text_stays_text) {
    static const char script[] =
        "STATE A\n S: PRINT \"\"\"}, \\ é\t\x1b[2J {text} %s \"; 1.5\nENDSTATE\n";
    assert_records(run_json(script, "", "--ticks", "1"), "print", "text",
                   "\"}, \\ é\t\x1b[2J {text} %s 1.5");
    assert_contains(test_stance("run", test_scratch_path("script.bas")).out,
                    "says: \"}, \\ é\t\\x1b[2J {text} %s 1.5\n");
}

TEST(a_fault_is_one_record_and_the_run_goes_on) {
    static const char script[] = "STATE A\n VAR n\n S: UPDATE n = 1 / (n - n)\n"
                                 " WHEN AFTER 3 TICKS GOTO T\n T:\nENDSTATE\n";
    test_output run = run_json(script, "", "--ticks", "5");
    assert_records(run, "fault enter", "tick target kind", "0 A enter; 0 A fault; 3 A enter");
    assert_contains(brief(run, "fault", "text"), "1 / (n - n)");
    assert_string_equal(run.err, "");
}

TEST(an_error_in_a_lua_callback_is_shown_once_and_fails_the_run) {
    const char *script =
        test_scratch_text("broken.lua", "return require('state').define{states = {{name = 'S',\n"
                                        "  update = function() error('boom') end}}}\n");
    test_output run = test_stance("run", script, "--json", "--ticks", "3");
    if (strstr(run.err, "built without"))
        skip();
    assert_exit(run, 1);
    assert_int_equal(count_of(run.err, "broken.lua:2:3: boom"), 1);
    run.status = 0;
    assert_records(run, "fault end", "tick target", "0 broken; 1 broken; 2 broken; 3");
}

TEST(a_run_lasts_ten_seconds_or_until_two_after_its_last_step) {
    assert_records(run_json(guard_script, "", "--seed", "1"), "end", "tick", "600");
    assert_records(run_json(guard_script, "", "--rate", "12.5"), "end", "tick", "125");
    assert_records(run_json(guard_script, "999 * send hit", "--seed", "1"), "enter end", "tick",
                   "0; 999; 1120");
    assert_records(run_json(guard_script, "", "--ticks", "0"), "enter end", "kind tick", "end 0");
}

TEST(the_rate_sets_how_many_ticks_a_timer_takes) {
    static const char script[] = "STATE A\n S: WHEN AFTER 2 GOTO T\n T:\nENDSTATE\n";
    assert_records(run_json(script, "", "--rate", "30"), "enter", "tick", "0; 60");
    assert_records(run_json(script, "", "--rate", "144"), "enter", "tick", "0; 288");
}

TEST(copies_have_names_of_their_own_and_their_block_reaches_them_all) {
    test_output run =
        run_json(guard_script, "1 Guard#2 send hit\n2 Guard set dist 1", "--count", "3");
    assert_records(run, "enter", "tick target state",
                   "0 Guard#1 Idle; 0 Guard#2 Idle; 0 Guard#3 Idle; 1 Guard#2 Flee; "
                   "2 Guard#1 Chase; 2 Guard#3 Chase");
}

TEST(a_block_that_names_another_means_the_copy_with_its_own_number) {
    static const char script[] = "STATE A\n S: WHEN EVENT go DO SEND hit TO B\nENDSTATE\n"
                                 "STATE B\n S: WHEN EVENT hit DO PRINT \"ow\"\nENDSTATE\n";
    assert_records(run_json(script, "1 A#2 send go", "--count", "3"), "print", "target", "B#2");
}

TEST(the_seed_decides_the_run_and_the_threads_do_not) {
    static const char script[] = "STATE A\n S: WHEN AFTER RND(0.1, 1) GOTO S REENTER\nENDSTATE\n";
#define CROWD "--count", "3000", "--ticks", "12"
    const char *first = run_json(script, "", CROWD, "--seed", "7").out;
    assert_true(count_of(first, "\"exit\"") > 100);
    assert_true(!strcmp(run_json(script, "", CROWD, "--seed", "7", "--threads", "4").out, first));
    assert_true(strcmp(without_end(run_json(script, "", CROWD, "--seed", "8").out),
                       without_end(first)) != 0);
}

TEST(the_games_functions_fail_at_load_unless_they_have_stand_ins) {
    static const char script[] = "STATE A\n S: CALL sound(\"ouch\", 0.5)\n"
                                 " WHEN sees() > 1 GOTO T\n T:\nENDSTATE\n";
    assert_refused(run_json(script, "", "--ticks", "1"), "--functions");
    assert_records(run_json(script, "", "--functions", "sound, sees=2"), "call enter",
                   "kind state name arguments", "enter S; call sound \"ouch\", 0.5; enter T");
    assert_refused(run_json(script, "", "--functions", "sound,sees=yes"), "\"sees=yes\"");
}

TEST(a_model_is_found_from_the_scripts_folder) {
    size_t size = 0;
    const char *fox = test_read_file(test_data_path("gltf/Fox.glb"), &size);
    test_scratch_bytes("game/art/fox.glb", fox, size);
    const char *script = test_scratch_text(
        "game/fox.BAS", "STATE Fox\n MODEL \"art/fox.glb\"\n S: PLAY \"Walk\"\nENDSTATE\n");
    assert_records(test_stance("run", script, "--json"), "action_finished", "tick", "42");
}

TEST(a_file_that_cannot_be_read_gives_one_line) {
    const char *script = test_scratch_text("guard.bas", guard_script);
    const char *missing = test_scratch_path("missing.bas");
    const char *expected = test_format("%s: cannot read: no such file or folder\n", missing);
    const test_output runs[] = {test_stance("run", missing), test_stance("replay", missing),
                                test_stance("run", script, "--scenario", missing),
                                test_stance("run", script, "--model", missing),
                                test_stance("run", script, "--load", missing)};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        assert_refused(runs[i], expected);
        assert_string_equal(runs[i].err, expected);
    }
    assert_refused(test_stance("run", test_scratch_text("notes.txt", "")), "must end in .bas");
}

TEST(a_misspelt_state_or_clip_gives_one_message_with_its_place) {
    test_output state =
        run_json("STATE A\n Idle: GOTO Chse\n Chase:\nENDSTATE\n", "", "--seed", "0");
    assert_refused(state, "script.bas:2:13: no state named \"Chse\"; did you mean \"Chase\"?\n");
    assert_int_equal(count_of(state.err, "\n"), 3);
    test_output clip = run_json("STATE A\n S: PLAY \"Pnch\"\nENDSTATE\n", "", "--model", "figure");
    assert_refused(clip, "script.bas:2:10: ");
    assert_contains(clip.err, "did you mean \"Punch\"?");
    assert_int_equal(count_of(clip.err, "\n"), 3);
}

TEST(a_cut_off_model_gives_one_message) {
    const char *cut =
        test_scratch_bytes("cut.glb", test_read_file(test_data_path("gltf/Fox.glb"), NULL), 50000);
    test_output run =
        run_json("STATE A\n S:\nENDSTATE\nSTATE B\n S:\nENDSTATE\n", "", "--model", cut);
    assert_refused(run, "cut.glb: ");
    assert_int_equal(count_of(run.err, "\n"), 1);
}

TEST(a_models_missing_or_outlying_buffer_is_named) {
    static const char form[] =
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}],\"buffers\":[{\"uri\":\"%s\","
        "\"byteLength\":64}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":64}],\"skins\":[{\"joints\":[0],"
        "\"inverseBindMatrices\":0}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":1,\"type\":\"MAT4\"}]}";
    test_scratch_bytes("other.bin", (char[64]){0}, 64);
    assert_int_equal(symlink("../other.bin", test_scratch_path("art/link.bin")), 0);
    const char *cases[][2] = {{"gone.bin", "gone.bin: cannot read"},
                              {"../other.bin", "outside the model's folder"},
                              {"link.bin", "link.bin"}};
    for (size_t i = 0; i < 3; i++) {
        const char *model = test_scratch_text("art/m.gltf", test_format(form, cases[i][0]));
        assert_refused(run_json(guard_script, "", "--model", model), cases[i][1]);
    }
}

TEST(options_out_of_range_are_wrong_calls) {
    const char *cases[][2] = {{"--ticks", "-1"},    {"--ticks", "1.5"},
                              {"--rate", "0.0009"}, {"--rate", "nan"},
                              {"--rate", "100001"}, {"--count", "0"},
                              {"--threads", "0"},   {"--count", "4000001"},
                              {"--threads", "257"}, {"--watch", "--record=x"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_output run = run_json(guard_script, "", cases[i][0], cases[i][1]);
        assert_exit(run, 2);
        assert_contains(run.err, cases[i][0]);
    }
    assert_exit(run_json(guard_script, "", "--rate", "100000", "--threads", "256", "--ticks", "1"),
                0);
}

TEST(an_output_never_takes_the_place_of_an_input) {
    const char *options[] = {"--save", "--record", "--trace"};
    for (size_t i = 0; i < 3; i++) {
        assert_exit(run_json(guard_script, "", options[i], test_scratch_path("./script.bas")), 2);
        assert_string_equal(test_read_file(test_scratch_path("script.bas"), NULL), guard_script);
        const char *old = test_scratch_text("old", "precious");
        assert_exit(run_json(guard_script, "nonsense", options[i], old), 1);
        assert_string_equal(test_read_file(old, NULL), "precious");
    }
}

TEST(two_outputs_that_are_one_file_are_refused_however_they_are_spelt) {
    assert_exit(run_json(guard_script, "", "--record", test_scratch_path("x"), "--trace",
                         test_scratch_path("./x")),
                2);
}

TEST(the_table_pairs_each_regions_exit_with_its_own_enter) {
    const char *chart = test_scratch_text(
        "two.scxml",
        "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'><parallel id='P'>"
        "<state id='Legs'><state id='Stand'><transition event='go' target='Walk'/>"
        "</state><state id='Walk'/></state>"
        "<state id='Arms'><state id='Rest'><transition event='go' target='Swing'/>"
        "</state><state id='Swing'/></state></parallel></scxml>");
    test_output output =
        test_stance("run", chart, "--scenario", test_scratch_text("go", "3 * send go"));
    assert_contains(output.out, "P/Legs/Stand -> P/Legs/Walk");
    assert_contains(output.out, "P/Arms/Rest -> P/Arms/Swing");
}

TEST(a_removed_target_keeps_its_name_in_the_table) {
    const char *script = test_scratch_text(
        "coin.bas", "STATE Hero\n SHAPE SPHERE 1\n Idle:\nENDSTATE\n"
                    "STATE Coin\n SHAPE SPHERE 1\n Idle: WHEN COLLIDE DO REMOVE\nENDSTATE\n");
    test_output output = test_stance("run", script, "--ticks", "9");
    assert_contains(output.out, "parts from Coin");
    assert_null(strchr(output.out, '@'));
}

TEST(a_full_disk_is_a_failure) {
    if (access("/dev/full", W_OK) != 0)
        skip();
    const char *options[] = {"--save", "--record", "--trace"};
    for (size_t i = 0; i < 3; i++) {
        test_output run = run_json(guard_script, "", options[i], "/dev/full");
        assert_exit(run, 1);
        assert_contains(run.err, "/dev/full: cannot write");
    }
    test_output run =
        test_run("sh", "-c", "exec \"$0\" run \"$1\" >/dev/full", test_stance_path(), fight_script);
    assert_exit(run, 1);
    assert_contains(run.err, "the output could not be written");
}

TEST(an_endless_run_stops_when_its_reader_has_gone) {
    const char *script = test_scratch_text("talk.bas", "STATE A\n S: UPDATE PRINT 1\nENDSTATE\n");
    const char *pipeline = "\"$0\" run \"$1\" --ticks 9000000000000 | head -n 2";
    const char *commands[] = {pipeline, test_format("trap '' PIPE; %s", pipeline)};
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(
            count_of(test_run("sh", "-c", commands[i], test_stance_path(), script).out, "\n"), 2);
}

TEST(the_table_gives_a_timer_that_is_an_expression_as_written) {
    const char *script = test_scratch_text("gap.bas", "STATE Lamp\n  VAR gap = 2\n"
                                                      "  Off: WHEN EVERY gap GOTO On\n"
                                                      "  On: WHEN EVERY gap TICKS GOTO Off\n"
                                                      "ENDSTATE\n");
    test_output run = test_stance("run", script);
    assert_contains(run.out, "Off -> On, every gap s\n");
    assert_contains(run.out, "On -> Off, every gap ticks\n");
}

TEST(the_demo_fight_tells_its_story) {
    test_output run = test_stance("run", fight_script, "--scenario", fight_scenario, "--json");
    assert_records(run, "print fault", "target text",
                   "Goblin Intruder!; Goblin Argh! 2 to go.; Goblin Argh! 1 to go.; "
                   "Knight Oof! 2 hit points left.; Knight Victory, with 2 hit points to spare.");
    assert_records(run, "blocked", "target state detail",
                   "Knight Attack commit; Knight Attack stunned");
    assert_string_equal(run.err, "");
}

TEST(the_manual_shows_the_demos_own_log) {
    const char *manual = test_read_file(TEST_SOURCE_DIR "/docs/command-line.md", NULL);
    assert_contains(manual, "what happened\n");
    const char *rows = strstr(manual, "what happened\n") + strlen("what happened\n");
    const char *excerpt = test_format("%.*s", (int)strcspn(rows, "`"), rows);
    assert_contains(excerpt, "commit");
    assert_contains(test_stance("run", fight_script, "--scenario", fight_scenario).out, excerpt);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_punch_pressed_under_the_commit_lock_is_blocked_and_then_thrown),
        cmocka_unit_test(a_punch_pressed_too_early_expires),
        cmocka_unit_test(the_table_says_what_blocked_a_change),
        cmocka_unit_test(the_table_gives_a_timer_that_is_an_expression_as_written),
        cmocka_unit_test(the_fox_idles_walks_and_runs_with_footsteps),
        cmocka_unit_test(nested_states_have_paths_and_the_teardown_is_not_logged),
        cmocka_unit_test(printed_text_stays_text),
        cmocka_unit_test(a_fault_is_one_record_and_the_run_goes_on),
        cmocka_unit_test(an_error_in_a_lua_callback_is_shown_once_and_fails_the_run),
        cmocka_unit_test(a_run_lasts_ten_seconds_or_until_two_after_its_last_step),
        cmocka_unit_test(the_rate_sets_how_many_ticks_a_timer_takes),
        cmocka_unit_test(copies_have_names_of_their_own_and_their_block_reaches_them_all),
        cmocka_unit_test(a_block_that_names_another_means_the_copy_with_its_own_number),
        cmocka_unit_test(the_seed_decides_the_run_and_the_threads_do_not),
        cmocka_unit_test(the_games_functions_fail_at_load_unless_they_have_stand_ins),
        cmocka_unit_test(a_model_is_found_from_the_scripts_folder),
        cmocka_unit_test(a_file_that_cannot_be_read_gives_one_line),
        cmocka_unit_test(a_misspelt_state_or_clip_gives_one_message_with_its_place),
        cmocka_unit_test(a_cut_off_model_gives_one_message),
        cmocka_unit_test(a_models_missing_or_outlying_buffer_is_named),
        cmocka_unit_test(options_out_of_range_are_wrong_calls),
        cmocka_unit_test(an_output_never_takes_the_place_of_an_input),
        cmocka_unit_test(two_outputs_that_are_one_file_are_refused_however_they_are_spelt),
        cmocka_unit_test(the_table_pairs_each_regions_exit_with_its_own_enter),
        cmocka_unit_test(a_removed_target_keeps_its_name_in_the_table),
        cmocka_unit_test(a_full_disk_is_a_failure),
        cmocka_unit_test(an_endless_run_stops_when_its_reader_has_gone),
        cmocka_unit_test(the_demo_fight_tells_its_story),
        cmocka_unit_test(the_manual_shows_the_demos_own_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
