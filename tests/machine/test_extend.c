#include "support/support.h"

#include <stance/inspect.h>
#include <stance/machine.h>

#define add_state(...) assert_ok(stance_chart_add_state(chart, &(stance_state_desc){__VA_ARGS__}))
#define add_rule(...) assert_ok(stance_chart_add_rule(chart, &(stance_rule_desc){__VA_ARGS__}))
#define add_variable(...)                                                                          \
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){__VA_ARGS__}))

static stance_result build_fighter(stance_chart *chart, void *data) {
    (void)data;
    add_variable(.name = "limit", .value = 5, .constant = true);
    add_variable(.name = "hp", .value = 20);
    add_state(.name = "Ready", .initial = true);
    add_state(.name = "Attack");
    add_state(.name = "Swing", .parent = "Attack");
    add_state(.name = "Dead");
    add_rule(.to = "Dead", .when = "hp < limit");
    add_rule(.to = "Attack", .event = "go");
    add_rule(.from = "Swing", .to = "Ready", .event = "stop");
    add_rule(.sources = STANCE_NAMES("Attack", "Ready"), .to = "Dead", .event = "die");
    assert_ok(stance_chart_add_guard(
        chart, &(stance_guard_desc){.state = "Attack", .name = "never", .when = "0"}));
    return stance_chart_add_lock(chart, &(stance_lock_desc){.state = "Attack/Swing"});
}

static const char *state_after(stance_chart *chart, const char *const *events) {
    stance_machine *machine = stance_machine_create(chart, NULL);
    assert_ok(stance_machine_start(machine));
    for (; events && *events; events++)
        stance_machine_send(machine, *events, NULL);
    assert_ok(stance_machine_update(machine, 0.1));
    const char *state = stance_machine_current(machine);
    stance_machine_destroy(machine);
    return state;
}

TEST(a_state_replaces_the_bases_with_all_that_is_said_of_it) {
    stance_chart *chart = stance_chart_create(NULL);
    add_state(.name = "Attack");
    assert_ok(stance_chart_extend(chart, build_fighter, NULL));
    add_rule(.from = "Attack", .to = "Ready", .event = "rest");
    assert_int_equal(stance_chart_state_count(chart), 3);
    assert_string_equal(state_after(chart, STANCE_NAMES("stop", "die")), "Attack");
    assert_string_equal(state_after(chart, STANCE_NAMES("rest", "die")), "Dead");
    stance_chart_destroy(chart);
}

TEST(the_base_uses_a_replaced_constant) {
    stance_chart *chart = stance_chart_create(NULL);
    add_variable(.name = "limit", .value = 50, .constant = true);
    assert_ok(stance_chart_extend(chart, build_fighter, NULL));
    assert_string_equal(state_after(chart, NULL), "Dead");
    stance_chart_destroy(chart);
}

static stance_result build_coward(stance_chart *chart, void *data) {
    assert_ok(stance_chart_extend(chart, build_fighter, data));
    add_state(.name = "Flee");
    return stance_chart_add_rule(chart, &(stance_rule_desc){.to = "Flee", .event = "go"});
}

TEST(the_rules_of_the_nearest_come_first) {
    stance_chart *chart = stance_chart_create(NULL);
    assert_ok(stance_chart_extend(chart, build_coward, NULL));
    assert_string_equal(state_after(chart, STANCE_NAMES("go")), "Flee");
    add_rule(.to = "Dead", .event = "go");
    assert_string_equal(state_after(chart, STANCE_NAMES("go")), "Dead");
    stance_chart_destroy(chart);
}

static stance_result extend_deeper(stance_chart *chart, void *left) {
    return --*(int *)left == 0 ? stance_chart_extend(chart, build_fighter, NULL)
                               : stance_chart_extend(chart, extend_deeper, left);
}

TEST(bases_have_a_limit) {
    for (int over = 0; over < 2; over++) {
        stance_chart *chart = stance_chart_create(NULL);
        int left = STANCE_MAX_BASES + over;
        assert_status(extend_deeper(chart, &left), over ? STANCE_TOO_LARGE : STANCE_OK);
        stance_chart_destroy(chart);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_state_replaces_the_bases_with_all_that_is_said_of_it),
        cmocka_unit_test(the_base_uses_a_replaced_constant),
        cmocka_unit_test(the_rules_of_the_nearest_come_first),
        cmocka_unit_test(bases_have_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
