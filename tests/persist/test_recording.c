/* What a recording makes of restores, and of writes through pointers. */
#include "persist/format.h"
#include "stage/fixture.h"

static blob recording;

static void start_recording(void) {
    recording = (blob){0};
    assert_ok(stance_stage_start_recording(stage, blob_sink(&recording), NULL));
}

static void assert_replays(void) {
    assert_ok(stance_stage_stop_recording(stage));
    uint64_t hash = stance_stage_hash(stage);
    stance_stage_destroy(stage);
    stage = make_stage((stance_stage_desc){0});
    assert_ok(stance_stage_add_chart(stage, chart));
    assert_ok(stance_stage_replay(stage, recording.bytes, recording.size, NULL));
    assert_int_equal(stance_stage_hash(stage), hash);
    free(recording.bytes);
}

static void spawn_many(uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        spawn();
    run_to(1);
}

static size_t bytes_for_restoring(blob snapshot) {
    size_t before = recording.size;
    assert_ok(stance_stage_restore(stage, snapshot.bytes, snapshot.size));
    return recording.size - before;
}

TEST(a_restore_adds_a_few_bytes_to_a_recording) {
    add_states(chart, "Idle");
    spawn_many(500);
    blob early = snapshot_of(stage);
    start_recording();
    run_to(3);
    stance_stage_floats(stage, chart, "a")[7] = 2;
    blob snapshot = snapshot_of(stage);
    run_to(5);
    assert_in_range(bytes_for_restoring(snapshot), 1, 32);
    assert_in_range(bytes_for_restoring(early), 5000, 50000);
    run_to(4);
    assert_in_range(bytes_for_restoring(early), 1, 32);
    assert_in_range(bytes_for_restoring(snapshot), 1, 32);
    run_to(6);
    assert_replays();
    assert_near(value_of(8, "a"), 2, 0);
    free(early.bytes);
    free(snapshot.bytes);
}

static uint32_t *bytes_of(stance_target target) {
    return stance_target_data(stage, target);
}

/* It reads and writes its own and the sender's bytes and variables, in every way that there is. */
static void trade(stance_machine *machine, void *data) {
    (void)data;
    stance_target self = stance_machine_target(machine);
    stance_target other = (stance_target)(*bytes_of(self) % 8 + 1);
    *bytes_of(self) += *bytes_of(other) + (uint32_t)value_of(other, "n");
    *bytes_of(other % 8 + 1) += 1;
    stance_target_set(stage, (other + 2) % 8 + 1, "n", *bytes_of(self) % 4);
    if (*bytes_of(self) % 16 == 0)
        stance_stage_integers(stage, chart, "n")[other] += 1;
    if (*bytes_of(self) % 32 == 1)
        stance_stage_spawn(stage, chart, &(stance_spawn){.data = bytes_of(self)});
}

static void make_random_call(uint64_t *seed, blob *snapshot) {
    stance_target target = (stance_target)test_random_below(seed, 8) + 1;
    uint32_t kind = test_random_below(seed, 64), value = test_random_below(seed, 4);
    if (kind == 0) {
        assert_ok(stance_stage_tick(stage));
    } else if (kind == 1) {
        free(snapshot->bytes);
        *snapshot = snapshot_of(stage);
    } else if (kind == 2) {
        assert_ok(stance_stage_restore(stage, snapshot->bytes, snapshot->size));
    } else if (kind < 16) {
        *bytes_of(target) = value;
    } else if (kind < 28) {
        stance_stage_integers(stage, chart, "n")[target - 1] = (int32_t)value;
    } else if (kind < 34) {
        assert_ok(stance_target_set(stage, target, "n", value));
    } else {
        assert_ok(stance_target_send(stage, target, "trade", NULL));
    }
}

/* The crowd is too large to be compared as a whole before each call. */
TEST(writes_through_pointers_keep_their_order_among_calls_in_a_crowd_of_any_size) {
    add_states(chart, "Idle");
    set_defaults(.data_size = 256);
    add_rule(.event = "trade", .action = trade);
    for (uint64_t seed = 1, round = 0; round < 6; round++) {
        stance_stage_destroy(stage);
        stage = make_stage((stance_stage_desc){0});
        spawn_many(round % 2 ? 8 : 300);
        start_recording();
        blob snapshot = snapshot_of(stage);
        for (int call = 0; call < 1500; call++)
            make_random_call(&seed, &snapshot);
        free(snapshot.bytes);
        assert_replays();
    }
}

TEST(a_difference_in_an_earlier_versions_recording_says_so) {
    stance_replay_outcome outcome;
    add_states(chart, "Idle", "Later");
    spawn_many(1);
    start_recording();
    run_to(20);
    assert_ok(stance_stage_stop_recording(stage));
    add_rule(.from = "Idle", .to = "Later", .after = 0.1);
    assert_false(stance_stage_replay(stage, recording.bytes, recording.size, &outcome).ok);
    assert_true(!outcome.earlier_version && !strstr(stance_last_error(), "earlier"));
    recording.bytes[STN_MAGIC_SIZE] = 1;
    assert_false(stance_stage_replay(stage, recording.bytes, recording.size, &outcome).ok);
    assert_true(outcome.earlier_version && outcome.tick == 6);
    assert_contains(stance_last_error(), "tick 6 differs from the recording, first in target 1; an "
                                         "earlier version of Stance made the recording");
    free(recording.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_restore_adds_a_few_bytes_to_a_recording),
        STAGE_TEST(writes_through_pointers_keep_their_order_among_calls_in_a_crowd_of_any_size),
        STAGE_TEST(a_difference_in_an_earlier_versions_recording_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
