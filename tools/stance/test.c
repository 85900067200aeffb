/* The command `stance test`. */
#include "commands.h"

#include "base/file.h"
#include "base/text.h"
#include "play/player.h"
#include "play/scenario.h"
#include "play/scenario_read.h"
#include "play/scenario_settings.h"
#include "play/scenario_verbs.h"
#include "prove/junit.h"
#include "prove/text.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char scenario_ending[] = ".scenario";

typedef struct {
    cli_source_desc desc; /* what the options give every scenario */
    const char *junit_path;
    bool prints_log;
    test_result *results;
    uint32_t count, capacity;
    stn_arena arena;
} test_job;

static bool is_scenario_name(const char *path) {
    size_t size = strlen(path), ending = strlen(scenario_ending);
    return size > ending &&
           stn_text_equal_folded(path + size - ending, ending, scenario_ending, ending);
}

static bool add_scenario(test_job *job, const char *path) {
    if (!stn_reserve(&cli_heap, &job->results, &job->capacity, job->count + 1,
                     sizeof *job->results))
        return false;
    job->results[job->count++] = (test_result){.path = path};
    return true;
}

/* By name. Hidden files, such as the "._" ones of macOS, and links to folders are passed over. */
static bool find_scenarios(test_job *job, const char *folder) {
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    bool ok = count >= 0;
    if (!ok)
        stn_set_error("%s: cannot read: %s", folder, strerror(errno));
    for (int i = 0; i < count; free(entries[i++])) {
        if (!ok || entries[i]->d_name[0] == '.')
            continue;
        stn_writer joined = {.allocator = &cli_heap};
        text_add(&joined, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                 entries[i]->d_name);
        const char *path = text_keep(&joined, &job->arena);
        struct stat status;
        if (path && lstat(path, &status) == 0 && S_ISDIR(status.st_mode))
            ok = find_scenarios(job, path);
        else
            ok = path && (!is_scenario_name(path) || add_scenario(job, path));
    }
    free((void *)entries);
    return ok;
}

/* `hero.jump.scenario` is for `hero.jump.bas`, or else for `hero.bas`. */
static const char *find_script(test_job *job, const char *scenario) {
    static const char *const endings[] = {"bas", "luau", "lua", "scxml"};
    const char *slash = strrchr(scenario, '/'), *name = slash ? slash + 1 : scenario;
    for (const char *dot = name + strlen(name); --dot > name;) {
        for (size_t i = 0; *dot == '.' && i < STN_COUNT(endings); i++) {
            stn_writer joined = {.allocator = &cli_heap};
            text_add(&joined, "%.*s.%s", (int)(dot - scenario), scenario, endings[i]);
            const char *path = text_keep(&joined, &job->arena);
            if (path && cli_files_have(&(cli_files){0}, path))
                return path;
        }
    }
    cli_fail(
        "%s: no script shares its name; say which it is for with a line such as: script hero.bas",
        scenario);
    return NULL;
}

static bool open_test(test_job *job, const char *path, cli_scenario *scenario, cli_player *player) {
    scenario_settings settings = {0};
    if (!scenario_open(scenario, path, &settings))
        return false;
    player->desc = job->desc;
    player->desc.path = settings.script ? settings.script : find_script(job, path);
    scenario_fill_source(&settings, &player->desc);
    player->desc.seed = settings.seed;
    player->rate = settings.rate;
    if (!player->desc.path || !player_open(player))
        return false;
    if (population_spawn(&player->population, settings.count ? (uint32_t)settings.count : 1))
        return scenario_read(scenario, &player->population);
    cli_fail("%s: %s", player->desc.path, stance_last_error());
    return false;
}

static test_verdict play_test(cli_scenario *scenario, cli_player *player) {
    player->log.target_width = player->population.longest_name;
    bool ok = true;
    for (uint64_t left = scenario_ticks(scenario, player->stage); ok && left > 0; left--) {
        scenario_apply(scenario, &player->population, &player->log);
        ok = stance_stage_tick(player->stage).ok;
    }
    log_end(&player->log);
    return ok && scenario->failures == 0 && player->log.script_error_count == 0 ? TEST_PASSED
                                                                                : TEST_FAILED;
}

static void run_test(test_job *job, test_result *result) {
    cli_scenario scenario = {0};
    cli_player player = {
        .threads = 1, .format = job->prints_log ? LOG_TABLE : LOG_NOTHING, .strict = true};
    stn_writer errors = {.allocator = &cli_heap};
    double started = clock_seconds();
    cli_keep_errors(&errors);
    result->verdict = open_test(job, result->path, &scenario, &player)
                          ? play_test(&scenario, &player)
                          : TEST_NOT_RUN;
    if (!player_close(&player))
        result->verdict = TEST_NOT_RUN;
    cli_keep_errors(NULL);
    result->seconds = clock_seconds() - started;
    const char *kept = text_keep(&errors, &job->arena);
    result->errors = kept ? kept : "";
    printf("%s  ", result->verdict == TEST_PASSED ? "ok    " : "FAILED");
    cli_print_name(result->path);
    if (result->verdict == TEST_NOT_RUN)
        puts(": it could not be run");
    else if (scenario.failures > 0)
        printf(": %" PRIu32 " of %" PRIu32 " expectations did not hold\n", scenario.failures,
               scenario.expectations);
    else if (result->verdict == TEST_FAILED)
        puts(": there was a fault");
    else
        printf(" (%" PRIu32 " expectation%s)\n", scenario.expectations,
               plural(scenario.expectations));
    scenario_release(&scenario);
}

static int run_all(test_job *job, const char *folder) {
    uint32_t failed = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        run_test(job, &job->results[i]);
        failed += job->results[i].verdict != TEST_PASSED;
    }
    printf("%" PRIu32 " passed, %" PRIu32 " failed\n", job->count - failed, failed);
    if (job->junit_path && !junit_write(job->junit_path, folder, job->results, job->count))
        return cli_fail("%s", stance_last_error());
    return failed ? CLI_FAILED : CLI_OK;
}

static int run_tests(const cli_call *call) {
    test_job job = {0};
    const cli_option options[] = {
        {"junit", "FILE", "also write the results as JUnit XML", .text = &job.junit_path},
        {"log", NULL, "print what happens, as \"stance run\" does", .flag = &job.prints_log},
        CLI_SOURCE_OPTIONS(job.desc),
    };
    const char *folder = cli_parse(call, options, STN_COUNT(options));
    bool is_file = cli_files_have(&(cli_files){0}, folder);
    if (is_file && !is_scenario_name(folder))
        return cli_wrong_call(call, "%s is not a folder or a %s file", folder, scenario_ending);
    if (job.junit_path && is_scenario_name(job.junit_path))
        return cli_wrong_call(call, "--junit would write over the scenario %s", job.junit_path);
    int status;
    if (!(is_file ? add_scenario(&job, folder) : find_scenarios(&job, folder)))
        status = cli_fail("%s", stance_last_error());
    else if (job.count == 0)
        status = cli_fail("%s: there is no %s file in it", folder, scenario_ending);
    else
        status = run_all(&job, folder);
    stn_release(&cli_heap, job.results);
    stn_arena_release(&job.arena, &cli_heap);
    return status;
}

const cli_command cli_test_command = {
    "test", "FOLDER", "Run every scenario in a folder, and check what each expects",
    "A scenario is a .scenario file, in FOLDER or below it. FOLDER may also be one scenario.\n"
    "It runs with the script that its \"script FILE\" line names, or else with the one that "
    "shares\n"
    "its name: hero.scenario and hero.jump.scenario both go with hero.bas.\n"
    "It fails on a failed \"expect\", a broken ALWAYS or a fault. The exit status is then 1.\n",
    run_tests};
