/* Trying rules: those that are polled in an update, and those that an event is offered to. */
#include "machine/rules.h"

#include "chart/events.h"
#include "machine/change.h"
#include "machine/events.h"
#include "machine/history.h"
#include "machine/intervals.h"
#include "machine/observe.h"
#include "machine/queue.h"
#include "machine/request.h"
#include "machine/rule_walk.h"
#include "machine/selection.h"
#include "machine/statements.h"
#include "machine/values.h"

static STN_NOINLINE const stn_state *state_to_pop_to(const stn_frame *frame) {
    stance_state_id top[STANCE_MAX_ACTIVE];
    return frame->store->chart->states[stn_stack_top(frame->store, frame->row, top) ? top[0] : 0];
}

static stn_request_kind kind_of_rule(const stn_rule *rule) {
    if (rule->pop)
        return STN_REQUEST_POP;
    return rule->push ? STN_REQUEST_PUSH : STN_REQUEST_CHANGE;
}

static const stn_state *target_of_rule(const stn_frame *frame, const stn_rule *rule,
                                       const stn_state *source) {
    if (rule->target_count > 0)
        return frame->store->chart->states[rule->targets[0]];
    return rule->pop ? state_to_pop_to(frame) : source;
}

STN_INLINE stn_request request_of_rule(const stn_frame *frame, const stn_rule *rule,
                                       const stn_state *source) {
    stn_request request = {
        .kind = (uint8_t)kind_of_rule(rule),
        .cause = STANCE_CAUSE_RULE,
        .force = rule->force,
        .reenter = rule->reenter,
        .target = target_of_rule(frame, rule, source),
        .rule = rule,
        .source = source,
        .payload = rule->payload,
        .payload_size = rule->payload_size,
    };
    if (frame->event && rule->trigger == STN_TRIGGER_EVENT && !rule->payload) {
        request.payload = frame->event->payload;
        request.payload_size = frame->event->payload_size;
    }
    return request;
}

stn_request stn_rule_request(const stn_frame *frame, const stn_rule *rule,
                             const stn_state *source) {
    return request_of_rule(frame, rule, source);
}

STN_INLINE bool give_verdict(stn_frame *frame, const stn_rule *rule, const stn_state *source,
                             stn_verdict verdict) {
    if (STN_UNLIKELY(frame->store->observer_count > 0))
        stn_announce_verdict(frame, rule, source, verdict);
    return false;
}

static bool ask_condition(stn_frame *frame, const stn_rule *rule) {
    frame->is.asking++;
    bool holds = rule->condition(frame->machine, rule->data);
    frame->is.asking--;
    return holds;
}

/* Everything but the trigger and the gates. */
STN_INLINE bool rule_holds(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    if (stn_rule_is_off(rule, source))
        return give_verdict(frame, rule, source, STN_VERDICT_OFF);
    if (stn_rule_is_passed_over(frame->store->chart, stn_frame_row(frame), rule))
        return give_verdict(frame, rule, source, STN_VERDICT_ACTIVE);
    if ((rule->when && !stn_holds(frame, source, rule->when)) ||
        (rule->condition && !ask_condition(frame, rule)))
        return give_verdict(frame, rule, source, STN_VERDICT_FALSE);
    return true;
}

static STN_NOINLINE bool ask_rule_gates(stn_frame *frame, const stn_rule *rule,
                                        const stn_state *source) {
    stn_request request = stn_rule_request(frame, rule, source);
    double values[STANCE_MAX_VALUES];
    if (rule->arguments) {
        stn_evaluate_arguments(frame, source, rule->arguments, false, values);
        request.values = values;
    }
    if (stn_admit(frame, &request, STN_TELL_OBSERVERS).ok)
        return true;
    give_verdict(frame, rule, source, STN_VERDICT_BLOCKED);
    if (rule->buffer && !frame->is.buffered && request.target->id &&
        stn_request_is_wanted(frame, &request)) {
        frame->is.buffered = true;
        request.on_event = rule->trigger == STN_TRIGGER_EVENT;
        if (!stn_enqueue(frame, &request, rule->lifetime, true).ok)
            stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    }
    return false;
}

STN_INLINE bool has_gates(const stn_frame *frame, const stn_rule *rule) {
    return rule->push || rule->pop || stn_may_have_gates(frame->store, frame->row);
}

/* A blocked rule that has `buffer` goes into the queue. */
STN_INLINE bool passes_gates(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    return !has_gates(frame, rule) || !stn_rule_changes_state(rule) ||
           ask_rule_gates(frame, rule, source);
}

STN_INLINE bool is_polled_as(const stn_rule *rule, stn_poll_kind kind) {
    return rule->trigger != STN_TRIGGER_EVENT &&
           (kind == STN_POLL_IMMEDIATE ? rule->immediate : rule->late == (kind == STN_POLL_LATE));
}

/* How many times the trigger has come. */
STN_INLINE uint32_t times_triggered(stn_frame *frame, const stn_rule *rule,
                                    const stn_state *source) {
    if (rule->trigger == STN_TRIGGER_CONDITION)
        return 1;
    if (STN_UNLIKELY(stn_rule_keeps_deadline(rule)))
        return stn_take_deadlines(frame, rule, source);
    if (rule->trigger == STN_TRIGGER_EVERY)
        return stn_take_intervals(frame, rule, source);
    return stn_timer_is_due(frame->store, frame->row, rule, source);
}

static bool mark_timer_spent(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    if (stn_rule_keeps_deadline(rule))
        return true;
    stn_entry spent = {
        .kind = STN_ENTRY_INTERVAL, .key = rule->id, .source = source->id, .time = 1};
    if (stn_entry_add(frame->store, frame->row, &spent))
        return true;
    stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    return false;
}

/* Runs a rule that has no target, as a callback of its own. True if that changed the state. */
static STN_NOINLINE bool run_targetless(stn_frame *frame, const stn_rule *rule,
                                        const stn_state *source, uint32_t times) {
    uint8_t moves = frame->is.moves;
    stn_choice choice = {rule->id, source->id, source->slot};
    do {
        if (rule->trigger == STN_TRIGGER_AFTER && !mark_timer_spent(frame, rule, source))
            return false;
        give_verdict(frame, rule, source, STN_VERDICT_FIRED);
        stn_fire(frame, &choice, 1);
        stn_settle(frame);
    } while (--times > 0 && frame->is.moves == moves && rule_holds(frame, rule, source));
    return frame->is.moves != moves;
}

/* Once a rule is chosen, the search goes past `last` for the other regions. */
static STN_NOINLINE bool walk_polled_rules(stn_frame *frame, stn_poll_kind kind, uint32_t tried,
                                           uint32_t last) {
    stn_selection selection;
    bool chosen = false;
    stn_rule_walk walk = stn_rule_walk_start(frame);
    for (const stn_rule *rule; (rule = stn_rule_walk_next_polled(&walk)) != NULL;) {
        const stn_state *source = walk.source;
        if (walk.position > last && !chosen)
            break;
        if (walk.position <= tried || !is_polled_as(rule, kind) ||
            (chosen && !stn_selection_is_open(&selection, frame, source)))
            continue;
        uint32_t times = times_triggered(frame, rule, source);
        if (times == 0) {
            give_verdict(frame, rule, source, STN_VERDICT_WAITING);
            continue;
        }
        if (!rule_holds(frame, rule, source) || !passes_gates(frame, rule, source))
            continue;
        bool targetless = !stn_rule_changes_state(rule);
        if (targetless && kind != STN_POLL_IMMEDIATE) {
            if (run_targetless(frame, rule, source, times))
                return true;
            if (frame->is.halted || stn_frame_is_paused(frame))
                return false;
            continue;
        }
        if (targetless && rule->trigger == STN_TRIGGER_AFTER &&
            !mark_timer_spent(frame, rule, source))
            continue;
        if (!targetless && !(frame->store->chart->features & STN_HAS_REGIONS)) {
            stn_request request = stn_rule_request(frame, rule, source);
            give_verdict(frame, rule, source, STN_VERDICT_FIRED);
            stn_change(frame, &request);
            return true;
        }
        if (!chosen)
            stn_selection_start(&selection, frame);
        chosen = true;
        stn_selection_choose(&selection, frame, rule, source);
        if (selection.closed)
            break;
    }
    if (chosen)
        stn_selection_fire(&selection, frame);
    return chosen;
}

typedef enum { POLL_GOES_ON, POLL_CHANGED, POLL_ENDED } poll_outcome;

STN_INLINE poll_outcome poll_one_rule(stn_frame *frame, const stn_rule *rule,
                                      const stn_state *source) {
    uint32_t times = times_triggered(frame, rule, source);
    if (times == 0)
        give_verdict(frame, rule, source, STN_VERDICT_WAITING);
    if (times == 0 || !rule_holds(frame, rule, source) || !passes_gates(frame, rule, source))
        return POLL_GOES_ON;
    if (stn_rule_changes_state(rule)) {
        stn_request request = request_of_rule(frame, rule, source);
        give_verdict(frame, rule, source, STN_VERDICT_FIRED);
        stn_change(frame, &request);
        return POLL_CHANGED;
    }
    if (run_targetless(frame, rule, source, times))
        return POLL_CHANGED;
    return frame->is.halted || stn_frame_is_paused(frame) ? POLL_ENDED : POLL_GOES_ON;
}

/* The walk's order, for the usual chart that has neither priorities nor regions: a list of
 * any-state rules for each slot, and then a list of its own for each, backwards. */
static bool poll_plainly(stn_frame *frame, bool late) {
    const stn_row *row = stn_frame_row(frame);
    uint32_t width = frame->store->width;
    for (uint32_t turn = 0; turn < 2 * width; turn++) {
        bool any = turn < width;
        stance_state_id id = row->slots[any ? turn : 2 * width - 1 - turn].state;
        if (!id)
            continue;
        const stn_state *source = frame->store->chart->states[id];
        const stn_link *link = any ? source->parent->any_rules.first : source->rules.first;
        for (; link; link = stn_link_after_run(link)) {
            const stn_rule *rule = link->rule;
            if (rule->trigger == STN_TRIGGER_EVENT || rule->late != late)
                continue;
            poll_outcome outcome = poll_one_rule(frame, rule, source);
            if (outcome != POLL_GOES_ON)
                return outcome == POLL_CHANGED;
        }
    }
    return false;
}

bool stn_poll_rules(stn_frame *frame, stn_poll_kind kind, uint32_t tried) {
    if (tried > 0 || kind == STN_POLL_IMMEDIATE ||
        (frame->store->chart->features & (STN_HAS_PRIORITIES | STN_HAS_REGIONS)))
        return walk_polled_rules(frame, kind, tried, UINT32_MAX);
    return poll_plainly(frame, kind == STN_POLL_LATE);
}

/* The chart's number for the event, or else for the longest of its families that has one. */
static stance_event_id nearest_event(const stn_store *store, const stn_entry *entry) {
    return entry->name_id ? entry->name_id
                          : stn_chart_event_key(store->chart, stn_entry_name(store, entry)).nearest;
}

/* The numbers settle nearly every case, and the text the rest. */
STN_INLINE bool rule_hears(const stn_store *store, const stn_rule *rule, const stn_state *source,
                           const stn_entry *entry, stance_event_id nearest) {
    for (uint32_t i = 0; i < rule->event_count; i++) {
        if (!stn_event_is_in(store->chart, nearest, rule->event_ids[i]))
            continue;
        bool exact = entry->name_id && entry->name_id == rule->event_ids[i] &&
                     !(entry->flags & STN_ENTRY_PRIVATE);
        if (exact || stn_hears(rule->events[i], source, entry, stn_entry_name(store, entry)))
            return true;
    }
    return false;
}

static bool race_is_on(const stn_frame *frame, const stn_race *race) {
    return race && race->moves == frame->is.moves && race->tried != UINT32_MAX &&
           (frame->store->chart->features & STN_HAS_EARLY_RULES);
}

/* Lets the early rules up to `position` go first. True if the event must then be offered anew. */
static bool loses_race(stn_frame *frame, stn_race *race, uint32_t position) {
    if (position <= race->tried)
        return false;
    const stance_event *event = frame->event;
    uint32_t tried = race->tried;
    race->tried = position;
    if (race->calm) {
        race->calm = false;
        return false;
    }
    frame->event = NULL;
    bool changed = walk_polled_rules(frame, STN_POLL_EARLY, tried, position);
    frame->event = event;
    return changed || frame->is.halted || stn_frame_is_paused(frame);
}

/* The position of the first early rule that hears it, if that is before `limit`. */
static uint32_t first_rule_for(const stn_frame *frame, const stn_entry *entry, uint32_t limit) {
    stance_event_id nearest = nearest_event(frame->store, entry);
    stn_rule_walk walk = stn_rule_walk_start(frame);
    for (const stn_rule *rule;
         (rule = stn_rule_walk_next_hearer(&walk, nearest)) != NULL && walk.position < limit;)
        if (!rule->late && rule_hears(frame->store, rule, walk.source, entry, nearest))
            return walk.position;
    return limit;
}

/* An event that no rule wants must not make a later one lose to a rule that it would beat. */
static uint32_t first_rule_for_later_events(const stn_frame *frame, stn_race *race) {
    if (race->wanted)
        return race->tried;
    uint32_t first = UINT32_MAX;
    STN_EACH_ENTRY(entry, frame->store, frame->row, STN_ENTRY_EVENT) {
        uint32_t position =
            entry->flags & STN_ENTRY_CURRENT ? first_rule_for(frame, entry, first) : first;
        if (position < first)
            race->wanted = entry;
        first = position;
        /* Nothing further on can matter, and to look would make a flood of events quadratic. */
        if (first <= race->tried)
            break;
    }
    return first;
}

stn_offer stn_offer_event(stn_frame *frame, const stn_entry *entry, stn_race *race) {
    stn_selection selection;
    stn_selection_start(&selection, frame);
    bool taken = false;
    bool wanted_late = false;
    stance_event_id nearest = nearest_event(frame->store, entry);
    stn_rule_walk walk = stn_rule_walk_start(frame);
    for (const stn_rule *rule;
         !selection.closed && (rule = stn_rule_walk_next_hearer(&walk, nearest)) != NULL;) {
        const stn_state *source = walk.source;
        if (!rule_hears(frame->store, rule, source, entry, nearest) ||
            (taken && !stn_selection_is_open(&selection, frame, source)))
            continue;
        if (race ? rule->late : (entry->flags & STN_ENTRY_LATE) && !rule->late) {
            wanted_late |= rule->late;
            continue;
        }
        if (!taken && race_is_on(frame, race) && loses_race(frame, race, walk.position))
            return STN_OFFER_LOST;
        if (!rule_holds(frame, rule, source))
            continue;
        bool passes = passes_gates(frame, rule, source);
        if (passes || rule->buffer) {
            taken = true;
            stn_selection_choose(&selection, frame, passes ? rule : NULL, source);
        }
    }
    if (selection.count > 0)
        stn_selection_fire(&selection, frame);
    if (taken)
        return STN_OFFER_TAKEN;
    if (race_is_on(frame, race) &&
        loses_race(frame, race, first_rule_for_later_events(frame, race)))
        return STN_OFFER_LOST;
    return wanted_late ? STN_OFFER_LATE : STN_OFFER_PASSED;
}
