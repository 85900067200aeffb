/* Traces as files: the samples of each version, and what `stance lens` does with other things. */
#include "transcript.h"

#include "trace/format.h"

#include <sys/stat.h>

#define SAMPLE TEST_SOURCE_DIR "/tests/lens/boxer-v1.trace"

static test_output export_page(const char *trace) {
    test_output output = test_stance("lens", trace, "--html", test_scratch_path("page.html"));
    if (strstr(output.err, "this build has no Lens"))
        skip();
    return output;
}

TEST(the_sample_of_the_first_version_still_reads) {
    size_t size;
    const char *bytes = test_read_file(SAMPLE, &size);
    const char *text = transcribe(bytes, size);
    assert_contains(text, "REFUSED 2 2 exit_locked commit\nQUEUED 2 2\n");
    assert_contains(text, "PRINT down after 2 punches\n");
    assert_contains(text, "TICK 179\nEND\n");
}

/* tests/tools/test_samples.c says how it was made. */
TEST(the_sample_of_the_second_version_still_reads) {
    size_t size;
    const char *bytes = test_read_file(TEST_SOURCE_DIR "/tests/lens/brawl-v2.trace", &size);
    const char *text = transcribe(bytes, size);
    assert_contains(text, "PRINT hit by a fierce boxer, 76 left\n");
    assert_contains(text, "exit_locked commit");
    assert_contains(text, "TICK 239\n");
    assert_string_equal(text + strlen(text) - strlen("END\n"), "END\n");
}

TEST(a_trace_cut_at_any_byte_reads_up_to_its_last_whole_record) {
    size_t size;
    const char *bytes = test_read_file(SAMPLE, &size);
    const char *whole = transcribe(bytes, size);
    size_t before = 0;
    for (size_t cut = STN_TRACE_HEADER_SIZE; cut < size; cut++) {
        const char *text = transcribe(bytes, cut);
        assert_in_range(strlen(text), before, strlen(whole) - strlen("END\n"));
        before = strlen(text);
        assert_memory_equal(text, whole, before);
    }
    assert_int_equal(before, strlen(whole) - strlen("END\n"));
}

TEST(a_page_is_written_for_a_trace_that_is_cut_or_damaged) {
    size_t size;
    const char *bytes = test_read_file(SAMPLE, &size);
    assert_exit(export_page(test_scratch_bytes("cut.trace", bytes, size / 2)), 0);
    const char *script_end = (const char *)memchr(bytes + 200, '\0', size - 200);
    for (size_t at = (size_t)(script_end - bytes); at < (size_t)(script_end - bytes) + 100;
         at += 9) {
        char damaged[4096];
        assert_true(size <= sizeof damaged);
        memcpy(damaged, bytes, size);
        damaged[at] ^= 5;
        assert_exit(export_page(test_scratch_bytes("damaged.trace", damaged, size)), 0);
    }
}

static void assert_refused(const char *path, const char *cause) {
    test_output outputs[] = {export_page(path), test_stance("lens", path)};
    for (size_t i = 0; i < 2; i++) {
        assert_exit(outputs[i], 1);
        assert_contains(outputs[i].err, test_format("%s: %s", path, cause));
    }
}

TEST(any_other_file_gets_a_clear_message) {
    assert_refused(test_scratch_path("absent"), "cannot read: no such file");
    assert_refused(TEST_SOURCE_DIR, "cannot read: it is a folder");
    assert_refused(test_scratch_text("empty", ""), "the file is empty");
    assert_refused(TEST_SOURCE_DIR "/tests/lens/scenes/boxer.bas", "this is not a trace");
    assert_refused(test_scratch_text("stub", "STNT"), "the trace ends before its first record");
    assert_refused(test_scratch_text("newer", "STNTRACE\3"), "the trace is of version 3");
    assert_int_equal(mkfifo(test_scratch_path("pipe"), 0600), 0);
    assert_refused(test_scratch_path("pipe"), "cannot read: it is not an ordinary file");
}

TEST(wrong_calls_leave_the_trace_alone) {
    const char *trace = test_scratch_text("kept.trace", "STNTRACE\1");
    assert_exit(test_stance("lens", trace, "--html", trace), 2);
    assert_exit(test_stance("lens", trace, "--port", "65536"), 2);
    assert_exit(test_stance("lens", trace, "--port", "1", "--html", test_scratch_path("x")), 2);
    assert_string_equal(test_read_file(trace, NULL), "STNTRACE\1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sample_of_the_first_version_still_reads),
        cmocka_unit_test(the_sample_of_the_second_version_still_reads),
        cmocka_unit_test(a_trace_cut_at_any_byte_reads_up_to_its_last_whole_record),
        cmocka_unit_test(a_page_is_written_for_a_trace_that_is_cut_or_damaged),
        cmocka_unit_test(any_other_file_gets_a_clear_message),
        cmocka_unit_test(wrong_calls_leave_the_trace_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
