#include "support/command.h"

#include "base/bytes.h"
#include "base/file.h"
#include "base/memory.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static char *bytes;
static size_t size;

TEST(what_is_written_reads_back_with_a_zero_after_it) {
    const char *path = test_scratch_path("héros 勇者.sav");
    assert_ok(stn_file_write(NULL, path, "a\0b\r\n", 5));
    assert_memory_equal(test_read_file(path, &size), "a\0b\r\n", 6);
    assert_int_equal(size, 5);
    assert_ok(stn_file_write(NULL, path, NULL, 0));
    assert_string_equal(test_read_file(path, &size), "");
    assert_int_equal(size, 0);
}

TEST(a_refusal_names_the_path_and_the_cause) {
    const char *missing = test_format("%s/file", test_scratch_path("missing"));
    assert_status(stn_file_read(NULL, missing, 10, &bytes, &size), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), "missing/file: cannot read: no such file");
    assert_null(bytes);
    assert_status(stn_file_write(NULL, missing, "x", 1), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), "missing/file: cannot write: no such file");
    assert_status(stn_file_write(NULL, "", "x", 1), STANCE_IO_ERROR);
    assert_status(stn_file_write(NULL, test_format("%05000d", 0), "x", 1), STANCE_IO_ERROR);
    const char *folder = test_scratch_path("folder/");
    assert_status(stn_file_read(NULL, folder, 10, &bytes, &size), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), "it is a folder");
    assert_status(stn_file_write(NULL, folder, "x", 1), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), "it is a folder");
}

TEST(a_file_may_reach_the_limit_but_not_pass_it) {
    const char *path = test_scratch_text("five", "12345");
    assert_status(stn_file_read(NULL, path, 4, &bytes, &size), STANCE_TOO_LARGE);
    assert_contains(stance_last_error(), "limit of 4 bytes");
    assert_ok(stn_file_read(NULL, path, 5, &bytes, &size));
    assert_string_equal(bytes, "12345");
    free(bytes);
}

static stance_result read_through_pipe(const char *text, size_t limit, test_memory *memory) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
    close(ends[1]);
    stance_allocator allocator = test_allocator(memory);
    stance_result result =
        stn_file_read(&allocator, test_format("/dev/fd/%d", ends[0]), limit, &bytes, &size);
    close(ends[0]);
    if (result.ok)
        assert_string_equal(bytes, text);
    stn_release(&allocator, bytes);
    assert_int_equal(memory->live_blocks, 0);
    return result;
}

TEST(a_pipe_is_read_to_its_end) {
    const char *text = test_format("%012000d", 7);
    test_memory memory = {0};
    assert_ok(read_through_pipe(text, 12000, &memory));
    assert_status(read_through_pipe(text, 11999, &(test_memory){0}), STANCE_TOO_LARGE);
    for (size_t failing = 1; failing <= memory.allocations; failing++)
        assert_status(read_through_pipe(text, 12000, &(test_memory){.fail_at = failing}),
                      STANCE_OUT_OF_MEMORY);
}

TEST(a_pipe_is_written_and_not_replaced) {
    const char *path = test_scratch_path("fifo");
    assert_int_equal(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    assert_ok(stn_file_write(NULL, path, "hello", 6));
    char text[8];
    assert_int_equal(read(reader, text, sizeof text), 6);
    assert_string_equal(text, "hello");
    close(reader);
}

TEST(a_failed_write_leaves_the_old_file_and_nothing_else) {
    const char *path = test_scratch_text("saves/game", "old");
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    assert_true(signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max});
    stance_result result = stn_file_write(NULL, path, "much too long", 13);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_status(result, STANCE_IO_ERROR);
    stance_allocator failing = test_allocator(&(test_memory){.fail_at = 1});
    assert_status(stn_file_write(&failing, path, "new", 3), STANCE_OUT_OF_MEMORY);
    assert_string_equal(test_read_file(path, NULL), "old");
    assert_string_equal(test_run("ls", "-A", test_scratch_path("saves")).out, "game\n");
}

TEST(a_path_is_inside_a_folder_only_if_its_links_stay_there) {
    const char *folder = test_scratch_path("mod/");
    const char *inner = test_scratch_text("mod/data/a", "");
    const char *beside = test_scratch_text("modern/a", "");
    assert_int_equal(symlink(inner, test_scratch_path("mod/near")), 0);
    assert_int_equal(symlink(beside, test_scratch_path("mod/far")), 0);
    assert_ok(stn_file_check_inside(folder, test_scratch_path("mod/near")));
    assert_ok(stn_file_check_inside("/", beside));
    assert_status(stn_file_check_inside(folder, test_scratch_path("mod/far")), STANCE_UNSUPPORTED);
}

TEST(a_created_file_starts_empty_and_grows_in_place) {
    const char *path = test_scratch_text("log", "older text");
    FILE *file;
    assert_ok(stn_file_create(path, &file));
    assert_true(fputs("new", file) >= 0 && fflush(file) == 0);
    assert_string_equal(test_read_file(path, NULL), "new");
    assert_int_equal(fclose(file), 0);
    assert_status(stn_file_create(test_scratch_path("folder/"), &file), STANCE_IO_ERROR);
    assert_contains(stance_last_error(), "cannot write: it is a folder");
}

static unsigned mode_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & 0777;
}

static const char *temporary_name(const char *name, pid_t process) {
    return test_format("stance-%08x-%d-0.tmp", (unsigned)stn_hash_bytes(0, name, strlen(name)),
                       process);
}

TEST(writing_keeps_links_permissions_and_neighbours) {
    const char *target = test_scratch_text("target", "old");
    const char *neighbour = test_scratch_text(temporary_name("target", getpid()), "mine");
    const char *link = test_scratch_path("link");
    assert_int_equal(chmod(target, 0640), 0);
    assert_int_equal(symlink(target, link), 0);
    assert_ok(stn_file_write(NULL, link, "new", 3));
    assert_string_equal(test_read_file(target, NULL), "new");
    assert_string_equal(test_read_file(neighbour, NULL), "mine");
    assert_int_equal(mode_of(target), 0640);
}

/* This takes the system's place, to see what is synced and what the file holds by then. */
static const char *synced_path;
static char syncs[64];

int fsync(int fd) {
    struct stat status;
    if (synced_path && fstat(fd, &status) == 0) {
        const char *what = S_ISDIR(status.st_mode) ? "folder" : "file";
        size_t used = strlen(syncs);
        (void)snprintf(syncs + used, sizeof syncs - used, "%s:%s ", what,
                       test_read_file(synced_path, NULL));
    }
    return 0;
}

TEST(the_file_is_synced_before_the_rename_and_its_folder_after) {
    synced_path = test_scratch_text("synced", "old");
    assert_ok(stn_file_write(NULL, synced_path, "new", 3));
    synced_path = NULL;
    assert_string_equal(syncs, "file:old folder:new ");
}

TEST(a_private_file_is_private_while_it_is_written) {
    const char *path = test_scratch_text("secret", "old");
    assert_int_equal(chmod(path, 0600), 0);
    pid_t child = fork();
    if (child == 0) { /* it is killed in the middle, and leaves its temporary file */
        (void)signal(SIGXFSZ, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
        _exit(stn_file_write(NULL, path, "much too long", 13).ok);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_int_equal(mode_of(test_scratch_path(temporary_name("secret", child))), 0600);
}

TEST(the_longest_name_can_be_written) {
    const char *path = test_scratch_path(test_format("%0255d", 1));
    assert_ok(stn_file_write(NULL, path, "new", 3));
    assert_string_equal(test_read_file(path, NULL), "new");
}

TEST(a_link_to_nothing_yet_is_written_through) {
    const char *link = test_scratch_path("links/first");
    test_scratch_path("links/");
    assert_int_equal(symlink("second", link), 0);
    assert_int_equal(symlink("../end", test_scratch_path("links/second")), 0);
    assert_ok(stn_file_write(NULL, link, "new", 3));
    assert_string_equal(test_read_file(test_scratch_path("end"), NULL), "new");
    struct stat status;
    assert_true(lstat(link, &status) == 0 && S_ISLNK(status.st_mode));

    const char *circle = test_scratch_path("circle");
    assert_int_equal(symlink("circle", circle), 0);
    assert_status(stn_file_write(NULL, circle, "new", 3), STANCE_IO_ERROR);
}

TEST(a_log_that_is_open_already_is_added_to) {
    const char *path = test_scratch_text("appended", "old ");
    int log = open(path, O_WRONLY | O_APPEND);
    const char *link = test_scratch_path("like-stdout");
    assert_int_equal(symlink(test_format("/dev/fd/%d", log), link), 0);
    assert_ok(stn_file_write(NULL, link, "save ", 5));
    FILE *file;
    assert_ok(stn_file_create(link, &file));
    assert_true(fputs("trace ", file) >= 0 && fclose(file) == 0);
    assert_int_equal(write(log, "end", 3), 3);
    close(log);
    assert_string_equal(test_read_file(path, NULL), "old save trace end");
}

static void ignore_signal(int number) {
    (void)number;
}

static void interrupt_parent(void) {
    for (int i = 0; i < 3; i++) {
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
        kill(getppid(), SIGUSR1);
    }
}

TEST(a_signal_does_not_end_a_read_or_a_write) {
    enum { LARGE = 1 << 20 }; /* more than a pipe holds */
    static char block[LARGE];
    const char *path = test_scratch_path("slow");
    assert_int_equal(mkfifo(path, 0600), 0);
    const char *back = test_scratch_path("back");
    assert_int_equal(mkfifo(back, 0600), 0);
    assert_int_equal(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore_signal}, NULL), 0);
    pid_t child = fork();
    if (child == 0) {
        interrupt_parent();
        int end = open(path, O_WRONLY);
        interrupt_parent();
        bool sent = write(end, "late", 4) == 4 && close(end) == 0;
        FILE *from = fopen(back, "rb");
        interrupt_parent();
        _exit(!(sent && fread(block, 1, LARGE, from) == LARGE && fgetc(from) == EOF));
    }
    assert_ok(stn_file_read(NULL, path, 10, &bytes, &size));
    assert_string_equal(bytes, "late");
    free(bytes);
    assert_ok(stn_file_write(NULL, back, block, LARGE));
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

TEST(one_file_is_known_by_any_spelling_before_and_after_it_is_made) {
    const char *folder = test_scratch_path("same/");
    const char *path = test_format("%sx", folder);
    const char *link = test_scratch_path("to-x");
    assert_int_equal(symlink(path, link), 0);
    for (int made = 0; made < 2; made++) {
        assert_true(stn_same_file(path, test_format("%s../same/./x", folder)));
        assert_true(stn_same_file(link, path));
        assert_false(stn_same_file(path, test_format("%sy", folder)));
        assert_false(stn_same_file(path, test_scratch_path("x")));
        assert_ok(stn_file_write(NULL, path, "", 0));
    }
    assert_false(stn_same_file("/dev/null", "/dev/null"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_reads_back_with_a_zero_after_it),
        cmocka_unit_test(a_refusal_names_the_path_and_the_cause),
        cmocka_unit_test(a_file_may_reach_the_limit_but_not_pass_it),
        cmocka_unit_test(a_pipe_is_read_to_its_end),
        cmocka_unit_test(a_pipe_is_written_and_not_replaced),
        cmocka_unit_test(a_failed_write_leaves_the_old_file_and_nothing_else),
        cmocka_unit_test(a_path_is_inside_a_folder_only_if_its_links_stay_there),
        cmocka_unit_test(a_created_file_starts_empty_and_grows_in_place),
        cmocka_unit_test(writing_keeps_links_permissions_and_neighbours),
        cmocka_unit_test(the_file_is_synced_before_the_rename_and_its_folder_after),
        cmocka_unit_test(a_private_file_is_private_while_it_is_written),
        cmocka_unit_test(the_longest_name_can_be_written),
        cmocka_unit_test(a_link_to_nothing_yet_is_written_through),
        cmocka_unit_test(a_log_that_is_open_already_is_added_to),
        cmocka_unit_test(a_signal_does_not_end_a_read_or_a_write),
        cmocka_unit_test(one_file_is_known_by_any_spelling_before_and_after_it_is_made),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
