#define _XOPEN_SOURCE 700

#include "support/command.h"

#include "base/file.h"
#include "base/memory.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static stn_arena texts;
static char scratch_folder[512];

const char *test_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = stn_arena_allocate(&texts, NULL, size, 1);
    assert_non_null(text);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

static void remove_scratch_folder(void) {
    nftw(scratch_folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *test_scratch_path(const char *name) {
    if (!scratch_folder[0]) {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(scratch_folder, sizeof scratch_folder, "%s/stance-test-XXXXXX",
                       parent && *parent ? parent : "/tmp");
        assert_non_null(mkdtemp(scratch_folder));
        assert_int_equal(atexit(remove_scratch_folder), 0);
    }
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
        mkdir(test_format("%s/%.*s", scratch_folder, (int)(slash - name), name), 0700);
    return test_format("%s/%s", scratch_folder, name);
}

const char *test_scratch_bytes(const char *name, const void *bytes, size_t size) {
    const char *path = test_scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *test_scratch_text(const char *name, const char *text) {
    return test_scratch_bytes(name, text, strlen(text));
}

const char *test_read_file(const char *path, size_t *size) {
    char *bytes;
    size_t count;
    assert_ok(stn_file_read(NULL, path, SIZE_MAX, &bytes, &count));
    const char *kept = stn_arena_copy(&texts, NULL, bytes, count);
    free(bytes);
    if (size)
        *size = count;
    return kept;
}

test_output test_run_list(const char *const *arguments) {
    const char *out = test_scratch_path(".stdout");
    const char *err = test_scratch_path(".stderr");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, out, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, err, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    pid_t child;
    int cause = posix_spawnp(&child, arguments[0], &files, NULL, (char *const *)arguments, environ);
    posix_spawn_file_actions_destroy(&files);
    if (cause != 0)
        return (test_output){127, "", test_format("%s: %s", arguments[0], strerror(cause))};
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (test_output){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                         test_read_file(out, NULL), test_read_file(err, NULL)};
}

const char *test_stance_path(void) {
    return TEST_BIN_DIR "/stance";
}

/* A sanitizer ends a program with status 1, which would pass for a refusal. */
void check_exit(test_output output, int expected, const char *file, int line) {
    if (output.status == expected && !strstr(output.err, "Sanitizer") &&
        !strstr(output.err, ": runtime error: "))
        return;
    (void)fprintf(stderr, "expected status %d, got %d\n%.2000s%.4000s", expected, output.status,
                  output.out, output.err);
    _fail(file, line);
}
