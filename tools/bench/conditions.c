/* What it costs a crowd to wait for each kind of condition, beside the plainest, `a < 10`. */
#include "population.h"

/* All turns together take less than nine seconds of the stage's time. */
enum { CONDITION_TURNS = 21, CONDITION_TICKS = 20, TICKS_UNTIL_ALL_FIRE = 130 };

typedef struct {
    const char *scene;
    stance_rule_desc rule;
} condition_form;

static const condition_form condition_forms[] = {
    {"a < 10", {.when = "a < 10"}},         {"a < b", {.when = "a < b"}},
    {"a * 2 < 10", {.when = "a * 2 < 10"}}, {"time > 9", {.when = "time > 9"}},
    {"y < 0", {.when = "y < 0"}},           {"delayed event", {.event = "wake"}},
};

static bool open_waiters(population *self, stance_rule_desc rule) {
    stance_chart *chart = stance_chart_create(NULL);
    rule.from = "Waiting";
    rule.to = "Done";
    if (chart) {
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "a", .value = 20});
        stance_chart_add_variable(chart, &(stance_variable_desc){.name = "b", .value = 10});
        stance_chart_add_state(chart, &(stance_state_desc){.name = "Waiting"});
        stance_chart_add_state(
            chart,
            &(stance_state_desc){.name = "Done", .enter = population_enter_callback, .data = self});
        stance_chart_add_rule(chart, &rule);
    }
    bool ready = population_on_stage(self, chart, 2);
    for (uint32_t i = 0; ready && i < self->count; i++) {
        self->place(self, i, (float)i, 1);
        if (rule.event)
            ready =
                stance_machine_post(self->machines[i], "wake", &(stance_message){.delay = 9}).ok;
    }
    return ready;
}

static double time_waiting(population *self, int ticks) {
    double start = bench_nanoseconds();
    for (int tick = 0; tick < ticks; tick++)
        self->tick(self, NULL, 0);
    return (bench_nanoseconds() - start) / ticks / self->count;
}

/* None has fired so far, and each does once its condition holds. */
static bool waited_and_then_fired(population *self) {
    bool waited = self->enters == 0;
    for (uint32_t i = 0; i < self->count; i++) {
        self->inputs[0][i] = 1;
        stance_target_set_position(self->guards, stance_machine_target(self->machines[i]),
                                   (stance_vec3){0, -1, 0});
    }
    time_waiting(self, TICKS_UNTIL_ALL_FIRE);
    return waited && self->enters == self->count;
}

bool bench_conditions(const char *scene) {
    enum { FORMS = STN_COUNT(condition_forms) };
    population crowds[FORMS] = {0};
    double samples[FORMS][CONDITION_TURNS];
    bool passed = true;
    for (size_t i = 0; passed && i < FORMS; i++) {
        crowds[i].count = guard_count() / 10;
        passed = open_waiters(&crowds[i], condition_forms[i].rule);
    }
    for (size_t turn = 0; passed && turn < CONDITION_TURNS; turn++)
        for (size_t i = 0; i < FORMS; i++)
            samples[i][turn] = time_waiting(&crowds[i], CONDITION_TICKS);
    for (size_t i = 0; passed && i < FORMS; i++)
        passed = waited_and_then_fired(&crowds[i]) ||
                 bench_fail("%s: \"%s\" fired at the wrong time", scene, condition_forms[i].scene);
    for (size_t i = 1; passed && i < FORMS; i++)
        bench_report(&(bench_result){
            condition_forms[i].scene, "a target a tick", bench_median(samples[i], CONDITION_TURNS),
            condition_forms[0].scene, bench_median(samples[0], CONDITION_TURNS), 0});
    for (size_t i = 0; i < FORMS && crowds[i].release; i++)
        crowds[i].release(&crowds[i]);
    return passed;
}
