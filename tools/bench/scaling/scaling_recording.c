/* The `scaling` jobs that are done during a recording, by a game that holds its targets' bytes. */
#include "scaling.h"

#include <stance/stage.h>
#include <stdlib.h>

enum { RECORDED_ROUNDS = 4 };

typedef bool recorded_round_fn(stance_stage *stage, stance_chart *chart, uint32_t n);

static bool discard(const void *bytes, size_t size, void *data) {
    (void)bytes, (void)size, (void)data;
    return true;
}

static void count_hit(stance_machine *machine, void *data) {
    (void)data;
    int *hits = stance_target_data(stance_machine_stage(machine), stance_machine_target(machine));
    ++*hits;
}

static bool spawn_units(stance_stage *stage, stance_chart *chart, uint32_t n) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < n; i++)
        ok = stance_stage_spawn(stage, chart, NULL) != 0;
    return ok && stance_stage_tick(stage).ok;
}

static double cost_while_recording(uint32_t n, recorded_round_fn *round) {
    stance_chart *chart = stance_chart_create(NULL);
    stance_stage *stage = stance_stage_create(NULL);
    bool ok =
        chart && stage && stance_chart_add_state(chart, &(stance_state_desc){.name = "Idle"}).ok &&
        stance_chart_add_rule(chart, &(stance_rule_desc){.event = "hit", .action = count_hit}).ok &&
        stance_chart_set_target_defaults(chart, &(stance_target_defaults){.data_size = 16}).ok &&
        spawn_units(stage, chart, n) && stance_target_data(stage, 1) &&
        stance_stage_start_recording(stage, (stance_sink){discard, NULL}, NULL).ok;
    double started = bench_nanoseconds();
    for (int i = 0; ok && i < RECORDED_ROUNDS; i++)
        ok = round(stage, chart, n);
    double cost = (bench_nanoseconds() - started) / n / RECORDED_ROUNDS;
    stance_stage_destroy(stage);
    stance_chart_destroy(chart);
    return ok ? cost : -1;
}

static bool send_to_each(stance_stage *stage, stance_chart *chart, uint32_t n) {
    (void)chart;
    bool ok = true;
    for (stance_target target = 1; ok && target <= (stance_target)n; target++)
        ok = stance_target_send(stage, target, "hit", NULL).ok;
    return ok && stance_stage_tick(stage).ok;
}

static bool tick_and_restore(stance_stage *stage, stance_chart *chart, uint32_t n) {
    (void)chart, (void)n;
    size_t size = stance_stage_snapshot_size(stage);
    void *snapshot = malloc(size);
    bool ok = snapshot && stance_stage_snapshot(stage, snapshot, size).ok &&
              stance_stage_tick(stage).ok && stance_stage_restore(stage, snapshot, size).ok;
    free(snapshot);
    return ok;
}

double bench_cost_of_recorded_sends(uint32_t n) {
    return cost_while_recording(n, send_to_each);
}

double bench_cost_of_recorded_spawns(uint32_t n) {
    return cost_while_recording(n, spawn_units);
}

double bench_cost_of_recorded_restores(uint32_t n) {
    return cost_while_recording(n, tick_and_restore);
}
