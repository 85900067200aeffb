/* Moving spheres, scattered at one density over a small field and one ten times as large. */
#include "bench.h"

#include <math.h>
#include <stance/stage.h>

enum { TRIGGER_TARGETS = 100000, TRIGGER_ROUNDS = 30, TRIGGER_TICKS = 4 };

typedef struct {
    stance_stage *stage;
    uint32_t count;
    size_t bytes;
    double ns[TRIGGER_ROUNDS];
} field;

static bool build_drifter(stance_chart *chart) {
    const stance_statement count = {.kind = STANCE_DO_SET, .name = "bumps", .value = "bumps + 1"};
    stance_motion drift = {.speed = 2,
                           .expressions = {.x = "x + rnd(-20, 20)", .z = "z + rnd(-20, 20)"}};
    return stance_chart_add_variable(chart, &(stance_variable_desc){.name = "bumps"}).ok &&
           stance_chart_add_state(chart, &(stance_state_desc){.name = "Drift"}).ok &&
           stance_chart_add_motion(chart, "Drift", &drift).ok &&
           stance_chart_add_rule(
               chart, &(stance_rule_desc){.to = "Drift", .event = "done", .reenter = true})
               .ok &&
           stance_chart_add_rule(chart,
                                 &(stance_rule_desc){.event = "collide", .statements = {&count, 1}})
               .ok &&
           stance_chart_set_target_defaults(chart, &(stance_target_defaults){.shape.radius = 0.5F})
               .ok;
}

/* Ten square metres each. */
static bool open_field(field *self, stance_chart *chart) {
    uint64_t seed = 1;
    float side = sqrtf(10 * (float)self->count);
    self->stage = stance_stage_create(&(stance_stage_desc){
        .allocator = bench_counting_allocator(&self->bytes), .on_fault = stance_fault_abort});
    bool ok = self->stage && stance_stage_reserve(self->stage, chart, self->count, 0).ok;
    for (uint32_t i = 0; ok && i < self->count; i++) {
        stance_spawn spawn = {.position.x = bench_random(&seed) * side};
        spawn.position.z = bench_random(&seed) * side;
        ok = stance_stage_spawn(self->stage, chart, &spawn) != 0;
    }
    return ok;
}

/* The first tick brings the field back into the cache, and is not timed. */
static double time_field(const field *self) {
    stance_stage_tick(self->stage);
    double start = bench_nanoseconds();
    for (int tick = 0; tick < TRIGGER_TICKS; tick++)
        stance_stage_tick(self->stage);
    return (bench_nanoseconds() - start) / TRIGGER_TICKS / self->count;
}

static double bumps_each(const field *self, const stance_chart *chart) {
    const float *bumps = stance_stage_floats(self->stage, chart, "bumps");
    double sum = 0;
    for (uint32_t row = 0; row < self->count; row++)
        sum += bumps[row];
    return sum / self->count;
}

static bool race_fields(const char *scene, field *large, field *small, const stance_chart *chart) {
    for (int round = 0; round < TRIGGER_ROUNDS; round++) {
        large->ns[round] = time_field(large);
        small->ns[round] = time_field(small);
    }
    double ratio = bumps_each(large, chart) / bumps_each(small, chart);
    if (!(ratio > 0.75 && ratio < 1.33))
        return bench_fail("the two fields did not have as many contacts for each target");
    bench_report(&(bench_result){scene, "a target a tick", bench_median(large->ns, TRIGGER_ROUNDS),
                                 "a tenth as many", bench_median(small->ns, TRIGGER_ROUNDS),
                                 (double)large->bytes / large->count});
    return true;
}

bool bench_triggers(const char *scene) {
    field large = {.count = bench_is_quick() ? TRIGGER_TARGETS / 20 : TRIGGER_TARGETS};
    field small = {.count = large.count / 10};
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Drifter"});
    bool ready =
        chart && build_drifter(chart) && open_field(&large, chart) && open_field(&small, chart);
    bool ok =
        ready ? race_fields(scene, &large, &small, chart) : bench_fail("%s", stance_last_error());
    stance_stage_destroy(large.stage);
    stance_stage_destroy(small.stage);
    stance_chart_destroy(chart);
    return ok;
}
