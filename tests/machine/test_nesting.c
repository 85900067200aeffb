#include "fixture.h"

TEST(a_bare_name_serves_where_it_is_unique_and_a_path_everywhere) {
    fixture *f = begin("Idle Combat(Idle Strike(Wind Hit))", NULL);
    assert_status(call(f, "change Idle"), STANCE_AMBIGUOUS_NAME);
    assert_string_equal(stance_last_error(),
                        "several states are named \"Idle\"; use one of \"/Idle\", \"Combat/Idle\"");
    assert_ok(call(f, "change /Idle; change Combat/Idle; change Strike/Hit"));
    assert_in(f, "Hit");
    assert_string_equal(stance_machine_current_path(f->machine), "Combat/Strike/Hit");
    assert_true(stance_machine_is_active(f->machine, "Combat"));
    assert_false(stance_machine_is_active(f->machine, "Wind"));
    assert_status(call(f, "change Combat/Idel"), STANCE_UNKNOWN_STATE);
    assert_contains(stance_last_error(), "did you mean \"Combat/Idle\"");
    end(f);
}

TEST(nesting_and_regions_have_limits) {
    fixture *f = begin_chart("Wide[]", (stance_chart_desc){0});
    char parent[16] = "";
    char name[16];
    for (int depth = 1; depth <= STANCE_MAX_DEPTH + 1; depth++) {
        snprintf(name, sizeof name, "D%d", depth);
        assert_status(
            stance_chart_add_state(
                f->chart, &(stance_state_desc){.name = name, .parent = *parent ? parent : NULL}),
            depth <= STANCE_MAX_DEPTH ? STANCE_OK : STANCE_TOO_LARGE);
        memcpy(parent, name, sizeof name);
    }
    for (int region = 1; region <= STANCE_MAX_ACTIVE; region++) {
        snprintf(name, sizeof name, "R%d", region);
        assert_status(
            stance_chart_add_state(f->chart, &(stance_state_desc){.name = name, .parent = "Wide"}),
            region < STANCE_MAX_ACTIVE ? STANCE_OK : STANCE_TOO_LARGE);
        if (region < STANCE_MAX_ACTIVE)
            add_rule(f, (stance_rule_desc){.from = name, .event = "all", .action = act});
    }
    make_machine(f, "D1");
    assert_int_equal(stance_machine_active_states(f->machine, NULL, 0), STANCE_MAX_DEPTH);
    assert_ok(call(f, "change Wide"));
    assert_int_equal(stance_machine_active_states(f->machine, NULL, 0), STANCE_MAX_ACTIVE);
    f->log[0] = '\0';
    assert_ok(call(f, "send all"));
    assert_int_equal(strlen(f->log), (STANCE_MAX_ACTIVE - 1) * strlen("act ") - 1);
    end(f);
}

TEST(a_shared_chart_takes_new_siblings_but_no_new_regions) {
    fixture *f = begin("P(A) Q", "A");
    assert_ok(stance_chart_add_state(f->chart, &(stance_state_desc){.name = "B", .parent = "P"}));
    assert_status(
        stance_chart_add_state(f->chart, &(stance_state_desc){.name = "C", .parent = "Q"}),
        STANCE_IN_USE);
    assert_ok(call(f, "change B"));
    assert_log(f, "A.exit");
    end(f);
}

TEST(a_private_chart_can_gain_regions_while_it_runs) {
    stance_machine *machine = stance_machine_create(NULL, NULL);
    const stance_state_desc states[] = {{.name = "P", .parallel = true},
                                        {.name = "L", .parent = "P"},
                                        {.name = "R", .parent = "P"},
                                        {.name = "L1", .parent = "L"},
                                        {.name = "L2", .parent = "L"}};
    for (size_t i = 0; i < 5; i++)
        assert_ok(stance_machine_add_state(machine, &states[i]));
    assert_ok(stance_machine_start(machine));
    assert_ok(stance_machine_update(machine, 2));
    assert_status(
        stance_machine_add_state(machine, &(stance_state_desc){.name = "X", .parent = "L1"}),
        STANCE_IN_USE);
    assert_ok(stance_machine_add_state(machine, &(stance_state_desc){.name = "X", .parent = "L2"}));
    assert_true(stance_machine_time_in(machine, "R") == 2);
    assert_ok(stance_machine_change(machine, "L2", NULL));
    assert_string_equal(stance_machine_current_path(machine), "P/L/L2/X");
    assert_true(stance_machine_is_active(machine, "R"));
    assert_ok(stance_machine_destroy(machine));
}

TEST(exits_go_outward_and_enters_and_updates_inward) {
    fixture *f = begin("Top(P(A B) Q(C D))", "A");
    assert_ok(call(f, "update; change D; update"));
    assert_log(
        f,
        "Top.update P.update A.update A.exit P.exit Q.enter D.enter Top.update Q.update D.update");
    assert_true(stance_machine_time_in(f->machine, "Top") == 0.5);
    assert_true(stance_machine_time_in(f->machine, "Q") == 0.25);
    assert_status(call(f, "change Top"), STANCE_SAME_STATE);
    end(f);
}

TEST(a_parent_reentered_from_its_child_leaves_both_and_enters_its_initial_child) {
    fixture *f = begin("P(A B)", "B");
    add_rule(f, (stance_rule_desc){.from = "B", .to = "P", .event = "again", .reenter = true});
    assert_ok(call(f, "send again"));
    assert_log(f, "B.exit P.exit P.enter A.enter");
    once(f, "A.update", "reenter P");
    assert_ok(call(f, "update"));
    assert_log(f, "P.update A.update =deferred A.exit P.exit P.enter A.enter");
    end(f);
}

TEST(a_state_entered_by_its_parents_update_waits_for_the_next) {
    fixture *f = begin("P(A B)", "A");
    once(f, "P.update", "change B");
    assert_ok(call(f, "update"));
    assert_log(f, "P.update =deferred A.exit B.enter");
    end(f);
}

TEST(the_gates_of_every_state_left_and_entered_apply) {
    fixture *f = begin("P(A B) Q(C)", "A");
    bool open = false;
    assert_ok(stance_chart_add_enter_guard(f->chart, "C", "in", guard_by_flag, &open));
    assert_ok(call(f, "lock P; change B"));
    assert_status(call(f, "change Q"), STANCE_EXIT_LOCKED);
    assert_status(call(f, "unlock P; change Q"), STANCE_ENTER_GUARD);
    once(f, "B.exit", "lock P; change Q; force Q");
    assert_ok(call(f, "change A"));
    assert_log(f, "A.exit B.enter B.exit =ok =exit_locked =enter_guard A.enter");
    end(f);
}

TEST(all_exits_share_a_slot_and_then_all_enters) {
    fixture *f = begin("P(A B) Q(C D) R", "A");
    once(f, "A.exit", "change D");
    once(f, "P.exit", "change R");
    once(f, "Q.enter", "change R");
    once(f, "D.enter", "change C");
    assert_ok(call(f, "change C"));
    assert_log(f, "A.exit =deferred P.exit =conflict Q.enter =deferred D.enter =conflict D.exit "
                  "Q.exit R.enter");
    end(f);
}

TEST(a_redirect_may_leave_further_states_or_stop) {
    fixture *f = begin("P(A B) Q R", "A");
    once(f, "A.exit", "change Q");
    once(f, "P.exit", "change R");
    assert_ok(call(f, "change B"));
    assert_log(f, "A.exit =deferred P.exit =deferred R.enter");
    once(f, "A.exit", "stop");
    once(f, "P.exit", "change R");
    assert_ok(call(f, "change A; change B"));
    assert_log(f, "R.exit P.enter A.enter A.exit =deferred P.exit =shutting_down");
    end(f);
}

TEST(a_redirect_during_start_leaves_the_first_update_whole) {
    fixture *f = begin("P(A B)", NULL);
    once(f, "P.enter", "change B");
    assert_ok(call(f, "start; update"));
    assert_log(f, "P.enter =deferred A.enter A.exit B.enter P.update B.update");
    assert_true(stance_machine_state_time(f->machine) == 0.25);
    end(f);
}

TEST(regions_change_together_and_the_earlier_wins_a_conflict) {
    fixture *f = begin("P[L(L1 L2) R(R1 R2)] X Y", "P");
    add_rule(f, (stance_rule_desc){.from = "R1", .to = "R2", .event = "go"});
    add_rule(f, (stance_rule_desc){.from = "L1", .to = "L2", .event = "go", .action = act});
    add_rule(f, (stance_rule_desc){.from = "R2", .to = "Y"});
    add_rule(f, (stance_rule_desc){.from = "L2", .to = "X"});
    add_rule(f, (stance_rule_desc){.from = "X", .targets = STANCE_NAMES("L1", "R2")});
    assert_ok(call(f, "send go"));
    assert_log(f, "R1.exit L1.exit act L2.enter R2.enter");
    assert_ok(call(f, "update"));
    assert_log(f, "R2.exit R.exit L2.exit L.exit P.exit X.enter X.update");
    assert_ok(call(f, "update"));
    assert_contains(f->log, "X.exit P.enter L.enter L1.enter R.enter R2.enter");
    end(f);
}

TEST(a_nested_machine_restarts_or_remembers) {
    const char *shapes[] = {"Out P(A B(B1 B2))", "Out P~(A B(B1 B2))", "Out P=(A B(B1 B2))"};
    const char *expected[] = {"A", "B1", "B2"};
    for (size_t i = 0; i < 3; i++) {
        fixture *f = begin(shapes[i], "P");
        assert_in(f, "A");
        assert_ok(call(f, "change B2; change Out; change P"));
        assert_in(f, expected[i]);
        assert_ok(call(f, "change B2; reenter P"));
        assert_in(f, expected[i]);
        end(f);
    }
}

TEST(unvisited_history_of_a_parallel_state_enters_every_regions_default) {
    fixture *f = begin("Out P[H! L(L1 L2) R(R1 R2)]", "Out");
    assert_ok(call(f, "change H"));
    assert_log(f, "Out.exit P.enter L.enter L1.enter R.enter R1.enter");
    assert_ok(call(f, "change R2; change Out; change H"));
    assert_true(stance_machine_is_active(f->machine, "R2"));
    end(f);
}

TEST(push_and_pop_pass_the_gates_and_a_refusal_leaves_the_stack) {
    fixture *f = begin_chart("Game(A B) Pause Options", (stance_chart_desc){.stack_depth = 2});
    make_machine(f, "B");
    assert_status(call(f, "pop"), STANCE_EMPTY);
    assert_status(call(f, "lock B; push Pause"), STANCE_EXIT_LOCKED);
    assert_int_equal(stance_machine_stack_depth(f->machine), 0);
    assert_status(call(f, "unlock B; push Pause; push Options; push A"), STANCE_FULL);
    assert_status(call(f, "lock Options; pop"), STANCE_EXIT_LOCKED);
    assert_int_equal(stance_machine_stack_depth(f->machine), 2);
    assert_ok(call(f, "unlock Options; pop; pop"));
    assert_log(f, "B.exit Game.exit Pause.enter Pause.exit Options.enter Options.exit Pause.enter "
                  "Pause.exit Game.enter B.enter");
    end(f);
}

TEST(pop_brings_back_every_region) {
    fixture *f = begin("P[L(L1 L2) R(R1 R2)] Pause", "L2");
    add_rule(f, (stance_rule_desc){.from = "P", .to = "Pause", .event = "pause", .push = true});
    add_rule(f, (stance_rule_desc){.from = "Pause", .event = "pause", .pop = true});
    assert_ok(call(f, "change R2; send pause; send pause"));
    assert_contains(f->log, "Pause.exit P.enter L.enter L2.enter R.enter R2.enter");
    end(f);
}

TEST(a_machine_can_keep_its_recent_states) {
    fixture *f = begin_chart("A P(B) C D", (stance_chart_desc){.recent_states = 2});
    make_machine(f, "A");
    assert_status(stance_machine_back(f->machine, NULL), STANCE_EMPTY);
    assert_ok(call(f, "change B; change C; reenter C; change D"));
    assert_string_equal(stance_machine_previous(f->machine, 1), "C");
    assert_string_equal(stance_machine_previous(f->machine, 2), "B");
    assert_null(stance_machine_previous(f->machine, 3));
    assert_true(stance_machine_was_in(f->machine, "P"));
    assert_false(stance_machine_was_in(f->machine, "A"));
    assert_ok(stance_machine_back(f->machine, NULL));
    assert_in(f, "C");
    end(f);
}

enum { MENU, GAME, CREDITS };

static void count_destruction(void *data) {
    ++*(int *)data;
}

static bool make_screen(int key, stance_state_desc *state, void *context) {
    *state = (stance_state_desc){.name = key == MENU ? "Menu" : "Game",
                                 .data = context,
                                 .destroy = key == GAME ? count_destruction : NULL};
    return key != CREDITS;
}

TEST(a_factory_registers_states_under_the_games_own_numbers) {
    fixture *f = begin("", NULL);
    int destroyed = 0;
    assert_ok(stance_chart_register_state(f->chart, GAME, make_screen, &destroyed));
    assert_ok(stance_chart_register_state(f->chart, MENU, make_screen, &destroyed));
    assert_status(stance_chart_register_state(f->chart, MENU, make_screen, &destroyed),
                  STANCE_DUPLICATE_NAME);
    assert_status(stance_chart_register_state(f->chart, CREDITS, make_screen, &destroyed),
                  STANCE_BAD_ARGUMENT);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_ok(stance_machine_change_key(f->machine, MENU, NULL));
    assert_int_equal(stance_chart_state_key(f->chart, stance_machine_current_id(f->machine)), MENU);
    assert_status(stance_machine_change_key(f->machine, CREDITS, NULL), STANCE_UNKNOWN_STATE);
    stance_chart_destroy(f->chart);
    assert_fault(f, STANCE_BAD_ARGUMENT);
    assert_int_equal(destroyed, 0);
    end(f);
    assert_int_equal(destroyed, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bare_name_serves_where_it_is_unique_and_a_path_everywhere),
        cmocka_unit_test(nesting_and_regions_have_limits),
        cmocka_unit_test(a_shared_chart_takes_new_siblings_but_no_new_regions),
        cmocka_unit_test(a_private_chart_can_gain_regions_while_it_runs),
        cmocka_unit_test(exits_go_outward_and_enters_and_updates_inward),
        cmocka_unit_test(
            a_parent_reentered_from_its_child_leaves_both_and_enters_its_initial_child),
        cmocka_unit_test(a_state_entered_by_its_parents_update_waits_for_the_next),
        cmocka_unit_test(the_gates_of_every_state_left_and_entered_apply),
        cmocka_unit_test(all_exits_share_a_slot_and_then_all_enters),
        cmocka_unit_test(a_redirect_may_leave_further_states_or_stop),
        cmocka_unit_test(a_redirect_during_start_leaves_the_first_update_whole),
        cmocka_unit_test(regions_change_together_and_the_earlier_wins_a_conflict),
        cmocka_unit_test(a_nested_machine_restarts_or_remembers),
        cmocka_unit_test(unvisited_history_of_a_parallel_state_enters_every_regions_default),
        cmocka_unit_test(push_and_pop_pass_the_gates_and_a_refusal_leaves_the_stack),
        cmocka_unit_test(pop_brings_back_every_region),
        cmocka_unit_test(a_machine_can_keep_its_recent_states),
        cmocka_unit_test(a_factory_registers_states_under_the_games_own_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
