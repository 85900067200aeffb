#include "check/findings.h"

/* Two states that lead back to A, after whatever stands in it. */
#define IN_A(lines) "A:|" lines "|WHEN EVENT b GOTO B|WHEN EVENT c GOTO C|" B_AND_C
#define B_AND_C "B: WHEN EVENT back GOTO A|C: WHEN EVENT back GOTO A"
#define CLIPS                                                                                      \
    "|CLIP \"Punch\" LENGTH 1|CLIP \"Kick\" LENGTH 1|MARKER \"hit.left\" IN \"Punch\" AT 0.5"

TEST(a_state_that_nothing_leads_to_is_unreachable) {
    assert_finds("A: FINAL|B: WHEN EVENT x GOTO C|C: WHEN EVENT x GOTO B",
                 "unreachable:2 unreachable:3");
    assert_contains(finding_messages(), "\"B\" cannot be reached\n");
    assert_finds("A: FINAL|B:|STATE|X: WHEN EVENT x GOTO Y|Y:|ENDSTATE", "unreachable:2");
    assert_finds("A: WHEN EVENT x GOTO Y|B:|STATE|X: FINAL|Y: FINAL|ENDSTATE", "unreachable:4");
}

TEST(statements_and_any_state_rules_lead_to_states_too) {
    assert_clean("WHEN a < 0 GOTO D|A: UPDATE IF a > 1 THEN GOSUB B ELSE QUEUE C|"
                 "B: WHEN AFTER 1 RETURN|C: FINAL|D: FINAL");
}

TEST(a_state_with_no_way_out_must_be_final) {
    assert_finds("A: WHEN EVENT x GOTO B|B:", "dead_end:2");
    assert_finds("WHEN a <= 0 GOTO Dead|A:|Dead:", "dead_end:3");
    assert_finds("A: WHEN EVENT x GOTO B|B: WHEN EVENT x DO PRINT 1", "dead_end:2");
    assert_clean("A: WHEN EVENT x GOTO B|B: FINAL");
    assert_clean("A: WHEN EVENT x GOTO B|B: WHEN AFTER 1 DO REMOVE");
    assert_clean("A: WHEN EVENT x GOTO B|B: STOP");
    assert_clean("Only: PRINT 1");
}

TEST(a_parent_or_another_region_can_be_the_way_out) {
    assert_clean("P: WHEN EVENT x GOTO Q|STATE|A: WHEN EVENT y GOTO B|B:|ENDSTATE|Q: FINAL");
    const char *regions = "P:|STATE Left|A: WHEN EVENT y GOTO B|B:|ENDSTATE|"
                          "STATE Right|C: %s|ENDSTATE|Q: FINAL";
    assert_clean(test_format(regions, "WHEN EVENT x GOTO Q"));
    assert_finds(test_format(regions, ""), "unreachable:9 dead_end:4");
}

TEST(the_games_functions_may_do_anything_and_the_stages_commands_may_not) {
    assert_clean("A: CALL decide()|LOCK held|B:");
    assert_finds("A: PLACE 0, 0, 0|FINAL|B: CALL decide()", "unreachable:3");
}

TEST(an_earlier_rule_that_always_fires_first_hides_a_later_one) {
    assert_finds(IN_A("WHEN a < 10 GOTO B|WHEN a < 5 GOTO C"), "hidden_rule:3");
    assert_contains(finding_messages(), "the rule \"[a < 5]\" from \"A\" to \"C\" never fires: the "
                                        "rule \"[a < 10]\" from \"A\" to \"B\" on line 3 always");
    assert_finds(IN_A("WHEN EVENT hit GOTO B|WHEN EVENT hit.fire AND a GOTO C"), "hidden_rule:3");
    assert_finds(IN_A("WHEN EVENT hit GOTO B|WHEN EVENT hit DO a = 1"), "hidden_rule:3");
    assert_finds(IN_A("WHEN EVENT hit DO a = 1|WHEN EVENT hit GOTO B"), "hidden_rule:3");
    assert_finds(IN_A("WHEN AFTER 1 GOTO B|WHEN AFTER 2 AND a GOTO C"), "hidden_rule:3");
    assert_finds(IN_A("WHEN a < b OR n GOTO B|WHEN b > a AND HELD x GOTO C"), "hidden_rule:3");
    assert_finds(IN_A("WHEN a < 5 GOTO C|WHEN a < 10 GOTO B PRIORITY 1"), "hidden_rule:2");
    assert_finds("WHEN a < 10 GOTO B|" IN_A("WHEN a < 5 GOTO C"), "hidden_rule:3");
    assert_finds(IN_A("WHEN EVENT * DO a = 1"), "hidden_rule:3 hidden_rule:4");
}

TEST(a_rule_that_can_get_its_turn_is_not_hidden) {
    assert_clean(IN_A("WHEN a < 5 GOTO B|WHEN a < 10 GOTO C"));
    assert_clean(IN_A("WHEN AFTER 2 GOTO B|WHEN AFTER 1 AND a GOTO C"));
    assert_clean(IN_A("WHEN EVENT hit.fire GOTO B|WHEN EVENT hit GOTO C|WHEN EVENT hitch GOTO C"));
    assert_clean(IN_A("WHEN PRESSED x GOTO B|WHEN PRESSED x OR PRESSED y GOTO C"));
    assert_clean(IN_A("WHEN a < 10 DO b = 1|WHEN a < 5 GOTO C"));
    assert_clean(IN_A("WHEN a < 10 GOTO B|WHEN a < 5 GOTO C LATE"));
    assert_clean(IN_A("WHEN a < 10 GOTO B|WHEN a < 5 GOTO C IMMEDIATE"));
    assert_clean(IN_A("WHEN RND < 0.5 GOTO B|WHEN RND < 0.5 GOTO C"));
    assert_clean(IN_A("WHEN EVENT x GOSUB B|WHEN EVENT x GOTO C"));
    assert_clean("WHEN a < 10 GOTO A|" IN_A("WHEN a < 5 GOTO C"));
    /* NaN is neither less than 5 nor not less. */
    assert_clean(IN_A("WHEN a < 10 GOTO B|WHEN NOT a >= 5 GOTO C"));
}

TEST(a_gate_that_can_block_the_earlier_rule_alone_lets_the_later_one_fire) {
    const char *guarded = "A: WHEN EVENT x GOTO B %s|WHEN EVENT x GOTO C|"
                          "B: FINAL|ENTER GUARD g ONLY IF a|C: FINAL";
    assert_clean(test_format(guarded, "FORCE"));
    assert_finds(test_format(guarded, "BUFFER"), "hidden_rule:2");
    assert_clean(IN_A("LOCK l FOR 1|WHEN EVENT x GOTO B|WHEN EVENT x GOTO C FORCE"));
    assert_clean(IN_A("LOCK l FOR 1|WHEN EVENT x GOTO B|WHEN EVENT x DO PRINT 1"));
    assert_finds(IN_A("LOCK l FOR 1|WHEN EVENT x GOTO B|WHEN EVENT x GOTO C"), "hidden_rule:4");
}

TEST(a_condition_that_contradicts_itself_never_holds) {
    const char *const never[] = {"a < 1 AND a > 2",
                                 "1 > 2",
                                 "a = 1 AND a <> 1",
                                 "n > 1 AND n < 2",
                                 "n = 0.5",
                                 "a AND NOT a",
                                 "TIME < 0",
                                 "RND >= 1",
                                 "a < b AND b < a",
                                 "a < a",
                                 "IN(B)",
                                 "NOT IN(A)",
                                 "AFTER 2 AND TIME < 1",
                                 "(a < 1 OR a = 2) AND a > 3",
                                 "ABS(a - b) < 0",
                                 "DISTANCE(n) < 1 AND DISTANCE(n) > 2"};
    for (size_t i = 0; i < sizeof never / sizeof *never; i++)
        assert_finds(test_format(IN_A("WHEN %s GOTO B"), never[i]), "never_holds:2");
    assert_finds(IN_A("IF a < 0 AND a > 0 THEN PRINT 1"), "never_holds:2");
    assert_finds(IN_A("EXIT GUARD g ONLY IF n <> n"), "never_holds:2");
    assert_finds(IN_A("WHEN EVENT again GOTO A"), "never_holds:2");
    assert_contains(finding_messages(), "its target is already active");
}

TEST(a_condition_that_some_value_meets_raises_no_alarm) {
    const char *const possible[] = {"a = 7",
                                    "a <= 1 AND a >= 1",
                                    "a > 1 AND a < 2",
                                    "a <> a",
                                    "NOT a < 1 AND NOT a >= 1",
                                    "a = 0.1 AND a = 0.100000001",
                                    "RND < 0.2 AND RND > 0.8",
                                    "ask() > 1 AND ask() < 1",
                                    "a < 1 OR a > 2"};
    for (size_t i = 0; i < sizeof possible / sizeof *possible; i++)
        assert_clean(test_format(IN_A("WHEN %s GOTO B"), possible[i]));
    assert_clean(
        "CONST DEBUG = 0|" IN_A("IF DEBUG AND a THEN PRINT 1|WHEN EVENT x GOTO A REENTER"));
}

TEST(a_lock_that_nothing_releases_is_reported) {
    assert_finds(IN_A("LOCK busy"), "stuck_lock:2");
    assert_contains(finding_messages(), "nothing releases the lock \"busy\", so nothing can leave");
    assert_finds(IN_A("LOCK busy|EXIT UNLOCK busy"), "stuck_lock:2");
    assert_finds(IN_A("LOCK busy|WHEN AFTER 1 DO UNLOCK bsuy"), "stuck_lock:2");
    assert_finds(IN_A("LOCK busy") "|UNLOCK busy", "stuck_lock:2");
    assert_finds(IN_A("WHEN EVENT stun DO LOCK stunned"), "stuck_lock:2");
    assert_finds("WHEN a < 0 GOTO C FORCE|" IN_A("LOCK busy"), "stuck_lock:3");
}

TEST(a_lock_that_ends_or_is_meant_for_force_is_fine) {
    assert_clean(IN_A("LOCK busy FOR 1|LOCK more UNTIL EVENT free"));
    assert_clean(IN_A("LOCK busy|WHEN AFTER 1 DO UNLOCK busy"));
    assert_clean("WHEN EVENT free DO UNLOCK busy|" IN_A("LOCK busy"));
    assert_clean(
        "WHEN EVENT hit GOTO B|A: LOCK armour|WHEN AFTER 1 GOTO B FORCE|B: FINAL|LOCK end");
}

TEST(changes_that_loop_with_no_time_passing_are_reported) {
    assert_finds("A: GOTO B|B: PRINT 1 : GOTO A", "endless_loop:2");
    assert_contains(finding_messages(), "\"B\" -> \"A\" -> \"B\" goes round for ever");
    assert_finds("A: GOTO A REENTER", "endless_loop:1");
    assert_finds("A: WHEN a < 10 GOTO B IMMEDIATE|B: WHEN a > 5 GOTO A IMMEDIATE",
                 "endless_loop:2");
    assert_finds("A: IF a THEN GOTO B|B: IF b THEN GOTO A", "endless_loop:2");
    assert_finds("A: SEND go|WHEN EVENT go GOTO B|B: GOTO A", "endless_loop:2");
    assert_finds("A: WHEN EVENT ping DO SEND ping", "endless_loop:1");
}

TEST(a_loop_that_waits_or_ends_is_fine) {
    assert_clean("A: WHEN a < 10 GOTO B|B: WHEN a > 5 GOTO A");
    assert_clean("A: WHEN a < 5 GOTO B IMMEDIATE|B: WHEN a > 10 GOTO A IMMEDIATE");
    assert_clean("A: n += 1 : IF n < 5 THEN GOTO B|B: GOTO A");
    assert_clean("A: IF RND < 0.5 THEN GOTO B|B: GOTO A");
    assert_clean("A: GOTO B|B: ENTER GUARD g ONLY IF RND < 0.5|GOTO A");
    assert_clean("A: SEND go AFTER 1|WHEN EVENT go GOTO B|B: GOTO A");
    assert_clean("A: WHEN AFTER 1 GOTO B IMMEDIATE|B: GOTO A");
}

TEST(waiting_for_what_the_state_never_plays_is_reported) {
    assert_finds(IN_A("PLAY \"Kick\"|LOCK l UNTIL MARKER \"hit.left\"") CLIPS, "missing_marker:3");
    assert_contains(finding_messages(), "which is in \"Punch\" and in no clip that it plays");
    assert_finds(IN_A("PLAY \"Kick\" LOOP|WHEN DONE GOTO B") CLIPS, "never_holds:3");
    assert_finds(IN_A("PLAY \"Kick\" LOOP|LOCK l UNTIL DONE") CLIPS, "stuck_lock:3");
    assert_clean(IN_A("PLAY \"Punch\"|WHEN EVENT marker.hit GOTO B|WHEN DONE GOTO C") CLIPS);
    assert_finds(IN_A("MOVE TO 1, 0, 0 SPEED 1|WHEN LOST GOTO B"), "never_holds:3");
    assert_clean(IN_A("TURN TOWARD a|WHEN LOST GOTO B|WHEN DONE GOTO C"));
    assert_finds(IN_A("MOVE AWAY FROM a SPEED 1|WHEN DONE GOTO B"), "never_holds:3");
    assert_clean(IN_A("PLAY \"Kick\" LOOP|TWEEN a TO 1 OVER 1|WHEN DONE GOTO B") CLIPS);
    const char *nested = "P: WHEN DONE GOTO Q|STATE|A: PLAY \"Kick\"|%s|ENDSTATE|Q: FINAL" CLIPS;
    assert_finds(test_format(nested, ""), "never_holds:1");
    assert_clean(test_format(nested, "FINAL"));
}

TEST(a_rule_on_another_blocks_hitbox_never_holds) {
    assert_clean("HITBOX fist SPHERE 1|A: WHEN STRIKE fist GOTO B|B: FINAL");
    assert_finds("HURTBOX body SPHERE 1|A: WHEN EVENT strike.fist GOTO B|B: FINAL",
                 "never_holds:2");
    assert_contains(finding_messages(), "no hitbox named \"fist\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_on_another_blocks_hitbox_never_holds),
        cmocka_unit_test(a_state_that_nothing_leads_to_is_unreachable),
        cmocka_unit_test(statements_and_any_state_rules_lead_to_states_too),
        cmocka_unit_test(a_state_with_no_way_out_must_be_final),
        cmocka_unit_test(a_parent_or_another_region_can_be_the_way_out),
        cmocka_unit_test(the_games_functions_may_do_anything_and_the_stages_commands_may_not),
        cmocka_unit_test(an_earlier_rule_that_always_fires_first_hides_a_later_one),
        cmocka_unit_test(a_rule_that_can_get_its_turn_is_not_hidden),
        cmocka_unit_test(a_gate_that_can_block_the_earlier_rule_alone_lets_the_later_one_fire),
        cmocka_unit_test(a_condition_that_contradicts_itself_never_holds),
        cmocka_unit_test(a_condition_that_some_value_meets_raises_no_alarm),
        cmocka_unit_test(a_lock_that_nothing_releases_is_reported),
        cmocka_unit_test(a_lock_that_ends_or_is_meant_for_force_is_fine),
        cmocka_unit_test(changes_that_loop_with_no_time_passing_are_reported),
        cmocka_unit_test(a_loop_that_waits_or_ends_is_fine),
        cmocka_unit_test(waiting_for_what_the_state_never_plays_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
