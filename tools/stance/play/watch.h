/* Keeps the ticks to real time, and for `run --watch` reloads the script when it is saved. */
#ifndef STANCE_CLI_WATCH_H
#define STANCE_CLI_WATCH_H

#include "play/player.h"

typedef struct {
    double next_tick, next_look; /* on the monotonic clock */
    uint64_t seen;               /* the files' stamps at the last look */
    bool reloads;
} cli_watch;

/* From now on, a first interrupt ends the run in good order. */
void watch_start(cli_watch *watch, bool reloads);
/* Returns when the next tick is due, or false once the program has been asked to stop. */
bool watch_wait(cli_watch *watch, cli_player *player);

#endif
