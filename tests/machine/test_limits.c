#include "fixture.h"

TEST(a_chart_takes_variables_up_to_the_limit) {
    fixture *f = begin_chart("A", (stance_chart_desc){0});
    for (int i = 0; i <= STANCE_MAX_VARIABLES; i++) {
        char name[16];
        snprintf(name, sizeof name, "v%d", i);
        assert_status(
            stance_chart_add_variable(f->chart, &(stance_variable_desc){.name = name, .value = i}),
            i < STANCE_MAX_VARIABLES ? STANCE_OK : STANCE_TOO_LARGE);
    }
    make_machine(f, "A");
    assert_true(stance_machine_get(f->machine, "v4095") == 4095);
    end(f);
}

TEST(a_chart_takes_states_up_to_the_limit) {
    fixture *f = begin("", NULL);
    for (int i = 0; i <= STANCE_MAX_STATES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%x", i);
        assert_status(stance_chart_add_state(f->chart, &(stance_state_desc){.name = name}),
                      i < STANCE_MAX_STATES ? STANCE_OK : STANCE_TOO_LARGE);
    }
    assert_ok(stance_machine_change_id(f->machine, STANCE_MAX_STATES, NULL));
    assert_in(f, "f423f");
    end(f);
}

TEST(a_states_name_has_a_longest_length_and_a_shorter_one_by_mail) {
    fixture *f = begin("", NULL);
    char name[4098] = "";
    memset(name, 'x', 4097);
    assert_status(stance_chart_add_state(f->chart, &(stance_state_desc){.name = name}),
                  STANCE_BAD_NAME);
    assert_ok(stance_chart_add_state(f->chart, &(stance_state_desc){.name = name + 1}));
    stance_mailbox *mailbox = stance_machine_open_mailbox(f->machine, 0);
    assert_status(stance_mailbox_change(mailbox, name + 4097 - 256, NULL), STANCE_BAD_NAME);
    assert_ok(stance_mailbox_change(mailbox, name + 4097 - 255, NULL));
    end(f);
}

TEST(if_statements_nest_up_to_the_limit) {
    fixture *f = begin("A", NULL);
    static stance_statement nest[STANCE_MAX_NESTING + 2];
    for (size_t i = 0; i <= STANCE_MAX_NESTING; i++)
        nest[i] = (stance_statement){
            .kind = STANCE_DO_IF, .value = "time == 0", .then = {&nest[i + 1], 1}};
    nest[STANCE_MAX_NESTING + 1] = (stance_statement){.kind = STANCE_DO_LOCK};
    assert_status(stance_chart_add_statement(f->chart, "A", STANCE_ON_ENTER, &nest[0]),
                  STANCE_TOO_LARGE);
    assert_ok(stance_chart_add_statement(f->chart, "A", STANCE_ON_ENTER, &nest[1]));
    assert_ok(call(f, "start"));
    assert_true(stance_machine_is_locked(f->machine, "A"));
    end(f);
}

TEST(a_call_takes_up_to_sixteen_arguments) {
    fixture *f = begin("A", NULL);
    stance_rule_desc rule = {.to = "A", .when = "max(1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,time)"};
    assert_ok(stance_chart_add_rule(f->chart, &rule));
    rule.when = "max(1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,time)";
    assert_status(stance_chart_add_rule(f->chart, &rule), STANCE_BAD_EXPRESSION);
    end(f);
}

static void raise_until(stance_machine *machine, void *data) {
    if (--*(int *)data >= 0)
        stance_machine_send(machine, "again", NULL);
}

TEST(callbacks_send_events_up_to_the_limit) {
    fixture *f = begin("A", "A");
    int left = STANCE_MAX_RAISED;
    add_rule(f, (stance_rule_desc){.event = "again", .action = raise_until, .data = &left});
    assert_ok(call(f, "send again"));
    left = STANCE_MAX_RAISED + 1;
    assert_status(call(f, "send again"), STANCE_CHAIN_TOO_LONG);
    assert_fault(f, STANCE_CHAIN_TOO_LONG);
    end(f);
}

static void count_firing(stance_machine *machine, void *count) {
    (void)machine;
    ++*(int *)count;
}

TEST(an_interval_fires_at_most_1024_times_in_an_update) {
    for (int due = 1023; due <= 1025; due++) {
        fixture *f = begin("A", NULL);
        int fired = 0;
        add_rule(
            f, (stance_rule_desc){.from = "A", .every = 1, .action = count_firing, .data = &fired});
        assert_ok(call(f, "start"));
        run_updates(f, 1, due);
        run_updates(f, 2, 0);
        assert_int_equal(fired, due < 1024 ? due : 1024);
        end(f);
    }
}

static void measure_print(const stance_machine *machine, const stance_notice *notice, void *size) {
    (void)machine;
    if (notice->kind == STANCE_NOTICE_PRINT)
        *(size_t *)size = strlen(notice->text);
}

TEST(a_print_is_cut_after_4095_bytes) {
    for (size_t size = 4094; size <= 4096; size++) {
        fixture *f = begin("A", NULL);
        char text[4097] = "";
        memset(text, 'x', size);
        stance_statement print = {.kind = STANCE_DO_PRINT, .value = text};
        assert_ok(stance_chart_add_statement(f->chart, "A", STANCE_ON_ENTER, &print));
        size_t printed = 0;
        assert_ok(stance_machine_add_observer(f->machine, measure_print, &printed));
        assert_ok(call(f, "start"));
        assert_int_equal(printed, size < 4095 ? size : 4095);
        end(f);
    }
}

static stance_result build_step(stance_chart *chart, int step) {
    static const stance_statement print = {.kind = STANCE_DO_PRINT, .value = "hp is {hp * 2}"};
    char name[16];
    snprintf(name, sizeof name, "S%d", step / 5);
    switch (step % 5) {
    case 0:
        return stance_chart_add_state(
            chart, &(stance_state_desc){.name = name, .parent = step > 5 ? "S0" : NULL});
    case 1:
        return stance_chart_add_variable(chart,
                                         &(stance_variable_desc){.name = step > 1 ? name : "hp"});
    case 2:
        return stance_chart_add_rule(chart, &(stance_rule_desc){.to = name,
                                                                .event = name,
                                                                .when = "hp < 1 or in(S0)",
                                                                .statements = {&print, 1}});
    case 3:
        return stance_chart_add_lock(chart, &(stance_lock_desc){.state = name, .until = name});
    default:
        return stance_chart_add_guard(
            chart, &(stance_guard_desc){.state = name, .name = "g", .when = "hp"});
    }
}

TEST(a_step_that_runs_out_of_memory_changes_nothing_and_can_be_tried_again) {
    for (size_t fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        stance_chart_desc desc = {.allocator = test_allocator(&memory)};
        stance_chart *chart = stance_chart_create(&desc);
        chart = chart ? chart : stance_chart_create(&desc);
        for (int step = 0; step < 200; step++) {
            stance_result result = build_step(chart, step);
            assert_ok(result.status == STANCE_OUT_OF_MEMORY ? build_step(chart, step) : result);
        }
        assert_int_equal(stance_chart_rule_count(chart), 40);
        stance_machine *machine = stance_machine_create(chart, &memory);
        machine = machine ? machine : stance_machine_create(chart, NULL);
        assert_ok(stance_machine_change(machine, "S39", NULL));
        assert_ok(stance_machine_destroy(machine));
        stance_chart_destroy(chart);
        assert_int_equal(memory.live_blocks, 0);
        if (memory.allocations < fail_at) {
            assert_true(fail_at > 20);
            return;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chart_takes_variables_up_to_the_limit),
        cmocka_unit_test(a_chart_takes_states_up_to_the_limit),
        cmocka_unit_test(a_states_name_has_a_longest_length_and_a_shorter_one_by_mail),
        cmocka_unit_test(if_statements_nest_up_to_the_limit),
        cmocka_unit_test(a_call_takes_up_to_sixteen_arguments),
        cmocka_unit_test(callbacks_send_events_up_to_the_limit),
        cmocka_unit_test(an_interval_fires_at_most_1024_times_in_an_update),
        cmocka_unit_test(a_print_is_cut_after_4095_bytes),
        cmocka_unit_test(a_step_that_runs_out_of_memory_changes_nothing_and_can_be_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
