#include "fight.h"

#include <stance/figure.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const fight_actions[KEY_COUNT] = {"left",   "right", "up",    "down",
                                              "attack", "roll",  "lunge", "restart"};

static stance_rig *load_figure(const char *path, void *data) {
    (void)path, (void)data;
    return stance_figure_create(NULL);
}

/* With no observer, PRINT writes to stdout. */
static void ignore(stance_stage *stage, const stance_report *report, void *data) {
    (void)stage, (void)report, (void)data;
}

bool fight_open(test_fight *fight, const char *folder, stance_stage_desc desc) {
    char path[4096];
    snprintf(path, sizeof path, "%s/dungeon.bas", folder);
    desc.on_fault = stance_fault_abort;
    *fight = (test_fight){
        .script = stance_script_load_file(path, &(stance_script_desc){.load_model = load_figure}),
        .stage = stance_stage_create(&desc)};
    if (!fight->script || !fight->stage || !stance_script_spawn(fight->script, fight->stage).ok)
        return false;
    fight->hero = stance_stage_find(fight->stage, "Hero");
    fight->dungeon = stance_stage_find(fight->stage, "Dungeon");
    return stance_stage_add_observer(fight->stage, ignore, NULL).ok;
}

void fight_tick(test_fight *fight, fight_keys keys) {
    for (int i = 0; i < KEY_COUNT; i++) {
        bool down = keys >> i & 1;
        if (down != stance_target_is_held(fight->stage, fight->hero, fight_actions[i]))
            stance_target_set_held(fight->stage, fight->hero, fight_actions[i], down);
    }
    stance_stage_tick(fight->stage);
}

void fight_close(test_fight *fight) {
    stance_stage_destroy(fight->stage);
    stance_script_destroy(fight->script);
}

bool fight_read_keys(const char *folder, fight_keys keys[FIGHT_TICKS]) {
    char line[4096], verb[16], action[16];
    snprintf(line, sizeof line, "%s/dungeon.scenario", folder);
    FILE *file = fopen(line, "r");
    if (!file)
        return false;
    memset(keys, 0, FIGHT_TICKS);
    while (fgets(line, sizeof line, file)) {
        char *rest;
        unsigned long tick = strtoul(line, &rest, 10);
        if (tick >= FIGHT_TICKS || sscanf(rest, " Hero %15s %15s", verb, action) != 2)
            continue;
        unsigned key = 0;
        for (int i = 0; i < KEY_COUNT; i++)
            key |= strcmp(action, fight_actions[i]) == 0 ? 1U << i : 0;
        unsigned held = strcmp(verb, "press") == 0 ? keys[tick] | key : keys[tick] & ~key;
        memset(keys + tick, (int)held, FIGHT_TICKS - tick);
    }
    return fclose(file) == 0;
}

uint64_t fight_hash(const char *folder, stance_stage_desc desc) {
    static fight_keys keys[FIGHT_TICKS];
    test_fight fight;
    uint64_t hash = 0;
    if (fight_open(&fight, folder, desc) && fight_read_keys(folder, keys)) {
        for (int tick = 0; tick < FIGHT_TICKS; tick++)
            fight_tick(&fight, keys[tick]);
        hash = stance_stage_hash(fight.stage);
    }
    fight_close(&fight);
    return hash;
}
