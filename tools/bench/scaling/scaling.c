/* Jobs whose cost for each item must not rise as they grow. Each is timed at two sizes. */
#include "scaling.h"

#include <stdio.h>

enum { SCALING_ROUNDS = 5, SCALING_GROWTH = 10 };

typedef struct {
    const char *name, *unit;
    uint32_t size; /* the smaller of the two */
    double (*cost)(uint32_t n);
} scaling_job;

static const scaling_job jobs[] = {
    {"set-held", "a target", 25, bench_cost_of_set_held},
    {"set-held-10k", "a target", 1000, bench_cost_of_set_held},
    {"set-contact", "a contact", 5000, bench_cost_of_set_contact},
    {"tags", "a tag", 400, bench_cost_of_tags},
    {"passing-tags", "a tag", 5000, bench_cost_of_passing_tags},
    {"mail", "a letter", 1000, bench_cost_of_mail},
    {"observers", "a change", 1000, bench_cost_of_observers},
    {"waiting-events", "an event", 500, bench_cost_of_waiting_events},
    {"event-rules", "an event and a tick", 100, bench_cost_of_event_rules},
    {"find", "a call", 1000, bench_cost_of_find},
    {"missed-find", "a call", 1000, bench_cost_of_missed_find},
    {"charts", "a chart", 100, bench_cost_of_charts},
    {"rigs", "a rig", 100, bench_cost_of_rigs},
    {"removals", "a target", 1000, bench_cost_of_removals},
    {"script-blocks", "a block", 100, bench_cost_of_script_blocks},
    {"recorded-sends", "a send", 1000, bench_cost_of_recorded_sends},
    {"recorded-spawns", "a spawn", 1000, bench_cost_of_recorded_spawns},
    {"recorded-restores", "a target", 1000, bench_cost_of_recorded_restores},
    {"parked-shapes", "a shape a tick", 1000, bench_cost_of_parked_shapes},
    {"long-walls", "a shape a tick", 1000, bench_cost_of_long_walls},
    {"crossed-walls", "a shape a tick", 1000, bench_cost_of_crossed_walls},
    {"far-shape", "a shape a tick", 1000, bench_cost_of_far_shape},
    {"mixed-sizes", "a shape a tick", 1000, bench_cost_of_mixed_sizes},
};

static bool time_job(const char *scene, const scaling_job *job) {
    uint32_t size = bench_is_quick() ? job->size / SCALING_GROWTH : job->size;
    size_t rounds = bench_is_quick() ? 1 : SCALING_ROUNDS;
    double small[SCALING_ROUNDS], large[SCALING_ROUNDS];
    for (size_t round = 0; round < rounds; round++) {
        small[round] = job->cost(size);
        large[round] = job->cost(size * SCALING_GROWTH);
        if (small[round] < 0 || large[round] < 0)
            return bench_fail("%s: %s", job->name, stance_last_error());
    }
    char name[64];
    (void)snprintf(name, sizeof name, "%s-%s", scene, job->name);
    bench_report_growth(&(bench_result){.scene = name,
                                        .unit = job->unit,
                                        .ns = bench_median(large, rounds),
                                        .baseline = "a tenth as many",
                                        .baseline_ns = bench_median(small, rounds)},
                        size * SCALING_GROWTH);
    return true;
}

bool bench_scaling(const char *scene) {
    bool passed = true;
    for (size_t i = 0; i < STN_COUNT(jobs); i++)
        passed &= time_job(scene, &jobs[i]);
    return passed;
}
