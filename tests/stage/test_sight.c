/* What targets see of each other, and the variables that they share. */
#include "fixture.h"
#include "support/command.h"

#include <math.h>
#include <stance/explain.h>
#include <stdlib.h>

static double asked_of(stance_target target, const char *text) {
    stance_expression_info expression;
    assert_ok(stance_chart_parse_expression(stance_target_chart(stage, target), text, &expression));
    return stance_machine_evaluate(machine_of(target), &expression);
}

static void set_on_update(stance_chart *of, const char *state, const char *name,
                          const char *value) {
    assert_ok(stance_chart_add_statement(
        of, state, STANCE_ON_UPDATE,
        &(stance_statement){.kind = STANCE_DO_SET, .name = name, .value = value}));
}

static void add_shared(stance_chart *to, const char *name, double value) {
    assert_ok(stance_chart_add_variable(
        to, &(stance_variable_desc){.name = name, .value = value, .shared = true}));
}

TEST(others_read_as_they_were_when_the_tick_began_whoever_runs_first) {
    add_states(chart, "Up", "Down");
    add_rule(.from = "Up", .to = "Down", .after_updates = 2);
    set_on_update(chart, "Up", "a", "a + 1");
    set_on_update(chart, "Up", "b", "n.a");
    set_on_update(chart, "Down", "b", "10 * in(n, Down) + n.a");
    stance_target pair[2] = {spawn()};
    pair[1] = spawn();
    for (int i = 0; i < 2; i++)
        assert_ok(stance_target_set(stage, pair[i], "n", pair[!i]));
    static const double seen[] = {0, 1, 2, 12};
    for (uint64_t tick = 0; tick < 4; tick++) {
        run_to(tick + 1);
        assert_near(value_of(pair[0], "b"), seen[tick], 0);
        assert_near(value_of(pair[1], "b"), seen[tick], 0);
    }
}

TEST(between_ticks_others_read_as_they_are_and_what_is_missing_reads_as_zero) {
    stance_target asker = spawn(), foe = spawn_with(.position = {1, 2, 3}, .yaw = 0.5F);
    assert_ok(stance_target_set(stage, asker, "n", foe));
    assert_ok(stance_target_set(stage, foe, "a", 0.1));
    assert_true(
        asked_of(asker, "n.a == 0.1 and n.X == 1 and n.y == 2 and n.z == 3 and n.yaw == 0.5"));
    assert_true(
        asked_of(asker, "exists(n) and n.mana == 0 and not in(n, Flying) and count(Actor) == 1"));
    assert_ok(stance_target_set_position(stage, foe, (stance_vec3){9, 0, 0}));
    assert_true(asked_of(asker, "count(Actor, 5) == 0 and nearest(Actor, 9).x == 9"));
    assert_ok(stance_stage_remove(stage, foe));
    assert_false(asked_of(asker, "exists(n) or n.a or n.x or angle(n) or nearest(Actor)"));
}

TEST(an_angle_is_the_short_turn_from_ones_own_heading) {
    stance_target asker = spawn_with(.yaw = 3), foe = spawn_with(.position = {-1, 5, -1});
    assert_ok(stance_target_set(stage, asker, "n", foe));
    assert_near(asked_of(asker, "angle(n)"), 1.25 * acos(-1) - 3, 1e-6);
    assert_near(asked_of(asker, "angle(self)"), 0, 0);
}

TEST(touching_follows_shapes_and_the_games_contacts_by_tag_or_chart) {
    stance_target asker = spawn_with(.shape.radius = 1);
    stance_target wall = spawn_with(.tag = "wall", .position = {9, 0, 0});
    spawn_with(.tag = "coin", .shape.radius = 1);
    run_to(1);
    assert_true(asked_of(asker, "touching(coin) == 1 and touching(Actor) and not touching(wall)"));
    assert_ok(stance_stage_set_contact(stage, asker, wall, true));
    assert_true(asked_of(asker, "touching(wall)"));
    assert_false(asked_of(wall, "touching(coin)"));
}

enum { MOST_SCATTERED = 150 };

typedef struct {
    stance_target target;
    stance_vec3 at;
    bool is_red;
} scattered;

/* Whole coordinates make many ties, and many targets right at the radius. */
static scattered scatter(uint64_t *seed, stance_chart *red, stance_target target) {
    scattered one = {
        target, {(float)test_random_below(seed, 9), (float)test_random_below(seed, 2), 0}, false};
    one.at.z = (float)test_random_below(seed, 9);
    uint32_t kind = test_random_below(seed, 4);
    static const char *const tags[] = {NULL, "Red", NULL, "other"};
    one.is_red = kind > 0;
    one.target = spawn_checked(kind < 2 ? chart : red,
                               &(stance_spawn){.position = one.at, .tag = tags[kind]});
    return one;
}

static void check_against_brute_force(const scattered *all, uint32_t count, uint32_t asker) {
    double radius = value_of(all[asker].target, "a"), best = INFINITY;
    stance_target nearest = 0;
    int within = 0, total = 0;
    for (uint32_t i = 0; i < count; i++) {
        double x = all[i].at.x - all[asker].at.x, y = all[i].at.y - all[asker].at.y,
               z = all[i].at.z - all[asker].at.z;
        double distance = sqrt(x * x + y * y + z * z);
        if (i == asker || !all[i].is_red)
            continue;
        total++;
        within += distance <= radius;
        if (distance <= radius &&
            (distance < best || (distance == best && all[i].target < nearest))) {
            best = distance;
            nearest = all[i].target;
        }
    }
    assert_int_equal(value_of(all[asker].target, "n"), nearest);
    assert_int_equal(value_of(all[asker].target, "b"), within + 1000 * total);
}

TEST(nearest_and_count_agree_with_brute_force_as_targets_come_and_go) {
    stance_chart *red = make_chart("Red");
    add_states(chart, "Look");
    set_on_update(chart, "Look", "n", "nearest(Red, a)");
    set_on_update(chart, "Look", "b", "count(Red, a) + 1000 * count(Red)");
    scattered all[MOST_SCATTERED];
    uint64_t seed = 5;
    uint32_t count = 0, checked = 0;
    for (uint64_t tick = 0; tick < 60; tick++) {
        for (int added = 0; added < 4 && count < MOST_SCATTERED; added++)
            all[count++] = scatter(&seed, red, 0);
        uint32_t gone = test_random_below(&seed, count);
        assert_ok(stance_stage_remove(stage, all[gone].target));
        all[gone] = all[--count];
        for (uint32_t i = 0; i < count; i++)
            (void)stance_target_set(stage, all[i].target, "a",
                                    (double)test_random_below(&seed, 14) - 1);
        run_to(tick + 1);
        for (uint32_t i = 0; i < count; i++) {
            if (stance_target_chart(stage, all[i].target) == chart) {
                check_against_brute_force(all, count, i);
                checked++;
            }
        }
    }
    assert_true(checked > 1000);
}

TEST(a_shared_variable_is_written_at_once_so_one_target_takes_a_token) {
    add_shared(chart, "token", 0);
    add_states(chart, "Wait", "Go");
    const stance_statement take = {.kind = STANCE_DO_SET, .name = "token", .value = "self"};
    add_rule(.from = "Wait", .to = "Go", .when = "not token", .statements = {&take, 1});
    stance_target first = spawn();
    for (int i = 0; i < 600; i++)
        spawn();
    for (uint64_t tick = 0; tick < 3; tick++) {
        run_to(2 * tick + 2);
        assert_near(stance_stage_get_shared(stage, "token"), first + (double)tick, 0);
        assert_string_equal(state_of(first + (stance_target)tick + 1), "Wait");
        assert_ok(tick ? stance_stage_set_shared(stage, "token", 0)
                       : stance_target_set(stage, first, "token", 0));
    }
}

TEST(shared_values_survive_a_restore_a_load_a_reload_and_a_replay) {
    stance_chart *later = make_chart("Actor");
    stance_chart *both[] = {chart, later};
    for (int i = 0; i < 2; i++) {
        add_shared(both[i], "total", 5);
        add_states(both[i], "Add");
        set_on_update(both[i], "Add", "total", "total + 1");
    }
    stance_target target = spawn();
    spawn();
    blob recording = {0};
    assert_ok(stance_stage_start_recording(stage, blob_sink(&recording), NULL));
    run_to(2);
    assert_ok(stance_stage_set_shared(stage, "total", 100));
    run_to(3);
    assert_ok(stance_stage_stop_recording(stage));
    blob snapshot = snapshot_of(stage), save = save_of(stage);
    uint64_t hash = stance_stage_hash(stage);
    assert_ok(stance_stage_set_shared(stage, "total", 7));
    assert_int_not_equal(stance_stage_hash(stage), hash);
    assert_ok(stance_stage_restore(stage, snapshot.bytes, snapshot.size));
    assert_near(value_of(target, "total"), 102, 0);
    run_to(4);
    assert_ok(stance_stage_load(stage, save.bytes, save.size));
    assert_int_equal(stance_stage_hash(stage), hash);
    assert_ok(stance_stage_replay(stage, recording.bytes, recording.size, NULL));
    assert_int_equal(stance_stage_hash(stage), hash);
    assert_ok(stance_stage_reload(stage, chart, later));
    run_to(4);
    assert_near(value_of(target, "total"), 104, 0);
    free(snapshot.bytes);
    free(save.bytes);
    free(recording.bytes);
}

TEST(a_shared_variable_refuses_what_it_cannot_be) {
    stance_chart *other = make_chart("Other");
    add_shared(chart, "alarm", 0);
    add_shared(other, "alarm", 1);
    add_states(chart, "Idle");
    assert_false(
        stance_chart_add_tween(chart, "Idle", &(stance_tween){.value = "alarm", .seconds = 1}).ok);
    assert_contains(stance_last_error(), "cannot be tweened");
    spawn();
    assert_int_equal(stance_stage_add_chart(stage, other).status, STANCE_MISMATCH);
    assert_contains(stance_last_error(),
                    "\"Actor\" and \"Other\" give the shared variable \"alarm\"");
    assert_null(stance_stage_floats(stage, chart, "alarm"));
    assert_int_equal(stance_stage_set_shared(stage, "alarn", 1).status, STANCE_UNKNOWN_NAME);
    assert_contains(stance_last_error(), "did you mean \"alarm\"");
}

TEST(a_text_that_the_game_set_keeps_its_number_and_spelling_in_a_later_run) {
    stance_chart *later = make_chart("Actor");
    assert_ok(stance_chart_add_variable(chart, &(stance_variable_desc){.name = "who", .text = ""}));
    assert_ok(
        stance_chart_add_variable(later, &(stance_variable_desc){.name = "who", .text = "nobody"}));
    stance_target target = spawn();
    assert_ok(stance_machine_set_text(machine_of(target), "who", "Zo\xc3\xab"));
    blob save = save_of(stage);
    stance_stage *next = stance_stage_create(NULL);
    assert_ok(stance_stage_add_chart(next, later));
    assert_ok(stance_stage_load(next, save.bytes, save.size));
    assert_string_equal(stance_machine_get_text(stance_target_machine(next, target), "who"),
                        "Zo\xc3\xab");
    assert_int_equal(stance_stage_hash(next), stance_stage_hash(stage));
    assert_int_equal(stance_machine_set_text(machine_of(target), "a", "x").status, STANCE_MISMATCH);
    stance_stage_destroy(next);
    free(save.bytes);
}

TEST(texts_are_limited_in_size_and_number_and_two_never_share_a_number) {
    char text[STANCE_MAX_TEXT + 2] = "";
    memset(text, 'x', STANCE_MAX_TEXT + 1);
    assert_int_equal(stance_chart_add_text(chart, text).status, STANCE_TOO_LARGE);
    assert_ok(stance_chart_add_text(chart, text + 1));
    assert_ok(stance_chart_add_text(chart, "name8821"));
    assert_int_equal(stance_chart_add_text(chart, "name25549").status, STANCE_DUPLICATE_NAME);
    for (int i = 2; i < STANCE_MAX_TEXTS; i++)
        assert_ok(stance_chart_add_text(chart, test_format("%d", i)));
    assert_int_equal(stance_chart_add_text(chart, "one more").status, STANCE_TOO_LARGE);
    assert_ok(stance_chart_add_text(chart, "2"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(others_read_as_they_were_when_the_tick_began_whoever_runs_first),
        STAGE_TEST(between_ticks_others_read_as_they_are_and_what_is_missing_reads_as_zero),
        STAGE_TEST(an_angle_is_the_short_turn_from_ones_own_heading),
        STAGE_TEST(touching_follows_shapes_and_the_games_contacts_by_tag_or_chart),
        STAGE_TEST(nearest_and_count_agree_with_brute_force_as_targets_come_and_go),
        STAGE_TEST(a_shared_variable_is_written_at_once_so_one_target_takes_a_token),
        STAGE_TEST(shared_values_survive_a_restore_a_load_a_reload_and_a_replay),
        STAGE_TEST(a_shared_variable_refuses_what_it_cannot_be),
        STAGE_TEST(a_text_that_the_game_set_keeps_its_number_and_spelling_in_a_later_run),
        STAGE_TEST(texts_are_limited_in_size_and_number_and_two_never_share_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
