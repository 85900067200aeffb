#include "fixture.h"

#include <math.h>

TEST(input_acts_on_its_tick_and_a_tap_gives_both_edges) {
    add_states(chart, "Idle", "Down", "Up");
    add_rule(.from = "Idle", .to = "Down", .event = "pressed.jump");
    add_rule(.from = "Down", .to = "Up", .event = "released.jump");
    stance_target target = spawn();
    spawn();
    run_to(7);
    watch(ENTERS | INPUT);
    assert_ok(stance_target_press(stage, target, "jump"));
    assert_ok(stance_target_release(stage, target, "jump"));
    assert_ok(stance_target_release(stage, target, "jump"));
    run_to(9);
    assert_log("7:pressed.jump 7:released.jump 7:Down 7:Up");
}

TEST(held_follows_input_for_one_target_and_for_all) {
    add_states(chart, "Idle", "Block");
    add_rule(.from = "Idle", .to = "Block", .when = "held(guard)");
    add_rule(.from = "Block", .to = "Idle", .when = "not held(guard)");
    stance_target a = spawn_with(.name = "A"), b = spawn_with(.name = "B");
    run_to(5);
    watch(ENTERS);
    assert_ok(stance_target_press(stage, STANCE_EVERY_TARGET, "guard"));
    assert_false(stance_target_is_held(stage, a, "guard"));
    run_to(10);
    assert_ok(stance_target_release(stage, b, "guard"));
    spawn_with(.name = "C");
    run_to(15);
    assert_true(stance_target_is_held(stage, a, "guard") &&
                !stance_target_is_held(stage, b, "guard"));
    assert_ok(stance_target_release(stage, STANCE_EVERY_TARGET, "guard"));
    run_to(20);
    assert_log("5:A/Block 5:B/Block 10:C/Idle 10:B/Idle 10:C/Block 15:A/Idle 15:C/Idle");
}

TEST(random_input_gives_the_edges_of_a_plain_model) {
    enum { TARGETS = 3 };
    stance_statement press = {STANCE_DO_SET, "a", "a + 1", .force = false},
                     release = {STANCE_DO_SET, "b", "b + 1", .force = false};
    add_states(chart, "Idle");
    add_rule(.event = "pressed.fire", .statements = {&press, 1});
    add_rule(.event = "released", .statements = {&release, 1});
    struct {
        bool held;
        int presses, releases;
    } model[TARGETS] = {0};
    for (int i = 0; i < TARGETS; i++)
        spawn();
    uint64_t seed = 9;
    for (uint64_t tick = 1; tick < 2000; tick++) {
        for (uint32_t left = test_random_below(&seed, 4); left > 0; left--) {
            int who = (int)test_random_below(&seed, TARGETS + 1),
                kind = (int)test_random_below(&seed, 4);
            stance_target target = who ? who : STANCE_EVERY_TARGET;
            if (kind == 0)
                assert_ok(stance_target_press(stage, target, "fire"));
            else if (kind == 1)
                assert_ok(stance_target_release(stage, target, "fire"));
            else
                assert_ok(stance_target_set_held(stage, target, "fire", kind == 2));
            for (int i = who ? who - 1 : 0; i < (who ? who : TARGETS); i++) {
                model[i].presses += kind == 0 || (kind == 2 && !model[i].held);
                model[i].releases += kind % 2 == 1 && model[i].held;
                model[i].held = kind % 2 == 0;
            }
        }
        run_to(tick);
        for (int i = 0; i < TARGETS; i++) {
            assert_near(value_of(i + 1, "a"), model[i].presses, 0);
            assert_near(value_of(i + 1, "b"), model[i].releases, 0);
            assert_int_equal(stance_target_is_held(stage, i + 1, "fire"), model[i].held);
        }
    }
}

TEST(polling_input_between_ticks_piles_nothing_up) {
    add_states(chart, "Idle");
    stance_target target = spawn();
    uint64_t hash = 0;
    for (int frame = 0; frame < 100; frame++) {
        assert_ok(stance_target_set_held(stage, target, "left", true));
        assert_ok(stance_target_set_held(stage, target, "right", false));
        assert_ok(stance_target_set_held(stage, STANCE_EVERY_TARGET, "run", true));
        assert_true(frame == 0 || stance_stage_hash(stage) == hash);
        hash = stance_stage_hash(stage);
    }
    run_to(1);
    assert_true(stance_target_is_held(stage, target, "left"));
}

TEST(a_tick_with_animators_leaves_the_last_error) {
    add_states(chart, "Idle");
    set_defaults(.rig = rig);
    add_play("Idle", .clip = "Walk", .mode = STANCE_PLAY_LOOP);
    stance_target target = spawn();
    run_to(1);
    assert_status(stance_target_change(stage, target, "Nowhere", NULL), STANCE_UNKNOWN_STATE);
    run_to(60);
    assert_contains(stance_last_error(), "Nowhere");
}

static void count_events(stance_stage *from, const stance_report *report, void *data) {
    (void)from;
    *(int *)data += report->notice && report->notice->kind == STANCE_NOTICE_EVENT;
}

TEST(input_is_posted_only_where_it_can_be_heard) {
    stance_chart *script = stance_chart_create(&(stance_chart_desc){.ignore_case = true});
    add_states(script, "Idle", "Jump");
    assert_ok(
        stance_chart_add_rule(script, &(stance_rule_desc){.to = "Jump", .event = "pressed.jump"}));
    add_states(chart, "Idle");
    add_rule(.to = "Idle", .event = "pressed.other");
    spawn();
    stance_target hearing = spawn_checked(script, NULL), paused = spawn_checked(script, NULL);
    int events = 0;
    assert_ok(stance_stage_add_observer(stage, count_events, &events));
    assert_ok(stance_machine_set_paused(machine_of(paused), true));
    assert_ok(stance_target_press(stage, STANCE_EVERY_TARGET, "JUMP"));
    run_to(1);
    assert_ok(stance_machine_set_paused(machine_of(paused), false));
    run_to(3);
    assert_int_equal(events, 1);
    assert_string_equal(state_of(hearing), "Jump");
    stance_stage_destroy(stage);
    stage = NULL;
    stance_chart_destroy(script);
}

static stance_target walker_before_a_door(void) {
    stance_statement remember = {STANCE_DO_SET, "n", "other", .force = false};
    set_defaults(.shape.radius = 0.5F);
    add_states(chart, "Walk");
    add_motion("Walk", .to = {10, 0, 0}, .speed = 6);
    add_rule(.event = "collide.door", .statements = {&remember, 1});
    spawn_checked(NULL, &(stance_spawn){.name = "Door",
                                        .tag = "door",
                                        .position = {3.05F, 0, 0},
                                        .shape.size = {1, 2, 2}});
    watch(CONTACTS);
    return spawn_with(.name = "Walker");
}

TEST(an_overlap_is_reported_on_its_tick_and_reaches_the_rules_on_the_next) {
    stance_target walker = walker_before_a_door();
    run_to(21);
    assert_log("20:Door/collide.Actor 20:Walker/collide.door");
    assert_near(value_of(walker, "n"), 0, 0);
    run_to(22);
    assert_near(value_of(walker, "n"), stance_stage_find(stage, "Door"), 0);
    assert_ok(stance_target_set_tag(stage, 1, "open"));
    run_to(100);
    assert_log("40:Door/separate.Actor 40:Walker/separate.door");
}

TEST(a_pair_that_shapes_and_the_game_both_report_enters_and_leaves_once) {
    stance_target walker = walker_before_a_door();
    run_to(25);
    assert_ok(stance_stage_set_contact(stage, walker, 1, true));
    assert_ok(stance_stage_set_contact(stage, 1, walker, true));
    run_to(50);
    assert_true(stance_stage_touching(stage, 1, walker));
    assert_ok(stance_stage_set_contact(stage, 1, walker, false));
    assert_ok(stance_stage_set_contact(stage, 1, walker, false));
    assert_log("20:Door/collide.Actor 20:Walker/collide.door 50:Door/separate.Actor "
               "50:Walker/separate.door");
    assert_status(stance_stage_set_contact(stage, walker, 99, true), STANCE_STALE_TARGET);
}

TEST(removing_a_target_ends_its_contacts) {
    add_states(chart, "Idle", "Alone");
    add_rule(.to = "Alone", .event = "separate.Actor", .when = "other == 1");
    stance_target gone = spawn_with(.shape.radius = 1), stays = spawn_with(.shape.radius = 1);
    assert_ok(stance_stage_set_contact(stage, gone, stays, true));
    run_to(5);
    watch(CONTACTS | ENTERS);
    assert_ok(stance_stage_remove(stage, gone));
    assert_false(stance_stage_touching(stage, gone, stays));
    run_to(9);
    assert_log("5:separate.Actor 5:Alone");
}

TEST(an_offset_turns_with_its_target) {
    stance_target fist = spawn_with(.shape = {.radius = 0.1F, .offset = {0, 0, 1}}),
                  bag = spawn_with(.position = {1, 0, 0}, .shape.radius = 0.1F);
    run_to(1);
    assert_false(stance_stage_touching(stage, fist, bag));
    assert_ok(stance_target_set_yaw(stage, fist, 1.57F));
    run_to(2);
    assert_true(stance_stage_touching(stage, fist, bag));
    assert_ok(stance_target_set_shape(stage, fist, NULL));
    run_to(3);
    assert_false(stance_stage_touching(stage, fist, bag));
}

enum { SHAPES = 600 };

static bool plainly_overlap(stance_vec3 p, stance_shape a, stance_vec3 q, stance_shape b) {
    double x = fmax(0, fabs((double)p.x - q.x) - ((double)a.size.x + b.size.x) / 2);
    double y = fmax(0, fabs((double)p.y - q.y) - ((double)a.size.y + b.size.y) / 2);
    double z = fmax(0, fabs((double)p.z - q.z) - ((double)a.size.z + b.size.z) / 2);
    return !(a.passive && b.passive) && sqrt(x * x + y * y + z * z) <= (double)a.radius + b.radius;
}

static void tally_contact(stance_stage *from, const stance_report *report, void *data) {
    (void)from;
    if (report->kind != STANCE_REPORT_COLLIDE && report->kind != STANCE_REPORT_SEPARATE)
        return;
    bool *touching = (bool *)data + (size_t)(report->target - 1) * SHAPES + (report->other - 1);
    assert_int_equal(*touching, report->kind == STANCE_REPORT_SEPARATE);
    *touching = !*touching;
}

static float random_size(uint64_t *seed) {
    return (float)pow(10, test_random_between(seed, -2, test_random_below(seed, 20) ? 0.3 : 2));
}

TEST(shapes_of_every_size_touch_as_in_a_test_of_all_pairs) {
    static bool touching[SHAPES][SHAPES];
    static stance_shape shapes[SHAPES];
    static stance_vec3 at[SHAPES];
    uint64_t seed = 2;
    size_t pairs = 0;
    assert_ok(stance_stage_add_observer(stage, tally_contact, touching));
    for (int i = 0; i < SHAPES; i++) {
        shapes[i].passive = i % 5 == 0;
        float *sizes[] = {&shapes[i].radius, &shapes[i].size.x, &shapes[i].size.y,
                          &shapes[i].size.z};
        for (int size = i % 2; size < (i % 2 ? 4 : 1); size++)
            *sizes[size] = random_size(&seed);
        spawn_with(.shape = shapes[i]);
    }
    for (uint64_t tick = 1; tick <= 12; tick++) {
        double width = tick % 3 ? 10 : 100;
        for (int i = 0; i < SHAPES; i++) {
            float far_out = i % 2 ? 3e38F : -1e20F;
            at[i].x =
                tick > 6 && i < 4 ? far_out : (float)test_random_between(&seed, -width, width);
            at[i].y = tick % 2 ? 0 : (float)test_random_between(&seed, -2, 2);
            at[i].z = (float)test_random_between(&seed, -width, width);
            assert_ok(stance_target_set_position(stage, i + 1, at[i]));
        }
        run_to(tick);
        for (int i = 0; i < SHAPES; i++) {
            for (int j = 0; j < SHAPES; j++) {
                assert_int_equal(touching[i][j],
                                 i != j && plainly_overlap(at[i], shapes[i], at[j], shapes[j]));
                pairs += touching[i][j];
            }
        }
    }
    assert_true(pairs > 10000);
}

TEST(too_many_overlaps_are_a_fault_that_keeps_the_contacts) {
    set_defaults(.shape.radius = 1);
    for (int i = 0; i < 2000; i++)
        spawn();
    run_to(1);
    assert_true(stance_stage_touching(stage, 1, 2000));
    stance_target one_too_many = spawn();
    run_to(2);
    assert_fault(STANCE_TOO_LARGE, "2000000 pairs");
    assert_true(stance_stage_touching(stage, 1, 2000) &&
                !stance_stage_touching(stage, 1, one_too_many));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(input_acts_on_its_tick_and_a_tap_gives_both_edges),
        STAGE_TEST(held_follows_input_for_one_target_and_for_all),
        STAGE_TEST(random_input_gives_the_edges_of_a_plain_model),
        STAGE_TEST(polling_input_between_ticks_piles_nothing_up),
        STAGE_TEST(a_tick_with_animators_leaves_the_last_error),
        STAGE_TEST(input_is_posted_only_where_it_can_be_heard),
        STAGE_TEST(an_overlap_is_reported_on_its_tick_and_reaches_the_rules_on_the_next),
        STAGE_TEST(a_pair_that_shapes_and_the_game_both_report_enters_and_leaves_once),
        STAGE_TEST(removing_a_target_ends_its_contacts),
        STAGE_TEST(an_offset_turns_with_its_target),
        STAGE_TEST(shapes_of_every_size_touch_as_in_a_test_of_all_pairs),
        STAGE_TEST(too_many_overlaps_are_a_fault_that_keeps_the_contacts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
