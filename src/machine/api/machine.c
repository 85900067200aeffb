/* Making, observing and destroying a machine. */
#include "machine/events.h"
#include "machine/frame.h"
#include "machine/observe.h"
#include "machine/removal.h"
#include "machine/store/owner.h"

enum { LONE_MACHINE_ID = 1 };

/* A lock and a timer for each active state, and what it remembers. The needs of a private chart are
 * not known yet. */
static bool reserve_first_parts(stn_store *store) {
    enum { PARTS_FOR_A_PRIVATE_CHART = 4 };
    uint32_t for_each = store->chart->features & STN_HAS_INTERVALS ? 2 : 1;
    uint32_t entries = for_each * store->width + store->chart->recent_states;
    return store->packed ? stn_pool_reserve(&store->entries, &store->allocator, entries)
                         : stn_store_reserve_parts(store, PARTS_FOR_A_PRIVATE_CHART);
}

stance_machine *stance_machine_create(stance_chart *chart, void *user) {
    stance_chart *own = chart ? NULL : stance_chart_create(NULL);
    if (!chart && !own)
        return NULL;
    chart = chart ? chart : own;
    stn_store *store = stn_store_create(
        chart,
        &(stn_store_desc){.allocator = chart->allocator, .faults = chart->faults, .packed = !own});
    uint32_t row;
    if (!store || !stn_store_add(store, LONE_MACHINE_ID, user, &row).ok ||
        !reserve_first_parts(store)) {
        stn_store_destroy(store);
        stance_chart_destroy(own);
        return NULL;
    }

    if (own)
        stn_store_own_chart(store);
    return stn_store_machine(store, row);
}

stance_result stance_machine_destroy(stance_machine *machine) {
    if (!machine)
        return stn_ok();
    stn_store *store = stn_machine_store(machine);
    if (store->host)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "a target's machine goes when the stage removes the target");
    if (store->frames && store->frames->is.phase == STN_PHASE_DESTROYING)
        return stn_ok();
    STN_TRY(stn_store_remove(store, 0));
    stance_chart *own = store->chart->owner ? store->chart : NULL;
    stn_store_destroy(store);
    stance_chart_destroy(own);
    return stn_ok();
}

stance_result stance_machine_add_state(stance_machine *machine, const stance_state_desc *state) {
    if (!machine)
        return stn_null_machine();
    stn_store *store = stn_machine_store(machine);
    const stn_frame *frame = stn_frame_find(store, stn_machine_row(machine));
    if (state && frame && frame->is.phase >= STN_PHASE_STOPPING)
        return stn_refuse(STANCE_SHUTTING_DOWN, "cannot add a state: the machine is stopping");
    return stance_chart_add_state(store->chart, state);
}

stance_result stance_machine_reserve(stance_machine *machine, uint32_t parts) {
    if (!machine)
        return stn_null_machine();
    return stn_store_reserve_parts(stn_machine_store(machine), parts) ? stn_ok()
                                                                      : stn_out_of_memory();
}

stance_result stance_machine_seed(stance_machine *machine, uint64_t seed) {
    if (!machine)
        return stn_null_machine();
    stn_store *store = stn_machine_store(machine);
    if (store->host)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "a target's random numbers come from its stage's seed");
    store->seed = seed;
    stn_entry_remove_all(store, 0, STN_ENTRY_DRAWS);
    return stn_ok();
}

static stance_result describe_observer(stance_machine *machine, stance_observer_fn *function,
                                       void *data, stn_observer *observer) {
    if (!machine)
        return stn_null_machine();
    if (!function)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT, "the observer is null");
    *observer = (stn_observer){.row = stn_machine_row(machine), .notice = function, .data = data};
    return stn_ok();
}

stance_result stance_machine_add_observer(stance_machine *machine, stance_observer_fn *observer,
                                          void *data) {
    stn_observer described;
    STN_TRY(describe_observer(machine, observer, data, &described));
    return stn_store_add_observer(stn_machine_store(machine), &described) ? stn_ok()
                                                                          : stn_out_of_memory();
}

stance_result stance_machine_remove_observer(stance_machine *machine, stance_observer_fn *observer,
                                             void *data) {
    stn_observer described;
    STN_TRY(describe_observer(machine, observer, data, &described));
    stn_store_remove_observer(stn_machine_store(machine), &described);
    return stn_ok();
}

stance_result stance_machine_dispatch(stance_machine *machine, const char *event,
                                      const stance_message *message) {
    if (!machine)
        return stn_null_machine();
    if (!event)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT, "the event name is null");
    stn_store *store = stn_machine_store(machine);
    uint32_t row = stn_machine_row(machine);
    if (stn_store_is_busy(store, row))
        return stn_machine_fault(machine, STANCE_REENTRANT,
                                 "a machine cannot dispatch from one of its own callbacks");
    stance_message given = message ? *message : (stance_message){0};
    stance_event dispatched = {event, given.payload, given.payload_size, given.other, {0}};
    stn_copy_values(dispatched.values, given.values);
    stn_frame frame;
    stn_frame_open(&frame, store, row, machine);
    frame.event = &dispatched;
    frame.is.asking = 1;
    bool handled = stn_call_event_callbacks(&frame);
    return stn_frame_close(&frame, handled ? stn_ok() : stn_failure(STANCE_UNHANDLED));
}
