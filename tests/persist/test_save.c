#include "base/bytes.h"
#include "base/file.h"
#include "stage/fixture.h"
#include "stage/scene.h"

#include <float.h>
#include <signal.h>
#include <stance/basic.h>
#include <stance/figure.h>
#include <sys/resource.h>
#include <unistd.h>

static void open_empty(test_scene *scene) {
    assert_true(scene_open(scene, (stance_stage_desc){.allocator = test_allocator(&memory),
                                                      .on_fault = test_on_fault,
                                                      .fault_data = &faults}));
}

static void open_small(test_scene *scene, int ticks) {
    open_empty(scene);
    assert_true(scene_populate(scene, 4, 3));
    scene_run(scene, ticks);
}

static blob read_blob(const char *path) {
    char *bytes;
    size_t size;
    assert_ok(stn_file_read(NULL, path, 1 << 20, &bytes, &size));
    return (blob){(uint8_t *)bytes, size};
}

TEST(saving_on_any_tick_and_loading_elsewhere_ends_on_the_same_hash) {
    test_scene straight, hopping[2];
    open_small(&straight, 0);
    open_small(&hopping[0], 0);
    open_empty(&hopping[1]);
    for (int tick = 0; tick < 600; tick++) {
        test_scene *from = &hopping[tick % 2], *to = &hopping[1 - tick % 2];
        scene_feed(from, 0);
        blob save = save_of(from->stage);
        assert_ok(stance_stage_load(to->stage, save.bytes, save.size));
        assert_int_equal(stance_stage_hash(to->stage), stance_stage_hash(from->stage));
        assert_ok(stance_stage_tick(to->stage));
        scene_run(&straight, 1);
        assert_int_equal(stance_stage_hash(to->stage), stance_stage_hash(straight.stage));
        free(save.bytes);
    }
    scene_close(&straight);
    scene_close(&hopping[0]);
    scene_close(&hopping[1]);
}

/* The samples were written by an earlier process, after 100 ticks of the small scene. */
TEST(the_sample_save_agrees_with_a_straight_run_and_the_recording_names_its_correction) {
    test_scene straight, loaded;
    open_small(&straight, 400);
    open_empty(&loaded);
    assert_ok(
        stance_stage_load_file(loaded.stage, TEST_SOURCE_DIR "/tests/stage/samples/scene.save"));
    assert_int_equal(stance_stage_ticks(loaded.stage), 100);
    scene_run(&loaded, 300);
    assert_int_equal(stance_stage_hash(loaded.stage), stance_stage_hash(straight.stage));

    blob recording = read_blob(TEST_SOURCE_DIR "/tests/stage/samples/scene.recording");
    stance_replay_outcome outcome;
    /* On this tick its hero takes a short last step, which changes the gait in the recording. */
    assert_status(stance_stage_replay(loaded.stage, recording.bytes, recording.size, &outcome),
                  STANCE_MISMATCH);
    assert_contains(stance_last_error(), "tick 136 differs");
    assert_contains(stance_last_error(), "an earlier version");
    assert_true(outcome.differs && outcome.earlier_version && outcome.tick == 136);
    assert_int_equal(outcome.ticks, 36);
    free(recording.bytes);
    scene_close(&straight);
    scene_close(&loaded);
}

static stance_rig *load_figure(const char *path, void *data) {
    (void)path, (void)data;
    return stance_figure_create(NULL);
}

TEST(a_first_version_recording_that_meets_no_correction_replays_to_its_hash) {
    stance_script *script =
        stance_script_load_file(TEST_SOURCE_DIR "/tests/stage/samples/yard.bas",
                                &(stance_script_desc){.load_model = load_figure});
    assert_non_null(script);
    stance_stage *yard = stance_stage_create(NULL);
    assert_ok(stance_stage_add_chart(yard, stance_script_chart(script, 0)));
    blob recording = read_blob(TEST_SOURCE_DIR "/tests/stage/samples/yard.recording");
    stance_replay_outcome outcome;
    assert_ok(stance_stage_replay(yard, recording.bytes, recording.size, &outcome));
    assert_int_equal(outcome.ticks, 360);
    assert_int_equal(stance_stage_hash(yard), UINT64_C(0x7528b10502051f51));
    free(recording.bytes);
    stance_stage_destroy(yard);
    stance_script_destroy(script);
}

static void assert_save_loads_the_same(void) {
    uint64_t hash = stance_stage_hash(stage);
    blob save = save_of(stage);
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    free(save.bytes);
    assert_int_equal(stance_stage_hash(stage), hash);
}

static void pause_machine(stance_machine *machine, void *data) {
    (void)data;
    assert_ok(stance_machine_set_paused(machine, true));
}

TEST(a_save_keeps_the_raised_done_of_a_state_that_has_since_been_left) {
    add_states(chart, "Job", "Paid");
    add_state(.name = "Last", .parent = "Job", .final = true);
    add_state(.name = "Rest", .enter = pause_machine);
    add_rule(.from = "Job", .to = "Rest", .immediate = true);
    add_rule(.from = "Rest", .to = "Paid", .event = "done.state.Job");
    stance_target target = spawn();
    run_to(1);
    assert_string_equal(state_of(target), "Rest");
    assert_save_loads_the_same();
    assert_ok(stance_machine_set_paused(machine_of(target), false));
    run_to(2);
    assert_string_equal(state_of(target), "Paid");
}

TEST(the_largest_time_scale_leaves_a_finite_state_time_and_a_save_that_loads) {
    add_states(chart, "Idle");
    stance_target target = spawn();
    assert_ok(stance_machine_set_time_scale(machine_of(target), DBL_MAX));
    run_to(100);
    assert_near(stance_machine_state_time(machine_of(target)) / FLT_MAX, 100, 0);
    assert_save_loads_the_same();
}

TEST(a_save_loads_after_states_and_variables_were_added_and_reordered) {
    add_states(chart, "Idle", "Fade");
    add_tween("Fade", .value = "b", .to = 10, .seconds = 1);
    stance_target target = spawn_with(.name = "Lamp");
    assert_ok(stance_target_change(stage, target, "Fade", NULL));
    assert_ok(stance_machine_lock(machine_of(target), "Fade", "busy"));
    run_to(30);
    blob save = save_of(stage);

    stance_stage_destroy(stage);
    stage = make_stage((stance_stage_desc){.rate = 30});
    stance_chart *newer = stance_chart_create(&(stance_chart_desc){.name = "Actor"});
    assert_ok(stance_chart_add_variable(newer, &(stance_variable_desc){.name = "b"}));
    assert_ok(
        stance_chart_add_variable(newer, &(stance_variable_desc){.name = "added", .value = 4}));
    add_states(newer, "New", "Fade", "Idle");
    assert_ok(stance_stage_add_chart(stage, make_chart("Unused")));
    assert_ok(stance_stage_add_chart(stage, newer));
    watch(ENTERS | DONE);
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    assert_near(stance_stage_rate(stage), 60, 0);
    assert_int_equal(stance_stage_find(stage, "Lamp"), target);
    assert_near(value_of(target, "added"), 4, 0);
    assert_true(stance_machine_has_lock(machine_of(target), "Fade", "busy"));
    run_to(70);
    assert_near(value_of(target, "b"), 10, 0);
    assert_log("59:Lamp/done");
    stance_stage_destroy(stage);
    stage = NULL;
    stance_chart_destroy(newer);
    free(save.bytes);
}

static void assert_refused(const blob *save, stance_chart *known, const char *cause) {
    stance_stage *other = make_stage((stance_stage_desc){0});
    assert_true(stance_stage_spawn(other, known, &(stance_spawn){.rig = rig}) != 0);
    uint64_t hash = stance_stage_hash(other);
    assert_status(stance_stage_load(other, save->bytes, save->size), STANCE_MISMATCH);
    assert_contains(stance_last_error(), cause);
    assert_int_equal(stance_stage_hash(other), hash);
    stance_stage_destroy(other);
}

TEST(a_save_whose_chart_state_or_rig_is_gone_is_refused_by_name) {
    add_states(chart, "Patrol");
    assert_ok(stance_stage_add_rig(stage, rig, "knight"));
    spawn_with(.rig = rig);
    run_to(1);
    blob save = save_of(stage);
    stance_chart *renamed = make_chart("Actor");
    add_states(renamed, "Wander");
    assert_refused(&save, make_chart("Actors"), "chart named \"Actor\"");
    assert_refused(&save, renamed, "Patrol");
    assert_refused(&save, chart, "\"knight\"");
    free(save.bytes);
}

TEST(a_chart_whose_targets_had_all_gone_is_not_needed_to_load) {
    stance_target stays = spawn();
    assert_ok(stance_stage_remove(stage, spawn_checked(make_chart("Bell"), NULL)));
    blob save = save_of(stage);
    stance_stage_destroy(stage);
    stage = make_stage((stance_stage_desc){0});
    assert_ok(stance_stage_add_chart(stage, chart));
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    assert_true(stance_target_exists(stage, stays));
    free(save.bytes);
}

TEST(a_save_that_is_cut_damaged_or_newer_is_refused_and_changes_nothing) {
    test_scene scene;
    open_small(&scene, 100);
    blob save = save_of(scene.stage);
    scene_run(&scene, 10);
    uint64_t hash = stance_stage_hash(scene.stage);
    for (size_t at = 0; at < save.size; at++) {
        assert_status(stance_stage_load(scene.stage, save.bytes, at), STANCE_BAD_FILE);
        save.bytes[at] ^= 0x10;
        assert_status(stance_stage_load(scene.stage, save.bytes, save.size),
                      at >= 8 && at < 12 ? STANCE_UNSUPPORTED : STANCE_BAD_FILE);
        const char *past_magic = at < 12 ? "newer" : "damaged";
        assert_contains(stance_last_error(), at < 8 ? "not a Stance save" : past_magic);
        save.bytes[at] ^= 0x10;
    }
    assert_int_equal(stance_stage_hash(scene.stage), hash);
    free(save.bytes);
    scene_close(&scene);
}

TEST(a_changed_save_with_a_good_checksum_is_refused_or_runs_safely) {
    test_scene scene;
    open_small(&scene, 100);
    scene_feed(&scene, 0);
    blob save = save_of(scene.stage), changed = save_of(scene.stage);
    uint64_t seed = 3;
    size_t refused = 0;
    for (size_t at = 16; at < save.size - 8; at += 1 + test_random_below(&seed, 4)) {
        memcpy(changed.bytes, save.bytes, save.size);
        changed.bytes[at] ^= (uint8_t)(1U << test_random_below(&seed, 8));
        uint64_t checksum = stn_hash_bytes(0, changed.bytes, save.size - 8);
        for (size_t i = 0; i < 8; i++)
            changed.bytes[save.size - 8 + i] = (uint8_t)(checksum >> (8 * i));
        uint64_t hash = stance_stage_hash(scene.stage);
        if (!stance_stage_load(scene.stage, changed.bytes, changed.size).ok) {
            assert_int_equal(stance_stage_hash(scene.stage), hash);
            refused++;
        }
        for (int tick = 0; tick < 3; tick++)
            assert_ok(stance_stage_tick(scene.stage));
    }
    assert_in_range(refused, 100, save.size / 3);
    faults.count = 0;
    free(save.bytes);
    free(changed.bytes);
    scene_close(&scene);
}

static bool refuse_to_write(const void *bytes, size_t size, void *data) {
    (void)bytes, (void)size, (void)data;
    return false;
}

TEST(a_failed_write_leaves_the_old_file) {
    char folder[] = "/tmp/stance-save-XXXXXX", path[64];
    assert_non_null(mkdtemp(folder));
    (void)snprintf(path, sizeof path, "%s/game.save", folder);
    add_states(chart, "Idle");
    spawn();
    assert_ok(stance_stage_save_file(stage, path, &(stance_attachment){"level 3", 8}));
    run_to(5);

    /* The system stops the write after 20 bytes. */
    struct rlimit limit, small;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    small = (struct rlimit){20, limit.rlim_max};
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &small) == 0);
    stance_result result = stance_stage_save_file(stage, path, NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_status(result, STANCE_IO_ERROR);
    assert_status(stance_stage_save(stage, (stance_sink){refuse_to_write, NULL}, NULL),
                  STANCE_IO_ERROR);

    blob old = read_blob(path);
    stance_attachment attachment;
    assert_ok(stance_attachment_find(old.bytes, old.size, &attachment));
    assert_string_equal(attachment.bytes, "level 3");
    assert_ok(stance_stage_load_file(stage, path));
    assert_int_equal(stance_stage_ticks(stage), 0);
    assert_true(remove(path) == 0 && rmdir(folder) == 0);
    assert_status(stance_stage_load_file(stage, path), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), path);
    free(old.bytes);
}

typedef stance_result taking_fn(stance_stage *stage, const void *bytes, size_t size);

static void fail_each_allocation(test_scene *scene, taking_fn *take, blob bytes, uint64_t wanted) {
    uint64_t hash = stance_stage_hash(scene->stage);
    for (size_t nth = 1;; nth++) {
        memory.fail_at = memory.allocations + nth;
        stance_result result = take(scene->stage, bytes.bytes, bytes.size);
        memory.fail_at = 0;
        if (result.ok)
            break;
        assert_status(result, STANCE_OUT_OF_MEMORY);
        assert_int_equal(stance_stage_hash(scene->stage), hash);
    }
    assert_int_equal(stance_stage_hash(scene->stage), wanted);
    free(bytes.bytes);
}

TEST(a_load_or_restore_that_runs_out_of_memory_changes_nothing) {
    test_scene source, loaded, restored;
    open_small(&source, 100);
    open_small(&loaded, 3);
    open_empty(&restored);
    assert_true(scene_populate(&restored, 0, 1));
    fail_each_allocation(&loaded, stance_stage_load, save_of(source.stage),
                         stance_stage_hash(source.stage));
    fail_each_allocation(&restored, stance_stage_restore, snapshot_of(source.stage),
                         stance_stage_hash(source.stage));
    scene_close(&source);
    scene_close(&loaded);
    scene_close(&restored);
}

TEST(any_allocation_may_fail_while_a_scene_is_built_run_and_recorded) {
    size_t held = memory.live_blocks;
    for (size_t nth = 1, reached = 1; reached; nth++) {
        test_scene scene;
        blob recording = {0};
        memory.fail_at = memory.allocations + nth;
        if (scene_open(&scene, (stance_stage_desc){.allocator = test_allocator(&memory),
                                                   .on_fault = test_on_fault,
                                                   .fault_data = &faults}) &&
            scene_populate(&scene, 4, 3)) {
            (void)stance_stage_start_recording(scene.stage, blob_sink(&recording), NULL);
            scene_run(&scene, 40);
            (void)stance_stage_stop_recording(scene.stage);
        }
        scene_close(&scene);
        reached = memory.allocations >= memory.fail_at;
        assert_int_equal(memory.live_blocks, held);
        assert_true(faults.count == 0 || faults.status == STANCE_OUT_OF_MEMORY);
        faults.count = 0;
        free(recording.bytes);
    }
    memory.fail_at = 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(saving_on_any_tick_and_loading_elsewhere_ends_on_the_same_hash),
        STAGE_TEST(a_first_version_recording_that_meets_no_correction_replays_to_its_hash),
        STAGE_TEST(
            the_sample_save_agrees_with_a_straight_run_and_the_recording_names_its_correction),
        STAGE_TEST(a_save_keeps_the_raised_done_of_a_state_that_has_since_been_left),
        STAGE_TEST(the_largest_time_scale_leaves_a_finite_state_time_and_a_save_that_loads),
        STAGE_TEST(a_save_loads_after_states_and_variables_were_added_and_reordered),
        STAGE_TEST(a_save_whose_chart_state_or_rig_is_gone_is_refused_by_name),
        STAGE_TEST(a_chart_whose_targets_had_all_gone_is_not_needed_to_load),
        STAGE_TEST(a_save_that_is_cut_damaged_or_newer_is_refused_and_changes_nothing),
        STAGE_TEST(a_changed_save_with_a_good_checksum_is_refused_or_runs_safely),
        STAGE_TEST(a_failed_write_leaves_the_old_file),
        STAGE_TEST(a_load_or_restore_that_runs_out_of_memory_changes_nothing),
        STAGE_TEST(any_allocation_may_fail_while_a_scene_is_built_run_and_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
