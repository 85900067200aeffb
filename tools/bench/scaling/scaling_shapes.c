/* The `scaling` jobs that are layouts of shapes. Each has about as many overlaps for each shape at
 * any size. */
#include "scaling.h"

#include <math.h>
#include <stance/stage.h>

enum { SHAPE_TICKS = 8 };

/* Changes the spawn of shape `i` of `n`, which starts as a ball somewhere in a square of `side`. */
typedef void layout_fn(stance_spawn *spawn, uint32_t i, uint32_t n, float side);

static double cost_of_layout(uint32_t n, layout_fn *layout) {
    uint64_t seed = 1;
    float side = sqrtf(10 * (float)n);
    stance_stage *stage = stance_stage_create(&(stance_stage_desc){.on_fault = stance_fault_abort});
    bool ok = stage != NULL;
    for (uint32_t i = 0; ok && i < n; i++) {
        stance_spawn spawn = {.shape.radius = 0.5F, .position.x = bench_random(&seed) * side};
        spawn.position.z = bench_random(&seed) * side;
        layout(&spawn, i, n, side);
        ok = stance_stage_spawn(stage, NULL, &spawn) != 0;
    }
    ok = ok && stance_stage_tick(stage).ok;
    double started = bench_nanoseconds();
    for (int tick = 0; ok && tick < SHAPE_TICKS; tick++)
        ok = stance_stage_tick(stage).ok;
    double cost = (bench_nanoseconds() - started) / SHAPE_TICKS / n;
    stance_stage_destroy(stage);
    return ok ? cost : -1;
}

/* Half are a pool of pickups, waiting out of sight. */
static void park_shapes(stance_spawn *spawn, uint32_t i, uint32_t n, float side) {
    (void)side;
    if (i < n / 2)
        *spawn = (stance_spawn){.position.y = -100, .shape = {.radius = 0.5F, .passive = true}};
}

double bench_cost_of_parked_shapes(uint32_t n) {
    return cost_of_layout(n, park_shapes);
}

/* Corridors two metres wide and 200 long, each with four balls. */
static void build_corridors(stance_spawn *spawn, uint32_t i, uint32_t n, float side) {
    (void)n;
    uint32_t corridor = i / 5;
    spawn->position.x = spawn->position.x / side * 200 - 100;
    spawn->position.z = (float)corridor * 2 + 1;
    if (i % 5 == 0)
        *spawn = (stance_spawn){.position.z = (float)corridor * 2,
                                .shape = {.size = {200, 3, 0.2F}, .passive = true}};
}

double bench_cost_of_long_walls(uint32_t n) {
    return cost_of_layout(n, build_corridors);
}

/* One in ten is a wall right across the field, along x or z, on a floor of its own. */
static void cross_walls(stance_spawn *spawn, uint32_t i, uint32_t n, float side) {
    (void)n;
    uint32_t floor = i / 20 % 8;
    if (i % 10 != 0)
        return;
    bool along_x = i % 20 == 0;
    spawn->position.y = 3 + (float)floor * 2;
    *(along_x ? &spawn->position.x : &spawn->position.z) = side / 2;
    spawn->shape =
        (stance_shape){.size = {along_x ? side : 0.2F, 1, along_x ? 0.2F : side}, .passive = true};
}

double bench_cost_of_crossed_walls(uint32_t n) {
    return cost_of_layout(n, cross_walls);
}

static void lose_one_shape(stance_spawn *spawn, uint32_t i, uint32_t n, float side) {
    (void)n, (void)side;
    if (i == 0)
        spawn->position = (stance_vec3){-1e10F, -1e10F, -1e10F};
}

double bench_cost_of_far_shape(uint32_t n) {
    return cost_of_layout(n, lose_one_shape);
}

/* From bullets to zones, over one floor. */
static void mix_sizes(stance_spawn *spawn, uint32_t i, uint32_t n, float side) {
    (void)n;
    static const float radii[] = {0.02F, 0.1F, 0.3F, 0.5F, 1};
    spawn->shape.radius = i % 100 == 1 ? 5 : radii[i % STN_COUNT(radii)];
    if (i == 0)
        *spawn = (stance_spawn){.position = {side / 2, -0.9F, side / 2},
                                .shape = {.size = {side, 0.2F, side}, .passive = true}};
}

double bench_cost_of_mixed_sizes(uint32_t n) {
    return cost_of_layout(n, mix_sizes);
}
