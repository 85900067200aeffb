/* Steering playback and changing the pose, from a script and by hand, through saves and rollback.
 */
#include "scene.h"

#include <math.h>
#include <stance/posing.h>
#include <stdlib.h>

#define FIGURE "MODEL \"figure\"\n"
#define WALKER "\nSTATE Foe\nPOSITION 1, 0, 3\nW: MOVE TO -9, 0, 5 SPEED 1.5\nENDSTATE"
#define DOOR                                                                                       \
    "CLIP Open LENGTH 1 : MARKER a IN Open AT 0.25 : MARKER b IN Open AT 0.75\n"                   \
    "WHEN MARKER a DO PRINT \"a\"\nWHEN MARKER b DO PRINT \"b\"\n"

static scene played;

static double newest_weight(void) {
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    int count =
        stance_animator_playing(scene_animator(&played), 0, clips, STANCE_MAX_PLAYING_CLIPS);
    return clips[count - 1].weight;
}

static stance_matrix joint_now(const char *name) {
    stance_matrix world;
    assert_ok(stance_target_joint(played.stage, played.targets[0], name, 1, &world));
    return world;
}

TEST(rates_ranges_and_yoyos_fire_their_markers_and_end) {
    assert_run(DOOR "A: PLAY Open RATE -1\nWHEN DONE DO PRINT PHASE", 70, "",
               "0:A 15:'b' 45:'a' 60:'0'");
    assert_run(DOOR "A: PLAY Open TO 0.5 YOYO\nWHEN DONE DO PRINT PHASE", 70, "",
               "0:A 15:'a' 45:'a' 60:'0'");
    assert_run(DOOR "A: PLAY Open FROM 0.5 TO 0\nWHEN DONE DO PRINT PHASE", 70, "",
               "0:A 15:'a' 30:'0'");
    assert_run(DOOR "A: PLAY Open RATE 0\nWHEN EVENT go DO SEEK 0.5 : PRINT PHASE", 70, "9 send go",
               "0:A 9:'0.5'");
    assert_run(DOOR "VAR v = 1\nA: PLAY Open HOLD RATE v EACH TICK\nWHEN DONE DO v = -2", 99, "",
               "0:A 15:'a' 45:'b' 68:'b' 83:'a'");
}

TEST(a_rate_out_of_range_is_reported_once_and_the_clip_goes_on) {
    scene_start(&played, in_block(DOOR "VAR v = 1\nA: PLAY Open RATE v EACH TICK"));
    scene_run(&played, 50, "5 set v 1e9");
    assert_string_equal(played.log, "0:A 15:'a' 45:'b'");
    assert_int_equal(played.faults.count, 1);
    played.faults.count = 0;
    scene_end(&played);
}

TEST(a_fade_out_and_a_rules_fade_take_the_place_of_the_clips_own) {
    static const struct {
        const char *play, *change, *next;
    } ways[] = {{"FADE 0.03 FADE OUT 0.4", "GOTO B", "GAIT Idle, Walk"},
                {"FADE 0.03 OUT 0.4", "GOTO B", "GAIT Idle, Walk"},
                {"FADE 0.03", "GOTO B FADE 0.4", "GAIT Idle, Walk"},
                {"FADE 0.03", "GOTO B FADE 24 TICKS", "PLAY Hit FADE 0"},
                {"DETACHED", "DO IF TRUE THEN GOTO B FADE 0.4", "PLAY Hit"}};
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        scene_start(&played,
                    in_block(test_format(FIGURE "A: PLAY Punch %s\nWHEN AFTER 0.5 %s\nB: %s",
                                         ways[i].play, ways[i].change, ways[i].next)));
        scene_run(&played, 36, "");
        assert_near(newest_weight(), 0.25, 1e-5);
        scene_end(&played);
    }
}

TEST(a_rule_may_hear_one_layers_marker) {
    assert_run(FIGURE "LAYER upper FROM Spine\nA: PLAY Punch : PLAY Punch ON upper RATE 0.5\n"
                      "WHEN MARKER hit ON upper DO PRINT PHASE(upper)\n"
                      "WHEN MARKER hit ON BASE DO PRINT \"base\"",
               40, "", "0:A 15:'base' 30:'0.25'");
}

TEST(a_warped_lunge_lands_at_its_distance_from_a_walking_target) {
    scene_start(
        &played,
        test_format(
            "%s" WALKER,
            in_block(FIGURE
                     "VAR gap\nROOT MOTION FROM Root\nMARKER hit IN Run_RM AT 0.5\n"
                     "A: PLAY Run_RM\nMOVE BY ROOT MOTION TO Foe WITHIN 0.8 BY MARKER \"hit\"\n"
                     "WHEN MARKER hit DO gap = DISTANCE(Foe)")));
    scene_run(&played, 40, "");
    assert_near(scene_get(&played, "gap"), 0.8, 1e-4);
    scene_end(&played);
}

TEST(a_lunge_whose_target_goes_says_so_once_and_goes_on) {
    scene_start(
        &played,
        test_format(
            "%s" WALKER,
            in_block(FIGURE
                     "VAR losses, finished\nROOT MOTION FROM Root\n"
                     "A: PLAY Run_RM LOOP\nMOVE BY ROOT MOTION TO Foe WITHIN 0.8\n"
                     "WHEN AFTER 5 TICKS DO REMOVE Foe\nWHEN LOST AND OTHER = Foe DO losses += 1\n"
                     "WHEN DONE DO finished = 1")));
    scene_run(&played, 10, "");
    float z = stance_target_position(played.stage, played.targets[0]).z;
    scene_run(&played, 30, "");
    assert_near(scene_get(&played, "losses"), 1, 0);
    assert_near(scene_get(&played, "finished"), 0, 0);
    assert_true(stance_target_position(played.stage, played.targets[0]).z > z + 0.5);
    scene_end(&played);
}

TEST(a_walker_reaches_and_looks_at_a_moving_target_exactly) {
    scene_start(&played, test_format("%s\nSTATE Ball\nPOSITION 0, 1.4, 0.4\n"
                                     "B: MOVE TO -0.3, 1.6, 2.3 SPEED 1\nENDSTATE",
                                     in_block(FIGURE "VAR hy\nGAIT Idle, Walk\n"
                                                     "A: MOVE TO 0, 0, 9 SPEED 1\nLOOK AT Ball\n"
                                                     "REACH RightHand TO Ball OFFSET 0, -0.1, 0\n"
                                                     "UPDATE hy = JOINTY(\"RightHand\")")));
    for (int tick = 20; tick < 100; tick++) {
        scene_run(&played, tick, "");
        stance_vec3 ball = stance_target_position(played.stage, played.targets[1]);
        stance_matrix hand = joint_now("RightHand"), head = joint_now("Head");
        assert_near(hypotf(hand.m[0][3] - ball.x, hand.m[2][3] - ball.z), 0, 1e-4);
        assert_near(hand.m[1][3], ball.y - 0.1, 1e-4);
        assert_near(scene_get(&played, "hy"), ball.y - 0.1, 3e-3);
        assert_near(atan2f(head.m[0][2], head.m[2][2]),
                    atan2f(ball.x - head.m[0][3], ball.z - head.m[2][3]), 1e-3);
    }
    assert_ok(stance_stage_remove(played.stage, played.targets[1]));
    scene_run(&played, 120, "");
    assert_int_equal(stance_animator_goals(scene_animator(&played), NULL, 0), 0);
    scene_end(&played);
}

TEST(a_look_glides_from_one_state_to_the_next_and_back) {
    scene_start(&played, in_block(FIGURE "LOOK AT 3, 1.6, 3\nA: WHEN AFTER 0.5 GOTO B\n"
                                         "B: LOOK AT -3, 1.6, 3\nWHEN AFTER 0.5 GOTO A"));
    double last = 0;
    for (int tick = 1; tick < 90; tick++) {
        scene_run(&played, tick, "");
        double side = joint_now("Head").m[0][2];
        assert_near(side, last, 0.15);
        if (tick % 30 == 29)
            assert_near(side, tick == 59 ? -0.707 : 0.707, 0.02);
        last = side;
    }
    scene_end(&played);
}

static bool find_ramp(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    (void)character, (void)data;
    hit->height = foot.x > 5 ? 0.2F : 0;
    return true;
}

static double left_foot_rise(void) {
    stance_matrix level[32], planted[32];
    stance_pose pose = {.model = level};
    assert_ok(stance_stage_sample(played.stage, played.targets, 1, 1, &pose));
    pose = (stance_pose){.model = planted, .ground = &(stance_ground){.find = find_ramp}};
    assert_ok(stance_stage_sample(played.stage, played.targets, 1, 1, &pose));
    int foot = stance_rig_find_joint(stance_animator_rig(scene_animator(&played)), "LeftFoot");
    return planted[foot].m[1][3] - level[foot].m[1][3];
}

TEST(a_state_may_lift_the_feet_that_its_block_plants) {
    scene_start(&played, in_block(FIGURE "POSITION 5, 0, 0\nPLANT FEET\nA: WHEN AFTER 0.5 GOTO B\n"
                                         "B: PLANT FEET WEIGHT 0\nWHEN AFTER 0.5 GOTO A"));
    for (int tick = 29; tick < 90; tick += 30) {
        scene_run(&played, tick, "");
        assert_near(left_foot_rise(), tick == 59 ? 0 : 0.2, 1e-4);
    }
    scene_end(&played);
}

static const char busy_script[] =
    "STATE Hero\n" FIGURE
    "VAR v = 1\nROOT MOTION FROM Root\nLAYER upper FROM Spine KEYED MARKERS FROM WEIGHT 0.2\n"
    "BLEND Idle IN Go AT 0 OWN PACE : BLEND Walk_RM IN Go AT 1 PHASE 0.5\nGAITS INERTIAL\n"
    "GAIT Idle, Walk BY RND * 0.4\nPLANT FEET \"LeftFoot\", \"RightFoot\" STEP 0.3\n"
    "UPDATE v = SIN(TIME * 9) + JOINTZ(LeftHand) / 9\n"
    "A: PLAY Go BY ABS(v) RATE v EACH TICK\nLOOK AT Foe WITH Head CHAIN 2 LIMIT 1, 0.5\n"
    "WHEN AFTER 0.3 GOTO B FADE 0.3 INERTIAL\n"
    "B: PLAY Run_RM WHOLE TRAVEL TO 0.3 YOYO FADE OUT 0.2\nMOVE BY ROOT MOTION TO Foe WITHIN 1 BY "
    "MARKER footstep\n"
    "REACH LeftHand TO X, 1, Z + v POLE 0, -1, 0 SOFTNESS 0.1 WEIGHT v\nWHEN DONE GOTO C INERTIAL\n"
    "C: PLAY Punch ON upper INERTIAL\nWHEN PHASE(upper) > 0.2 DO CANCEL PLANT FEET GOTO "
    "A\nENDSTATE" WALKER;

static void steer_by_hand(scene *own, int tick) {
    stance_target hero = own->targets[0];
    stance_look look = {.point = {1, 1, 1}, .joint = "Neck"};
    stance_reach reach = {.joint = "RightHand", .pole = {1, -0.0F, 0}};
    if (tick % 40 == 7)
        assert_ok(stance_target_ik(own->stage, hero, &(stance_ik){.reach = &reach}));
    if (tick % 40 == 5)
        assert_ok(stance_target_ik(own->stage, hero, &(stance_ik){.look = &look}));
    if (tick % 40 == 9)
        assert_ok(stance_target_seek(own->stage, hero, NULL, 0.1));
    if (tick % 40 == 30)
        assert_ok(stance_target_set_fade(own->stage, hero, 0.3, true));
    if (tick % 40 == 35)
        assert_ok(stance_target_set_rate(own->stage, hero, "upper", 3));
}

TEST(all_of_it_survives_a_save_a_snapshot_and_a_reload_on_any_tick) {
    static scene twin;
    const char *path = test_scratch_text("posing.save", "");
    scene_start(&played, busy_script);
    for (int tick = 0; tick < 160; tick++) {
        steer_by_hand(&played, tick);
        scene_start(&twin, busy_script);
        assert_ok(stance_stage_save_file(played.stage, path, NULL));
        assert_ok(stance_stage_load_file(twin.stage, path));
        if (tick % 2) {
            stance_script_desc desc = scene_desc(&twin);
            stance_script *again = stance_script_load(busy_script, sizeof busy_script - 1, &desc);
            assert_ok(stance_script_reload(twin.script, again, twin.stage));
            stance_script_destroy(twin.script);
            twin.script = again;
        }
        size_t size = stance_stage_snapshot_size(played.stage);
        void *snapshot = malloc(size);
        assert_ok(stance_stage_snapshot(played.stage, snapshot, size));
        scene_run(&played, tick + 9, "");
        scene_run(&twin, tick + 9, "");
        assert_int_equal(stance_stage_hash(played.stage), stance_stage_hash(twin.stage));
        assert_ok(stance_stage_restore(played.stage, snapshot, size));
        scene_run(&played, tick + 9, "");
        assert_int_equal(stance_stage_hash(played.stage), stance_stage_hash(twin.stage));
        assert_ok(stance_stage_restore(played.stage, snapshot, size));
        scene_run(&played, tick + 1, "");
        free(snapshot);
        scene_end(&twin);
    }
    assert_contains(played.log, ":C");
    scene_end(&played);
}

TEST(mistakes_are_found_at_load) {
    assert_contains(messages_of(in_block(FIGURE "A: REACH RightHnad TO 0, 0, 0")), "RightHand");
    assert_contains(messages_of(in_block(FIGURE "A: REACH Hips TO 0, 0, 0")),
                    "not the end of a limb");
    assert_contains(messages_of(in_block(FIGURE "A: PRINT JOINTX(\"Hed\")")), "Head");
    assert_contains(messages_of(in_block(FIGURE "A: LOOK AT 0, 0, 1 LIMIT 60")), "in radians");
    assert_contains(messages_of(in_block("A: LOOK AT 0, 0, 1")), "needs a MODEL");
    assert_contains(messages_of(in_block(FIGURE "A: PLAY Hit FADE 1 FADE 2")), "twice");
}

TEST(the_new_words_are_not_reserved) {
    assert_run(
        "VAR phase = 1, look, seek, out = 2, inertial, fade = 3\nCLIP c LENGTH 1\n"
        "A: look = phase + out : seek = fade : PLAY c FADE out RATE phase : PRINT look, seek",
        1, "", "0:A 0:'3 3'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_ranges_and_yoyos_fire_their_markers_and_end),
        cmocka_unit_test(a_rate_out_of_range_is_reported_once_and_the_clip_goes_on),
        cmocka_unit_test(a_fade_out_and_a_rules_fade_take_the_place_of_the_clips_own),
        cmocka_unit_test(a_rule_may_hear_one_layers_marker),
        cmocka_unit_test(a_warped_lunge_lands_at_its_distance_from_a_walking_target),
        cmocka_unit_test(a_lunge_whose_target_goes_says_so_once_and_goes_on),
        cmocka_unit_test(a_walker_reaches_and_looks_at_a_moving_target_exactly),
        cmocka_unit_test(a_look_glides_from_one_state_to_the_next_and_back),
        cmocka_unit_test(a_state_may_lift_the_feet_that_its_block_plants),
        cmocka_unit_test(all_of_it_survives_a_save_a_snapshot_and_a_reload_on_any_tick),
        cmocka_unit_test(mistakes_are_found_at_load),
        cmocka_unit_test(the_new_words_are_not_reserved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
