/* The jobs of the `scaling` scene. Each does a job of `n` items, and gives the nanoseconds for one,
 * or a negative number with the last error set. */
#ifndef BENCH_SCALING_H
#define BENCH_SCALING_H

#include "bench.h"

double bench_cost_of_set_held(uint32_t n);
double bench_cost_of_set_contact(uint32_t n);
double bench_cost_of_tags(uint32_t n);
double bench_cost_of_passing_tags(uint32_t n);
double bench_cost_of_find(uint32_t n);
double bench_cost_of_missed_find(uint32_t n);
double bench_cost_of_charts(uint32_t n);
double bench_cost_of_rigs(uint32_t n);
double bench_cost_of_removals(uint32_t n);
double bench_cost_of_script_blocks(uint32_t n);

double bench_cost_of_recorded_sends(uint32_t n);
double bench_cost_of_recorded_spawns(uint32_t n);
double bench_cost_of_recorded_restores(uint32_t n);

double bench_cost_of_parked_shapes(uint32_t n);
double bench_cost_of_long_walls(uint32_t n);
double bench_cost_of_crossed_walls(uint32_t n);
double bench_cost_of_far_shape(uint32_t n);
double bench_cost_of_mixed_sizes(uint32_t n);

double bench_cost_of_mail(uint32_t n);
double bench_cost_of_observers(uint32_t n);
double bench_cost_of_waiting_events(uint32_t n);
double bench_cost_of_event_rules(uint32_t n);

#endif
