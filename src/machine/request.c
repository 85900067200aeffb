/* Whether a request is accepted: the stack, the gates, and the single slot of a callback. */
#include "machine/request.h"

#include "machine/deciding.h"
#include "machine/history.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/plan.h"
#include "machine/statements.h"

typedef struct {
    stance_status status;
    const char *name;
    const stn_state *state; /* whose gate it is */
} gate_answer;

static const gate_answer gates_open = {STANCE_OK, "", NULL};

static bool guard_is_off(const stn_frame *frame, const stn_guard *guard) {
    STN_EACH_ENTRY(entry, frame->store, frame->row, STN_ENTRY_GUARD_OFF)
        if (entry->key == guard->id)
            return true;
    return false;
}

static gate_answer ask_guards(stn_frame *frame, const stn_state *state, stance_gate gate) {
    for (const stn_guard *guard = state->guards[gate]; guard; guard = guard->next) {
        if (guard_is_off(frame, guard))
            continue;
        const stn_state *timed = gate == STANCE_GATE_EXIT ? state : frame->leaving;
        if ((guard->when && !stn_holds(frame, timed, guard->when)) ||
            (guard->function &&
             !guard->function(frame->machine, stn_frame_transition(frame), guard->data)))
            return (gate_answer){gate == STANCE_GATE_EXIT ? STANCE_EXIT_GUARD : STANCE_ENTER_GUARD,
                                 guard->name, state};
    }
    return gates_open;
}

/* Both lists are in document order. */
static gate_answer ask_gates(stn_frame *frame, const stance_state_id *leaving, uint32_t leaves,
                             const stance_state_id *entering, uint32_t enters) {
    stn_state *const *states = frame->store->chart->states;
    gate_answer answer = gates_open;
    if (frame->request->force)
        leaves = 0;
    for (uint32_t i = leaves; i-- > 0;) {
        const stn_entry *lock = stn_find_lock(frame->store, frame->row, leaving[i], NULL);
        if (lock)
            return (gate_answer){STANCE_EXIT_LOCKED, stn_entry_name(frame->store, lock),
                                 states[leaving[i]]};
    }
    for (uint32_t i = leaves; i-- > 0 && answer.status == STANCE_OK;)
        answer = ask_guards(frame, states[leaving[i]], STANCE_GATE_EXIT);
    frame->is.admitting = true;
    for (uint32_t i = 0; i < enters && answer.status == STANCE_OK; i++)
        answer = stn_find_cooldown(frame->store, frame->row, entering[i])
                     ? (gate_answer){STANCE_ENTER_GUARD, STN_COOLDOWN_GATE, states[entering[i]]}
                     : ask_guards(frame, states[entering[i]], STANCE_GATE_ENTER);
    frame->is.admitting = false;
    return answer;
}

/* A redirect asks only the gates that it adds to the change under way. */
static STN_NOINLINE gate_answer ask_nested_gates(stn_frame *frame) {
    const stn_plan *first = frame->is.phase == STN_PHASE_EXITING ? frame->plan : NULL;
    stn_plan plan;
    if (first)
        stn_plan_copy(&plan, first);
    else
        stn_plan_start(&plan, frame->store, frame->row,
                       frame->is.phase == STN_PHASE_ENTERING ? frame->plan : NULL);
    const stn_state *domain = stn_plan_add(&plan, frame->request, STN_PLAN_OWN_REQUEST);

    /* The two lists take the place of the plan's own, which they never overtake. */
    uint32_t leaves = 0;
    uint32_t enters = 0;
    for (uint32_t slot = stn_inner_slot(domain); slot < stn_end_slot(domain); slot++) {
        unsigned asked = first ? first->flags[slot] : 0;
        if (plan.before[slot] && !(asked & STN_PLAN_LEAVES))
            plan.before[leaves++] = plan.before[slot];
        if (plan.after[slot] &&
            !((asked & STN_PLAN_ENTERS) && first->after[slot] == plan.after[slot]))
            plan.after[enters++] = plan.after[slot];
    }
    return ask_gates(frame, plan.before, leaves, plan.after, enters);
}

static gate_answer ask_flat_gates(stn_frame *frame, const stn_request *under_way) {
    const stn_state *target = frame->request->target;
    stance_state_id current = stn_frame_row(frame)->slots[0].state;
    bool redirect = frame->is.phase == STN_PHASE_EXITING;
    return ask_gates(frame, &current, current && !redirect, &target->id,
                     !redirect || under_way->target != target);
}

static void explain_refusal(const stn_frame *frame, gate_answer answer) {
    const stn_state *target = frame->request->target;
    const stn_request *slot = &frame->slot;
    if (frame->request->kind == STN_REQUEST_POP || frame->request->kind == STN_REQUEST_STOP)
        stn_set_error("cannot %s: ", frame->request->kind == STN_REQUEST_POP ? "pop" : "stop");
    else
        stn_set_error("cannot change to \"%s\": ", target->path);
    if (answer.status == STANCE_EXIT_LOCKED)
        stn_append_error("\"%s\" is held by the lock \"%s\"", answer.state->path, answer.name);
    else if (answer.state)
        stn_append_error("the %s guard \"%s\" of \"%s\" said no",
                         answer.status == STANCE_EXIT_GUARD ? "exit" : "enter", answer.name,
                         answer.state->path);
    else if (answer.status == STANCE_CONFLICT && slot->kind == STN_REQUEST_STOP)
        stn_append_error("this callback has already asked to stop");
    else if (answer.status == STANCE_CONFLICT)
        stn_append_error("this callback has already asked for \"%s\"", slot->target->path);
    else
        stn_append_error("%s", answer.name);
}

static void announce_gate_answer(stn_frame *frame, gate_answer answer, stn_audience audience) {
    const stn_request *request = frame->request;
    stn_announce_refusal(
        frame,
        &(stn_refusal){.wanted = request->target,
                       .gated = answer.state,
                       .timed = answer.status == STANCE_EXIT_GUARD ? answer.state : frame->leaving,
                       .rule = request->rule ? request->rule->id : 0,
                       .cause = (stance_cause)request->cause,
                       .status = answer.status,
                       .name = answer.name,
                       .noticed = audience != STN_TELL_NOBODY});
}

/* With `answer` open, asks the gates first. Guards and observers see `request` as the transition.
 */
static STN_NOINLINE stance_result judge_request(stn_frame *frame, const stn_request *request,
                                                gate_answer answer, stn_audience audience) {
    const stance_chart *chart = frame->store->chart;
    const stn_request *under_way = frame->request;
    const stn_state *was_leaving = under_way ? frame->leaving : NULL;
    if (frame->is.phase != STN_PHASE_EXITING)
        frame->leaving = stn_innermost_left(frame, request);
    frame->request = request;
    frame->is.asking++;
    if (answer.status == STANCE_OK)
        answer = (chart->features & STN_HAS_NESTING) ? ask_nested_gates(frame)
                                                     : ask_flat_gates(frame, under_way);
    if (answer.status != STANCE_OK && audience != STN_TELL_NOBODY &&
        frame->store->observer_count > 0)
        stn_notify_observers(frame, (stance_notice){.kind = STANCE_NOTICE_REFUSED,
                                                    .state = request->target->id,
                                                    .status = answer.status,
                                                    .text = answer.name,
                                                    .rule = request->rule ? request->rule->id : 0});
    if (answer.status != STANCE_OK && frame->store->observer_count > 0)
        announce_gate_answer(frame, answer, audience);
    if (answer.status != STANCE_OK && audience == STN_TELL_CALLER_TOO)
        explain_refusal(frame, answer);
    frame->is.asking--;
    frame->request = under_way;
    frame->leaving = was_leaving;
    if (under_way)
        stn_frame_transition(frame);
    return (stance_result){answer.status == STANCE_OK, answer.status, answer.name};
}

static stance_result refuse_request(stn_frame *frame, const stn_request *request,
                                    stance_status status, const char *why, stn_audience audience) {
    return judge_request(frame, request, (gate_answer){status, why, NULL}, audience);
}

static STN_NOINLINE stance_result check_stack(stn_frame *frame, stn_request *request,
                                              stn_audience audience) {
    stn_store *store = frame->store;
    if (request->kind == STN_REQUEST_PUSH) {
        if (stn_stack_depth(store, frame->row) >= store->chart->stack_depth)
            return refuse_request(frame, request, STANCE_FULL, "the stack is full", audience);
        if (!stn_pool_reserve(&store->entries, &store->allocator, store->width))
            return refuse_request(frame, request, STANCE_OUT_OF_MEMORY, "out of memory", audience);
        return stn_ok();
    }
    stance_state_id top[STANCE_MAX_ACTIVE];
    if (stn_stack_top(store, frame->row, top) == 0)
        return refuse_request(frame, request, STANCE_EMPTY, "the stack is empty", audience);
    request->target = store->chart->states[top[0]];
    return stn_ok();
}

stance_result stn_admit(stn_frame *frame, stn_request *request, stn_audience audience) {
    if (request->kind != STN_REQUEST_CHANGE)
        STN_TRY(check_stack(frame, request, audience));
    if (!stn_may_have_gates(frame->store, frame->row))
        return stn_ok();
    return judge_request(frame, request, gates_open, audience);
}

static bool counts_as_active(const stn_frame *frame, const stn_state *state) {
    if (frame->is.phase == STN_PHASE_EXITING)
        return frame->plan ? frame->plan->before[state->slot] == state->id
                           : frame->leaving == state;
    if (frame->is.phase == STN_PHASE_ENTERING && frame->plan)
        return frame->plan->after[state->slot] == state->id;
    return stn_row_is_active(stn_frame_row(frame), state);
}

bool stn_is_there_already(const stn_frame *frame, const stn_request *request) {
    if (request->reenter || request->kind == STN_REQUEST_POP || request->kind == STN_REQUEST_STOP)
        return false;
    for (uint32_t i = 1; request->rule && i < request->rule->target_count; i++)
        if (!counts_as_active(frame, frame->store->chart->states[request->rule->targets[i]]))
            return false;
    return counts_as_active(frame, request->target);
}

bool stn_is_going_to(const stn_frame *frame, const stn_state *state) {
    const stn_request *request = frame->request;
    const stn_rule *rule = request ? request->rule : NULL;
    for (uint32_t i = 1; rule && i < rule->target_count; i++)
        if (stn_state_is_within(frame->store->chart->states[rule->targets[i]], state))
            return true;
    return request && stn_state_is_within(request->target, state);
}

static bool asks_the_same(const stn_request *a, const stn_request *b) {
    bool has_target = a->kind != STN_REQUEST_POP && a->kind != STN_REQUEST_STOP;
    return a->kind == b->kind && (!has_target || a->target == b->target);
}

bool stn_request_keep(stn_frame *frame, stn_request *request) {
    const stance_event *event = request->on_event ? frame->event : NULL;
    if (!event && request->payload_size == 0 && !request->values)
        return true;
    request->payload_id = stn_payload_make(frame->store, event ? event->name : "", request->payload,
                                           request->payload_size);
    if (!request->payload_id)
        return false;
    stn_payload *kept = stn_payload_at(frame->store, request->payload_id);
    kept->other = event ? event->other : 0;
    stn_copy_values(kept->event_values, event ? event->values : NULL);
    stn_copy_values(kept->state_values, request->values);
    request->payload = stn_payload_bytes(kept);
    request->values = request->values ? kept->state_values : NULL;
    return true;
}

stance_event stn_kept_event(const stn_payload *kept, const stn_rule *rule) {
    stance_event event = {.name = kept->name, .other = kept->other};
    /* A rule's own payload has taken the place of the event's. */
    if (!rule || !rule->payload) {
        event.payload = stn_payload_bytes(kept);
        event.payload_size = kept->payload_size;
    }
    stn_copy_values(event.values, kept->event_values);
    return event;
}

stance_result stn_submit(stn_frame *frame, stn_request request, stn_audience audience) {
    stn_request *slot = &frame->slot;
    bool stop = request.kind == STN_REQUEST_STOP;
    if (frame->is.phase >= STN_PHASE_STOPPING)
        return stop ? stn_ok()
                    : refuse_request(frame, &request, STANCE_SHUTTING_DOWN,
                                     "the machine is stopping", audience);
    if (stn_is_there_already(frame, &request))
        request.kind = STN_REQUEST_STAY;
    stance_result accepted =
        stn_accept(request.kind == STN_REQUEST_STAY ? STANCE_SAME_STATE : STANCE_DEFERRED);

    bool taken = slot->kind != STN_REQUEST_NONE;
    if (taken && !(request.force && !slot->force && slot->kind != STN_REQUEST_STOP)) {
        if (asks_the_same(slot, &request))
            return accepted;
        return refuse_request(frame, &request, STANCE_CONFLICT,
                              slot->kind == STN_REQUEST_STOP ? "stop" : slot->target->name,
                              audience);
    }

    if (request.kind != STN_REQUEST_STAY && !stn_request_keep(frame, &request))
        return stn_out_of_memory();
    stance_result admitted =
        stop || request.kind == STN_REQUEST_STAY ? accepted : stn_admit(frame, &request, audience);
    if (!admitted.ok) {
        stn_payload_free(frame->store, request.payload_id);
        return admitted;
    }
    if (taken)
        stn_payload_free(frame->store, slot->payload_id);
    *slot = request;
    return accepted;
}
