/* Test results as JUnit XML, which most CI servers show. */
#ifndef STANCE_CLI_JUNIT_H
#define STANCE_CLI_JUNIT_H

#include <stdbool.h>
#include <stddef.h>

typedef enum { TEST_PASSED, TEST_FAILED, TEST_NOT_RUN } test_verdict;

typedef struct {
    const char *path;
    test_verdict verdict;
    const char *errors; /* all that it printed to stderr */
    double seconds;
} test_result;

/* False with the last error set. */
bool junit_write(const char *path, const char *suite, const test_result *results, size_t count);

#endif
