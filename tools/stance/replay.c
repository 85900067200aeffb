/* The command `stance replay`. */
#include "commands.h"

#include "base/file.h"
#include "play/player.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const size_t most_recording_bytes = (size_t)(SIZE_MAX > UINT32_MAX ? 16 : 1) << 30;

typedef struct {
    cli_player player;
    cli_source_desc instead; /* what the options put in place of the recording's own */
    const char *path;
    char *bytes;
    size_t size;
} replay_job;

static bool names_clips(const cli_source_desc *desc) {
    return desc->clips.files.count > 0 || desc->clips.bones.count > 0;
}

static void read_options(const cli_call *call, replay_job *replay) {
    cli_player *player = &replay->player;
    bool table = false;
    bool json = false;
    const cli_option options[] = {
        {"script", "FILE", "play it with this script, to see where an edit makes a difference",
         .text = &replay->instead.path},
        CLI_SOURCE_OPTIONS(replay->instead),
        {"log", NULL, "print what happens, as \"stance run\" does", .flag = &table},
        {"json", NULL, "the same, as one JSON object a line", .flag = &json},
        {"trace", "FILE", "write a trace for \"stance lens\"", .text = &player->trace_path},
        {"threads", "N", "to share the work; the result is the same (1)", .whole = &player->threads,
         .positive = true, .most = CLI_MOST_THREADS},
    };
    replay->path = cli_parse(call, options, STN_COUNT(options));
    player->format = table ? LOG_TABLE : LOG_NOTHING;
    if (json)
        player->format = LOG_JSON;
    if (!replay->instead.path && (replay->instead.model || replay->instead.functions))
        exit(cli_wrong_call(call, "--model and --functions go with --script"));
    if (!replay->instead.path && names_clips(&replay->instead))
        exit(cli_wrong_call(call, "--clips and --bone go with --script"));
    const char *inputs[] = {replay->path, replay->instead.path, replay->instead.model};
    player_spare_files(call, "trace", player->trace_path, inputs, STN_COUNT(inputs));
}

static bool read_recording(replay_job *replay) {
    cli_player *player = &replay->player;
    const cli_source_desc *instead = &replay->instead;
    stance_attachment attachment = {0};
    if (!stn_file_read(&cli_heap, replay->path, most_recording_bytes, &replay->bytes, &replay->size)
             .ok) {
        cli_fail("%s", stance_last_error());
        return false;
    }
    if (!stance_attachment_find(replay->bytes, replay->size, &attachment).ok) {
        cli_fail("%s: %s", replay->path, stance_last_error());
        return false;
    }
    if (!player_unpack(player, attachment) && !instead->path) {
        cli_fail("%s: this is not from \"stance run --record\", so it holds no script; if it is a "
                 "game's recording, name the script with --script",
                 replay->path);
        return false;
    }
    /* Another script comes from the disk, and so do its models. */
    if (instead->path)
        cli_files_release(&player->files);
    player->desc.path = instead->path ? instead->path : player->desc.path;
    player->desc.model = instead->model ? instead->model : player->desc.model;
    if (names_clips(instead))
        player->desc.clips = instead->clips;
    player->desc.functions = instead->functions ? instead->functions : player->desc.functions;
    return true;
}

static bool play_recording(replay_job *replay) {
    cli_player *player = &replay->player;
    stance_replay_outcome outcome = {0};
    for (uint32_t i = 0; i < player->population.block_count; i++) {
        int width = (int)strlen(stance_chart_name(player->population.blocks[i].chart));
        if (width > player->log.target_width)
            player->log.target_width = width;
    }
    stance_result result = {0};
    if (population_expect_load(&player->population))
        result = stance_stage_replay(player->stage, replay->bytes, replay->size, &outcome);
    log_settle(&player->log);
    if (outcome.differs && outcome.target)
        cli_fail("%s: the replay first differs on tick %" PRIu64 ", in target %s", replay->path,
                 outcome.tick, log_label(&player->log, outcome.target).text);
    else if (outcome.differs)
        cli_fail("%s: the replay first differs on tick %" PRIu64 ", in the stage and no one target",
                 replay->path, outcome.tick);
    else if (!result.ok)
        cli_fail("%s: %s", replay->path, stance_last_error());
    if (outcome.differs && outcome.earlier_version)
        cli_fail("%s: an earlier version of Stance made this recording, and a correction may have "
                 "changed its course; see \"Upgrading\" in the manual",
                 replay->path);
    if (!result.ok)
        return false;
    log_end(&player->log);
    if (outcome.cut_short) {
        cli_fail("%s: the recording is cut short; its %" PRIu64 " whole ticks match", replay->path,
                 outcome.ticks);
        return false;
    }
    if (player->format != LOG_JSON)
        printf("The replay matches: %" PRIu64 " %s, ending on hash %016" PRIx64 ".\n",
               outcome.ticks, outcome.ticks == 1 ? "tick" : "ticks",
               stance_stage_hash(player->stage));
    return true;
}

static int run_replay(const cli_call *call) {
    replay_job replay = {.player = {.threads = 1}};
    read_options(call, &replay);
    bool ok = read_recording(&replay) && player_open(&replay.player) &&
              player_start_trace(&replay.player) && play_recording(&replay);
    ok = player_close(&replay.player) && ok;
    stn_release(&cli_heap, replay.bytes);
    return ok ? CLI_OK : CLI_FAILED;
}

const cli_command cli_replay_command = {
    "replay", "RECORDING", "Play a recording again, and check every tick against it",
    "\"stance run --record\" writes a RECORDING, which holds its script and models.\n"
    "At a difference, this names the first tick and target, and the exit status is 1.\n",
    run_replay};
