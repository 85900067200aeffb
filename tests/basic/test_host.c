#include "scene.h"

static stance_script *load_text(const char *text, stance_script_desc desc) {
    stance_script *script = stance_script_load(text, strlen(text), &desc);
    if (!script)
        fail_msg("%s", stance_last_error());
    return script;
}

static int marker_count(const stance_script *script, size_t block, const char *clip) {
    const stance_rig *rig = stance_chart_target_defaults(stance_script_chart(script, block)).rig;
    return stance_rig_clip(rig, stance_rig_find_clip(rig, clip)).marker_count;
}

static stance_rig *note_model_path(const char *path, void *data) {
    *(const char **)data = test_format("%s", path);
    return scene_load_model("figure", NULL);
}

static const char *model_asked_for(const char *file, const char *written, const char *override) {
    const char *asked = NULL;
    stance_script_desc desc = {.file = file,
                               .load_model = note_model_path,
                               .model_data = (void *)&asked,
                               .model = override};
    stance_script_destroy(load_text(in_block(test_format("MODEL \"%s\"\nA:", written)), desc));
    return asked;
}

TEST(a_model_is_found_beside_its_script_unless_the_host_overrides_it) {
    assert_string_equal(model_asked_for("game/hero.bas", "art\\Fox.glb", NULL), "game/art/Fox.glb");
    assert_string_equal(model_asked_for("game/hero.bas", "/art/Fox.glb", NULL), "/art/Fox.glb");
    assert_string_equal(model_asked_for("game/hero.bas", "figure", NULL), "figure");
    assert_string_equal(model_asked_for(NULL, "Fox.glb", NULL), "Fox.glb");
    assert_string_equal(model_asked_for("game/hero.bas", "Fox.glb", "Knight.glb"), "Knight.glb");
}

TEST(a_model_that_fails_gives_one_error) {
    assert_errors(
        "MODEL \"gone.glb\"\nMARKER m IN Walk AT 0\nA: PLAY Walk\nWHEN MARKER step GOTO A",
        "2:7: cannot load the model \"gone.glb\": no such file");
    const char *text = in_block("MODEL \"figure\"\nA:");
    assert_contains(
        errors_of_bytes(text, strlen(text), (stance_script_desc){0}),
        "script:2:7: cannot load the model \"figure\": this program gives scripts no way");
}

TEST(markers_are_added_to_each_blocks_own_model) {
    const char *text =
        "STATE P\nMODEL \"figure\"\nMARKER dust IN Walk AT 0.1\nA:\nENDSTATE\n"
        "STATE Q\nMODEL \"figure\"\nMARKER dust IN Walk AT FRAME 6 FPS 30\nA:\nENDSTATE\n"
        "STATE R\nMODEL \"figure\"\nA:\nENDSTATE";
    for (int load = 0; load < 2; load++) {
        stance_script *script = load_text(text, scene_desc(NULL));
        assert_int_equal(marker_count(script, 0, "Walk"), marker_count(script, 2, "Walk") + 1);
        assert_int_equal(marker_count(script, 1, "Walk"), marker_count(script, 2, "Walk") + 1);
        stance_script_destroy(script);
    }
}

TEST(a_model_takes_the_place_of_stand_in_clips_and_their_markers) {
    scene played;
    stance_script_desc desc = scene_desc(&played);
    desc.model = "figure";
    scene_start_bytes(&played, boxer_script, strlen(boxer_script), desc);
    assert_int_equal(marker_count(played.script, 0, "Punch"), 2);
    scene_run(&played, 100, "10 press punch");
    assert_near(scene_get(&played, "landed"), 1, 0);
    scene_end(&played);

    const char *text = in_block("CLIP Bow LENGTH 1\nCLIP Unused LENGTH 1\nA: PLAY Bow");
    const char *errors = errors_of_bytes(text, strlen(text), desc);
    assert_contains(
        errors, "t.bas:4:9: the model takes the place of the CLIP lines: no clip named \"Bow\"");
    assert_null(strstr(errors, "Unused"));
}

static stance_rig *make_exported_model(const char *path, void *data) {
    (void)path;
    (void)data;
    stance_rig *rig = stance_rig_create(&(stance_rig_desc){0});
    assert_ok(
        stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Armature|Survey", .length = 1}));
    assert_ok(stance_rig_add_clip(rig, &(stance_clip_desc){.name = "Walk_Loop", .length = 1}));
    return rig;
}

TEST(gaits_and_their_markers_find_an_exporters_spellings) {
    scene played;
    const char *text = in_block("MARKER step IN \"Walk\" AT 0.1\nA: GAIT Survey, Walk BY 1\n"
                                "WHEN MARKER step DO PRINT 1");
    scene_start_bytes(&played, text, strlen(text),
                      (stance_script_desc){.load_model = make_exported_model, .model = "fox"});
    scene_run(&played, 70, "");
    assert_string_equal(played.log, "0:A 6:'1' 66:'1'");
    scene_end(&played);
}

static bool accept_sounds(stance_script_function *function, void *data) {
    ++*(int *)data;
    return strcmp(function->name, "sound") == 0;
}

TEST(an_unknown_function_is_an_error_unless_the_host_accepts_it) {
    int asked = 0;
    scene played;
    stance_script_desc desc = scene_desc(&played);
    const char *text = in_block("A: CALL sound(\"a\") : PRINT sound(ABS(1)) + note()");
    assert_contains(errors_of_bytes(text, strlen(text), desc), "2:9: no function named \"sound\"");
    desc.find_function = accept_sounds;
    desc.function_data = &asked;
    scene_start_bytes(&played, text, strlen(text), desc);
    scene_run(&played, 1, "");
    assert_string_equal(played.log, "0:A 0:note() 0:'0'");
    assert_int_equal(asked, 1);
    scene_end(&played);
}

TEST(each_block_is_a_chart_that_a_lone_machine_can_run) {
    stance_script *script =
        load_text("STATE Lamp\nOff: PLACE 1, 2, 3\nWHEN AFTER 1 GOTO On\nOn:\nENDSTATE\n"
                  "STATE Door\nShut:\nENDSTATE",
                  (stance_script_desc){0});
    assert_int_equal(stance_script_chart_count(script), 2);
    assert_null(stance_script_chart(script, 2));
    assert_ptr_equal(stance_script_find_chart(script, "door"), stance_script_chart(script, 1));
    assert_null(stance_script_find_chart(script, "Lamb"));
    assert_string_equal(stance_last_error(), "no block named \"Lamb\"; did you mean \"Lamp\"?");
    stance_machine *lamp = stance_machine_create(stance_script_find_chart(script, "Lamp"), NULL);
    assert_ok(stance_machine_start(lamp));
    assert_ok(stance_machine_update(lamp, 1));
    assert_ok(stance_machine_update(lamp, 0));
    assert_string_equal(stance_machine_current(lamp), "On");
    assert_ok(stance_machine_destroy(lamp));
    stance_script_destroy(script);
    stance_script_destroy(NULL);
}

TEST(a_script_in_use_outlives_a_destroy) {
    scene played;
    scene_start(&played, boxer_script);
    stance_script_destroy(played.script);
    assert_int_equal(played.faults.count, 1);
    played.faults.count = 0;
    scene_run(&played, 2, "1 press punch");
    assert_string_equal(played.log, "0:Move 1:Attack");
    scene_end(&played);
}

TEST(linking_refuses_targets_in_the_wrong_order) {
    scene played;
    scene_start(&played, "STATE P\nA: PRINT Q\nENDSTATE\nSTATE Q\nA:\nENDSTATE");
    stance_target swapped[] = {played.targets[1], played.targets[0]};
    assert_status(stance_script_link(played.script, played.stage, swapped), STANCE_MISMATCH);
    assert_near(scene_get(&played, "Q"), played.targets[1], 0);
    assert_ok(
        stance_script_link(played.script, played.stage, (stance_target[]){played.targets[0], 0}));
    assert_near(scene_get(&played, "Q"), 0, 0);
    scene_end(&played);
}

TEST(an_edited_script_reloads_under_its_targets) {
    scene played;
    scene_start(&played, "STATE P\nVAR n = 1\nA: WHEN TRUE GOTO B\nB: n = 5\nENDSTATE\n"
                         "STATE Post\nPOSITION 3, 0, 0\nC:\nENDSTATE");
    scene_run(&played, 2, "");
    stance_script *lacking =
        load_text("STATE P\nA:\nENDSTATE\nSTATE Pest\nC:\nENDSTATE", scene_desc(&played));
    assert_status(stance_script_reload(played.script, lacking, played.stage), STANCE_MISMATCH);
    assert_contains(stance_last_error(), "no block named \"Post\"");
    stance_script_destroy(lacking);

    stance_script *edited =
        load_text("STATE Post\nC:\nENDSTATE\nSTATE Spare\nD:\nENDSTATE\n"
                  "STATE P\nVAR n\nA:\nB: UPDATE PRINT n, DISTANCE(Post), Spare\nENDSTATE",
                  scene_desc(&played));
    assert_ok(stance_script_reload(played.script, edited, played.stage));
    stance_script_destroy(played.script);
    played.script = edited;
    scene_run(&played, 3, "");
    assert_string_equal(played.log, "0:A 0:C 0:B 2:'5 3 0'");

    stance_script *trimmed = load_text("STATE P\nB: UPDATE PRINT DISTANCE(Post)\nENDSTATE\n"
                                       "STATE Post\nC:\nENDSTATE",
                                       scene_desc(&played));
    assert_ok(stance_script_reload(edited, trimmed, played.stage));
    stance_script_destroy(edited);
    played.script = trimmed;
    scene_run(&played, 4, "");
    assert_contains(played.log, " 3:'3'");
    scene_end(&played);
}

TEST(a_file_is_loaded_by_its_path) {
    stance_script *script =
        stance_script_load_file(test_scratch_text("boxer.bas", boxer_script), NULL);
    assert_string_equal(stance_chart_name(stance_script_chart(script, 0)), "Boxer");
    stance_script_destroy(script);
    const char *path = test_scratch_text("bad.bas", in_block("A: GOTO"));
    assert_null(stance_script_load_file(path, NULL));
    assert_contains(stance_last_error(), test_format("%s:2:8: expected a label\n", path));
    assert_null(stance_script_load_file(test_scratch_path("gone.bas"), NULL));
    assert_contains(stance_last_error(), "gone.bas");
}

TEST(null_arguments_are_faults) {
    test_faults faults = {0};
    stance_script_desc desc = {.on_fault = test_on_fault, .fault_data = &faults};
    assert_null(stance_script_load(NULL, 1, &desc));
    assert_null(stance_script_load_file(NULL, &desc));
    desc.function_count = 1;
    assert_null(stance_script_load("", 0, &desc));
    assert_int_equal(faults.count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_model_is_found_beside_its_script_unless_the_host_overrides_it),
        cmocka_unit_test(a_model_that_fails_gives_one_error),
        cmocka_unit_test(markers_are_added_to_each_blocks_own_model),
        cmocka_unit_test(a_model_takes_the_place_of_stand_in_clips_and_their_markers),
        cmocka_unit_test(gaits_and_their_markers_find_an_exporters_spellings),
        cmocka_unit_test(an_unknown_function_is_an_error_unless_the_host_accepts_it),
        cmocka_unit_test(each_block_is_a_chart_that_a_lone_machine_can_run),
        cmocka_unit_test(a_script_in_use_outlives_a_destroy),
        cmocka_unit_test(linking_refuses_targets_in_the_wrong_order),
        cmocka_unit_test(an_edited_script_reloads_under_its_targets),
        cmocka_unit_test(a_file_is_loaded_by_its_path),
        cmocka_unit_test(null_arguments_are_faults),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
