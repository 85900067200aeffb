/* The public calls that change a machine. Each checks its arguments and becomes an stn_call. */
#include "machine/api/calls.h"

#include "chart/gates.h"
#include "chart/lookup.h"
#include "chart/symbols.h"
#include "machine/observe.h"

#include <math.h>

static stance_chart *chart_of(const stance_machine *machine) {
    return stn_machine_store(machine)->chart;
}

static stance_result checked_state(stance_machine *machine, const char *name,
                                   stance_state_id *state) {
    if (!machine)
        return stn_null_machine();
    if (!name)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT, "the state's name is null");
    stn_state *found = NULL;
    STN_TRY(stn_chart_resolve(chart_of(machine), name, &found));
    *state = found->id;
    return stn_ok();
}

/* A request for no such state. Shutting down comes first, and observers hear either. */
static stance_result refuse_wanted_state(stance_machine *machine, const char *name,
                                         stance_result refusal) {
    if (refusal.status == STANCE_BAD_ARGUMENT)
        return refusal;
    stn_frame spare;
    stn_frame *frame = stn_frame_join(machine, &spare);
    if (frame->is.phase >= STN_PHASE_STOPPING)
        refusal = stn_refuse(STANCE_SHUTTING_DOWN, "cannot change: the machine is stopping");
    if (frame->store->observer_count > 0 && !frame->is.asking)
        stn_notify_observers(
            frame,
            (stance_notice){.kind = STANCE_NOTICE_REFUSED, .status = refusal.status, .text = name});
    stn_frame_leave(frame, &spare);
    return refusal;
}

static stance_result take_call_values(stn_call *call, const double *values,
                                      const stn_faults *faults) {
    if (!stn_values_are_finite(values))
        return stn_fault(faults, STANCE_BAD_ARGUMENT,
                         "the values of an event or a request must be finite");
    stn_copy_values(call->values, values);
    return stn_ok();
}

stance_result stn_call_from_request(stn_call *call, const stance_request *request,
                                    size_t payload_limit, const stn_faults *faults) {
    if (!request)
        return stn_ok();
    STN_TRY(stn_check_payload(payload_limit, faults, request->payload, request->payload_size));
    STN_TRY(stn_check_seconds(faults, "a request's lifetime", request->lifetime));
    call->force = request->force;
    call->reenter = request->reenter;
    call->payload = request->payload;
    call->payload_size = request->payload_size;
    call->duration = (stn_duration){request->lifetime, request->lifetime_updates};
    return take_call_values(call, request->values, faults);
}

stance_result stn_call_from_message(stn_call *call, const char *event,
                                    const stance_message *message, size_t payload_limit,
                                    const stn_faults *faults) {
    /* A name that has a number has been checked. */
    if (!call->event)
        STN_TRY(stn_check_short_name(faults, "event", event));
    call->name = event;
    if (!message)
        return stn_ok();
    STN_TRY(stn_check_payload(payload_limit, faults, message->payload, message->payload_size));
    STN_TRY(stn_check_seconds(faults, "an event's delay", message->delay));
    call->other = message->other;
    call->payload = message->payload;
    call->payload_size = message->payload_size;
    call->duration = (stn_duration){message->delay, message->delay_updates};
    if (call->kind == STN_CALL_SEND && stn_duration_is_set(call->duration))
        return stn_fault(faults, STANCE_BAD_ARGUMENT,
                         "the event \"%s\" has a delay, so post it instead of sending it", event);
    return take_call_values(call, message->values, faults);
}

stance_result stn_make_request(stance_machine *machine, stn_call_kind kind, stance_state_id state,
                               const stance_request *request) {
    if (!machine)
        return stn_null_machine();
    const stn_store *store = stn_machine_store(machine);
    if (kind != STN_CALL_QUEUE)
        stn_clear_error();
    bool has_target = kind == STN_CALL_CHANGE || kind == STN_CALL_PUSH || kind == STN_CALL_QUEUE;
    if (has_target && !stn_chart_has_state(store->chart, state))
        return refuse_wanted_state(
            machine, "",
            stn_refuse(STANCE_UNKNOWN_STATE, "there is no state number %u", (unsigned)state));
    stn_call call = {.kind = kind, .state = state};
    STN_TRY(stn_call_from_request(&call, request, store->chart->payload_size, &store->faults));
    return stn_machine_call(machine, &call);
}

static stance_result make_named_request(stance_machine *machine, stn_call_kind kind,
                                        const char *name, const stance_request *request) {
    stance_state_id state = 0;
    stance_result found = checked_state(machine, name, &state);
    if (!found.ok)
        return machine ? refuse_wanted_state(machine, name, found) : found;
    return kind == STN_CALL_CHANGE ? stance_machine_change_id(machine, state, request)
                                   : stn_make_request(machine, kind, state, request);
}

stance_result stance_machine_change(stance_machine *machine, const char *state,
                                    const stance_request *request) {
    return make_named_request(machine, STN_CALL_CHANGE, state, request);
}

stance_result stance_machine_change_key(stance_machine *machine, int key,
                                        const stance_request *request) {
    if (!machine)
        return stn_null_machine();
    stance_state_id state = stance_chart_find_key(chart_of(machine), key);
    return state ? stance_machine_change_id(machine, state, request)
                 : refuse_wanted_state(machine, "", stn_failure(STANCE_UNKNOWN_STATE));
}

stance_result stance_machine_start(stance_machine *machine) {
    return stn_make_request(machine, STN_CALL_START, 0, NULL);
}

stance_result stance_machine_stop(stance_machine *machine) {
    return stn_make_request(machine, STN_CALL_STOP, 0, NULL);
}

stance_result stance_machine_push(stance_machine *machine, const char *state,
                                  const stance_request *request) {
    return make_named_request(machine, STN_CALL_PUSH, state, request);
}

stance_result stance_machine_pop(stance_machine *machine, const stance_request *request) {
    return stn_make_request(machine, STN_CALL_POP, 0, request);
}

stance_result stance_machine_back(stance_machine *machine, const stance_request *request) {
    return stn_make_request(machine, STN_CALL_BACK, 0, request);
}

stance_result stance_machine_queue(stance_machine *machine, const char *state,
                                   const stance_request *request) {
    return make_named_request(machine, STN_CALL_QUEUE, state, request);
}

stance_result stance_machine_queue_id(stance_machine *machine, stance_state_id state,
                                      const stance_request *request) {
    return stn_make_request(machine, STN_CALL_QUEUE, state, request);
}

static stance_result make_call(stance_machine *machine, stn_call call) {
    return machine ? stn_machine_call(machine, &call) : stn_null_machine();
}

stance_result stance_machine_try_queue(stance_machine *machine) {
    return make_call(machine, (stn_call){.kind = STN_CALL_TRY_QUEUE});
}

stance_result stance_machine_clear_queue(stance_machine *machine) {
    return make_call(machine, (stn_call){.kind = STN_CALL_CLEAR_QUEUE});
}

void stance_machine_set_queue_phase(stance_machine *machine, stance_queue_phase phase) {
    if (machine && (unsigned)phase > STANCE_QUEUE_MANUAL)
        (void)stn_machine_fault(machine, STANCE_BAD_ARGUMENT, "%d is not a stance_queue_phase",
                                (int)phase);
    else
        make_call(machine, (stn_call){.kind = STN_CALL_SET_PHASE, .number = phase});
}

stance_result stn_make_event_call(stance_machine *machine, stn_call_kind kind, const char *name,
                                  stance_event_id event, const stance_message *message) {
    const stn_store *store = stn_machine_store(machine);
    stn_call call = {.kind = kind, .event = event};
    STN_TRY(
        stn_call_from_message(&call, name, message, store->chart->payload_size, &store->faults));
    return stn_machine_call(machine, &call);
}

static stance_result make_lock_call(stance_machine *machine, stn_call_kind kind, const char *state,
                                    const char *lock) {
    stn_call call = {.kind = kind, .name = lock ? lock : STN_DEFAULT_LOCK};
    STN_TRY(checked_state(machine, state, &call.state));
    STN_TRY(stn_check_short_name(NULL, "lock", call.name));
    return stn_machine_call(machine, &call);
}

stance_result stance_machine_lock(stance_machine *machine, const char *state, const char *lock) {
    return make_lock_call(machine, STN_CALL_LOCK, state, lock);
}

stance_result stance_machine_unlock(stance_machine *machine, const char *state, const char *lock) {
    return make_lock_call(machine, STN_CALL_UNLOCK, state, lock);
}

stance_result stance_machine_clear_locks(stance_machine *machine, const char *state) {
    stn_call call = {.kind = STN_CALL_CLEAR_LOCKS};
    if (state)
        STN_TRY(checked_state(machine, state, &call.state));
    return make_call(machine, call);
}

stance_result stance_machine_enable_guard(stance_machine *machine, const char *state,
                                          stance_gate gate, const char *name, bool enabled) {
    if (!machine)
        return stn_null_machine();
    stn_state *owner = NULL;
    stn_guard *guard = NULL;
    STN_TRY(stn_chart_resolve_guard(chart_of(machine), state, gate, name, &owner, &guard));
    return make_call(machine, (stn_call){.kind = STN_CALL_ENABLE_GUARD,
                                         .state = owner->id,
                                         .name = guard->name,
                                         .number = gate,
                                         .flag = enabled});
}

static STN_NOINLINE stance_result set_by_call(stance_machine *machine, stance_variable_id variable,
                                              double value) {
    return make_call(machine,
                     (stn_call){.kind = STN_CALL_SET, .variable = variable, .number = value});
}

stance_result stance_machine_set_id(stance_machine *machine, stance_variable_id variable,
                                    double value) {
    if (!machine)
        return stn_null_machine();
    const stance_chart *chart = chart_of(machine);
    if (variable - 1 >= chart->variable_count)
        return stn_refuse(STANCE_UNKNOWN_NAME, "there is no variable number %u",
                          (unsigned)variable);
    if (isnan(value) && chart->variables[variable - 1].integer)
        return stn_machine_fault(machine, STANCE_BAD_ARGUMENT,
                                 "\"%s\" is an integer, so it cannot be set to NaN",
                                 chart->variables[variable - 1].name);
    stn_store *store = stn_machine_store(machine);
    if (store->host || store->observer_count > 0 || (store->frames && store->frames->is.asking))
        return set_by_call(machine, variable, value);
    stn_store_set(store, 0, variable, value);
    return stn_ok();
}

stance_result stance_machine_set(stance_machine *machine, const char *variable, double value) {
    stance_variable_id id = 0;
    if (machine)
        STN_TRY(stn_chart_resolve_variable(chart_of(machine), variable, &id));
    return stance_machine_set_id(machine, id, value);
}

stance_result stance_machine_set_time_scale(stance_machine *machine, double scale) {
    if (machine)
        STN_TRY(stn_check_seconds(&stn_machine_store(machine)->faults, "a time scale", scale));
    return make_call(machine, (stn_call){.kind = STN_CALL_SET_SCALE, .number = scale});
}

stance_result stance_machine_set_paused(stance_machine *machine, bool paused) {
    return make_call(machine, (stn_call){.kind = STN_CALL_SET_PAUSED, .flag = paused});
}

stance_result stance_machine_freeze(stance_machine *machine, double seconds, uint32_t updates) {
    if (machine)
        STN_TRY(stn_check_seconds(&stn_machine_store(machine)->faults, "a freeze's time", seconds));
    return make_call(machine, (stn_call){.kind = STN_CALL_FREEZE, .duration = {seconds, updates}});
}

double stance_machine_random(stance_machine *machine) {
    double drawn = 0;
    make_call(machine, (stn_call){.kind = STN_CALL_RANDOM, .drawn = &drawn});
    return drawn;
}
