#include "fixture.h"

static bool condition_by_flag(const stance_machine *machine, void *data) {
    (void)machine;
    return *(const bool *)data;
}

static void count_firing(stance_machine *machine, void *data) {
    (void)machine;
    ++*(int *)data;
}

TEST(a_rule_fires_on_an_expression_a_function_a_time_or_an_event) {
    fixture *f = begin_chart("A B C D E", (stance_chart_desc){0});
    bool ready = false;
    add_variable(f, "dist", 20);
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B", .when = "dist < 10"});
    add_rule(f, (stance_rule_desc){
                    .from = "B", .to = "C", .condition = condition_by_flag, .data = &ready});
    add_rule(f, (stance_rule_desc){.from = "C", .to = "D", .after = 2});
    add_rule(f, (stance_rule_desc){.sources = STANCE_NAMES("A", "D"),
                                   .to = "E",
                                   .event = "hit",
                                   .when = "dist < 1",
                                   .action = act});
    make_machine(f, "A");
    assert_ok(call(f, "update"));
    assert_ok(stance_machine_set(f->machine, "dist", 5));
    assert_ok(call(f, "update; update"));
    assert_log(f, "A.update A.exit B.enter B.update B.update");
    ready = true;
    run_updates(f, 120, 1.0 / 60);
    assert_in(f, "C");
    run_updates(f, 1, 1.0 / 60);
    assert_status(call(f, "send hit"), STANCE_UNHANDLED);
    assert_ok(stance_machine_set(f->machine, "dist", 0));
    assert_ok(call(f, "send hit"));
    assert_log(f, "C.exit D.enter D.update D.hit D.exit act E.enter");
    end(f);
}

TEST(a_rule_that_makes_no_sense_is_refused_whole) {
    fixture *f = begin("Idle Chase", "Idle");
    assert_status(stance_chart_add_rule(f->chart, &(stance_rule_desc){.to = "Chse"}),
                  STANCE_UNKNOWN_STATE);
    assert_status(
        stance_chart_add_rule(f->chart, &(stance_rule_desc){.to = "Chase", .when = "1 <"}),
        STANCE_BAD_EXPRESSION);
    assert_status(stance_chart_add_rule(
                      f->chart, &(stance_rule_desc){.targets = STANCE_NAMES("Idle", "Chase")}),
                  STANCE_CONFLICT);
    assert_status(stance_chart_add_rule(
                      f->chart, &(stance_rule_desc){.to = "Chase", .event = "e", .after = 1}),
                  STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_int_equal(stance_chart_rule_count(f->chart), 0);
    assert_status(stance_chart_add_variable(f->chart, &(stance_variable_desc){.name = "late"}),
                  STANCE_IN_USE);
    end(f);
}

TEST(rules_go_by_priority_then_any_state_then_innermost_then_as_added) {
    fixture *f = begin("P(A) T1 T2 T3 T4 T5 T6 T7", "A");
    const stance_rule_desc rules[] = {{.from = "A", .to = "T7", .priority = -1},
                                      {.from = "P", .to = "T6"},
                                      {.from = "A", .to = "T4"},
                                      {.from = "A", .to = "T5"},
                                      {.from = "P/*", .to = "T3"},
                                      {.to = "T2"},
                                      {.from = "P", .to = "T1", .priority = 1}};
    const stance_rule_id order[] = {7, 6, 5, 3, 4, 2, 1};
    for (size_t i = 0; i < 7; i++)
        add_rule(f, rules[i]);
    for (size_t i = 0; i < 7; i++) {
        assert_ok(call(f, "update"));
        assert_in(f, rules[order[i] - 1].to);
        assert_ok(stance_chart_enable_rule(f->chart, order[i], false));
        assert_ok(call(f, "change A"));
    }
    end(f);
}

TEST(a_rule_that_is_blocked_or_already_there_gives_way_to_the_next) {
    fixture *f = begin("A B C", "A");
    add_rule(f, (stance_rule_desc){.to = "A", .force = true});
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B"});
    add_rule(f, (stance_rule_desc){.from = "A", .to = "C", .force = true});
    observe(f);
    assert_ok(call(f, "lock A; update"));
    assert_log(f, "[locked A default] [refused B exit_locked default] [exit A] A.exit [enter C] "
                  "C.enter C.update");
    end(f);
}

TEST(the_first_blocked_rule_with_buffer_is_queued_and_heard_once) {
    fixture *f = begin("A B C", "A");
    add_rule(f, (stance_rule_desc){.to = "B", .event = "b", .buffer_updates = 3});
    add_rule(f, (stance_rule_desc){.to = "C", .event = "c", .buffer = true});
    add_rule(f, (stance_rule_desc){.to = "C", .event = "plain"});
    assert_ok(call(f, "lock A; post b; post c; post plain"));
    observe(f);
    assert_ok(call(f, "update; update; update; update"));
    assert_log(f, "[event b] [refused B exit_locked default] [queued B] [event c] [refused C "
                  "exit_locked default] "
                  "[event plain] [refused C exit_locked default] A.plain A.update A.update "
                  "A.update A.update [dequeued B expired]");
    assert_ok(call(f, "send c; unlock A; update"));
    assert_in(f, "C");
    end(f);
}

TEST(a_rule_with_no_target_uses_up_an_event_but_not_a_step) {
    fixture *f = begin("A B", "A");
    add_rule(f, (stance_rule_desc){.from = "A", .event = "hit", .action = act});
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B", .event = "hit"});
    add_rule(f, (stance_rule_desc){.from = "A", .action = act});
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B", .after = 0.25});
    assert_ok(call(f, "send hit; post hit; post other; post hit; update; update"));
    assert_log(f, "act act A.other act act A.update act A.exit B.enter B.update");
    end(f);
}

TEST(a_timer_with_no_target_fires_once_a_visit) {
    fixture *f = begin("A", "A");
    int count = 0;
    add_rule(f, (stance_rule_desc){
                    .from = "A", .after_updates = 3, .action = count_firing, .data = &count});
    run_updates(f, 10, 1);
    assert_int_equal(count, 1);
    assert_ok(call(f, "reenter A"));
    run_updates(f, 10, 1);
    assert_int_equal(count, 2);
    end(f);
}

TEST(an_interval_carries_its_remainder_at_any_rate) {
    const int rates[] = {1, 7, 30, 60, 144};
    for (size_t i = 0; i < 5; i++) {
        fixture *f = begin("A", NULL);
        int count = 0;
        add_rule(f, (stance_rule_desc){
                        .from = "A", .every = 0.125, .action = count_firing, .data = &count});
        assert_ok(call(f, "start"));
        run_updates(f, 1, 1.0 / rates[i]);
        assert_int_equal(count, 0);
        run_updates(f, 60 * rates[i], 1.0 / rates[i]);
        assert_int_equal(count, 480);
        end(f);
    }
}

TEST(an_interval_added_late_does_not_make_up_for_the_past) {
    fixture *f = begin("A", "A");
    int count = 0;
    run_updates(f, 100, 1);
    add_rule(f, (stance_rule_desc){
                    .from = "A", .every_updates = 2, .action = count_firing, .data = &count});
    run_updates(f, 5, 1);
    assert_int_equal(count, 2);
    end(f);
}

TEST(send_reaches_the_rules_and_then_the_callbacks_innermost_first) {
    fixture *f = begin("Top(Middle(A)) B", "A");
    add_rule(f, (stance_rule_desc){.from = "Top", .to = "B", .event = "hit"});
    assert_status(call(f, "send hitch"), STANCE_UNHANDLED);
    assert_log(f, "A.hitch Middle.hitch Top.hitch");
    f->handles = "Middle";
    assert_ok(call(f, "send key; send hit.fire"));
    assert_log(f, "A.key Middle.key A.exit Middle.exit Top.exit B.enter");
    add_rule(f, (stance_rule_desc){.from = "B", .event = "*", .action = act});
    assert_ok(call(f, "send anything"));
    assert_log(f, "act");
    end(f);
}

static void note_payloads(fixture *f, const char *moment) {
    if (strcmp(moment, "B.enter") != 0)
        return;
    note(f, stance_machine_event(f->machine)->name);
    note(f, stance_machine_transition(f->machine)->payload);
}

TEST(a_rule_passes_on_its_own_payload_or_its_events) {
    fixture *f = begin("A B", "A");
    f->spy = note_payloads;
    add_rule(f, (stance_rule_desc){.to = "B", .event = "hit"});
    add_rule(f,
             (stance_rule_desc){
                 .to = "B", .event = "own", .reenter = true, .payload = "mine", .payload_size = 5});
    stance_message message = {.payload = "axe", .payload_size = 4};
    assert_ok(stance_machine_send(f->machine, "hit", &message));
    assert_ok(stance_machine_send(f->machine, "own", &message));
    assert_log(f, "A.exit B.enter hit axe B.exit B.enter own mine");
    end(f);
}

TEST(an_event_sent_from_a_callback_meets_the_new_states_rules) {
    fixture *f = begin("A B C D", "A");
    add_rule(f, (stance_rule_desc){.from = "A", .to = "D", .event = "go"});
    add_rule(f, (stance_rule_desc){.from = "B", .to = "C", .event = "go"});
    add_rule(f, (stance_rule_desc){.from = "C", .to = "D", .event = "on"});
    on(f, "A.exit", "send go");
    on(f, "C.enter", "send on");
    assert_ok(call(f, "change B"));
    assert_log(f, "A.exit =deferred B.enter B.exit C.enter =deferred C.exit D.enter");
    end(f);
}

TEST(dispatch_reaches_only_callbacks_works_paused_and_cannot_change_state) {
    fixture *f = begin("A B", "A");
    add_rule(f, (stance_rule_desc){.to = "B", .event = "draw"});
    on(f, "A.draw", "change B");
    f->handles = "A";
    assert_ok(stance_machine_set_paused(f->machine, true));
    assert_ok(stance_machine_dispatch(f->machine, "draw", NULL));
    assert_log(f, "A.draw =reentrant");
    assert_fault(f, STANCE_REENTRANT);
    end(f);
}

TEST(posted_events_wait_for_an_update_and_their_delay_oldest_first) {
    fixture *f = begin("A", "A");
    assert_ok(stance_machine_post(f->machine, "slow", &(stance_message){.delay = 0.5}));
    once(f, "A.one", "post three");
    assert_ok(call(f, "post one; post two; update; update; update"));
    assert_log(f, "A.one =ok A.two A.update A.three A.update A.slow A.update");
    end(f);
}

TEST(an_event_that_loses_to_a_plain_rule_is_offered_to_the_new_state) {
    fixture *f = begin("A B C D", "A");
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B"});
    add_rule(f, (stance_rule_desc){.from = "A", .to = "D", .event = "hit"});
    add_rule(f, (stance_rule_desc){.from = "B", .to = "D"});
    add_rule(f, (stance_rule_desc){.from = "B", .to = "C", .event = "hit"});
    add_rule(f, (stance_rule_desc){.from = "C", .to = "D"});
    assert_ok(call(f, "post hit; update"));
    assert_log(f, "A.exit B.enter B.exit C.enter C.update");
    end(f);
}

TEST(an_event_that_nothing_wants_does_not_cost_a_later_one_its_turn) {
    fixture *f = begin("A B C", "A");
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B", .event = "hit"});
    add_rule(f, (stance_rule_desc){.from = "A", .to = "C"});
    assert_ok(call(f, "post step; post hit; update"));
    assert_log(f, "A.step A.exit B.enter B.update");
    end(f);
}

TEST(a_full_event_buffer_refuses) {
    fixture *f = begin_chart("A", (stance_chart_desc){.event_capacity = 2});
    make_machine(f, "A");
    assert_status(call(f, "post a; post b; post c"), STANCE_FULL);
    assert_ok(call(f, "update; post c"));
    assert_log(f, "A.a A.b A.update");
    end(f);
}

TEST(a_call_that_met_a_fault_has_a_last_error_though_a_callback_then_changed_state) {
    fixture *f = begin_chart("A B C", (stance_chart_desc){.event_capacity = 1});
    stance_statement send = {.kind = STANCE_DO_SEND, .name = "more"};
    assert_ok(stance_chart_add_statement(f->chart, "B", STANCE_ON_ENTER, &send));
    make_machine(f, "A");
    on(f, "B.enter", "change C");
    assert_status(call(f, "post one; change B"), STANCE_FULL);
    assert_contains(stance_last_error(), "a fault (full) during this call");
    assert_in(f, "C");
    assert_fault(f, STANCE_FULL);
    end(f);
}

TEST(an_update_runs_queue_early_rules_callback_and_late_rules) {
    fixture *f = begin("A B C D E", "A");
    add_rule(f, (stance_rule_desc){.from = "B", .to = "C"});
    add_rule(f, (stance_rule_desc){.from = "C", .to = "D", .late = true, .after = 0.25});
    add_rule(f, (stance_rule_desc){.to = "A", .late = true, .when = "in(D) or in(E)"});
    on(f, "D.update", "change E");
    assert_ok(call(f, "queue B; update"));
    assert_log(f, "A.exit B.enter B.exit C.enter C.update C.exit D.enter");
    assert_ok(call(f, "update"));
    assert_log(f, "D.update =deferred D.exit E.enter");
    end(f);
}

TEST(a_late_rule_hears_a_posted_event_after_the_update) {
    fixture *f = begin("A B", "A");
    add_rule(f, (stance_rule_desc){.from = "A", .to = "B", .event = "hit", .late = true});
    assert_ok(call(f, "post hit; update"));
    assert_log(f, "A.update A.exit B.enter");
    end(f);
}

TEST(immediate_rules_follow_every_change_within_the_budget) {
    fixture *f = begin("A B C D E", "A");
    add_rule(f, (stance_rule_desc){.from = "B", .to = "C", .immediate = true});
    add_rule(f, (stance_rule_desc){.from = "C", .to = "A", .immediate = true});
    add_rule(f, (stance_rule_desc){.from = "D", .to = "E", .immediate = true});
    add_rule(f, (stance_rule_desc){.from = "E", .to = "D", .immediate = true});
    assert_ok(call(f, "change B"));
    assert_log(f, "A.exit B.enter B.exit C.enter C.exit A.enter");
    assert_status(call(f, "change D"), STANCE_CHAIN_TOO_LONG);
    assert_fault(f, STANCE_CHAIN_TOO_LONG);
    assert_in(f, "E");
    end(f);
}

TEST(events_that_raise_each_other_without_end_are_a_fault) {
    fixture *f = begin("A", "A");
    on(f, "A.ping", "send ping");
    assert_status(call(f, "send ping"), STANCE_CHAIN_TOO_LONG);
    assert_contains(f->faults.message, "\"ping\"");
    assert_fault(f, STANCE_CHAIN_TOO_LONG);
    run_updates(f, 1, 1);
    assert_log(f, "A.update");
    end(f);
}

TEST(a_final_state_turns_off_the_any_state_rules_beside_it) {
    fixture *f = begin("Hurt Dead. Quest(Go End.) Next", "Dead");
    add_rule(f, (stance_rule_desc){.to = "Hurt", .event = "hit", .force = true});
    add_rule(f, (stance_rule_desc){.from = "Quest", .to = "Next", .event = "done.state.Quest"});
    assert_status(call(f, "send hit"), STANCE_UNHANDLED);
    assert_ok(call(f, "change End"));
    assert_log(f, "Dead.hit Dead.exit Quest.enter End.enter End.exit Quest.exit Next.enter");
    end(f);
}

TEST(a_rule_on_done_waits_for_its_own_state) {
    fixture *f = begin("P[L(L1 L2.) R(R1 R2.)] Over", "P");
    add_rule(f, (stance_rule_desc){.from = "R1", .to = "R2", .event = "done"});
    add_rule(f, (stance_rule_desc){.from = "P", .to = "Over", .event = "done"});
    assert_ok(call(f, "change L2"));
    assert_true(stance_machine_is_active(f->machine, "R1"));
    assert_ok(call(f, "change R2"));
    assert_in(f, "Over");
    end(f);
}

TEST(an_observer_hears_everything_in_order_once) {
    fixture *f = begin("A B C", "A");
    observe(f);
    call(f,
         "queue B; queue C; lock A; update; update; change B; change Z; force B; queue A; update");
    assert_log(f, "[queued B] [dequeued B replaced] [queued C] [locked A default] [refused C "
                  "exit_locked default] "
                  "A.update A.update [refused B exit_locked default] [refused unknown_state Z] "
                  "[exit A] A.exit "
                  "[dequeued C overtaken] [enter B] B.enter [queued A] [dequeued A taken] [exit B] "
                  "B.exit [enter A] A.enter A.update");
    end(f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rule_fires_on_an_expression_a_function_a_time_or_an_event),
        cmocka_unit_test(a_rule_that_makes_no_sense_is_refused_whole),
        cmocka_unit_test(rules_go_by_priority_then_any_state_then_innermost_then_as_added),
        cmocka_unit_test(a_rule_that_is_blocked_or_already_there_gives_way_to_the_next),
        cmocka_unit_test(the_first_blocked_rule_with_buffer_is_queued_and_heard_once),
        cmocka_unit_test(a_rule_with_no_target_uses_up_an_event_but_not_a_step),
        cmocka_unit_test(a_timer_with_no_target_fires_once_a_visit),
        cmocka_unit_test(an_interval_carries_its_remainder_at_any_rate),
        cmocka_unit_test(an_interval_added_late_does_not_make_up_for_the_past),
        cmocka_unit_test(send_reaches_the_rules_and_then_the_callbacks_innermost_first),
        cmocka_unit_test(a_rule_passes_on_its_own_payload_or_its_events),
        cmocka_unit_test(an_event_sent_from_a_callback_meets_the_new_states_rules),
        cmocka_unit_test(dispatch_reaches_only_callbacks_works_paused_and_cannot_change_state),
        cmocka_unit_test(posted_events_wait_for_an_update_and_their_delay_oldest_first),
        cmocka_unit_test(an_event_that_loses_to_a_plain_rule_is_offered_to_the_new_state),
        cmocka_unit_test(an_event_that_nothing_wants_does_not_cost_a_later_one_its_turn),
        cmocka_unit_test(a_full_event_buffer_refuses),
        cmocka_unit_test(
            a_call_that_met_a_fault_has_a_last_error_though_a_callback_then_changed_state),
        cmocka_unit_test(an_update_runs_queue_early_rules_callback_and_late_rules),
        cmocka_unit_test(a_late_rule_hears_a_posted_event_after_the_update),
        cmocka_unit_test(immediate_rules_follow_every_change_within_the_budget),
        cmocka_unit_test(events_that_raise_each_other_without_end_are_a_fault),
        cmocka_unit_test(a_final_state_turns_off_the_any_state_rules_beside_it),
        cmocka_unit_test(a_rule_on_done_waits_for_its_own_state),
        cmocka_unit_test(an_observer_hears_everything_in_order_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
