#include "base/compiler.h"
#include "stage/fixture.h"

static const char *user_of(stance_target target) {
    return stance_machine_user(machine_of(target));
}

static void restore(blob snapshot) {
    assert_ok(stance_stage_restore(stage, snapshot.bytes, snapshot.size));
}

static void load(blob save) {
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
}

static void start_afresh(void) {
    stance_stage_destroy(stage);
    stage = make_stage((stance_stage_desc){0});
}

/* Handle 1 is `first` in one timeline, and `second` in the other, from which the first is restored.
 */
static const char *user_after_crossing(stance_spawn first, stance_spawn second, uint64_t tick) {
    start_afresh();
    assert_ok(stance_stage_add_chart(stage, chart));
    blob empty = snapshot_of(stage);
    spawn_checked(chart, &first);
    blob other = snapshot_of(stage);
    restore(empty);
    run_to(tick);
    second.user = "Second";
    spawn_checked(chart, &second);
    watch(COMINGS);
    restore(other);
    free(empty.bytes);
    free(other.bytes);
    watch(0);
    return user_of(1);
}

TEST(a_restore_unbinds_a_handle_that_another_spawn_had) {
    const stance_spawn others[] = {
        {.name = "Other"}, {.position.x = 1}, {.yaw = 1}, {.tag = "foe"}};
    for (size_t i = 0; i < STN_COUNT(others); i++) {
        assert_null(user_after_crossing((stance_spawn){0}, others[i], 0));
        assert_log("0:Second/vanished 0:returned");
    }
    assert_null(
        user_after_crossing((stance_spawn){.name = "Imp"}, (stance_spawn){.name = "Imp"}, 2));
    assert_log("0:Second/vanished 0:Imp/returned");
}

TEST(a_spawn_that_a_rollback_repeats_is_the_same_target) {
    stance_spawn same = {.name = "Imp", .position.z = 3, .tag = "foe"};
    assert_string_equal(user_after_crossing(same, same, 0), "Second");
    assert_log("");
}

TEST(a_load_knows_targets_by_name_and_the_nameless_by_their_spawns) {
    spawn_with(.name = "Hero");
    spawn_with(.name = "Shopkeeper");
    spawn_with(.position.x = 3);
    spawn_with(.position.x = 4);
    run_to(5);
    blob save = save_of(stage);
    start_afresh();
    spawn_with(.name = "Hero", .position.x = 9, .user = "Hero");
    spawn_with(.name = "Dragon", .user = "Dragon");
    spawn_with(.position.x = 3, .user = "Rock");
    spawn_with(.position.x = 5, .user = "Tree");
    watch(COMINGS);
    load(save);
    assert_log("5:Dragon/vanished 5:Tree/vanished 5:Shopkeeper/returned 5:returned");
    assert_string_equal(user_of(1), "Hero");
    assert_string_equal(user_of(3), "Rock");
    assert_true(!user_of(2) && !user_of(4));
    free(save.bytes);
}

TEST(a_target_keeps_its_pointer_through_changes_reloads_and_loads) {
    run_to(2);
    stance_target target = spawn_with(.position.x = 1, .user = "Mine");
    blob save = save_of(stage), snapshot = snapshot_of(stage);
    assert_ok(stance_target_set_position(stage, target, (stance_vec3){5, 0, 0}));
    assert_ok(stance_target_set_tag(stage, target, "other"));
    load(save);
    restore(snapshot);
    assert_ok(stance_stage_reload(stage, chart, make_chart("Actor")));
    load(save);
    assert_string_equal(user_of(target), "Mine");
    free(save.bytes);
    free(snapshot.bytes);
}

TEST(how_a_target_was_spawned_is_not_in_the_hash) {
    spawn_with(.position.x = 1);
    uint64_t hash = stance_stage_hash(stage);
    start_afresh();
    assert_ok(stance_target_set_position(stage, spawn(), (stance_vec3){1, 0, 0}));
    assert_int_equal(stance_stage_hash(stage), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_restore_unbinds_a_handle_that_another_spawn_had),
        STAGE_TEST(a_spawn_that_a_rollback_repeats_is_the_same_target),
        STAGE_TEST(a_load_knows_targets_by_name_and_the_nameless_by_their_spawns),
        STAGE_TEST(a_target_keeps_its_pointer_through_changes_reloads_and_loads),
        STAGE_TEST(how_a_target_was_spawned_is_not_in_the_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
