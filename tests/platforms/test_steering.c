#include "steering.h"
#include "support/command.h"

TEST(looks_reaches_fades_rates_and_warps_have_the_committed_hash) {
    const char *path = TEST_SOURCE_DIR "/tests/platforms/steering.bas";
    assert_int_equal(steering_hash(path, (stance_stage_desc){0}), STEERING_HASH);
    assert_int_equal(steering_hash(path, (stance_stage_desc){.simd = STANCE_SIMD_SCALAR}),
                     STEERING_HASH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(looks_reaches_fades_rates_and_warps_have_the_committed_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
