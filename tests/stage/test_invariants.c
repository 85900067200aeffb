#include "stage/fixture.h"

#include <stance/prove.h>

#define add_invariant(...)                                                                         \
    assert_ok(stance_chart_add_invariant(chart, &(stance_invariant_desc){__VA_ARGS__}))

TEST(a_broken_invariant_is_a_fault_once_until_it_has_held_again) {
    add_states(chart, "Idle");
    add_invariant(.when = "a >= 0 or b > 1");
    stance_target target = spawn();
    for (int round = 0; round < 2; round++) {
        assert_ok(stance_target_set(stage, target, "a", -2));
        run_to(stance_stage_ticks(stage) + 3);
        assert_fault(STANCE_BROKEN_INVARIANT,
                     "ALWAYS a >= 0 or b > 1 is broken\na >= 0: false (a = -2)");
        assert_ok(stance_target_set(stage, target, "a", 0));
        run_to(stance_stage_ticks(stage) + 1);
    }
}

TEST(a_states_invariant_holds_only_there_and_reads_its_time) {
    add_states(chart, "Idle", "Air");
    add_invariant(.when = "ticks < 5", .state = "Air");
    stance_target target = spawn();
    run_to(10);
    assert_ok(stance_target_change(stage, target, "Air", NULL));
    run_to(14);
    assert_int_equal(faults.count, 0);
    run_to(15);
    assert_fault(STANCE_BROKEN_INVARIANT, "ticks < 5");
    assert_int_equal(stance_chart_invariant(chart, 0).state, 2);
    assert_null(stance_chart_invariant(chart, 1).when.text);
}

TEST(invariants_change_no_hash_and_can_be_skipped) {
    uint64_t hashes[2];
    for (int checked = 0; checked < 2; checked++) {
        stance_stage_destroy(stage);
        stage = make_stage((stance_stage_desc){.skip_invariants = !checked});
        chart = make_chart("Actor");
        add_states(chart, "Idle", "Other");
        add_invariant(.when = checked ? "rnd() < 2 and 1 / a" : "0");
        add_rule(.to = "Other", .when = "rnd() < 0.1", .reenter = true);
        spawn();
        run_to(50);
        hashes[checked] = stance_stage_hash(stage);
        assert_int_equal(faults.count, checked);
    }
    assert_fault(STANCE_BROKEN_INVARIANT, "is broken");
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_lone_machine_is_checked_on_request) {
    add_states(chart, "Idle");
    add_invariant(.when = "a > 0");
    stance_machine *machine = stance_machine_create(chart, NULL);
    assert_ok(stance_machine_check_invariants(machine));
    assert_ok(stance_machine_start(machine));
    assert_status(stance_machine_check_invariants(machine), STANCE_BROKEN_INVARIANT);
    stance_machine_destroy(machine);
}

TEST(rules_are_counted_as_they_fire_from_the_queue_too) {
    uint64_t counts[3] = {0};
    add_states(chart, "Idle", "Air");
    assert_ok(stance_chart_add_lock(chart, &(stance_lock_desc){.state = "Idle", .updates = 3}));
    add_rule(.to = "Air", .event = "jump", .buffer = true);
    add_rule(.from = "Air", .every_updates = 2,
             .statements = {
                 &(stance_statement){.kind = STANCE_DO_SET, .name = "n", .value = "n + 1"}, 1});
    add_rule(.to = "Idle", .when = "a > 0");
    assert_ok(stance_stage_count_rules(stage, chart, counts));
    stance_target target = spawn();
    stance_target_send(stage, target, "jump", NULL);
    run_to(12);
    assert_true(counts[0] == 1 && counts[1] >= 4 && counts[2] == 0);
    assert_near((double)counts[1], value_of(target, "n"), 0);
}

TEST(the_timeless_hash_comes_round_with_the_game) {
    set_defaults(.rig = rig);
    add_states(chart, "Idle", "Attack");
    assert_ok(stance_chart_add_gait(chart, "Idle", NULL));
    add_play("Attack", .clip = "Punch");
    add_rule(.from = "Idle", .to = "Attack", .event = "go");
    add_rule(.from = "Attack", .to = "Idle", .event = "done");
    stance_target target = spawn();
    uint64_t idle[2], gait[2], striking[2][2];
    for (uint64_t round = 0; round < 2; round++) {
        run_to(100 + round * 107);
        idle[round] = stance_stage_hash_timeless(stage, false);
        gait[round] = stance_stage_hash_timeless(stage, true);
        assert_ok(stance_target_send(stage, target, "go", NULL));
        for (int i = 0; i < 2; i++) {
            run_to(stance_stage_ticks(stage) + 5);
            striking[round][i] = stance_stage_hash_timeless(stage, false);
        }
    }
    assert_true(idle[0] == idle[1] && gait[0] != gait[1]);
    assert_memory_equal(striking[0], striking[1], sizeof striking[0]);
    assert_true(striking[0][0] != striking[0][1] && striking[0][0] != idle[0]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_broken_invariant_is_a_fault_once_until_it_has_held_again),
        STAGE_TEST(a_states_invariant_holds_only_there_and_reads_its_time),
        STAGE_TEST(invariants_change_no_hash_and_can_be_skipped),
        STAGE_TEST(a_lone_machine_is_checked_on_request),
        STAGE_TEST(rules_are_counted_as_they_fire_from_the_queue_too),
        STAGE_TEST(the_timeless_hash_comes_round_with_the_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
