/* What `run` and `replay` share: a stage with a script's charts on it, its log and its trace. */
#ifndef STANCE_CLI_PLAYER_H
#define STANCE_CLI_PLAYER_H

#include "cli.h"
#include "play/log.h"
#include "play/population.h"

#include <stance/trace.h>

enum { CLI_MOST_THREADS = 256 };

/* Set those before the gap; the rest starts as zero. */
typedef struct {
    cli_source_desc desc; /* its path, model, functions and seed */
    double rate;
    uint64_t threads;
    log_format format;
    const char *trace_path;
    bool strict; /* see cli_log */

    cli_files files;
    stance_thread_pool *pool;
    stance_stage *stage;
    cli_population population;
    cli_log log;
    stance_trace *trace;
} cli_player;

/* Each returns false after printing why. */

/* Makes the stage and loads the script, but spawns nothing. */
bool player_open(cli_player *player);
bool player_start_trace(cli_player *player);
/* Needed whether or not it opened. */
bool player_close(cli_player *player);

/* What a recording carries so that it needs no other file: the options that shape the charts, and
 * the script and its models. */
void player_pack(const cli_player *player, stn_writer *writer);
/* The player then points into the attachment. False if it is not what player_pack wrote. */
bool player_unpack(cli_player *player, stance_attachment attachment);

/* Ends the program as a wrong call if the file that an option writes is also read, or written,
 * under one of the other names. Null names are passed over. */
void player_spare_files(const cli_call *call, const char *option, const char *output,
                        const char *const *others, size_t count);

#endif
