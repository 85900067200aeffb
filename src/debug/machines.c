#include "debug/machines.h"

#include "base/assert.h"
#include "base/text.h"
#include "debug/breakpoints.h"
#include "debug/clock.h"
#include "machine/store/observers.h"
#include "trace/targets.h"

#include <string.h>

stn_lone_machine *stn_debugger_find_machine(const stance_debugger *debugger, int32_t handle) {
    for (uint32_t i = 0; i < debugger->machine_count; i++)
        if (debugger->machines[i]->handle == handle)
            return debugger->machines[i];
    return NULL;
}

static void trace_lone_machine(const stn_lone_machine *lone) {
    stance_trace *trace = lone->debugger->trace;
    stn_traced_group *group =
        trace ? stn_trace_traced_group(trace, stn_machine_store(lone->machine)) : NULL;
    if (!group)
        return;
    group->name = lone->name;
    group->handle = lone->handle;
    if (group->target_capacity > 0 && group->targets[0])
        stn_traced_target_retire(group->targets[0], STN_TRACE_REPLACED);
    stn_traced_group_add_traced_target(group, 0);
}

void stn_debugger_introduce_machines(stance_debugger *debugger) {
    for (uint32_t i = 0; i < debugger->machine_count; i++)
        trace_lone_machine(debugger->machines[i]);
}

stance_trace *stn_debugger_trace_machines(stance_debugger *debugger,
                                          const stance_trace_desc *desc) {
    debugger->trace = stn_trace_create(NULL, &debugger->allocator, NULL, desc, &debugger->listener);
    if (!debugger->trace)
        return NULL;
    debugger->trace->tick = debugger->ticks;
    if (debugger->ticks > 0)
        debugger->trace->seconds = debugger->seconds;
    stn_debugger_introduce_machines(debugger);
    return stn_trace_finish_start(debugger->trace);
}

void stn_debugger_end_round(stance_debugger *debugger) {
    bool ticked = debugger->updated > 0;
    debugger->round_is_open = false;
    debugger->updated = 0;
    if (!ticked)
        return;
    debugger->ticks++;
    if (debugger->trace)
        stn_trace_end_frame(debugger->trace, debugger->round_step);
    stn_debugger_end_tick(debugger, debugger->round_step);
}

bool stn_debugger_begin_round(stance_debugger *debugger) {
    stn_debugger_end_round(debugger);
    debugger->round_runs = stn_debugger_decide(debugger);
    debugger->round++;
    debugger->round_is_open = true;
    return debugger->round_runs;
}

/* A machine that is updated from another's callback belongs to that one's round. */
static bool lone_allows_update(stance_machine *machine, void *data) {
    (void)machine;
    stn_lone_machine *lone = data;
    stance_debugger *debugger = lone->debugger;
    bool is_new_round = !debugger->round_is_open || lone->round == debugger->round;
    if (debugger->commanding || (is_new_round && stn_debugger_is_busy(debugger)))
        return true;
    if (is_new_round)
        stn_debugger_begin_round(debugger);
    lone->round = debugger->round;
    return debugger->round_runs;
}

static void hear_lone_pulse(stance_machine *machine, stn_pulse pulse, void *data);

static stn_observer observer_of_lone(stn_lone_machine *lone) {
    return (stn_observer){
        .data = lone, .pulse = hear_lone_pulse, .allows_update = lone_allows_update};
}

static void forget_lone_machine(stn_lone_machine *lone) {
    stance_debugger *debugger = lone->debugger;
    if (debugger->trace)
        stn_trace_drop_store(debugger->trace, stn_machine_store(lone->machine));
    stn_debugger_forget_conditions(debugger);
    for (uint32_t i = 0; i < debugger->machine_count; i++)
        if (debugger->machines[i] == lone)
            debugger->machines[i] = debugger->machines[--debugger->machine_count];
    stn_release(&debugger->allocator, lone);
}

static void hear_lone_pulse(stance_machine *machine, stn_pulse pulse, void *data) {
    stn_lone_machine *lone = data;
    stance_debugger *debugger = lone->debugger;
    if (pulse == STN_PULSE_DESTROYED) {
        forget_lone_machine(lone);
    } else if (pulse == STN_PULSE_RESTORED && !debugger->rewinding) {
        trace_lone_machine(lone);
    } else if (pulse == STN_PULSE_UPDATED) {
        if (debugger->updated++ == 0)
            debugger->round_step = stn_machine_store(machine)->step;
        if (debugger->updated >= debugger->machine_count && !stn_debugger_is_busy(debugger))
            stn_debugger_end_round(debugger);
    }
}

static stance_result check_lone_machine(const stance_debugger *debugger,
                                        const stance_machine *machine) {
    const stn_store *store = machine ? stn_machine_store(machine) : NULL;
    if (!debugger || debugger->stage || !store || store->host)
        return stn_fault(store ? &store->faults : NULL, STANCE_BAD_ARGUMENT,
                         "this needs a lone machine, and a debugger of lone machines");
    if (store->frames)
        return stn_fault(&store->faults, STANCE_REENTRANT,
                         "a machine cannot join a debugger from its own callback");
    STN_EACH_OBSERVER(observer, store, 0)
        if (observer->allows_update)
            return stn_refuse(STANCE_IN_USE, "the machine has a debugger already");
    if (debugger->machine_count == STANCE_MAX_DEBUGGED_MACHINES)
        return stn_refuse(STANCE_FULL, "a debugger has at most %d lone machines",
                          STANCE_MAX_DEBUGGED_MACHINES);
    return stn_ok();
}

/* Several of one chart are named as `stance run --count` names them. */
static void name_after_chart(const stance_debugger *debugger, const stance_machine *machine,
                             bool has_twin, char *name) {
    const stance_chart *chart = stn_machine_store(machine)->chart;
    unsigned copy = 1;
    for (uint32_t i = 0; i < debugger->machine_count; i++)
        copy += stn_machine_store(debugger->machines[i]->machine)->chart == chart;
    size_t length = stn_text_copy(name, STANCE_MAX_NAME, *chart->name ? chart->name : "Machine");
    if (has_twin || copy > 1)
        (void)snprintf(name + length, STANCE_MAX_NAME, "#%u", copy);
}

static stance_result add_lone_machine(stance_debugger *debugger, stance_machine *machine,
                                      const char *name, bool has_twin) {
    STN_TRY(check_lone_machine(debugger, machine));
    STN_ASSERT(machine);
    char made[2 * STANCE_MAX_NAME];
    if (!name) {
        name_after_chart(debugger, machine, has_twin, made);
        name = made;
    }
    stn_lone_machine *lone = NULL;
    if (stn_reserve(&debugger->allocator, &debugger->machines, &debugger->machine_capacity,
                    (size_t)debugger->machine_count + 1, sizeof(stn_lone_machine *)))
        lone = stn_allocate(&debugger->allocator, 1, sizeof *lone + strlen(name) + 1);
    stn_observer observer = observer_of_lone(lone);
    if (!lone || !stn_store_add_observer(stn_machine_store(machine), &observer)) {
        stn_release(&debugger->allocator, lone);
        return stn_out_of_memory();
    }
    *lone = (stn_lone_machine){debugger, machine, .handle = ++debugger->last_handle};
    memcpy(lone->name, name, strlen(name) + 1);
    debugger->machines[debugger->machine_count++] = lone;
    trace_lone_machine(lone);
    return stn_ok();
}

stance_result stance_debugger_add_machine(stance_debugger *debugger, stance_machine *machine,
                                          const char *name) {
    return add_lone_machine(debugger, machine, name, false);
}

static bool shares_chart_with_later(stance_machine *const *machines, size_t count) {
    for (size_t i = 1; machines[0] && i < count; i++)
        if (machines[i] && stance_machine_chart(machines[i]) == stance_machine_chart(machines[0]))
            return true;
    return false;
}

stance_debugger *stance_debug_machines(stance_machine *const *machines, size_t count,
                                       const stance_debugger_desc *desc) {
    if (!machines && count > 0) {
        (void)stn_fault(NULL, STANCE_BAD_ARGUMENT, "the machines are null");
        return NULL;
    }
    bool has_first = count > 0 && machines[0];
    stance_debugger *debugger = stn_debugger_create(
        desc, has_first ? &stn_machine_store(machines[0])->allocator : &(stance_allocator){0});
    for (size_t i = 0; debugger && i < count; i++) {
        if (add_lone_machine(debugger, machines[i], NULL,
                             shares_chart_with_later(machines + i, count - i))
                .ok)
            continue;
        stn_debugger_drop_machines(debugger);
        stance_allocator allocator = debugger->allocator;
        stn_release(&allocator, debugger);
        return NULL;
    }
    return debugger;
}

void stn_debugger_drop_machines(stance_debugger *debugger) {
    while (debugger->machine_count > 0) {
        stn_lone_machine *lone = debugger->machines[0];
        stn_observer observer = observer_of_lone(lone);
        stn_store_remove_observer(stn_machine_store(lone->machine), &observer);
        forget_lone_machine(lone);
    }
    stn_release(&debugger->allocator, debugger->machines);
}
