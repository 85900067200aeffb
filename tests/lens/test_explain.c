/* Asking a machine about a condition from outside. */
#include "support/support.h"

#include "base/bytes.h"

#include <stance/explain.h>

static test_faults faults;
static test_memory memory;
static stance_chart *chart;
static stance_machine *machine;

static int make_machine(void **unused) {
    (void)unused;
    faults = (test_faults){0};
    memory = (test_memory){0};
    chart = stance_chart_create(&(stance_chart_desc){
        .on_fault = test_on_fault, .fault_data = &faults, .allocator = test_allocator(&memory)});
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Idle"}));
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Dead"}));
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "hp", .value = 3}));
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "ticks", .value = 0.1}));
    machine = stance_machine_create(chart, NULL);
    assert_ok(stance_machine_start(machine));
    assert_ok(stance_machine_update(machine, 0.5));
    return 0;
}

static int destroy_machine(void **unused) {
    (void)unused;
    assert_ok(stance_machine_destroy(machine));
    stance_chart_destroy(chart);
    return (int)memory.live_blocks;
}

static stance_expression_info parse(const char *text) {
    stance_expression_info expression;
    assert_ok(stance_chart_parse_expression(chart, text, &expression));
    return expression;
}

static void assert_explained(const char *text, const char *lines) {
    stance_expression_info condition = parse(text);
    stn_writer out = {.allocator = &(stance_allocator){0}};
    assert_ok(stance_machine_describe_condition(machine, &condition, stn_writer_sink(&out)));
    stn_write_bytes(&out, "", 1);
    assert_string_equal((const char *)out.bytes, lines);
    stn_writer_release(&out);
}

TEST(each_clause_has_its_answer_and_what_it_read) {
    assert_explained("in(Idle) and hp * hp < time and hp > 0",
                     "in(Idle): true\nhp * hp < time: false (hp = 3, time = 0.5)\n"
                     "hp > 0: not asked\n");
}

TEST(a_group_keeps_its_not) {
    assert_explained("hp > 0 and not (hp == 1 or hp == 3)",
                     "hp > 0: true (hp = 3)\nnot (hp == 1 or hp == 3): false\n"
                     "  hp == 1: false (hp = 3)\n  hp == 3: true (hp = 3)\n");
}

TEST(a_word_is_told_from_a_variable_of_its_name) {
    assert_explained("ticks() < ticks", "ticks() < ticks: false (ticks() = 1, ticks = 0.1)\n");
}

TEST(asking_reports_no_fault_and_changes_nothing) {
    static char before[4096], after[4096];
    assert_ok(stance_machine_snapshot(machine, before, sizeof before));
    stance_expression_info expression = parse("2 + 1 / (hp - 3) + 0 * rnd()");
    assert_near(stance_machine_evaluate(machine, &expression), 2, 0);
    assert_ok(stance_machine_snapshot(machine, after, sizeof after));
    assert_memory_equal(before, after, sizeof before);
    assert_int_equal(faults.count, 0);
}

TEST(bad_text_is_refused_and_a_foreign_expression_is_a_fault) {
    stance_expression_info expression = {0};
    assert_status(stance_chart_parse_expression(chart, "hq > 0", &expression),
                  STANCE_BAD_EXPRESSION);
    assert_int_equal(faults.count, 0);
    stance_chart *other = stance_chart_create(NULL);
    assert_ok(stance_chart_parse_expression(other, "1", &expression));
    assert_near(stance_machine_evaluate(machine, &expression), 0, 0);
    assert_int_equal(faults.status, STANCE_BAD_ARGUMENT);
    stance_chart_destroy(other);
}

TEST(any_allocation_may_fail) {
    stance_expression_info condition = parse("hp > 0 and not (hp == 1 or time > 3)");
    stn_writer out = {.allocator = &(stance_allocator){0}};
    stance_result result = {0};
    size_t nth = 0;
    while (!result.ok) {
        memory.fail_at = memory.allocations + ++nth;
        result = stance_machine_describe_condition(machine, &condition, stn_writer_sink(&out));
        assert_true(result.ok ? out.size > 0 : result.status == STANCE_OUT_OF_MEMORY && !out.size);
    }
    assert_true(nth > 1);
    stn_writer_release(&out);
}

#define WITH_MACHINE(test) cmocka_unit_test_setup_teardown(test, make_machine, destroy_machine)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_MACHINE(each_clause_has_its_answer_and_what_it_read),
        WITH_MACHINE(a_group_keeps_its_not),
        WITH_MACHINE(a_word_is_told_from_a_variable_of_its_name),
        WITH_MACHINE(asking_reports_no_fault_and_changes_nothing),
        WITH_MACHINE(bad_text_is_refused_and_a_foreign_expression_is_a_fault),
        WITH_MACHINE(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
