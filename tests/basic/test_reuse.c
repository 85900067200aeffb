/* ABSTRACT, EXTENDS and COUNT. */
#include "scene.h"

#include <stance/inspect.h>

#define BASE                                                                                       \
    "STATE Base ABSTRACT\n"                                                                        \
    "  CONST most = 10, half = most / 2\n"                                                         \
    "  VAR hp = most, mana = 3\n"                                                                  \
    "  WHEN EVENT hit GOTO Hurt\n"                                                                 \
    "  Ready:\n"                                                                                   \
    "  Hurt: PRINT \"base\", hp, half, mana\n"                                                     \
    "ENDSTATE\n"

#define assert_script(text, ticks, steps, log)                                                     \
    assert_string_equal(run_script(text, ticks, steps), log)
#define assert_messages(text, messages) assert_string_equal(messages_of(text), messages)

TEST(a_block_with_no_labels_starts_in_its_bases_first) {
    assert_script(BASE "STATE Hero EXTENDS Base\nENDSTATE", 3, "1 send hit",
                  "0:Ready 1:Hurt 1:'base 10 5 3'");
}

TEST(a_block_starts_in_its_own_first_label_and_may_come_before_its_base) {
    assert_script("STATE Hero EXTENDS base\n Spawn: WHEN AFTER 1 TICK GOTO Ready\nENDSTATE\n" BASE,
                  3, "", "0:Spawn 1:Ready");
}

TEST(own_any_state_rules_come_first) {
    assert_script(BASE
                  "STATE Hero EXTENDS Base\n WHEN EVENT hit GOTO Block\n Ready:\n Block:\nENDSTATE",
                  3, "1 send hit", "0:Ready 1:Block");
}

TEST(a_label_of_the_same_name_replaces_the_old_one_whole) {
    assert_script(BASE "STATE Hero EXTENDS Base\n Ready:\n HURT: PRINT \"own\"\nENDSTATE", 3,
                  "1 send hit", "0:Ready 1:HURT 1:'own'");
}

TEST(a_replaced_constant_changes_what_the_base_made_from_it) {
    assert_script(BASE "STATE Hero EXTENDS Base\n CONST level = 4, most = level * 10\n"
                       " VAR mana = half + 1\nENDSTATE",
                  3, "1 send hit", "0:Ready 1:Hurt 1:'base 40 20 21'");
}

TEST(statements_before_the_labels_run_from_the_furthest_base_on) {
    assert_script("STATE A ABSTRACT\n PRINT 1\n UPDATE PRINT 4\n One:\n  STATE\n  Inner:\n  "
                  "ENDSTATE\nENDSTATE\n"
                  "STATE B EXTENDS A ABSTRACT\n PRINT 2\nENDSTATE\n"
                  "STATE C EXTENDS B\n PRINT 3\n UPDATE PRINT 5\nENDSTATE",
                  1, "", "0:'1' 0:'2' 0:'3' 0:One 0:One/Inner 0:'4' 0:'5'");
}

TEST(declarations_are_inherited_unless_replaced_and_each_chart_has_its_own) {
    scene played;
    scene_start(&played,
                "STATE A\n TAG foe\n SHAPE SPHERE 1\n CLIP Hit LENGTH 1\n CLIP Run LENGTH 2\n"
                " MARKER step IN Run AT 1\n MARKER step IN Hit AT 0.5\n Idle:\nENDSTATE\n"
                "STATE B EXTENDS A\n SHAPE SPHERE 2\n CLIP Hit LENGTH 3\n"
                " MARKER step IN Hit AT 2.5\nENDSTATE");
    for (size_t i = 0; i < 2; i++) {
        stance_target_defaults defaults =
            stance_chart_target_defaults(stance_script_chart(played.script, i));
        int hit = stance_rig_find_clip(defaults.rig, "Hit");
        assert_string_equal(defaults.tag, "foe");
        assert_near(defaults.shape.radius, i ? 2 : 1, 0);
        assert_int_equal(stance_rig_clip(defaults.rig, hit).marker_count, 1);
        assert_near(stance_rig_marker(defaults.rig, hit, 0).time, i ? 2.5 : 0.5, 0);
        assert_int_equal(
            stance_rig_clip(defaults.rig, stance_rig_find_clip(defaults.rig, "Run")).marker_count,
            1);
    }
    scene_end(&played);
}

TEST(mistakes_in_extending_are_named) {
    assert_messages(BASE "STATE Hero EXTENDS Bsae\nENDSTATE",
                    "8:20: no block named \"Bsae\" to extend; did you mean \"Base\"?");
    assert_messages("STATE A EXTENDS B\nENDSTATE\nSTATE B EXTENDS A\nENDSTATE",
                    "1:17: EXTENDS goes in a circle: A extends B extends A");
    assert_messages("STATE A EXTENDS A\nENDSTATE", "1:17: EXTENDS goes in a circle: A extends A");
    assert_messages("STATE A ABSTRACT\n One: GOTO Gone\nENDSTATE\nSTATE B EXTENDS A\nENDSTATE",
                    "2:12: no state named \"Gone\"; did you mean \"One\"? (in B)");
    assert_contains(messages_of(BASE), "no STATE block that is not ABSTRACT");
    assert_errors("One:\n STATE Inner EXTENDS Test\n Two:\n ENDSTATE",
                  "3:14: EXTENDS is only for a top-level block");
    assert_contains(messages_of(BASE "STATE B EXTENDS Base\n VAR hp, hp\nENDSTATE"), "9:10: ");
}

TEST(a_line_of_bases_has_a_limit) {
    for (int over = 0; over < 2; over++) {
        int depth = STANCE_MAX_SCRIPT_REUSE + over;
        char *text = repeated_text("", "STATE B%d EXTENDS B%d\nENDSTATE\n", depth,
                                   test_format("STATE B%d\nIdle:\nENDSTATE", depth));
        assert_string_equal(
            messages_of(text),
            over ? "1:18: B0 extends more than the limit of 16 blocks, one after another" : "");
        free(text);
    }
}

TEST(the_new_words_are_not_reserved) {
    assert_script("STATE Abstract\n VAR count, include, sub, extends\n"
                  " Sub: count = 1 : include = 2\n sub = 3\n PRINT count + include + sub\nENDSTATE",
                  1, "", "0:Sub 0:'6'");
}

TEST(a_script_is_spawned_by_its_counts_and_linked) {
    const char *text = "STATE Hero\n Idle:\nENDSTATE\n"
                       "STATE Imp\n COUNT 3\n Idle: SEND boo TO Hero\nENDSTATE\n"
                       "STATE Stone\n COUNT 0\n Fly:\nENDSTATE\nSTATE Rock EXTENDS Stone\nENDSTATE";
    stance_script *script = stance_script_load(text, strlen(text), NULL);
    stance_stage *stage = stance_stage_create(NULL);
    assert_ok(stance_script_spawn(script, stage));
    assert_int_equal(stance_stage_targets(stage, NULL, NULL, 0), 4);
    stance_machine *imp = stance_target_machine(stage, stance_stage_find(stage, "Imp#3"));
    assert_near(stance_machine_get(imp, "Hero"), stance_stage_find(stage, "Hero"), 0);
    assert_status(stance_stage_populate(stage, stance_script_chart(script, 1), 2000000),
                  STANCE_TOO_LARGE);
    stance_stage_destroy(stage);
    stance_script_destroy(script);
    assert_errors("COUNT 1.5\nIdle:", "2:7: the count must be a whole number from 0 to 4000000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_with_no_labels_starts_in_its_bases_first),
        cmocka_unit_test(a_block_starts_in_its_own_first_label_and_may_come_before_its_base),
        cmocka_unit_test(own_any_state_rules_come_first),
        cmocka_unit_test(a_label_of_the_same_name_replaces_the_old_one_whole),
        cmocka_unit_test(a_replaced_constant_changes_what_the_base_made_from_it),
        cmocka_unit_test(statements_before_the_labels_run_from_the_furthest_base_on),
        cmocka_unit_test(declarations_are_inherited_unless_replaced_and_each_chart_has_its_own),
        cmocka_unit_test(mistakes_in_extending_are_named),
        cmocka_unit_test(a_line_of_bases_has_a_limit),
        cmocka_unit_test(the_new_words_are_not_reserved),
        cmocka_unit_test(a_script_is_spawned_by_its_counts_and_linked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
