/* The guard, and the scenes that run a crowd of them. */
#include "population.h"

#include <stdio.h>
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

#define GUARD_STEP(state)                                                                          \
    static void step_##state(stance_machine *machine, double seconds, void *data) {                \
        (void)data;                                                                                \
        *(float *)stance_machine_user(machine) += guard_speeds[state] * (float)seconds;            \
    }
GUARD_STEP(0)
GUARD_STEP(1)
GUARD_STEP(2)
GUARD_STEP(3)
GUARD_STEP(4)

static void add_guard_states(stance_chart *chart, population *self, guard_form form) {
    static const stance_state_desc states[] = {
        {.name = "Idle", .update = step_0, .batch_update = update_0},
        {.name = "Patrol", .update = step_1, .batch_update = update_1},
        {.name = "Chase", .update = step_2, .batch_update = update_2},
        {.name = "Attack", .update = step_3, .batch_update = update_3},
        {.name = "Flee", .update = step_4, .batch_update = update_4},
    };
    for (size_t i = 0; i < STN_COUNT(states); i++) {
        stance_chart_add_state(
            chart, &(stance_state_desc){.name = states[i].name,
                                        .enter = population_enter_callback,
                                        .data = self,
                                        .update = form == GUARD_CALLBACK ? states[i].update : NULL,
                                        .batch_update =
                                            form == GUARD_BATCH ? states[i].batch_update : NULL});
        char value[64];
        (void)snprintf(value, sizeof value, "position + %g * dt", guard_speeds[i]);
        stance_statement move = {.kind = STANCE_DO_SET, .name = "position", .value = value};
        if (form == GUARD_STATEMENT)
            stance_chart_add_statement(chart, states[i].name, STANCE_ON_UPDATE, &move);
    }
}

static void add_guard_rules(stance_chart *chart, bool measures) {
    const char *near = measures ? "distance(foe) < 10" : "dist < 10";
    const stance_rule_desc rules[] = {
        {.to = "Flee", .when = "hp < 20"},
        {.from = "Idle", .to = "Chase", .when = near},
        {.from = "Idle", .to = "Patrol", .after = 2},
        {.from = "Patrol", .to = "Chase", .when = near},
        {.from = "Patrol", .to = "Idle", .after = 5},
        {.from = "Chase", .to = "Attack", .when = measures ? "distance(foe) < 2" : "dist < 2"},
        {.from = "Chase", .to = "Patrol", .when = measures ? "distance(foe) > 15" : "dist > 15"},
        {.from = "Attack", .to = "Chase", .after = 0.5},
        {.from = "Flee", .to = "Idle", .when = "hp > 50"},
    };
    for (size_t i = 0; i < STN_COUNT(rules); i++)
        stance_chart_add_rule(chart, &rules[i]);
}

stance_chart *guard_chart(population *self, guard_form form) {
    return furnish_guard_chart(stance_chart_create(&(stance_chart_desc){.name = "Guard"}), self,
                               form);
}

stance_chart *furnish_guard_chart(stance_chart *chart, population *self, guard_form form) {
    if (!chart)
        return NULL;
    if (form != GUARD_DISTANCE)
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "dist", .value = 20});
    stance_chart_add_variable(chart, &(stance_variable_desc){.name = "hp", .value = 80});
    if (form == GUARD_DISTANCE)
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "foe", .integer = true});
    if (form == GUARD_BATCH || form == GUARD_STATEMENT)
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "position"});
    add_guard_states(chart, self, form);
    add_guard_rules(chart, form == GUARD_DISTANCE);
    return chart;
}

static bool equip_guards(population *self, guard_form form) {
    if (form == GUARD_CALLBACK)
        self->moved = self->own_data = calloc(self->count, sizeof(float));
    bool ready = form != GUARD_CALLBACK || self->moved;
    for (uint32_t i = 0; ready && i < self->count; i++) {
        stance_machine *foe = self->machines[guard_foe(i, self->count)];
        if (form == GUARD_CALLBACK)
            ready = stance_target_set_user(self->guards, stance_machine_target(self->machines[i]),
                                           &self->moved[i])
                        .ok;
        else if (form == GUARD_DISTANCE)
            ready = stance_machine_set(self->machines[i], "foe", stance_machine_target(foe)).ok;
    }
    return ready || bench_fail("the guards could not be equipped");
}

typedef struct {
    const char *scene;
    guard_form form;
    double share; /* of guard_count */
} guard_scene;

static guard_scene find_guard_scene(const char *scene) {
    static const guard_scene scenes[] = {
        {"crowd-10k", GUARD_PLAIN, 0.1},         {"crowd-1m", GUARD_PLAIN, 10},
        {"crowd-update", GUARD_BATCH, 1},        {"crowd-bounds", GUARD_BOUNDS, 1},
        {"guard-distance", GUARD_DISTANCE, 0.1}, {"guard-statement", GUARD_STATEMENT, 0.1},
        {"guard-callback", GUARD_CALLBACK, 0.1},
    };
    for (size_t i = 0; i < STN_COUNT(scenes); i++)
        if (strcmp(scenes[i].scene, scene) == 0)
            return scenes[i];
    return (guard_scene){scene, GUARD_PLAIN, 1};
}

bool bench_crowd(const char *scene) {
    guard_scene chosen = find_guard_scene(scene);
    race_inputs inputs = guard_inputs;
    inputs.drift = strcmp(scene, "crowd-drift") == 0;
    if (chosen.form == GUARD_DISTANCE)
        inputs = (race_inputs){.input_count = 1, .ranges = {100}, .walk = true};

    population ours = {.count = (uint32_t)(guard_count() * chosen.share)};
    population first = ours;
    population second = ours;
    population *const all[] = {&ours, &first, &second};
    bool ready = population_on_stage(&ours, guard_chart(&ours, chosen.form), inputs.input_count) &&
                 equip_guards(&ours, chosen.form);
#ifdef BENCH_HAS_MSM
    if (strcmp(scene, "crowd-msm") == 0)
        return population_report(scene, "Boost.MSM", all, 2, &inputs, ready && guard_msm(&first));
#endif
    ready = ready && guard_switch_jumping(&first, chosen.form) &&
            guard_switch_branching(&second, chosen.form);
    return population_report(scene, chosen.form == GUARD_BOUNDS ? "bounds table" : "switch", all, 3,
                             &inputs, ready);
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
        population_on_stage(&crowd, guard_chart(&crowd, GUARD_PLAIN), guard_inputs.input_count) &&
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
