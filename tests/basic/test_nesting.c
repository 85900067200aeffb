#include "scene.h"

TEST(one_block_puts_its_labels_under_the_label_and_shares_the_variables) {
    assert_run("VAR n\nCombat: n = 1\nSTATE Fight\nVAR m = 2\nIdle: WHEN n + m = 3 GOTO Swing\n"
               "Swing:\nENDSTATE\nWHEN AFTER 2 TICKS GOTO Rest\nRest: PRINT m",
               3, "", "0:Combat 0:Combat/Idle 0:Combat/Swing 2:Rest 2:'2'");
}

TEST(several_blocks_run_in_parallel) {
    assert_run(
        "Up:\nSTATE Legs\nStand: WHEN EVENT go GOTO Run\nRun:\nEND STATE\n"
        "STATE Arms\nRest: WHEN IN(Run) GOTO Pump\nPump:\nENDSTATE Arms",
        3, "1 send go",
        "0:Up 0:Up/Legs 0:Up/Legs/Stand 0:Up/Arms 0:Up/Arms/Rest 1:Up/Legs/Run 1:Up/Arms/Pump");
}

TEST(a_nested_block_has_its_own_any_state_rules_and_statements) {
    assert_run("P:\nSTATE\nPRINT \"in\"\nEXIT PRINT \"out\"\nWHEN EVENT hit GOTO Hurt\nA:\n"
               "Hurt: WHEN EVENT flee GOTO Q\nENDSTATE\nQ:",
               4, "1 send hit, 2 send flee, 3 send hit", "0:P 0:'in' 0:P/A 1:P/Hurt 2:'out' 2:Q");
}

TEST(done_fires_when_the_block_under_a_label_reaches_its_final_label) {
    assert_run("Job:\nWHEN DONE GOTO Home\nSTATE Steps\nA: WHEN AFTER 2 TICKS GOTO Over\n"
               "Over: FINAL\nENDSTATE\nHome:",
               4, "", "0:Job 0:Job/A 2:Job/Over 2:Home");
}

static const char *comes_back_to(const char *memory) {
    const char *log =
        run_script(in_block(test_format(
                       "Play: WHEN EVENT away GOTO Menu\nSTATE Game %s\nA: WHEN EVENT a GOTO B\n"
                       "B:\nSTATE Inner\nC: WHEN EVENT a GOTO D\nD:\nENDSTATE\nENDSTATE\n"
                       "Menu: WHEN EVENT back GOTO Play",
                       memory)),
                   5, "1 send a, 2 send a, 3 send away, 4 send back");
    return strrchr(log, ':') + 1;
}

TEST(a_block_remembers_nothing_its_label_or_everything) {
    assert_string_equal(comes_back_to(""), "Play/A");
    assert_string_equal(comes_back_to("REMEMBER"), "Play/B/C");
    assert_string_equal(comes_back_to("remember deep"), "Play/B/D");
}

TEST(each_parallel_block_remembers_for_itself) {
    assert_run("P: WHEN EVENT again GOTO P REENTER\nSTATE L REMEMBER\nA: WHEN EVENT go GOTO B\nB:\n"
               "ENDSTATE\nSTATE R\nA: WHEN EVENT go GOTO B\nB:\nENDSTATE",
               3, "1 send go, 2 send again",
               "0:P 0:P/L 0:P/L/A 0:P/R 0:P/R/A 1:P/L/B 1:P/R/B 2:P 2:P/L 2:P/L/B 2:P/R 2:P/R/A");
}

TEST(a_label_is_looked_up_in_its_block_then_outward_then_anywhere) {
    const char *script =
        in_block("Combat: WHEN EVENT own GOTO Idle\nWHEN EVENT ask DO PRINT IN(Idle)\n"
                 "WHEN EVENT path GOTO Combat/Swing\nSTATE Fight\n"
                 "Idle: WHEN EVENT out GOTO Rest\nWHEN EVENT far GOTO Dream\n"
                 "Swing: WHEN EVENT inner GOTO Idle\nENDSTATE\n"
                 "Idle:\nRest:\nSTATE Sleep\nDoze:\nDream:\nENDSTATE");
    const size_t opening = strlen("0:Combat 0:Combat/Idle ");
    assert_string_equal(run_script(script, 2, "1 send own") + opening, "1:Idle");
    assert_string_equal(run_script(script, 2, "1 send ask") + opening, "1:'0'");
    assert_string_equal(run_script(script, 2, "1 send out") + opening, "1:Rest 1:Rest/Doze");
    assert_string_equal(run_script(script, 2, "1 send far") + opening, "1:Rest 1:Rest/Dream");
    assert_string_equal(run_script(script, 2, "1 send path, 1 send inner") + opening,
                        "1:Combat/Swing 1:Combat/Idle");
}

TEST(a_label_that_several_other_blocks_have_is_refused_with_them) {
    assert_errors("A: GOTO Idle\nB:\nSTATE\nIdle:\nENDSTATE\nC:\nSTATE\nIdle:\nENDSTATE",
                  "2:9: several states are named \"Idle\"; use one of \"B/Idle\", \"C/Idle\"");
}

TEST(blocks_are_checked_for_their_shape) {
    assert_errors("STATE Inner\nA:\nENDSTATE\nB:",
                  "2:1: a STATE block inside another goes under a label");
    assert_errors("A:\nSTATE Empty\nENDSTATE",
                  "3:1: this block has no states; give it a label, such as Idle:");
    assert_errors("A:\nSTATE L\nB:\nENDSTATE\nSTATE\nC:\nENDSTATE\nSTATE L\nD:\nENDSTATE",
                  "6:1: blocks that run side by side each need a name\n"
                  "9:1: there is already a block named \"L\" here, on line 3");
    assert_string_equal(messages_of("STATE P REMEMBER\nA:\nA:\nENDSTATE\nENDSTATE\nSTATE P\nB:"),
                        "1:9: only a block under a label can REMEMBER\n"
                        "3:1: there is already a label named \"A\" here, on line 2\n"
                        "5:1: this ENDSTATE has no STATE\n"
                        "6:1: STATE P has no ENDSTATE\n"
                        "6:7: there is already a block named \"P\", on line 1");
    assert_string_equal(messages_of("' nothing\n"), "1:1: the script has no STATE block");
    assert_string_equal(
        messages_of("SATE P\nA:\nPRINT 1\nENDSTATE"),
        "1:1: expected STATE and a name, since only CONST, SHARED, SUB and INCLUDE can be "
        "outside a block, but "
        "found \"SATE\"; did you mean \"STATE\"?");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_block_puts_its_labels_under_the_label_and_shares_the_variables),
        cmocka_unit_test(several_blocks_run_in_parallel),
        cmocka_unit_test(a_nested_block_has_its_own_any_state_rules_and_statements),
        cmocka_unit_test(done_fires_when_the_block_under_a_label_reaches_its_final_label),
        cmocka_unit_test(a_block_remembers_nothing_its_label_or_everything),
        cmocka_unit_test(each_parallel_block_remembers_for_itself),
        cmocka_unit_test(a_label_is_looked_up_in_its_block_then_outward_then_anywhere),
        cmocka_unit_test(a_label_that_several_other_blocks_have_is_refused_with_them),
        cmocka_unit_test(blocks_are_checked_for_their_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
