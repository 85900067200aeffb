#define _XOPEN_SOURCE 700 /* for SA_RESETHAND */

#include "play/watch.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const double seconds_between_looks = 0.05;
static const double most_seconds_to_catch_up = 0.25;

static volatile sig_atomic_t asked_to_stop;

static void ask_to_stop(int signal_number) {
    (void)signal_number;
    asked_to_stop = 1;
}

static double seconds_now(void) {
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void watch_start(cli_watch *watch, bool reloads) {
    /* A second signal ends the program at once, should a script be stuck in a loop. */
    struct sigaction action = {.sa_handler = ask_to_stop,
                               .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    (void)sigaction(SIGINT, &action, NULL);
    (void)sigaction(SIGTERM, &action, NULL);
    *watch = (cli_watch){.next_tick = seconds_now(), .reloads = reloads};
}

/* Looking up the path each time finds a file that an editor has renamed into place. A change counts
 * once it has stood for two looks, so that a file is not read while half written. */
static bool files_were_saved(cli_watch *watch, const cli_files *files) {
    uint64_t stamps = 0;
    bool changed = false;
    for (uint32_t i = 0; i < files->count; i++) {
        uint64_t stamp = cli_file_stamp(files->items[i].path);
        changed |= stamp != files->items[i].stamp;
        stamps = stn_hash_mix(stamps, stamp);
    }
    bool settled = stamps == watch->seen;
    watch->seen = stamps;
    return changed && settled;
}

static int compare_targets(const void *first, const void *second) {
    stance_target a = *(const stance_target *)first;
    stance_target b = *(const stance_target *)second;
    return (a > b) - (a < b);
}

/* Removes the targets that are not in `before`, and says whether there were any. */
static bool remove_newcomers(const cli_population *population, target_list *before) {
    target_list now = {0};
    bool any = false;
    (void)population_list(population, (population_group){0}, &now);
    qsort(before->items, before->count, sizeof *before->items, compare_targets);
    for (uint32_t i = 0; i < now.count; i++) {
        if (!bsearch(&now.items[i], before->items, before->count, sizeof *now.items,
                     compare_targets)) {
            (void)stance_stage_remove(population->stage, now.items[i]);
            any = true;
        }
    }
    stn_release(&cli_heap, now.items);
    return any;
}

/* A Lua script can spawn as it loads, and every save would then add to the crowd. */
static cli_source *load_without_spawning(cli_player *player) {
    target_list before = {0};
    if (!population_list(&player->population, (population_group){0}, &before))
        return NULL;
    cli_files_release(&player->files);
    cli_source *source = cli_source_load(&player->desc);
    bool spawned = remove_newcomers(&player->population, &before);
    stn_release(&cli_heap, before.items);
    if (!source || !spawned)
        return source;
    cli_fail(
        "%s: a script that spawns while it loads cannot be reloaded; return its charts instead",
        player->desc.path);
    cli_source_destroy(source);
    return NULL;
}

static void reload(cli_player *player) {
    const char *path = player->desc.path;
    log_settle(&player->log);
    cli_source *source = load_without_spawning(player);
    if (!source)
        cli_fail("%s: not reloaded; the last good version runs on", path);
    else if (!population_reload(&player->population, source))
        cli_fail("%s: cannot reload: %s", path, stance_last_error());
    log_settle(&player->log);
}

bool watch_wait(cli_watch *watch, cli_player *player) {
    while (!asked_to_stop) {
        double now = seconds_now();
        if (watch->reloads && now >= watch->next_look) {
            if (files_were_saved(watch, &player->files))
                reload(player);
            watch->next_look = seconds_now() + seconds_between_looks;
        }
        (void)fflush(stdout);
        if (now >= watch->next_tick) {
            if (now - watch->next_tick > most_seconds_to_catch_up)
                watch->next_tick = now;
            watch->next_tick += 1 / stance_stage_rate(player->stage);
            return true;
        }
        double wait = watch->next_tick - now;
        wait = wait < seconds_between_looks ? wait : seconds_between_looks;
        (void)nanosleep(&(struct timespec){.tv_nsec = (long)(wait * 1e9)}, NULL);
    }
    return false;
}
