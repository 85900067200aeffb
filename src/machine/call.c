#include "machine/change.h"
#include "machine/clock.h"
#include "machine/evaluate.h"
#include "machine/events.h"
#include "machine/frame.h"
#include "machine/history.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/queue.h"
#include "machine/request.h"

static stn_request request_of_call(const stn_frame *frame, const stn_call *call) {
    static const struct {
        uint8_t kind, cause;
    } meanings[] = {
        [STN_CALL_CHANGE] = {STN_REQUEST_CHANGE, STANCE_CAUSE_CALL},
        [STN_CALL_PUSH] = {STN_REQUEST_PUSH, STANCE_CAUSE_PUSH},
        [STN_CALL_POP] = {STN_REQUEST_POP, STANCE_CAUSE_POP},
        [STN_CALL_BACK] = {STN_REQUEST_CHANGE, STANCE_CAUSE_BACK},
        [STN_CALL_START] = {STN_REQUEST_CHANGE, STANCE_CAUSE_START},
        [STN_CALL_STOP] = {STN_REQUEST_STOP, STANCE_CAUSE_STOP},
        [STN_CALL_QUEUE] = {STN_REQUEST_CHANGE, STANCE_CAUSE_QUEUE},
    };
    return (stn_request){.kind = meanings[call->kind].kind,
                         .cause = meanings[call->kind].cause,
                         .force = call->force,
                         .reenter = call->reenter,
                         .target = frame->store->chart->states[call->state],
                         .payload = call->payload,
                         .payload_size = call->payload_size};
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

static stance_result submit_call(stn_frame *frame, const stn_call *call, bool outermost) {
    const stance_chart *chart = frame->store->chart;
    stn_request request = request_of_call(frame, call);
    if (call->kind == STN_CALL_STOP && outermost && !stn_frame_is_running(frame)) {
        stn_stop(frame, STN_PHASE_STOPPING);
        return stn_ok();
    }
    if (call->kind == STN_CALL_START) {
        request.target = first_state(chart);
        if (!request.target)
            return stn_refuse(STANCE_UNKNOWN_STATE, "cannot start: the chart has no states");
        bool running = stn_frame_is_running(frame) || frame->is.phase != STN_PHASE_SETTLED;
        if (running && frame->is.phase < STN_PHASE_STOPPING)
            return stn_accept(STANCE_SAME_STATE);
    }
    if (call->kind == STN_CALL_BACK) {
        const stn_entry *previous = stn_recent_state(frame->store, frame->row, 1);
        if (!previous)
            return stn_refuse(STANCE_EMPTY, "there is no previous state%s",
                              chart->recent_states ? "" : "; set the chart's recent_states");
        request.target = chart->states[previous->state];
    }
    return stn_submit(frame, request, STN_TELL_CALLER_TOO);
}

static stance_result clear_locks_of(stn_frame *frame, stance_state_id state) {
    for (stn_entry *lock = stn_entry_first(frame->store, frame->row, STN_ENTRY_LOCK); lock;)
        lock = !state || lock->state == state ? stn_unlock(frame, lock)
                                              : stn_entry_next(frame->store, lock);
    return stn_ok();
}

static stance_result switch_guard(stn_frame *frame, const stn_call *call) {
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
    stn_store_column(store, call->variable)[row] =
        stn_value_from_number(store->chart->variables[call->variable - 1].integer, call->number);
    /* Between ticks, the next scan sees it. */
    if (store->ticking)
        stn_store_wake(store, row);
}

static stance_result apply_call(stn_frame *frame, const stn_call *call, bool outermost) {
    stn_row *row = stn_frame_row(frame);
    const stn_entry *lock = NULL;
    stn_request request;
    double drawn = 0;
    switch (call->kind) {
    case STN_CALL_QUEUE:
        request = request_of_call(frame, call);
        return stn_enqueue(frame, &request, call->duration, false);
    case STN_CALL_TRY_QUEUE:
        return stn_try_queue(frame);
    case STN_CALL_CLEAR_QUEUE:
        stn_dequeue(frame, "cleared");
        return stn_ok();
    case STN_CALL_SEND:
        return outermost ? stn_send(frame, call) : stn_keep_event(frame, call);
    case STN_CALL_POST:
        return stn_keep_event(frame, call);
    case STN_CALL_LOCK:
        return stn_lock(frame, call->state, call->name, NULL);
    case STN_CALL_UNLOCK:
        lock = stn_find_lock(frame->store, frame->row, call->state, call->name);
        if (lock)
            stn_unlock(frame, lock);
        return stn_ok();
    case STN_CALL_CLEAR_LOCKS:
        return clear_locks_of(frame, call->state);
    case STN_CALL_ENABLE_GUARD:
        return switch_guard(frame, call);
    case STN_CALL_SET:
        set_variable(frame->store, frame->row, call);
        return stn_ok();
    case STN_CALL_SET_PHASE:
        row->flags = (row->flags & ~(3U << STN_ROW_PHASE_SHIFT)) | (uint32_t)call->number
                                                                       << STN_ROW_PHASE_SHIFT;
        return stn_ok();
    case STN_CALL_SET_SCALE:
        return stn_set_time_scale(frame, call->number);
    case STN_CALL_SET_PAUSED:
        return stn_set_paused(frame, call->flag);
    case STN_CALL_RANDOM:
        drawn = stn_draw_random(frame);
        if (call->drawn)
            *call->drawn = drawn;
        return stn_ok();
    default:
        return submit_call(frame, call, outermost);
    }
}

static stance_result perform_outermost(stn_frame *frame, const stn_call *call) {
    stance_result result = apply_call(frame, call, true);
    if (frame->slot.kind == STN_REQUEST_NONE && call->kind != STN_CALL_SEND)
        return result;
    bool submitted = result.status == STANCE_DEFERRED && call->kind != STN_CALL_SEND;
    stn_settle(frame);
    return submitted ? stn_ok() : result;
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
        return apply_call(running, call, false);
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
