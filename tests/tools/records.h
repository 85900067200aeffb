/* Running scripts through the real program, and reading its JSON log. */
#ifndef TEST_RECORDS_H
#define TEST_RECORDS_H

#include "support/command.h"

extern const char boxer_script[], guard_script[];

/* Saves both texts, and runs them with --json and the further options. */
test_output run_texts(const char *script, const char *scenario, const char *const *options);
#define run_json(script, scenario, ...)                                                            \
    run_texts(script, scenario, (const char *const[]){__VA_ARGS__, NULL})

/* The records of the listed kinds, each as its values of the listed keys, with "; " between the
 * records. It checks that the run succeeded, and that the whole log has the promised form. */
const char *brief(test_output output, const char *kinds, const char *keys);
#define assert_records(output, kinds, keys, expected)                                              \
    assert_string_equal(brief(output, kinds, keys), expected)

/* The log up to its last line, which is the `end` record. */
const char *without_end(const char *log);
size_t count_of(const char *text, const char *part);

/* Status 1, nothing on stdout, and this in the message. */
#define assert_refused(call, part)                                                                 \
    do {                                                                                           \
        test_output refusal = (call);                                                              \
        assert_exit(refusal, 1);                                                                   \
        assert_contains(refusal.err, part);                                                        \
        assert_string_equal(refusal.out, "");                                                      \
    } while (0)

#endif
