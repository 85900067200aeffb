/* Rates, ranges, yoyos and seeking, with their markers and root motion; and warping. */
#include "fixture.h"

#include <stdlib.h>

/* One second and two metres, with markers at both ends and between. */
static void start_dasher(void) {
    add_slide("Dash", 1, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 2});
    add_marker("Dash", "a", 0);
    add_marker("Dash", "b", 0.25);
    add_marker("Dash", "c", 0.5);
    add_marker("Dash", "d", 1);
    start_animator(&(stance_animator_desc){.no_gaits = true, .root_motion.joint = "Hips"});
}

/* Steps, and gives the markers as letters and an ending as a full stop. */
static const char *heard_in(double seconds) {
    static char heard[256];
    size_t size = 0;
    step(0, seconds);
    for (stance_anim_event event; stance_animator_poll(animator, &event);)
        heard[size++] = (char)(event.kind == STANCE_ANIM_MARKER ? event.name[0] : '.');
    heard[size] = 0;
    return heard;
}

static double moved(void) {
    return stance_animator_root_motion(animator).translation.z;
}

static double phase(void) {
    return stance_animator_phase(animator, 0);
}

TEST(a_negative_rate_plays_from_the_end_to_the_start) {
    start_dasher();
    play("Dash", (stance_action){.rate = -2, .no_fade = true});
    assert_near(phase(), 1, 0);
    assert_string_equal(heard_in(0.25), "dc");
    assert_near(moved(), -1, 1e-6);
    assert_string_equal(heard_in(1), "ba.");
    assert_near(moved(), -1, 1e-6);
}

TEST(a_yoyo_goes_there_and_back_within_its_range) {
    start_dasher();
    play("Dash", (stance_action){.start = 0.125, .end = 0.5, .yoyo = true, .no_fade = true});
    assert_string_equal(heard_in(0.5), "bc");
    assert_near(phase(), 0.375, 1e-6);
    assert_near(moved(), 0.5, 1e-6);
    assert_string_equal(heard_in(0.25), "b.");
    assert_near(moved(), -0.5, 1e-6);
}

TEST(an_end_before_the_start_plays_backwards_and_nothing_beyond_it_plays) {
    start_dasher();
    play("Dash", (stance_action){.start = 0.75, .end = 0.375, .no_fade = true, .fade_out = 1});
    assert_string_equal(heard_in(0.875), "c.");
    assert_string_equal(playing(), "Dash@0.375*0.5 @0*0.5");
}

TEST(a_held_clip_moves_again_with_no_second_ending) {
    start_dasher();
    play("Dash", (stance_action){.mode = STANCE_PLAY_HOLD, .no_fade = true});
    assert_string_equal(heard_in(2), "abcd.");
    assert_ok(stance_animator_set_rate(animator, 0, -1));
    assert_string_equal(heard_in(2), "cba");
    assert_ok(stance_animator_set_rate(animator, 0, 1));
    assert_string_equal(heard_in(0.25), "b");
}

TEST(a_paused_clip_waits_and_a_seek_skips_markers_and_travel) {
    start_dasher();
    play("Dash", (stance_action){.paused = true, .no_fade = true});
    assert_string_equal(heard_in(5), "a");
    assert_ok(stance_animator_seek(animator, 0, 0.5));
    assert_near(phase(), 0.5, 0);
    assert_ok(stance_animator_set_rate(animator, 0, 1));
    assert_string_equal(heard_in(0.25), "c");
    assert_near(moved(), 0.5, 1e-6);
    assert_fault(stance_animator_seek(animator, 0, -1), STANCE_BAD_ARGUMENT);
    assert_fault(stance_animator_set_rate(animator, 0, NAN), STANCE_BAD_ARGUMENT);
}

/* The model walks a grid of 64ths of a second one cell at a time. */
typedef struct {
    int at, low, high, heading, cells_moved;
    bool yoyo;
    char heard[256];
    size_t size;
} grid_walker;

static void hear_cell(grid_walker *walker) {
    for (int i = 0; i < 4; i++)
        if (walker->at == (const int[]){0, 16, 32, 64}[i])
            walker->heard[walker->size++] = (char)('a' + i);
    walker->heard[walker->size] = 0;
}

static void walk_cells(grid_walker *walker, int cells) {
    for (int left = abs(cells); left > 0; left--) {
        int way = cells < 0 ? -walker->heading : walker->heading;
        walker->at += way;
        walker->cells_moved += way;
        hear_cell(walker);
        if (walker->at == (way < 0 ? walker->low : walker->high) && walker->yoyo) {
            walker->heading = -walker->heading;
        } else if (walker->at == (way < 0 ? walker->low : walker->high)) {
            walker->at = way < 0 ? walker->high : walker->low;
            hear_cell(walker);
        }
    }
}

TEST(loops_match_a_plain_model_at_any_rate) {
    start_dasher();
    uint64_t seed = 3;
    for (int game = 0; game < 4; game++) {
        bool ranged = game & 1;
        grid_walker walker = {.low = ranged ? 8 : 0, .high = ranged ? 32 : 64, .heading = 1};
        walker.at = walker.low;
        walker.yoyo = game & 2;
        assert_ok(stance_animator_cancel(animator, NULL));
        play("Dash", (stance_action){.mode = STANCE_PLAY_LOOP,
                                     .no_fade = true,
                                     .yoyo = walker.yoyo,
                                     .start = walker.low / 64.0,
                                     .end = ranged ? 0.5 : 0});
        heard_in(1.0 / 64);
        walker.at++;
        for (int tick = 0; tick < 500; tick++) {
            int cells = (int)test_random_below(&seed, 201) - 100;
            grid_walker next = walker;
            next.size = 0;
            next.heard[0] = 0;
            next.cells_moved = 0;
            walk_cells(&next, cells);
            if (next.at == next.low || next.at == next.high) /* either end may stand for a seam */
                continue;
            walker = next;
            assert_ok(stance_animator_set_rate(animator, 0, cells));
            assert_string_equal(heard_in(1.0 / 64), walker.heard);
            assert_near(phase(), walker.at / 64.0, 1e-6);
            assert_near(moved(), walker.cells_moved / 32.0, 1e-5);
        }
    }
}

TEST(a_backward_loop_keeps_going_as_it_fades_out) {
    start_dasher();
    play("Dash", (stance_action){.mode = STANCE_PLAY_LOOP, .rate = -1, .no_fade = true});
    step(0, 0.875);
    assert_ok(stance_animator_cancel(animator, &(stance_cancel){.fade = 1}));
    step(0, 0.25);
    assert_string_equal(playing(), "Dash@0.875*0.75 @0*0.25");
    assert_near(moved(), -0.5 * 0.875, 1e-6);
}

TEST(a_whole_turn_is_delivered_despite_its_fades) {
    add_timed_clip("Idle", 1);
    add_timed_clip("Walk", 1);
    add_turn("Turn", 0.6F, HIPS, 0, QUARTER_TURN);
    for (int whole = 0; whole < 2; whole++) {
        start_animator(&(stance_animator_desc){.root_motion = {"Hips", .yaw = true}});
        play("Turn", (stance_action){.whole_travel = whole});
        double yaw = 0;
        for (int tick = 0; tick < 60; tick++) {
            step(0, TICK);
            yaw += stance_animator_root_motion(animator).yaw;
        }
        assert_near(yaw, QUARTER_TURN * (whole ? 1 : 0.875), 1e-3);
    }
}

TEST(a_warp_lands_at_its_distance_from_a_moving_goal_and_faces_it) {
    start_dasher();
    play("Dash", (stance_action){0});
    double x = 0, z = 0, yaw = 0, goal_x = 2, goal_z = 3;
    for (int tick = 0; tick < 31; tick++) {
        goal_x -= 1.5 * TICK;
        stance_warp warp = {.goal = {(float)((goal_x - x) * cos(yaw) - (goal_z - z) * sin(yaw)), 5,
                                     (float)((goal_x - x) * sin(yaw) + (goal_z - z) * cos(yaw))},
                            .distance = 0.8,
                            .marker = "c"};
        assert_ok(stance_animator_update_warped(animator, 0, TICK, &warp));
        stance_root_motion motion = stance_animator_root_motion(animator);
        assert_true(hypotf(motion.translation.x, motion.translation.z) < 0.15);
        x += motion.translation.x * cos(yaw) + motion.translation.z * sin(yaw);
        z += motion.translation.z * cos(yaw) - motion.translation.x * sin(yaw);
        yaw += motion.yaw;
        if (tick == 29) {
            assert_near(hypot(goal_x - x, goal_z - z), 0.8, 1e-4);
            assert_near(atan2(goal_x - x, goal_z - z), yaw, 1e-4);
        }
    }
    assert_near(moved(), 2 * TICK, 1e-6);
    assert_status(stance_animator_update_warped(animator, 0, 1, &(stance_warp){.marker = "e"}),
                  STANCE_UNKNOWN_NAME);
}

TEST(a_faint_clip_fires_no_markers) {
    add_boxer_clips();
    start_animator(&(stance_animator_desc){.layer_count = 1,
                                           .layers = &(stance_layer_desc){.marker_weight = 0.5}});
    play("Punch", (stance_action){.layer = 1});
    assert_ok(stance_animator_set_layer_weight(animator, 1, 0.4));
    assert_string_equal(heard_in(0.3), "");
    assert_ok(stance_animator_set_layer_weight(animator, 1, 0.6));
    assert_string_equal(heard_in(0.3), "r");
}

TEST(blend_points_may_be_ahead_or_at_their_own_pace) {
    add_slide("Idle", 4, ARM, (stance_vec3){0}, (stance_vec3){1, 0, 0});
    add_slide("Walk", 1, HIPS, (stance_vec3){0, 1, 0}, (stance_vec3){0, 1, 2});
    add_marker("Walk", "step", 0.125);
    const stance_blend_point points[] = {{"Idle", 0, 0}, {"Walk", 1, 0}};
    assert_ok(stance_rig_add_phased_blend_space(
        rig, &(stance_blend_space_desc){"Move", 2, points},
        (stance_blend_phase[]){{.own_pace = true}, {.phase = 0.5F}}));
    start_animator(&(stance_animator_desc){.no_gaits = true, .root_motion.joint = "Hips"});
    play("Move", (stance_action){.mode = STANCE_PLAY_LOOP, .no_fade = true});
    assert_ok(stance_animator_set_blend(animator, 0, 0.75, 0));
    assert_string_equal(heard_in(0.5), "");
    assert_string_equal(heard_in(1.25), "ss");
    assert_near(moved(), 1.25 * 2 * 0.75, 1e-6);
    assert_string_equal(playing(), "Idle@1.75*0.25 Walk@0.25*0.75");
}

TEST(a_layer_may_cover_only_what_its_clips_key) {
    add_slide("Lean", 1, CHEST, (stance_vec3){1, 0, 0}, (stance_vec3){1, 0, 0});
    add_slide("Wave", 1, ARM, (stance_vec3){2, 0, 0}, (stance_vec3){2, 0, 0});
    add_slide("Straighten", 1, CHEST, (stance_vec3){0}, (stance_vec3){0});
    start_animator(&(stance_animator_desc){
        .no_gaits = true, .layer_count = 1, .layers = &(stance_layer_desc){.keyed_only = true}});
    play("Lean", (stance_action){.no_fade = true});
    play("Wave", (stance_action){.layer = 1, .no_fade = true});
    step(0, 0.1);
    assert_near(local_at(1, CHEST).translation.x, 1, 0);
    assert_near(local_at(1, ARM).translation.x, 2, 0);
    play("Straighten", (stance_action){.layer = 1, .priority = 1, .fade = 0.4});
    step(0, 0.1);
    assert_near(local_at(1, CHEST).translation.x, 0.75, 1e-6);
    assert_near(local_at(1, ARM).translation.x, 1.5, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(a_negative_rate_plays_from_the_end_to_the_start),
        RIG_TEST(a_yoyo_goes_there_and_back_within_its_range),
        RIG_TEST(an_end_before_the_start_plays_backwards_and_nothing_beyond_it_plays),
        RIG_TEST(a_held_clip_moves_again_with_no_second_ending),
        RIG_TEST(a_paused_clip_waits_and_a_seek_skips_markers_and_travel),
        RIG_TEST(loops_match_a_plain_model_at_any_rate),
        RIG_TEST(a_backward_loop_keeps_going_as_it_fades_out),
        RIG_TEST(a_whole_turn_is_delivered_despite_its_fades),
        RIG_TEST(a_warp_lands_at_its_distance_from_a_moving_goal_and_faces_it),
        RIG_TEST(a_faint_clip_fires_no_markers),
        RIG_TEST(blend_points_may_be_ahead_or_at_their_own_pace),
        RIG_TEST(a_layer_may_cover_only_what_its_clips_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
