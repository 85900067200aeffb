/* The scan only skips: a crowd on a stage does what as many lone machines do. */
#include "random_chart.h"

#include "machine/store/store.h"

#include <stance/stage.h>

enum { CROWD = 70, TICKS = 120 };

static void note_notice(const stance_machine *machine, const stance_notice *notice, void *data) {
    (void)machine;
    *(uint64_t *)data = stn_hash_mix(*(uint64_t *)data,
                                     notice->kind + 16U * notice->state + 1024U * notice->status);
}

static void note_callback(stance_machine *machine, void *data) {
    (void)data;
    uint64_t *history = stance_machine_user(machine);
    *history = stn_hash_mix(*history, stance_machine_current_id(machine) +
                                          100U * stance_machine_state_updates(machine));
}

static void note_update(stance_machine *machine, double seconds, void *data) {
    note_callback(machine, data);
    stance_machine_set(machine, "b", stance_machine_get(machine, "b") + seconds);
}

static void drift_together(const stance_batch *batch, void *data) {
    (void)data;
    float *a = stance_batch_floats(batch, 1);
    for (size_t i = 0; i < batch->count; i++)
        a[batch->rows[i]] -= (float)(8 * batch->seconds);
}

typedef struct {
    stance_machine *machines[2];
    uint64_t histories[2];
} twins;

static void check_twins(const twins *pair, uint64_t seed, int tick) {
    if (pair->histories[0] != pair->histories[1])
        fail_msg("seed %d: the crowd and the lone machine differ on tick %d", (int)seed, tick);
    assert_int_equal(stance_machine_current_id(pair->machines[0]),
                     stance_machine_current_id(pair->machines[1]));
    assert_near(stance_machine_state_time(pair->machines[0]),
                stance_machine_state_time(pair->machines[1]), 1e-9);
    assert_int_equal(stance_machine_lock_count(pair->machines[0], NULL),
                     stance_machine_lock_count(pair->machines[1], NULL));
}

static void disturb(uint64_t *seed, stance_stage *stage, const stance_chart *chart, twins *pair,
                    uint32_t row) {
    uint32_t what = test_random_below(seed, 60);
    if (what < RANDOM_VARIABLES) {
        double value = random_input(seed, what == 2);
        stance_machine_set_id(pair->machines[1], what + 1, value);
        if (what == 2)
            stance_machine_set_id(pair->machines[0], 3, value);
        else
            stance_stage_floats(stage, chart, what ? "b" : "a")[row] = (float)value;
    } else if (what == RANDOM_VARIABLES) {
        uint64_t copy = *seed;
        assert_int_equal(random_call(seed, pair->machines[0]).status,
                         random_call(&copy, pair->machines[1]).status);
    }
}

static void compare_crowd(uint64_t number, stance_simd simd) {
    uint64_t seed = number;
    test_faults faults = {0};
    stance_state_desc callbacks = {.enter = note_callback,
                                   .update = number % 2 ? note_update : NULL,
                                   .exit = number % 5 ? NULL : note_callback,
                                   .batch_update = number % 3 ? NULL : drift_together};
    stance_chart *chart = random_chart(
        &seed, &(stance_chart_desc){.on_fault = test_on_fault, .fault_data = &faults}, &callbacks);
    stance_stage *stage = stance_stage_create(&(stance_stage_desc){.simd = simd, .seed = number});
    twins pairs[CROWD] = {0};
    for (uint32_t i = 0; i < CROWD; i++) {
        stance_target target =
            stance_stage_spawn(stage, chart, &(stance_spawn){.user = &pairs[i].histories[0]});
        pairs[i].machines[0] = stance_target_machine(stage, target);
        pairs[i].machines[1] = stance_machine_create(chart, &pairs[i].histories[1]);
        assert_ok(stance_machine_seed(pairs[i].machines[1], number));
        /* A lone machine has the random stream of the first target unless it is told otherwise. */
        stn_store_row(stn_machine_store(pairs[i].machines[1]), 0)->id = target;
        for (int side = 0; side < 2; side++) {
            if (number % 4 == 0)
                assert_ok(stance_machine_add_observer(pairs[i].machines[side], note_notice,
                                                      &pairs[i].histories[side]));
            stance_machine_start(pairs[i].machines[side]);
        }
    }
    for (int tick = 0; tick < TICKS; tick++) {
        for (uint32_t i = 0; i < CROWD; i++)
            disturb(&seed, stage, chart, &pairs[i], i);
        assert_ok(stance_stage_tick(stage));
        for (uint32_t i = 0; i < CROWD; i++) {
            stance_machine_update(pairs[i].machines[1], 1.0 / 60);
            check_twins(&pairs[i], number, tick);
        }
    }
    assert_ok(stance_stage_destroy(stage));
    for (uint32_t i = 0; i < CROWD; i++)
        assert_ok(stance_machine_destroy(pairs[i].machines[1]));
    stance_chart_destroy(chart);
}

TEST(a_crowd_makes_the_same_changes_on_the_same_ticks_with_every_scan) {
    for (stance_simd simd = STANCE_SIMD_SCALAR; simd <= STANCE_SIMD_NEON; simd++)
        for (uint64_t seed = 0; seed < 40 && stance_simd_available(simd); seed++)
            compare_crowd(seed + (uint64_t)1000 * simd, simd);
}

static bool count_asking(const stance_machine *machine, void *data) {
    (void)machine;
    ++*(int *)data;
    return false;
}

static void alarm_last(stance_machine *machine, void *data) {
    stance_target_set(stance_machine_stage(machine), *(stance_target *)data, "dist", 0);
}

TEST(a_write_to_a_later_target_is_seen_on_the_same_tick) {
    stance_chart *chart = stance_chart_create(NULL);
    stance_target last = 0;
    assert_ok(
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "dist", .value = 20}));
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "Idle"}));
    assert_ok(stance_chart_add_state(
        chart, &(stance_state_desc){.name = "Chase", .enter = alarm_last, .data = &last}));
    assert_ok(
        stance_chart_add_rule(chart, &(stance_rule_desc){.to = "Chase", .when = "dist < 10"}));
    stance_stage *stage = stance_stage_create(NULL);
    stance_target first = stance_stage_spawn(stage, chart, NULL);
    for (int i = 0; i < 100; i++)
        last = stance_stage_spawn(stage, chart, NULL);
    assert_ok(stance_stage_tick(stage));
    assert_ok(stance_target_set(stage, first, "dist", 0));
    assert_ok(stance_stage_tick(stage));
    assert_string_equal(stance_machine_current(stance_target_machine(stage, last)), "Chase");

    int asked = 0;
    assert_ok(stance_chart_add_rule(
        chart, &(stance_rule_desc){.from = "Idle", .condition = count_asking, .data = &asked}));
    assert_ok(stance_stage_tick(stage));
    assert_int_equal(asked, 99);
    assert_ok(stance_stage_destroy(stage));
    stance_chart_destroy(chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crowd_makes_the_same_changes_on_the_same_ticks_with_every_scan),
        cmocka_unit_test(a_write_to_a_later_target_is_seen_on_the_same_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
