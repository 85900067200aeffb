#include "steering.h"

#include <stance/basic.h>
#include <stance/figure.h>
#include <string.h>

enum { TICKS = 600, JOINTS = 20 };

static stance_rig *load_figure(const char *path, void *data) {
    (void)path, (void)data;
    return stance_figure_create(NULL);
}

static bool find_slope(stance_vec3 foot, size_t character, stance_ground_hit *hit, void *data) {
    (void)character, (void)data;
    *hit = (stance_ground_hit){foot.x / 16, {-1, 16, 0}};
    return true;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    return (hash ^ word ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t play(stance_stage *stage, stance_simd simd) {
    stance_target dancer = stance_stage_find(stage, "Dancer#1");
    stance_ground ground = {.find = find_slope};
    uint64_t hash = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        stance_matrix model[JOINTS];
        uint64_t words[JOINTS * sizeof(stance_matrix) / 8];
        stance_stage_tick(stage);
        stance_pose pose = {.model = model, .simd = simd, .ground = &ground};
        if (!stance_stage_sample(stage, &dancer, 1, 0.5, &pose).ok)
            return 0;
        memcpy(words, model, sizeof words);
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            hash = mix(hash, words[i]);
        hash = mix(hash, stance_stage_hash(stage));
    }
    const stance_machine *machine = stance_target_machine(stage, dancer);
    bool danced =
        stance_machine_get(machine, "laps") >= 2 && stance_machine_get(machine, "hits") > 0;
    return danced ? hash : 0;
}

uint64_t steering_hash(const char *path, stance_stage_desc desc) {
    desc.on_fault = stance_fault_abort;
    stance_script *script =
        stance_script_load_file(path, &(stance_script_desc){.load_model = load_figure});
    stance_stage *stage = stance_stage_create(&desc);
    uint64_t hash = 0;
    if (script && stage && stance_script_spawn(script, stage).ok)
        hash = play(stage, desc.simd);
    stance_stage_destroy(stage);
    stance_script_destroy(script);
    return hash;
}
