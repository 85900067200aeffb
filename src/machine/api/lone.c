/* The calls that a game makes most: an update, a change and an event. For a lone machine that has
 * little to do, each takes the first steps of the general routine itself, and hands over to that as
 * soon as there is more. */
#include "chart/calm.h"
#include "chart/events.h"
#include "chart/rule_index.h"
#include "machine/api/calls.h"
#include "machine/clock.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/update.h"

#include <float.h>

/* Nothing hosts it or observes it, and none of its callbacks is running. */
STN_INLINE bool is_left_alone(const stn_store *store) {
    return !((uintptr_t)store->host | (uintptr_t)store->frames | store->observer_count);
}

STN_INLINE stn_row *lone_row(const stn_store *store) {
    return (stn_row *)(void *)store->rows;
}

/* A callback disarms the store by any call that needs the frame, or by a change to the chart. */
STN_INLINE bool is_still_armed(const stn_store *store) {
    return store->armed == store->chart->revision;
}

/* ---- Updates ---- */

STN_INLINE bool has_only_time_to_pass(const stn_store *store, uint32_t width) {
    const uint32_t busy =
        STN_ROW_WAITING | STN_ROW_PAUSED | STN_ROW_COUNTING | 1U << STN_ENTRY_SCALE;
    const stance_chart *chart = store->chart;
    const stn_row *row = lone_row(store);
    if ((row->flags & busy) || (chart->features & (STN_HAS_LATE_RULES | STN_HAS_BATCHES)) ||
        !row->slots[0].state)
        return false;
    for (uint32_t slot = 0; slot < width; slot++) {
        const stn_state *state = chart->states[row->slots[slot].state];
        const stn_clock *clock = &store->clocks[slot];
        if ((slot == 0 || state->id) &&
            !stn_state_is_calm(chart, state, store->values, clock->seconds, clock->updates))
            return false;
    }
    return true;
}

STN_INLINE void pass_time(stn_store *store, uint32_t width, double seconds) {
    for (uint32_t slot = 0; slot < width; slot++) {
        if (slot > 0 && !lone_row(store)->slots[slot].state)
            continue;
        stn_clock_add(&store->clocks[slot], seconds);
        store->clocks[slot].updates += store->clocks[slot].updates < UINT32_MAX;
    }
    store->step = seconds;
    store->ticks++;
}

static STN_NOINLINE stance_result end_update(stn_frame *frame) {
    frame->running = NULL;
    stn_settle(frame);
    if (stn_row_has(frame->record, STN_ENTRY_QUEUE) ||
        (frame->store->chart->features & STN_HAS_LATE_RULES))
        stn_update_finish(frame, 0);
    stance_result result = stn_frame_close(frame, stn_ok());
    if (frame->store->observer_count > 0)
        stn_store_pulse(frame->store, STN_PULSE_UPDATED);
    return result;
}

/* For a machine with nested states, a lock or statements. */
static STN_NOINLINE stance_result update_with_parts(stance_machine *machine, stn_store *store,
                                                    double seconds) {
    if (!has_only_time_to_pass(store, store->width))
        return stn_update_lone(machine, seconds);
    pass_time(store, store->width, seconds);
    stn_frame frame;
    stn_frame_open(&frame, store, 0, machine);
    if (stn_row_has(frame.record, STN_ENTRY_LOCK))
        stn_release_timed_locks(&frame);
    stn_update_states(&frame, seconds);
    return end_update(&frame);
}

static STN_NOINLINE stance_result call_update(stance_machine *machine, stn_store *store,
                                              const stn_state *state, double seconds) {
    stn_frame frame;
    stn_frame_open(&frame, store, 0, machine);
    frame.running = state;
    store->armed = store->chart->revision;
    state->update(machine, seconds, state->data);
    if (STN_UNLIKELY(!is_still_armed(store)))
        return end_update(&frame);
    store->frames = NULL;
    return stn_ok();
}

/* A game that goes through many machines spends half of its time waiting for each one's memory.
 * Those made one after another lie evenly apart, so this fetches the likely next but one. */
STN_INLINE void fetch_ahead(const stance_machine *machine) {
    enum { CACHE_LINE = 64, HOT_LINES = 4, BEFORE_THE_HANDLE = 52 };
    static STN_THREAD_LOCAL uintptr_t latest;
    uintptr_t here = (uintptr_t)machine;
    uintptr_t start = here + 2 * (here - latest) - BEFORE_THE_HANDLE;
    latest = here;
    for (uintptr_t line = 0; line < HOT_LINES; line++)
        STN_PREFETCH(
            (const void *)(start + line * CACHE_LINE)); /* NOLINT(performance-no-int-to-ptr) */
}

stance_result stance_machine_update(stance_machine *machine, double seconds) {
    fetch_ahead(machine);
    /* No such step can overflow a clock. */
    if (STN_UNLIKELY(!machine || !(seconds >= 0 && seconds <= FLT_MAX)))
        return stn_update_lone(machine, seconds);
    stn_store *store = stn_machine_store(machine);
    if (STN_UNLIKELY(!is_left_alone(store) || store->mailboxes))
        return stn_update_lone(machine, seconds);
    const stn_state *state = store->chart->states[lone_row(store)->slots[0].state];
    if (STN_UNLIKELY(store->width > 1 || stn_row_has(lone_row(store), STN_ENTRY_LOCK) ||
                     state->statements[STANCE_ON_UPDATE]))
        return update_with_parts(machine, store, seconds);
    if (STN_UNLIKELY(!has_only_time_to_pass(store, 1)))
        return stn_update_lone(machine, seconds);
    pass_time(store, 1, seconds);
    return state->update ? call_update(machine, store, state, seconds) : stn_ok();
}

/* ---- Changes ---- */

/* Whether a change is no more than an exit callback and an enter callback. */
STN_INLINE bool changes_quickly(const stn_store *store) {
    const uint32_t features = STN_HAS_NESTING | STN_HAS_GUARDS | STN_HAS_INTERVALS |
                              STN_HAS_IMMEDIATE_RULES | STN_HAS_STATEMENTS | STN_HAS_RECENTS |
                              STN_HAS_VALUES;
    const uint32_t parts = STN_ROW_WAITING | STN_ROW_PAUSED | STN_ROW_COUNTING |
                           1U << STN_ENTRY_LOCK | 1U << STN_ENTRY_INTERVAL;
    return is_left_alone(store) && !(store->chart->features & features) &&
           !(lone_row(store)->flags & parts);
}

STN_INLINE stance_result change_quickly(stance_machine *machine, stn_store *store,
                                        const stn_state *from, const stn_request *request,
                                        const stance_event *event) {
    stn_frame frame;
    frame.outer = NULL;
    frame.store = store;
    frame.machine = machine;
    frame.record = lone_row(store);
    frame.row = 0;
    frame.is = (struct stn_frame_counts){.phase = STN_PHASE_EXITING, .budget = 1};
    frame.request = request;
    frame.event = event;
    frame.running = frame.leaving = from;
    frame.plan = NULL;
    frame.slot.kind = STN_REQUEST_NONE;
    store->frames = &frame;
    store->armed = store->chart->revision;
    if (from->exit)
        from->exit(machine, from->data);
    if (STN_LIKELY(is_still_armed(store))) {
        const stn_state *to = request->target;
        frame.record->slots[0].state = to->id;
        store->clocks[0] = (stn_clock){0};
        frame.running = to;
        frame.is.phase = STN_PHASE_ENTERING;
        if (to->enter)
            to->enter(machine, to->data);
    }
    if (STN_UNLIKELY(!is_still_armed(store)))
        return stn_resume_quick_change(&frame);
    store->frames = NULL;
    return stn_ok();
}

static STN_NOINLINE stance_result change_by_number(stance_machine *machine, stn_store *store,
                                                   const stn_state *from, const stn_state *to) {
    stn_request change = {.kind = STN_REQUEST_CHANGE, .target = to};
    return change_quickly(machine, store, from, &change, NULL);
}

stance_result stance_machine_change_id(stance_machine *machine, stance_state_id state,
                                       const stance_request *request) {
    if (STN_UNLIKELY(!machine || request))
        return stn_make_request(machine, STN_CALL_CHANGE, state, request);
    stn_store *store = stn_machine_store(machine);
    const stance_chart *chart = store->chart;
    if (STN_UNLIKELY(!changes_quickly(store) || !stn_chart_has_state(chart, state) ||
                     lone_row(store)->slots[0].state == state))
        return stn_make_request(machine, STN_CALL_CHANGE, state, NULL);
    stn_clear_error();
    return change_by_number(machine, store, chart->states[lone_row(store)->slots[0].state],
                            chart->states[state]);
}

/* ---- Events ---- */

/* The first rule that may hear the event, or the first of a run of them. */
STN_INLINE const stn_rule *first_to_hear(const stance_chart *chart, const stn_link *link,
                                         stance_event_id event) {
    for (; link; link = link->next) {
        const stn_rule *rule = link->rule;
        if (link->run || rule->event_count > 1 ||
            (rule->event_count == 1 && stn_event_is_in(chart, event, rule->event_ids[0])))
            return rule;
    }
    return NULL;
}

STN_INLINE bool only_changes_state(const stn_rule *rule, const stn_state *from,
                                   stance_event_id event) {
    return rule->event_ids[0] == event && rule->target_count == 1 && rule->targets[0] != from->id &&
           !(rule->when || rule->condition || rule->statements || rule->action || rule->payload ||
             rule->push || rule->disabled || (rule->any && from->final));
}

static stance_result send_numbered(stance_machine *machine, stance_event_id event,
                                   const stance_message *message) {
    stn_store *store = stn_machine_store(machine);
    const stance_chart *chart = store->chart;
    const char *name = stn_chart_event(chart, event)->name;
    if (STN_UNLIKELY(message || chart->event_hook || !changes_quickly(store) ||
                     (chart->features & STN_HAS_PRIORITIES) || !lone_row(store)->slots[0].state))
        return stn_make_event_call(machine, STN_CALL_SEND, name, event, message);
    const stn_state *from = chart->states[lone_row(store)->slots[0].state];
    const stn_rule *rule = first_to_hear(chart, from->parent->any_rules.first, event);
    rule = rule ? rule : first_to_hear(chart, from->rules.first, event);
    if (STN_UNLIKELY(!rule || !only_changes_state(rule, from, event)))
        return stn_make_event_call(machine, STN_CALL_SEND, name, event, NULL);
    stn_request change = {.kind = STN_REQUEST_CHANGE,
                          .cause = STANCE_CAUSE_RULE,
                          .force = rule->force,
                          .reenter = rule->reenter,
                          .target = chart->states[rule->targets[0]],
                          .rule = rule,
                          .source = from};
    return change_quickly(machine, store, from, &change, &(stance_event){.name = name});
}

static stance_event_id number_of_event(const stance_machine *machine, const char *name) {
    return name ? stn_chart_event_number(stn_machine_store(machine)->chart, name) : 0;
}

static stance_result check_event_number(const stance_machine *machine, stance_event_id event) {
    if (!machine)
        return stn_null_machine();
    if (!stn_chart_has_event(stn_machine_store(machine)->chart, event))
        return stn_refuse(STANCE_UNKNOWN_NAME, "there is no event number %u", (unsigned)event);
    return stn_ok();
}

stance_result stance_machine_send_id(stance_machine *machine, stance_event_id event,
                                     const stance_message *message) {
    STN_TRY(check_event_number(machine, event));
    return send_numbered(machine, event, message);
}

stance_result stance_machine_send(stance_machine *machine, const char *event,
                                  const stance_message *message) {
    if (!machine)
        return stn_null_machine();
    stance_event_id number = number_of_event(machine, event);
    return number ? send_numbered(machine, number, message)
                  : stn_make_event_call(machine, STN_CALL_SEND, event, 0, message);
}

stance_result stance_machine_post_id(stance_machine *machine, stance_event_id event,
                                     const stance_message *message) {
    STN_TRY(check_event_number(machine, event));
    const char *name = stn_chart_event(stn_machine_store(machine)->chart, event)->name;
    return stn_make_event_call(machine, STN_CALL_POST, name, event, message);
}

stance_result stance_machine_post(stance_machine *machine, const char *event,
                                  const stance_message *message) {
    if (!machine)
        return stn_null_machine();
    return stn_make_event_call(machine, STN_CALL_POST, event, number_of_event(machine, event),
                               message);
}
