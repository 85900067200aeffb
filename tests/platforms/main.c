/* Checks the committed hashes of the stage and of the poses, with no test library, so that it can
 * be built for any platform. It runs in the project's root. Its arguments name the vector forms
 * that must be there. */
#include "../anim/random_rig.h"
#include "../clips/puppet.h"
#include "../dungeon/fight.h"
#include "../stage/scene.h"
#include "steering.h"

#include <stdio.h>
#include <string.h>

static uint64_t scene_hash(stance_simd simd, stance_task_hook tasks) {
    test_scene scene;
    uint64_t hash = 0;
    stance_stage_desc desc = {.simd = simd, .tasks = tasks, .on_fault = stance_fault_abort};
    if (scene_open(&scene, desc) && scene_populate(&scene, SCENE_FIGHTERS, SCENE_DRONES)) {
        scene_run(&scene, SCENE_TICKS);
        hash = stance_stage_hash(scene.stage);
    }
    scene_close(&scene);
    return hash;
}

static bool report(const char *form, const char *what, bool same) {
    printf("%s: %s %s\n", form, what, same ? "matches" : "DIFFERS");
    return same;
}

/* The scalar form runs alone, and the others share their work out among threads. */
static bool check_form(const char *form, stance_thread_pool *pool) {
    stance_simd simd = STANCE_SIMD_SCALAR;
    while (simd < STANCE_SIMD_WASM && strcmp(form, stance_simd_name(simd)) != 0)
        simd++;
    if (strcmp(form, "best") == 0)
        simd = STANCE_SIMD_BEST;
    else if (strcmp(form, stance_simd_name(simd)) != 0 || !stance_simd_available(simd)) {
        printf("%s: this processor has no such form\n", form);
        return false;
    }
    stance_task_hook tasks = {0};
    if (simd != STANCE_SIMD_SCALAR)
        tasks = stance_thread_pool_hook(pool);
    form = stance_simd_name(simd);
    bool stage = report(form, "the stage", scene_hash(simd, tasks) == SCENE_HASH);
    bool poses = report(form, "every pose",
                        random_poses_hash(simd, false, NULL) == RANDOM_POSES_HASH &&
                            random_poses_hash(simd, true, &tasks) == RANDOM_POSES_HASH &&
                            steered_poses_hash(simd, true, &tasks) == STEERED_POSES_HASH);
    stance_stage_desc desc = {.simd = simd, .tasks = tasks};
    bool steering = report(form, "steered clips and poses on a stage",
                           steering_hash("tests/platforms/steering.bas", desc) == STEERING_HASH);
    bool fight =
        report(form, "the dungeon's fight", fight_hash("examples/dungeon", desc) == FIGHT_HASH);
    return stage && poses && steering && fight;
}

int main(int count, char **forms) {
    stance_thread_pool *pool = stance_thread_pool_create(&(stance_thread_pool_desc){.threads = 2});
    if (!pool || count < 2)
        return 2;
    bool same = report("baking", "every retargeted clip", puppet_baked_hash() == PUPPET_BAKED_HASH);
    for (int i = 1; i < count; i++)
        same = check_form(forms[i], pool) && same;
    stance_thread_pool_destroy(pool);
    return same ? 0 : 1;
}
