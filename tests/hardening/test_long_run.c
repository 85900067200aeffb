#include "game.h"

#include <stance/trace.h>

#ifdef SLOW_BUILD
enum { TICKS = 50000 };
#else
enum { TICKS = 1000000 };
#endif
enum { PAIRS = 2, RELOAD_EVERY = 1009, ROLL_BACK_EVERY = 101, TICKS_ROLLED_BACK = 7 };

static test_memory memory;
static test_faults faults;

static void count_enters(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage;
    *(uint64_t *)data += report->notice && report->notice->kind == STANCE_NOTICE_ENTER;
}

static void replace_pair(stance_stage *stage, const stance_script *script, stance_target pair[2],
                         uint64_t *seed) {
    for (size_t i = 0; i < 2; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "%u", test_random_below(seed, 1000000));
        if (pair[i])
            assert_ok(stance_stage_remove(stage, pair[i]));
        pair[i] = stance_stage_spawn(
            stage, stance_script_chart(script, i),
            &(stance_spawn){.name = name,
                            .position.x = (float)test_random_between(seed, -1, 1),
                            .shape.radius = 0.4F});
    }
    assert_ok(stance_script_link(script, stage, pair));
}

static void roll_back(stance_stage *stage) {
    static uint8_t snapshot[1 << 16];
    size_t size = stance_stage_snapshot_size(stage);
    assert_ok(stance_stage_snapshot(stage, snapshot, sizeof snapshot));
    assert_true(stance_stage_spawn(stage, NULL, &(stance_spawn){.name = "Mispredicted"}));
    for (int i = 0; i < TICKS_ROLLED_BACK; i++)
        assert_ok(stance_stage_tick(stage));
    assert_ok(stance_stage_restore(stage, snapshot, size));
}

static void save_and_load(stance_stage *stage) {
    stn_writer save = {0};
    assert_ok(stance_stage_save(stage, game_sink(&save), NULL));
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    stn_writer_release(&save);
}

/* Runs the game, and requires that its second half needs hardly more memory than its first. */
static void check_flat(int ticks, const stance_trace_desc *trace) {
    stance_script *script = game_load_script(0, &memory, &faults);
    stance_stage *stage =
        stance_stage_create(&(stance_stage_desc){.allocator = test_allocator(&memory)});
    stance_target pairs[PAIRS][2] = {{0}};
    uint64_t seed = 1, enters = 0;
    size_t most_bytes[2] = {0};
    assert_ok(stance_stage_add_observer(stage, count_enters, &enters));
    assert_true(!trace || stance_trace_stage(stage, trace));
    for (int tick = 0; tick < ticks; tick++) {
        if (tick % 37 == 0)
            replace_pair(stage, script, pairs[tick / 37 % PAIRS], &seed);
        if (test_random_below(&seed, 20) == 0)
            assert_ok(stance_target_press(stage, STANCE_EVERY_TARGET, "kick"));
        if (tick % ROLL_BACK_EVERY == 0)
            roll_back(stage);
        if (tick % RELOAD_EVERY == 500)
            save_and_load(stage);
        if (tick % RELOAD_EVERY == 0) {
            stance_script *edited = game_load_script(tick, &memory, &faults);
            assert_ok(stance_script_reload(script, edited, stage));
            stance_script_destroy(script);
            script = edited;
        }
        assert_ok(stance_stage_tick(stage));
        size_t *most = &most_bytes[tick >= ticks / 2];
        *most = memory.live_bytes > *most ? memory.live_bytes : *most;
    }
    print_message("%d ticks: at most %zu bytes in the first half, and %zu in the second\n", ticks,
                  most_bytes[0], most_bytes[1]);
    assert_in_range(most_bytes[1], 1, most_bytes[0] + most_bytes[0] / 20);
    assert_true(enters > (uint64_t)ticks / 10);
    assert_int_equal(faults.count, 0);
    assert_ok(stance_stage_destroy(stage));
    stance_script_destroy(script);
    assert_int_equal(memory.live_blocks, 0);
}

TEST(a_million_ticks_with_spawns_removals_reloads_and_rollbacks_hold_memory_flat) {
    check_flat(TICKS, NULL);
}

TEST(a_trace_that_keeps_only_the_latest_ticks_holds_memory_flat) {
    stn_writer written = {0};
    check_flat(TICKS / 10, &(stance_trace_desc){.sink = game_sink(&written), .ring_ticks = 50});
    assert_true(written.size > 0);
    stn_writer_release(&written);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_million_ticks_with_spawns_removals_reloads_and_rollbacks_hold_memory_flat),
        cmocka_unit_test(a_trace_that_keeps_only_the_latest_ticks_holds_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
