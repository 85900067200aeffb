/* These wait for what the program prints, never for a time. */
#include "records.h"

#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { GIVE_UP_MILLISECONDS = 60000 };

static struct {
    pid_t child;
    int output; /* both of its streams */
} watcher;

static void start_watching(const char *script, const char *option, const char *value) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
    posix_spawn_file_actions_addclose(&files, ends[0]);
    const char *arguments[] = {test_stance_path(), "run",  script, "--watch",
                               "--json",           option, value,  NULL};
    assert_int_equal(
        posix_spawn(&watcher.child, arguments[0], &files, NULL, (char *const *)arguments, environ),
        0);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    watcher.output = ends[0];
}

/* Reads on to the end of a line that has `part`, and returns all that it read. */
static const char *await(const char *part) {
    static char text[1 << 20];
    size_t size = 0;
    for (size_t line = 0; size + 1 < sizeof text;) {
        struct pollfd ready = {.fd = watcher.output, .events = POLLIN};
        if (poll(&ready, 1, GIVE_UP_MILLISECONDS) != 1 || read(watcher.output, text + size, 1) != 1)
            break;
        text[++size] = '\0';
        if (text[size - 1] == '\n' && strstr(text + line, part))
            return test_format("%s", text);
        line = text[size - 1] == '\n' ? size : line;
    }
    fail_msg("no \"%s\" in:\n%.*s", part, (int)(size < 2000 ? size : 2000), text);
    return "";
}

static void interrupt(void) {
    assert_int_equal(kill(watcher.child, SIGINT), 0);
    await("\"kind\": \"end\"");
    int status = -1;
    assert_int_equal(waitpid(watcher.child, &status, 0), watcher.child);
    watcher.child = 0;
    assert_int_equal(status, 0);
}

static int clean_up(void **unused) {
    (void)unused;
    if (watcher.child && kill(watcher.child, SIGKILL) == 0)
        waitpid(watcher.child, NULL, 0);
    if (watcher.output)
        close(watcher.output);
    watcher.child = 0;
    watcher.output = 0;
    return 0;
}

/* It counts its visits to Wake, so a restart or a lost variable shows. */
static const char *counter(const char *state, const char *word) {
    return test_format("STATE Clock\n VAR visits\n Wake: visits += 1 : GOTO %s\n"
                       " %s: UPDATE PRINT \"%s \"; visits\nENDSTATE\n",
                       state, state, word);
}

TEST(a_save_reloads_the_script_and_targets_keep_their_state) {
    const char *script = test_scratch_text("clock.bas", counter("Busy", "tick"));
    start_watching(script, "--count", "2");
    await("tick 1");
    test_scratch_text("clock.bas", counter("Busy", "tock"));
    const char *log = await("tock 1");
    assert_contains(log, "\"target\": \"Clock\", \"kind\": \"reloaded\"");
    assert_int_equal(count_of(log, "\"enter\""), count_of(log, "Clock#2\", \"kind\": \"enter\""));
    for (int round = 0; round < 2; round++) {
        const char *word = round ? "ping" : "pong";
        assert_int_equal(rename(test_scratch_text("clock.new", counter("Busy", word)), script), 0);
        assert_int_equal(count_of(await(test_format("%s 1", word)), "\"enter\""), 0);
    }
    interrupt();
}

TEST(a_broken_or_missing_script_is_reported_and_the_old_one_runs_on) {
    const char *script = test_scratch_text("clock.bas", counter("Busy", "tick"));
    start_watching(script, NULL, NULL);
    await("tick 1");
    test_scratch_text("clock.bas", "STATE Clock\n Busy: GOTO Bsy\nENDSTATE\n");
    assert_contains(await("the last good version runs on"),
                    "clock.bas:2:13: no state named \"Bsy\"");
    await("tick 1");
    assert_int_equal(remove(script), 0);
    assert_int_equal(count_of(await("no such file"), "Bsy"), 0);
    await("tick 1");
    test_scratch_text("clock.bas", counter("Busy", "tock"));
    assert_int_equal(count_of(await("tock 1"), "\"enter\""), 0);
    interrupt();
}

TEST(a_target_whose_state_is_gone_restarts) {
    start_watching(test_scratch_text("clock.bas", counter("Busy", "tick")), NULL, NULL);
    await("tick 1");
    test_scratch_text("clock.bas", counter("Working", "tock"));
    assert_contains(await("tock"), "\"kind\": \"restarted\", \"path\": \"Busy\"");
    interrupt();
}

TEST(blocks_come_and_go_with_the_edits_and_an_interrupt_still_saves) {
    const char *alone = counter("Busy", "tick");
    const char *pair = test_format(
        "%sSTATE Bell\n Ring: SEND ding TO Clock\n EXIT PRINT \"gone\"\nENDSTATE\n", alone);
    const char *script = test_scratch_text("clock.bas", alone);
    const char *save = test_scratch_path("clock.save");
    start_watching(script, "--save", save);
    await("tick 1");
    for (int round = 0; round < 2; round++) {
        test_scratch_text("clock.bas", pair);
        await("\"target\": \"Bell\", \"kind\": \"enter\"");
        test_scratch_text("clock.bas", alone);
        assert_int_equal(count_of(await("gone"), "fault"), 0);
    }
    interrupt();
    assert_records(test_stance("run", script, "--load", save, "--ticks", "1", "--json"),
                   "print enter", "target text", "Clock tick 1");
}

TEST(a_lua_module_is_watched_and_a_script_that_spawns_as_it_loads_is_not_reloaded) {
    static const char form[] = "local stage = ...\n"
                               "local word = require('./word')\n"
                               "local clock = require('state').define{name = 'Clock', states = {\n"
                               "  {name = 'Busy', update = function() print(word) end}}}\n"
                               "%s return clock\n";
    test_scratch_text("word.lua", "return 'tick'");
    const char *script = test_scratch_text("clock.lua", test_format(form, ""));
    if (strstr(test_stance("run", script, "--ticks", "0").err, "built without"))
        skip();
    start_watching(script, NULL, NULL);
    await("\"tick\"}");
    test_scratch_text("word.lua", "return 'tock'");
    assert_int_equal(count_of(await("tock"), "\"enter\""), 0);
    test_scratch_text("clock.lua", test_format(form, "stage:spawn(clock)"));
    assert_contains(await("the last good version runs on"), "spawns while it loads");
    test_scratch_text("clock.lua", test_format(form, "word = 'ping'"));
    const char *log = await("ping");
    assert_int_equal(count_of(log, "\"enter\"") + count_of(log, "fault"), 0);
    interrupt();
}

TEST(watching_changes_nothing_in_the_log) {
    const char *steps = "1 * press punch\n3 * press punch";
    assert_string_equal(run_json(boxer_script, steps, "--ticks", "6", "--watch").out,
                        run_json(boxer_script, steps, "--ticks", "6").out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_save_reloads_the_script_and_targets_keep_their_state, clean_up),
        cmocka_unit_test_teardown(a_broken_or_missing_script_is_reported_and_the_old_one_runs_on,
                                  clean_up),
        cmocka_unit_test_teardown(a_target_whose_state_is_gone_restarts, clean_up),
        cmocka_unit_test_teardown(blocks_come_and_go_with_the_edits_and_an_interrupt_still_saves,
                                  clean_up),
        cmocka_unit_test_teardown(
            a_lua_module_is_watched_and_a_script_that_spawns_as_it_loads_is_not_reloaded, clean_up),
        cmocka_unit_test(watching_changes_nothing_in_the_log),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
