#include "fixture.h"

static void add_still(const char *name, float length, float x) {
    add_slide(name, length, HIPS, (stance_vec3){x, 1, 0}, (stance_vec3){x, 1, 0});
}

static void start_door(void) {
    start_animator(&(stance_animator_desc){.no_gaits = true});
}

static void add_space(const char *name, int count, const stance_blend_point *points) {
    assert_ok(stance_rig_add_blend_space(rig, &(stance_blend_space_desc){name, count, points}));
}

static void blend(double x, double y, double seconds) {
    assert_ok(stance_animator_set_blend(animator, 0, x, y));
    step(0, seconds);
}

TEST(an_interrupted_fade_continues_from_the_pose_on_screen) {
    add_turn("A", 1, HIPS, 0, 2);
    add_turn("B", 0.5F, HIPS, -1, 1);
    add_slide("C", 2, HIPS, (stance_vec3){1, 2, 3}, (stance_vec3){0});
    add_space("D", 3, (const stance_blend_point[]){{"A", 0, 0}, {"B", 1, 0}, {"C", 0, 1}});
    start_door();
    blend(0.2, 0.3, 0);
    const char *const order[] = {"A", "D", "C", "B", "A"};
    for (int i = 0; i < 5; i++) {
        stance_transform before = local_at(1, HIPS);
        play(order[i], (stance_action){.priority = i, .fade = 0.5});
        step(0, 0);
        stance_transform after = local_at(1, HIPS);
        assert_near(yaw_of(after.rotation), yaw_of(before.rotation), 1e-6);
        assert_near(after.translation.z, before.translation.z, 1e-6);
        step(0, 0.2);
        assert_true(fabs(yaw_of(local_at(1, HIPS).rotation) - yaw_of(before.rotation)) > 1e-3);
    }
}

TEST(weights_sum_to_one_through_a_thousand_switches) {
    add_boxer_clips();
    start_animator(NULL);
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    for (int tick = 0; tick < 1000; tick++) {
        step(tick % 3 * 2, TICK);
        int count = stance_animator_playing(animator, 0, clips, STANCE_MAX_PLAYING_CLIPS);
        assert_int_equal(count, tick < 8 ? tick + 1 : 8);
        double sum = 0;
        for (int i = 0; i < count; i++)
            sum += clips[i].weight;
        assert_near(sum, 1, 1e-12);
    }
    for (int tick = 0; tick < 8; tick++)
        step(0, TICK);
    assert_string_equal(playing(), "Idle@0.15*1");
}

TEST(past_eight_playbacks_the_lightest_is_dropped) {
    start_door();
    for (int i = 0; i < 8; i++) {
        assert_ok(stance_animator_play_id(animator, add_timed_clip((char[]){(char)('a' + i), 0}, 9),
                                          &(stance_action){.priority = i, .fade = 1}));
        step(0, i == 3 ? 0.001 : 0.2);
    }
    assert_null(strchr(playing(), 'd'));
    assert_contains(playing(), " a@");
}

TEST(rotations_take_the_short_way_whatever_their_sign) {
    add_turn("Idle", 1, HIPS, 0.2, 0.2);
    add_turn("Walk", 1, HIPS, 0.6 + 4 * QUARTER_TURN, 0.6 + 4 * QUARTER_TURN);
    add_turn("Flip", 1, HIPS, 0.2, 0.6 + 4 * QUARTER_TURN);
    start_animator(NULL);
    step(1, 0.075);
    assert_near(yaw_of(local_at(1, HIPS).rotation), 0.4, 1e-5);
    play("Flip", (stance_action){.no_fade = true});
    step(0, 0.25);
    assert_near(yaw_of(local_at(1, HIPS).rotation), 0.3, 1e-4);
}

TEST(a_line_of_clips_is_mixed_in_phase) {
    add_still("Slow", 2, 0);
    add_still("Mid", 1, 10);
    add_still("Fast", 0.5F, 20);
    add_space("Move", 3,
              (const stance_blend_point[]){{"Fast", 5, 0}, {"Slow", 0, 0}, {"Mid", 1, 0}});
    assert_int_equal(stance_rig_clip(rig, 4).blend_parameters, 1);
    start_animator(&(stance_animator_desc){.gaits = {.idle = "Move", .walk = "Move"}});
    blend(0.5, 0, 0.375);
    assert_string_equal(playing(), "Slow@0.5*0.5 Mid@0.25*0.5");
    assert_near(local_at(1, HIPS).translation.x, 5, 1e-5);
    blend(4, 7, 0);
    assert_string_equal(playing(), "Fast@0.125*0.75 Mid@0.25*0.25");
    blend(1e300, 0, 0);
    assert_string_equal(playing(), "Fast@0.125*1");
    blend(-3, 0, 0);
    assert_string_equal(playing(), "Slow@0.5*1");
}

TEST(the_heaviest_clip_of_a_blend_fires_the_markers) {
    add_boxer_clips();
    add_marker("Walk", "step", 0.35);
    add_marker("Run", "stride", 0.2);
    add_space("Move", 2, (const stance_blend_point[]){{"Walk", 0, 0}, {"Run", 1, 0}});
    assert_status(stance_rig_add_marker(rig, "Move", &(stance_marker_desc){.name = "m"}),
                  STANCE_UNSUPPORTED);
    start_animator(NULL);
    play("Move", (stance_action){0});
    blend(1 / 3.0, 0, 0.6);
    assert_string_equal(events(), "Walk#1:step Move#1.finished");
    play("Move", (stance_action){.mode = STANCE_PLAY_LOOP});
    blend(2 / 3.0, 0, 1);
    assert_string_equal(events(), "Run#2:stride Run#2:stride");
}

/* Each clip puts the hips at its own point, so the mix must land on the parameters. */
static void check_plane(int round, int count, stance_blend_point *points, uint64_t *seed) {
    char names[STANCE_MAX_BLEND_POINTS + 1][32];
    for (int i = 0; i <= count; i++)
        sprintf(names[i], "%d.%d", round, i);
    for (int i = 0; i < count; i++) {
        stance_vec3 at = {points[i].x, 1, points[i].y};
        add_slide(points[i].clip = names[i], 1, HIPS, at, at);
    }
    add_space(names[count], count, points);
    start_animator(&(stance_animator_desc){.gaits = {.idle = names[count], .walk = names[count]}});
    for (int probe = 0; probe < 100; probe++) {
        double x = 0, y = 0, left = 1;
        for (int corner = 0; corner < 3; corner++) {
            double share = corner == 2 ? left : test_random_between(seed, 0, left);
            stance_blend_point point = points[test_random_below(seed, (uint32_t)count)];
            x += share * point.x;
            y += share * point.y;
            left -= share;
        }
        blend(x, y, 0);
        assert_near(local_at(1, HIPS).translation.x, x, 1e-4);
        assert_near(local_at(1, HIPS).translation.z, y, 1e-4);
    }
}

TEST(a_plane_of_clips_reproduces_its_parameters) {
    uint64_t seed = 3;
    for (int round = 0; round < 40; round++) {
        stance_blend_point points[STANCE_MAX_BLEND_POINTS];
        int count = round < 2 ? STANCE_MAX_BLEND_POINTS : 1 + (int)test_random_below(&seed, 12);
        for (int i = 0; i < count; i++) {
            int row = i / 3;
            points[i].x =
                round % 2 ? (float)(i % 3) * 0.1F : (float)test_random_between(&seed, -3, 3);
            points[i].y = round % 2 ? (float)row * 0.7F : (float)test_random_between(&seed, -3, 3);
        }
        check_plane(round, count, points, &seed);
    }
}

TEST(outside_a_plane_the_nearest_edge_is_used) {
    add_boxer_clips();
    add_space("S", 3, (const stance_blend_point[]){{"Idle", 0, 0}, {"Walk", 1, 0}, {"Run", 0, 1}});
    start_animator(&(stance_animator_desc){.gaits = {.idle = "S", .walk = "S"}});
    blend(3, 3, 0);
    assert_string_equal(playing(), "Walk@0*0.5 Run@0*0.5");
}

TEST(however_far_outside_a_plane_its_nearest_corner_has_all_the_weight) {
    add_boxer_clips();
    add_space("S", 3, (const stance_blend_point[]){{"Idle", 0, 0}, {"Walk", 1, 0}, {"Run", 0, 1}});
    start_animator(&(stance_animator_desc){.gaits = {.idle = "S", .walk = "S"}});
    for (int power = 1; power <= 37; power++) {
        double far = pow(10, power);
        blend(3 * far, far, 0);
        assert_string_equal(playing(), "Walk@0*1");
        blend(far, 3 * far, 0);
        assert_string_equal(playing(), "Run@0*1");
        blend(-far, -3 * far, 0);
        assert_string_equal(playing(), "Idle@0*1");
    }
}

TEST(bad_blend_spaces_are_refused) {
    add_boxer_clips();
    stance_blend_point points[STANCE_MAX_BLEND_POINTS + 1] = {{"Walk", 1, 0}, {"Run", 1, 0}};
    stance_blend_space_desc space = {"S", 2, points};
    assert_status(stance_rig_add_blend_space(rig, &space), STANCE_CONFLICT);
    points[1] = (stance_blend_point){"Rn", 2, 0};
    assert_status(stance_rig_add_blend_space(rig, &space), STANCE_UNKNOWN_CLIP);
    points[1].x = NAN;
    assert_fault(stance_rig_add_blend_space(rig, &space), STANCE_BAD_ARGUMENT);
    space.point_count = STANCE_MAX_BLEND_POINTS + 1;
    assert_status(stance_rig_add_blend_space(rig, &space), STANCE_TOO_LARGE);
    add_space("S", 1, points);
    points[0].clip = "S";
    assert_status(stance_rig_add_blend_space(rig, &(stance_blend_space_desc){"T", 1, points}),
                  STANCE_UNSUPPORTED);
    assert_int_equal(stance_rig_clip_count(rig), 5);
}

TEST(a_fraction_lies_between_two_ticks) {
    add_slide("Idle", 1, HIPS, (stance_vec3){0}, (stance_vec3){10, 0, 0});
    add_still("Walk", 1, 20);
    start_animator(NULL);
    step(0, 0.9);
    step(0, 0.2);
    assert_near(local_at(0.25, HIPS).translation.x, 9.5, 1e-5);
    assert_near(local_at(0.75, HIPS).translation.x, 0.5, 1e-5);
    step(1, 0.3);
    assert_near(local_at(0.25, HIPS).translation.x, (1.75 + 20) / 2, 1e-5);
}

TEST(fraction_zero_is_the_pose_of_the_tick_before) {
    add_slide("Idle", 1.013F, HIPS, (stance_vec3){0}, (stance_vec3){1, 0, 0});
    add_slide("Walk", 0.713F, HIPS, (stance_vec3){2, 0, 0}, (stance_vec3){3, 0, 0});
    add_slide("Jab", 0.413F, HIPS, (stance_vec3){5, 0, 0}, (stance_vec3){4, 0, 0});
    add_space("Run", 2, (const stance_blend_point[]){{"Walk", 0, 0}, {"Jab", 1, 0}});
    start_animator(&(stance_animator_desc){.gaits.share_phase = true});
    uint64_t seed = 8;
    double speed = 0;
    for (int tick = 0; tick < 3000; tick++) {
        float before = local_at(1, HIPS).translation.x;
        uint32_t choice = tick % 4 ? 9 : test_random_below(&seed, 9);
        if (choice < 3)
            speed = choice * 2;
        else if (choice < 5)
            stance_animator_play(animator, "Jab", &(stance_action){.mode = choice - 3});
        else if (choice == 5)
            assert_ok(stance_animator_cancel(animator, NULL));
        assert_ok(stance_animator_set_blend(animator, 0, test_random_between(&seed, 0, 1), 0));
        step(speed, 1.0 / 30);
        assert_near(local_at(0, HIPS).translation.x, before, 1e-4);
        events();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RIG_TEST(an_interrupted_fade_continues_from_the_pose_on_screen),
        RIG_TEST(weights_sum_to_one_through_a_thousand_switches),
        RIG_TEST(past_eight_playbacks_the_lightest_is_dropped),
        RIG_TEST(rotations_take_the_short_way_whatever_their_sign),
        RIG_TEST(a_line_of_clips_is_mixed_in_phase),
        RIG_TEST(the_heaviest_clip_of_a_blend_fires_the_markers),
        RIG_TEST(a_plane_of_clips_reproduces_its_parameters),
        RIG_TEST(outside_a_plane_the_nearest_edge_is_used),
        RIG_TEST(however_far_outside_a_plane_its_nearest_corner_has_all_the_weight),
        RIG_TEST(bad_blend_spaces_are_refused),
        RIG_TEST(a_fraction_lies_between_two_ticks),
        RIG_TEST(fraction_zero_is_the_pose_of_the_tick_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
