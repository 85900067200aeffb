#include "scene.h"

#include "chart/chart.h"
#include "support/guard_script.h"

TEST(the_boxer_buffers_a_punch_until_it_has_recovered) {
    assert_string_equal(
        run_script(boxer_script, 120, "10 press punch, 30 press punch, 110 set hp 0"),
        "0:Move 10:Attack 30:Attack!commit 40:Attack 100:Move 110:Dead "
        "110:'down after 2 punches'");
}

TEST(a_punch_buffered_too_early_expires) {
    assert_string_equal(run_script(boxer_script, 120, "10 press punch, 13 press punch"),
                        "0:Move 10:Attack 13:Attack!commit 70:Move");
}

TEST(the_dead_boxer_stays_down) {
    assert_string_equal(run_script(boxer_script, 30, "1 press punch, 5 set hp 0, 9 press punch"),
                        "0:Move 1:Attack 5:Dead 5:'down after 0 punches'");
}

TEST(the_guard_makes_its_round) {
    assert_string_equal(
        run_script(guard_script, 300,
                   "130 set dist 1, 140 set dist 5, 200 set hp 5, 210 set hp 60"),
        "0:Idle 120:Patrol 130:Chase 131:Attack 161:Chase 200:Flee 210:Idle 211:Chase");
}

TEST(simple_rules_stay_plain_comparisons_and_times_with_their_places) {
    stance_script *script = stance_script_load(guard_script, strlen(guard_script), NULL);
    const stance_chart *chart = stance_script_chart(script, 0);
    assert_int_equal(chart->rule_count, 9);
    assert_int_equal(chart->features, STN_HAS_EARLY_RULES);
    for (uint32_t i = 0; i < chart->rule_count; i++) {
        const stn_rule *rule = chart->rules[i];
        assert_true(rule->when ? rule->when->root->op == STN_OP_TEST : rule->time.seconds > 0);
        assert_null(rule->statements);
        assert_int_equal(rule->place.column, rule->any ? 3 : 5);
    }
    assert_string_equal(chart->rules[1]->when->text, "dist < 10");
    assert_int_equal(chart->rules[1]->place.line, 5);
    assert_int_equal(chart->states[2]->place.line, 7);
    assert_int_equal(chart->variables[1].place.column, 18);
    assert_null(stance_chart_target_defaults(chart).rig);
    stance_script_destroy(script);
}

TEST(a_time_is_in_seconds_or_ticks) {
    assert_run("CONST T = 0.25\nA: WHEN AFTER T * 2 GOTO B\nB: WHEN AFTER 7 TICKS GOTO C\n"
               "C: WHEN AFTER 1 SECOND GOTO D\nD: WHEN AFTER 0 GOTO E\nE:",
               100, "", "0:A 30:B 37:C 97:D 98:E");
}

TEST(every_repeats_and_after_does_not) {
    assert_run("A: WHEN EVERY 0.05 DO PRINT \"e\"\nWHEN AFTER 4 TICKS DO PRINT \"a\"\n"
               "WHEN EVERY 5 TICKS DO PRINT \"t\"",
               11, "", "0:A 3:'e' 4:'a' 5:'t' 6:'e' 9:'e' 10:'t'");
}

TEST(after_can_read_a_variable) {
    assert_run(
        "VAR wait = 0.1, ticks = 3\nA: WHEN AFTER wait / 2 DO PRINT 1\nWHEN AFTER wait GOTO B\n"
        "B: WHEN AFTER ticks - 1 TICKS DO PRINT 2\nWHEN AFTER ticks + 1 TICKS GOTO C\nC:",
        20, "", "0:A 3:'1' 6:B 8:'2' 10:C");
}

TEST(a_random_time_is_drawn_once_a_visit) {
    scene played;
    scene_start(&played,
                in_block("VAR visits\nA: visits += 1\nWHEN AFTER RND(0, 1) GOTO A REENTER"));
    scene_run(&played, 6000, "");
    /* A new draw on every tick would end a visit after about ten. */
    assert_near(scene_get(&played, "visits"), 200, 30);
    scene_end(&played);
}

TEST(input_gives_edges_and_levels) {
    assert_run("A: WHEN PRESSED jump DO PRINT \"p\"\nWHEN RELEASED jump DO PRINT \"r\"\n"
               "WHEN HELD jump AND NOT HELD \"move left\" DO PRINT \"h\"",
               6, "1 press jump, 3 release jump", "0:A 1:'p' 1:'h' 2:'h' 3:'r'");
}

TEST(held_is_a_number_in_any_expression) {
    assert_run("A: WHEN EVERY 1 TICK DO PRINT HELD right*3-HELD(move-left)", 3,
               "1 press right, 2 press move-left", "0:A 1:'3' 2:'2'");
}

TEST(rules_and_moments_can_share_a_line) {
    assert_run("VAR n\nA: EXIT GUARD g IF n : PRINT 0 : UPDATE n += 1 : WHEN n > 5 GOTO A : "
               "WHEN n = 2 GOTO B : EXIT PRINT n\nB:",
               3, "", "0:A 0:'0' 2:'2' 2:B");
    assert_errors("A: UPDATE IF X THEN STOP : WHEN Y GOTO A", "2:28: WHEN cannot go here");
}

TEST(events_match_by_their_first_words_and_can_be_listed) {
    assert_run("A: WHEN EVENT hit.fire DO PRINT 1\nWHEN EVENT hit OR PRESSED b DO PRINT 2\n"
               "WHEN EVENT * DO PRINT 3",
               5, "1 send hit.fire, 2 send hit.ice, 3 press b, 4 send other",
               "0:A 1:'1' 2:'2' 3:'2' 4:'3'");
}

TEST(a_condition_goes_on_either_side_of_a_trigger) {
    const char *steps = "1 send go, 2 set a 1, 3 send go";
    assert_run("VAR a, b\nA: WHEN EVENT go AND a OR b GOTO B\nB:", 5, steps, "0:A 3:B");
    assert_run("VAR a, b\nA: WHEN a AND EVENT go AND NOT b GOTO B\nB:", 5, steps, "0:A 3:B");
    assert_run("VAR a\nA: WHEN AFTER 1 TICK AND a GOTO B\nB:", 5, "3 set a 1", "0:A 3:B");
}

TEST(options_come_in_any_order) {
    static const char *const rules[] = {
        "GOTO A FORCE REENTER PRIORITY 2 DO PRINT 1", "PRIORITY 2 REENTER DO PRINT 1 GOTO A FORCE",
        "DO PRINT 1 FORCE PRIORITY 1 + 1 GOTO A BUFFER REENTER",
        "THEN GOTO A BUFFER 2 TICKS REENTER FORCE PRIORITY 2 DO\nPRINT 1\nEND WHEN"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        assert_run(
            test_format("WHEN EVENT go GOTO B PRIORITY 1\nA: LOCK\nWHEN EVENT go %s\nB:", rules[i]),
            2, "1 send go", "0:A 1:'1' 1:A");
}

TEST(a_late_rule_sees_this_ticks_update) {
    assert_run("VAR n\nA: UPDATE n += 1\nWHEN n = 3 GOTO B\nB:", 5, "", "0:A 3:B");
    assert_run("VAR n\nA: UPDATE n += 1\nWHEN n = 3 GOTO B LATE\nB:", 5, "", "0:A 2:B");
}

TEST(an_immediate_rule_passes_through_a_state) {
    assert_run("A: WHEN AFTER 1 TICK GOTO B\nB: WHEN TRUE GOTO C IMMEDIATE\nC:", 3, "",
               "0:A 1:B 1:C");
}

TEST(do_takes_several_statements) {
    assert_run("VAR n\nA: WHEN EVENT go DO n += 1 : PRINT n : IF n = 2 THEN GOTO B\nB:", 3,
               "1 send go, 2 send go", "0:A 1:'1' 2:'2' 2:B");
}

TEST(gosub_and_return_use_the_stack) {
    assert_run("WHEN PRESSED menu GOSUB Menu\nA: WHEN EVENT next GOTO B\nB:\n"
               "Menu: WHEN PRESSED back RETURN\nWHEN EVENT help DO PRINT 1 : GOSUB Help\n"
               "Help: UPDATE IF TICKS = 2 THEN RETURN",
               9, "1 send next, 2 press menu, 3 send help, 7 press back",
               "0:A 1:B 2:Menu 3:'1' 3:Help 4:Menu 7:B");
}

static const char *run_lock(const char *lock, const char *steps) {
    return run_script(in_block(test_format("VAR n = 0.05\nA: %s\nWHEN PRESSED go GOTO B BUFFER\n"
                                           "WHEN EVENT free DO UNLOCK busy\nB:",
                                           lock)),
                      9, steps);
}

TEST(a_lock_holds_until_its_time_trigger_condition_or_unlock) {
    assert_string_equal(run_lock("LOCK busy", "1 press go"), "0:A 1:B!busy");
    assert_string_equal(run_lock("LOCK busy", "1 press go, 4 send free"), "0:A 1:B!busy 4:B");
    assert_string_equal(run_lock("LOCK FOR 0.1", "1 press go"), "0:A 1:B!default 6:B");
    assert_string_equal(run_lock("LOCK busy UNTIL AFTER 3 TICKS", "1 press go"),
                        "0:A 1:B!busy 3:B");
    assert_string_equal(run_lock("LOCK busy UNTIL RELEASED go", "1 press go, 5 release go"),
                        "0:A 1:B!busy 5:B");
    assert_string_equal(run_lock("LOCK busy UNTIL n > 1", "4 set n 2, 4 press go"), "0:A 4:B");
    assert_string_equal(run_lock("LOCK busy UNTIL n > 1", "3 press go"), "0:A 3:B!busy");
    assert_string_equal(run_lock("LOCK busy FOR n", "1 press go"), "0:A 1:B!busy 4:B");
}

TEST(a_lock_ends_with_its_visit) {
    assert_run("VAR n\nA: n += 1\nIF n = 1 THEN LOCK once\nWHEN EVENT hit GOTO A REENTER FORCE\n"
               "WHEN EVENT go GOTO B\nB:",
               4, "1 send go, 2 send hit, 3 send go", "0:A 1:B!once 2:A 3:B");
}

TEST(named_guards_keep_a_state_shut) {
    assert_run("VAR rested, key\nWHEN EVENT go GOTO B\nWHEN EVENT push GOTO B FORCE\n"
               "A: EXIT GUARD tired ONLY IF rested\nB: GUARD ENTER \"no key\" IF key",
               7, "1 send go, 2 send push, 3 set rested 1, 4 send go, 5 set key 1, 6 send go",
               "0:A 1:B!tired 2:B!no key 4:B!no key 6:B");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_boxer_buffers_a_punch_until_it_has_recovered),
        cmocka_unit_test(a_punch_buffered_too_early_expires),
        cmocka_unit_test(the_dead_boxer_stays_down),
        cmocka_unit_test(the_guard_makes_its_round),
        cmocka_unit_test(simple_rules_stay_plain_comparisons_and_times_with_their_places),
        cmocka_unit_test(a_time_is_in_seconds_or_ticks),
        cmocka_unit_test(every_repeats_and_after_does_not),
        cmocka_unit_test(after_can_read_a_variable),
        cmocka_unit_test(a_random_time_is_drawn_once_a_visit),
        cmocka_unit_test(input_gives_edges_and_levels),
        cmocka_unit_test(held_is_a_number_in_any_expression),
        cmocka_unit_test(rules_and_moments_can_share_a_line),
        cmocka_unit_test(events_match_by_their_first_words_and_can_be_listed),
        cmocka_unit_test(a_condition_goes_on_either_side_of_a_trigger),
        cmocka_unit_test(options_come_in_any_order),
        cmocka_unit_test(a_late_rule_sees_this_ticks_update),
        cmocka_unit_test(an_immediate_rule_passes_through_a_state),
        cmocka_unit_test(do_takes_several_statements),
        cmocka_unit_test(gosub_and_return_use_the_stack),
        cmocka_unit_test(a_lock_holds_until_its_time_trigger_condition_or_unlock),
        cmocka_unit_test(a_lock_ends_with_its_visit),
        cmocka_unit_test(named_guards_keep_a_state_shut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
