/* Values on events and labels, broadcasts, spawns, and times that are expressions. */
#include "scene.h"

TEST(a_rule_names_the_values_of_its_event) {
    assert_run("A: SEND hit(3, -1.5, 2 * 4, 16777217)\n"
               "WHEN EVENT hit(a, b, c, d) AND a > 5 DO PRINT \"wrong\"\n"
               "WHEN EVENT hit(a, b, c, d) DO PRINT a, b, c, d\n",
               2, "1 send hit", "0:A 0:'3 -1.5 8 16777217' 1:'0 0 0 0'");
}

TEST(a_value_hides_a_variable_only_in_its_own_rule) {
    assert_run("VAR n = 7\n"
               "A: SEND hit(1) : SEND miss(2)\n"
               "WHEN EVENT hit(N) DO PRINT N\n"
               "WHEN EVENT miss DO PRINT n\n",
               1, "", "0:A 0:'1' 0:'7'");
}

TEST(a_label_takes_values_through_goto_gosub_and_queue) {
    assert_run("VAR n = 1\n"
               "A: GOTO B(n + 1, 5)\n"
               "B(p, q): PRINT p, q\n"
               "WHEN AFTER 1 TICKS AND n = 1 GOSUB C(p * q)\n"
               "C(p): PRINT p : n = 2 : QUEUE D(n) : n = 3\n"
               "D(p): PRINT p : RETURN\n",
               4, "", "0:A 0:B 0:'2 5' 1:C 1:'10' 2:D 2:'2' 2:B 2:'2 5'");
}

TEST(a_rules_values_follow_its_do_or_else_come_before_the_exit) {
    assert_run("VAR n = 1\n"
               "A: EXIT n = 0\n"
               "WHEN AFTER 3 TICKS GOTO B(TICKS + n)\n"
               "B(p): PRINT p\n"
               "WHEN AFTER 1 TICKS DO n = p + 10 GOTO C(n)\n"
               "C(p): PRINT p\n",
               5, "", "0:A 3:B 3:'4' 4:C 4:'14'");
}

TEST(a_buffered_rule_keeps_its_values) {
    assert_run("VAR n = 1\n"
               "WHEN EVENT hit(amount) GOTO B(amount + n) BUFFER\n"
               "A: LOCK FOR 3 TICKS : SEND hit(10)\n"
               "UPDATE n += 1\n"
               "B(p): PRINT p\n",
               5, "", "0:A 0:B!default 3:B 3:'11'");
}

TEST(an_enter_guard_and_a_cue_read_the_labels_values) {
    assert_run("VAR v\n"
               "A: GOTO B(1) : GOTO B(6)\n"
               "B(p): ENTER GUARD big ONLY IF p > 5\n"
               "TWEEN v TO p OVER 1 TICKS\n"
               "WHEN DONE DO PRINT v\n",
               3, "", "0:A 0:B!big 0:B 1:'6'");
}

TEST(mistakes_with_values_are_named) {
    assert_errors("A: GOTO B\n"
                  "B(p):\n",
                  "2:9: \"B\" takes 1 value, and is given 0");
    assert_errors("A: GOTO A(1)\n", "2:9: \"A\" takes 0 values, and is given 1");
    assert_errors("A: SEND e(1, 2, 3, 4, 5)\n", "2:23: an event or a label takes at most 4 values");
    assert_errors("A: WHEN EVENT e(a, a) DO STOP\n", "2:16: two values are named \"a\"");
    assert_errors("A(p): p = 1\n",
                  "2:7: the value of an event or a label cannot be changed; use a VAR");
    assert_errors("A: WHEN EVENT e(amount) DO STOP\n"
                  "PRINT amount\n",
                  "3:7: no variable named \"amount\"");
    assert_errors("A: SPAWN Tset\n",
                  "2:10: no block named \"Tset\" that can be spawned; did you mean \"Test\"?");
    assert_errors("VAR hp\n"
                  "A: SPAWN Test WITH speed = 1\n",
                  "3:20: in \"Test\": no variable named \"speed\"");
}

TEST(an_interval_is_read_as_each_wait_begins) {
    assert_run("VAR gap = 1\n"
               "A: WHEN EVERY gap TICKS DO PRINT gap : gap += 1\n",
               12, "", "0:A 1:'1' 2:'2' 4:'3' 7:'4' 11:'5'");
    assert_run("VAR gap\n"
               "A: WHEN EVERY gap DO PRINT \"x\"\n",
               3, "", "0:A 0:'x' 1:'x' 2:'x'");
}

TEST(a_delay_may_be_an_expression) {
    assert_run("VAR wait = 0.0625\n"
               "A: SEND late(4) AFTER wait * 2 : SEND soon AFTER wait * 32 TICKS\n"
               "WHEN EVENT late(n) DO PRINT n\n"
               "WHEN EVENT soon DO PRINT \"soon\"\n",
               10, "", "0:A 2:'soon' 8:'4'");
}

TEST(a_broadcast_reaches_the_others_by_tag_and_distance) {
    assert_string_equal(
        run_script(
            "STATE Bell\n"
            "A: SEND ring(1) TO ALL : SEND ring(2) TO ALL near : SEND ring(3) TO ALL WITHIN 5\n"
            "SEND ring(4) TO ALL Far WITHIN 5\n"
            "WHEN EVENT ring DO PRINT \"itself\"\n"
            "ENDSTATE\n"
            "STATE Near\n"
            "POSITION 3, 4, 0\n"
            "N: WHEN EVENT ring(n) DO PRINT \"near\", n, OTHER\n"
            "ENDSTATE\n"
            "STATE Far\n"
            "POSITION 3, 4, 0.1\n"
            "F: WHEN EVENT ring(n) DO PRINT \"far\", n\n"
            "ENDSTATE\n",
            3, ""),
        "0:A 0:N 0:F 1:'near 1 1' 1:'near 2 1' 1:'near 3 1' 1:'far 1'");
}

TEST(a_spawn_sets_a_place_variables_and_links) {
    assert_string_equal(
        run_script("STATE Archer\n"
                   "A: SPAWN Arrow AT 1, 2, 3 FACING 0.5 WITH power = 4, owner = SELF\n"
                   "ENDSTATE\n"
                   "STATE Arrow\n"
                   "VAR power, owner AS TARGET\n"
                   "Fly: PRINT X, Y, Z, YAW, power, owner, Archer\n"
                   "ENDSTATE\n",
                   2, ""),
        "0:A 0:Fly 0:'0 0 0 0 0 0 1' 1:Fly 1:'1 2 3 0.5 4 1 1'");
}

TEST(a_broadcast_storm_is_one_fault_a_tick) {
    scene played;
    scene_start(&played, in_block("A: WHEN EVENT ping DO SEND ping TO ALL"));
    for (int i = 0; i < 9; i++)
        assert_true(stance_stage_spawn(played.stage, stance_script_chart(played.script, 0), NULL));
    assert_ok(stance_stage_broadcast(played.stage, "ping", NULL, NULL));
    scene_run(&played, 2, "");
    assert_int_equal(played.faults.count, 0);
    scene_run(&played, 5, "");
    assert_int_equal(played.faults.count, 3);
    assert_contains(played.faults.message, "a broadcast storm: \"ping\"");
    played.faults.count = 0;
    scene_end(&played);
}

static void run_unobserved(const char *body, int targets, int ticks, test_faults *faults,
                           size_t *count) {
    const char *text = in_block(body);
    stance_script *script = stance_script_load(text, strlen(text), NULL);
    stance_stage *stage =
        stance_stage_create(&(stance_stage_desc){.on_fault = test_on_fault, .fault_data = faults});
    for (int i = 0; i < targets; i++)
        assert_true(stance_stage_spawn(stage, stance_script_chart(script, 0), NULL));
    for (int i = 0; i < ticks; i++)
        assert_ok(stance_stage_tick(stage));
    *count = stance_stage_targets(stage, NULL, NULL, 0);
    stance_stage_destroy(stage);
    stance_script_destroy(script);
}

TEST(broadcasts_deliver_up_to_their_limit_in_a_tick) {
    const char *body = "A: IF SELF <= 50 THEN SEND ping TO ALL\nWHEN EVENT ping GOTO B\nB:";
    test_faults faults = {0};
    size_t count;
    run_unobserved(body, STANCE_MAX_BROADCAST / 50 + 1, 2, &faults, &count);
    assert_int_equal(faults.count, 0);
    run_unobserved(body, STANCE_MAX_BROADCAST / 50 + 2, 2, &faults, &count);
    assert_int_equal(faults.count, 1);
    assert_contains(faults.message, "past the limit of 1000000 events");
}

TEST(spawning_without_end_stops_at_the_limit) {
    test_faults faults = {0};
    size_t count;
    run_unobserved("A: SPAWN Test", STANCE_MAX_SPAWNED / 2, 1, &faults, &count);
    assert_int_equal(faults.count, 0);
    assert_int_equal(count, STANCE_MAX_SPAWNED);
    run_unobserved("A: SPAWN Test : SPAWN Test", 1, 20, &faults, &count);
    assert_int_equal(count, STANCE_MAX_SPAWNED);
    assert_contains(faults.message,
                    "cannot spawn another \"Test\": the stage has the limit of 100000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_names_the_values_of_its_event),
        cmocka_unit_test(a_value_hides_a_variable_only_in_its_own_rule),
        cmocka_unit_test(a_label_takes_values_through_goto_gosub_and_queue),
        cmocka_unit_test(a_rules_values_follow_its_do_or_else_come_before_the_exit),
        cmocka_unit_test(a_buffered_rule_keeps_its_values),
        cmocka_unit_test(an_enter_guard_and_a_cue_read_the_labels_values),
        cmocka_unit_test(mistakes_with_values_are_named),
        cmocka_unit_test(an_interval_is_read_as_each_wait_begins),
        cmocka_unit_test(a_delay_may_be_an_expression),
        cmocka_unit_test(a_broadcast_reaches_the_others_by_tag_and_distance),
        cmocka_unit_test(a_spawn_sets_a_place_variables_and_links),
        cmocka_unit_test(a_broadcast_storm_is_one_fault_a_tick),
        cmocka_unit_test(broadcasts_deliver_up_to_their_limit_in_a_tick),
        cmocka_unit_test(spawning_without_end_stops_at_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
