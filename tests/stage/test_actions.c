#include "support/support.h"

#include <stance/basic.h>

TEST(a_chart_lists_each_input_action_once_wherever_it_is_named) {
    const char *text = "STATE Hero\n"
                       "  VAR speed\n"
                       "  WHEN PRESSED jump OR RELEASED crouch GOTO Air\n"
                       "  Ground:\n"
                       "    WHEN RELEASED jump AND HELD aim GOTO Air\n"
                       "    WHEN EVENT noise GOTO Air\n"
                       "    LOCK wait UNTIL PRESSED skip\n"
                       "  Air:\n"
                       "    EXIT GUARD hovering ONLY IF NOT HELD hover\n"
                       "    UPDATE IF speed < 3 THEN speed = 1 + 2 * HELD sprint\n"
                       "    MOVE TO 1, 0, 0 SPEED 1 + HELD dash\n"
                       "ENDSTATE\n";
    stance_script *script = stance_script_load(text, strlen(text), NULL);
    assert_non_null(script);
    const stance_chart *chart = stance_script_chart(script, 0);
    const char *expected[] = {"jump", "crouch", "aim", "skip", "hover", "sprint", "dash"};
    const char *names[8] = {0};
    assert_int_equal(stance_chart_input_actions(chart, NULL, 0), 7);
    assert_int_equal(stance_chart_input_actions(chart, names, 2), 7);
    assert_null(names[2]);
    assert_int_equal(stance_chart_input_actions(chart, names, 8), 7);
    for (size_t i = 0; i < 7; i++)
        assert_string_equal(names[i], expected[i]);
    stance_script_destroy(script);
}

TEST(a_rule_on_any_press_names_no_action) {
    stance_chart *chart = stance_chart_create(NULL);
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Title"}));
    assert_ok(stance_chart_add_rule(
        chart, &(stance_rule_desc){.to = "Title", .events = STANCE_NAMES("pressed", "pressed.*")}));
    assert_int_equal(stance_chart_input_actions(chart, NULL, 0), 0);
    stance_chart_destroy(chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chart_lists_each_input_action_once_wherever_it_is_named),
        cmocka_unit_test(a_rule_on_any_press_names_no_action),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
