/* The words for blows, as scripts use them. */
#include "scene.h"

#include <stance/strike.h>

TEST(a_rule_may_name_its_boxes_in_any_case_and_from_above_their_lines) {
    assert_string_equal(
        run_script(
            "STATE Boxer\n MODEL \"figure\"\n"
            " WHEN STRIKE FIST ON Head DO PRINT \"head\"\n"
            " WHEN STRIKE Fist DO PRINT \"other\"\n"
            " WINDOW swing IN Punch FROM FRAME 9 TO 0.35\n"
            " Jab: PLAY Punch : HITBOX fist SPHERE 0.1 ON RightHand DURING Swing AGAINST tall, "
            "WALL\n"
            "  WHEN DURING(SWING) AND TIME > 0.32 DO PRINT \"last\"\n"
            "ENDSTATE\n"
            "STATE Tall\n POSITION 0, 0, 1\n HURTBOX head SPHERE 0.3 AT 0, 1.4, 0\n A:\nENDSTATE\n"
            "STATE Friend\n POSITION 0, 0, 1\n HURTBOX head CAPSULE 1 TO 0, 2, 0\n B:\nENDSTATE\n"
            "STATE Wall\n POSITION 0, 1, 1\n SHAPE BOX 2, 2, 0.1 PASSIVE\n C:\nENDSTATE\n",
            40, ""),
        "0:Jab 0:A 0:B 0:C 13:'head' 14:'other' 20:'last'");
}

TEST(a_capsules_ends_are_joints_or_points) {
    scene played;
    scene_start(&played, in_block("MODEL \"figure\"\nCONST L = 0.5\n"
                                  "HURTBOX a CAPSULE 0.1 FROM Hips AT 0, 0, 1 TO Head\n"
                                  "HURTBOX b CAPSULE RADIUS 0.1 ON Head FROM L, 0, 0 TO (0, 2, 0)\n"
                                  "HURTBOX c SPHERE 1 : HURTBOX c OFF\nA:"));
    stance_box boxes[3];
    assert_int_equal(stance_chart_boxes(stance_script_chart(played.script, 0), boxes, 3), 2);
    assert_string_equal(test_format("%s %g %s %g", boxes[0].joint, boxes[0].offset.z,
                                    boxes[0].end_joint, boxes[0].end_offset.z),
                        "Hips 1 Head 0");
    assert_string_equal(test_format("%s %g %s %g", boxes[1].joint, boxes[1].offset.x,
                                    boxes[1].end_joint, boxes[1].end_offset.y),
                        "Head 0.5 Head 2");
    scene_end(&played);
}

TEST(the_new_words_are_not_reserved) {
    assert_run(
        "VAR window = 1, hitbox, strike = 2, during = 3\n"
        "Strike: hitbox = window + during\n WHEN strike > 1 AND hitbox = 4 GOTO Hurtbox\nHurtbox:",
        2, "", "0:Strike 0:Hurtbox");
}

TEST(a_mistake_in_a_box_or_a_window_says_where_and_what) {
    assert_errors(
        "MODEL \"figure\"\nWINDOW swing IN Punch FROM 0.1 TO 0.3\n"
        "HITBOX fist SPHERE 0.1 ON RigthHand\nHITBOX foot SPHERE 0.1 DURING swng\n"
        "HITBOX SPHERE 1\nHURTBOX body CAPSULE 0.2 FROM Hips\nHURTBOX skin SPHERE 0 \n"
        "HURTBOX hide SPHERE 1 AGAINST Rat\nA: WHEN STRIKE fsit GOTO A\nWHEN DURING(parry) GOTO A",
        "4:27: no joint named \"RigthHand\"; did you mean \"RightHand\"?\n"
        "5:31: no clip has a window named \"swng\"; did you mean \"swing\"?\n"
        "6:8: expected a name for the box, but found \"SPHERE\"\n"
        "7:35: expected TO and the capsule's other end\n"
        "8:21: the radius must be above zero\n"
        "9:23: AGAINST is for a HITBOX\n"
        "10:16: no hitbox named \"fsit\"; did you mean \"fist\"?\n"
        "11:13: no clip has a window named \"parry\"; add it with a line such as WINDOW parry IN "
        "\"clip\" FROM 0.1 TO 0.3");
    assert_errors("CLIP Punch LENGTH 1\nWINDOW a IN Punch FROM 0.5 TO 0.5\nWINDOW b IN Punch TO "
                  "2\nWINDOW c FROM 0\nA:",
                  "3:8: the window must end after it begins\n"
                  "4:8: window \"b\" ends at 2 s, past the end of clip \"Punch\" at 1 s\n"
                  "5:16: expected IN and a clip");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_may_name_its_boxes_in_any_case_and_from_above_their_lines),
        cmocka_unit_test(a_capsules_ends_are_joints_or_points),
        cmocka_unit_test(the_new_words_are_not_reserved),
        cmocka_unit_test(a_mistake_in_a_box_or_a_window_says_where_and_what),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
