/* The stage's tables of tags, actions, rigs, names and contacts, as things come and go. */
#include "fixture.h"

static const char *numbered(int number) {
    static char text[20];
    (void)snprintf(text, sizeof text, "n%d", number);
    return text;
}

static void assert_save_and_snapshot_keep_the_hash(void) {
    uint64_t hash = stance_stage_hash(stage);
    blob save = save_of(stage), snapshot = snapshot_of(stage);
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    assert_int_equal(stance_stage_hash(stage), hash);
    assert_ok(stance_stage_restore(stage, snapshot.bytes, snapshot.size));
    assert_int_equal(stance_stage_hash(stage), hash);
    free(save.bytes);
    free(snapshot.bytes);
}

TEST(tags_that_nothing_has_make_room_and_the_rest_stay) {
    stance_target shot = spawn_with(.tag = "first");
    stance_target wall = spawn_with(.name = "wall", .tag = "wall"),
                  ghost = spawn_with(.tag = "was");
    assert_ok(stance_stage_set_contact(stage, wall, ghost, true));
    assert_ok(stance_target_set_tag(stage, ghost, "is"));
    for (int i = 0; i < 3 * STANCE_MAX_TAGS - 12; i++) {
        assert_ok(stance_stage_remove(stage, shot));
        shot = spawn_with(.tag = numbered(i));
        assert_string_equal(stance_target_tag(stage, shot), numbered(i));
        if (i % 1024 == 1023)
            assert_save_and_snapshot_keep_the_hash();
    }
    watch(CONTACTS);
    assert_ok(stance_stage_set_contact(stage, wall, ghost, false));
    assert_log("0:wall/separate.was 0:separate.wall");
    assert_string_equal(stance_target_tag(stage, ghost), "is");
}

TEST(contacts_go_on_when_every_tag_is_taken) {
    for (int i = 0; i < STANCE_MAX_TAGS; i++)
        spawn_with(.tag = numbered(i));
    spawn_with(.shape.radius = 1);
    spawn_with(.shape.radius = 1);
    watch(CONTACTS);
    run_to(1);
    assert_log("0:collide.Actor 0:collide.Actor");
    assert_save_and_snapshot_keep_the_hash();
}

TEST(actions_that_nobody_holds_make_room) {
    stance_target one = spawn(), other = spawn();
    assert_ok(stance_target_press(stage, other, "own"));
    assert_ok(stance_target_press(stage, STANCE_EVERY_TARGET, "shared"));
    for (int i = 0; i < 4 * STANCE_MAX_INPUT_ACTIONS; i++) {
        assert_ok(stance_target_press(stage, one, numbered(i)));
        assert_ok(stance_target_release(stage, one, numbered(i - 1)));
        assert_ok(stance_stage_tick(stage));
        assert_true(stance_target_is_held(stage, one, numbered(i)));
        assert_false(stance_target_is_held(stage, one, numbered(i - 1)));
        assert_false(stance_target_is_held(stage, other, numbered(i)));
    }
    assert_save_and_snapshot_keep_the_hash();
    assert_true(stance_target_is_held(stage, other, "own"));
    assert_true(stance_target_is_held(stage, one, "shared"));
}

TEST(polling_for_a_crowd_between_ticks_piles_nothing_up) {
    enum { CROWD = 2000 };
    size_t size = 0;
    for (int i = 0; i < CROWD; i++)
        spawn();
    for (int frame = 0; frame < 3; frame++) {
        for (stance_target target = 1; target <= CROWD; target++)
            assert_ok(stance_target_set_held(stage, target, "fire", target % 2));
        size = frame == 0 ? stance_stage_snapshot_size(stage) : size;
        assert_int_equal(stance_stage_snapshot_size(stage), size);
    }
    run_to(1);
    assert_true(stance_target_is_held(stage, CROWD - 1, "fire"));
}

static stance_rig *counted_rig(void) {
    stance_rig *made = stance_rig_create(&(stance_rig_desc){
        .allocator = test_allocator(&memory), .on_fault = test_on_fault, .fault_data = &faults});
    assert_ok(stance_rig_add_clip(made, &(stance_clip_desc){.name = "Idle", .length = 1}));
    return made;
}

static void assert_rig_is_in_use(stance_rig *used) {
    stance_rig_destroy(used);
    assert_fault(STANCE_BAD_ARGUMENT, "still used");
}

TEST(destroying_a_rig_that_is_being_played_is_a_fault) {
    stance_rig *usual = counted_rig(), *own = counted_rig();
    stance_animator *lone = stance_animator_create(own, &(stance_animator_desc){.no_gaits = true});
    assert_rig_is_in_use(own);
    stance_animator_destroy(lone);
    set_defaults(.rig = usual);
    stance_target plain = spawn(), special = spawn_with(.rig = own);
    blob both = snapshot_of(stage);
    assert_ok(stance_stage_remove(stage, plain));
    assert_ok(stance_stage_remove(stage, special));
    blob neither = snapshot_of(stage);
    assert_ok(stance_stage_restore(stage, both.bytes, both.size));
    assert_rig_is_in_use(usual);
    assert_rig_is_in_use(own);
    run_to(2);
    assert_ok(stance_stage_restore(stage, neither.bytes, neither.size));
    stance_rig_destroy(usual);
    stance_rig_destroy(own);
    run_to(2);
    assert_ok(stance_stage_restore(stage, neither.bytes, neither.size));
    assert_status(stance_stage_restore(stage, both.bytes, both.size), STANCE_MISMATCH);
    free(both.bytes);
    free(neither.bytes);
}

TEST(a_chart_keeps_a_rig_that_was_destroyed_before_its_first_spawn) {
    stance_rig *early = counted_rig();
    set_defaults(.rig = early);
    add_states(chart, "Wait");
    add_play("Wait", .clip = "Idle");
    stance_rig_destroy(early);
    spawn();
    watch(DONE);
    run_to(61);
    assert_log("59:done");
}

TEST(rigs_whose_targets_have_gone_take_no_room) {
    size_t blocks = 0;
    for (int i = 0; i < STANCE_MAX_CHARTS + 10; i++) {
        stance_rig *own = counted_rig();
        if (i % 2)
            assert_ok(stance_stage_add_rig(stage, own, "costume"));
        assert_ok(stance_stage_remove(stage, spawn_with(.rig = own)));
        stance_rig_destroy(own);
        free(save_of(stage).bytes);
        assert_ok(stance_stage_tick(stage));
        blocks = i == 1 ? memory.live_blocks : blocks;
    }
    assert_int_equal(memory.live_blocks, blocks);
}

TEST(the_limit_on_rigs_counts_those_in_use) {
    static stance_rig *rigs[STANCE_MAX_CHARTS + 1];
    for (int i = 0; i <= STANCE_MAX_CHARTS; i++) {
        rigs[i] = counted_rig();
        assert_int_equal(stance_stage_spawn(stage, chart, &(stance_spawn){.rig = rigs[i]}) != 0,
                         i < STANCE_MAX_CHARTS);
    }
    assert_contains(stance_last_error(), "at most 1000 rigs in use");
    assert_ok(stance_stage_remove(stage, 7));
    stance_target last = spawn_with(.rig = rigs[STANCE_MAX_CHARTS]);
    assert_ok(stance_stage_remove(stage, 9));
    stance_rig_destroy(rigs[8]);
    rigs[8] = NULL;
    run_to(1);
    assert_save_and_snapshot_keep_the_hash();
    assert_ptr_equal(stance_animator_rig(stance_target_animator(stage, last)),
                     rigs[STANCE_MAX_CHARTS]);
    assert_ok(stance_stage_destroy(stage));
    stage = NULL;
    for (int i = 0; i <= STANCE_MAX_CHARTS; i++)
        stance_rig_destroy(rigs[i]);
}

static stance_target plainly_find(const char *name) {
    stance_target targets[64];
    size_t count = stance_stage_targets(stage, NULL, targets, 64);
    for (size_t i = 0; i < count; i++)
        if (strcmp(stance_target_name(stage, targets[i]), name) == 0)
            return targets[i];
    return 0;
}

TEST(find_gives_the_first_of_a_name_through_spawns_removals_and_restores) {
    stance_chart *charts[] = {chart, make_chart("Other")};
    stance_target targets[64];
    blob snapshot = snapshot_of(stage);
    uint64_t seed = 3;
    for (int step = 0; step < 4000; step++) {
        uint32_t count = (uint32_t)stance_stage_targets(stage, NULL, targets, 64);
        uint32_t pick = test_random_below(&seed, 60);
        const char *name = numbered((int)test_random_below(&seed, 24));
        if (pick < count)
            assert_ok(stance_stage_remove(stage, targets[pick]));
        else
            spawn_checked(charts[pick % 2], &(stance_spawn){.name = name});
        if (step % 97 == 0) {
            blob older = snapshot;
            snapshot = snapshot_of(stage);
            assert_ok(stance_stage_restore(stage, older.bytes, older.size));
            free(older.bytes);
        }
        name = numbered((int)test_random_below(&seed, 24));
        assert_int_equal(stance_stage_find(stage, name), plainly_find(name));
    }
    free(snapshot.bytes);
}

TEST(contacts_from_the_game_in_any_order_are_those_of_a_plain_table) {
    enum { TARGETS = 24 };
    static bool touching[TARGETS + 1][TARGETS + 1];
    uint64_t seed = 4;
    for (int i = 0; i < TARGETS; i++)
        spawn();
    for (int step = 0; step < 6000; step++) {
        stance_target a = 1 + (stance_target)test_random_below(&seed, TARGETS);
        stance_target b = 1 + (a + (stance_target)test_random_below(&seed, TARGETS - 1)) % TARGETS;
        assert_int_equal(stance_stage_touching(stage, a, b), touching[a][b]);
        touching[a][b] = touching[b][a] = test_random_below(&seed, 2);
        assert_ok(stance_stage_set_contact(stage, a, b, touching[a][b]));
        if (test_random_below(&seed, 200) == 0)
            assert_save_and_snapshot_keep_the_hash();
        if (test_random_below(&seed, 200) == 0)
            assert_ok(stance_stage_tick(stage));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(tags_that_nothing_has_make_room_and_the_rest_stay),
        STAGE_TEST(contacts_go_on_when_every_tag_is_taken),
        STAGE_TEST(actions_that_nobody_holds_make_room),
        STAGE_TEST(polling_for_a_crowd_between_ticks_piles_nothing_up),
        STAGE_TEST(destroying_a_rig_that_is_being_played_is_a_fault),
        STAGE_TEST(a_chart_keeps_a_rig_that_was_destroyed_before_its_first_spawn),
        STAGE_TEST(rigs_whose_targets_have_gone_take_no_room),
        STAGE_TEST(the_limit_on_rigs_counts_those_in_use),
        STAGE_TEST(find_gives_the_first_of_a_name_through_spawns_removals_and_restores),
        STAGE_TEST(contacts_from_the_game_in_any_order_are_those_of_a_plain_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
