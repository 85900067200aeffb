/* `stance explore`, on small scripts that each show one thing that it must or must not find. */
#include "records.h"

static const char *script_path, *out_folder;

static test_output explore(const char *script, const char *steps) {
    static int runs;
    script_path = test_scratch_text(test_format("%d/hero.bas", ++runs), script);
    out_folder = test_scratch_path(test_format("%d/found here", runs));
    return test_stance("explore", script_path, "--steps", steps, "--out", out_folder);
}

/* Gives the scenario, which must fail under both commands. */
static const char *finding_in(const char *script, const char *kind, const char *words) {
    test_output found = explore(script, "300000");
    assert_exit(found, 1);
    assert_contains(found.out, words);
    assert_null(strstr(found.out, "proved"));
    const char *scenario = test_format("%s/hero.%s-1.scenario", out_folder, kind);
    assert_exit(test_stance("run", script_path, "--scenario", scenario), 1);
    test_output tested = test_stance("test", scenario);
    assert_exit(tested, 1);
    assert_null(strstr(tested.out, "could not be run"));
    return test_read_file(scenario, NULL);
}

static const char *report_of_sound(const char *script, const char *steps) {
    test_output found = explore(script, steps);
    assert_exit(found, 0);
    return found.out;
}

static const char door[] = "STATE Door\n VAR has_key AS INTEGER\n"
                           " Shut: WHEN PRESSED use AND has_key GOTO Open\n"
                           "  WHEN has_key > 1 AND has_key < 1 GOTO Broken\n"
                           " Open: WHEN AFTER 0.2 GOTO Shut\n Broken:\nENDSTATE\n";

TEST(a_proof_says_what_it_assumed_and_what_was_never_reached) {
    const char *report = report_of_sound(door, "300000");
    assert_contains(report, "hero.bas: proved, over all");
    assert_contains(report, "at most two of these on each tick");
    assert_contains(report, "Door: set has_key 0, 1, 2\n");
    assert_contains(report, "hero.bas:6: Door: the state Broken\n");
    assert_contains(report, "hero.bas:4: Door: the rule");
}

TEST(a_search_that_is_cut_short_or_meets_chance_proves_nothing) {
    assert_contains(report_of_sound(door, "20"), "the search was not complete");
    assert_contains(report_of_sound("STATE A\n Tossing: WHEN RND < 0.000000001 GOTO Lost\n"
                                    "  WHEN AFTER 0.1 GOTO Tossing REENTER\n Lost:\nENDSTATE",
                                    "20000"),
                    "the search was not complete");
}

TEST(a_budget_of_steps_gives_the_same_report_each_time) {
    const char *path = TEST_SOURCE_DIR "/examples/platformer.bas";
    assert_string_equal(test_stance("explore", path, "--steps", "8000").out,
                        test_stance("explore", path, "--steps", "8000").out);
}

TEST(it_finds_a_press_on_one_exact_tick_and_writes_nothing_more) {
    const char *scenario =
        finding_in("STATE A\n Wait: WHEN PRESSED b AND TICKS = 17 GOTO Trap\n"
                   "  WHEN PRESSED a OR PRESSED b GOTO Wait REENTER\n Trap:\nENDSTATE",
                   "stuck", "A is stuck in Trap");
    assert_int_equal(count_of(scenario, " press "), 1);
    assert_contains(scenario, "expect NOT IN(Trap)");
}

TEST(it_sends_each_mix_of_values_and_follows_them_into_labels) {
    assert_contains(
        finding_in(
            "STATE A\n WHEN EVENT hit(amount, kind) AND kind = 3 GOTO Reel(amount)\n Ready:\n"
            " Reel(damage): WHEN damage < 40 GOTO Ready\nENDSTATE",
            "stuck", "stuck in Reel"),
        "send hit 40 3\n");
}

TEST(it_sets_a_variable_where_a_scaled_comparison_turns) {
    assert_contains(
        finding_in("STATE A\n VAR speed\n Slow: WHEN speed / 10 = 5 GOTO Fast\n Fast:\nENDSTATE",
                   "stuck", "stuck in Fast"),
        "set speed 50\n");
}

TEST(it_sends_two_events_on_one_tick) {
    assert_contains(
        finding_in("STATE A\n VAR hp = 1\n ALWAYS hp >= 0\n Alive: WHEN EVENT hit DO hp -= 1\n"
                   "  WHEN hp <= 0 GOTO Dead\n Dead: FINAL\nENDSTATE",
                   "always", "(hp = -1)"),
        "0 A send hit\n0 A send hit\n");
}

TEST(it_makes_the_contacts_that_no_shapes_can) {
    assert_contains(
        finding_in("STATE A\n Walk: WHEN COLLIDE Coin DO SEND taken TO OTHER\nENDSTATE\n"
                   "STATE Coin\n Here: WHEN EVENT taken GOTO Gone\n Gone:\nENDSTATE",
                   "stuck", "Coin is stuck in Gone"),
        "A collide Coin\n");
}

TEST(it_climbs_to_a_limit_that_is_far_off) {
    finding_in(
        "STATE A\n VAR gold\n ALWAYS gold < 200\n Idle: WHEN PRESSED dig GOTO Dig\n"
        "  WHEN PRESSED spend DO gold = 0\n Dig: gold += 1\n  WHEN AFTER 0.1 GOTO Idle\nENDSTATE",
        "always", "(gold = 200)");
}

TEST(a_fault_that_comes_long_after_the_last_input_is_reproduced) {
    finding_in("STATE A\n VAR n = 1\n Wait: WHEN AFTER 40 DO n = 0\n  WHEN EVERY 1 DO PRINT 1 / "
               "n\nENDSTATE",
               "fault", "no finite result");
}

TEST(a_block_that_ends_inside_a_label_with_no_way_out_is_stuck) {
    finding_in("STATE A\n Ready: WHEN PRESSED fire GOTO Shot\n Shot:\n  STATE Steps\n"
               "   Aim: WHEN AFTER 0.2 GOTO Fired\n   Fired: FINAL\n  ENDSTATE\nENDSTATE",
               "stuck", "stuck in Shot/Fired");
}

TEST(a_way_out_that_is_long_or_hard_is_still_a_way_out) {
    assert_contains(
        report_of_sound("STATE A\n VAR n, hp = 5, most = 10\n ALWAYS hp <= most\n"
                        " WHEN EVENT heal AND hp < most DO hp += 1\n"
                        " Sleep: WHEN AFTER 60 GOTO Mash\n"
                        " Mash: WHEN PRESSED a DO n += 1\n  WHEN n >= 100 GOTO Fall\n"
                        " Fall: WHEN Y < -3 GOTO Chord\n"
                        " Chord: WHEN HELD a AND HELD b AND HELD c AND TIME > 2 GOTO Over\n"
                        " Over: FINAL\nENDSTATE",
                        "400000"),
        "Every state and rule was reached.");
}

TEST(the_game_places_a_target_that_the_script_never_moves) {
    assert_contains(
        report_of_sound(
            "STATE Player\n POSITION 30, 0, 0\n Here:\nENDSTATE\n"
            "STATE Guard\n Idle: WHEN DISTANCE(Player) < 5 GOTO Chase\n"
            " Chase: MOVE TOWARD Player SPEED 3 WITHIN 1\n  WHEN DONE GOTO Idle\nENDSTATE",
            "30000"),
        "Every state and rule was reached.");
}

TEST(inputs_that_pile_up_during_a_freeze_are_no_finding) {
    report_of_sound("STATE A\n Up: WHEN EVENT hit GOTO Down\n Down: FREEZE 2\n  WHEN PRESSED rise "
                    "GOTO Up\nENDSTATE",
                    "30000");
}

TEST(a_variable_that_a_callback_assigns_is_not_the_games_to_set) {
    test_output found = test_stance(
        "explore",
        test_scratch_text(
            "count.lua",
            "local state = require('state')\n"
            "return state.define { vars = { n = 0 }, always = 'n <= 3',\n"
            "  states = { { name = 'Up', enter = function(m) m.vars.n = m.vars.n + 1 end }, { name "
            "= 'Top', final = true } },\n"
            "  transitions = { { from = 'Up', to = 'Top', when = 'n >= 3' },\n"
            "    { from = 'Up', to = 'Up', when = state.after(0.1), reenter = true } } }\n"),
        "--steps", "20000");
    if (strstr(found.err, "built without"))
        skip();
    assert_exit(found, 0);
    assert_null(strstr(found.out, "proved"));
}

/* ---- The tutorial, from its own text ---- */

/* The fenced block that follows the words. */
static const char *tutorial_block(const char *words) {
    const char *at = strstr(test_read_file(TEST_SOURCE_DIR "/docs/tutorial.md", NULL), words);
    assert_non_null(at);
    const char *start = strchr(strstr(at, "\n```") + 1, '\n') + 1;
    return test_format("%.*s", (int)(strstr(start, "```") - start), start);
}

TEST(the_tutorials_fighter_passes_its_test_overspends_and_is_proved_once_mended) {
    test_scratch_text("tutorial/fighter.bas", tutorial_block("## The same as a script"));
    test_output tested = test_stance(
        "test", test_scratch_text("tutorial/fighter.scenario", tutorial_block("## Testing it")));
    assert_exit(tested, 0);
    assert_contains(tested.out, "(2 expectations)");

    const char *script = tutorial_block("## Exploring it"),
               *rule = strstr(script, "  WHEN PRESSED");
    finding_in(script, "always", "(stamina = -1)");
    const char *mended = test_format("%.*s%s%s", (int)(rule - script), script,
                                     tutorial_block("mend the rule"), strchr(rule, '\n'));
    assert_contains(report_of_sound(mended, "400000"), ": proved");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_proof_says_what_it_assumed_and_what_was_never_reached),
        cmocka_unit_test(a_search_that_is_cut_short_or_meets_chance_proves_nothing),
        cmocka_unit_test(a_budget_of_steps_gives_the_same_report_each_time),
        cmocka_unit_test(it_finds_a_press_on_one_exact_tick_and_writes_nothing_more),
        cmocka_unit_test(it_sends_each_mix_of_values_and_follows_them_into_labels),
        cmocka_unit_test(it_sets_a_variable_where_a_scaled_comparison_turns),
        cmocka_unit_test(it_sends_two_events_on_one_tick),
        cmocka_unit_test(it_makes_the_contacts_that_no_shapes_can),
        cmocka_unit_test(it_climbs_to_a_limit_that_is_far_off),
        cmocka_unit_test(a_fault_that_comes_long_after_the_last_input_is_reproduced),
        cmocka_unit_test(a_block_that_ends_inside_a_label_with_no_way_out_is_stuck),
        cmocka_unit_test(a_way_out_that_is_long_or_hard_is_still_a_way_out),
        cmocka_unit_test(the_game_places_a_target_that_the_script_never_moves),
        cmocka_unit_test(inputs_that_pile_up_during_a_freeze_are_no_finding),
        cmocka_unit_test(a_variable_that_a_callback_assigns_is_not_the_games_to_set),
        cmocka_unit_test(
            the_tutorials_fighter_passes_its_test_overspends_and_is_proved_once_mended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
