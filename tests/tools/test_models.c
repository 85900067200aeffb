#include "support/command.h"

#include <unistd.h>

static void expect_failure(test_output output, int status, const char *message) {
    assert_exit(output, status);
    assert_contains(output.err, message);
    assert_string_equal(output.out, "");
    if (status == 1)
        assert_string_equal(strchr(output.err, '\n'), "\n");
}

static const char *write_model(const char *name, const char *members) {
    const char *path =
        test_scratch_text(name, test_format("{\"asset\": {\"version\": \"2.0\"}, %s}", members));
    if (strstr(test_stance("info", path).err, "built without"))
        skip();
    return path;
}

TEST(info_lists_the_figures_clips_markers_and_joints) {
    test_output output = test_stance("info", "figure");
    assert_exit(output, 0);
    assert_contains(output.out, "figure: 20 nodes, 1 skin, 16 clips\n");
    assert_contains(output.out, "markers: hit at 0.25 s, recover at 0.5 s\n");
    assert_contains(output.out, "    0  Root\n    1    Hips\n");
}

TEST(pose_prints_a_row_for_each_node_and_info_a_tree) {
    const char *path = write_model(
        "arm.gltf",
        "\"animations\": [{}], \"nodes\": [{\"name\": \"a\\tb\\n\", \"translation\": [0.1, 0, 0]},"
        " {\"children\": [0], \"scale\": [2, 2, 2], \"translation\": [0, 5, 0]}, {\"name\": "
        "\"c\"}]");
    test_output output = test_stance("pose", "--time=9", path, "--clip", "ANIMATION_0");
    assert_exit(output, 0);
    assert_string_equal(output.out, "0\ta\\x09b\\x0a\t2\t0\t0\t0.2\t0\t2\t0\t5\t0\t0\t2\t0\n"
                                    "1\t\t2\t0\t0\t0\t0\t2\t0\t5\t0\t0\t2\t0\n"
                                    "2\tc\t1\t0\t0\t0\t0\t1\t0\t0\t0\t0\t1\t0\n");
    assert_contains(test_stance("info", path).out,
                    "Nodes\n    1  (no name)\n    0    a\\x09b\\x0a\n    2  c\n");
}

TEST(a_file_named_figure_comes_before_the_built_in_one) {
    write_model("here/figure", "\"nodes\": [{}]");
    assert_false(chdir(test_scratch_path("here")));
    test_output output = test_stance("info", "figure");
    assert_false(chdir(TEST_BIN_DIR));
    assert_contains(output.out, "figure: 1 node, 0 skins, 0 clips");
}

TEST(bad_input_gives_one_message_and_status_1) {
    expect_failure(test_stance("pose", "figure", "--clip", "Wlak", "--time", "0"), 1,
                   "did you mean \"Walk\"?");
    expect_failure(test_stance("info", write_model("cut.gltf", "\"nodes\": [{")), 1, "cut.gltf:1:");
    expect_failure(test_stance("info", "--", "-absent.glb"), 1,
                   "-absent.glb: cannot read: no such file");
}

TEST(a_wrong_call_says_what_is_wrong_and_gives_status_2) {
    expect_failure(test_stance("ifno"), 2, "did you mean \"info\"?");
    expect_failure(test_stance("info"), 2,
                   "stance info: MODEL is missing\nTry \"stance info --help\".");
    expect_failure(test_stance("info", "a", "b"), 2, "one MODEL, but got \"a\" and \"b\"");
    expect_failure(test_stance("pose", "figure", "--time", "0"), 2, "--clip NAME is missing");
    expect_failure(test_stance("pose", "figure", "--clip", "--time", "0"), 2, "--clip needs NAME");
    expect_failure(test_stance("pose", "figure", "--clpi=Run"), 2,
                   "no option --clpi; did you mean --clip?");
    static const char *const times[] = {"", "-1", "1s", "nan", "1e999", "0,5"};
    for (size_t i = 0; i < 6; i++)
        expect_failure(test_stance("pose", "figure", "--clip", "Run", "--time", times[i]), 2,
                       i == 5 ? "with a decimal point" : "--time takes a number of 0 or more");
}

TEST(each_command_explains_itself) {
    test_output help = test_stance("pose", "--clip", "Run", "--help");
    assert_exit(help, 0);
    assert_contains(help.out, "Usage: stance pose MODEL --clip NAME --time SECONDS [OPTION...]\n");
    assert_string_equal(test_stance("help", "pose").out, help.out);
    assert_contains(test_stance("info", "-h").out, "\"figure\" for the built-in figure");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(info_lists_the_figures_clips_markers_and_joints),
        cmocka_unit_test(pose_prints_a_row_for_each_node_and_info_a_tree),
        cmocka_unit_test(a_file_named_figure_comes_before_the_built_in_one),
        cmocka_unit_test(bad_input_gives_one_message_and_status_1),
        cmocka_unit_test(a_wrong_call_says_what_is_wrong_and_gives_status_2),
        cmocka_unit_test(each_command_explains_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
