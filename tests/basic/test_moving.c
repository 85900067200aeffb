/* TURN, MOVE AWAY FROM, KNOCKBACK, SLIDE, ACCUMULATE and LOST. */
#include "scene.h"

#define REPORT "\nWHEN DONE DO PRINT ROUND(X * 10), ROUND(Z * 10), ROUND(YAW * 10)"

/* The block Test, beside a Post at 1, 0, 0. */
static const char *run_beside_post(const char *body, int ticks) {
    return run_script(
        test_format("%s\nSTATE Post\nPOSITION 1, 0, 0\nP: WHEN AFTER 2 DO REMOVE\nENDSTATE",
                    in_block(body)),
        ticks, "");
}

TEST(turn_goes_to_a_heading_or_toward_a_target) {
    assert_run("A: TURN TO -1 SPEED 2" REPORT, 40, "", "0:A 30:'0 0 -10'");
    assert_run("A: TURN TO 1 THEN TURN TO YAW + 1 AT 60" REPORT, 9, "", "0:A 2:'0 0 20'");
    assert_contains(run_beside_post("A: TURN TOWARD Post SPEED PI" REPORT, 40), "30:'0 0 16'");
    assert_run("A: TURN TO 3 SPEED 1\nWHEN AFTER 1 DO CANCEL TURN" REPORT, 70, "",
               "0:A 61:'0 0 10'");
}

TEST(move_away_flees_a_target_or_a_point) {
    assert_contains(run_beside_post("A: MOVE AWAY FROM Post SPEED 2 WITHIN 3" REPORT, 70),
                    "60:'-20 0 0'");
    assert_run("A: MOVE AWAY FROM 0, 0, MIN(1, 2) SPEED 2 WITHIN 2" REPORT, 40, "",
               "0:A 30:'0 -10 0'");
}

TEST(knockback_takes_a_target_a_distance_or_an_offset) {
    assert_contains(run_beside_post("A: KNOCKBACK FROM Post BY 2 OVER 0.5" REPORT, 40),
                    "30:'-20 0 0'");
    assert_run("A: KNOCKBACK BY MAX(1, 2) : PRINT 1, 2" REPORT, 20, "", "0:A 0:'1 2' 15:'0 -20 0'");
    assert_run("A: KNOCKBACK BY (1, 0, 2) OVER 0" REPORT, 9, "", "0:A 1:'10 20 0'");
    assert_run("A: KNOCKBACK BY 1, 0, 0 : CANCEL KNOCKBACK" REPORT, 9, "", "0:A 1:'0 0 0'");
}

TEST(a_tween_accumulates_only_when_told) {
    assert_run("A: TWEEN X BY 1 OVER 5 TICKS REPEAT 2" REPORT, 20, "", "0:A 15:'10 0 0'");
    assert_run("A: TWEEN X BY 1 OVER 5 TICKS REPEAT 2 ACCUMULATE" REPORT, 20, "",
               "0:A 15:'30 0 0'");
}

TEST(slide_is_drawn_between_ticks) {
    scene played;
    scene_start(&played, in_block("A: UPDATE SLIDE X + 1, Y, Z"));
    scene_run(&played, 2, "");
    assert_near(stance_target_placement(played.stage, played.targets[0], 0.5).position.x, 1.5, 0);
    scene_end(&played);
}

TEST(lost_comes_before_done) {
    assert_contains(
        run_beside_post("A: MOVE TOWARD Post SPEED 0.1\nWHEN DONE GOTO B\nWHEN LOST GOTO C\nB:\nC:",
                        130),
        ":C");
}

TEST(the_words_are_not_reserved) {
    assert_run(
        "VAR turn, slide, knockback, away = 2, lost = 1, accumulate\n"
        "A: turn = 1 : slide += 2 : MOVE TO away, 0, 0 SPEED away\nWHEN LOST GOTO Turn\nTurn:",
        3, "", "0:A 0:Turn");
}

TEST(mistakes_are_named) {
    assert_contains(messages_of(in_block("A: TURN SPEED 2")), "TO and a heading");
    assert_contains(messages_of(in_block("A: MOVE AWAY 1 SPEED 2")), "FROM");
    assert_contains(messages_of(in_block("A: KNOCKBACK FROM 2")), "BY and a distance");
    assert_contains(messages_of(in_block("A: KNOCKBACK FROM 2 BY 1, 2, 3")), "BY one distance");
    assert_contains(messages_of(in_block("A: TWEEN X TO 1 OVER 1 ACCUMULATE")), "needs BY");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turn_goes_to_a_heading_or_toward_a_target),
        cmocka_unit_test(move_away_flees_a_target_or_a_point),
        cmocka_unit_test(knockback_takes_a_target_a_distance_or_an_offset),
        cmocka_unit_test(a_tween_accumulates_only_when_told),
        cmocka_unit_test(slide_is_drawn_between_ticks),
        cmocka_unit_test(lost_comes_before_done),
        cmocka_unit_test(the_words_are_not_reserved),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
