/* The table of calls: a function and a row for each kind. */
#include "machine/call.h"

#include "base/assert.h"
#include "chart/gates.h"
#include "machine/change.h"
#include "machine/clock.h"
#include "machine/evaluate.h"
#include "machine/events.h"
#include "machine/history.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/queue.h"
#include "machine/request.h"

#include <math.h>
#include <string.h>

static stn_request request_of_call(const stn_frame *frame, const stn_call *call,
                                   stn_request_kind kind, stance_cause cause) {
    return (stn_request){.kind = (uint8_t)kind,
                         .cause = (uint8_t)cause,
                         .force = call->force,
                         .reenter = call->reenter,
                         .target = frame->store->chart->states[call->state],
                         .payload = call->payload,
                         .payload_size = call->payload_size,
                         .values = stn_has_values(call->values) ? call->values : NULL};
}

static stance_result submit_call(stn_frame *frame, const stn_call *call, stn_request_kind kind,
                                 stance_cause cause) {
    return stn_submit(frame, request_of_call(frame, call, kind, cause), STN_TELL_CALLER_TOO);
}

static stance_result perform_change(stn_frame *frame, const stn_call *call) {
    return submit_call(frame, call, STN_REQUEST_CHANGE, STANCE_CAUSE_CALL);
}

static stance_result perform_push(stn_frame *frame, const stn_call *call) {
    return submit_call(frame, call, STN_REQUEST_PUSH, STANCE_CAUSE_PUSH);
}

static stance_result perform_pop(stn_frame *frame, const stn_call *call) {
    return submit_call(frame, call, STN_REQUEST_POP, STANCE_CAUSE_POP);
}

static stance_result perform_back(stn_frame *frame, const stn_call *call) {
    const stn_entry *previous = stn_recent_state(frame->store, frame->row, 1);
    if (!previous)
        return stn_refuse(STANCE_EMPTY, "there is no previous state%s",
                          frame->store->chart->recent_states ? ""
                                                             : "; set the chart's recent_states");
    stn_call back = *call;
    back.state = previous->state;
    return submit_call(frame, &back, STN_REQUEST_CHANGE, STANCE_CAUSE_BACK);
}

/* The top-level state that a start leads to, which is what its transition names. */
static const stn_state *first_state(const stance_chart *chart) {
    const stn_state *root = stn_chart_root(chart);
    const stn_state *state =
        root->default_rule ? chart->states[root->default_rule->targets[0]] : root->initial;
    while (state && state->depth > 1)
        state = state->parent;
    return state;
}

static stance_result perform_start(stn_frame *frame, const stn_call *call) {
    stn_request request = request_of_call(frame, call, STN_REQUEST_CHANGE, STANCE_CAUSE_START);
    request.target = first_state(frame->store->chart);
    if (!request.target)
        return stn_refuse(STANCE_UNKNOWN_STATE, "cannot start: the chart has no states");
    bool running = stn_frame_is_running(frame) || frame->is.phase != STN_PHASE_SETTLED;
    if (running && frame->is.phase < STN_PHASE_STOPPING)
        return stn_accept(STANCE_SAME_STATE);
    return stn_submit(frame, request, STN_TELL_CALLER_TOO);
}

static stance_result perform_stop(stn_frame *frame, const stn_call *call) {
    return submit_call(frame, call, STN_REQUEST_STOP, STANCE_CAUSE_STOP);
}

/* A machine that has already stopped may still have something queued or posted to drop. */
static stance_result stop_from_outside(stn_frame *frame, const stn_call *call) {
    if (stn_frame_is_running(frame))
        return perform_stop(frame, call);
    stn_stop(frame, STN_PHASE_STOPPING);
    return stn_ok();
}

static stance_result perform_queue(stn_frame *frame, const stn_call *call) {
    stn_request request = request_of_call(frame, call, STN_REQUEST_CHANGE, STANCE_CAUSE_QUEUE);
    return stn_enqueue(frame, &request, call->duration, false);
}

static stance_result perform_try_queue(stn_frame *frame, const stn_call *call) {
    (void)call;
    return stn_try_queue(frame);
}

static stance_result perform_clear_queue(stn_frame *frame, const stn_call *call) {
    (void)call;
    stn_dequeue(frame, "cleared");
    return stn_ok();
}

static stance_result send_from_outside(stn_frame *frame, const stn_call *call) {
    stance_result result = stn_send(frame, call);
    stn_settle(frame);
    return result;
}

static stance_result perform_lock(stn_frame *frame, const stn_call *call) {
    return stn_lock(frame, call->state, call->name, NULL);
}

static stance_result perform_unlock(stn_frame *frame, const stn_call *call) {
    const stn_entry *lock = stn_find_lock(frame->store, frame->row, call->state, call->name);
    if (lock)
        stn_unlock(frame, lock);
    return stn_ok();
}

static stance_result perform_clear_locks(stn_frame *frame, const stn_call *call) {
    for (stn_entry *lock = stn_entry_first(frame->store, frame->row, STN_ENTRY_LOCK); lock;)
        lock = !call->state || lock->state == call->state ? stn_unlock(frame, lock)
                                                          : stn_entry_next(frame->store, lock);
    return stn_ok();
}

static stance_result perform_enable_guard(stn_frame *frame, const stn_call *call) {
    stn_store *store = frame->store;
    const stn_guard *guard =
        stn_state_find_guard(store->chart->states[call->state], call->number != 0, call->name);
    if (!guard)
        return stn_refuse(STANCE_UNKNOWN_NAME, "the guard \"%s\" has been removed", call->name);
    STN_EACH_ENTRY(entry, store, frame->row, STN_ENTRY_GUARD_OFF) {
        if (entry->key != guard->id)
            continue;
        if (call->flag)
            stn_entry_remove(store, frame->row, entry);
        return stn_ok();
    }
    stn_entry off = {.kind = STN_ENTRY_GUARD_OFF, .state = call->state, .key = guard->id};
    return call->flag || stn_entry_add(store, frame->row, &off) ? stn_ok() : stn_out_of_memory();
}

static void set_variable(stn_store *store, uint32_t row, const stn_call *call) {
    stn_store_set(store, row, call->variable, call->number);
    /* Between ticks, the next scan sees it. */
    if (store->ticking)
        stn_store_wake(store, row);
}

static stance_result perform_set(stn_frame *frame, const stn_call *call) {
    set_variable(frame->store, frame->row, call);
    return stn_ok();
}

static stance_result perform_set_phase(stn_frame *frame, const stn_call *call) {
    stn_row_set_queue_phase(stn_frame_row(frame), (stance_queue_phase)call->number);
    return stn_ok();
}

static stance_result perform_set_scale(stn_frame *frame, const stn_call *call) {
    return stn_set_time_scale(frame, call->number);
}

static stance_result perform_set_paused(stn_frame *frame, const stn_call *call) {
    return stn_set_paused(frame, call->flag);
}

static stance_result perform_freeze(stn_frame *frame, const stn_call *call) {
    return stn_freeze(frame, call->duration);
}

static stance_result perform_random(stn_frame *frame, const stn_call *call) {
    double drawn = stn_draw_random(frame);
    if (call->drawn)
        *call->drawn = drawn;
    return stn_ok();
}

static bool has_no_request(const stn_call *call, const stance_chart *chart) {
    (void)chart;
    return call->state == 0 && call->payload_size == 0;
}

static bool fits_its_variable(const stn_call *call, const stance_chart *chart) {
    return call->variable && !(isnan(call->number) && chart->variables[call->variable - 1].integer);
}

static bool names_a_queue_phase(const stn_call *call, const stance_chart *chart) {
    (void)chart;
    return call->number == STANCE_QUEUE_BEFORE_UPDATE ||
           call->number == STANCE_QUEUE_AFTER_UPDATE || call->number == STANCE_QUEUE_MANUAL;
}

static bool gives_a_time_scale(const stn_call *call, const stance_chart *chart) {
    (void)chart;
    return isfinite(call->number) && call->number >= 0;
}

typedef stance_result call_performer(stn_frame *frame, const stn_call *call);

typedef struct {
    call_performer *perform;
    unsigned traits;
    bool (*is_valid)(const stn_call *call, const stance_chart *chart); /* besides what it needs */
    call_performer *from_outside; /* where it differs when no callback is running */
} call_form;

static const call_form call_forms[STN_CALL_KINDS] = {
    [STN_CALL_CHANGE] = {perform_change, .traits = STN_CALL_NEEDS_STATE | STN_CALL_REPLACES_START},
    [STN_CALL_PUSH] = {perform_push, .traits = STN_CALL_NEEDS_STATE | STN_CALL_NEEDS_START},
    [STN_CALL_POP] = {perform_pop, .traits = STN_CALL_NEEDS_START},
    [STN_CALL_BACK] = {perform_back, .traits = STN_CALL_NEEDS_START},
    [STN_CALL_START] = {perform_start, .traits = STN_CALL_REPLACES_START,
                        .is_valid = has_no_request},
    [STN_CALL_STOP] = {perform_stop, .traits = STN_CALL_REPLACES_START, .is_valid = has_no_request,
                       .from_outside = stop_from_outside},
    [STN_CALL_QUEUE] = {perform_queue, .traits = STN_CALL_NEEDS_STATE | STN_CALL_NEEDS_START},
    [STN_CALL_TRY_QUEUE] = {.perform = perform_try_queue},
    [STN_CALL_CLEAR_QUEUE] = {.perform = perform_clear_queue},
    [STN_CALL_SEND] = {stn_keep_event, .traits = STN_CALL_NEEDS_NAME | STN_CALL_NEEDS_START,
                       .from_outside = send_from_outside},
    [STN_CALL_POST] = {stn_keep_event, .traits = STN_CALL_NEEDS_NAME | STN_CALL_NEEDS_START},
    [STN_CALL_LOCK] = {perform_lock, .traits = STN_CALL_NEEDS_STATE | STN_CALL_NEEDS_NAME},
    [STN_CALL_UNLOCK] = {perform_unlock, .traits = STN_CALL_NEEDS_STATE | STN_CALL_NEEDS_NAME},
    [STN_CALL_CLEAR_LOCKS] = {.perform = perform_clear_locks},
    [STN_CALL_ENABLE_GUARD] = {perform_enable_guard,
                               .traits = STN_CALL_NEEDS_STATE | STN_CALL_NEEDS_NAME},
    [STN_CALL_SET] = {perform_set, .traits = STN_CALL_IS_IMMEDIATE, .is_valid = fits_its_variable},
    [STN_CALL_SET_PHASE] = {perform_set_phase, .is_valid = names_a_queue_phase},
    [STN_CALL_SET_SCALE] = {perform_set_scale, .is_valid = gives_a_time_scale},
    [STN_CALL_SET_PAUSED] = {.perform = perform_set_paused},
    [STN_CALL_FREEZE] = {.perform = perform_freeze},
    [STN_CALL_RANDOM] = {perform_random, .traits = STN_CALL_IS_IMMEDIATE},
};

static const call_form *call_form_of(stn_call_kind kind) {
    STN_ASSERT(kind < STN_CALL_KINDS && call_forms[kind].perform);
    return &call_forms[kind];
}

unsigned stn_call_traits(stn_call_kind kind) {
    return call_form_of(kind)->traits;
}

bool stn_call_is_valid(const stn_call *call, const stance_chart *chart) {
    const call_form *form = call_form_of(call->kind);
    bool named = call->name[0] != '\0' && strlen(call->name) <= STANCE_MAX_NAME;
    return (call->state || !(form->traits & STN_CALL_NEEDS_STATE)) &&
           (named || !(form->traits & STN_CALL_NEEDS_NAME)) &&
           (!form->is_valid || form->is_valid(call, chart)) && isfinite(call->duration.seconds) &&
           call->duration.seconds >= 0 && stn_values_are_finite(call->values);
}

static stance_result perform_outermost(stn_frame *frame, const stn_call *call) {
    const call_form *form = call_form_of(call->kind);
    stance_result result = (form->from_outside ? form->from_outside : form->perform)(frame, call);
    if (frame->slot.kind == STN_REQUEST_NONE)
        return result;
    stn_settle(frame);
    return result.status == STANCE_DEFERRED ? stn_ok() : result;
}

stance_result stn_machine_perform(stance_machine *machine, const stn_call *call) {
    stn_store *store = stn_machine_store(machine);
    uint32_t row = stn_machine_row(machine);
    stn_frame *running = stn_frame_find(store, row);
    if (running && running->is.asking)
        return stn_machine_fault(machine, STANCE_REENTRANT,
                                 "a guard, condition, observer or dispatched event cannot change "
                                 "the machine");
    if (running) {
        store->armed = 0;
        return call_form_of(call->kind)->perform(running, call);
    }
    if (call->kind == STN_CALL_SET && store->observer_count == 0) {
        set_variable(store, row, call);
        return stn_ok();
    }
    stn_frame frame;
    stn_frame_open(&frame, store, row, machine);
    stance_result result = stn_frame_close(&frame, perform_outermost(&frame, call));
    if (call->kind != STN_CALL_SET)
        stn_store_wake(store, row);
    if (store->observer_count > 0)
        stn_store_pulse(store, STN_PULSE_SETTLED);
    return result;
}

stance_result stn_machine_call(stance_machine *machine, const stn_call *call) {
    const stn_store *store = stn_machine_store(machine);
    if (!store->host)
        return stn_machine_perform(machine, call);
    uint32_t row = stn_machine_row(machine);
    STN_PREFETCH(store->wake.wake + row);
    if (row >= store->count || (stn_store_row(store, row)->flags & STN_ROW_FREE))
        return stn_refuse(STANCE_STALE_TARGET, "the machine's target has been removed");
    const stn_frame *running = stn_frame_find(store, row);
    stance_result result;
    if (!(running && running->is.asking) &&
        store->host->intercept(store->host_data, machine, call, &result))
        return result;
    return stn_machine_perform(machine, call);
}
