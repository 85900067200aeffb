/* Scenarios as tests: expect, print, times, settings, ALWAYS and `stance test`. */
#include "records.h"

static const char hero[] = "STATE Hero\n"
                           "  VAR hp = 2\n"
                           "  ALWAYS hp >= 0\n"
                           "  WHEN EVENT hit AND hp = 1 DO hp = 0 GOTO Dead\n"
                           "  WHEN EVENT hit DO hp -= 1\n"
                           "  WHEN EVENT split DO hp = 1 / (hp - 2)\n"
                           "  Alive:\n"
                           "  Dead: FINAL\n"
                           "ENDSTATE\n"
                           "STATE Rock\n  Still:\nENDSTATE\n";

static test_output run_hero(const char *scenario) {
    return test_stance("run", test_scratch_text("hero.bas", hero), "--json", "--scenario",
                       test_scratch_text("steps", scenario));
}

TEST(times_are_ticks_or_seconds_and_may_follow_the_line_before) {
    test_output run = run_hero("+3 Hero print hp\n1.5s Hero print hp / 20 # a tenth\n"
                               "+10 Hero print 1 + 2\n+.1S * print hp\n0 Hero print IN(alive)");
    assert_exit(run, 0);
    assert_records(run, "print", "tick target text",
                   "0 Hero 1; 3 Hero 2; 90 Hero 0.1; 100 Hero 3; 106 Hero 2");
}

TEST(a_failed_expectation_shows_each_clause_and_the_run_goes_on) {
    test_output run = run_hero("5 Hero send hit\n5 Hero expect IN(Alive) AND hp = 0\n"
                               "6 Hero send hit\n90 Hero expect IN(Dead) AND hp = 0");
    assert_exit(run, 1);
    assert_contains(run.out, "{\"tick\": 5, \"target\": \"Hero\", \"kind\": \"expect_failed\"");
    assert_contains(run.err, "steps:2:15: before tick 5, this does not hold for Hero\n");
    assert_contains(run.err, ": true\n  hp == 0: false (hp = 1)\n  it is in Alive\n");
    assert_null(strstr(run.err, "tick 90"));
    assert_contains(run.out, "\"state\": \"Dead\"");
}

TEST(an_expectation_of_a_target_that_has_gone_fails) {
    test_output run = run_hero("5 Hero remove\n6 Hero expect hp = 2");
    assert_exit(run, 1);
    assert_contains(run.err, "no such target is on the stage now");
}

TEST(mistakes_are_refused_before_the_run) {
    static const char *const mistakes[][2] = {
        {"5 Hero expect hq = 1", "did you mean \"hp\""},
        {"5 Hero expect", "write expect CONDITION"},
        {"1,5s Hero print hp", "write seconds with a point"},
        {"1.5 Hero print hp", "as in 1.5s"},
        {"1e300s Hero print hp", "a tick is below"},
        {"seed -1", "1:6: this must be a whole number"},
        {"1 Hero print hp\nseed 1", "goes before the first step"}};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
        test_output run = run_hero(mistakes[i][0]);
        assert_exit(run, 1);
        assert_contains(run.err, mistakes[i][1]);
        assert_string_equal(run.out, "");
    }
}

TEST(a_broken_always_fails_a_run_and_another_fault_only_a_strict_one) {
    test_output run = run_hero("5 Hero set hp -1");
    assert_exit(run, 1);
    assert_contains(run.err, "hero.bas:3: ALWAYS hp >= 0 is broken\nhp >= 0: false (hp = -1)\n");
    assert_exit(run_hero("5 Hero send split"), 0);
    assert_exit(run_hero("strict\n5 Hero send split"), 1);
}

TEST(steps_carry_values_and_text) {
    const char *script = test_scratch_text(
        "ogre.bas", "STATE Ogre\n VAR mood = \"calm\", hp = 30\n"
                    " WHEN EVENT hit(a, b) DO hp -= a * b\n WHEN mood = \"angry\" GOTO Reel(1)\n "
                    "Idle:\n Reel(n): hp -= n\nENDSTATE");
    const char *steps = test_scratch_text(
        "steps", "1 Ogre send hit 12 0.5\n2 Ogre post hit 0 1 4\n"
                 "4 Ogre set mood angry\n6 Ogre change Reel 9 reenter\n7 Ogre print hp");
    assert_records(test_stance("run", script, "--json", "--scenario", steps), "print", "text",
                   "10");
}

TEST(settings_stand_for_options) {
    test_output run = run_hero("# two of each\nrate 10\ncount 2\n1s Hero print hp");
    assert_records(run, "print", "tick target", "10 Hero#1; 10 Hero#2");
}

TEST(test_runs_each_scenario_with_its_script_and_writes_junit) {
    test_scratch_text("all/hero.bas", hero);
    test_scratch_text("all/hero.scenario", "1 Hero expect hp = 2");
    test_scratch_text("all/._hero.scenario", "\x01");
    test_scratch_text("all/hero.dies.scenario", "1 Hero expect hp < 0 # <\x1b&>");
    test_scratch_text("all/lost.scenario", "");
    test_scratch_text("all/more/a&b.scenario", "script ..\\hero.bas\n1 Hero send split");
    const char *junit = test_scratch_path("out.xml");
    test_output run = test_stance("test", test_scratch_path("all"), "--junit", junit);
    assert_exit(run, 1);
    assert_contains(run.out, "hero.dies.scenario: 1 of 1 expectations did not hold\n");
    assert_contains(run.out, "hero.scenario (1 expectation)\n");
    assert_contains(run.out, "lost.scenario: it could not be run\n");
    assert_contains(run.out, "a&b.scenario: there was a fault\n1 passed, 3 failed\n");
    const char *xml = test_read_file(junit, NULL);
    assert_contains(xml, "tests=\"4\" failures=\"2\" errors=\"1\"");
    assert_contains(xml, "hp &#60; 0: false (hp = 2)");
    assert_contains(xml, "a&#38;b.scenario");
    assert_null(strchr(xml, '\x1b'));
    assert_exit(test_stance("test", test_scratch_path("all/hero.scenario")), 0);
}

TEST(a_folder_with_no_scenario_is_no_success) {
    test_scratch_text("bare/hero.bas", hero);
    assert_exit(test_stance("test", test_scratch_path("bare")), 1);
    assert_exit(test_stance("test", test_scratch_path("nowhere")), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_ticks_or_seconds_and_may_follow_the_line_before),
        cmocka_unit_test(a_failed_expectation_shows_each_clause_and_the_run_goes_on),
        cmocka_unit_test(an_expectation_of_a_target_that_has_gone_fails),
        cmocka_unit_test(mistakes_are_refused_before_the_run),
        cmocka_unit_test(a_broken_always_fails_a_run_and_another_fault_only_a_strict_one),
        cmocka_unit_test(steps_carry_values_and_text),
        cmocka_unit_test(settings_stand_for_options),
        cmocka_unit_test(test_runs_each_scenario_with_its_script_and_writes_junit),
        cmocka_unit_test(a_folder_with_no_scenario_is_no_success),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
