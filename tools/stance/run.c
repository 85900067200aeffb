/* The command `stance run`. */
#include "commands.h"

#include "base/file.h"
#include "base/number.h"
#include "play/live.h"
#include "play/scenario.h"
#include "play/scenario_read.h"
#include "play/scenario_settings.h"
#include "play/scenario_verbs.h"
#include "play/watch.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_RATE = 100000 };

typedef struct {
    cli_player player;
    const char *scenario_path, *save_path, *load_path, *record_path;
    uint64_t ticks, copies, port;
    bool watch, lens, port_given, ticks_given, rate_given, copies_given, seed_given;
    scenario_settings settings;
    cli_scenario scenario;
    FILE *recording;
    int recording_error;
} run_job;

static void spare_files(const cli_call *call, const run_job *run) {
    const cli_player *player = &run->player;
    const char *files[] = {player->desc.path, player->desc.model, run->scenario_path,
                           player->trace_path, run->record_path};
    const cli_list *clips = &player->desc.clips.files;
    player_spare_files(call, "trace", player->trace_path, clips->items, clips->count);
    player_spare_files(call, "record", run->record_path, clips->items, clips->count);
    player_spare_files(call, "save", run->save_path, clips->items, clips->count);
    player_spare_files(call, "trace", player->trace_path, files, 3);
    player_spare_files(call, "record", run->record_path, files, 4);
    player_spare_files(call, "save", run->save_path, files, 5);
    player_spare_files(call, "trace", player->trace_path, &run->load_path, 1);
    player_spare_files(call, "record", run->record_path, &run->load_path, 1);
}

static void read_options(const cli_call *call, run_job *run) {
    cli_player *player = &run->player;
    bool json = false;
    const cli_option options[] = {
        {"scenario", "FILE", "steps to apply, one a line: TICK TARGET VERB ...",
         .text = &run->scenario_path},
        {"ticks", "N", "how many to run (10 seconds, or until 2 after the last step)",
         .whole = &run->ticks, .most = CLI_MOST_TICKS, .given = &run->ticks_given},
        {"rate", "HZ", "ticks a second (60)", .number = &player->rate, .positive = true,
         .most = MOST_RATE, .given = &run->rate_given},
        {"count", "N", "targets for each block, or times its COUNT; named BLOCK#1 and on (1)",
         .whole = &run->copies, .positive = true, .most = STANCE_MAX_TARGETS,
         .given = &run->copies_given},
        CLI_SOURCE_OPTIONS(player->desc),
        {"seed", "N", "for the random numbers (0)", .whole = &player->desc.seed,
         .given = &run->seed_given},
        {"threads", "N", "to share the work; the result is the same (1)", .whole = &player->threads,
         .positive = true, .most = CLI_MOST_THREADS},
        {"json", NULL, "print one JSON object a line", .flag = &json},
        {"save", "FILE", "save the stage after the last tick", .text = &run->save_path},
        {"load", "FILE", "go on from a save, with its targets, tick, rate and seed",
         .text = &run->load_path},
        {"record", "FILE", "write a recording for \"stance replay\"", .text = &run->record_path},
        {"trace", "FILE", "write a trace for \"stance lens\"", .text = &player->trace_path},
        {"watch", NULL, "run in real time until Ctrl+C, and reload FILE when it is saved",
         .flag = &run->watch},
        {"lens", NULL, "run in real time until Ctrl+C, with a live Lens", .flag = &run->lens},
        {"port", "N", "for --lens; by default, any that is free", .whole = &run->port,
         .most = UINT16_MAX, .given = &run->port_given},
    };
    player->desc.path = cli_parse(call, options, STN_COUNT(options));
    player->format = json ? LOG_JSON : LOG_TABLE;
}

/* An option comes before the scenario's own setting. */
static bool open_scenario(run_job *run) {
    const scenario_settings *settings = &run->settings;
    cli_source_desc *desc = &run->player.desc;
    if (run->scenario_path && !scenario_open(&run->scenario, run->scenario_path, &run->settings))
        return false;
    scenario_fill_source(settings, desc);
    desc->seed = run->seed_given ? desc->seed : settings->seed;
    if (settings->rate > 0 && !run->rate_given)
        run->player.rate = settings->rate;
    if (settings->count > 0 && !run->copies_given)
        run->copies = settings->count;
    run->player.strict = settings->strict;
    return true;
}

static bool load_stage(run_job *run) {
    cli_population *population = &run->player.population;
    if (!population_expect_load(population) ||
        !stance_stage_load_file(population->stage, run->load_path).ok ||
        !population_roll_call(population)) {
        cli_fail("%s", stance_last_error());
        return false;
    }
    population->copies = population_count_copies(population);
    double rate = stance_stage_rate(population->stage);
    if (run->rate_given && rate != run->player.rate)
        cli_fail("%s: warning: --rate is not used, since the save runs at %s", run->load_path,
                 stn_number_text(rate).text);
    if (run->copies_given && population->copies != run->copies)
        cli_fail("%s: warning: --count is not used, since the save has its own targets",
                 run->load_path);
    return true;
}

static bool spawn_population(run_job *run) {
    cli_player *player = &run->player;
    if (!population_spawn(&player->population, (uint32_t)run->copies))
        cli_fail("%s: %s", player->desc.path, stance_last_error());
    else if (stance_stage_targets(player->stage, NULL, NULL, 0) == 0)
        cli_fail("%s: there is nothing to run; the script should return a chart",
                 player->desc.path);
    else
        return true;
    return false;
}

static bool write_recording(const void *bytes, size_t size, void *data) {
    run_job *run = data;
    if (fwrite(bytes, 1, size, run->recording) != size)
        run->recording_error = errno;
    return run->recording_error == 0;
}

static bool fail_recording(const run_job *run) {
    cli_fail("%s: cannot write: %s", run->record_path,
             run->recording_error ? strerror(run->recording_error) : stance_last_error());
    return false;
}

static bool start_recording(run_job *run) {
    if (!run->record_path)
        return true;
    if (!stn_file_create(run->record_path, &run->recording).ok) {
        cli_fail("%s", stance_last_error());
        return false;
    }
    stn_writer files = {.allocator = &cli_heap};
    player_pack(&run->player, &files);
    bool ok = !files.failed &&
              stance_stage_start_recording(run->player.stage, (stance_sink){write_recording, run},
                                           &(stance_attachment){files.bytes, files.size})
                  .ok;
    stn_writer_release(&files);
    if (ok)
        return true;
    (void)fclose(run->recording);
    run->recording = NULL;
    return fail_recording(run);
}

static bool stop_recording(run_job *run) {
    if (!run->recording)
        return true;
    bool ok = stance_stage_stop_recording(run->player.stage).ok;
    if (fclose(run->recording) != 0 && run->recording_error == 0)
        run->recording_error = errno;
    return (ok && run->recording_error == 0) || fail_recording(run);
}

static uint64_t count_ticks(const run_job *run) {
    if (run->ticks_given || run->watch || live_debugger())
        return run->ticks_given ? run->ticks : CLI_MOST_TICKS;
    return scenario_ticks(&run->scenario, run->player.stage);
}

/* False when it had to stop early. Whoever owns the file that failed says why. */
static bool play(run_job *run) {
    cli_player *player = &run->player;
    cli_watch watch;
    stance_debugger *debugger = live_debugger();
    if (debugger)
        live_note_settings();
    if (run->watch || debugger)
        watch_start(&watch, run->watch);
    uint64_t end = stance_stage_ticks(player->stage) + count_ticks(run);
    while (stance_stage_ticks(player->stage) < end) {
        if ((run->watch || debugger) && !watch_wait(&watch, player))
            break;
        if (debugger && !stance_debugger_begin_tick(debugger)) {
            log_settle(&player->log);
            continue;
        }
        player->log.target_width = player->population.longest_name;
        scenario_apply(&run->scenario, &player->population, &player->log);
        if (!stance_stage_tick(player->stage).ok) {
            cli_fail("%s: %s", player->desc.path, stance_last_error());
            return false;
        }
        if (ferror(stdout) || run->recording_error)
            return false;
    }
    log_end(&player->log);
    uint32_t unreached = run->scenario.count - run->scenario.next;
    if (unreached > 0 && player->format == LOG_TABLE)
        printf("%" PRIu32 " later %s not reached; the next is for tick %" PRIu64 ".\n", unreached,
               unreached == 1 ? "step was" : "steps were",
               run->scenario.steps[run->scenario.next].tick);
    return true;
}

static bool save_stage(const run_job *run) {
    if (!run->save_path || stance_stage_save_file(run->player.stage, run->save_path, NULL).ok)
        return true;
    cli_fail("%s", stance_last_error());
    return false;
}

static int run_script(const cli_call *call) {
    run_job run = {.player = {.rate = 60, .threads = 1}, .copies = 1};
    cli_player *player = &run.player;
    read_options(call, &run);
    if (player->rate < 0.001)
        return cli_wrong_call(call, "--rate is at least 0.001");
    if (run.watch && run.record_path)
        return cli_wrong_call(call, "--record cannot go with --watch: a recording has one script");
    if (run.port_given && !run.lens)
        return cli_wrong_call(call, "--port goes with --lens");
    spare_files(call, &run);
    live_offer(player, &run.scenario);
    /* Nothing is written until everything has been read and found good. */
    bool ok = open_scenario(&run) && player_open(player) &&
              (run.load_path ? load_stage(&run) : spawn_population(&run)) &&
              (!run.scenario_path || scenario_read(&run.scenario, &player->population)) &&
              player_start_trace(player) && start_recording(&run) &&
              (!run.lens || live_open((uint16_t)run.port)) && play(&run) && save_stage(&run);
    ok = stop_recording(&run) && ok;
    ok = player_close(player) && ok;
    scenario_release(&run.scenario);
    return ok && player->log.script_error_count == 0 && run.scenario.failures == 0 ? CLI_OK
                                                                                   : CLI_FAILED;
}

const cli_command cli_run_command = {
    "run", "FILE", "Run a script's characters and print what they do",
    CLI_FILE_HELP
    "Each of its top-level blocks becomes a target of the same name.\n"
    "\n"
    "A scenario's steps are applied before their ticks run. * means every target:\n"
    "  # tick target verb\n"
    "  10 Guard set dist 5\n"
    "  20 Guard send hit\n"
    "  30 * press jump\n"
    "  31 * release jump\n"
    "  40 Guard change Idle\n"
    "  1.5s Guard expect IN(Idle) AND hp > 0\n"
    "  +10 Guard print hp\n"
    "The other verbs are post, queue, push, pop, lock, unlock, place, collide, separate, play,\n"
    "pause, resume, stop, start and remove.\n",
    run_script};
