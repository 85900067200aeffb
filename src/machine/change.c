/* The one routine that changes state. Everything that leads here has already passed the gates. */
#include "machine/change.h"

#include "machine/events.h"
#include "machine/history.h"
#include "machine/intervals.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/plan.h"
#include "machine/queue.h"
#include "machine/request.h"
#include "machine/rules.h"
#include "machine/statements.h"
#include "machine/values.h"

#include <stdio.h>

static STN_NOINLINE void end_visit(stn_frame *frame, const stn_state *state) {
    stn_store *store = frame->store;
    for (stn_entry *lock = stn_entry_first(store, frame->row, STN_ENTRY_LOCK); lock;)
        lock = lock->state == state->id && (lock->flags & STN_ENTRY_SCOPED)
                   ? stn_unlock(frame, lock)
                   : stn_entry_next(store, lock);
    for (stn_entry *event = stn_entry_first(store, frame->row, STN_ENTRY_EVENT); event;)
        event = event->state == state->id ? stn_entry_remove(store, frame->row, event)
                                          : stn_entry_next(store, event);
    stn_end_intervals(frame, state);
    if ((stn_frame_row(frame)->flags & STN_ROW_CUED) && store->host)
        store->host->left(store->host_data, frame->machine, state->id);
}

STN_INLINE void vacate(stn_frame *frame, const stn_state *state) {
    stn_row *row = stn_frame_row(frame);
    row->slots[state->slot].state = 0;
    if (frame->is.held_state == state->id)
        frame->is.held_is_gone = true;
    if (row->flags &
        (1U << STN_ENTRY_LOCK | 1U << STN_ENTRY_EVENT | 1U << STN_ENTRY_INTERVAL | STN_ROW_CUED))
        end_visit(frame, state);
}

STN_INLINE void leave_state(stn_frame *frame, const stn_state *state) {
    frame->running = state;
    stn_notify(frame, STANCE_NOTICE_EXIT, state->id, "");
    if (state->statements[STANCE_ON_EXIT])
        stn_run_statements(frame, state, state->statements[STANCE_ON_EXIT]);
    if (state->exit)
        state->exit(frame->machine, state->data);
    vacate(frame, state);
}

static bool has_finished(const stn_frame *frame, const stn_state *state) {
    if (!state->parallel) {
        const stn_row *row = stn_frame_row(frame);
        return stn_row_is_active(row, state) && state->first_child &&
               frame->store->chart->states[row->slots[stn_inner_slot(state)].state]->final;
    }
    for (const stn_state *region = state->first_child; region; region = region->next_sibling)
        if (!has_finished(frame, region))
            return false;
    return true;
}

static void raise_done(stn_frame *frame, const stn_state *state) {
    char name[STANCE_MAX_NAME + 1];
    if (snprintf(name, sizeof name, STN_DONE_PREFIX "%s", state->name) <= STANCE_MAX_NAME)
        stn_raise(frame,
                  &(stn_call){
                      .kind = STN_CALL_SEND, .name = name, .state = state->id, .from_stage = true});
}

static STN_NOINLINE void announce_finish(stn_frame *frame, const stn_state *parent) {
    raise_done(frame, parent);
    if (parent->parent->parallel && has_finished(frame, parent->parent))
        raise_done(frame, parent->parent);
}

/* An earlier visit's completion may still wait its turn, and must not drive this one. */
static STN_NOINLINE void mark_stale_completions(stn_frame *frame, const stn_state *state) {
    STN_EACH_ENTRY(event, frame->store, frame->row, STN_ENTRY_RAISED)
        if (event->state == state->id)
            event->flags |= STN_ENTRY_STALE;
}

STN_INLINE void enter_state(stn_frame *frame, const stn_state *state) {
    stn_store *store = frame->store;
    stn_row *row = stn_frame_row(frame);
    if (STN_UNLIKELY(state->values.count > 0))
        stn_take_values(frame, state);
    row->slots[state->slot] = (stn_slot){state->id, stn_store_now(store, frame->row)};
    if (row->flags & STN_ROW_OWN_CLOCK)
        stn_store_clocks(store, frame->row)[state->slot] = (stn_clock){0};
    frame->running = state;
    if (STN_UNLIKELY(stn_row_has(row, STN_ENTRY_RAISED)))
        mark_stale_completions(frame, state);
    if (STN_UNLIKELY(store->chart->features & STN_HAS_INTERVALS))
        stn_start_intervals(frame, state);
    stn_notify(frame, STANCE_NOTICE_ENTER, state->id, "");
    if (state->statements[STANCE_ON_ENTER])
        stn_run_statements(frame, state, state->statements[STANCE_ON_ENTER]);
    if (state->enter)
        state->enter(frame->machine, state->data);
}

STN_INLINE void run_action(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    frame->running = source;
    if (STN_UNLIKELY(stn_rule_keeps_deadline(rule)))
        stn_spend_deadline(frame, rule, source);
    if (rule->statements)
        stn_run_statements(frame, source, rule->statements);
    if (rule->action)
        rule->action(frame->machine, rule->data);
}

/* The root is never entered, so a start runs its default's statements before the first enter. */
static STN_NOINLINE void run_opening(stn_frame *frame, const stn_request *request) {
    const stn_state *root = stn_chart_root(frame->store->chart);
    if (request->cause == STANCE_CAUSE_START && root->default_rule)
        run_action(frame, root->default_rule, root);
}

static STN_NOINLINE void fault_endless_chain(stn_frame *frame, const stn_state *wanted) {
    stn_set_error("more than %d changes in one call, so \"%s\" was not entered; it went through",
                  STANCE_MAX_CHANGES, wanted->path);
    for (uint32_t i = 0; i < STANCE_MAX_CHANGES; i++)
        stn_append_error("%s %s", i > 0 ? " ->" : "",
                         frame->store->chart->states[frame->trail[i]]->name);
    stn_append_error(" -> %s", wanted->name);
    frame->is.halted = true;
    stn_frame_fail(frame, STANCE_CHAIN_TOO_LONG);
}

STN_INLINE bool spend_budget(stn_frame *frame, const stn_state *target) {
    if (STN_UNLIKELY(frame->is.halted))
        return false;
    if (STN_UNLIKELY(frame->is.budget == STANCE_MAX_CHANGES)) {
        fault_endless_chain(frame, target);
        return false;
    }
    frame->trail[frame->is.budget++] = target->id;
    return true;
}

STN_INLINE void finish_change(stn_frame *frame) {
    frame->is.phase = STN_PHASE_SETTLED;
    frame->is.moves++;
    frame->is.unsettled = true;
    frame->request = NULL;
    frame->running = NULL;
    frame->plan = NULL;
}

/* Empties the slot after the exits. True if it held somewhere else to go, which is then `own`. */
static bool take_redirect(stn_frame *frame, stn_request *own) {
    stn_request taken = frame->slot;
    frame->slot.kind = STN_REQUEST_NONE;
    if (taken.kind == STN_REQUEST_NONE || taken.kind == STN_REQUEST_STAY)
        return false;
    stn_payload_free(frame->store, own->payload_id);
    *own = taken;
    frame->request = own;
    frame->trail[frame->is.budget - 1] = own->target->id;
    return true;
}

STN_INLINE void enter_alone(stn_frame *frame, const stn_state *target) {
    if (STN_UNLIKELY(stn_row_has(stn_frame_row(frame), STN_ENTRY_QUEUE)))
        stn_overtake_queue(frame, target);
    frame->is.phase = STN_PHASE_ENTERING;
    enter_state(frame, target);
    finish_change(frame);
}

static STN_NOINLINE void redirect_flat(stn_frame *frame, const stn_request *request) {
    stn_request own = {0};
    if (take_redirect(frame, &own))
        request = &own;
    if (request->kind == STN_REQUEST_STOP) {
        stn_stop(frame, STN_PHASE_STOPPING);
        return;
    }
    if (request == &own && own.kind != STN_REQUEST_CHANGE)
        stn_history_record_departure(frame, &own, &frame->leaving->id, 1);
    enter_alone(frame, request->target);
    stn_payload_free(frame->store, own.payload_id);
}

/* The short path: one state leaves, one enters, and there is nothing to plan. */
STN_INLINE void change_flat(stn_frame *frame, const stn_request *request) {
    const stance_chart *chart = frame->store->chart;
    const stn_state *from = chart->states[stn_frame_row(frame)->slots[0].state];
    frame->request = request;
    frame->leaving = from;
    frame->is.phase = STN_PHASE_EXITING;
    if (STN_UNLIKELY(request->kind != STN_REQUEST_CHANGE || chart->recent_states > 0))
        stn_history_record_departure(frame, request, &from->id, from->id != 0);
    if (from->id)
        leave_state(frame, from);
    else
        run_opening(frame, request);
    if (request->rule)
        run_action(frame, request->rule, request->source);
    if (STN_UNLIKELY(frame->slot.kind != STN_REQUEST_NONE))
        redirect_flat(frame, request);
    else
        enter_alone(frame, request->target);
}

/* A change of any shape: the rules chosen in one step, or one request, and any redirect of them. */
typedef struct {
    stn_frame *frame;
    const stn_choice *choices;
    stn_request own, chosen;
    const stn_state *own_source;
    stn_plan plan;
} nested_change;

static const stn_request *chosen_request(nested_change *change, uint32_t index) {
    const stance_chart *chart = change->frame->store->chart;
    const stn_choice *choice = &change->choices[index];
    change->chosen = stn_rule_request(change->frame, chart->rules[choice->rule - 1],
                                      chart->states[choice->source]);
    return &change->chosen;
}

/* Sets what callbacks read as the transition. */
static void speak_for(nested_change *change, uint8_t reason) {
    stn_frame *frame = change->frame;
    if (reason == STN_PLAN_OWN_REQUEST) {
        frame->request = &change->own;
        frame->leaving = change->own_source;
    } else {
        frame->request = chosen_request(change, reason);
        frame->leaving =
            frame->store->chart->states[change->plan.before[change->choices[reason].first_slot]];
    }
}

static void plan_request(nested_change *change, const stn_request *request, uint8_t reason,
                         bool redirect) {
    stn_store *store = change->frame->store;
    const stn_state *domain = stn_plan_add(&change->plan, request, reason);
    if (request->kind == STN_REQUEST_CHANGE && (redirect || store->chart->recent_states == 0))
        return;
    stance_state_id left[STANCE_MAX_ACTIVE];
    uint32_t count = 0;
    for (uint32_t slot = stn_inner_slot(domain); slot < stn_end_slot(domain); slot++)
        if (change->plan.before[slot] &&
            !store->chart->states[change->plan.before[slot]]->first_child)
            left[count++] = change->plan.before[slot];
    stn_history_record_departure(change->frame, request, left, count);
}

static void run_exits(nested_change *change) {
    stn_frame *frame = change->frame;
    stn_plan *plan = &change->plan;
    stn_state *const *states = frame->store->chart->states;
    for (uint32_t slot = 0; slot < frame->store->width; slot++) {
        const stn_state *state = states[plan->before[slot]];
        if (state->records &&
            (plan->flags[slot] & (STN_PLAN_LEAVES | STN_PLAN_RECORDED)) == STN_PLAN_LEAVES) {
            plan->flags[slot] |= STN_PLAN_RECORDED;
            stn_record_history(frame, state, plan->before);
        }
    }
    for (uint32_t slot = frame->store->width; slot-- > 0;) {
        if ((plan->flags[slot] & STN_PLAN_LEAVES) && stn_frame_row(frame)->slots[slot].state) {
            speak_for(change, plan->reason[slot]);
            leave_state(frame, frame->store->chart->states[plan->before[slot]]);
        }
    }
}

static void run_enters(nested_change *change) {
    stn_frame *frame = change->frame;
    const stn_plan *plan = &change->plan;
    const stance_chart *chart = frame->store->chart;
    for (uint32_t slot = 0; slot < frame->store->width; slot++)
        if ((plan->flags[slot] & STN_PLAN_ENTERS) &&
            stn_row_has(stn_frame_row(frame), STN_ENTRY_QUEUE))
            stn_overtake_queue(frame, chart->states[plan->after[slot]]);
    frame->is.phase = STN_PHASE_ENTERING;
    for (uint32_t slot = 0; slot < frame->store->width; slot++) {
        if (!(plan->flags[slot] & STN_PLAN_ENTERS))
            continue;
        const stn_state *state = chart->states[plan->after[slot]];
        speak_for(change, plan->reason[slot]);
        enter_state(frame, state);
        if (plan->flags[slot] & STN_PLAN_DEFAULT)
            run_action(frame, state->default_rule, state);
        if (plan->empty_history[slot])
            run_action(frame, chart->states[plan->empty_history[slot]]->default_rule, state);
        if (state->final && state->depth > 1 && !state->parent->parallel)
            announce_finish(frame, state->parent);
    }
}

static void start_nested(nested_change *change, stn_frame *frame, const stn_choice *choices) {
    change->frame = frame;
    change->choices = choices;
    change->own.payload_id = 0;
    stn_plan_start(&change->plan, frame->store, frame->row, NULL);
    frame->plan = &change->plan;
    frame->is.phase = STN_PHASE_EXITING;
}

/* Takes over after the first exits and the actions. */
static void complete_nested(nested_change *change) {
    stn_frame *frame = change->frame;
    while (take_redirect(frame, &change->own)) {
        if (change->own.kind == STN_REQUEST_STOP) {
            stn_stop(frame, STN_PHASE_STOPPING);
            return;
        }
        change->own_source = frame->leaving;
        plan_request(change, &change->own, STN_PLAN_OWN_REQUEST, true);
        run_exits(change);
    }
    run_enters(change);
    stn_payload_free(frame->store, change->own.payload_id);
    finish_change(frame);
}

static STN_NOINLINE void change_nested(stn_frame *frame, const stn_request *request) {
    nested_change change;
    change.own_source = stn_innermost_left(frame, request);
    start_nested(&change, frame, NULL);
    change.own = *request;
    change.own.payload_id = 0;
    speak_for(&change, STN_PLAN_OWN_REQUEST);
    plan_request(&change, request, STN_PLAN_OWN_REQUEST, false);
    run_exits(&change);
    run_opening(frame, request);
    if (request->rule)
        run_action(frame, request->rule, request->source);
    complete_nested(&change);
}

/* The active sibling that a request merely swaps for its target, or NULL. Neither has children, and
 * nothing runs that could redirect, so there is nothing to plan. */
static const stn_state *sibling_to_swap(const stn_frame *frame, const stn_request *request) {
    const stance_chart *chart = frame->store->chart;
    const stn_state *target = request->target;
    const stn_state *from = chart->states[frame->record->slots[target->slot].state];
    const stn_rule *rule = request->rule;
    bool leaves = from->parent == target->parent && !from->first_child && !target->first_child &&
                  !target->history && !target->final && !target->parent->parallel;
    bool quiet = request->kind == STN_REQUEST_CHANGE && request->cause != STANCE_CAUSE_START &&
                 chart->recent_states == 0 && !from->exit && !from->statements[STANCE_ON_EXIT];
    bool plain = !rule || (request->source == from && rule->target_count == 1 && !rule->action &&
                           !rule->statements);
    return leaves && quiet && plain ? from : NULL;
}

static STN_NOINLINE void change_in_nested_chart(stn_frame *frame, const stn_request *request) {
    const stn_state *from = sibling_to_swap(frame, request);
    if (!from) {
        change_nested(frame, request);
        return;
    }
    frame->request = request;
    frame->leaving = from;
    frame->is.phase = STN_PHASE_EXITING;
    leave_state(frame, from);
    enter_alone(frame, request->target);
}

static STN_NOINLINE void change_with_arguments(stn_frame *frame, const stn_request *request) {
    double values[STANCE_MAX_VALUES] = {0};
    stn_request valued = *request;
    if (!stn_rule_has_action(request->rule))
        stn_evaluate_arguments(frame, request->source, request->rule->arguments, false, values);
    valued.values = values;
    stn_change(frame, &valued);
}

void stn_change(stn_frame *frame, const stn_request *request) {
    if (STN_UNLIKELY(request->rule && request->rule->arguments && !request->values)) {
        change_with_arguments(frame, request);
        return;
    }
    if (!spend_budget(frame, request->target))
        return;
    if (frame->store->chart->features & STN_HAS_NESTING)
        change_in_nested_chart(frame, request);
    else
        change_flat(frame, request);
}

static STN_NOINLINE void fire_together(stn_frame *frame, const stn_choice *choices,
                                       uint32_t count) {
    nested_change change;
    start_nested(&change, frame, choices);
    for (uint32_t i = 0; i < count; i++) {
        const stn_request *request = chosen_request(&change, i);
        if (stn_rule_changes_state(request->rule))
            plan_request(&change, request, (uint8_t)i, false);
    }
    run_exits(&change);
    for (uint32_t i = 0; i < count; i++) {
        speak_for(&change, (uint8_t)i);
        run_action(frame, change.chosen.rule, change.chosen.source);
    }
    complete_nested(&change);
}

void stn_fire(stn_frame *frame, const stn_choice *choices, uint32_t count) {
    const stance_chart *chart = frame->store->chart;
    for (uint32_t i = 0; i < count; i++) {
        const stn_rule *rule = chart->rules[choices[i].rule - 1];
        if (!stn_rule_changes_state(rule))
            continue;
        stn_request request = stn_rule_request(frame, rule, chart->states[choices[i].source]);
        if (count == 1)
            stn_change(frame, &request);
        else if (spend_budget(frame, request.target))
            fire_together(frame, choices, count);
        return;
    }
    if (chart->rules[choices[0].rule - 1]->immediate &&
        !spend_budget(frame, chart->states[choices[0].source]))
        return;
    for (uint32_t i = 0; i < count; i++)
        run_action(frame, chart->rules[choices[i].rule - 1], chart->states[choices[i].source]);
    frame->running = NULL;
    frame->is.unsettled = true;
}

void stn_stop(stn_frame *frame, stn_phase phase) {
    stn_store *store = frame->store;
    const stn_state *root = stn_chart_root(store->chart);
    nested_change change;
    change.own =
        (stn_request){.kind = STN_REQUEST_STOP, .cause = STANCE_CAUSE_STOP, .target = root};
    change.own_source = stn_innermost_left(frame, &change.own);
    bool redirected = frame->is.phase == STN_PHASE_EXITING;
    const stn_plan *interrupted = frame->plan;
    start_nested(&change, frame, NULL);
    /* History is that of the states as they were before any of them exited. */
    if (interrupted)
        stn_plan_copy(&change.plan, interrupted);
    frame->is.phase = (uint8_t)phase;
    if (redirected || phase == STN_PHASE_DESTROYING)
        stn_plan_add(&change.plan, &change.own, STN_PLAN_OWN_REQUEST);
    else
        plan_request(&change, &change.own, STN_PLAN_OWN_REQUEST, false);
    run_exits(&change);
    if (stn_row_has(stn_frame_row(frame), STN_ENTRY_QUEUE))
        stn_dequeue(frame, "cleared");
    stn_entry_remove_all(store, frame->row, STN_ENTRY_STACK);
    stn_entry_remove_all(store, frame->row, STN_ENTRY_INTERVAL);
    stn_entry_remove_all(store, frame->row, STN_ENTRY_AGE);
    stn_entry_remove_all(store, frame->row, STN_ENTRY_EVENT);
    stn_entry_remove_all(store, frame->row, STN_ENTRY_RAISED);
    frame->is.held_is_gone = true;
    finish_change(frame);
}

/* A buffered rule's exits, action and enters see its event, as they would have at once. */
static STN_NOINLINE void change_on_kept_event(stn_frame *frame, const stn_request *request) {
    const stance_event *outer = frame->event;
    stance_event event =
        stn_kept_event(stn_payload_at(frame->store, request->payload_id), request->rule);
    frame->event = &event;
    stn_change(frame, request);
    frame->event = outer;
}

void stn_apply_slot(stn_frame *frame) {
    while (frame->slot.kind != STN_REQUEST_NONE) {
        stn_request request = frame->slot;
        frame->slot.kind = STN_REQUEST_NONE;
        if (request.kind == STN_REQUEST_STOP)
            stn_stop(frame, STN_PHASE_STOPPING);
        else if (request.kind != STN_REQUEST_STAY && request.on_event)
            change_on_kept_event(frame, &request);
        else if (request.kind != STN_REQUEST_STAY)
            stn_change(frame, &request);
        stn_payload_free(frame->store, request.payload_id);
    }
}

void stn_settle_fully(stn_frame *frame) {
    const stance_event *event = frame->event;
    frame->event = NULL;
    for (;;) {
        stn_apply_slot(frame);
        if (frame->is.halted)
            stn_entry_remove_all(frame->store, frame->row, STN_ENTRY_RAISED);
        if (frame->is.halted || stn_frame_is_paused(frame))
            break;
        bool unsettled = frame->is.unsettled;
        frame->is.unsettled = false;
        if (unsettled && (frame->store->chart->features & STN_HAS_IMMEDIATE_RULES) &&
            stn_poll_rules(frame, STN_POLL_IMMEDIATE, 0))
            continue;
        if (!stn_row_has(stn_frame_row(frame), STN_ENTRY_RAISED))
            break;
        stn_deliver_raised(frame);
    }
    frame->event = event;
}

stance_result stn_resume_quick_change(stn_frame *frame) {
    frame->trail[0] = frame->request->target->id;
    if (frame->is.phase == STN_PHASE_EXITING) {
        vacate(frame, frame->leaving);
        redirect_flat(frame, frame->request);
    } else {
        finish_change(frame);
    }
    frame->event = NULL;
    stn_settle(frame);
    stance_result result = stn_frame_close(frame, stn_ok());
    stn_store_pulse(frame->store, STN_PULSE_SETTLED);
    return result;
}
