/* Sent, posted and raised events, from the call to the rules and callbacks. */
#include "machine/events.h"

#include "chart/events.h"
#include "machine/change.h"
#include "machine/locks.h"
#include "machine/observe.h"
#include "machine/request.h"
#include "machine/rules.h"

#include <string.h>

bool stn_hears(const char *pattern, const stn_state *listener, const stn_entry *entry,
               const char *name) {
    if (!stn_event_matches(pattern, name))
        return false;
    if (entry->flags & STN_ENTRY_PRIVATE)
        return listener->id == entry->state;
    /* A rule on plain "done" waits for its own state, not for any nested machine that ends. */
    if (pattern[0] != 'd' || strcmp(pattern, "done") != 0 ||
        strncmp(name, STN_DONE_PREFIX, strlen(STN_DONE_PREFIX)) != 0)
        return true;
    /* SCXML still gives a stale one to a rule that spells its whole name. */
    if (entry->flags & STN_ENTRY_STALE)
        return false;
    return entry->state ? listener->id == entry->state
                        : strcmp(listener->name, name + strlen(STN_DONE_PREFIX)) == 0;
}

/* The flags that an event keeps for as long as it waits. */
enum { PERSISTENT_EVENT_FLAGS = STN_ENTRY_PRIVATE | STN_ENTRY_FROM_STAGE };

/* False when out of memory. */
static bool make_event_entry(stn_store *store, const stn_call *call, stn_entry_kind kind,
                             stn_entry *entry) {
    *entry = (stn_entry){.kind = (uint16_t)kind,
                         .flags = (uint16_t)((call->for_state_only ? STN_ENTRY_PRIVATE : 0) |
                                             (call->from_stage ? STN_ENTRY_FROM_STAGE : 0)),
                         .state = call->state,
                         .key = (uint32_t)call->other,
                         .name_id = call->event ? call->event
                                                : stn_chart_event_number(store->chart, call->name)};
    if (entry->name_id && call->payload_size == 0 && !stn_has_values(call->values))
        return true;
    entry->payload_id = stn_payload_make(store, entry->name_id ? "" : call->name, call->payload,
                                         call->payload_size);
    if (entry->payload_id)
        stn_copy_values(stn_payload_at(store, entry->payload_id)->event_values, call->values);
    return entry->payload_id != 0;
}

stance_result stn_keep_event(stn_frame *frame, const stn_call *call) {
    stn_store *store = frame->store;
    if (frame->is.phase >= STN_PHASE_STOPPING)
        return stn_refuse(STANCE_SHUTTING_DOWN, "the event \"%s\" came as the machine was stopping",
                          call->name);
    if (call->state && !stn_row_is_active(stn_frame_row(frame), store->chart->states[call->state]))
        return stn_ok();
    if (!call->from_stage && stn_waiting_events(store, frame->row) >= store->chart->event_capacity)
        return stn_refuse(STANCE_FULL,
                          "no room for the event \"%s\": %u are waiting, which is the chart's "
                          "event_capacity",
                          call->name, (unsigned)store->chart->event_capacity);
    bool posted = call->kind == STN_CALL_POST;
    stn_entry_kind kind = posted || stn_frame_is_paused(frame) ? STN_ENTRY_EVENT : STN_ENTRY_RAISED;
    stn_entry entry;
    if (!make_event_entry(store, call, kind, &entry))
        return stn_out_of_memory();
    if (posted)
        stn_entry_set_countdown(&entry, call->duration);
    if (!stn_entry_add(store, frame->row, &entry))
        return stn_out_of_memory();
    if (!posted || !stn_duration_is_set(call->duration))
        stn_release_locks_on(frame, &entry, call->name);
    return stn_accept(posted ? STANCE_OK : STANCE_DEFERRED);
}

void stn_raise(stn_frame *frame, const stn_call *call) {
    if (frame->is.phase >= STN_PHASE_STOPPING)
        return;
    stance_result result = stn_keep_event(frame, call);
    if (!result.ok)
        stn_frame_fail(frame, result.status);
}

const stn_state *stn_row_next_outward(const stance_chart *chart, const stn_row *row,
                                      const stn_state *state) {
    if (!state)
        state = stn_row_innermost(chart, row, stn_chart_root(chart));
    else if (state->parent->parallel && state->next_sibling)
        state = stn_row_innermost(chart, row, state->next_sibling);
    else
        state = state->parent;
    return state->depth > 0 ? state : NULL;
}

bool stn_call_event_callbacks(stn_frame *frame) {
    const stance_chart *chart = frame->store->chart;
    if (!(chart->features & STN_HAS_EVENT_CALLBACKS))
        return false;
    stance_state_id listeners[STANCE_MAX_ACTIVE];
    uint32_t count = 0;
    for (const stn_state *state = NULL;
         (state = stn_row_next_outward(chart, stn_frame_row(frame), state)) != NULL;)
        if (state->event)
            listeners[count++] = state->id;

    bool handled = false;
    const stn_state *taker = NULL;
    for (uint32_t i = 0; i < count; i++) {
        const stn_state *state = chart->states[listeners[i]];
        if (!stn_row_is_active(stn_frame_row(frame), state) ||
            (taker && stn_state_is_within(taker, state)))
            continue;
        uint8_t moves = frame->is.moves;
        const stn_state *was_running = frame->running;
        frame->running = state;
        bool took = state->event(frame->machine, frame->event, state->data);
        frame->running = was_running;
        if (!frame->is.asking)
            stn_apply_slot(frame);
        if (took || frame->is.moves != moves)
            taker = state;
        handled |= took;
    }
    return handled;
}

static stance_event event_of_entry(const stn_store *store, const stn_entry *entry) {
    stance_event event = {0};
    if (entry->payload_id)
        event = stn_kept_event(stn_payload_at(store, entry->payload_id), NULL);
    event.name = stn_entry_name(store, entry);
    event.other = (int32_t)entry->key;
    return event;
}

/* Observers read the event itself, for its sender and its values. */
static STN_NOINLINE void announce_event(stn_frame *frame, const stn_entry *entry) {
    stance_event event = event_of_entry(frame->store, entry);
    const stance_event *outer = frame->event;
    frame->event = &event;
    stn_notify(frame, STANCE_NOTICE_EVENT, 0, event.name);
    frame->event = outer;
}

static STN_NOINLINE void call_event_hook(stn_frame *frame, const stn_entry *entry, bool raised) {
    const stn_event_hook *hook = frame->store->chart->event_hook;
    stance_event event = event_of_entry(frame->store, entry);
    stance_event_origin origin = raised ? STANCE_EVENT_INTERNAL : STANCE_EVENT_EXTERNAL;
    if (raised && (entry->flags & STN_ENTRY_FROM_STAGE))
        origin = STANCE_EVENT_COMPLETION;
    if (hook->function(frame->machine, &event, origin, hook->data))
        frame->is.unsettled = true;
}

static stn_offer offer_payload(stn_frame *frame, const stn_entry *entry, stn_race *race) {
    stance_event event = event_of_entry(frame->store, entry);
    const stance_event *outer = frame->event;
    frame->event = &event;
    stn_offer offer = stn_offer_event(frame, entry, race);
    if (offer == STN_OFFER_PASSED && stn_call_event_callbacks(frame))
        offer = STN_OFFER_TAKEN;
    frame->event = outer;
    return offer;
}

static bool deliver_once(stn_frame *frame, const stn_entry *entry, bool raised) {
    if (STN_UNLIKELY(frame->store->chart->event_hook))
        call_event_hook(frame, entry, raised);
    if (frame->store->observer_count > 0)
        announce_event(frame, entry);
    bool taken = offer_payload(frame, entry, NULL) == STN_OFFER_TAKEN;
    stn_payload_free(frame->store, entry->payload_id);
    return taken;
}

stance_result stn_send(stn_frame *frame, const stn_call *call) {
    if (stn_frame_is_paused(frame))
        return stn_keep_event(frame, call);
    stn_entry entry;
    if (!make_event_entry(frame->store, call, STN_ENTRY_RAISED, &entry))
        return stn_out_of_memory();
    stn_release_locks_on(frame, &entry, call->name);
    if (deliver_once(frame, &entry, false))
        return stn_ok();
    return stn_refuse(STANCE_UNHANDLED, "no rule or callback took the event \"%s\"", call->name);
}

void stn_deliver_raised(stn_frame *frame) {
    stn_store *store = frame->store;
    const stn_entry *first = stn_entry_first(store, frame->row, STN_ENTRY_RAISED);
    if (frame->is.raised++ == STANCE_MAX_RAISED) {
        stn_set_error("more than %d events raised each other in one call; the next was \"%s\"",
                      STANCE_MAX_RAISED, stn_entry_name(store, first));
        frame->is.halted = true;
        stn_frame_fail(frame, STANCE_CHAIN_TOO_LONG);
        return;
    }
    stn_entry entry = stn_entry_take(store, frame->row, first);
    deliver_once(frame, &entry, true);
}

void stn_mark_due_events(stn_frame *frame) {
    STN_EACH_ENTRY(entry, frame->store, frame->row, STN_ENTRY_EVENT) {
        bool delayed = entry->flags & (STN_ENTRY_TIMED | STN_ENTRY_COUNTED);
        if (delayed && !stn_entry_has_run_out(entry))
            continue;
        entry->flags = (uint16_t)((entry->flags & (PERSISTENT_EVENT_FLAGS | STN_ENTRY_HEARD)) |
                                  STN_ENTRY_CURRENT);
        if (delayed)
            stn_release_locks_on(frame, entry, stn_entry_name(frame->store, entry));
    }
}

/* Puts an event back, for the late rules or for an update that is able to deliver it. */
static void keep_for_later(stn_frame *frame, stn_entry entry, unsigned flags) {
    entry.flags = (uint16_t)((entry.flags & PERSISTENT_EVENT_FLAGS) | STN_ENTRY_HEARD | flags);
    if (!stn_entry_add(frame->store, frame->row, &entry))
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
}

static bool can_deliver(const stn_frame *frame) {
    return !frame->is.halted && !stn_frame_is_paused(frame) && stn_frame_is_running(frame);
}

static void deliver_one_posted(stn_frame *frame, stn_entry entry, stn_race *race) {
    if (STN_UNLIKELY(frame->store->chart->event_hook) && !(entry.flags & STN_ENTRY_HEARD))
        call_event_hook(frame, &entry, false);
    if (frame->store->observer_count > 0 && !(entry.flags & STN_ENTRY_HEARD))
        announce_event(frame, &entry);
    frame->is.held_state = entry.state;
    frame->is.held_is_gone = false;
    stn_offer offer;
    do {
        offer = offer_payload(frame, &entry, race);
        stn_settle(frame);
    } while (offer == STN_OFFER_LOST && !frame->is.held_is_gone && can_deliver(frame));
    frame->is.held_state = 0;
    if (!frame->is.held_is_gone && (offer == STN_OFFER_LOST || offer == STN_OFFER_LATE))
        keep_for_later(frame, entry, offer == STN_OFFER_LATE ? STN_ENTRY_LATE : 0);
    else
        stn_payload_free(frame->store, entry.payload_id);
}

void stn_deliver_posted(stn_frame *frame, unsigned flag, stn_race *race) {
    stn_store *store = frame->store;
    while (can_deliver(frame)) {
        stn_entry *entry = stn_entry_first(store, frame->row, STN_ENTRY_EVENT);
        while (entry && !(entry->flags & flag))
            entry = stn_entry_next(store, entry);
        if (!entry)
            return;
        if (race && race->wanted == entry)
            race->wanted = NULL;
        deliver_one_posted(frame, stn_entry_take(store, frame->row, entry), race);
    }
}
