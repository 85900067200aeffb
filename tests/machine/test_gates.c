#include "fixture.h"

static void assert_blocked(stance_result result, stance_status status, const char *detail) {
    assert_status(result, status);
    assert_string_equal(result.detail, detail);
}

TEST(locks_are_named_held_once_and_outlast_an_exit) {
    fixture *f = begin("A B", "B");
    stance_machine *machine = f->machine;
    assert_ok(stance_machine_lock(machine, "A", "stun"));
    assert_ok(stance_machine_lock(machine, "A", "stun"));
    assert_ok(call(f, "lock A; change A"));
    assert_int_equal(stance_machine_lock_count(machine, "A"), 2);
    assert_string_equal(stance_machine_lock_name(machine, "A", 1), "default");
    assert_blocked(call(f, "change B"), STANCE_EXIT_LOCKED, "stun");
    assert_string_equal(stance_last_error(),
                        "cannot change to \"B\": \"A\" is held by the lock \"stun\"");
    assert_ok(call(f, "force B; change A"));
    assert_ok(stance_machine_unlock(machine, "A", "stun"));
    assert_false(stance_machine_has_lock(machine, "A", "stun"));
    assert_true(stance_machine_has_lock(machine, "A", NULL));
    assert_blocked(call(f, "lock B; change B"), STANCE_EXIT_LOCKED, "default");
    assert_ok(stance_machine_clear_locks(machine, "A"));
    assert_false(stance_machine_is_locked(machine, "A"));
    assert_int_equal(stance_machine_lock_count(machine, NULL), 1);
    assert_status(call(f, "lock Z"), STANCE_UNKNOWN_STATE);
    end(f);
}

TEST(locks_have_a_longest_name_and_a_greatest_number) {
    fixture *f = begin("A", "A");
    char name[STANCE_MAX_NAME + 2] = "";
    memset(name, 'x', STANCE_MAX_NAME + 1);
    assert_status(stance_machine_lock(f->machine, "A", name), STANCE_BAD_NAME);
    assert_status(stance_machine_post(f->machine, name, NULL), STANCE_BAD_NAME);
    assert_ok(stance_machine_post(f->machine, name + 1, NULL));
    assert_ok(stance_machine_lock(f->machine, "A", name + 1));
    for (int i = 1; i <= STANCE_MAX_LOCKS; i++) {
        snprintf(name, sizeof name, "lock %d", i);
        assert_status(stance_machine_lock(f->machine, "A", name),
                      i < STANCE_MAX_LOCKS ? STANCE_OK : STANCE_FULL);
    }
    end(f);
}

TEST(a_scoped_lock_ends_after_its_time_or_on_exit) {
    fixture *f = begin("A B", "B");
    assert_ok(stance_chart_add_lock(
        f->chart, &(stance_lock_desc){.state = "A", .name = "commit", .seconds = 0.5}));
    assert_ok(call(f, "change A"));
    run_updates(f, 29, 1.0 / 60);
    assert_blocked(call(f, "change B"), STANCE_EXIT_LOCKED, "commit");
    run_updates(f, 1, 1.0 / 60);
    assert_ok(call(f, "change B; change A; force B"));
    assert_int_equal(stance_machine_lock_count(f->machine, NULL), 0);
    end(f);
}

TEST(an_event_frees_a_scoped_lock_in_time_for_the_queue) {
    fixture *f = begin("A B", "B");
    assert_ok(
        stance_chart_add_lock(f->chart, &(stance_lock_desc){.state = "A", .until = "recover"}));
    assert_ok(call(f, "change A; queue B; post other; update; post recover.late"));
    assert_false(stance_machine_is_locked(f->machine, "A"));
    run_updates(f, 1, 1);
    assert_log(f, "A.exit B.enter B.recover.late B.update");
    assert_ok(call(f, "change A"));
    assert_ok(stance_machine_post(f->machine, "recover", &(stance_message){.delay = 1}));
    assert_ok(call(f, "queue B"));
    run_updates(f, 1, 1);
    assert_in(f, "A");
    run_updates(f, 1, 1);
    assert_in(f, "B");
    end(f);
}

typedef struct {
    fixture *f;
    const char *name;
    bool open;
} loud_guard;

static bool ask_loudly(const stance_machine *machine, const stance_transition *transition,
                       void *data) {
    (void)machine;
    const loud_guard *guard = data;
    char text[64];
    snprintf(text, sizeof text, "%s(%s>%s)", guard->name, transition->source, transition->target);
    note(guard->f, text);
    return guard->open;
}

static void add_loud(loud_guard *guard, const char *state, stance_gate gate) {
    stance_guard_desc desc = {
        .state = state, .name = guard->name, .gate = gate, .guard = ask_loudly, .data = guard};
    assert_ok(stance_chart_add_guard(guard->f->chart, &desc));
}

TEST(gates_are_locks_then_exit_guards_then_enter_guards) {
    fixture *f = begin("A B", "A");
    loud_guard guards[] = {
        {f, "one", true}, {f, "two", false}, {f, "three", true}, {f, "in", false}};
    for (size_t i = 0; i < 4; i++)
        add_loud(&guards[i], i < 3 ? "A" : "B", i < 3 ? STANCE_GATE_EXIT : STANCE_GATE_ENTER);
    assert_blocked(call(f, "lock A; change B"), STANCE_EXIT_LOCKED, "default");
    assert_log(f, "");
    assert_blocked(call(f, "unlock A; change B"), STANCE_EXIT_GUARD, "two");
    assert_log(f, "one(A>B) two(A>B)");
    guards[1].open = true;
    assert_blocked(call(f, "change B"), STANCE_ENTER_GUARD, "in");
    guards[3].open = true;
    assert_ok(call(f, "update"));
    assert_log(f, "one(A>B) two(A>B) three(A>B) in(A>B) A.update");
    end(f);
}

TEST(guards_can_be_counted_removed_and_switched_off_for_one_machine) {
    fixture *f = begin("A B", "A");
    stance_machine *other = stance_machine_create(f->chart, NULL);
    bool open = false;
    assert_ok(stance_chart_add_enter_guard(f->chart, "B", "key", guard_by_flag, &open));
    assert_ok(stance_chart_add_exit_guard(f->chart, "B", "key", guard_by_flag, &open));
    assert_status(stance_chart_add_enter_guard(f->chart, "B", "key", guard_by_flag, &open),
                  STANCE_DUPLICATE_NAME);
    assert_int_equal(stance_chart_guard_count(f->chart, "B", STANCE_GATE_ENTER), 1);
    assert_status(stance_machine_enable_guard(other, "B", STANCE_GATE_ENTER, "kye", false),
                  STANCE_UNKNOWN_NAME);
    assert_contains(stance_last_error(), "did you mean \"key\"");
    assert_ok(stance_machine_enable_guard(other, "B", STANCE_GATE_ENTER, "key", false));
    assert_ok(stance_machine_change(other, "B", NULL));
    assert_status(call(f, "change B"), STANCE_ENTER_GUARD);
    assert_ok(stance_machine_stop(other));
    assert_ok(stance_machine_enable_guard(other, "B", STANCE_GATE_ENTER, "key", true));
    assert_status(stance_machine_change(other, "B", NULL), STANCE_ENTER_GUARD);
    assert_ok(stance_chart_remove_guard(f->chart, "B", STANCE_GATE_ENTER, "key"));
    assert_false(stance_chart_has_guard(f->chart, "B", STANCE_GATE_ENTER, "key"));
    assert_true(stance_chart_has_guard(f->chart, "B", STANCE_GATE_EXIT, "key"));
    assert_status(call(f, "change B; change A"), STANCE_EXIT_GUARD);
    assert_ok(stance_chart_clear_guards(f->chart, "B", STANCE_GATE_EXIT));
    assert_ok(call(f, "change A"));
    assert_ok(stance_machine_destroy(other));
    end(f);
}

static bool meddle(const stance_machine *machine, const stance_transition *transition, void *data) {
    (void)machine;
    (void)transition;
    assert_status(call(data, "change C"), STANCE_REENTRANT);
    return true;
}

TEST(a_guard_that_changes_the_machine_is_a_fault) {
    fixture *f = begin("A B C", "A");
    assert_ok(stance_chart_add_enter_guard(f->chart, "B", "meddle", meddle, f));
    assert_ok(call(f, "change B"));
    assert_fault(f, STANCE_REENTRANT);
    assert_log(f, "A.exit B.enter");
    end(f);
}

TEST(a_guard_can_be_an_expression) {
    fixture *f = begin_chart("A B", (stance_chart_desc){0});
    add_variable(f, "mana", 1);
    assert_ok(stance_chart_add_guard(f->chart, &(stance_guard_desc){.state = "B",
                                                                    .name = "cost",
                                                                    .gate = STANCE_GATE_ENTER,
                                                                    .when = "mana >= 5"}));
    make_machine(f, "A");
    assert_blocked(call(f, "change B"), STANCE_ENTER_GUARD, "cost");
    assert_ok(stance_machine_set(f->machine, "mana", 5));
    assert_ok(call(f, "change B"));
    end(f);
}

TEST(gates_are_asked_once_when_the_request_is_made) {
    fixture *f = begin("A B", "A");
    loud_guard guard = {f, "out", true};
    add_loud(&guard, "A", STANCE_GATE_EXIT);
    on(f, "A.update", "change B; lock A; change B");
    assert_ok(call(f, "update"));
    assert_log(f, "A.update out(A>B) =deferred =ok =deferred A.exit B.enter");
    end(f);
}

TEST(a_redirect_asks_only_the_gates_that_it_adds) {
    fixture *f = begin("A B C", "A");
    loud_guard guards[] = {{f, "out", true}, {f, "b", true}, {f, "c", false}};
    add_loud(&guards[0], "A", STANCE_GATE_EXIT);
    add_loud(&guards[1], "B", STANCE_GATE_ENTER);
    add_loud(&guards[2], "C", STANCE_GATE_ENTER);
    on(f, "A.exit", "lock A; change C; unlock A");
    assert_ok(call(f, "change B"));
    assert_log(f, "out(A>B) b(A>B) A.exit =ok c(A>C) =enter_guard =ok B.enter");
    guards[2].open = true;
    assert_ok(call(f, "change A; change B"));
    assert_log(f, "B.exit A.enter out(A>B) b(A>B) A.exit =ok c(A>C) =deferred =ok C.enter");
    end(f);
}

TEST(force_skips_locks_and_exit_guards_but_never_enter_guards) {
    fixture *f = begin("A B C", "A");
    bool open = false;
    assert_ok(stance_chart_add_exit_guard(f->chart, "A", "out", guard_by_flag, &open));
    assert_ok(stance_chart_add_enter_guard(f->chart, "B", "in", guard_by_flag, &open));
    assert_blocked(call(f, "lock A; force B"), STANCE_ENTER_GUARD, "in");
    assert_ok(call(f, "force C"));
    end(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locks_are_named_held_once_and_outlast_an_exit),
        cmocka_unit_test(locks_have_a_longest_name_and_a_greatest_number),
        cmocka_unit_test(a_scoped_lock_ends_after_its_time_or_on_exit),
        cmocka_unit_test(an_event_frees_a_scoped_lock_in_time_for_the_queue),
        cmocka_unit_test(gates_are_locks_then_exit_guards_then_enter_guards),
        cmocka_unit_test(guards_can_be_counted_removed_and_switched_off_for_one_machine),
        cmocka_unit_test(a_guard_that_changes_the_machine_is_a_fault),
        cmocka_unit_test(a_guard_can_be_an_expression),
        cmocka_unit_test(gates_are_asked_once_when_the_request_is_made),
        cmocka_unit_test(a_redirect_asks_only_the_gates_that_it_adds),
        cmocka_unit_test(force_skips_locks_and_exit_guards_but_never_enter_guards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
