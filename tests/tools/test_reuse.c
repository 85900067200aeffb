#include "records.h"

#include <stdio.h>

static const char *write_game(void) {
    test_scratch_text("lib/base.bas", "STATE Base ABSTRACT\n"
                                      "  Idle: WHEN AFTER 1 GOTO Idle REENTER\n"
                                      "  Lost: FINAL\n"
                                      "ENDSTATE\n");
    return test_scratch_text("game.bas", "INCLUDE \"lib/base.bas\"\n"
                                         "STATE Imp EXTENDS Base\n  COUNT 2\nENDSTATE\n"
                                         "STATE Stone EXTENDS Base\n  COUNT 0\nENDSTATE\n");
}

TEST(run_starts_with_each_blocks_count_times_the_option) {
    assert_records(test_stance("run", write_game(), "--json", "--ticks", "1"), "enter", "target",
                   "Imp#1; Imp#2");
    assert_records(test_stance("run", write_game(), "--json", "--ticks", "1", "--count", "2"),
                   "enter", "target", "Imp#1; Imp#2; Imp#3; Imp#4");
}

TEST(a_finding_points_into_the_included_file) {
    assert_contains(
        test_stance("check", write_game()).err,
        "lib/base.bas:3:3: \"Lost\" cannot be reached (in Imp and 1 more)\n  Lost: FINAL\n");
}

TEST(a_recording_carries_the_included_files) {
    const char *recording = test_scratch_path("game.rec");
    assert_exit(test_stance("run", write_game(), "--record", recording), 0);
    assert_int_equal(remove(test_scratch_path("lib/base.bas")), 0);
    assert_exit(test_stance("replay", recording), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(run_starts_with_each_blocks_count_times_the_option),
        cmocka_unit_test(a_finding_points_into_the_included_file),
        cmocka_unit_test(a_recording_carries_the_included_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
