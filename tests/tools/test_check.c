#include "support/command.h"

#include <glob.h>

static const char guard[] = "STATE Guard\n"
                            "  VAR dist = 100\n"
                            "  Idle:\n"
                            "    WHEN dist < 10 GOTO Chase\n"
                            "    WHEN dist < 2 GOTO Attack\n"
                            "  Chase: WHEN AFTER 5 GOTO Idle\n"
                            "  Attack: WHEN AFTER 1 GOTO Idle\n"
                            "ENDSTATE\n";

static const char *source_file(const char *name) {
    return test_read_file(test_format("%s/%s", TEST_SOURCE_DIR, name), NULL);
}

TEST(a_finding_has_its_place_its_line_and_a_way_to_mend_it_as_the_manual_shows) {
    const char *path = test_scratch_text("guard.bas", guard);
    test_output output = test_stance("check", path);
    assert_exit(output, 1);
    assert_contains(output.err, test_format("%s:5:5: the rule", path));
    assert_contains(source_file("docs/checking.md"), strstr(output.err, "guard.bas:5:5"));
    assert_contains(output.out, "guard.bas: 1 problem\n");
}

TEST(a_warning_changes_the_status_only_when_strict_as_the_manual_shows) {
    const char *path = test_scratch_text(
        "ogre.bas", "STATE Ogre\n  Dead: SEND ogre_daed TO Elder\nENDSTATE\n"
                    "STATE Elder\n  Wait: WHEN EVENT ogre_dead DO STOP\nENDSTATE\n");
    test_output output = test_stance("check", path);
    assert_exit(output, 0);
    assert_contains(source_file("docs/checking.md"), strstr(output.err, "ogre.bas:2:9"));
    assert_contains(output.out, "ogre.bas: no problems found\n");
    assert_contains(output.out, "ogre.bas: 1 warning\n");
    assert_exit(test_stance("check", "--strict", path), 1);
    assert_exit(test_stance("check", "--strict", "--events", "roar, ogre_daed", path), 0);
}

TEST(a_mistake_in_a_base_is_named_once_with_the_blocks_that_have_it) {
    test_output output = test_stance(
        "check",
        test_scratch_text(
            "base.bas", "STATE Base ABSTRACT\nA: WHEN COLLIDE wall DO STOP\nB: "
                        "FINAL\nENDSTATE\nSTATE One EXTENDS Base\nWHEN EVENT b GOTO B\nENDSTATE\n"
                        "STATE Two EXTENDS Base\nENDSTATE\nSTATE Three EXTENDS Base\nENDSTATE\n"));
    assert_contains(output.err, "\"B\" cannot be reached (in Two and 1 more)\n");
    assert_contains(output.out, ": 1 problem\n");
    assert_contains(output.out, ": 1 warning\n");
}

TEST(charts_of_the_other_languages_get_warnings_too) {
    static const char *const files[][3] = {
        {"a.luau",
         "return require('state').define { states = { { name = 'A', send = { event = 'ring' } } } "
         "}",
         "never listens for \"ring\""},
        {"a.scxml",
         "<scxml xmlns='http://www.w3.org/2005/07/scxml' version='1.0'><state "
         "id='A'><onentry><raise event='rign'/></onentry>"
         "<transition event='ring' target='B'/></state><final id='B'/></scxml>",
         "did you mean \"ring\"?"}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        test_output output =
            test_stance("check", "--strict", test_scratch_text(files[i][0], files[i][1]));
        assert_exit(output, 1);
        if (!strstr(output.err, "was built without"))
            assert_contains(output.err, files[i][2]);
    }
}

TEST(speed_lists_what_stays_slow_as_the_manual_shows_and_keeps_the_status) {
    const char *page = source_file("docs/crowds.md");
    const char *script = strstr(page, "STATE Guard");
    script = test_format("%.*s", (int)(strstr(script, "```") - script), script);
    test_output output = test_stance("check", "--speed", test_scratch_text("guard.bas", script));
    assert_exit(output, 0);
    assert_contains(page, strstr(output.err, "guard.bas:7:"));
    assert_contains(output.out, "guard.bas: 1 on the slow path\n");
}

TEST(speed_gives_the_cause_of_each_slow_path) {
    static const char *const causes[][2] = {
        {"WHEN a > 1 AND sees(a) GOTO B", "it calls the game's function \"sees\""},
        {"WHEN AFTER 1 OVERALL GOTO B", "an overall timer"},
        {"UPDATE IF a THEN PRINT a", "this is a print"},
        {"UPDATE total += a", "the shared variable \"total\""},
        {"UPDATE a = NEAREST(T).a + total\nWHEN RND < a * TIME GOTO B\nWHEN EVENT e AND sees(a) "
         "GOTO B",
         ""}};
    for (size_t i = 0; i < sizeof causes / sizeof *causes; i++) {
        const char *script = test_format(
            "STATE T\nVAR a\nSHARED total\nA:\n%s\nWHEN AFTER 9 GOTO B\nB: FINAL\nENDSTATE\n",
            causes[i][0]);
        test_output output = test_stance("check", "--speed", test_scratch_text("t.bas", script));
        assert_contains(output.err, causes[i][1]);
        assert_contains(output.out, *causes[i][1] ? ": 1 on the slow path" : "nothing stays on");
    }
}

TEST(findings_come_in_the_order_of_their_lines_across_charts) {
    test_output output =
        test_stance("check", test_scratch_text("two.bas", "STATE One\nA:\nB:\nENDSTATE\n"
                                                          "STATE Two\nC: FINAL\nD:\nENDSTATE\n"));
    assert_exit(output, 1);
    assert_contains(output.err, ":2:1: \"A\" is a dead end");
    assert_contains(strstr(output.err, ":2:1:"), ":3:1: \"B\" cannot be reached");
    assert_contains(strstr(output.err, ":3:1:"), ":7:1: \"D\" cannot be reached");
}

TEST(all_problems_are_counted_and_the_first_two_hundred_shown) {
    const char *labels = "";
    for (int i = 1; i <= 201; i++) {
        labels = test_format("%sL%d: FINAL\n", labels, i);
        if (i < 200)
            continue;
        test_output output = test_stance(
            "check",
            test_scratch_text("many.bas", test_format("STATE T\nA: FINAL\n%sENDSTATE", labels)));
        assert_contains(output.out, i == 200 ? "200 problems\n" : "201 problems, of which");
        assert_contains(output.err, "\"L200\"");
        assert_null(strstr(output.err, "\"L201\""));
    }
}

TEST(entries_and_the_passive_promise_say_what_the_game_does) {
    const char *path =
        test_scratch_text("calls.bas", "STATE T\nA: CALL f()\nFINAL\nB: FINAL\nENDSTATE");
    test_output output = test_stance("check", path);
    assert_exit(output, 0);
    assert_contains(output.out, "add --passive");
    assert_exit(test_stance("check", path, "--passive"), 1);
    assert_exit(test_stance("check", path, "--passive", "--entries", "A, B"), 0);
    output = test_stance("check", path, "--entries", "Z");
    assert_exit(output, 1);
    assert_contains(output.err, "no state named \"Z\"");
}

TEST(a_model_that_lacks_a_clip_fails_the_check) {
    const char *path = test_scratch_text(
        "clip.bas", "STATE T\nCLIP \"Juggle\" LENGTH 1\nA: PLAY \"Juggle\"\nENDSTATE");
    assert_exit(test_stance("check", path), 0);
    test_output output = test_stance("check", path, "--model", "figure");
    assert_exit(output, 1);
    assert_contains(output.err, "clip.bas:3:");
    assert_contains(output.err, "\"Juggle\"");
}

static void check_and_draw(const char *path) {
    /* These are LÖVE's to run. */
    if (strstr(path, "/examples/love/"))
        return;
    /* A Lua script's callbacks do change state, so it cannot be promised to be passive. */
    test_output output = test_stance("check", path, strstr(path, ".lua") ? NULL : "--passive");
    if (strstr(output.err, "built without"))
        return;
    assert_exit(output, 0);
    /* A page may show one chart of a game, without those that it meets. */
    if (!strstr(path, "/docs/examples/"))
        assert_string_equal(output.err, "");
    assert_exit(test_stance("graph", path, "--format", "dot"), 0);
}

/* Such a file is checked through the script that includes it. */
static bool is_included(const glob_t *files, const char *path) {
    const char *line = test_format("INCLUDE \"%s\"", strrchr(path, '/') + 1);
    for (size_t i = 0; i < files->gl_pathc; i++)
        if (strstr(test_read_file(files->gl_pathv[i], NULL), line))
            return true;
    return false;
}

TEST(no_example_in_the_repository_or_the_manual_raises_an_alarm) {
    const char *const folders[] = {TEST_SOURCE_DIR "/examples", TEST_SOURCE_DIR "/examples/*",
                                   TEST_SOURCE_DIR "/tools/*",
                                   TEST_BIN_DIR "/../tests/docs/examples"};
    const char *const endings[] = {"bas", "scxml", "lua", "luau"};
    size_t checked = 0;
    for (size_t i = 0; i < 16; i++) {
        glob_t found = {0};
        glob(test_format("%s/*.%s", folders[i / 4], endings[i % 4]), 0, NULL, &found);
        for (size_t at = 0; at < found.gl_pathc; at++, checked++)
            if (!is_included(&found, found.gl_pathv[at]))
                check_and_draw(found.gl_pathv[at]);
        globfree(&found);
    }
    assert_true(checked > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_finding_has_its_place_its_line_and_a_way_to_mend_it_as_the_manual_shows),
        cmocka_unit_test(a_warning_changes_the_status_only_when_strict_as_the_manual_shows),
        cmocka_unit_test(a_mistake_in_a_base_is_named_once_with_the_blocks_that_have_it),
        cmocka_unit_test(charts_of_the_other_languages_get_warnings_too),
        cmocka_unit_test(speed_lists_what_stays_slow_as_the_manual_shows_and_keeps_the_status),
        cmocka_unit_test(speed_gives_the_cause_of_each_slow_path),
        cmocka_unit_test(findings_come_in_the_order_of_their_lines_across_charts),
        cmocka_unit_test(all_problems_are_counted_and_the_first_two_hundred_shown),
        cmocka_unit_test(entries_and_the_passive_promise_say_what_the_game_does),
        cmocka_unit_test(a_model_that_lacks_a_clip_fails_the_check),
        cmocka_unit_test(no_example_in_the_repository_or_the_manual_raises_an_alarm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
