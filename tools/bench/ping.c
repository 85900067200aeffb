/* One machine going back and forth between two states that have enter and exit callbacks. */
#include "bench.h"

#include <stance/machine.h>

enum { PING_ROUNDS = 41, CHANGES_IN_A_ROUND = 200000 };

typedef struct {
    void (*enter)(stance_machine *machine, void *data);
    void (*exit)(stance_machine *machine, void *data);
    void *data;
} table_state;

typedef struct {
    const table_state *states;
    uint32_t current;
    double time;
} table_machine;

static void count_callback(stance_machine *machine, void *data) {
    (void)machine;
    ++*(uint64_t *)data;
}

static STN_NOINLINE void table_change(table_machine *machine, uint32_t state) {
    if (state == machine->current)
        return;
    const table_state *from = &machine->states[machine->current];
    from->exit(NULL, from->data);
    machine->current = state;
    machine->time = 0;
    machine->states[state].enter(NULL, machine->states[state].data);
}

bool bench_ping(const char *scene) {
    uint64_t our_calls = 0;
    uint64_t table_calls = 0;
    stance_machine *machine = stance_machine_create(NULL, NULL);
    if (!machine)
        return bench_fail("%s", stance_last_error());
    stance_state_desc state = {
        .name = "Ping", .enter = count_callback, .exit = count_callback, .data = &our_calls};
    stance_machine_add_state(machine, &state);
    state.name = "Pong";
    stance_machine_add_state(machine, &state);
    stance_machine_change(machine, "Pong", NULL);
    our_calls = 0;

    table_state row = {count_callback, count_callback, &table_calls};
    table_state states[] = {row, row};
    /* Through a volatile pointer, so that the compiler cannot see which callbacks they are. */
    const table_state *volatile hidden = states;
    table_machine table = {hidden, 1, 0};

    double ours[PING_ROUNDS];
    double theirs[PING_ROUNDS];
    uint32_t changes = bench_is_quick() ? 100 : CHANGES_IN_A_ROUND;
    for (size_t round = 0; round < PING_ROUNDS; round++) {
        double start = bench_nanoseconds();
        for (uint32_t i = 0; i < changes; i++)
            stance_machine_change_id(machine, 1 + i % 2, NULL);
        double middle = bench_nanoseconds();
        for (uint32_t i = 0; i < changes; i++)
            table_change(&table, i % 2);
        ours[round] = (middle - start) / changes;
        theirs[round] = (bench_nanoseconds() - middle) / changes;
    }
    bool same = our_calls == table_calls;
    stance_machine_destroy(machine);
    if (!same)
        return bench_fail("%s: the two machines made different numbers of callbacks", scene);
    bench_report(&(bench_result){scene, "a change", bench_median(ours, PING_ROUNDS), "table",
                                 bench_median(theirs, PING_ROUNDS), 0});
    return true;
}
