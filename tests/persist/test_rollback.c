#include "stage/fixture.h"
#include "stage/scene.h"

#include <math.h>

static void open_scene(test_scene *scene, int fighters, int drones, stance_stage_desc desc) {
    desc.allocator = test_allocator(&memory);
    desc.on_fault = test_on_fault;
    desc.fault_data = &faults;
    assert_string_equal(scene_open(scene, desc) && scene_populate(scene, fighters, drones)
                            ? ""
                            : stance_last_error(),
                        "");
}

static uint64_t hash_of_big_scene(stance_simd simd, int threads) {
    stance_thread_pool *pool =
        stance_thread_pool_create(&(stance_thread_pool_desc){.threads = threads});
    test_scene scene;
    open_scene(&scene, SCENE_FIGHTERS, SCENE_DRONES,
               (stance_stage_desc){.simd = simd, .tasks = stance_thread_pool_hook(pool)});
    scene_run(&scene, SCENE_TICKS);
    uint64_t hash = stance_stage_hash(scene.stage);
    scene_close(&scene);
    stance_thread_pool_destroy(pool);
    return hash;
}

TEST(the_scene_gives_its_hash_with_any_vector_form_and_any_number_of_threads) {
    /* A form that this processor lacks gives way to its best. */
    assert_int_equal(hash_of_big_scene(STANCE_SIMD_SCALAR, 1), SCENE_HASH);
    assert_int_equal(hash_of_big_scene(STANCE_SIMD_SSE2, 2), SCENE_HASH);
    assert_int_equal(hash_of_big_scene(STANCE_SIMD_BEST, 8), SCENE_HASH);
}

static void run_backwards(stance_task_fn *task, size_t count, void *context, void *data) {
    *(size_t *)data += count;
    while (count > 0)
        task(--count, context);
}

static void count_report(stance_stage *from, const stance_report *report, void *data) {
    (void)from;
    ((int *)data)[report->kind]++;
}

TEST(neither_the_order_of_tasks_nor_an_observer_changes_the_result) {
    size_t tasks = 0;
    int reports[STANCE_REPORT_TICK_ENDS + 1] = {0};
    test_scene scene;
    open_scene(&scene, SCENE_FIGHTERS, SCENE_DRONES,
               (stance_stage_desc){.tasks = {run_backwards, &tasks}});
    assert_ok(stance_stage_add_observer(scene.stage, count_report, reports));
    scene_run(&scene, SCENE_TICKS);
    assert_int_equal(stance_stage_hash(scene.stage), SCENE_HASH);
    assert_true(tasks > SCENE_TICKS);
    for (int kind = STANCE_REPORT_NOTICE; kind <= STANCE_REPORT_REMOVED; kind++)
        assert_true(reports[kind] > 0);
    scene_close(&scene);
}

TEST(rolling_back_on_every_tick_ends_on_the_hash_of_a_straight_run) {
    enum { TICKS = 10000, KEPT = 9 };
    test_scene straight, rolled;
    blob kept[KEPT] = {0};
    uint64_t seed = 1;
    open_scene(&straight, 5, 6, (stance_stage_desc){0});
    open_scene(&rolled, 5, 6, (stance_stage_desc){0});
    for (uint32_t now = 1; now <= TICKS; now++) {
        uint32_t back = 1 + test_random_below(&seed, KEPT - 1);
        uint32_t from = now > back ? now - back : 0;
        /* The newest tick is first run on a wrong guess, as over a network. */
        free(kept[(now - 1) % KEPT].bytes);
        kept[(now - 1) % KEPT] = snapshot_of(rolled.stage);
        scene_feed(&rolled, now);
        assert_ok(stance_stage_tick(rolled.stage));
        assert_ok(
            stance_stage_restore(rolled.stage, kept[from % KEPT].bytes, kept[from % KEPT].size));
        scene_run(&rolled, (int)(now - from));
        scene_run(&straight, 1);
        if (now % 16 == 0)
            assert_int_equal(stance_stage_hash(rolled.stage), stance_stage_hash(straight.stage));
    }
    for (size_t i = 0; i < KEPT; i++)
        free(kept[i].bytes);
    scene_close(&straight);
    scene_close(&rolled);
}

TEST(a_snapshot_serves_another_stage_with_the_same_charts) {
    test_scene first, second;
    open_scene(&first, 6, 10, (stance_stage_desc){0});
    open_scene(&second, 0, 200, (stance_stage_desc){0});
    scene_run(&first, 130);
    blob snapshot = snapshot_of(first.stage);
    assert_ok(stance_stage_restore(second.stage, snapshot.bytes, snapshot.size));
    scene_run(&first, 200);
    scene_run(&second, 200);
    assert_int_equal(stance_stage_hash(second.stage), stance_stage_hash(first.stage));
    free(snapshot.bytes);
    scene_close(&first);
    scene_close(&second);
}

TEST(warm_ticks_snapshots_and_restores_allocate_nothing) {
    test_scene scene;
    open_scene(&scene, 12, 100, (stance_stage_desc){0});
    scene_run(&scene, 300);
    blob snapshot = snapshot_of(scene.stage);
    size_t before = 0;
    for (int pass = 0; pass < 3; pass++) {
        before = memory.allocations;
        scene_run(&scene, 300);
        assert_ok(stance_stage_restore(scene.stage, snapshot.bytes, snapshot.size));
        assert_ok(stance_stage_snapshot(scene.stage, snapshot.bytes, snapshot.size));
    }
    assert_int_equal(memory.allocations, before);
    free(snapshot.bytes);
    scene_close(&scene);
}

static void bind_again(stance_stage *from, const stance_report *report, void *data) {
    if (report->kind == STANCE_REPORT_RETURNED) {
        assert_null(report->user);
        assert_ok(stance_target_set_user(from, report->target, data));
    }
}

TEST(a_restore_brings_old_handles_back_and_says_who_came_and_went) {
    add_states(chart, "Idle");
    stance_target stays = spawn_with(.user = "Stays"),
                  goes = spawn_with(.name = "Goes", .user = "Goes");
    stance_machine *machine = machine_of(stays);
    run_to(3);
    blob snapshot = snapshot_of(stage);
    assert_ok(stance_stage_remove(stage, goes));
    stance_target late = spawn_with(.user = "Late");
    stance_target stranger =
        spawn_checked(make_chart("Stranger"), &(stance_spawn){.user = "Stranger"});
    run_to(9);
    watch(ENTERS | EXITS | COMINGS);
    assert_ok(stance_stage_add_observer(stage, bind_again, "Bound"));
    assert_ok(stance_stage_restore(stage, snapshot.bytes, snapshot.size));
    assert_log("3:Late/vanished 3:Stranger/vanished 3:Goes/returned");
    assert_false(stance_target_exists(stage, late) || stance_target_exists(stage, stranger));
    assert_string_equal(stance_machine_user(machine_of(goes)), "Bound");
    assert_ptr_equal(machine_of(stays), machine);
    assert_string_equal(stance_machine_user(machine), "Stays");
    assert_int_equal(spawn(), late);
    free(snapshot.bytes);
}

static void meddle(stance_stage *from, const stance_report *report, void *data) {
    if (report->kind == STANCE_REPORT_RESTORED)
        *(stance_result *)data = stance_target_set(from, 1, "a", 1);
}

TEST(an_observer_cannot_change_a_stage_that_is_being_restored) {
    stance_result result = {0};
    spawn();
    blob snapshot = snapshot_of(stage);
    assert_ok(stance_stage_add_observer(stage, meddle, &result));
    assert_ok(stance_stage_restore(stage, snapshot.bytes, snapshot.size));
    assert_status(result, STANCE_REENTRANT);
    assert_fault(STANCE_REENTRANT, "being restored");
    free(snapshot.bytes);
}

TEST(a_snapshot_of_other_charts_or_a_short_one_is_refused) {
    add_states(chart, "Idle");
    spawn();
    run_to(2);
    blob snapshot = snapshot_of(stage);
    assert_status(stance_stage_snapshot(stage, snapshot.bytes, snapshot.size - 1),
                  STANCE_TOO_LARGE);
    run_to(4);
    uint64_t hash = stance_stage_hash(stage);
    for (size_t size = 0; size < snapshot.size; size++)
        assert_status(stance_stage_restore(stage, snapshot.bytes, size), STANCE_BAD_FILE);
    assert_int_equal(stance_stage_hash(stage), hash);

    stance_stage *other = make_stage((stance_stage_desc){0});
    assert_status(stance_stage_restore(other, snapshot.bytes, snapshot.size), STANCE_MISMATCH);
    stance_chart *different = make_chart("Actor");
    add_states(different, "Idle", "Busy");
    assert_ok(stance_stage_add_chart(other, different));
    assert_status(stance_stage_restore(other, snapshot.bytes, snapshot.size), STANCE_MISMATCH);
    stance_stage_destroy(other);
    free(snapshot.bytes);
}

TEST(the_hash_sees_every_part_of_a_target_and_all_nans_alike) {
    set_defaults(.rig = rig, .data_size = 4);
    add_states(chart, "Idle");
    stance_target target = spawn(), other = spawn();
    uint64_t hashes[10];
    size_t count = 0;
    hashes[count++] = stance_stage_hash(stage);
#define AFTER(change) (change), hashes[count++] = stance_stage_hash(stage)
    AFTER(stance_target_set_position(stage, target, (stance_vec3){1, 0, 0}));
    AFTER(stance_target_set_shape(stage, target, &(stance_shape){.radius = 1}));
    AFTER(stance_target_set_tag(stage, target, "boss"));
    AFTER(stance_target_press(stage, target, "jump"));
    AFTER(stance_target_set_speed(stage, target, 1));
    AFTER(stance_target_play(stage, target, &(stance_play){.clip = "Punch"}));
    AFTER(stance_stage_set_contact(stage, target, other, true));
    AFTER(((char *)stance_target_data(stage, target))[3] = 1);
    AFTER(stance_stage_floats(stage, chart, "a")[0] = NAN);
    for (size_t i = 1; i < count; i++)
        assert_int_not_equal(hashes[i], hashes[i - 1]);
    memcpy(stance_stage_floats(stage, chart, "a"), &(uint32_t){0xffc12345}, sizeof(float));
    assert_int_equal(stance_stage_hash(stage), hashes[count - 1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(the_scene_gives_its_hash_with_any_vector_form_and_any_number_of_threads),
        STAGE_TEST(neither_the_order_of_tasks_nor_an_observer_changes_the_result),
        STAGE_TEST(rolling_back_on_every_tick_ends_on_the_hash_of_a_straight_run),
        STAGE_TEST(a_snapshot_serves_another_stage_with_the_same_charts),
        STAGE_TEST(warm_ticks_snapshots_and_restores_allocate_nothing),
        STAGE_TEST(a_restore_brings_old_handles_back_and_says_who_came_and_went),
        STAGE_TEST(an_observer_cannot_change_a_stage_that_is_being_restored),
        STAGE_TEST(a_snapshot_of_other_charts_or_a_short_one_is_refused),
        STAGE_TEST(the_hash_sees_every_part_of_a_target_and_all_nans_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
