/* What the benchmark scenes share. A scene runs Stance and its baseline in turns, checks that both
 * did the same work, and reports. */
#ifndef BENCH_H
#define BENCH_H

#include "base/compiler.h"

#include <stance/base.h>

typedef struct {
    const char *scene;
    const char *unit; /* what `ns` is for, such as "a guard a tick" */
    double ns;
    const char *baseline; /* NULL for none */
    double baseline_ns;
    double bytes; /* 0 for none */
} bench_result;

void bench_report(const bench_result *result);
/* For a job of `size` items, whose baseline is the same job at a smaller size. */
void bench_report_growth(const bench_result *result, uint32_t size);
/* Says why the scene could not run, and returns false. */
bool bench_fail(const char *format, ...) STN_PRINTF(1, 2);

double bench_nanoseconds(void);
/* Sorts the samples. */
double bench_median(double *samples, size_t count);
/* Set by --quick: a scene then does a fraction of its work, only to show that it runs. */
bool bench_is_quick(void);
/* Keeps `*live_bytes` at what is allocated through it. */
stance_allocator bench_counting_allocator(size_t *live_bytes);
/* In [0, 1). */
float bench_random(uint64_t *seed);

/* The scenes. Each is given its own name. */
bool bench_crowd(const char *scene);
bool bench_conditions(const char *scene);
bool bench_crowd_rich(const char *scene);
bool bench_crowd_basic(const char *scene);
bool bench_crowd_lua(const char *scene);
bool bench_snapshot(const char *scene);
bool bench_ping(const char *scene);
bool bench_ping_event(const char *scene);
bool bench_lone(const char *scene);
bool bench_trace(const char *scene);
bool bench_chart_size(const char *scene);
bool bench_pose(const char *scene);
bool bench_game(const char *scene);
bool bench_battle(const char *scene);
bool bench_rollback(const char *scene);
bool bench_triggers(const char *scene);
bool bench_scaling(const char *scene);

#endif
