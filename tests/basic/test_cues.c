#include "scene.h"

#define CLIPS "CLIP Rest LENGTH 1 : CLIP Step LENGTH 0.5 : CLIP Dash LENGTH 0.25\n"

static stance_playing_clip newest_clip(const scene *played, int layer) {
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    int count =
        stance_animator_playing(scene_animator(played), layer, clips, STANCE_MAX_PLAYING_CLIPS);
    assert_true(count > 0);
    return clips[count - 1];
}

static const char *newest_clip_name(const scene *played, int layer) {
    return stance_rig_clip(stance_animator_rig(scene_animator(played)),
                           newest_clip(played, layer).clip)
        .name;
}

static double weight_of(const scene *played, const char *name) {
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    const stance_animator *animator = scene_animator(played);
    int count = stance_animator_playing(animator, 0, clips, STANCE_MAX_PLAYING_CLIPS);
    double weight = 0;
    for (int i = 0; i < count; i++)
        if (clips[i].clip == stance_rig_find_clip(stance_animator_rig(animator), name))
            weight += clips[i].weight;
    return weight;
}

TEST(a_clip_plays_once_holds_or_loops) {
    const char *rules = "\nWHEN MARKER m DO PRINT 1\nWHEN DONE DO PRINT 2";
    const char *start = CLIPS "MARKER m IN Dash AT 0.1\nA: PLAY dash ";
    assert_run(test_format("%s%s", start, rules), 40, "", "0:A 6:'1' 15:'2'");
    assert_run(test_format("%sHOLD%s", start, rules), 40, "", "0:A 6:'1' 15:'2'");
    assert_run(test_format("%sLOOP%s", start, rules), 40, "", "0:A 6:'1' 21:'1' 36:'1'");
    assert_run(test_format("%sFROM 0.15 RATE 0.5%s", start, rules), 40, "", "0:A 12:'2'");
    assert_run(test_format("%sTHEN PLAY Step%s", start, rules), 50, "", "0:A 6:'1' 45:'2'");
}

TEST(a_fade_is_in_seconds_or_ticks) {
    static const struct {
        const char *fade;
        double weight;
    } cases[] = {{"1", 0.1}, {"12 TICKS", 0.5}, {"0", 1}, {"slow * 2", 0.25}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene played;
        scene_start(&played, in_block(test_format(
                                 CLIPS "VAR slow = 0.2\nA: PLAY Rest LOOP\n"
                                       "WHEN AFTER 20 TICKS GOTO B\nB: PLAY Step FADE %s LOOP",
                                 cases[i].fade)));
        scene_run(&played, 26, "");
        assert_near(weight_of(&played, "Step"), cases[i].weight, 1e-4);
        scene_end(&played);
    }
}

TEST(a_gait_reads_its_speed_every_tick) {
    scene played;
    scene_start(&played, in_block(CLIPS "VAR v\nGAITS WALK AT 1 RUN AT 5 MARGIN 0 FADE 0\n"
                                        "A: GAIT Rest, Step, Dash BY v * 2"));
    scene_run(&played, 2, "1 set v 0.4");
    assert_string_equal(newest_clip_name(&played, 0), "Rest");
    scene_run(&played, 3, "2 set v 2");
    assert_string_equal(newest_clip_name(&played, 0), "Step");
    scene_run(&played, 4, "3 set v 2.6");
    assert_near(weight_of(&played, "Dash"), 1, 0);
    scene_end(&played);
}

TEST(a_gait_before_the_first_label_is_for_every_state_and_can_match_the_speed) {
    scene played;
    scene_start(&played, in_block(CLIPS "GAIT Rest, Step MATCH 2 IN STEP BY 1\n"
                                        "A: WHEN AFTER 3 TICKS GOTO B\nB:"));
    scene_run(&played, 12, "");
    assert_string_equal(newest_clip_name(&played, 0), "Step");
    assert_near(newest_clip(&played, 0).time, 0.1, 1e-5);
    scene_end(&played);
}

TEST(a_blend_space_follows_its_values) {
    scene played;
    scene_start(&played, in_block(CLIPS "VAR a = 0.25, b = 0.5\nBLEND Rest IN Mix AT 0, 0\n"
                                        "BLEND Step AT 1, 0 IN mix\nBLEND Dash IN Mix AT 0, 1\n"
                                        "A: PLAY Mix BY a, b FADE 0"));
    scene_run(&played, 200, "");
    assert_near(weight_of(&played, "Step"), 0.25, 1e-5);
    assert_near(weight_of(&played, "Dash"), 0.5, 1e-5);
    scene_run(&played, 201, "200 set a 0");
    assert_near(weight_of(&played, "Rest"), 0.5, 1e-5);
    scene_end(&played);
}

TEST(a_layer_plays_over_the_gait) {
    scene played;
    scene_start(&played, in_block("MODEL \"figure\"\nLAYER Upper FROM \"spine\" EXCEPT Neck, Head\n"
                                  "LAYER flinch ADDITIVE TO REST\n"
                                  "A: GAIT Idle, Walk, Run BY 5\nPLAY Punch ON upper WEIGHT 0.5"));
    scene_run(&played, 20, "");
    assert_string_equal(newest_clip_name(&played, 0), "Run");
    assert_string_equal(newest_clip_name(&played, 1), "Punch");
    stance_animator_desc desc =
        stance_chart_target_defaults(stance_script_chart(played.script, 0)).animator;
    assert_string_equal(desc.layers[0].joints[0], "Spine");
    assert_int_equal(desc.layers[0].except_count, 2);
    assert_true(desc.layers[1].additive && desc.layers[1].reference_is_rest);
    scene_end(&played);
}

static stance_vec3 position_after(const char *body, int ticks) {
    scene played;
    scene_start(&played,
                test_format("%sSTATE Post\nPOSITION 10, 0, 0\nStand:\nENDSTATE", in_block(body)));
    scene_run(&played, ticks, "");
    stance_vec3 position = stance_target_position(played.stage, played.targets[0]);
    scene_end(&played);
    return position;
}

TEST(root_motion_moves_the_target) {
    const char *body =
        "MODEL \"figure\"\nROOT MOTION FROM Root ON X, Z\nA: PLAY Walk_RM LOOP FADE 0";
    assert_near(position_after(body, 120).z, 0, 0);
    assert_near(position_after(test_format("%s\nMOVE BY ROOT MOTION", body), 120).z, 2.8, 0.02);
}

TEST(a_motion_goes_to_a_point_a_target_or_along_a_path) {
    assert_near(position_after("VAR speed = 2\nA: MOVE TO (0, 0, 9) AT speed", 30).z, 1, 1e-4);
    assert_near(position_after("A: MOVE AT SPEED 2 TO (1 + 1) * 2, Y, Z", 600).x, 4, 0);
    assert_near(position_after("A: MOVE TOWARD Post WITHIN 1.5 SPEED 30", 60).x, 8.5, 1e-4);
    assert_near(position_after("VAR h = 1\nA: MOVE ALONG (1, 0, 0), (1, h * 2, 0) SPEED 1", 120).y,
                1, 1e-3);
    assert_run("A: MOVE TO 1, 0, 0 SPEED 6 FACING\nTHEN MOVE TO 1, 0, 1 SPEED 6\n"
               "WHEN DONE DO PRINT X, Z, ROUND(YAW * 100)",
               30, "", "0:A 20:'1 1 157'");
}

static double tweened(const char *tween, int ticks) {
    scene played;
    scene_start(&played, in_block(test_format("VAR v = 1, n = 2\nA: TWEEN v %s", tween)));
    scene_run(&played, ticks, "");
    double value = scene_get(&played, "v");
    scene_end(&played);
    return value;
}

TEST(a_tween_has_a_goal_a_time_and_its_options) {
    assert_near(tweened("TO 5 OVER 1", 15), 2, 1e-5);
    assert_near(tweened("IN 20 TICKS BY n * 2", 20), 5, 0);
    assert_near(tweened("TO 5 FOR 1 DELAY 30 TICKS", 45), 2, 1e-5);
    assert_near(tweened("TO 5 OVER 0.5 YOYO", 45), 3, 1e-5);
    assert_near(tweened("TO 5 OVER 0.5 REPEAT 1", 45), 3, 1e-5);
    assert_near(tweened("TO 5 OVER 0.5 REPEAT 1", 75), 5, 0);
    assert_near(tweened("TO 5 OVER 0.5 REPEAT FOREVER", 75), 3, 1e-5);
    assert_near(tweened("TO 5 OVER 0.5 THEN TWEEN v TO 0 OVER 0.5", 45), 2.5, 1e-5);
    assert_near(position_after("A: TWEEN Y TO 2 OVER 0.5", 60).y, 2, 0);
}

TEST(every_curve_has_its_word) {
    for (stance_curve curve = 0; stance_curve_name(curve); curve++) {
        const char *name = stance_curve_name(curve);
        assert_near(tweened(test_format("TO 2 OVER 1 EASE OUT %s", name), 20),
                    1 + stance_curve_at(curve, STANCE_EASE_OUT, 1.0 / 3), 1e-5);
        assert_near(tweened(test_format("TO 2 EASE %s IN OVER 1", name), 20),
                    1 + stance_curve_at(curve, STANCE_EASE_IN, 1.0 / 3), 1e-5);
        assert_near(tweened(test_format("TO 2 EASE %s IN 1", name), 20),
                    1 + stance_curve_at(curve, STANCE_EASE_IN_OUT, 1.0 / 3), 1e-5);
    }
}

TEST(a_cue_ends_with_its_state_unless_it_is_detached) {
    assert_near(tweened("TO 7 OVER 1\nWHEN AFTER 0.5 GOTO B\nB:", 90), 4, 1e-5);
    assert_near(tweened("TO 7 OVER 1 DETACHED\nWHEN AFTER 0.5 GOTO B\nB:", 90), 7, 0);
}

TEST(cancel_ends_a_cue_where_it_is) {
    assert_near(tweened("TO 7 OVER 1\nWHEN AFTER 0.5 DO CANCEL TWEEN v", 90), 4, 1e-5);
    assert_near(tweened("TO 7 OVER 1\nWHEN AFTER 0.5 DO CANCEL TWEEN n", 90), 7, 0);
    assert_near(position_after("A: MOVE TO 9, 0, 0 AT 2\nWHEN AFTER 0.5 DO CANCEL MOVE", 90).x, 1,
                1e-4);
    assert_run(CLIPS
               "MARKER m IN Dash AT 0.1\nA: PLAY Dash LOOP\nWHEN MARKER m DO PRINT 1 : CANCEL PLAY",
               60, "", "0:A 6:'1'");
}

TEST(place_face_and_remove_act_at_once) {
    assert_near(position_after("A: UPDATE PLACE X + 0.5, 1, 0", 4).x, 2, 0);
    assert_near(position_after("A: FACE TOWARD Post : PLACE AT YAW, 0, 0", 1).x, 1.5708, 1e-4);
    assert_near(position_after("A: FACE 2 : PLACE YAW, 0, 0", 1).x, 2, 0);
    assert_run("A: UPDATE PRINT 1\nEXIT PRINT 2\nWHEN AFTER 1 TICK DO REMOVE", 5, "",
               "0:A 0:'1' 1:'1' 1:'2'");
}

TEST(shapes_collide_and_separate_by_tag) {
    assert_string_equal(
        run_script(
            "STATE Ball\nSHAPE SPHERE 0.5\nRoll: MOVE TO 9, 0, 0 SPEED 6\n"
            "WHEN COLLIDE WITH Spikes DO PRINT OTHER = Trap\nWHEN SEPARATE spikes DO PRINT 2\n"
            "WHEN COLLIDE DO PRINT 3\nENDSTATE\n"
            "STATE Trap\nTAG spikes\nSHAPE BOX 1, 1, 1 PASSIVE\nPOSITION 2.05, 0, "
            "0\nLie:\nENDSTATE\n"
            "STATE Coin\nSHAPE SPHERE 0.5 AT 6.05, 0, 0\nSpin:\nENDSTATE",
            60, ""),
        "0:Roll 0:Lie 0:Spin 11:'1' 31:'2' 51:'3'");
}

TEST(a_script_that_uses_everything_runs_and_rolls_back) {
    scene played;
    static char snapshot[1 << 18];
    scene_start(&played, everything_script);
    scene_run(&played, 50, "");
    size_t size = stance_stage_snapshot_size(played.stage);
    assert_ok(stance_stage_snapshot(played.stage, snapshot, sizeof snapshot));
    scene_run(&played, 300, "100 press pause, 120 release pause");
    uint64_t hash = stance_stage_hash(played.stage);
    assert_contains(played.log, "100:Paused 120:Alive");
    assert_ok(stance_stage_restore(played.stage, snapshot, size));
    scene_run(&played, 300, "100 press pause, 120 release pause");
    assert_int_equal(stance_stage_hash(played.stage), hash);
    scene_end(&played);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clip_plays_once_holds_or_loops),
        cmocka_unit_test(a_fade_is_in_seconds_or_ticks),
        cmocka_unit_test(a_gait_reads_its_speed_every_tick),
        cmocka_unit_test(a_gait_before_the_first_label_is_for_every_state_and_can_match_the_speed),
        cmocka_unit_test(a_blend_space_follows_its_values),
        cmocka_unit_test(a_layer_plays_over_the_gait),
        cmocka_unit_test(root_motion_moves_the_target),
        cmocka_unit_test(a_motion_goes_to_a_point_a_target_or_along_a_path),
        cmocka_unit_test(a_tween_has_a_goal_a_time_and_its_options),
        cmocka_unit_test(every_curve_has_its_word),
        cmocka_unit_test(a_cue_ends_with_its_state_unless_it_is_detached),
        cmocka_unit_test(cancel_ends_a_cue_where_it_is),
        cmocka_unit_test(place_face_and_remove_act_at_once),
        cmocka_unit_test(shapes_collide_and_separate_by_tag),
        cmocka_unit_test(a_script_that_uses_everything_runs_and_rolls_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
