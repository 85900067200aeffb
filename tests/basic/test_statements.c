#include "scene.h"

static const char *printed(const char *statements) {
    return run_script(in_block(test_format("VAR a = 2, b = 3\nA:\n%s", statements)), 1, "") +
           strlen("0:A 0:");
}

TEST(statements_run_on_enter_on_update_and_on_exit) {
    assert_run("A:\n EXIT PRINT \"out\"\n UPDATE PRINT TICKS\n PRINT \"in\"\n"
               " WHEN AFTER 2 TICKS GOTO B\nB:",
               4, "", "0:A 0:'in' 0:'1' 1:'2' 2:'out' 2:B");
}

TEST(a_moment_governs_a_row_or_a_block) {
    const char *log = "0:A 0:'1' 0:'2' 0:'3' 1:'4' 1:'5' 1:B";
    assert_run("A: PRINT 1\nUPDATE PRINT 2 : PRINT 3\nEXIT PRINT 4 : PRINT 5\n"
               "WHEN AFTER 1 TICK GOTO B\nB:",
               2, "", log);
    assert_run("A:\nUPDATE\nPRINT 2\nPRINT 3\nEND UPDATE\nEXIT\nPRINT 4\nPRINT 5\nENDEXIT\n"
               "ENTER\nPRINT 1\nEND\nWHEN AFTER 1 TICK GOTO B\nB:",
               2, "", log);
    assert_run("A:\nUPDATE IF TICKS = 2 THEN\nPRINT 1\nELSE\nPRINT 0\nENDIF\nPRINT 9", 2, "",
               "0:A 0:'9' 0:'0' 1:'1'");
}

TEST(let_is_optional_and_can_adjust) {
    assert_string_equal(printed("LET a = 5, b = a + 1 : PRINT a; b"), "'56'");
    assert_string_equal(printed("a += 1 : b *= a + 1 : a -= 1 - 2 : b /= 2 : PRINT a, b"), "'4 6'");
}

TEST(variables_are_floats_unless_they_are_integers) {
    assert_run("CONST HALF = 1 / 2\nVAR f = HALF * 7, i AS INTEGER = 3, j = 2 AS INTEGER, none\n"
               "A: i = f + 0.25 : j = -f : PRINT f, i, j, none",
               1, "", "0:A 0:'3.5 3 -3 0'");
}

TEST(if_has_a_one_line_form) {
    assert_string_equal(printed("IF a < b THEN PRINT 1 : PRINT 2 ELSE PRINT 3 : PRINT 4"),
                        "'1' 0:'2'");
    assert_string_equal(printed("IF a > b THEN PRINT 1 : PRINT 2 ELSE PRINT 3 : PRINT 4"),
                        "'3' 0:'4'");
    assert_string_equal(printed("IF a = 1 THEN PRINT 1 ELSE IF a = 2 THEN PRINT 2 ELSE PRINT 3"),
                        "'2'");
    assert_string_equal(printed("IF a = 1 THEN PRINT 1 ELSEIF a = 2 THEN PRINT 2 ENDIF"), "'2'");
    assert_string_equal(printed("IF a THEN IF b = 0 THEN PRINT 1 ELSE PRINT 2"), "'2'");
    assert_string_equal(printed("IF a = 2 GOTO B\nB:"), "B");
}

TEST(if_has_a_block_form) {
    for (int a = 1; a <= 4; a++)
        assert_string_equal(
            printed(test_format("a = %d\nIF a = 1 THEN\nPRINT 1\nELSEIF a = 2 THEN\n"
                                "IF b THEN\nPRINT 2\nEND IF\nELSE IF a = 3 THEN PRINT 3\n"
                                "ELSE\nPRINT 4\nENDIF\nPRINT \"on\"",
                                a)),
            test_format("'%d' 0:'on'", a));
}

TEST(print_joins_text_and_values) {
    assert_string_equal(printed("PRINT \"a=\"; a; \"!\", a / 8;"), "'a=2! 0.25'");
    assert_string_equal(printed("PRINT \"{a} it's \"\"so\"\": REM}\""), "'{a} it's \"so\": REM}'");
    assert_string_equal(printed("PRINT"), "''");
}

TEST(expressions_have_arithmetic_logic_and_maths) {
    assert_string_equal(printed("PRINT 1 + a * b ^ 2, 7 MOD a, -a, (a + b) * 2"), "'19 1 -2 10'");
    assert_string_equal(printed("PRINT a < b AND NOT a = b, a > b OR a <> 2"), "'1 0'");
    assert_string_equal(
        printed("PRINT ABS(-a), SQR(16), MIN(a, b), CLAMP(9, a, b), INT(2.7), COS(0)"),
        "'2 4 2 3 2 1'");
}

TEST(expressions_see_the_clock_the_place_and_the_states) {
    assert_run("POSITION 3, 0, 4\nA: WHEN AFTER 30 TICKS DO PRINT TIME, ROUND(1 / DT), X, Z, "
               "DISTANCE(0, 0, 0), IN(A), IN B\nB:",
               31, "", "0:A 30:'0.5 60 3 4 5 1 0'");
}

TEST(random_numbers_follow_the_seed) {
    const char *script = in_block("A: UPDATE PRINT INT(RND * 1000)");
    const char *log = run_script(script, 20, "");
    assert_string_equal(log, run_script(script, 20, ""));
    assert_true(strncmp(strstr(log, " 1:") + 3, strstr(log, " 2:") + 3, 4) != 0);
}

TEST(a_result_that_is_not_finite_is_zero_and_is_reported_once) {
    scene played;
    scene_start(&played, in_block("VAR a = 5, zero\nA: UPDATE a = 1 / zero"));
    scene_run(&played, 10, "");
    assert_near(scene_get(&played, "a"), 0, 0);
    assert_int_equal(played.faults.count, 1);
    assert_int_equal(played.faults.status, STANCE_NOT_FINITE);
    assert_contains(played.faults.message, "t.bas:3:");
    played.faults.count = 0;
    scene_end(&played);
}

TEST(goto_ends_its_list_and_stop_ends_the_machine) {
    assert_run("A: GOTO B : PRINT \"never\"\nB: UPDATE STOP\nEXIT PRINT \"end\"", 3, "",
               "0:A 0:B 0:'end'");
}

TEST(a_queued_label_waits_for_the_lock_or_its_own_time) {
    assert_run("A: LOCK FOR 5 TICKS : QUEUE B\nB:", 9, "", "0:A 0:B!default 5:B");
    assert_run("A: LOCK FOR 5 TICKS : QUEUE B FOR 2 TICKS\nB:", 9, "", "0:A 0:B!default");
    assert_run("A: LOCK : QUEUE B FORCE\nB:", 2, "", "0:A 0:B");
}

TEST(send_reaches_itself_now_or_later_and_others_next_tick) {
    assert_run(
        "A: SEND Go\nWHEN EVENT go GOTO B\nB: SEND go AFTER 3 TICKS\nWHEN EVENT go GOTO C\nC:", 9,
        "", "0:A 0:B 3:C");
    assert_string_equal(run_script("STATE Knight\nHail: SEND hello TO goblin\n"
                                   "WHEN EVENT reply GOTO Glad\nGlad:\nENDSTATE\n"
                                   "STATE Goblin\nLurk: WHEN EVENT hello DO SEND reply TO OTHER\n"
                                   "ENDSTATE",
                                   4, ""),
                        "0:Hail 0:Lurk 2:Glad");
}

TEST(call_reaches_the_game) {
    assert_string_equal(
        printed("CALL note(\"a \"\"b\"\"\", a + 1) : CALL NOTE : a = note(1, 2, 3)\nPRINT a"),
        "note(a \"b\",3) 0:note() 0:note(1,2,3) 0:'3'");
}

TEST(statements_before_the_first_label_are_for_the_whole_block) {
    assert_run("VAR n\nLET n = 10\nUPDATE n += 1\nA: PRINT n\nWHEN n = 12 GOTO B\n"
               "B: WHEN n = 14 GOTO C\nC: FINAL\nUPDATE PRINT n",
               6, "", "0:A 0:'10' 2:B 4:C 4:'14' 5:'14'");
}

TEST(opening_statements_come_before_the_first_enter_and_can_choose_it) {
    assert_run("PRINT 1\nIF X = 0 THEN GOTO B\nA:\nB:", 1, "", "0:'1' 0:B");
    assert_run("PRINT 1 : SEND go\nA:\nSTATE\nC: WHEN EVENT go GOTO B\nENDSTATE\nB:", 1, "",
               "0:'1' 0:A 0:A/C 0:B");
    assert_run("GOTO D\nA:\nB:\nSTATE\nC:\nD:\nENDSTATE", 1, "", "0:B 0:B/D");
    assert_run("PRINT 1 : STOP\nA:", 1, "", "0:'1'");
}

TEST(constants_outside_the_blocks_are_shared) {
    assert_string_equal(run_script("CONST G = 9\nSTATE P\nA: PRINT G\nENDSTATE\n"
                                   "STATE Q\nCONST H = G + 1\nB: PRINT H\nENDSTATE",
                                   1, ""),
                        "0:A 0:'9' 0:B 0:'10'");
}

TEST(keywords_and_built_ins_can_name_variables) {
    static const char *const names[] = {
        "speed",   "x",     "time",  "ticks",   "dt",       "move",  "exit",     "done",
        "update",  "state", "event", "pressed", "held",     "after", "every",    "marker",
        "collide", "in",    "to",    "by",      "force",    "late",  "priority", "buffer",
        "end",     "print", "if",    "then",    "else",     "when",  "var",      "distance",
        "min",     "final", "tag",   "model",   "position", "level", "guard",    "enter",
        "lock",    "stop",  "s",     "other"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const char *n = names[i];
        assert_run(test_format("VAR %s = 1\nA:\n%s = %s + 1\nIF %s > 1 THEN %s += 1\n"
                               "WHEN %s > 2 AND %s GOTO B FORCE\nB: WHEN %s GOTO C\n"
                               "C: TWEEN %s TO %s + 1 OVER 2 TICKS\nWHEN DONE DO PRINT %s",
                               n, n, n, n, n, n, n, n, n, n, n),
                   5, "", "0:A 0:B 1:C 3:'4'");
    }
}

TEST(a_hidden_built_in_is_reached_with_brackets) {
    assert_run("VAR time = 9, distance = 2\nA: PRINT TIME, TIME(), distance, DISTANCE(0, 0, 1)", 1,
               "", "0:A 0:'9 0 2 1'");
}

TEST(a_word_before_a_colon_is_a_label_even_if_it_is_a_keyword) {
    static const char *const names[] = {"Move",  "Exit",  "Done",   "Update",  "State",
                                        "End",   "Final", "Return", "Else",    "Rem",
                                        "Force", "When",  "Do",     "EndState"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        assert_run(test_format("A: WHEN TRUE GOTO %s FORCE\n%s: PRINT IN(%s)", names[i], names[i],
                               names[i]),
                   1, "", test_format("0:A 0:%s 0:'1'", names[i]));
}

TEST(a_name_matches_exactly_or_else_in_any_case) {
    assert_run("VAR hp = 1, HP = 2, Mana = 3\nA: PRINT hp; HP; MANA : GOTO idle\nIdle: GOTO "
               "RUN\nrun:\nRUN:",
               1, "", "0:A 0:'123' 0:Idle 0:RUN");
    assert_run("A: LOCK Busy\nWHEN PRESSED Jump DO UNLOCK busy\nWHEN RELEASED jump GOTO B\nB:", 3,
               "1 press Jump, 2 release Jump", "0:A 2:B");
    assert_errors("VAR hp, HP\nA: PRINT Hp",
                  "3:10: no variable named \"Hp\"; did you mean \"hp\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statements_run_on_enter_on_update_and_on_exit),
        cmocka_unit_test(a_moment_governs_a_row_or_a_block),
        cmocka_unit_test(let_is_optional_and_can_adjust),
        cmocka_unit_test(variables_are_floats_unless_they_are_integers),
        cmocka_unit_test(if_has_a_one_line_form),
        cmocka_unit_test(if_has_a_block_form),
        cmocka_unit_test(print_joins_text_and_values),
        cmocka_unit_test(expressions_have_arithmetic_logic_and_maths),
        cmocka_unit_test(expressions_see_the_clock_the_place_and_the_states),
        cmocka_unit_test(random_numbers_follow_the_seed),
        cmocka_unit_test(a_result_that_is_not_finite_is_zero_and_is_reported_once),
        cmocka_unit_test(goto_ends_its_list_and_stop_ends_the_machine),
        cmocka_unit_test(a_queued_label_waits_for_the_lock_or_its_own_time),
        cmocka_unit_test(send_reaches_itself_now_or_later_and_others_next_tick),
        cmocka_unit_test(call_reaches_the_game),
        cmocka_unit_test(statements_before_the_first_label_are_for_the_whole_block),
        cmocka_unit_test(opening_statements_come_before_the_first_enter_and_can_choose_it),
        cmocka_unit_test(constants_outside_the_blocks_are_shared),
        cmocka_unit_test(keywords_and_built_ins_can_name_variables),
        cmocka_unit_test(a_hidden_built_in_is_reached_with_brackets),
        cmocka_unit_test(a_word_before_a_colon_is_a_label_even_if_it_is_a_keyword),
        cmocka_unit_test(a_name_matches_exactly_or_else_in_any_case),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
