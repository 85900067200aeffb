/* What tracing costs: the crowd with a trace beside the same crowd without. */
#include "population.h"

#include <stance/trace.h>
#include <stdio.h>
#include <string.h>

enum { TRACED_GUARDS = 1000, CHOSEN_GUARDS = 10, RING_TICKS = 600 };

/* As a trace does with a path of its own. */
static bool write_and_flush(const void *bytes, size_t size, void *file) {
    return fwrite(bytes, 1, size, file) == size && fflush(file) == 0;
}

static bool race_traced(const char *scene, population *const *crowds, stance_trace_desc desc) {
    race_inputs inputs = guard_inputs;
    inputs.drift = strcmp(scene, "trace-drift") == 0;
    stance_trace *trace = stance_trace_stage(crowds[0]->guards, &desc);
    for (uint32_t row = 0; trace && desc.chosen_only && row < CHOSEN_GUARDS; row++)
        stance_trace_choose(trace, stance_stage_target_at(crowds[0]->guards, crowds[0]->chart, row),
                            true);
    double ns[2];
    if (trace && !population_race(crowds, 2, &inputs, ns))
        return false;
    double bytes = (double)crowds[0]->bytes / crowds[0]->count;
    if (!trace || !stance_trace_close(trace).ok)
        return bench_fail("%s: %s", scene, stance_last_error());
    bench_report(&(bench_result){scene, "a guard a tick", ns[0], "untraced", ns[1], bytes});
    return true;
}

bool bench_trace(const char *scene) {
    FILE *file = tmpfile();
    if (!file)
        return bench_fail("%s: cannot make a temporary file", scene);
    stance_trace_desc desc = {.sink = {write_and_flush, file},
                              .ring_ticks = strcmp(scene, "trace-ring") == 0 ? RING_TICKS : 0,
                              .chosen_only = strcmp(scene, "trace-chosen") == 0};
    population traced = {.count = desc.chosen_only ? guard_count() : TRACED_GUARDS};
    population plain = traced;
    bool ready =
        population_on_stage(&traced, guard_chart(&traced, GUARD_PLAIN), guard_inputs.input_count);
    ready &=
        population_on_stage(&plain, guard_chart(&plain, GUARD_PLAIN), guard_inputs.input_count);
    bool passed = ready && race_traced(scene, (population *[]){&traced, &plain}, desc);
    traced.release(&traced);
    plain.release(&plain);
    return fclose(file) == 0 && passed;
}
