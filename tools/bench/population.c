#include "population.h"

#include <stdlib.h>

enum { RACE_TICKS = 600, TICKS_IN_A_TURN = 20, TURNS = RACE_TICKS / TICKS_IN_A_TURN };

void population_count_enter(population *self) {
    self->enters++;
}

void population_enter_callback(stance_machine *machine, void *self) {
    (void)machine;
    ((population *)self)->enters++;
}

static void tick_stage(population *self, const uint32_t *hits, size_t hit_count) {
    for (size_t i = 0; i < hit_count; i++)
        stance_machine_post(self->machines[hits[i]], "hit", NULL);
    stance_stage_tick(self->guards);
}

static uint32_t state_on_stage(const population *self, uint32_t guard) {
    return stance_machine_current_id(self->machines[guard]);
}

static void place_on_stage(population *self, uint32_t guard, float x, float z) {
    stance_target_set_position(self->guards, stance_machine_target(self->machines[guard]),
                               (stance_vec3){x, 0, z});
}

static void release_stage(population *self) {
    free(self->own_data);
    free(self->machines);
    stance_stage_destroy(self->guards);
    stance_chart_destroy(self->chart);
}

bool population_on_stage(population *self, stance_chart *chart, size_t input_count) {
    self->chart = chart;
    self->stride = 1;
    self->tick = tick_stage;
    self->state = state_on_stage;
    self->place = place_on_stage;
    self->release = release_stage;
    stance_stage *stage = stance_stage_create(
        &(stance_stage_desc){.allocator = bench_counting_allocator(&self->bytes)});
    self->guards = stage;
    self->machines = calloc(self->count, sizeof(stance_machine *));
    bool ready =
        chart && stage && self->machines && stance_stage_reserve(stage, chart, self->count, 0).ok;
    for (uint32_t i = 0; ready && i < self->count; i++) {
        self->machines[i] = stance_target_machine(stage, stance_stage_spawn(stage, chart, NULL));
        ready = self->machines[i] != NULL;
    }
    for (uint32_t i = 0; ready && i < stance_chart_variable_count(chart); i++)
        *(i < input_count ? &self->inputs[i] : &self->moved) =
            stance_stage_floats(stage, chart, stance_chart_variable_name(chart, i + 1));
    return ready || bench_fail("%s", stance_last_error());
}

/* To and fro over 32 metres. Steps of 1/64 keep squares exact, so floats and doubles agree. */
static float walked(uint64_t tick, uint32_t guard, uint32_t axis) {
    uint32_t own = (2 * guard + axis) * 0x9e3779b1U;
    int steps = (int)(((own >> 8) + tick * (1 + (own >> 30))) % 4096);
    return (float)abs(steps - 2048) / 64;
}

static void write_inputs(population *self, const race_inputs *inputs, uint64_t seed,
                         uint32_t *hits) {
    for (uint32_t i = 0; inputs->walk && i < self->count; i++)
        self->place(self, i, walked(seed, i, 0), walked(seed, i, 1));
    if (inputs->drift) {
        /* Each goes one way for a second and then back, starting at a time of its own. */
        for (uint32_t i = 0; i < self->count; i++)
            self->inputs[0][i * self->stride] += (seed + i) / 60 % 2 ? 0.01F : -0.01F;
    }
    for (uint32_t i = 0; i < self->count / 100; i++) {
        size_t guard = (size_t)((double)bench_random(&seed) * self->count);
        for (size_t input = 0; input < inputs->input_count; input++)
            self->inputs[input][guard * self->stride] = bench_random(&seed) * inputs->ranges[input];
        if (self->changed)
            self->changed(self, (uint32_t)guard);
        hits[i] = i * 100 + (uint32_t)(bench_random(&seed) * 100);
    }
}

static double run_turn(population *self, const race_inputs *inputs, size_t turn, uint32_t *hits) {
    double total = 0;
    for (size_t tick = 0; tick < TICKS_IN_A_TURN; tick++) {
        write_inputs(self, inputs, turn * TICKS_IN_A_TURN + tick, hits);
        double start = bench_nanoseconds();
        self->tick(self, hits, inputs->hits && turn > 0 ? self->count / 100 : 0);
        total += bench_nanoseconds() - start;
    }
    return total / TICKS_IN_A_TURN / self->count;
}

static bool did_the_same(const population *a, const population *b) {
    bool same = a->enters == b->enters;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = a->state(a, i) == b->state(b, i) &&
               (!a->moved || a->moved[i * a->stride] == b->moved[i * b->stride]);
    return same;
}

bool population_race(population *const *populations, size_t count, const race_inputs *inputs,
                     double *ns) {
    double samples[MOST_POPULATIONS][TURNS];
    uint32_t *hits = calloc(populations[0]->count / 100 + 1, sizeof *hits);
    if (!hits)
        return bench_fail("out of memory");
    bool same = true;
    for (size_t turn = 0; same && turn < (size_t)2 * TURNS; turn++) {
        for (size_t i = 0; i < count; i++)
            samples[i][turn % TURNS] = run_turn(populations[i], inputs, turn, hits);
        for (size_t i = 1; turn % TURNS == TURNS - 1 && i < count; i++)
            same &= did_the_same(populations[0], populations[i]);
    }
    free(hits);
    if (!same)
        return bench_fail("the crowds did not make the same changes");
    for (size_t i = 0; i < count; i++)
        ns[i] = bench_median(samples[i], TURNS);
    return true;
}

bool population_report(const char *scene, const char *baseline, population *const *populations,
                       size_t count, const race_inputs *inputs, bool ready) {
    double ns[MOST_POPULATIONS] = {0};
    bool passed = ready && population_race(populations, count, inputs, ns);
    if (passed)
        bench_report(&(bench_result){scene, "a guard a tick", ns[0], baseline,
                                     count > 2 && ns[2] < ns[1] ? ns[2] : ns[1],
                                     (double)populations[0]->bytes / populations[0]->count});
    for (size_t i = 0; i < count; i++)
        if (populations[i]->release)
            populations[i]->release(populations[i]);
    return passed;
}
