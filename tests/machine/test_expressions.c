#include "fixture.h"

#include <math.h>

static double add_up(stance_machine *machine, const stance_argument *arguments, size_t count,
                     void *data) {
    (void)machine;
    (void)data;
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += arguments[i].text ? (double)strlen(arguments[i].text) : arguments[i].number;
    return sum;
}

static fixture *with_variables(void) {
    fixture *f = begin_chart("A B", (stance_chart_desc){.file = "test.bas"});
    add_variable(f, "two", 2);
    add_variable(f, "tenth", 0.1);
    add_variable(f, "скорость", 5);
    assert_ok(stance_chart_add_variable(
        f->chart, &(stance_variable_desc){.name = "count", .value = 16777217, .integer = true}));
    assert_ok(stance_chart_add_variable(
        f->chart, &(stance_variable_desc){.name = "TEN", .value = 10, .constant = true}));
    assert_ok(stance_chart_add_function(f->chart, "sum", add_up, NULL));
    return f;
}

static void on_enter(fixture *f, stance_statement statement) {
    assert_ok(stance_chart_add_statement(f->chart, "A", STANCE_ON_ENTER, &statement));
}

static void check_print(const char *text, const char *expected) {
    fixture *f = with_variables();
    on_enter(f, (stance_statement){.kind = STANCE_DO_PRINT, .value = text});
    make_machine(f, NULL);
    observe(f);
    assert_ok(call(f, "start"));
    char wanted[512];
    snprintf(wanted, sizeof wanted, "[enter A] [print A %s] A.enter", expected);
    assert_log(f, wanted);
    end(f);
}

TEST(operators_bind_as_in_arithmetic) {
    check_print("{1 + two * 3} {(1 + two) * 3} {-two ^ 2} {two ^ 3 ^ 2} {7 / two} {7 mod two} {TEN "
                "- two - 1} {two^-1}",
                "7 9 -4 512 3.5 1 7 0.5");
    check_print("{not two < 1} {!two < 1} {1 or 0 and 0} {two > 1 && two <> 3} {two = 2} {two ~= "
                "2} {3 > two} {1e+1 + .5}",
                "1 1 1 1 1 0 1 10.5");
}

TEST(functions_and_names_give_their_values) {
    check_print("{abs(-two)} {INT(-two / 4)} {sqr(two * 8)} {max(1, two, -3)} {clamp(9, 0, two)} "
                "{lerp(0, TEN, tenth)} {cos(pi * two)}",
                "2 -1 4 2 2 1 1");
    check_print("{скорость} {count + 1} {sum(1, two, \"a\"\"}\")} {in(A)} {in('B')} {time} {{x}}",
                "5 16777218 6 1 0 0 {x}");
}

TEST(a_float_variable_equals_the_number_it_was_set_to) {
    check_print("{tenth} {tenth == 0.1} {tenth > 0.1} {tenth * 2 <= 0.2} {count == 16777216}",
                "0.1 1 0 1 0");
}

static void check_refusal(const char *when, const char *message) {
    fixture *f = with_variables();
    assert_status(stance_chart_add_rule(f->chart, &(stance_rule_desc){.to = "B", .when = when}),
                  STANCE_BAD_EXPRESSION);
    assert_contains(stance_last_error(), message);
    end(f);
}

TEST(a_bad_expression_names_its_cause) {
    check_refusal("tow < 1", "in \"tow < 1\": no variable named \"tow\"; did you mean \"two\"?");
    check_refusal("summ(1)", "no function named \"summ\"; did you mean \"sum\"?");
    check_refusal("in(C)", "no state named \"C\"");
    check_refusal("1 < two < 3", "cannot be chained");
    check_refusal("two < 0,5", "decimal point");
    check_refusal("(two", "expected \")\"");
    check_refusal("two two", "expected an operator");
    check_refusal("sin(1, 2)", "sin takes 1 argument, not 2");
    check_refusal("sum(\u201ca\u201d)", "curly quotes");
    check_refusal("1e999", "too large");
    check_refusal("", "the expression ends here");
}

TEST(expressions_nest_up_to_a_limit) {
    static char text[1000000];
    for (size_t depth = STANCE_MAX_NESTING; depth < 400000; depth = depth * 1000 + 1) {
        memset(text, '(', depth);
        text[depth] = '1';
        memset(text + depth + 1, ')', depth);
        fixture *f = with_variables();
        assert_status(stance_chart_add_rule(f->chart, &(stance_rule_desc){.to = "B", .when = text}),
                      depth == STANCE_MAX_NESTING ? STANCE_OK : STANCE_BAD_EXPRESSION);
        end(f);
    }
    for (size_t i = 0; i < 4000; i++)
        sprintf(text + 4 * i, i < 3999 ? "two+" : "two");
    check_refusal(text, "nested past the limit");
}

TEST(a_result_that_is_not_finite_becomes_zero_and_is_reported_once) {
    fixture *f = with_variables();
    on_enter(f, (stance_statement){.kind = STANCE_DO_SET,
                                   .name = "two",
                                   .value = "3 + 1 / (two - two)",
                                   .place = {7, 1}});
    make_machine(f, "A");
    assert_ok(call(f, "reenter A"));
    assert_contains(f->faults.message, "test.bas:7: \"3 + 1 / (two - two)\"");
    assert_fault(f, STANCE_NOT_FINITE);
    assert_true(stance_machine_get(f->machine, "two") == 3);
    end(f);
}

TEST(an_integer_drops_the_fraction_and_stops_at_its_ends) {
    fixture *f = with_variables();
    make_machine(f, "A");
    const double given[] = {-2.9, 1e30, -INFINITY};
    const double kept[] = {-2, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < 3; i++) {
        assert_ok(stance_machine_set(f->machine, "count", given[i]));
        assert_true(stance_machine_get(f->machine, "count") == kept[i]);
    }
    assert_status(stance_machine_set(f->machine, "count", NAN), STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_status(stance_machine_set(f->machine, "TEN", 1), STANCE_UNKNOWN_NAME);
    end(f);
}

TEST(statements_branch_and_an_accepted_change_ends_them) {
    fixture *f = with_variables();
    stance_statement go = {.kind = STANCE_DO_CHANGE, .name = "B"};
    stance_statement hold = {.kind = STANCE_DO_LOCK, .name = "busy"};
    on_enter(f, (stance_statement){.kind = STANCE_DO_IF,
                                   .value = "two > 2",
                                   .then = {&go, 1},
                                   .otherwise = {&hold, 1}});
    on_enter(f, (stance_statement){.kind = STANCE_DO_SET, .name = "two", .value = "two + 1"});
    make_machine(f, "A");
    assert_true(stance_machine_has_lock(f->machine, "A", "busy"));
    assert_ok(call(f, "force-reenter A"));
    assert_in(f, "B");
    assert_true(stance_machine_get(f->machine, "two") == 3);
    end(f);
}

TEST(a_statement_draws_from_the_stream_and_a_condition_does_not) {
    fixture *f = with_variables();
    on_enter(f, (stance_statement){.kind = STANCE_DO_SET, .name = "tenth", .value = "rnd"});
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B", .when = "rnd < 0.05"});
    make_machine(f, NULL);
    assert_ok(stance_machine_seed(f->machine, 9));
    double first = stance_machine_random(f->machine);
    double second = stance_machine_random(f->machine);
    assert_true(first != second);
    assert_ok(stance_machine_seed(f->machine, 9));
    assert_ok(call(f, "start"));
    run_updates(f, 200, 1);
    assert_in(f, "B");
    assert_true(stance_machine_get(f->machine, "tenth") == (float)first);
    assert_true(stance_machine_random(f->machine) == second);
    end(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_in_arithmetic),
        cmocka_unit_test(functions_and_names_give_their_values),
        cmocka_unit_test(a_float_variable_equals_the_number_it_was_set_to),
        cmocka_unit_test(a_bad_expression_names_its_cause),
        cmocka_unit_test(expressions_nest_up_to_a_limit),
        cmocka_unit_test(a_result_that_is_not_finite_becomes_zero_and_is_reported_once),
        cmocka_unit_test(an_integer_drops_the_fraction_and_stops_at_its_ends),
        cmocka_unit_test(statements_branch_and_an_accepted_change_ends_them),
        cmocka_unit_test(a_statement_draws_from_the_stream_and_a_condition_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
