#include "fixture.h"

#include <float.h>
#include <math.h>

TEST(machines_of_one_chart_keep_their_own_state) {
    fixture *f = begin_chart("A B", (stance_chart_desc){0});
    add_variable(f, "hp", 3);
    make_machine(f, "A");
    stance_machine *other = stance_machine_create(f->chart, NULL);
    assert_ok(stance_machine_change(other, "B", NULL));
    assert_ok(stance_machine_set(other, "hp", 1));
    assert_ok(stance_machine_lock(other, "A", NULL));
    assert_ok(stance_machine_queue(other, "A", NULL));
    assert_ok(call(f, "update"));
    assert_in(f, "A");
    assert_true(stance_machine_get(f->machine, "hp") == 3);
    assert_false(stance_machine_is_locked(f->machine, "A"));
    assert_null(stance_machine_queued(f->machine));
    assert_true(stance_machine_state_time(other) == 0);
    assert_ptr_equal(stance_machine_user(f->machine), f);
    assert_ok(stance_machine_destroy(other));
    end(f);
}

TEST(bad_and_repeated_names_are_refused) {
    fixture *f = begin("A", "A");
    const char *bad[] = {"", "*", "a/b", "\xff"};
    for (size_t i = 0; i < 4; i++)
        assert_status(stance_chart_add_state(f->chart, &(stance_state_desc){.name = bad[i]}),
                      STANCE_BAD_NAME);
    assert_status(call(f, "add A"), STANCE_DUPLICATE_NAME);
    assert_ok(call(f, "add a; add Прыжок; change Прыжок"));
    assert_log(f, "A.exit");
    assert_int_equal(stance_chart_find_state(f->chart, "a"), 2);
    assert_int_equal(stance_chart_state_count(f->chart), 3);
    end(f);
}

TEST(a_state_added_in_a_callback_can_be_the_next_target) {
    fixture *f = begin("A", "A");
    on(f, "A.update", "add N1; add N2; add N3; add N4; add N5; add N6; add N7; add N8; change N8");
    assert_ok(call(f, "update"));
    assert_in(f, "N8");
    end(f);
}

TEST(a_null_chart_gives_a_private_one_and_a_new_machine_is_stopped) {
    stance_machine *machine = stance_machine_create(NULL, NULL);
    assert_status(stance_machine_start(machine), STANCE_UNKNOWN_STATE);
    assert_ok(stance_machine_add_state(machine, &(stance_state_desc){.name = "A"}));
    assert_ok(
        stance_machine_add_state(machine, &(stance_state_desc){.name = "B", .initial = true}));
    assert_string_equal(stance_machine_current(machine), "");
    assert_ok(stance_machine_start(machine));
    assert_string_equal(stance_machine_current(machine), "B");
    assert_status(stance_machine_start(machine), STANCE_SAME_STATE);
    assert_ok(stance_chart_add_variable(stance_machine_chart(machine),
                                        &(stance_variable_desc){.name = "n", .value = 4}));
    assert_true(stance_machine_get(machine, "n") == 4);
    assert_null(stance_machine_create(stance_machine_chart(machine), NULL));
    assert_ok(stance_machine_destroy(machine));
}

static void note_time(fixture *f, const char *moment) {
    (void)moment;
    char text[64];
    snprintf(text, sizeof text, "%s@%g#%u", stance_machine_current(f->machine),
             stance_machine_state_time(f->machine), stance_machine_state_updates(f->machine));
    note(f, text);
}

TEST(a_change_runs_exit_zeroes_the_time_and_runs_enter) {
    fixture *f = begin("A B C", "A");
    f->spy = note_time;
    on(f, "B.enter", "change C");
    assert_ok(call(f, "update; change B"));
    assert_log(
        f, "A.update A@0.25#1 A.exit A@0.25#1 B.enter B@0#0 =deferred B.exit B@0#0 C.enter C@0#0");
    end(f);
}

TEST(asking_for_the_current_state_does_nothing_unless_it_reenters) {
    fixture *f = begin("A", "A");
    assert_status(call(f, "lock A; change A"), STANCE_SAME_STATE);
    assert_status(call(f, "reenter A"), STANCE_EXIT_LOCKED);
    assert_log(f, "");
    assert_ok(call(f, "unlock A; reenter A"));
    assert_log(f, "A.exit A.enter");
    end(f);
}

static void check_update_calls(const char *calls, const char *expected) {
    fixture *f = begin("A B C", "A");
    on(f, "A.update", calls);
    assert_ok(call(f, "update"));
    assert_log(f, expected);
    end(f);
}

TEST(the_first_request_of_a_callback_keeps_the_slot) {
    check_update_calls("change B; change B; change C; stop; change A",
                       "A.update =deferred =deferred =conflict =conflict =conflict A.exit B.enter");
    check_update_calls("stop; stop; change B; force B",
                       "A.update =deferred =deferred =conflict =conflict A.exit");
}

TEST(a_forced_request_replaces_an_unforced_change) {
    check_update_calls("change B; force C; force B; change C",
                       "A.update =deferred =deferred =conflict =deferred A.exit C.enter");
    check_update_calls("change A; force C", "A.update =same_state =deferred A.exit C.enter");
}

TEST(an_unknown_or_blocked_request_leaves_the_slot_free) {
    check_update_calls("change Z; lock A; change B; unlock A; change C",
                       "A.update =unknown_state =ok =exit_locked =ok =deferred A.exit C.enter");
}

TEST(a_request_for_the_current_state_takes_the_slot) {
    check_update_calls("change A; change A; change B",
                       "A.update =same_state =same_state =conflict");
}

static void check_exit_calls(const char *calls, const char *expected) {
    fixture *f = begin("A B C", "A");
    once(f, "A.exit", calls);
    assert_ok(call(f, "change B"));
    assert_log(f, expected);
    end(f);
}

TEST(a_request_from_an_exit_redirects) {
    check_exit_calls("change C", "A.exit =deferred C.enter");
    check_exit_calls("change B", "A.exit =deferred B.enter");
    check_exit_calls("change A; change C", "A.exit =same_state =conflict B.enter");
    check_exit_calls("reenter A", "A.exit =deferred A.enter");
    check_exit_calls("stop", "A.exit =deferred");
}

TEST(stop_ignores_gates_empties_what_waits_and_can_be_undone) {
    fixture *f = begin("A B", "B");
    bool open = false;
    assert_ok(stance_chart_add_exit_guard(f->chart, "A", "never", guard_by_flag, &open));
    assert_ok(call(f, "push A; lock A; queue B; post hit; stop"));
    assert_log(f, "B.exit A.enter A.exit");
    assert_in(f, "");
    assert_null(stance_machine_queued(f->machine));
    assert_int_equal(stance_machine_stack_depth(f->machine), 0);
    assert_ok(call(f, "stop; update; change B; update"));
    assert_log(f, "B.enter B.update");
    end(f);
}

TEST(destroy_exits_once) {
    const char *before[] = {"update", "stop"};
    const char *expected[] = {"A.update A.exit", "A.exit"};
    for (size_t i = 0; i < 2; i++) {
        fixture *f = begin("A", "A");
        assert_ok(call(f, before[i]));
        assert_ok(call(f, "destroy"));
        assert_log(f, expected[i]);
        f->machine = NULL;
        end(f);
    }
}

TEST(a_null_with_no_meaning_is_a_fault) {
    fixture *f = begin("A", "A");
    assert_status(stance_machine_change(f->machine, NULL, NULL), STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_status(stance_machine_add_state(f->machine, NULL), STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_status(stance_machine_add_state(f->machine, &(stance_state_desc){0}),
                  STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_status(stance_chart_add_exit_guard(f->chart, "A", "g", NULL, NULL), STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_status(stance_machine_update(NULL, 1), STANCE_BAD_ARGUMENT);
    assert_status(stance_machine_change(NULL, "A", NULL), STANCE_BAD_ARGUMENT);
    assert_status(stance_chart_add_state(NULL, &(stance_state_desc){.name = "A"}),
                  STANCE_BAD_ARGUMENT);
    assert_string_equal(stance_machine_current(NULL), "");
    assert_string_equal(stance_last_error(), "the machine is null");
    stance_chart_destroy(NULL);
    end(f);
}

TEST(the_last_exit_may_ask_but_not_change) {
    fixture *f = begin("A B", "A");
    f->spy = note_time;
    on(f, "A.exit", "change B; force B; change A; queue B; add C; stop; destroy");
    assert_ok(call(f, "stop"));
    assert_log(f, "A.exit A@0#0 =shutting_down =shutting_down =shutting_down =shutting_down "
                  "=shutting_down =ok =reentrant");
    assert_fault(f, STANCE_REENTRANT);
    assert_ok(call(f, "change A; destroy"));
    assert_contains(f->log, "=shutting_down =ok =ok");
    f->machine = NULL;
    end(f);
}

TEST(destroying_or_updating_from_a_callback_is_a_fault) {
    fixture *f = begin("A B", "A");
    once(f, "B.enter", "destroy");
    once(f, "B.update", "update");
    assert_ok(call(f, "change B"));
    assert_fault(f, STANCE_REENTRANT);
    assert_ok(call(f, "update"));
    assert_fault(f, STANCE_REENTRANT);
    assert_log(f, "A.exit B.enter =reentrant B.update =reentrant");
    assert_true(stance_machine_state_time(f->machine) == 0.25);
    end(f);
}

static void go_on(stance_machine *machine, void *data) {
    stance_state_id next = stance_machine_current_id(machine) + 1;
    if (next <= *(const uint32_t *)data)
        stance_machine_change_id(machine, next, NULL);
    else
        stance_machine_change_id(machine, next - 1, NULL);
}

TEST(one_call_makes_at_most_64_changes) {
    fixture *f = begin("", NULL);
    uint32_t last = 64;
    for (int i = 1; i <= 65; i++) {
        char name[16];
        snprintf(name, sizeof name, "S%d", i);
        assert_ok(stance_chart_add_state(
            f->chart, &(stance_state_desc){.name = name, .enter = go_on, .data = &last}));
    }
    assert_ok(call(f, "change S1"));
    assert_in(f, "S64");
    last = 65;
    assert_status(call(f, "stop; change S1"), STANCE_CHAIN_TOO_LONG);
    assert_contains(f->faults.message, "S1 -> S2 -> S3");
    assert_contains(stance_last_error(), "S64 -> S65");
    assert_fault(f, STANCE_CHAIN_TOO_LONG);
    assert_in(f, "S64");
    assert_ok(call(f, "change S2"));
    assert_in(f, "S65");
    end(f);
}

static void keep_step(stance_machine *machine, double seconds, void *data) {
    (void)machine;
    *(double *)data = seconds;
}

TEST(update_takes_any_finite_step_that_is_not_negative) {
    fixture *f = begin("", NULL);
    double seen = -1;
    assert_ok(stance_chart_add_state(
        f->chart, &(stance_state_desc){.name = "A", .update = keep_step, .data = &seen}));
    const double bad[] = {-1, -DBL_TRUE_MIN, NAN, INFINITY};
    for (size_t i = 0; i < 8; i++) {
        assert_status(stance_machine_update(f->machine, bad[i % 4]), STANCE_BAD_ARGUMENT);
        assert_fault(f, STANCE_BAD_ARGUMENT);
        assert_true(seen == -1);
        if (i == 3)
            assert_ok(call(f, "change A"));
    }
    const double good[] = {0, DBL_TRUE_MIN, -0.0, 1000, DBL_MAX};
    for (size_t i = 0; i < 5; i++) {
        seen = -1;
        assert_ok(stance_machine_update(f->machine, good[i]));
        assert_true(seen == good[i]);
    }
    assert_status(stance_machine_update(f->machine, DBL_MAX), STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_true(stance_machine_state_time(f->machine) == DBL_MAX);
    assert_int_equal(stance_machine_state_updates(f->machine), 5);
    /* Each of these is too small to change the time, but their sum is not. */
    assert_ok(stance_machine_update(f->machine, 0x1.8p969));
    assert_status(stance_machine_update(f->machine, 0x1.8p969), STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    end(f);
}

static fixture *partner;

static void drive_partner(fixture *f, const char *moment) {
    if (strcmp(moment, "A.update") == 0)
        assert_ok(call(partner, "update"));
    if (strcmp(moment, "X.update") == 0)
        note(f, stance_status_name(
                    stance_machine_change(stance_machine_user(f->machine), "B", NULL).status));
}

TEST(another_machine_can_be_driven_from_a_callback_and_call_back) {
    fixture *f = begin("A B", "A");
    partner = begin_chart("X", (stance_chart_desc){0});
    partner->machine = stance_machine_create(partner->chart, f->machine);
    f->spy = partner->spy = drive_partner;
    assert_ok(call(partner, "start"));
    assert_ok(call(f, "update"));
    assert_log(partner, "X.enter X.update deferred");
    assert_log(f, "A.update A.exit B.enter");
    end(partner);
    end(f);
}

TEST(state_time_does_not_drift) {
    fixture *f = begin("A", "A");
    for (int step = 1; step <= 100000; step++) {
        run_updates(f, 1, 1.0 / 60);
        assert_true(stance_machine_state_time(f->machine) == step * (1.0 / 60));
        assert_true(step != 90 || stance_machine_state_time(f->machine) == 1.5);
    }
    end(f);
}

TEST(the_last_error_is_set_by_refusals_and_cleared_by_changes) {
    fixture *f = begin("Idle Chase", "Idle");
    const char *expected = "no state named \"Chse\"; did you mean \"Chase\"?";
    add_rule(f, (stance_rule_desc){.to = "Chase"});
    assert_ok(call(f, "lock Idle; queue Chase"));
    const char *clearing[] = {"add New", "change Idle", "stop"};
    for (size_t i = 0; i < 3; i++) {
        assert_status(call(f, "change Chse"), STANCE_UNKNOWN_STATE);
        assert_ok(call(f, "update"));
        assert_false(stance_machine_is_active(f->machine, "Nowhere"));
        assert_string_equal(stance_last_error(), expected);
        assert_true(call(f, clearing[i]).ok);
        assert_string_equal(stance_last_error(), "");
    }
    end(f);
}

static void note_transition(fixture *f, const char *moment) {
    (void)moment;
    const stance_transition *transition = stance_machine_transition(f->machine);
    char text[128] = "none";
    if (transition)
        snprintf(text, sizeof text, "%s>%s,%d,%d,%s", transition->source, transition->target,
                 (int)transition->cause, transition->force,
                 transition->payload ? (const char *)transition->payload : "");
    assert_true(!transition || (uintptr_t)transition->payload % _Alignof(max_align_t) == 0);
    note(f, text);
}

TEST(a_payload_is_copied_and_callbacks_read_the_transition) {
    fixture *f = begin("A B", "A");
    f->spy = note_transition;
    char text[65] = ".sword";
    assert_ok(stance_machine_change(
        f->machine, "B", &(stance_request){.force = true, .payload = text + 1, .payload_size = 6}));
    assert_log(f, "A.exit A>B,0,1,sword B.enter A>B,0,1,sword");
    assert_ok(stance_machine_queue(f->machine, "A",
                                   &(stance_request){.payload = text, .payload_size = 64}));
    text[1] = '\0';
    assert_ok(call(f, "update; stop; start"));
    assert_log(f, "B.exit B>A,3,0,.sword A.enter B>A,3,0,.sword A.update none A.exit A>,2,0, "
                  "A.enter >A,1,0,");
    assert_status(stance_machine_change(f->machine, "B",
                                        &(stance_request){.payload = text, .payload_size = 65}),
                  STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    end(f);
}

TEST(the_payload_size_is_set_on_the_chart) {
    static char large[STANCE_MAX_PAYLOAD];
    assert_null(stance_chart_create(&(stance_chart_desc){.payload_size = sizeof large + 1}));
    fixture *f = begin_chart("A", (stance_chart_desc){.payload_size = sizeof large});
    make_machine(f, NULL);
    assert_ok(stance_machine_change(
        f->machine, "A", &(stance_request){.payload = large, .payload_size = sizeof large}));
    end(f);
}

TEST(time_can_be_scaled_and_paused) {
    fixture *f = begin("A B C", "A");
    add_rule(f, (stance_rule_desc){.from = "B", .to = "A", .event = "wake"});
    assert_ok(stance_machine_set_time_scale(f->machine, 2));
    assert_ok(call(f, "update"));
    assert_true(stance_machine_state_time(f->machine) == 0.5);
    assert_ok(stance_machine_set_paused(f->machine, true));
    assert_ok(call(f, "change B; queue C; update"));
    assert_status(call(f, "send wake"), STANCE_DEFERRED);
    assert_log(f, "A.update A.exit B.enter");
    assert_true(stance_machine_state_time(f->machine) == 0);
    assert_ok(stance_machine_clear_queue(f->machine));
    assert_ok(stance_machine_set_paused(f->machine, false));
    assert_ok(call(f, "update"));
    assert_log(f, "B.exit A.enter A.update");
    assert_status(stance_machine_set_time_scale(f->machine, -1), STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    end(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(machines_of_one_chart_keep_their_own_state),
        cmocka_unit_test(bad_and_repeated_names_are_refused),
        cmocka_unit_test(a_state_added_in_a_callback_can_be_the_next_target),
        cmocka_unit_test(a_null_chart_gives_a_private_one_and_a_new_machine_is_stopped),
        cmocka_unit_test(a_change_runs_exit_zeroes_the_time_and_runs_enter),
        cmocka_unit_test(asking_for_the_current_state_does_nothing_unless_it_reenters),
        cmocka_unit_test(the_first_request_of_a_callback_keeps_the_slot),
        cmocka_unit_test(a_forced_request_replaces_an_unforced_change),
        cmocka_unit_test(an_unknown_or_blocked_request_leaves_the_slot_free),
        cmocka_unit_test(a_request_for_the_current_state_takes_the_slot),
        cmocka_unit_test(a_request_from_an_exit_redirects),
        cmocka_unit_test(stop_ignores_gates_empties_what_waits_and_can_be_undone),
        cmocka_unit_test(destroy_exits_once),
        cmocka_unit_test(a_null_with_no_meaning_is_a_fault),
        cmocka_unit_test(the_last_exit_may_ask_but_not_change),
        cmocka_unit_test(destroying_or_updating_from_a_callback_is_a_fault),
        cmocka_unit_test(one_call_makes_at_most_64_changes),
        cmocka_unit_test(update_takes_any_finite_step_that_is_not_negative),
        cmocka_unit_test(another_machine_can_be_driven_from_a_callback_and_call_back),
        cmocka_unit_test(state_time_does_not_drift),
        cmocka_unit_test(the_last_error_is_set_by_refusals_and_cleared_by_changes),
        cmocka_unit_test(a_payload_is_copied_and_callbacks_read_the_transition),
        cmocka_unit_test(the_payload_size_is_set_on_the_chart),
        cmocka_unit_test(time_can_be_scaled_and_paused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
