/* The guard, and the scenes that run a crowd of them. */
#include "population.h"

#include <stdlib.h>
#include <string.h>

enum { POSITION_VARIABLE = 3, SNAPSHOT_ROUNDS = 101 };

const race_inputs guard_inputs = {.input_count = 2, .ranges = {30, 100}};
const float guard_speeds[5] = {0.125F, 1, 3, 0.25F, -4};

uint32_t guard_count(void) {
    return bench_is_quick() ? 1000 : 100000;
}

static void move_guards(const stance_batch *batch, float speed) {
    float *position = stance_batch_floats(batch, POSITION_VARIABLE);
    float step = speed * (float)batch->seconds;
    for (size_t i = 0; i < batch->count; i++)
        position[batch->rows[i]] += step;
}

#define GUARD_UPDATE(state)                                                                        \
    static void update_##state(const stance_batch *batch, void *data) {                            \
        (void)data;                                                                                \
        move_guards(batch, guard_speeds[state]);                                                   \
    }
GUARD_UPDATE(0)
GUARD_UPDATE(1)
GUARD_UPDATE(2)
GUARD_UPDATE(3)
GUARD_UPDATE(4)

stance_chart *guard_chart(population *self, bool with_updates) {
    static const stance_state_desc states[] = {
        {.name = "Idle", .batch_update = update_0},  {.name = "Patrol", .batch_update = update_1},
        {.name = "Chase", .batch_update = update_2}, {.name = "Attack", .batch_update = update_3},
        {.name = "Flee", .batch_update = update_4},
    };
    static const stance_variable_desc variables[] = {
        {.name = "dist", .value = 20}, {.name = "hp", .value = 80}, {.name = "position"}};
    static const stance_rule_desc rules[] = {
        {.to = "Flee", .when = "hp < 20"},
        {.from = "Idle", .to = "Chase", .when = "dist < 10"},
        {.from = "Idle", .to = "Patrol", .after = 2},
        {.from = "Patrol", .to = "Chase", .when = "dist < 10"},
        {.from = "Patrol", .to = "Idle", .after = 5},
        {.from = "Chase", .to = "Attack", .when = "dist < 2"},
        {.from = "Chase", .to = "Patrol", .when = "dist > 15"},
        {.from = "Attack", .to = "Chase", .after = 0.5},
        {.from = "Flee", .to = "Idle", .when = "hp > 50"},
    };
    stance_chart *chart = stance_chart_create(&(stance_chart_desc){.name = "Guard"});
    for (size_t i = 0; chart && i < STN_COUNT(states); i++) {
        stance_state_desc state = {.name = states[i].name,
                                   .enter = population_enter_callback,
                                   .data = self,
                                   .batch_update = with_updates ? states[i].batch_update : NULL};
        stance_chart_add_state(chart, &state);
    }
    for (size_t i = 0; chart && i < STN_COUNT(variables) - !with_updates; i++)
        stance_chart_add_variable(chart, &variables[i]);
    for (size_t i = 0; chart && i < STN_COUNT(rules); i++)
        stance_chart_add_rule(chart, &rules[i]);
    return chart;
}

bool bench_crowd(const char *scene) {
    uint32_t count = guard_count();
    if (strcmp(scene, "crowd-10k") == 0)
        count /= 10;
    if (strcmp(scene, "crowd-1m") == 0)
        count *= 10;
    bool with_updates = strcmp(scene, "crowd-update") == 0;
    race_inputs inputs = guard_inputs;
    inputs.drift = strcmp(scene, "crowd-drift") == 0;

    population ours = {.count = count};
    population first = {.count = count};
    population second = {.count = count};
    population *const all[] = {&ours, &first, &second};
    bool ready = population_on_stage(&ours, guard_chart(&ours, with_updates), inputs.input_count);
#ifdef BENCH_HAS_MSM
    if (strcmp(scene, "crowd-msm") == 0)
        return population_report(scene, "Boost.MSM", all, 2, &inputs, ready && guard_msm(&first));
#endif
    ready = ready && guard_switch_jumping(&first, with_updates) &&
            guard_switch_branching(&second, with_updates);
    return population_report(scene, "switch", all, 3, &inputs, ready);
}

/* `copy` and `source` stand in for the stage's own memory in the baseline. */
static bool time_snapshots(const char *scene, const population *crowd, char *buffers, size_t size) {
    stance_stage *stage = crowd->guards;
    char *snapshot = buffers;
    char *source = buffers + size;
    char *copy = buffers + 2 * size;
    double ours[SNAPSHOT_ROUNDS];
    double theirs[SNAPSHOT_ROUNDS];
    uint64_t hash = stance_stage_hash(stage);
    bool worked = stance_stage_snapshot(stage, source, size).ok;
    for (size_t round = 0; round < SNAPSHOT_ROUNDS; round++) {
        double start = bench_nanoseconds();
        worked &= stance_stage_snapshot(stage, snapshot, size).ok;
        worked &= stance_stage_restore(stage, snapshot, size).ok;
        double middle = bench_nanoseconds();
        /* Through a volatile pointer, so that the second copy is not optimised away. */
        void *(*volatile copy_bytes)(void *, const void *, size_t) = memcpy;
        copy_bytes(copy, source, size);
        copy_bytes(source, copy, size);
        ours[round] = (middle - start) / crowd->count;
        theirs[round] = (bench_nanoseconds() - middle) / crowd->count;
    }
    worked &= stance_stage_tick(stage).ok && stance_stage_restore(stage, copy, size).ok;
    if (!worked || stance_stage_hash(stage) != hash)
        return bench_fail("%s: restoring did not bring the crowd back", scene);
    bench_report(&(bench_result){scene, "a guard", bench_median(ours, SNAPSHOT_ROUNDS), "memcpy",
                                 bench_median(theirs, SNAPSHOT_ROUNDS),
                                 (double)size / crowd->count});
    return true;
}

bool bench_snapshot(const char *scene) {
    population crowd = {.count = guard_count()};
    double unused_ns;
    bool passed =
        population_on_stage(&crowd, guard_chart(&crowd, false), guard_inputs.input_count) &&
        population_race((population *[]){&crowd}, 1, &guard_inputs, &unused_ns);
    if (passed) {
        size_t size = stance_stage_snapshot_size(crowd.guards);
        char *buffers = calloc(3, size);
        passed =
            buffers ? time_snapshots(scene, &crowd, buffers, size) : bench_fail("out of memory");
        free(buffers);
    }
    crowd.release(&crowd);
    return passed;
}
