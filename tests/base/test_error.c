#include "support/command.h"

#include "base/error.h"
#include "base/simd.h"
#include "base/text.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

TEST(an_error_can_quote_the_last_and_is_cut_between_characters) {
    assert_status(stn_refuse(STANCE_BAD_FILE, "cut short"), STANCE_BAD_FILE);
    stn_set_error("a.glb: %s", stance_last_error());
    assert_string_equal(stance_last_error(), "a.glb: cut short");
    for (int i = 0; i < STN_ERROR_SIZE; i++)
        stn_append_error("勇者");
    size_t length = strlen(stance_last_error());
    assert_in_range(length, STN_ERROR_SIZE - 3, STN_ERROR_SIZE - 1);
    assert_true(stn_utf8_valid(stance_last_error(), length));
}

static void clearing_handler(stance_status status, const char *message, void *data) {
    stn_clear_error();
    test_on_fault(status, message, data);
}

TEST(a_fault_reaches_the_handler_and_outlasts_it) {
    test_faults seen = {0};
    stn_faults faults = {clearing_handler, &seen};
    assert_status(stn_fault(&faults, STANCE_REENTRANT, "twice"), STANCE_REENTRANT);
    assert_true(seen.count == 1 && seen.status == STANCE_REENTRANT);
    assert_string_equal(seen.message, "twice");
    assert_string_equal(stance_last_error(), "twice");
}

TEST(the_default_handler_prints_and_the_aborting_one_stops) {
    const char *log = test_scratch_path("log");
    pid_t child = fork();
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        if (freopen(log, "w", stderr) && setvbuf(stderr, NULL, _IONBF, 0) == 0) {
            stn_fault(NULL, STANCE_REENTRANT, "first");
            stance_fault_abort(STANCE_REENTRANT, "second", NULL);
        }
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_string_equal(test_read_file(log, NULL), "stance: first\nstance: second\n");
}

TEST(every_status_has_a_name_of_its_own) {
    for (stance_status a = STANCE_OK; a <= STANCE_MISMATCH; a++)
        for (stance_status b = STANCE_OK; b < a; b++)
            assert_string_not_equal(stance_status_name(a), stance_status_name(b));
    assert_string_equal(stance_status_name(STANCE_EXIT_LOCKED), "exit_locked");
    assert_string_equal(stance_status_name((stance_status)999), "unknown");
}

TEST(a_missing_kernel_form_gives_way_to_the_best) {
    stance_simd best = stn_simd_choose(STANCE_SIMD_BEST);
    assert_string_equal(stance_simd_name(STANCE_SIMD_BEST), stance_simd_name(best));
    assert_true(stance_simd_available(STANCE_SIMD_SCALAR));
    assert_false(stance_simd_available(STANCE_SIMD_SSE2) &&
                 stance_simd_available(STANCE_SIMD_NEON));
    for (stance_simd simd = STANCE_SIMD_SCALAR; simd <= STANCE_SIMD_NEON; simd++)
        assert_int_equal(stn_simd_choose(simd), stance_simd_available(simd) ? simd : best);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_can_quote_the_last_and_is_cut_between_characters),
        cmocka_unit_test(a_fault_reaches_the_handler_and_outlasts_it),
        cmocka_unit_test(the_default_handler_prints_and_the_aborting_one_stops),
        cmocka_unit_test(every_status_has_a_name_of_its_own),
        cmocka_unit_test(a_missing_kernel_form_gives_way_to_the_best),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
