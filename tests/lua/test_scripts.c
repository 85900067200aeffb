/* Runs each of scripts/, once plainly and once with a collection forced in every call. */
#include "harness.h"

#include <glob.h>

static void run_file(test_host *host, const char *path) {
    const char *error = test_host_try(host, strrchr(path, '/') + 1, test_read_file(path, NULL), 0);
    if (error)
        fail_msg("%s", error);
}

static void run_script(const char *path, bool eager) {
    test_host host;
    size_t collections = test_eager_collections();
    test_host_create(&host, eager);
    test_host_open(&host);
    run_file(&host, TEST_SOURCE_DIR "/tests/lua/check.lua");
    size_t blocks = host.memory.live_blocks;
    run_file(&host, path);
    test_host_run(&host, "check.finish()", 0);
    assert_string_equal(host.faults.message, "");
    assert_int_equal(test_eager_collections() > collections, eager);
    /* Whatever the script made is garbage by now, cycles through callbacks included. */
    test_host_collect(&host);
    assert_int_equal(host.memory.live_blocks, blocks);
    test_host_close(&host);
}

static void run_both_ways(void **path) {
    run_script(*path, false);
    run_script(*path, true);
}

int main(void) {
    glob_t found;
    struct CMUnitTest tests[32];
    if (glob(TEST_SOURCE_DIR "/tests/lua/scripts/*.lua", 0, NULL, &found) != 0 ||
        found.gl_pathc > sizeof tests / sizeof *tests)
        return 1;
    for (size_t i = 0; i < found.gl_pathc; i++)
        tests[i] = (struct CMUnitTest){.name = strrchr(found.gl_pathv[i], '/') + 1,
                                       .test_func = run_both_ways,
                                       .initial_state = found.gl_pathv[i]};
    int failures = _cmocka_run_group_tests(stance_lua_runtime(), tests, found.gl_pathc, NULL, NULL);
    globfree(&found);
    return failures;
}
