/* What the size of a chart costs: building it, and one change in it. */
#include "bench.h"

#include <stance/machine.h>
#include <stdio.h>

enum { SIZE_ROUNDS = 15, GROUP_SIZE = 10, SIZE_CHANGES = 20000 };

/* Groups of a parent and nine children, each state with a rule. */
static stance_machine *machine_of_size(uint32_t states, stance_chart **chart) {
    *chart = stance_chart_create(NULL);
    for (uint32_t i = 0; *chart && i < states; i++) {
        char name[16];
        char parent[16];
        (void)snprintf(name, sizeof name, "S%u", (unsigned)i);
        (void)snprintf(parent, sizeof parent, "S%u", (unsigned)(i - i % GROUP_SIZE));
        stance_chart_add_state(
            *chart, &(stance_state_desc){.name = name, .parent = i % GROUP_SIZE ? parent : NULL});
        stance_chart_add_rule(*chart,
                              &(stance_rule_desc){.from = name, .to = "S0", .event = "home"});
    }
    return *chart ? stance_machine_create(*chart, NULL) : NULL;
}

static bool time_size(uint32_t states, stance_chart **kept, double *build, double *change) {
    double start = bench_nanoseconds();
    stance_machine *machine = machine_of_size(states, kept);
    double built = bench_nanoseconds();
    bool worked = machine && stance_chart_rule_count(*kept) == states;
    for (uint32_t i = 0; worked && i < SIZE_CHANGES; i++)
        worked = stance_machine_change_id(machine, i % 2 ? 2 : states, NULL).status == STANCE_OK;
    *build = built - start;
    *change = (bench_nanoseconds() - built) / SIZE_CHANGES;
    stance_machine_destroy(machine);
    return worked;
}

bool bench_chart_size(const char *scene) {
    double builds[2][SIZE_ROUNDS];
    double changes[2][SIZE_ROUNDS];
    size_t rounds = bench_is_quick() ? 1 : SIZE_ROUNDS;
    /* All are kept to the end, or only the small chart would get memory that was touched before. */
    stance_chart *charts[2][SIZE_ROUNDS] = {{0}};
    bool worked = true;
    for (size_t round = 0; worked && round < rounds; round++)
        worked = time_size(10000, &charts[0][round], &builds[0][round], &changes[0][round]) &&
                 time_size(1000, &charts[1][round], &builds[1][round], &changes[1][round]);
    for (size_t round = 0; round < rounds; round++) {
        stance_chart_destroy(charts[0][round]);
        stance_chart_destroy(charts[1][round]);
    }
    if (!worked)
        return bench_fail("%s: %s", scene, stance_last_error());
    bench_report(&(bench_result){"chart-size-build", "a state, of 10,000",
                                 bench_median(builds[0], rounds) / 10000, "1,000 states",
                                 bench_median(builds[1], rounds) / 1000, 0});
    bench_report(&(bench_result){"chart-size-change", "a change, among 10,000",
                                 bench_median(changes[0], rounds), "1,000 states",
                                 bench_median(changes[1], rounds), 0});
    return true;
}
