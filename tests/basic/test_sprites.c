/* Sprite clips, and a chart's default fade. */
#include "scene.h"

#include "base/bytes.h"

#include <stance/check.h>
#include <stance/trace.h>

/* Five ticks a frame. */
#define SPRITES                                                                                    \
    "VAR seen = -9\nCLIP Idle FRAMES 0 : CLIP Walk FRAMES 1, 2\n"                                  \
    "CLIP Cut FRAMES 7 TO 5, 9 FPS 12 : MARKER hit IN Cut AT FRAME 2\n"
#define WATCH "UPDATE IF FRAME <> seen THEN seen = FRAME : PRINT seen\n"

static scene played;

static int frame_now(void) {
    return stance_animator_frame(scene_animator(&played), 0);
}

TEST(frames_markers_and_done_come_in_step) {
    assert_run(SPRITES WATCH "A: PLAY Cut\nWHEN MARKER hit DO PRINT \"hit\"\nWHEN DONE GOTO B\nB:",
               40, "", "0:A 0:'7' 5:'6' 10:'hit' 10:'5' 15:'9' 20:B");
}

TEST(a_sprite_loops_runs_backwards_and_serves_as_a_gait) {
    assert_run(SPRITES WATCH "A: PLAY Walk LOOP", 16, "", "0:A 0:'1' 5:'2' 10:'1' 15:'2'");
    assert_run(SPRITES WATCH "A: PLAY Cut RATE -1", 30, "", "0:A 0:'9' 6:'5' 11:'6' 16:'7'");
    assert_run(SPRITES WATCH "VAR v\nA: GAIT Idle, Walk BY v", 16, "9 set v 1",
               "0:A 0:'0' 10:'1' 14:'2'");
}

TEST(a_trimmed_sprite_shows_only_its_own_frames) {
    assert_run(SPRITES "CLIP Part = Cut FROM 1 / 12 TO 3 / 12\n" WATCH "A: PLAY Part HOLD", 40, "",
               "0:A 0:'6' 5:'5'");
}

TEST(a_blend_space_shows_its_heaviest_sprite) {
    assert_run("VAR seen = -9, way\nCLIP L FRAMES 1, 2 : CLIP R FRAMES 11, 12\n"
               "BLEND L IN Go AT 0 : BLEND R IN Go AT 1\n" WATCH "A: PLAY Go BY way",
               12, "6 set way 0.6", "0:A 0:'1' 5:'2' 7:'12' 10:'11'");
}

TEST(a_layer_has_its_own_frame_beside_a_model) {
    assert_run("MODEL \"figure\"\nCLIP Blink FRAMES 3, 4\nLAYER face KEYED\n"
               "A: PLAY Walk : PLAY Blink ON face\nWHEN AFTER 6 TICKS DO PRINT FRAME, FRAME(face)",
               9, "", "0:A 6:'-1 4'");
}

TEST(the_new_words_are_not_reserved) {
    assert_run("VAR frame = 3, default\nA: default = frame + 1 : PRINT default", 1, "",
               "0:A 0:'4'");
}

TEST(a_frame_survives_rollback_a_save_and_a_reload) {
    scene_start(&played, in_block(SPRITES "A: PLAY Cut LOOP"));
    assert_int_equal(frame_now(), 7);
    scene_run(&played, 7, "");
    char snapshot[8192];
    stn_writer save = {0};
    size_t size = stance_stage_snapshot_size(played.stage);
    assert_ok(stance_stage_snapshot(played.stage, snapshot, sizeof snapshot));
    assert_ok(stance_stage_save(played.stage, stn_writer_sink(&save), NULL));
    scene_run(&played, 17, "");
    assert_int_equal(frame_now(), 9);
    assert_ok(stance_stage_restore(played.stage, snapshot, size));
    assert_int_equal(frame_now(), 6);
    scene_run(&played, 17, "");
    assert_ok(stance_stage_load(played.stage, save.bytes, save.size));
    assert_int_equal(frame_now(), 6);

    const char *text = in_block("CLIP Cut FRAMES 20 TO 23\nA: PLAY Cut LOOP");
    stance_script *edited = stance_script_load(text, strlen(text), NULL);
    assert_ok(stance_stage_reload(played.stage, stance_script_chart(played.script, 0),
                                  stance_script_chart(edited, 0)));
    assert_int_equal(frame_now(), 21);
    scene_end(&played);
    stance_script_destroy(edited);
    stn_writer_release(&save);
}

TEST(random_sprites_agree_with_counting_ticks) {
    uint64_t seed = 19;
    for (int round = 0; round < 200; round++) {
        int frames[16], count = 1 + (int)test_random_below(&seed, 16);
        int rate = 1 + (int)test_random_below(&seed, 90);
        for (int i = 0; i < count; i++)
            frames[i] = (int)test_random_below(&seed, 500);
        stance_rig *rig = stance_rig_create(&(stance_rig_desc){0});
        assert_ok(stance_rig_add_sprite(rig, &(stance_sprite_desc){"A", count, frames, rate}));
        stance_animator *animator =
            stance_animator_create(rig, &(stance_animator_desc){.no_gaits = true});
        assert_int_equal(stance_animator_frame(animator, 0), STANCE_NO_FRAME);
        assert_ok(stance_animator_play(animator, "A", &(stance_action){.mode = STANCE_PLAY_LOOP}));
        for (int tick = 0; tick < 600; tick++) {
            assert_int_equal(stance_animator_frame(animator, 0), frames[tick * rate / 60 % count]);
            assert_ok(stance_animator_update(animator, 0, 1.0 / 60));
        }
        stance_animator_destroy(animator);
        stance_rig_destroy(rig);
    }
}

TEST(a_bad_sprite_is_named_once) {
    assert_errors("CLIP A FRAMES 1 TO 4096\nS: PLAY A", "");
    assert_errors("CLIP A FRAMES 0 TO 4096\nS: PLAY A",
                  "2:6: a sprite clip has at most 4096 frames");
    assert_errors("CLIP A FRAMES 1, 2.5\nS: PLAY A",
                  "2:18: a frame is a whole number from 0 to 16777216");
    assert_errors("CLIP A FRAMES 1 FPS 2000\nS: PLAY A",
                  "2:6: sprite clip \"A\" must have from 0.001 to 1000 frames a second");
}

static bool trace_names_a_sprite(const char *body) {
    const char *path = test_scratch_path("sprite.trace");
    scene_start(&played, in_block(body));
    assert_non_null(stance_trace_stage(played.stage, &(stance_trace_desc){.path = path}));
    scene_run(&played, 2, "");
    scene_end(&played);
    size_t size;
    const char *bytes = test_read_file(path, &size);
    for (size_t at = 0; at < size; at++)
        if (strncmp(bytes + at, "Sprite", strlen("Sprite")) == 0)
            return true;
    return false;
}

TEST(a_trace_has_a_lane_for_the_frame) {
    assert_true(trace_names_a_sprite("CLIP A FRAMES 1\nS: PLAY A"));
    assert_false(trace_names_a_sprite("CLIP A LENGTH 1\nS: PLAY A"));
}

static size_t findings_of(const char *body) {
    scene_start(&played, in_block(body));
    stance_check_summary summary;
    assert_ok(stance_chart_check(stance_script_chart(played.script, 0), NULL, &summary));
    scene_end(&played);
    return summary.findings;
}

TEST(the_checker_knows_which_frames_there_are) {
    assert_int_equal(findings_of(SPRITES "A: PLAY Cut\nWHEN FRAME = 9 DO seen = 1"), 0);
    assert_int_equal(findings_of(SPRITES "A: PLAY Cut\nWHEN FRAME = 10 DO seen = 1"), 1);
    assert_int_equal(findings_of(SPRITES "A: PLAY Walk\nWHEN MARKER hit DO seen = 1"), 1);
}

static double newest_weight(void) {
    stance_playing_clip clips[STANCE_MAX_PLAYING_CLIPS];
    int count =
        stance_animator_playing(scene_animator(&played), 0, clips, STANCE_MAX_PLAYING_CLIPS);
    return clips[count - 1].weight;
}

/* The weight of the new clip six ticks into a change from a gait. */
static double weight_after(const char *declaration, const char *state, const stance_play *by_hand) {
    scene_start(&played, in_block(test_format("%s\n" SPRITES "A: GAIT Idle, Idle\n"
                                              "WHEN EVENT go GOTO B\nB: %s",
                                              declaration, state)));
    scene_run(&played, 30, "");
    if (by_hand)
        assert_ok(stance_target_play(played.stage, played.targets[0], by_hand));
    scene_run(&played, 36, by_hand ? "" : "30 send go");
    double weight = newest_weight();
    scene_end(&played);
    return weight;
}

TEST(the_default_fade_is_for_whatever_gives_none) {
    assert_near(weight_after("", "PLAY Cut", NULL), 0.1 / 0.15, 1e-5);
    assert_near(weight_after("DEFAULT FADE 0.5", "PLAY Cut", NULL), 0.2, 1e-5);
    assert_near(weight_after("DEFAULT FADE 0", "PLAY Cut", NULL), 1, 0);
    assert_near(weight_after("DEFAULT FADE 0", "PLAY Cut FADE 0.15", NULL), 0.1 / 0.15, 1e-5);
    assert_near(weight_after("DEFAULT FADE 0.5", "GAIT Walk, Walk", NULL), 0.2, 1e-5);
    assert_near(weight_after("DEFAULT FADE 0.5 : GAITS FADE 1", "GAIT Walk, Walk", NULL), 0.1,
                1e-5);
    assert_near(weight_after("DEFAULT FADE 0.5", "", &(stance_play){.clip = "Cut"}), 0.2, 1e-5);
}

TEST(the_default_fade_reaches_cues_that_were_added_before_it) {
    scene_start(&played, in_block(SPRITES "A:"));
    stance_target_defaults defaults =
        stance_chart_target_defaults(stance_script_chart(played.script, 0));
    stance_chart *chart = stance_chart_create(NULL);
    assert_ok(stance_chart_add_state(chart, &(stance_state_desc){.name = "A"}));
    assert_ok(stance_chart_add_play(chart, "A", &(stance_play){.clip = "Cut"}));
    defaults.fade = 0.5;
    defaults.animator.gaits = (stance_gaits){.idle = "Idle", .walk = "Walk"};
    assert_ok(stance_chart_set_target_defaults(chart, &defaults));
    played.targets[0] = stance_stage_spawn(played.stage, chart, NULL);
    scene_run(&played, 6, "");
    assert_near(newest_weight(), 0.2, 1e-5);
    assert_ok(stance_stage_remove(played.stage, played.targets[0]));
    scene_end(&played);
    stance_chart_destroy(chart);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_markers_and_done_come_in_step),
        cmocka_unit_test(a_sprite_loops_runs_backwards_and_serves_as_a_gait),
        cmocka_unit_test(a_trimmed_sprite_shows_only_its_own_frames),
        cmocka_unit_test(a_blend_space_shows_its_heaviest_sprite),
        cmocka_unit_test(a_layer_has_its_own_frame_beside_a_model),
        cmocka_unit_test(the_new_words_are_not_reserved),
        cmocka_unit_test(a_frame_survives_rollback_a_save_and_a_reload),
        cmocka_unit_test(random_sprites_agree_with_counting_ticks),
        cmocka_unit_test(a_bad_sprite_is_named_once),
        cmocka_unit_test(a_trace_has_a_lane_for_the_frame),
        cmocka_unit_test(the_checker_knows_which_frames_there_are),
        cmocka_unit_test(the_default_fade_is_for_whatever_gives_none),
        cmocka_unit_test(the_default_fade_reaches_cues_that_were_added_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
