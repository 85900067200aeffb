/* Saves and recordings, from one process to another. */
#include "records.h"

static const char busy_script[] = "STATE Hero\n"
                                  "  VAR glow, speed = 1\n"
                                  "  CLIP \"Idle\" LENGTH 1\n"
                                  "  CLIP \"Walk\" LENGTH 0.2\n"
                                  "  CLIP \"Punch\" LENGTH 0.3\n"
                                  "  MARKER \"step\" IN \"Walk\" AT 0.1\n"
                                  "  MARKER \"recover\" IN \"Punch\" AT 0.15\n"
                                  "  SHAPE SPHERE 0.5\n"
                                  "  WHEN PRESSED punch GOTO Attack REENTER BUFFER 10 TICKS\n"
                                  "  Roam:\n"
                                  "    GAIT \"Idle\", \"Walk\" BY speed\n"
                                  "    MOVE TO 3, 0, 0 SPEED 9\n"
                                  "    WHEN COLLIDE Post DO SEND bump TO OTHER\n"
                                  "  Attack:\n"
                                  "    PLAY \"Punch\"\n"
                                  "    TWEEN glow TO RND(1, 2) OVER 0.25\n"
                                  "    LOCK commit UNTIL MARKER \"recover\"\n"
                                  "    EXIT PRINT glow\n"
                                  "    WHEN DONE GOTO Roam\n"
                                  "ENDSTATE\n"
                                  "STATE Post\n"
                                  "  POSITION 2, 0, 0\n"
                                  "  SHAPE SPHERE 0.2\n"
                                  "  Still: WHEN EVENT bump GOTO Wobble\n"
                                  "  Wobble: WHEN AFTER RND(0.1, 0.3) GOTO Still\n"
                                  "ENDSTATE\n";
static const char busy_steps[] =
    "0 Hero set speed 2\n3 Post post bump 0.5\n15 * press punch\n"
    "16 * release punch\n19 Hero#2 press punch\n"
    "40 Post#1 lock rust\n42 Post#1 queue Still\n50 Post#1 unlock rust\n"
    "52 Post#2 remove\n55 Hero set speed 0\n";
#define BUSY_OPTIONS "--count", "2", "--seed", "5"

TEST(a_save_on_any_tick_goes_on_as_the_unbroken_run_does) {
    enum { TICKS = 60 };
    const char *save = test_scratch_path("busy.save");
    test_output whole = run_json(busy_script, busy_steps, BUSY_OPTIONS, "--ticks", "60");
    const char *kinds[] = {"blocked", "marker", "gait", "print", "collide", "action_finished"};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        assert_string_not_equal(brief(whole, kinds[i], "tick"), "");
    for (int split = 0; split <= TICKS; split++) {
        test_output first = run_json(busy_script, busy_steps, BUSY_OPTIONS, "--save", save,
                                     "--ticks", test_format("%d", split));
        test_output rest = run_json(busy_script, busy_steps, "--load", save, "--ticks",
                                    test_format("%d", TICKS - split));
        assert_string_equal(rest.err, "");
        assert_string_equal(test_format("%s%s", without_end(first.out), rest.out), whole.out);
    }
}

TEST(a_save_brings_its_own_rate_and_targets_and_can_be_saved_over) {
    const char *save = test_scratch_path("guard.save");
    assert_exit(run_json(guard_script, "", "--ticks", "5", "--rate", "30", "--save", save), 0);
    test_output run = run_json(guard_script, "6 Guard post hit 1", "--load", save, "--save", save,
                               "--rate", "60", "--count", "2");
    assert_records(run, "enter end", "tick target", "36 Guard; 305");
    assert_contains(run.err, "--rate is not used, since the save runs at 30");
    assert_contains(run.err, "--count is not used");
    assert_records(run_json(guard_script, "", "--load", save, "--ticks", "1"), "end", "tick",
                   "306");
}

TEST(a_damaged_save_or_one_whose_state_is_gone_is_refused) {
    const char *save = test_scratch_path("guard.save");
    assert_exit(run_json(guard_script, "1 * send hit", "--save", save), 0);
    size_t size = 0;
    const char *bytes = test_read_file(save, &size);
    assert_refused(run_json(guard_script, "", "--load", test_scratch_bytes("cut", bytes, size - 1)),
                   "cut: ");
    assert_refused(run_json("STATE Guard\n Idle:\nENDSTATE\n", "", "--load", save), "Flee");
}

static const char *record_busy_run(test_output *run) {
    const char *path = test_scratch_path("busy.recording");
    *run = run_json(busy_script, busy_steps, BUSY_OPTIONS, "--ticks", "60", "--record", path);
    assert_exit(*run, 0);
    return path;
}

TEST(a_recording_replays_after_its_script_has_been_edited) {
    test_output run;
    const char *recording = record_busy_run(&run);
    test_scratch_text("script.bas", "nonsense");
    test_output replay = test_stance("replay", recording);
    assert_exit(replay, 0);
    assert_string_equal(replay.out,
                        test_format("The replay matches: 60 ticks, ending on hash %s.\n",
                                    brief(run, "end", "hash")));
    assert_string_equal(test_stance("replay", recording, "--json", "--threads", "2").out, run.out);
    assert_contains(test_stance("replay", recording, "--log").out, "Roam -> Attack");
}

TEST(a_recording_carries_the_model_with_its_buffers_and_the_stand_ins) {
    const char *names[] = {"AnimatedMorphCube.gltf", "AnimatedMorphCube.bin"};
    for (size_t i = 0; i < 2; i++) {
        size_t size = 0;
        const char *bytes = test_read_file(test_data_path(test_format("gltf/%s", names[i])), &size);
        test_scratch_bytes(test_format("game/%s", names[i]), bytes, size);
    }
    const char *script = test_scratch_text(
        "game/cube.bas", "STATE Cube\n MODEL \"AnimatedMorphCube.gltf\"\n VAR n\n S: PLAY "
                         "\"Square\" : n = luck()\nENDSTATE\n"
                         "STATE Man\n MODEL \"figure\"\n S: PLAY \"Hit\"\nENDSTATE\n");
    const char *recording = test_scratch_path("cube.recording");
    test_output run =
        test_stance("run", script, "--json", "--functions", "luck=7", "--record", recording);
    assert_records(run, "action_finished", "clip", "Hit; Square");
    assert_int_equal(rename(test_scratch_path("game"), test_scratch_path("moved")), 0);
    assert_string_equal(test_stance("replay", recording, "--json").out, run.out);
}

TEST(a_recording_can_start_from_a_save) {
    const char *save = test_scratch_path("busy.save");
    const char *recording = test_scratch_path("late.recording");
    assert_exit(run_json(busy_script, busy_steps, BUSY_OPTIONS, "--ticks", "20", "--save", save),
                0);
    test_output run = run_json(busy_script, busy_steps, "--load", save, "--record", recording);
    assert_records(run, "end", "tick", "620");
    assert_string_equal(test_stance("replay", recording, "--json").out, run.out);
}

TEST(a_replay_names_the_first_tick_and_target_that_differ) {
    static const char form[] =
        "STATE Guard\n VAR dist = 20\n Idle: WHEN dist < %d GOTO Chase\n Chase:\nENDSTATE\n";
    const char *recording = test_scratch_path("guards.recording");
    assert_exit(run_json(test_format(form, 10),
                         "4 * set dist 12\n17 Guard#3 set dist 7\n30 * set dist 7", "--count", "4",
                         "--record", recording),
                0);
    const char *script = test_scratch_path("script.bas");
    assert_exit(test_stance("replay", recording, "--script", script), 0);
    test_scratch_text("script.bas", test_format(form, 5));
    assert_refused(test_stance("replay", recording, "--script", script),
                   "first differs on tick 17, in target Guard#3\n");
}

TEST(a_recording_that_is_cut_or_damaged_never_passes) {
    test_output run;
    size_t size = 0;
    const char *bytes = test_read_file(record_busy_run(&run), &size);
    char *copy = test_malloc(size);
    for (size_t at = 0; at < size; at += size / 40) {
        test_output cut = test_stance("replay", test_scratch_bytes("cut", bytes, at));
        assert_refused(cut, "cut: ");
        memcpy(copy, bytes, size);
        copy[at] ^= 1;
        assert_refused(test_stance("replay", test_scratch_bytes("bent", copy, size)), "bent: ");
    }
    test_free(copy);
    assert_refused(test_stance("replay", test_scratch_bytes("cut", bytes, size - 1)),
                   "cut short; its 60 whole ticks match");
}

TEST(a_save_or_a_script_is_no_recording) {
    const char *save = test_scratch_path("guard.save");
    assert_exit(run_json(guard_script, "", "--save", save), 0);
    assert_refused(test_stance("replay", save), "not from \"stance run --record\"");
    assert_refused(test_stance("replay", test_scratch_path("script.bas")), "script.bas: ");
    assert_exit(test_stance("replay", save, "--model", "figure"), 2);
}

TEST(tracing_changes_nothing_in_a_run_or_a_replay) {
    test_output run;
    const char *recording = record_busy_run(&run);
    const char *traces[] = {test_scratch_path("run.trace"), test_scratch_path("replay.trace")};
    assert_string_equal(
        run_json(busy_script, busy_steps, BUSY_OPTIONS, "--ticks", "60", "--trace", traces[0]).out,
        run.out);
    assert_string_equal(test_stance("replay", recording, "--json", "--trace", traces[1]).out,
                        run.out);
    for (size_t i = 0; i < 2; i++) {
        size_t size = 0;
        test_read_file(traces[i], &size);
        assert_true(size > 500);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_on_any_tick_goes_on_as_the_unbroken_run_does),
        cmocka_unit_test(a_save_brings_its_own_rate_and_targets_and_can_be_saved_over),
        cmocka_unit_test(a_damaged_save_or_one_whose_state_is_gone_is_refused),
        cmocka_unit_test(a_recording_replays_after_its_script_has_been_edited),
        cmocka_unit_test(a_recording_carries_the_model_with_its_buffers_and_the_stand_ins),
        cmocka_unit_test(a_recording_can_start_from_a_save),
        cmocka_unit_test(a_replay_names_the_first_tick_and_target_that_differ),
        cmocka_unit_test(a_recording_that_is_cut_or_damaged_never_passes),
        cmocka_unit_test(a_save_or_a_script_is_no_recording),
        cmocka_unit_test(tracing_changes_nothing_in_a_run_or_a_replay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
