/* One machine going back and forth between two states that have enter and exit callbacks. */
#include "bench.h"

#include <stance/machine.h>
#include <string.h>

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

/* It is in "Pong", its second state. */
static stance_machine *make_ping_machine(uint64_t *calls) {
    stance_machine *machine = stance_machine_create(NULL, NULL);
    stance_state_desc state = {
        .name = "Ping", .enter = count_callback, .exit = count_callback, .data = calls};
    if (!machine)
        return NULL;
    stance_machine_add_state(machine, &state);
    state.name = "Pong";
    stance_machine_add_state(machine, &state);
    stance_machine_change(machine, "Pong", NULL);
    *calls = 0;
    return machine;
}

static double time_changes(stance_machine *machine, uint32_t changes) {
    double start = bench_nanoseconds();
    for (uint32_t i = 0; i < changes; i++)
        stance_machine_change_id(machine, 1 + i % 2, NULL);
    return (bench_nanoseconds() - start) / changes;
}

bool bench_ping(const char *scene) {
    uint64_t our_calls = 0;
    uint64_t table_calls = 0;
    stance_machine *machine = make_ping_machine(&our_calls);
    if (!machine)
        return bench_fail("%s", stance_last_error());

    table_state row = {count_callback, count_callback, &table_calls};
    table_state states[] = {row, row};
    /* Through a volatile pointer, so that the compiler cannot see which callbacks they are. */
    const table_state *volatile hidden = states;
    table_machine table = {hidden, 1, 0};

    double ours[PING_ROUNDS];
    double theirs[PING_ROUNDS];
    uint32_t changes = bench_is_quick() ? 100 : CHANGES_IN_A_ROUND;
    for (size_t round = 0; round < PING_ROUNDS; round++) {
        ours[round] = time_changes(machine, changes);
        double middle = bench_nanoseconds();
        for (uint32_t i = 0; i < changes; i++)
            table_change(&table, i % 2);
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

/* The same two states, with a rule each way. `by_name` is for the event. */
static double time_events(stance_machine *machine, uint32_t changes, bool by_name) {
    stance_event_id ball = stance_chart_find_event(stance_machine_chart(machine), "ball");
    double start = bench_nanoseconds();
    for (uint32_t i = 0; by_name && i < changes; i++)
        stance_machine_send(machine, "ball", NULL);
    for (uint32_t i = 0; !by_name && i < changes; i++)
        stance_machine_send_id(machine, ball, NULL);
    return (bench_nanoseconds() - start) / changes;
}

bool bench_ping_event(const char *scene) {
    uint64_t calls = 0;
    stance_machine *machine = make_ping_machine(&calls);
    if (!machine)
        return bench_fail("%s", stance_last_error());
    stance_chart *chart = stance_machine_chart(machine);
    stance_chart_add_rule(chart,
                          &(stance_rule_desc){.from = "Ping", .to = "Pong", .event = "ball"});
    stance_chart_add_rule(chart,
                          &(stance_rule_desc){.from = "Pong", .to = "Ping", .event = "ball"});
    double ours[PING_ROUNDS], theirs[PING_ROUNDS];
    uint32_t changes = bench_is_quick() ? 100 : CHANGES_IN_A_ROUND;
    for (size_t round = 0; round < PING_ROUNDS; round++) {
        ours[round] = time_events(machine, changes, strcmp(scene, "ping-event") == 0);
        theirs[round] = time_changes(machine, changes);
    }
    bool same = calls == (uint64_t)4 * PING_ROUNDS * changes;
    stance_machine_destroy(machine);
    if (!same)
        return bench_fail("%s: not every event and change made its two callbacks", scene);
    bench_report(&(bench_result){scene, "a change", bench_median(ours, PING_ROUNDS), "by number",
                                 bench_median(theirs, PING_ROUNDS), 0});
    return true;
}
