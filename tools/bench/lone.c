/* Guards as lone machines, each with rules and an update callback, that the game updates in turn.
 */
#include "population.h"

#include <stdlib.h>
#include <string.h>

enum { LONE_INPUTS = 2 };

static void update_each(population *self, const uint32_t *hits, size_t hit_count) {
    (void)hits, (void)hit_count;
    for (uint32_t i = 0; i < self->count; i++)
        stance_machine_update(self->machines[i], 1.0 / 60);
}

static void set_and_update_each(population *self, const uint32_t *hits, size_t hit_count) {
    (void)hits, (void)hit_count;
    for (uint32_t i = 0; i < self->count; i++) {
        stance_machine_set(self->machines[i], "dist", self->inputs[0][i]);
        stance_machine_update(self->machines[i], 1.0 / 60);
    }
}

static void pass_inputs_on(population *self, uint32_t guard) {
    stance_machine_set(self->machines[guard], "dist", self->inputs[0][guard]);
    stance_machine_set(self->machines[guard], "hp", self->inputs[1][guard]);
}

static uint32_t lone_state(const population *self, uint32_t guard) {
    return stance_machine_current_id(self->machines[guard]);
}

static void release_lone(population *self) {
    for (uint32_t i = 0; self->machines && i < self->count; i++)
        stance_machine_destroy(self->machines[i]);
    stance_chart_destroy(self->chart);
    free((void *)self->machines);
    free(self->own_data);
}

/* The chart's bytes are counted too, shared out among the machines. */
static bool make_lone_guards(population *self) {
    self->stride = 1;
    self->state = lone_state;
    self->changed = pass_inputs_on;
    self->release = release_lone;
    self->chart = furnish_guard_chart(stance_chart_create(&(stance_chart_desc){
                                          .allocator = bench_counting_allocator(&self->bytes)}),
                                      self, GUARD_CALLBACK);
    self->machines = calloc(self->count, sizeof(stance_machine *));
    self->moved = self->own_data = calloc(self->count, (1 + LONE_INPUTS) * sizeof(float));
    if (!self->chart || !self->machines || !self->own_data)
        return bench_fail("out of memory");
    for (size_t input = 0; input < LONE_INPUTS; input++)
        self->inputs[input] = self->own_data + (1 + input) * self->count;
    for (uint32_t i = 0; i < self->count; i++) {
        self->machines[i] = stance_machine_create(self->chart, &self->moved[i]);
        if (!self->machines[i] || !stance_machine_start(self->machines[i]).ok)
            return bench_fail("%s", stance_last_error());
        self->inputs[0][i] = (float)stance_machine_get(self->machines[i], "dist");
    }
    return true;
}

bool bench_lone(const char *scene) {
    race_inputs inputs = guard_inputs;
    inputs.drift = strcmp(scene, "lone-set") == 0;
    population ours = {.count = guard_count() / 10};
    population first = ours, second = ours;
    ours.tick = inputs.drift ? set_and_update_each : update_each;
    bool ready = make_lone_guards(&ours) && guard_switch_jumping(&first, GUARD_CALLBACK) &&
                 guard_switch_branching(&second, GUARD_CALLBACK);
    return population_report(scene, "switch", (population *[]){&ours, &first, &second}, 3, &inputs,
                             ready);
}
