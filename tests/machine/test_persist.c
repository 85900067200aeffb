/* Machines of random charts through saves, snapshots and reloads, with all that they can hold. */
#include "random_chart.h"

#include "base/bytes.h"

#include <stance/stage.h>

enum { TARGETS = 6 };

static test_faults faults;

static stance_chart *chart_from(uint64_t seed) {
    stance_chart_desc desc = {
        .name = "Random", .recent_states = 2, .on_fault = test_on_fault, .fault_data = &faults};
    return random_chart(&seed, &desc, &(stance_state_desc){0});
}

static stance_stage *stage_of(stance_chart *chart, int targets) {
    stance_stage *stage = stance_stage_create(NULL);
    assert_ok(stance_stage_add_chart(stage, chart));
    for (int i = 0; i < targets; i++)
        assert_true(stance_stage_spawn(stage, chart, NULL) > 0);
    return stage;
}

static uint64_t play(stance_stage *stage, uint64_t seed, int ticks) {
    uint64_t hashes = 0;
    for (int tick = 0; tick < ticks; tick++) {
        stance_machine *machine =
            stance_target_machine(stage, 1 + (int)test_random_below(&seed, TARGETS));
        uint32_t variable = test_random_below(&seed, RANDOM_VARIABLES);
        stance_machine_set_id(machine, variable + 1, random_input(&seed, variable == 2));
        random_call(&seed, machine);
        stance_machine_enable_guard(machine, "S3", STANCE_GATE_EXIT, "g", tick % 3 == 0);
        assert_ok(stance_stage_tick(stage));
        assert_legal_states(machine);
        hashes = stn_hash_mix(hashes, stance_stage_hash(stage));
    }
    return hashes;
}

static bool gather(const void *bytes, size_t size, void *writer) {
    stn_write_bytes(writer, bytes, size);
    return true;
}

TEST(a_loaded_or_restored_crowd_goes_on_as_the_first_did) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        stance_chart *chart = chart_from(seed);
        stance_chart *rebuilt = chart_from(seed);
        stance_stage *stage = stage_of(chart, TARGETS);
        stance_stage *loaded = stage_of(rebuilt, 0);
        play(stage, seed, 60);
        stn_writer save = {0};
        size_t size = stance_stage_snapshot_size(stage);
        void *snapshot = malloc(size);
        assert_ok(stance_stage_save(stage, (stance_sink){gather, &save}, NULL));
        assert_ok(stance_stage_snapshot(stage, snapshot, size));
        uint64_t expected = play(stage, ~seed, 40);

        assert_ok(stance_stage_load(loaded, save.bytes, save.size));
        assert_true(play(loaded, ~seed, 40) == expected);
        assert_ok(stance_stage_restore(stage, snapshot, size));
        assert_true(play(stage, ~seed, 40) == expected);

        free(snapshot);
        stn_writer_release(&save);
        assert_ok(stance_stage_destroy(stage));
        assert_ok(stance_stage_destroy(loaded));
        stance_chart_destroy(chart);
        stance_chart_destroy(rebuilt);
    }
}

static void play_alone(stance_machine *machine, uint64_t seed, int steps) {
    for (int step = 0; step < steps; step++) {
        uint32_t variable = test_random_below(&seed, RANDOM_VARIABLES);
        stance_machine_set_id(machine, variable + 1, random_input(&seed, variable == 2));
        random_call(&seed, machine);
        stance_machine_update(machine, test_random_between(&seed, 0, 0.1));
    }
}

static uint64_t hash_of_save(const stance_machine *machine) {
    stn_writer save = {0};
    assert_ok(stance_machine_save(machine, (stance_sink){gather, &save}));
    uint64_t hash = stn_hash_bytes(0, save.bytes, save.size);
    stn_writer_release(&save);
    return hash;
}

TEST(a_loaded_lone_machine_goes_on_as_the_first_did) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        stance_chart *charts[] = {chart_from(seed), chart_from(seed)};
        stance_machine *first = stance_machine_create(charts[0], NULL);
        stance_machine *loaded = stance_machine_create(charts[1], NULL);
        assert_ok(stance_machine_seed(first, seed));
        play_alone(first, seed, 60);
        play_alone(loaded, seed + 1, 20);
        stn_writer save = {0};
        assert_ok(stance_machine_save(first, (stance_sink){gather, &save}));
        assert_ok(stance_machine_load(loaded, save.bytes, save.size));
        play_alone(first, ~seed, 40);
        play_alone(loaded, ~seed, 40);
        assert_string_equal(stance_machine_current(first), stance_machine_current(loaded));
        assert_true(hash_of_save(first) == hash_of_save(loaded));
        stn_writer_release(&save);
        assert_ok(stance_machine_destroy(first));
        assert_ok(stance_machine_destroy(loaded));
        stance_chart_destroy(charts[0]);
        stance_chart_destroy(charts[1]);
    }
}

/* With its checksum mended, so that the damage reaches the reader. */
TEST(a_lone_machines_damaged_save_is_refused_whole_or_leaves_it_legal) {
    stance_chart *chart = chart_from(7);
    stance_machine *machine = stance_machine_create(chart, NULL);
    stn_writer save = {0};
    play_alone(machine, 7, 60);
    assert_ok(stance_machine_save(machine, (stance_sink){gather, &save}));
    size_t covered = save.size - sizeof(uint64_t);
    for (size_t at = 0; at < covered; at++) {
        uint64_t before = hash_of_save(machine);
        assert_status(stance_machine_load(machine, save.bytes, at), STANCE_BAD_FILE);
        uint8_t flip = (uint8_t)(1U << at % 8);
        save.bytes[at] ^= flip;
        save.size = covered;
        stn_write_u64(&save, stn_hash_bytes(0, save.bytes, covered));
        if (!stance_machine_load(machine, save.bytes, save.size).ok)
            assert_true(hash_of_save(machine) == before);
        play_alone(machine, at, 3);
        assert_legal_states(machine);
        save.bytes[at] ^= flip;
    }
    stn_writer_release(&save);
    assert_ok(stance_machine_destroy(machine));
    stance_chart_destroy(chart);
}

TEST(a_machine_with_a_private_chart_loads_by_names) {
    stance_machine *machines[] = {stance_machine_create(NULL, NULL),
                                  stance_machine_create(NULL, NULL)};
    stn_writer save = {0};
    assert_ok(stance_machine_add_state(machines[0], &(stance_state_desc){.name = "Run"}));
    assert_ok(stance_machine_add_state(machines[1], &(stance_state_desc){.name = "Idle"}));
    assert_ok(stance_machine_start(machines[0]));
    assert_ok(stance_machine_save(machines[0], (stance_sink){gather, &save}));
    assert_status(stance_machine_load(machines[1], save.bytes, save.size), STANCE_MISMATCH);
    assert_contains(stance_last_error(), "it was in the state \"Run\"");
    assert_ok(stance_machine_add_state(machines[1], &(stance_state_desc){.name = "Run"}));
    assert_ok(stance_machine_load(machines[1], save.bytes, save.size));
    assert_string_equal(stance_machine_current(machines[1]), "Run");
    stn_writer_release(&save);
    assert_ok(stance_machine_destroy(machines[0]));
    assert_ok(stance_machine_destroy(machines[1]));
}

TEST(reloading_into_a_chart_of_any_other_shape_leaves_legal_machines) {
    stance_chart *chart = chart_from(0);
    stance_stage *stage = stage_of(chart, TARGETS);
    int kept = 0;
    for (uint64_t seed = 1; seed < 600; seed++) {
        play(stage, seed, 25);
        const stance_machine *first = stance_target_machine(stage, 1);
        stance_state_id before = stance_machine_current_id(first);
        double count = stance_machine_get(first, "n");
        stance_chart *next = chart_from(seed);
        assert_ok(stance_stage_reload(stage, chart, next));
        stance_chart_destroy(chart);
        chart = next;
        if (stance_machine_is_active_id(first, before))
            kept += stance_machine_get(first, "n") == count;
        for (int target = 1; target <= TARGETS; target++)
            assert_legal_states(stance_target_machine(stage, target));
    }
    assert_true(kept > 100);
    assert_ok(stance_stage_destroy(stage));
    stance_chart_destroy(chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loaded_or_restored_crowd_goes_on_as_the_first_did),
        cmocka_unit_test(a_loaded_lone_machine_goes_on_as_the_first_did),
        cmocka_unit_test(a_lone_machines_damaged_save_is_refused_whole_or_leaves_it_legal),
        cmocka_unit_test(a_machine_with_a_private_chart_loads_by_names),
        cmocka_unit_test(reloading_into_a_chart_of_any_other_shape_leaves_legal_machines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
