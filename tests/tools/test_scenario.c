#include "records.h"

#include <unistd.h>

static const char pair_script[] = "STATE Knight\n"
                                  "  VAR foe AS TARGET, hp = 3\n"
                                  "  WHEN EVENT strike DO SEND hit TO foe\n"
                                  "  WHEN EVENT tell DO PRINT hp, X, Y, Z, YAW\n"
                                  "  WHEN EVENT \"say \"\"hi\"\" #1\" DO PRINT \"hi\"\n"
                                  "  Ready: PRINT hp\n"
                                  "ENDSTATE\n"
                                  "STATE Goblin\n"
                                  "  WHEN EVENT hit DO PRINT \"ow\"\n"
                                  "  WHEN COLLIDE Knight GOTO Near\n"
                                  "  WHEN SEPARATE Knight GOTO Far\n"
                                  "  Far:\n"
                                  "  Near:\n"
                                  "ENDSTATE\n";

static test_output run_guard(const char *steps) {
    return run_json(guard_script, steps, "--ticks", "50");
}

static test_output run_pair(const char *steps) {
    return run_json(pair_script, steps, "--ticks", "10");
}

static const char plain_steps[] = "# tick target verb\n"
                                  "10 Guard set dist 5.5\n"
                                  "15 Guard change Idle # and straight back\n"
                                  "16 Guard set dist 20\n"
                                  "17 Guard change Idle\n"
                                  "20 Guard send hit\n"
                                  "25 Guard change Idle\n"
                                  "30 * press jump\n"
                                  "31 * release jump\n";

TEST(each_step_acts_on_its_own_tick) {
    assert_records(
        run_guard(plain_steps), "enter", "tick state",
        "0 Idle; 10 Chase; 15 Idle; 15 Chase; 17 Idle; 20 Flee; 25 Idle; 30 Air; 31 Idle");
}

TEST(a_step_for_the_first_tick_is_not_lost_and_the_opening_enter_stays) {
    const char *cases[][2] = {{"0 Guard set dist 5", "Chase"}, {"0 Guard send hit", "Flee"},
                              {"0 Guard post hit", "Flee"},    {"0 Guard press jump", "Air"},
                              {"0 Guard change Air", "Air"},   {"0 Guard queue Air", "Air"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_records(run_guard(cases[i][0]), "enter", "tick state",
                       test_format("0 Idle; 0 %s", cases[i][1]));
}

TEST(the_opening_enter_sees_what_is_set_for_the_first_tick) {
    assert_records(run_pair("0 Knight set hp 9"), "print", "text", "9");
}

TEST(steps_go_by_tick_and_then_by_line) {
    assert_records(run_guard("9 * change Air\n3 * change Flee\n9 * change Chase\n3 * change Idle"),
                   "enter", "tick state", "0 Idle; 3 Flee; 3 Idle; 9 Air; 9 Chase");
}

TEST(steps_past_the_end_are_counted_in_the_table) {
    assert_records(run_guard("49 * send hit\n50 * change Air\n70 * stop"), "enter", "tick",
                   "0; 49");
    test_output table = test_stance("run", test_scratch_path("script.bas"), "--ticks", "50",
                                    "--scenario", test_scratch_path("steps.txt"));
    assert_contains(table.out, "scenario: send hit\n");
    assert_contains(table.out, "2 later steps were not reached; the next is for tick 50.\n");
}

TEST(a_lock_blocks_a_change_and_holds_the_queue_until_it_is_freed) {
    test_output run = run_guard("1 Guard lock stun\n2 Guard change Air\n3 Guard queue Flee\n"
                                "9 Guard unlock stun\n20 Guard lock web Air\n21 Guard change Air\n"
                                "22 Guard change Idle\n23 Guard change Idle force\n"
                                "24 Guard change Idle REENTER\n25 Guard unlock web Air");
    assert_records(
        run, "enter blocked unlocked", "tick state detail name",
        "0 Idle; 2 Air stun; 3 Flee stun; 9 Idle stun; 9 Flee; 21 Air; 22 Idle web; 23 Idle; 24 "
        "Idle; 25 Air web");
}

TEST(push_and_pop_go_there_and_back_and_an_empty_stack_is_logged) {
    assert_records(run_guard("1 Guard push Air\n2 Guard pop\n3 Guard pop force"),
                   "enter refused blocked", "tick reason state", "0 Idle; 1 Air; 2 Idle; 3 empty ");
}

TEST(a_posted_event_waits_for_its_delay) {
    assert_records(run_guard("5 Guard post hit 0.5"), "enter", "tick", "0; 35");
}

TEST(an_event_that_nothing_takes_is_logged) {
    assert_records(run_guard("5 Guard send bark"), "unhandled", "tick name", "5 bark");
}

TEST(a_target_can_be_paused_stopped_started_and_removed) {
    test_output run = run_guard("1 * pause\n2 * set dist 1\n5 * resume\n6 * set dist 20\n7 * stop\n"
                                "8 * start\n9 Guard remove\n10 Guard send hit");
    assert_records(
        run, "enter exit fault", "tick kind state",
        "0 enter Idle; 5 exit Idle; 5 enter Chase; 7 exit Chase; 8 enter Idle; 9 exit Idle");
}

TEST(set_takes_numbers_as_people_write_them_and_reaches_the_position) {
    test_output run =
        run_pair("1 * set hp = \u22122.5e1\n1 Knight place 1 +2 .5\n1 Knight send tell\n"
                 "2 * set HP true\n2 Knight set y 7\n2 Knight set yaw 3.\n2 Knight send tell");
    assert_records(run, "print fault refused", "text", "3; -25 1 2 0.5 0; 1 1 7 0.5 3");
}

TEST(a_variable_can_be_set_to_a_target) {
    test_output run = run_json(pair_script,
                               "0 Knight set foe Goblin\n0 Knight#1 set foe Goblin#3\n"
                               "1 Knight#1 send strike\n5 Knight#2 send strike",
                               "--count", "3");
    assert_contains(brief(run, "print", "target text"), " 3; Goblin#3 ow; Goblin#2 ow");
}

TEST(collide_and_separate_stand_for_a_physics_engine) {
    test_output run = run_pair("2 Knight collide Goblin\n6 Goblin separate Knight");
    assert_records(run, "enter", "tick state", "0 Ready; 0 Far; 2 Near; 6 Far");
    assert_records(run, "collide", "target other tag",
                   "Knight Goblin Goblin; Goblin Knight Knight");
}

TEST(play_starts_a_clip) {
    assert_records(run_json(boxer_script, "10 Boxer play punch", "--ticks", "99"),
                   "action_finished", "tick clip", "69 Punch");
}

TEST(quotes_hold_spaces_quotes_and_comment_signs) {
    test_output run =
        run_pair("1 \"Knight\" send \"say \"\"hi\"\" #1\" # greets\n2 “Goblin” send “hit”");
    assert_records(run, "print", "text", "3; hi; ow");
}

static const char *replace_all(const char *text, const char *old, const char *new) {
    const char *result = "";
    for (const char *found; (found = strstr(text, old)) != NULL; text = found + strlen(old))
        result = test_format("%s%.*s%s", result, (int)(found - text), text, new);
    return test_format("%s%s", result, text);
}

TEST(a_scenario_reads_the_same_however_it_was_saved_or_typed) {
    const char *expected = run_guard(plain_steps).out;
    const char *changes[][2] = {{"\n", "\r\n"},
                                {"\n", "\r"},
                                {"\n", " \t\n\n  "},
                                {" ", "\t"},
                                {" ", "\u00a0"},
                                {"# tick", "\ufeff# tick"},
                                {"set dist", "SET Dist"},
                                {"hit", "HIT"},
                                {"Guard", "guard"},
                                {"Idle", "idle"},
                                {"release jump\n", "release jump"}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++)
        assert_string_equal(run_guard(replace_all(plain_steps, changes[i][0], changes[i][1])).out,
                            expected);
    for (size_t big_endian = 0; big_endian < 2; big_endian++) {
        unsigned char wide[2 * sizeof plain_steps] = {0};
        wide[big_endian] = 0xff;
        wide[!big_endian] = 0xfe;
        for (size_t i = 0; plain_steps[i]; i++)
            wide[2 + 2 * i + big_endian] = (unsigned char)plain_steps[i];
        test_output run =
            test_stance("run", test_scratch_path("script.bas"), "--json", "--ticks", "50",
                        "--scenario", test_scratch_bytes("wide", wide, sizeof wide));
        assert_string_equal(run.out, expected);
    }
}

TEST(a_mistake_is_refused_up_front_with_its_line_and_a_caret) {
    test_output run = run_guard("1 Guard send hit\n900 Guard change Chse\n");
    assert_refused(run, "steps.txt:2:18: no state named \"Chse\"; did you mean \"Chase\"?\n");
    assert_contains(run.err, "900 Guard change Chse\n");
    assert_contains(run.err, "                 ^\n");
}

TEST(each_kind_of_mistake_names_its_column_and_cause) {
    const char *cases[][3] = {
        {"1 Gaurd send hit", "3", "did you mean \"Guard\"?"},
        {"1 Dragon send hit", "3", "try \"Guard\" or * for all"},
        {"1 Guard#2 send hit", "3", "Guard has 1 copy"},
        {"1 Guard sned hit", "9", "did you mean \"send\"?"},
        {"1 Guard explode", "9", "there are set, send,"},
        {"1 press jump", "3", "a target, or * for all, comes before the verb"},
        {"1 * set dsit 5", "9", "did you mean \"dist\"?"},
        {"1 * set dist 5,5", "14", "use a decimal point"},
        {"1 * set dist far", "14", "\"far\" is not a number"},
        {"1 * set dist nan", "14", "\"nan\" is not a number"},
        {"1 * set dist 1e39", "14", "too large"},
        {"1 * set dist Guard", "14", "cannot hold a target"},
        {"1 * set dist", "13", "write set VARIABLE VALUE"},
        {"1 * send big hit", "14", "quotes around a name that has spaces"},
        {"1 * send \"hit", "10", "never closed"},
        {"1 * send \"\"", "10", "from 1 to 127 bytes"},
        {"1 * post hit -1", "14", "0 seconds or more"},
        {"1 * collide *", "13", "and not *"},
        {"1 * play Punch", "10", "Guard has no clips"},
        {"1 * lock web Ayr", "14", "no state named \"Ayr\""},
        {"1 Guard", "8", "a tick, a target and a verb"},
        {"-1 * stop", "1", "a whole number from 0"},
        {"1.5 * stop", "1", "a whole number from 0"},
        {"1,Guard,stop", "1", "only spaces or tabs"},
        {"9007199254740992 * stop", "1", "a tick is below"},
        {"1 * a b c d e f g h i j k", "25", "too many words"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        test_output run = run_guard(cases[i][0]);
        assert_refused(run, cases[i][2]);
        assert_contains(run.err, test_format("steps.txt:1:%s: ", cases[i][1]));
    }
    assert_exit(run_guard("9007199254740991 * stop"), 0);
    assert_exit(run_guard(test_format("1 * send %0127d", 0)), 0);
    assert_refused(run_guard(test_format("1 * send %0128d", 0)), "from 1 to 127 bytes");
}

TEST(one_run_reports_every_mistake_up_to_a_hundred) {
    const char *hundred = replace_all(test_format("%0100d", 0), "0", "oops\n");
    test_output run = run_guard(hundred);
    assert_int_equal(count_of(run.err, "^"), 100);
    assert_int_equal(count_of(run.err, "stopping after"), 0);
    run = run_guard(test_format("%soops\n", hundred));
    assert_int_equal(count_of(run.err, "^"), 100);
    assert_refused(run, "stopping after 100 errors");
}

TEST(a_likely_misspelt_action_gets_a_warning) {
    test_output run = run_guard("1 Guard press jmup\n2 Guard press JUMP\n3 Guard press crouch");
    assert_records(run, "enter", "tick state", "0 Idle; 2 Air");
    assert_contains(run.err, "steps.txt:1:15: warning: ");
    assert_contains(run.err, "did you mean \"jump\"?");
    assert_int_equal(count_of(run.err, "warning"), 1);
}

TEST(a_scenario_cut_at_any_byte_runs_or_is_refused) {
    static const char steps[] = "1 “Guard” set dist = \u22121e1 # é\n2 * change \"Air\" force";
    for (int size = 0; size < (int)sizeof steps; size++) {
        test_output run = run_guard(test_format("%.*s", size, steps));
        assert_exit(run, run.err[0] != '\0');
    }
}

TEST(a_scenario_is_read_up_to_the_size_limit_and_no_further) {
    enum { MOST = 64 << 20 };
    const char *script = test_scratch_text("guard.bas", guard_script);
    char *comment = malloc(MOST);
    assert_non_null(comment);
    const char *path = test_scratch_bytes("huge", memset(comment, '#', MOST), MOST);
    free(comment);
    assert_exit(test_stance("run", script, "--scenario", path), 0);
    assert_int_equal(truncate(path, MOST + 1), 0);
    assert_refused(test_stance("run", script, "--scenario", path), "limit of 64 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_step_acts_on_its_own_tick),
        cmocka_unit_test(a_step_for_the_first_tick_is_not_lost_and_the_opening_enter_stays),
        cmocka_unit_test(the_opening_enter_sees_what_is_set_for_the_first_tick),
        cmocka_unit_test(steps_go_by_tick_and_then_by_line),
        cmocka_unit_test(steps_past_the_end_are_counted_in_the_table),
        cmocka_unit_test(a_lock_blocks_a_change_and_holds_the_queue_until_it_is_freed),
        cmocka_unit_test(push_and_pop_go_there_and_back_and_an_empty_stack_is_logged),
        cmocka_unit_test(a_posted_event_waits_for_its_delay),
        cmocka_unit_test(an_event_that_nothing_takes_is_logged),
        cmocka_unit_test(a_target_can_be_paused_stopped_started_and_removed),
        cmocka_unit_test(set_takes_numbers_as_people_write_them_and_reaches_the_position),
        cmocka_unit_test(a_variable_can_be_set_to_a_target),
        cmocka_unit_test(collide_and_separate_stand_for_a_physics_engine),
        cmocka_unit_test(play_starts_a_clip),
        cmocka_unit_test(quotes_hold_spaces_quotes_and_comment_signs),
        cmocka_unit_test(a_scenario_reads_the_same_however_it_was_saved_or_typed),
        cmocka_unit_test(a_mistake_is_refused_up_front_with_its_line_and_a_caret),
        cmocka_unit_test(each_kind_of_mistake_names_its_column_and_cause),
        cmocka_unit_test(one_run_reports_every_mistake_up_to_a_hundred),
        cmocka_unit_test(a_likely_misspelt_action_gets_a_warning),
        cmocka_unit_test(a_scenario_cut_at_any_byte_runs_or_is_refused),
        cmocka_unit_test(a_scenario_is_read_up_to_the_size_limit_and_no_further),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
