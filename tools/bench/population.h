/* A crowd of guards, however it is written, and the race between several that get the same inputs.
 */
#ifndef BENCH_POPULATION_H
#define BENCH_POPULATION_H

#include "bench.h"

#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MOST_INPUTS = 6, MOST_POPULATIONS = 3 };

typedef struct population population;

struct population {
    uint32_t count;
    float *inputs[MOST_INPUTS]; /* guard i's is at `i * stride` */
    size_t stride;
    float *moved; /* what the updates move, at the same stride; or NULL */
    /* `hits` lists the guards that get an event first. */
    void (*tick)(population *self, const uint32_t *hits, size_t hit_count);
    /* Numbered from 1 as in the chart. */
    uint32_t (*state)(const population *self, uint32_t guard);
    void (*place)(population *self, uint32_t guard, float x, float z); /* for those that walk */
    void (*changed)(population *self, uint32_t guard); /* optional: it has been given new inputs */
    void (*release)(population *self);
    void *guards;
    stance_chart *chart;       /* of a population on a stage, which owns it */
    stance_machine **machines; /* as the game's own entities would keep them */
    float *own_data;           /* what its callbacks move */
    uint64_t enters;
    size_t bytes;
};

/* What every enter calls. */
void population_count_enter(population *self);
void population_enter_callback(stance_machine *machine, void *self);

/* Spawns `self->count` targets of `chart`, whose first variables are the inputs. The chart is the
 * population's from then on, also when this fails. */
bool population_on_stage(population *self, stance_chart *chart, size_t input_count);

typedef struct {
    size_t input_count;
    float ranges[MOST_INPUTS]; /* a new input is from 0 up to this */
    bool drift;                /* the first input of every guard also moves each tick */
    bool hits;                 /* 1% get an event each tick */
    bool walk;                 /* every guard is moved a step each tick */
} race_inputs;

/* Runs each for 600 ticks and times 600 more, in turns. Gives ns a guard a tick. */
bool population_race(population *const *populations, size_t count, const race_inputs *inputs,
                     double *ns);
/* Races the first against the faster of the others, reports, and releases them all. */
bool population_report(const char *scene, const char *baseline, population *const *populations,
                       size_t count, const race_inputs *inputs, bool ready);

typedef enum {
    GUARD_PLAIN,
    GUARD_BATCH, /* these three move a float in each state */
    GUARD_STATEMENT,
    GUARD_CALLBACK,
    GUARD_DISTANCE, /* in place of its input `dist`, it measures how far its foe is */
    GUARD_BOUNDS    /* by hand only: a table of bounds comes before the switch */
} guard_form;

/* Some other guard, anywhere in the crowd. */
static inline uint32_t guard_foe(uint32_t guard, uint32_t count) {
    return (uint32_t)(((uint64_t)guard * 7919 + 13) % count);
}

/* The `crowd` scene's chart and inputs, for the scenes that write it in another language. */
extern const race_inputs guard_inputs;
stance_chart *guard_chart(population *self, guard_form form);
/* Gives an empty chart the same states and rules. */
stance_chart *furnish_guard_chart(stance_chart *chart, population *self, guard_form form);
uint32_t guard_count(void);

/* The hand-written forms. `self->count` is set by the caller. */
bool guard_switch_jumping(population *self, guard_form form);
bool guard_switch_branching(population *self, guard_form form);
bool soldier_switch_jumping(population *self);
bool soldier_switch_branching(population *self);
bool guard_msm(population *self);

#define SWITCH_JOIN(name, form) name##_##form
#define SWITCH_NAMED(name, form) SWITCH_JOIN(name, form)

/* Metres a second in each of the guard's states. */
extern const float guard_speeds[5];

#ifdef __cplusplus
}
#endif

#endif
