/* What the program says of the names that one block uses for another's parts. */
#include "support/command.h"

static const char *script_with(const char *line) {
    return test_scratch_text(
        "seen.bas", test_format("STATE Seer\nVAR foe AS TARGET\nLook:\n%s\nENDSTATE\n"
                                "STATE Goblin\nTAG Enemy\nSHAPE SPHERE 1\nVAR hp\nCONST most = 3\n"
                                "Dead: RETAG Corpse\nENDSTATE\n",
                                line));
}

static const char *said_of(const char *line) {
    test_output check = test_stance("check", script_with(line));
    return test_format("%s%s", check.out, check.err);
}

TEST(names_that_a_block_has_or_takes_on_get_no_warning) {
    assert_contains(said_of("PRINT COUNT(Corpes)"), "did you mean \"Corpse\"?");
    assert_null(strstr(said_of("PRINT foe.HP, foe.most, foe.X, IN(foe, dead), COUNT(Corpse)\n"
                               "HITBOX fist SPHERE 1 AGAINST Goblin"),
                       "warning"));
}

TEST(only_a_missing_function_brings_the_advice_on_functions) {
    assert_contains(test_stance("run", script_with("CALL sound(1)")).err, "--functions");
    test_output other = test_stance("run", script_with("foe = NEAREST(Goblin) : GOTO Nowhere"));
    assert_exit(other, 1);
    assert_null(strstr(other.err, "--functions"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_that_a_block_has_or_takes_on_get_no_warning),
        cmocka_unit_test(only_a_missing_function_brings_the_advice_on_functions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
