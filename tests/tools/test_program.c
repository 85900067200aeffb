#include "support/command.h"

TEST(help_and_version_go_to_standard_output) {
    test_output help = test_stance("--help");
    assert_exit(help, 0);
    assert_contains(help.out, "Usage: stance COMMAND");
    assert_string_equal(help.err, "");
    assert_string_equal(test_stance("help").out, help.out);
    assert_string_equal(test_stance("--version").out, "stance " STANCE_VERSION "\n");
}

TEST(no_command_or_an_unknown_one_is_a_wrong_call) {
    test_output bare = test_run(test_stance_path());
    assert_exit(bare, 2);
    assert_contains(bare.err, "Usage: stance COMMAND");
    test_output unknown = test_stance("dance");
    assert_exit(unknown, 2);
    assert_contains(unknown.err, "there is no command \"dance\"");
    assert_string_equal(unknown.out, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_go_to_standard_output),
        cmocka_unit_test(no_command_or_an_unknown_one_is_a_wrong_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
