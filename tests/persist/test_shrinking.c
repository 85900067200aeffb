/* Snapshots of a stage that was once much larger. */
#include "base/bytes.h"
#include "stage/fixture.h"

enum { CROWD = 6000, SURVIVORS = 20 };

static stance_target targets[CROWD];
static uint64_t seed;

static uint32_t draw_below(uint32_t end) {
    seed = stn_hash_mix(seed, 1);
    return (uint32_t)(seed % end);
}

static void build_walker(void) {
    set_defaults(.rig = rig, .data_size = 8);
    add_states(chart, "Walk", "Punch");
    add_motion("Walk", .speed = 1, .expressions = {.x = "x + rnd(-1, 1)"});
    add_play("Punch", .clip = "Punch");
    add_rule(.from = "Walk", .to = "Punch", .event = "go");
    add_rule(.from = "Walk", .to = "Punch", .after = 0.05);
    add_rule(.from = "Punch", .to = "Walk", .event = "marker.hit");
}

static stance_target spawn_busy_walker(void) {
    uint64_t bytes = draw_below(1000);
    stance_target target = spawn_with(.position.z = (float)bytes, .data = &bytes);
    assert_ok(stance_machine_post(machine_of(target), "go", &(stance_message){.delay = 0.1}));
    return target;
}

static void spawn_crowd(uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        targets[i] = spawn_busy_walker();
    run_to(stance_stage_ticks(stage) + 1);
}

static size_t size_with_survivors_alone(void) {
    spawn_crowd(SURVIVORS);
    size_t size = stance_stage_snapshot_size(stage);
    for (uint32_t i = 0; i < SURVIVORS; i++)
        assert_ok(stance_stage_remove(stage, targets[i]));
    return size;
}

static void shuffle_targets(uint32_t count) {
    for (uint32_t i = count - 1; i > 0; i--) {
        uint32_t other = draw_below(i + 1);
        stance_target kept = targets[i];
        targets[i] = targets[other];
        targets[other] = kept;
    }
}

static void assert_small_with_survivors_at(uint32_t first, uint32_t spacing) {
    size_t alone = size_with_survivors_alone();
    spawn_crowd(CROWD);
    for (uint32_t i = 0; i < CROWD; i++)
        if (i < first || (i - first) % spacing != 0 || (i - first) / spacing >= SURVIVORS)
            assert_ok(stance_stage_remove(stage, targets[i]));
    assert_int_equal(stance_stage_targets(stage, NULL, NULL, 0), SURVIVORS);
    assert_in_range(stance_stage_snapshot_size(stage), 0, alone + alone / 10);
}

TEST(a_snapshot_is_small_whichever_rows_survive) {
    set_defaults(.rig = rig, .data_size = 8);
    add_states(chart, "Idle");
    assert_small_with_survivors_at(0, 1);
    assert_ok(stance_stage_destroy(stage));
    stage = make_stage((stance_stage_desc){0});
    assert_small_with_survivors_at(CROWD - SURVIVORS, 1);
    assert_ok(stance_stage_destroy(stage));
    stage = make_stage((stance_stage_desc){0});
    assert_small_with_survivors_at(7, CROWD / SURVIVORS);
}

TEST(removals_in_no_order_cost_a_snapshot_three_bytes_each) {
    set_defaults(.rig = rig, .data_size = 8);
    add_states(chart, "Idle");
    size_t alone = size_with_survivors_alone();
    spawn_crowd(CROWD);
    shuffle_targets(CROWD);
    for (uint32_t i = SURVIVORS; i < CROWD; i++)
        assert_ok(stance_stage_remove(stage, targets[i]));
    assert_in_range(stance_stage_snapshot_size(stage), 0, alone + alone / 10 + (size_t)3 * CROWD);
}

TEST(a_rush_of_events_that_has_passed_leaves_nothing_in_a_snapshot) {
    add_states(chart, "Idle");
    for (uint32_t i = 0; i < 100; i++)
        targets[i] = spawn();
    assert_ok(stance_machine_lock(machine_of(targets[99]), "Idle", "kept"));
    run_to(1);
    size_t before = stance_stage_snapshot_size(stage);
    for (uint32_t i = 0; i < 3000; i++)
        assert_ok(stance_machine_post(machine_of(targets[i % 100]), "rush", NULL));
    run_to(3);
    assert_in_range(stance_stage_snapshot_size(stage), 0, before);
}

/* Grows or shrinks the crowd a lot, and ticks. The same seed does the same. */
static void churn(uint64_t from_seed) {
    enum { MOST = 400 };
    seed = from_seed;
    uint32_t count = (uint32_t)stance_stage_targets(stage, NULL, targets, CROWD);
    uint32_t wanted = draw_below(2) ? draw_below(MOST) : draw_below(MOST / 20);
    if (count > 1 && draw_below(2))
        shuffle_targets(count);
    bool from_the_front = draw_below(2);
    for (uint32_t i = 0; i + wanted < count; i++)
        assert_ok(stance_stage_remove(stage, targets[from_the_front ? i : count - 1 - i]));
    for (; count < wanted; count++)
        spawn_busy_walker();
    run_to(stance_stage_ticks(stage) + 1 + draw_below(6));
}

static void assert_stage_saves_as(blob expected) {
    blob save = save_of(stage);
    assert_int_equal(save.size, expected.size);
    assert_memory_equal(save.bytes, expected.bytes, save.size);
    free(save.bytes);
}

TEST(any_snapshot_restores_over_any_other_moment_and_runs_on_the_same) {
    enum { MOMENTS = 24, JUMPS = 80 };
    blob snapshots[MOMENTS], saves[MOMENTS + 1];
    build_walker();
    for (uint32_t moment = 0; moment < MOMENTS; moment++) {
        snapshots[moment] = snapshot_of(stage);
        saves[moment] = save_of(stage);
        churn(moment);
    }
    saves[MOMENTS] = save_of(stage);
    for (uint32_t jump = 0; jump < JUMPS; jump++) {
        uint32_t moment = (uint32_t)(stn_hash_mix(jump, 0) % MOMENTS);
        assert_ok(stance_stage_restore(stage, snapshots[moment].bytes, snapshots[moment].size));
        assert_stage_saves_as(saves[moment]);
        if (jump % 2)
            continue;
        churn(moment);
        assert_stage_saves_as(saves[moment + 1]);
    }
    for (uint32_t moment = 0; moment < MOMENTS; moment++) {
        free(snapshots[moment].bytes);
        free(saves[moment].bytes);
    }
    free(saves[MOMENTS].bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_snapshot_is_small_whichever_rows_survive),
        STAGE_TEST(removals_in_no_order_cost_a_snapshot_three_bytes_each),
        STAGE_TEST(a_rush_of_events_that_has_passed_leaves_nothing_in_a_snapshot),
        STAGE_TEST(any_snapshot_restores_over_any_other_moment_and_runs_on_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
