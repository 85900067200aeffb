#include "fixture.h"

TEST(one_request_waits_and_a_newer_one_replaces_it) {
    fixture *f = begin("A B C", "A");
    int damage = 7;
    stance_request request = {.force = true, .payload = &damage, .payload_size = sizeof damage};
    assert_ok(call(f, "queue B"));
    assert_ok(stance_machine_queue(f->machine, "C", &request));
    assert_status(call(f, "queue Z"), STANCE_UNKNOWN_STATE);
    assert_string_equal(stance_machine_queued(f->machine), "C");
    request = (stance_request){0};
    damage = 0;
    assert_true(stance_machine_queued_request(f->machine, &request));
    assert_true(request.force && *(const int *)request.payload == 7);
    assert_ok(stance_machine_clear_queue(f->machine));
    assert_null(stance_machine_queued(f->machine));
    assert_status(call(f, "try"), STANCE_EMPTY);
    end(f);
}

TEST(the_queue_is_tried_before_the_update_after_it_or_by_hand) {
    const char *expected[] = {"A.exit B.enter B.update", "A.update A.exit B.enter", "A.update"};
    for (stance_queue_phase phase = 0; phase <= STANCE_QUEUE_MANUAL; phase++) {
        fixture *f = begin("A B C", "A");
        assert_int_equal(stance_machine_queue_phase(f->machine), STANCE_QUEUE_BEFORE_UPDATE);
        stance_machine_set_queue_phase(f->machine, phase);
        assert_int_equal(stance_machine_queue_phase(f->machine), phase);
        assert_ok(call(f, "queue B; update"));
        assert_log(f, expected[phase]);
        assert_ok(call(f, "queue C; try"));
        assert_in(f, "C");
        end(f);
    }
}

TEST(trying_the_queue_from_a_callback_takes_the_slot) {
    fixture *f = begin("A B C", "A");
    on(f, "A.update", "queue B; try; change C");
    assert_ok(call(f, "update"));
    assert_log(f, "A.update =ok =deferred =conflict A.exit B.enter");
    end(f);
}

TEST(a_blocked_request_stays_until_its_gate_opens) {
    fixture *f = begin("A B", "A");
    assert_status(call(f, "lock A; queue B; update; update; try"), STANCE_EXIT_LOCKED);
    assert_ok(call(f, "unlock A; update"));
    assert_log(f, "A.update A.update A.exit B.enter B.update");
    assert_null(stance_machine_queued(f->machine));
    end(f);
}

TEST(a_request_for_the_current_state_is_dropped_unless_it_reenters) {
    fixture *f = begin("A", "A");
    assert_ok(call(f, "lock A; queue A; update"));
    assert_null(stance_machine_queued(f->machine));
    assert_ok(call(f, "queue-force-reenter A; update"));
    assert_log(f, "A.update A.exit A.enter A.update");
    end(f);
}

TEST(a_request_is_dropped_when_its_lifetime_ends) {
    const stance_request lifetimes[] = {{.lifetime = 0.1}, {.lifetime_updates = 6}};
    for (size_t i = 0; i < 2; i++) {
        fixture *f = begin("A B", "A");
        assert_ok(call(f, "lock A"));
        assert_ok(stance_machine_queue(f->machine, "B", &lifetimes[i]));
        run_updates(f, 5, 1.0 / 60);
        assert_string_equal(stance_machine_queued(f->machine), "B");
        run_updates(f, 1, 1.0 / 60);
        assert_null(stance_machine_queued(f->machine));
        end(f);
    }
}

static void note_queue(fixture *f, const char *moment) {
    (void)moment;
    note(f, stance_machine_queued(f->machine) ? stance_machine_queued(f->machine) : "-");
}

TEST(another_change_drops_the_request_just_before_its_enter) {
    fixture *f = begin("A B C", "A");
    f->spy = note_queue;
    on(f, "B.enter", "queue A");
    assert_status(call(f, "queue C; lock A; change B"), STANCE_EXIT_LOCKED);
    assert_ok(call(f, "force B"));
    assert_log(f, "A.exit C B.enter - =ok");
    assert_string_equal(stance_machine_queued(f->machine), "A");
    end(f);
}

TEST(a_change_in_another_region_leaves_the_request) {
    fixture *f = begin("P[Legs(Stand Walk) Arms(Rest Swing Block)] Dead", "P");
    assert_ok(call(f, "lock Rest; queue Swing; change Walk"));
    assert_string_equal(stance_machine_queued(f->machine), "Swing");
    assert_ok(call(f, "force Block"));
    assert_null(stance_machine_queued(f->machine));
    end(f);
}

TEST(a_request_queued_inside_a_nested_machine_does_not_outlive_leaving_it) {
    fixture *f = begin("P(A B) Q", "A");
    on(f, "A.exit", "queue B");
    assert_ok(call(f, "queue B; change Q; update; change P; update"));
    assert_in(f, "A");
    end(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_request_waits_and_a_newer_one_replaces_it),
        cmocka_unit_test(the_queue_is_tried_before_the_update_after_it_or_by_hand),
        cmocka_unit_test(trying_the_queue_from_a_callback_takes_the_slot),
        cmocka_unit_test(a_blocked_request_stays_until_its_gate_opens),
        cmocka_unit_test(a_request_for_the_current_state_is_dropped_unless_it_reenters),
        cmocka_unit_test(a_request_is_dropped_when_its_lifetime_ends),
        cmocka_unit_test(another_change_drops_the_request_just_before_its_enter),
        cmocka_unit_test(a_change_in_another_region_leaves_the_request),
        cmocka_unit_test(a_request_queued_inside_a_nested_machine_does_not_outlive_leaving_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
