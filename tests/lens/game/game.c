/* A small game for the browser tests to look at: `lens_game SCENE TRACE [COUNT TICKS]`. */
#include "support/guard_script.h"

#include <stance/basic.h>
#include <stance/trace.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void must(bool ok) {
    if (ok)
        return;
    (void)fprintf(stderr, "%s\n", stance_last_error());
    exit(1);
}

static float draw(float most) {
    static uint32_t seed = 1;
    seed = seed * 1664525 + 1013904223;
    return (float)(seed >> 8) * 0x1p-24F * most;
}

static void run(stance_stage *stage, long ticks) {
    while (ticks-- > 0)
        must(stance_stage_tick(stage).ok);
}

/* With `drift`, every guard's distance changes on every tick. */
static void play_crowd(stance_stage *stage, stance_chart *chart, long count, long ticks,
                       bool drift) {
    float *dist = stance_stage_floats(stage, chart, "dist");
    float *hp = stance_stage_floats(stage, chart, "hp");
    for (long tick = 0; tick < ticks; tick++) {
        for (long row = 0; row < count; row++) {
            if (drift)
                dist[row] += draw(0.2F) - 0.1F;
            if (draw(100) < 1) {
                dist[row] = draw(30);
                hp[row] = draw(100);
            }
        }
        run(stage, 1);
    }
}

/* Runs as many ticks as each line of input says. A line "block" has the last guard refuse. */
static void play_live(stance_stage *stage, stance_target last) {
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        if (strcmp(line, "block\n") == 0) {
            must(stance_machine_lock(stance_target_machine(stage, last), "Idle", "nap").ok);
            must(stance_target_set(stage, last, "dist", 1).ok);
        }
        run(stage, strtol(line, NULL, 10));
    }
}

/* The guard gives chase on tick 20, that is rolled back from tick 30 to 10, and on tick 40 a
 * reload changes its chart. */
static stance_script *play_jumps(stance_stage *stage, stance_chart *chart, stance_target guard) {
    static const char changed[] =
        "STATE Guard\nVAR dist = 0\nSleep:\nIdle:\nWHEN dist > 99 GOTO Sleep\nENDSTATE\n";
    static uint8_t snapshot[1 << 18];
    run(stage, 10);
    size_t size = stance_stage_snapshot_size(stage);
    must(stance_stage_snapshot(stage, snapshot, sizeof snapshot).ok);
    run(stage, 10);
    must(stance_target_set(stage, guard, "dist", 5).ok);
    run(stage, 10);
    must(stance_stage_restore(stage, snapshot, size).ok);
    run(stage, 30);
    stance_script *script = stance_script_load(changed, sizeof changed - 1, NULL);
    must(script && stance_stage_reload(stage, chart, stance_script_chart(script, 0)).ok);
    run(stage, 10);
    return script;
}

static void play_respawn(stance_stage *stage, stance_chart *chart) {
    for (int life = 0; life < 2; life++) {
        stance_target tom = stance_stage_spawn(stage, chart, &(stance_spawn){.name = "Tom"});
        run(stage, 10);
        must(stance_stage_remove(stage, tom).ok);
    }
}

/* All of this has left the ring by the end. */
static void play_held(stance_stage *stage, stance_target guard) {
    run(stage, 1);
    must(stance_target_press(stage, guard, "use").ok);
    must(stance_machine_lock(stance_target_machine(stage, guard), "Idle", "nap").ok);
    (void)stance_machine_queue(stance_target_machine(stage, guard), "Chase", NULL);
    run(stage, 999);
}

static void play_stage(const char *scene, const char *path, long count, long ticks) {
    stance_script *script = stance_script_load(guard_script, sizeof guard_script - 1,
                                               &(stance_script_desc){.file = "guard.bas"});
    stance_script *reloaded = NULL;
    stance_stage *stage = stance_stage_create(NULL);
    must(script && stage);
    stance_chart *chart = stance_script_chart(script, 0);
    bool is_ring = strncmp(scene, "ring", strlen("ring")) == 0;
    must(stance_trace_stage(stage,
                            &(stance_trace_desc){.path = path, .ring_ticks = is_ring ? 100 : 0}));
    stance_target last = 0;
    for (long i = 0; i < count; i++)
        last = stance_stage_spawn(stage, chart, NULL);
    if (strcmp(scene, "live") == 0)
        play_live(stage, last);
    else if (strcmp(scene, "ring-held") == 0)
        play_held(stage, last);
    else if (strcmp(scene, "respawn") == 0)
        play_respawn(stage, chart);
    else if (strcmp(scene, "jumps") == 0)
        reloaded = play_jumps(stage, chart, last);
    else
        play_crowd(stage, chart, count, ticks, strcmp(scene, "drift") == 0);
    stance_stage_destroy(stage);
    stance_script_destroy(script);
    stance_script_destroy(reloaded);
}

static void ignore_fault(stance_status status, const char *message, void *data) {
    (void)status, (void)message, (void)data;
}

#define MARKUP "<img src=x onerror=\"document.title='ran'\"> &amp; \\N"

/* A lone machine with markup in every text, and `count` states besides. */
static void play_markup(const char *path, long count) {
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){
        .name = MARKUP, .file = MARKUP, .source = "</script>" MARKUP, .on_fault = ignore_fault});
    stance_statement print = {.kind = STANCE_DO_PRINT, .value = "</script><b>bold</b>"};
    stance_rule_desc rule = {.from = "Plain", .to = MARKUP, .event = "<i>", .place = {1, 1}};
    must(stance_chart_add_state(chart, &(stance_state_desc){.name = "Plain"}).ok);
    must(stance_chart_add_state(chart, &(stance_state_desc){.name = MARKUP}).ok);
    must(stance_chart_add_statement(chart, MARKUP, STANCE_ON_ENTER, &print).ok);
    must(stance_chart_add_rule(chart, &rule).ok);
    for (long i = 0; i < count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "S%ld", i);
        must(stance_chart_add_state(chart, &(stance_state_desc){.name = name}).ok);
    }
    stance_machine *machine = stance_machine_create(chart, NULL);
    must(stance_trace_machine(machine, &(stance_trace_desc){.path = path}));
    stance_machine_start(machine);
    stance_machine_lock(machine, MARKUP, MARKUP);
    stance_machine_post(machine, "<i>", NULL);
    stance_machine_update(machine, 0.5);
    stance_machine_update(machine, 0.5);
    stance_machine_change(machine, "Plain", &(stance_request){.force = true});
    stance_machine_update(machine, 0.5);
    stance_machine_update(machine, -1);
    stance_machine_destroy(machine);
    stance_chart_destroy(chart);
}

int main(int count, char **arguments) {
    if (count < 3)
        return 2;
    long many = count > 3 ? strtol(arguments[3], NULL, 10) : 1;
    if (strcmp(arguments[1], "markup") == 0)
        play_markup(arguments[2], many);
    else
        play_stage(arguments[1], arguments[2], many,
                   count > 4 ? strtol(arguments[4], NULL, 10) : 0);
    return 0;
}
