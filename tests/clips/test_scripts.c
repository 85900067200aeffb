/* Clips from files in AntBASIC, in Luau and on the command line. */
#include "puppet.h"
#include "support/command.h"

#include <stance/basic.h>
#include <stance/figure.h>

static stance_rig *load_counted(const char *path, void *loads) {
    ++*(int *)loads;
    if (strcmp(path, "figure") == 0)
        return stance_figure_create(NULL);
    if (strcmp(path, "puppet") == 0 || strcmp(path, "odd") == 0)
        return puppet_create((puppet_desc){PUPPET_NUMBERED, .loose_feet = *path == 'o'});
    return NULL;
}

static stance_script *load(const char *text, int *loads) {
    return stance_script_load(
        text, strlen(text),
        &(stance_script_desc){.file = "t.bas", .load_model = load_counted, .model_data = loads});
}

static const stance_rig *rig_of(const stance_script *script, size_t block) {
    return stance_chart_target_defaults(stance_script_chart(script, block)).rig;
}

TEST(blocks_with_the_same_files_share_a_rig_but_keep_their_own_markers) {
    static const char *const extras[] = {"MARKER m IN Walk AT 0.1", "",
                                         "MARKER m IN Walk AT 0.2", "",
                                         "MARKER m IN Walk AT 0.1", "CLIP B = Walk MIRROR",
                                         "CLIP B = Walk",           "CLIP B = Walk MIRROR"};
    const char *text = "";
    for (int i = 0; i < 8; i++)
        text = test_format(
            "%sSTATE S%d\nCLIPS \"figure\"\nMODEL \"puppet\"\n%s\nA: PLAY Walk\nENDSTATE\n", text,
            i, extras[i]);
    int loads = 0;
    stance_script *script = load(text, &loads);
    assert_string_equal(stance_last_error(), "");
    assert_int_equal(loads, 2);
    for (size_t a = 0; a < 8; a++)
        for (size_t b = 0; b < 8; b++)
            assert_int_equal(rig_of(script, a) == rig_of(script, b),
                             strcmp(extras[a], extras[b]) == 0);
    assert_int_equal(stance_rig_clip(rig_of(script, 1), 2).marker_count, 2);
    assert_true(stance_rig_marker(rig_of(script, 2), 2, 0).time == 0.2);
    stance_script_destroy(script);
}

static const char *error_of(const char *lines) {
    int loads = 0;
    stance_script *script = load(test_format("STATE S\n%s\nA:\nENDSTATE", lines), &loads);
    const char *error = test_format("%s", stance_last_error());
    stance_script_destroy(script);
    return error;
}

TEST(each_mistake_is_reported_at_its_line) {
    assert_contains(error_of("CLIPS \"figure\""), "t.bas:2:7: CLIPS is for a model");
    assert_contains(error_of("MODEL \"figure\"\nCLIPS \"gone\""),
                    "t.bas:3:7: cannot load the clips \"gone\"");
    assert_contains(error_of("MODEL \"odd\"\nCLIPS \"figure\""),
                    "t.bas:3:7: figure: the clips move no joint");
    assert_contains(error_of("MODEL \"figure\"\nBONE Head = Skull"),
                    "t.bas:3:6: neither the model nor");
    assert_contains(error_of("MODEL \"figure\"\nBONE Haed = Head IN \"figure\""),
                    "t.bas:3:6: a humanoid has no bone");
    assert_contains(error_of("MODEL \"figure\"\nCLIP B = Wlak"),
                    "t.bas:3:10: no clip named \"Wlak\"");
    assert_contains(error_of("MODEL \"figure\"\nCLIP B = Walk TO 2"),
                    "t.bas:3:6: 2 s is past the end");
    assert_contains(error_of("MODEL \"figure\"\nCLIP B = Walk FROM 0.5 TO 0.2"),
                    "t.bas:3:27: TO must come after");
    assert_string_equal(error_of("VAR clips, bone\nclips = 1\nbone = 2"), "");
}

TEST(bone_lines_make_a_humanoid_of_an_odd_rig) {
    assert_string_equal(
        error_of("MODEL \"odd\"\nCLIPS \"figure\" AS f\nCLIP B = \"f/Walk\" FROM 1 / 24 MIRROR\n"
                 "BONE LeftHand = \"Bone.010\"\nBONE RightHand = \"Bone.021\" IN \"odd\"\n"
                 "BONE LeftShin = \"Bone.014\"\nBONE LeftFoot = \"Bone.015\"\nBONE Neck = NONE\n"
                 "BONE RightShin = \"Bone.025\"\nBONE RightFoot = \"Bone.026\""),
        "");
}

static const char *capture_path(void) {
    return test_format("%s", test_data_path("motion/01_01.bvh"));
}

TEST(the_program_lists_and_poses_added_clips_and_shows_both_maps) {
    test_output output = test_stance("info", "figure", "--clips", capture_path(), "--clips",
                                     "figure", "--bone", "Chest=Spine1");
    assert_exit(output, 0);
    assert_contains(output.out, "; also 01_01\n");
    assert_contains(output.out, "  figure/Walk ");
    assert_contains(output.out, "\nHumanoid\n  Root ");
    assert_contains(strstr(output.out, "01_01.bvh\n"),
                    "  LeftShin                        LeftLeg\n");
    assert_contains(output.err, "warning: figure: there is already a clip named \"Idle\"");
    assert_exit(
        test_stance("pose", "figure", "--clips", capture_path(), "--clip", "01_01", "--time", "3"),
        0);
    assert_exit(test_stance("info", "figure", "--bone", "Head"), 2);
}

TEST(a_recording_carries_the_files_of_the_command_line) {
    size_t size;
    const char *bytes = test_read_file(capture_path(), &size);
    const char *clips = test_scratch_bytes("Leap.bvh", bytes, size);
    const char *script = test_scratch_text(
        "leap.bas",
        "STATE S\nMODEL \"figure\"\nROOT MOTION Root\nA: PLAY Leap\nMOVE BY ROOT MOTION\nENDSTATE");
    const char *recording = test_scratch_path("leap.rec");
    assert_exit(test_stance("check", script), 1);
    assert_exit(test_stance("run", script, "--clips", clips, "--record", recording), 0);
    assert_exit(test_stance("run", script, "--clips", clips, "--record", clips), 2);
    assert_false(remove(clips));
    assert_exit(test_stance("replay", recording), 0);
}

TEST(luau_names_files_bones_and_derived_clips) {
    const char *format =
        "local state = require('state')\n"
        "return state.define { model = 'figure',\n"
        "  clips = { { file = '%s', name = 'Leap' },\n"
        "            { name = 'Hop', clip = 'Leap', from = 1, to = 1.5, mirror = true } },\n"
        "  bones = { { bone = 'Chest', joint = '%s' } },\n"
        "  states = { { name = 'A', play = 'Hop' } } }";
    test_output output = test_stance(
        "run", test_scratch_text("a.luau", test_format(format, capture_path(), "Spine1")));
    if (strstr(output.err, "built without"))
        skip();
    assert_exit(output, 0);
    assert_contains(output.out, "0.48  a       clip Hop finishes");
    output = test_stance("run",
                         test_scratch_text("a.luau", test_format(format, capture_path(), "Ribs")));
    assert_contains(output.err, "a.luau:5:");
    assert_contains(output.err, "has a joint named \"Ribs\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blocks_with_the_same_files_share_a_rig_but_keep_their_own_markers),
        cmocka_unit_test(each_mistake_is_reported_at_its_line),
        cmocka_unit_test(bone_lines_make_a_humanoid_of_an_odd_rig),
        cmocka_unit_test(the_program_lists_and_poses_added_clips_and_shows_both_maps),
        cmocka_unit_test(a_recording_carries_the_files_of_the_command_line),
        cmocka_unit_test(luau_names_files_bones_and_derived_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
