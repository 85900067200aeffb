/* CHOOSE, COOLDOWN, GOING, COMING, QUEUE PHASE, BUFFER ... WHILE, OVERALL and FREEZE. */
#include "scene.h"

TEST(a_cooldown_counts_from_its_statement_and_even_force_waits) {
    assert_run("A: WHEN EVENT go GOTO B FORCE\n"
               "B: COOLDOWN 5 TICKS\n"
               "WHEN AFTER 2 TICKS GOTO A\n",
               7, "1 send go, 5 send go, 6 send go", "0:A 1:B 3:A 5:B!cooldown 6:B");
    assert_run("A: WHEN EVENT go GOTO B\n"
               "B: EXIT COOLDOWN 0.05\n"
               "WHEN AFTER 2 TICKS GOTO A\n",
               7, "1 send go, 5 send go, 6 send go", "0:A 1:B 3:A 5:B!cooldown 6:B");
}

TEST(choose_passes_over_closed_gates_and_goes_on_when_all_are) {
    assert_run("A: WHEN AFTER 1 TICKS DO CHOOSE B WEIGHT 1000, C, D(7) WEIGHT 0 : GOTO D(1)\n"
               "B: ENTER GUARD never ONLY IF FALSE\n"
               "C: COOLDOWN 1 : GOTO A\n"
               "D(n): PRINT n\n",
               3, "", "0:A 1:C 1:A 2:D 2:'1'");
}

TEST(choose_draws_in_proportion_to_the_weights) {
    scene played;
    scene_start(&played, in_block("VAR a, b, w = 3\nPick: UPDATE CHOOSE One WEIGHT w, Two\n"
                                  "One: a += 1 : GOTO Pick\nTwo: b += 1 : GOTO Pick"));
    for (int tick = 100; tick <= 4000; tick += 100) {
        scene_run(&played, tick, "");
        played.log[0] = '\0';
    }
    assert_near(scene_get(&played, "a") + scene_get(&played, "b"), 4000, 0);
    assert_near(scene_get(&played, "a"), 3000, 100);
    scene_end(&played);
}

TEST(choose_takes_32_labels) {
    char *most =
        repeated_text("STATE T\nB:\nA: CHOOSE B", ", B", STANCE_MAX_CHOICES - 1, "\nENDSTATE");
    char *more = repeated_text("STATE T\nB:\nA: CHOOSE B", ", B", STANCE_MAX_CHOICES, "\nENDSTATE");
    assert_string_equal(messages_of(most), "");
    assert_contains(messages_of(more), "CHOOSE takes at most 32 labels");
    free(most);
    free(more);
}

TEST(guards_ask_where_a_change_is_going_and_coming_from) {
    assert_run("WHEN EVENT b GOTO B\n"
               "WHEN EVENT c GOTO C\n"
               "A: EXIT GUARD only_c ONLY IF GOING(C)\n"
               "B: ENTER GUARD after_c ONLY IF COMING(C)\n"
               "PRINT COMING(C), COMING(A), GOING(B)\n"
               "UPDATE IF COMING(C) THEN PRINT \"wrong\"\n"
               "C:\n",
               4, "1 send b, 2 send c, 3 send b", "0:A 1:B!only_c 2:C 3:B 3:'1 0 1'");
}

TEST(the_queue_phase_puts_the_queue_after_the_update) {
    assert_run("QUEUE PHASE AFTER\n"
               "A: QUEUE B\n"
               "UPDATE PRINT \"update\"\n"
               "B:\n",
               2, "", "0:A 0:'update' 0:B");
    assert_run("A: QUEUE Phase\n"
               "Phase:\n",
               2, "", "0:A 0:Phase");
}

TEST(a_buffered_request_is_dropped_when_its_reason_goes) {
    assert_run("VAR stamina = 1\n"
               "WHEN PRESSED roll GOTO B BUFFER 1 WHILE stamina > 0\n"
               "A: LOCK FOR 4 TICKS\n"
               "B:\n",
               6, "1 press roll", "0:A 1:B!default 4:B");
    assert_run("VAR stamina = 1\n"
               "WHEN PRESSED roll GOTO B BUFFER 1 WHILE stamina > 0\n"
               "A: LOCK FOR 4 TICKS\n"
               "B:\n",
               6, "1 press roll, 2 set stamina 0, 3 set stamina 1", "0:A 1:B!default");
}

TEST(overall_timers_run_on_through_changes_of_state) {
    assert_run("WHEN EVERY 3 TICKS OVERALL DO PRINT \"beat\"\n"
               "WHEN AFTER 7 TICKS OVERALL GOTO C\n"
               "A: WHEN AFTER 2 TICKS GOTO B\n"
               "B: WHEN AFTER 2 TICKS GOTO A\n"
               "C: WHEN AFTER 1 TICKS GOTO A\n",
               10, "", "0:A 2:B 3:'beat' 4:A 6:'beat' 6:B 7:C 8:A 9:'beat'");
    assert_run("A: WHEN AFTER 4 TICKS GOTO B\n"
               "B: WHEN EVERY 0.05 OVERALL DO PRINT \"beat\"\n",
               10, "", "0:A 4:B 6:'beat' 9:'beat'");
}

TEST(a_nested_blocks_overall_time_starts_with_each_visit) {
    assert_run("Wait: WHEN AFTER 2 TICKS GOTO Fight\n"
               "Fight:\n"
               "STATE\n"
               "VAR limit = 3\n"
               "WHEN AFTER limit TICKS OVERALL GOTO Wait\n"
               "A: WHEN AFTER 2 TICKS GOTO B\n"
               "B:\n"
               "ENDSTATE\n",
               11, "",
               "0:Wait 2:Fight 2:Fight/A 4:Fight/B 5:Wait 7:Fight 7:Fight/A 9:Fight/B 10:Wait");
}

/* Everything after the freeze comes exactly that much later. */
TEST(a_freeze_holds_timers_buffers_delays_cooldowns_and_cues) {
    const char *body = "VAR v, stop\n"
                       "A: LOCK FOR 9 TICKS : TWEEN v TO 1 OVER 0.1 : SEND late AFTER 7 TICKS\n"
                       "COOLDOWN 11 TICKS\n"
                       "WHEN AFTER 2 TICKS DO FREEZE stop TICKS : QUEUE B FOR 8 TICKS\n"
                       "WHEN AFTER 5 TICKS DO PRINT \"ticks\"\n"
                       "WHEN DONE DO PRINT \"done\"\n"
                       "WHEN EVENT late DO PRINT \"late\"\n"
                       "WHEN AFTER 8 / 60 DO PRINT \"seconds\"\n"
                       "B: QUEUE A";
    assert_run(body, 12, "",
               "0:A 3:B!default 5:'ticks' 6:'done' 7:'late' 8:'seconds' 9:B 10:A!cooldown 11:A");
    assert_run(
        body, 32, "1 set stop 20",
        "0:A 23:B!default 25:'ticks' 26:'done' 27:'late' 28:'seconds' 29:B 30:A!cooldown 31:A");
}

TEST(a_freeze_loses_no_input) {
    assert_run("A: FREEZE 0.08\n"
               "WHEN PRESSED a DO PRINT \"pressed\"\n"
               "WHEN RELEASED a DO PRINT \"released\"\n"
               "WHEN EVENT hit DO PRINT \"hit\"\n",
               8, "1 press a, 2 release a, 3 send hit, 5 press a",
               "0:A 5:'pressed' 5:'released' 5:'hit' 5:'pressed'");
}

TEST(a_freeze_waits_through_a_pause_and_the_longer_of_two_stands) {
    scene played;
    scene_start(&played, in_block("A: WHEN AFTER 2 TICKS GOTO B\nB:"));
    scene_run(&played, 1, "");
    stance_machine *machine = stance_target_machine(played.stage, played.targets[0]);
    assert_ok(stance_machine_freeze(machine, 0, 4));
    assert_ok(stance_machine_freeze(machine, 0.02, 0));
    scene_run(&played, 2, "");
    assert_true(stance_machine_is_frozen(machine) && !stance_machine_is_paused(machine));
    assert_ok(stance_machine_set_paused(machine, true));
    scene_run(&played, 12, "");
    assert_true(stance_machine_is_paused(machine));
    assert_ok(stance_machine_set_paused(machine, false));
    scene_run(&played, 20, "");
    assert_false(stance_machine_is_frozen(machine));
    assert_string_equal(played.log, "0:A 16:B");
    scene_end(&played);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cooldown_counts_from_its_statement_and_even_force_waits),
        cmocka_unit_test(choose_passes_over_closed_gates_and_goes_on_when_all_are),
        cmocka_unit_test(choose_draws_in_proportion_to_the_weights),
        cmocka_unit_test(choose_takes_32_labels),
        cmocka_unit_test(guards_ask_where_a_change_is_going_and_coming_from),
        cmocka_unit_test(the_queue_phase_puts_the_queue_after_the_update),
        cmocka_unit_test(a_buffered_request_is_dropped_when_its_reason_goes),
        cmocka_unit_test(overall_timers_run_on_through_changes_of_state),
        cmocka_unit_test(a_nested_blocks_overall_time_starts_with_each_visit),
        cmocka_unit_test(a_freeze_holds_timers_buffers_delays_cooldowns_and_cues),
        cmocka_unit_test(a_freeze_loses_no_input),
        cmocka_unit_test(a_freeze_waits_through_a_pause_and_the_longer_of_two_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
