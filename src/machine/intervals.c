/* Repeating intervals. Each is counted from the state's own time, so no remainder is ever lost. */
#include "machine/intervals.h"

#include "chart/rule_index.h"
#include "machine/evaluate.h"
#include "machine/observe.h"

#include <math.h>

enum { MOST_INTERVALS_IN_A_STEP = 1024 };

/* An overall timer for any child runs on from one child to the next. */
static bool outlasts_its_source(const stn_rule *rule) {
    return rule->overall && rule->any;
}

/* The seconds or updates that a deadline is measured against. */
static double deadline_clock(const stn_frame *frame, const stn_rule *rule,
                             const stn_state *source) {
    const stn_store *store = frame->store;
    const stn_state *timed = rule->overall ? source->parent : source;
    bool in_updates = stn_timer_counts_updates(rule);
    if (timed->depth > 0)
        return in_updates ? stn_store_updates(store, frame->row, timed->slot)
                          : stn_store_seconds(store, frame->row, timed->slot);
    const stn_entry *age = stn_entry_first(store, frame->row, STN_ENTRY_AGE);
    if (!age)
        return 0;
    return in_updates ? age->count : age->time;
}

static stn_entry *add_or_fail(stn_frame *frame, stn_entry entry) {
    stn_entry *added = stn_entry_add(frame->store, frame->row, &entry);
    if (!added)
        stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
    return added;
}

static stn_entry *start_deadline(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    if (rule->overall && source->depth == 1 && !stn_row_has(stn_frame_row(frame), STN_ENTRY_AGE))
        add_or_fail(frame, (stn_entry){.kind = STN_ENTRY_AGE});
    STN_EACH_ENTRY(entry, frame->store, frame->row, STN_ENTRY_INTERVAL) {
        if (entry->key == rule->id && outlasts_its_source(rule)) {
            entry->source = source->id;
            return entry;
        }
    }
    return add_or_fail(frame, (stn_entry){.kind = STN_ENTRY_INTERVAL,
                                          .key = rule->id,
                                          .source = source->id,
                                          .time = deadline_clock(frame, rule, source)});
}

static void start_counts(stn_frame *frame, const stn_state *state, const stn_link *link) {
    for (; link; link = stn_link_after_run(link)) {
        const stn_rule *rule = link->rule;
        if (stn_rule_keeps_deadline(rule))
            start_deadline(frame, rule, state);
        else if (rule->trigger == STN_TRIGGER_EVERY)
            add_or_fail(
                frame,
                (stn_entry){.kind = STN_ENTRY_INTERVAL, .key = rule->id, .source = state->id});
    }
}

void stn_start_intervals(stn_frame *frame, const stn_state *state) {
    if ((frame->store->chart->features & STN_HAS_AGE) &&
        !stn_row_has(stn_frame_row(frame), STN_ENTRY_AGE))
        add_or_fail(frame, (stn_entry){.kind = STN_ENTRY_AGE});
    if (state->parent->children_have_intervals)
        start_counts(frame, state, state->parent->any_rules.first);
    if (state->has_intervals)
        start_counts(frame, state, state->rules.first);
}

void stn_end_intervals(stn_frame *frame, const stn_state *state) {
    stn_store *store = frame->store;
    for (stn_entry *entry = stn_entry_first(store, frame->row, STN_ENTRY_INTERVAL); entry;) {
        const stn_rule *rule = store->chart->rules[entry->key - 1];
        stance_state_id owner = outlasts_its_source(rule) ? rule->sources[0] : entry->source;
        entry = owner == state->id ? stn_entry_remove(store, frame->row, entry)
                                   : stn_entry_next(store, entry);
    }
}

stn_entry *stn_find_intervals(const stn_store *store, uint32_t row, const stn_rule *rule,
                              const stn_state *source) {
    STN_EACH_ENTRY(entry, store, row, STN_ENTRY_INTERVAL)
        if (entry->key == rule->id && entry->source == source->id)
            return entry;
    return NULL;
}

uint32_t stn_take_intervals(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    stn_store *store = frame->store;
    double ended =
        rule->time.updates > 0
            ? floor((double)stn_store_updates(store, frame->row, source->slot) / rule->time.updates)
            : floor((stn_store_seconds(store, frame->row, source->slot) + STN_TIME_SLACK) /
                    rule->time.seconds);
    stn_entry *count = stn_find_intervals(store, frame->row, rule, source);
    if (!count) {
        /* The rule is newer than the visit, and does not make up for the time before it. */
        stn_entry late = {
            .kind = STN_ENTRY_INTERVAL, .key = rule->id, .source = source->id, .time = ended};
        if (!stn_entry_add(store, frame->row, &late))
            stn_frame_fail(frame, STANCE_OUT_OF_MEMORY);
        return 0;
    }
    double waiting = ended - count->time;
    count->time = ended;
    if (waiting > MOST_INTERVALS_IN_A_STEP)
        return MOST_INTERVALS_IN_A_STEP;
    return waiting > 0 ? (uint32_t)waiting : 0;
}

/* Never negative. A count of updates is rounded up. */
static double next_wait(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    if (!rule->timer)
        return rule->time.updates > 0 ? rule->time.updates : rule->time.seconds;
    double wait = stn_evaluate(frame, source, rule->timer, rule->timer->root, true);
    if (!(wait > 0))
        return 0;
    return rule->timer_in_updates ? ceil(wait) : wait;
}

static void set_first_deadline(stn_frame *frame, const stn_rule *rule, const stn_state *source,
                               stn_entry *entry) {
    double wait = next_wait(frame, rule, source), start = entry->time;
    entry->flags |= STN_ENTRY_TIMED;
    entry->time = wait;
    /* An overall interval keeps its block's beat, and does not make up for what came before. */
    if (rule->trigger == STN_TRIGGER_EVERY && start > 0 && wait > STN_TIME_SLACK)
        entry->time = (floor((start + STN_TIME_SLACK) / wait) + 1) * wait;
}

uint32_t stn_take_deadlines(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    stn_entry *entry = stn_find_intervals(frame->store, frame->row, rule, source);
    /* The rule may be newer than the visit. */
    if (!entry && (entry = start_deadline(frame, rule, source)) == NULL)
        return 0;
    if (!(entry->flags & STN_ENTRY_TIMED))
        set_first_deadline(frame, rule, source, entry);
    double now = deadline_clock(frame, rule, source);
    if (rule->trigger == STN_TRIGGER_AFTER)
        return !(entry->flags & STN_ENTRY_SPENT) && stn_time_reached(now, entry->time);
    uint32_t times = 0;
    while (stn_time_reached(now, entry->time)) {
        double wait = next_wait(frame, rule, source);
        /* With no wait it fires once an update, and what passes the limit is dropped. */
        if (++times == MOST_INTERVALS_IN_A_STEP || wait <= STN_TIME_SLACK) {
            entry->time = now + fmax(wait, 2 * STN_TIME_SLACK);
            break;
        }
        entry->time += wait;
    }
    return times;
}

void stn_spend_deadline(stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    stn_entry *entry = stn_find_intervals(frame->store, frame->row, rule, source);
    if (entry && rule->trigger == STN_TRIGGER_AFTER)
        entry->flags |= STN_ENTRY_SPENT;
}

double stn_deadline_left(const stn_frame *frame, const stn_rule *rule, const stn_state *source) {
    const stn_entry *entry = stn_find_intervals(frame->store, frame->row, rule, source);
    if (!entry || (entry->flags & STN_ENTRY_SPENT))
        return -1;
    return fmax(0, entry->time - deadline_clock(frame, rule, source));
}
