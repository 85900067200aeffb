/* Scratch files, and running programs. Every text that these return lasts until the test program
 * ends, when the scratch folder is removed too. */
#ifndef TEST_COMMAND_H
#define TEST_COMMAND_H

#include "support/support.h"

const char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The path of `name` in this program's own scratch folder. The folders in `name` are made. */
const char *test_scratch_path(const char *name);
/* These write a scratch file and return its path. */
const char *test_scratch_bytes(const char *name, const void *bytes, size_t size);
const char *test_scratch_text(const char *name, const char *text);

/* The file's bytes with a zero byte after them. `size` may be NULL. */
const char *test_read_file(const char *path, size_t *size);

typedef struct {
    int status; /* 128 and the signal's number if one ended it; 127 if there is no such program */
    const char *out, *err;
} test_output;

/* Runs a program, with no shell and no input, and waits. The list ends with NULL. */
test_output test_run_list(const char *const *arguments);
#define test_run(...) test_run_list((const char *const[]){__VA_ARGS__, NULL})
#define test_stance(...) test_run(test_stance_path(), __VA_ARGS__)
const char *test_stance_path(void);

/* Shows what the program printed when its status is another. */
#define assert_exit(output, expected) check_exit((output), (expected), __FILE__, __LINE__)
void check_exit(test_output output, int expected, const char *file, int line);

#endif
