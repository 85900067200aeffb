/* The save, the recording and the trace of version 2 open whole. They were made in
 * tests/stage/samples, and are never made again once that version has been released:
 *
 *     stance run brawl.bas --scenario brawl.scenario --ticks 83 --save brawl-v2.save
 *     stance run brawl.bas --scenario brawl.scenario --ticks 240 --record brawl-v2.recording \
 *         --trace ../../lens/brawl-v2.trace
 */
#include "records.h"

#define SAMPLES TEST_SOURCE_DIR "/tests/stage/samples/"

static const char *const script = SAMPLES "brawl.bas", *const steps = SAMPLES "brawl.scenario";
static const char *const save = SAMPLES "brawl-v2.save";

static const char *log_from_next_marker(test_output run) {
    assert_exit(run, 0);
    const char *from = strstr(run.out, "{\"tick\": 87,");
    assert_non_null(from);
    return from;
}

TEST(the_save_holds_its_values_and_text) {
    const char *checks = test_scratch_text(
        "checks", "83 Boxer expect IN(Attack) AND blows = 2 AND mood = \"fierce\"\n"
                  "83 Partner expect IN(Shaken) AND hp = 89\n"
                  "83 Fan expect loudness = 1\n"
                  "115 Partner expect hp = 91\n");
    assert_exit(test_stance("run", script, "--load", save, "--scenario", checks, "--ticks", "40"),
                0);
}

TEST(the_save_goes_on_as_a_straight_run_does) {
    const char *loaded = log_from_next_marker(
        test_stance("run", script, "--load", save, "--ticks", "157", "--json"));
    assert_contains(loaded, "\"reason\": \"overtaken\"");
    assert_string_equal(loaded, log_from_next_marker(test_stance("run", script, "--scenario", steps,
                                                                 "--ticks", "240", "--json")));
}

TEST(the_recording_replays_to_its_end) {
    const char *recording = SAMPLES "brawl-v2.recording";
    test_output replay = test_stance("replay", recording, "--log");
    assert_exit(replay, 0);
    assert_contains(replay.out, "hit by a fierce boxer, 76 left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_save_holds_its_values_and_text),
        cmocka_unit_test(the_save_goes_on_as_a_straight_run_does),
        cmocka_unit_test(the_recording_replays_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
