#include "scene.h"

#include <stance/inspect.h>

TEST(a_sub_is_called_with_or_without_call_and_in_rules) {
    assert_run(
        "VAR hp = 10\n"
        "SUB hurt(amount)\n hp -= amount\n IF hp < 5 THEN\n  PRINT \"low\", hp\n END IF\nEND SUB\n"
        "SUB sigh : PRINT \"oh\" : END SUB\n"
        "Idle: hurt(1) : CALL HURT(2) : sigh\n WHEN EVENT hit DO hurt(4) : sigh() GOTO Reel\nReel:",
        3, "1 send hit", "0:Idle 0:'oh' 1:'low 3' 1:'oh' 1:Reel");
}

TEST(a_value_is_worked_out_once_at_the_call) {
    assert_run("VAR hp = 10\nSUB drain(was, n)\n hp = 0\n PRINT was, n, n\nENDSUB\n"
               "Idle: drain(hp, note(7) + hp)",
               1, "", "0:Idle 0:note(7) 0:'10 11 11'");
}

TEST(a_constant_stays_one_and_keeps_its_sign) {
    assert_run("CONST k = 3\nSUB later(t, n)\n SEND go AFTER t TICKS\n PRINT n ^ 2\nEND SUB\n"
               "Idle: later(k - 1, -3)\n WHEN EVENT go GOTO Done\nDone:",
               5, "", "0:Idle 0:'9' 2:Done");
}

TEST(labels_events_and_text_can_be_passed_on) {
    assert_run("SUB say(what) : PRINT what : END SUB\n"
               "SUB leave(why, where, news)\n say(why) : SEND news\n GOTO where\nEND SUB\n"
               "Idle: leave(\"bye\", Away, gone)\nAway: WHEN EVENT gone GOTO Home\nHome:",
               2, "", "0:Idle 0:'bye' 0:Away 0:Home");
}

TEST(a_block_can_be_passed_on_to_be_spawned_counted_or_sent_to) {
    assert_string_equal(
        run_script("SUB add(kind) : SPAWN kind : END SUB\n"
                   "SUB tell(whom) : SEND hello TO whom : PRINT COUNT(whom) : END SUB\n"
                   "STATE A\n Idle: tell(B) : add(B)\n WHEN AFTER 3 TICKS DO tell(B)\nENDSTATE\n"
                   "STATE B\n Wait: WHEN EVENT hello DO PRINT \"hello\"\nENDSTATE",
                   5, ""),
        "0:Idle 0:'1' 0:Wait 1:Wait 1:'hello' 3:'2' 4:'hello'");
}

TEST(a_text_variable_and_a_found_target_are_passed_whole) {
    assert_run("VAR mood = \"calm\", was AS TEXT\n"
               "SUB keep(t) : mood = \"cross\" : was = t : PRINT t, was : END SUB\n"
               "Idle: keep(mood) : keep(mood)",
               1, "", "0:Idle 0:'calm calm' 0:'cross cross'");
    scene played;
    scene_start(&played, in_block("SUB aim(foe) : PRINT foe : END SUB\nIdle: aim(NEAREST(Test))"));
    assert_true(stance_chart_find_symbol(stance_script_chart(played.script, 0), "aim_foe").integer);
    scene_end(&played);
}

TEST(a_tag_an_action_and_a_lock_can_be_passed_on) {
    assert_run("TAG Friend\n"
               "SUB ask(tag, key, hold) : PRINT COUNT(tag), HELD(key) : UNLOCK hold : END SUB\n"
               "Idle: LOCK busy\n WHEN PRESSED fire DO ask(Friend, fire, busy) : GOTO Free\nFree:",
               3, "1 press fire", "0:Idle 1:'0 1' 1:Free");
}

TEST(a_value_may_be_named_like_a_keyword_and_each_cue_keeps_its_own) {
    scene played;
    scene_start(&played,
                in_block("VAR a = 1, b = 2\n"
                         "SUB go(speed, force)\n MOVE TO force, 0, 0 SPEED speed\nEND SUB\n"
                         "Idle: go(a * 6, 100)\n IF a = 5 THEN go(b, 0)"));
    scene_run(&played, 10, "");
    assert_near(stance_target_position(played.stage, played.targets[0]).x, 1, 1e-5);
    assert_int_equal(stance_chart_variable_count(stance_script_chart(played.script, 0)), 4);
    scene_end(&played);
}

TEST(a_blocks_sub_replaces_its_bases_and_the_scripts) {
    assert_string_equal(
        run_script("SUB cry : PRINT 1 : END SUB\nSUB bow : PRINT 2 : END SUB\n"
                   "STATE A ABSTRACT\n SUB cry : PRINT 3 : END SUB\n SUB nod : PRINT 4 : END SUB\n"
                   " Idle: cry : bow : nod\nENDSTATE\n"
                   "STATE B EXTENDS A\n SUB nod : PRINT 5 : END SUB\nENDSTATE",
                   1, ""),
        "0:Idle 0:'3' 0:'2' 0:'5'");
}

TEST(mistakes_with_subs_are_named) {
    assert_errors("SUB a\n b\nEND SUB\nSUB b\n a\nEND SUB\nIdle: a",
                  "6:2: a SUB cannot call itself: a calls b calls a");
    assert_errors("SUB a(n)\nEND SUB\nIdle: a(1, 2)\n a",
                  "4:7: the SUB a takes 1 value\n"
                  "5:2: the SUB a takes 1 value, in brackets");
    assert_errors("SUB a(n)\n n = 2\nEND SUB\nIdle: a(1)",
                  "3:2: a SUB cannot change a value that it was given; use a VAR");
    assert_errors("SUB a\n PRINT 1\nIdle: a", "2:1: this SUB has no END SUB");
    assert_errors("SUB a(n, N)\nEND SUB\nIdle: a(1, 2)",
                  "2:10: this SUB already has a value of that name");
    assert_errors("SUB a\nEND SUB\nSUB A\nEND SUB\nIdle:",
                  "4:5: there is already a SUB named \"a\", on line 2");
    assert_errors("Idle:\nEND SUB", "3:1: this ENDSUB has no SUB to end");
    assert_errors("SUB a\n WHEN AFTER 1 GOTO Idle\nEND SUB\nIdle: a",
                  "3:2: WHEN cannot be inside a SUB");
    assert_errors("SUB a(b, c, d, e, f, g, h, i)\nEND SUB\nIdle: a(1, 2, 3, 4, 5, 6, 7, 8)", "");
    assert_errors("SUB a(b, c, d, e, f, g, h, i, j)\nEND SUB\nIdle: a",
                  "2:31: a SUB takes at most 8 values");
}

static const char *messages_of_chain(const char *body, int depth) {
    char *text =
        repeated_text("", body, depth - 1,
                      test_format("SUB s%d\nEND SUB\nSTATE A\nIdle: s0\nENDSTATE", depth - 1));
    const char *messages = messages_of(text);
    free(text);
    return messages;
}

TEST(calls_that_nest_or_multiply_meet_their_limits) {
    assert_string_equal(messages_of_chain("SUB s%d\n s%d\nEND SUB\n", STANCE_MAX_SCRIPT_REUSE), "");
    assert_contains(messages_of_chain("SUB s%d\n s%d\nEND SUB\n", STANCE_MAX_SCRIPT_REUSE + 1),
                    "nested past the limit of 16");
    assert_contains(messages_of_chain("SUB s%1$d\n s%2$d\n s%2$d\n s%2$d\n s%2$d\nEND SUB\n", 16),
                    "those of a SUB count for each call");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sub_is_called_with_or_without_call_and_in_rules),
        cmocka_unit_test(a_value_is_worked_out_once_at_the_call),
        cmocka_unit_test(a_constant_stays_one_and_keeps_its_sign),
        cmocka_unit_test(labels_events_and_text_can_be_passed_on),
        cmocka_unit_test(a_block_can_be_passed_on_to_be_spawned_counted_or_sent_to),
        cmocka_unit_test(a_text_variable_and_a_found_target_are_passed_whole),
        cmocka_unit_test(a_tag_an_action_and_a_lock_can_be_passed_on),
        cmocka_unit_test(a_value_may_be_named_like_a_keyword_and_each_cue_keeps_its_own),
        cmocka_unit_test(a_blocks_sub_replaces_its_bases_and_the_scripts),
        cmocka_unit_test(mistakes_with_subs_are_named),
        cmocka_unit_test(calls_that_nest_or_multiply_meet_their_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
