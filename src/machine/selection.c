#include "machine/selection.h"

#include "machine/change.h"
#include "machine/observe.h"
#include "machine/plan.h"
#include "machine/rules.h"

#include <string.h>

static bool has_regions(const stn_frame *frame) {
    return frame->store->chart->features & STN_HAS_REGIONS;
}

void stn_selection_start(stn_selection *selection, const stn_frame *frame) {
    selection->count = 0;
    selection->closed = false;
    if (has_regions(frame))
        memset(selection->claimed, 0, frame->store->width);
}

static uint32_t first_unclaimed(const stn_selection *selection, const stn_frame *frame,
                                const stn_state *source) {
    const stn_row *row = stn_frame_row(frame);
    uint32_t slot = source->slot;
    for (; slot < stn_end_slot(source); slot++) {
        const stn_state *state = frame->store->chart->states[row->slots[slot].state];
        if (state->id && !state->first_child && !(has_regions(frame) && selection->claimed[slot]))
            break;
    }
    return slot;
}

bool stn_selection_is_open(const stn_selection *selection, const stn_frame *frame,
                           const stn_state *source) {
    return !has_regions(frame) || first_unclaimed(selection, frame, source) < stn_end_slot(source);
}

void stn_selection_choose(stn_selection *selection, const stn_frame *frame, const stn_rule *rule,
                          const stn_state *source) {
    if (rule) {
        /* Kept in document order, which is the order of their actions. */
        stn_choice choice = {rule->id, source->id, first_unclaimed(selection, frame, source)};
        uint32_t at = selection->count++;
        for (; at > 0 && selection->choices[at - 1].first_slot > choice.first_slot; at--)
            selection->choices[at] = selection->choices[at - 1];
        selection->choices[at] = choice;
    }
    selection->closed = !has_regions(frame);
    if (!selection->closed)
        memset(selection->claimed + source->slot, true, source->width);
}

/* Whether a rule of a later region beats one of an earlier. */
static bool outranks(const stance_chart *chart, const stn_choice *later,
                     const stn_choice *earlier) {
    const stn_rule *a = chart->rules[later->rule - 1];
    const stn_rule *b = chart->rules[earlier->rule - 1];
    const stn_state *a_source = chart->states[later->source];
    const stn_state *b_source = chart->states[earlier->source];
    if (a->priority != b->priority)
        return a->priority > b->priority;
    if (a->any != b->any)
        return a->any;
    return a_source != b_source && (a->any ? stn_state_is_within(b_source, a_source)
                                           : stn_state_is_within(a_source, b_source));
}

static bool domains_overlap(const stn_state *a, const stn_state *b) {
    return a && b && (stn_state_is_within(a, b) || stn_state_is_within(b, a));
}

static void announce_choice(stn_frame *frame, const stn_choice *choice, stn_verdict verdict) {
    const stance_chart *chart = frame->store->chart;
    if (frame->store->observer_count > 0)
        stn_announce_verdict(frame, chart->rules[choice->rule - 1], chart->states[choice->source],
                             verdict);
}

static STN_NOINLINE void drop_conflicts(stn_selection *selection, stn_frame *frame) {
    const stance_chart *chart = frame->store->chart;
    const stn_state *domains[STANCE_MAX_ACTIVE];
    stn_plan plan;
    stn_plan_start(&plan, frame->store, frame->row, NULL);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < selection->count; i++) {
        stn_choice choice = selection->choices[i];
        const stn_rule *rule = chart->rules[choice.rule - 1];
        stn_request request = stn_rule_request(frame, rule, chart->states[choice.source]);
        const stn_state *domain =
            stn_rule_changes_state(rule) ? stn_plan_domain(&plan, &request) : NULL;
        bool beaten = false;
        for (uint32_t j = 0; j < kept; j++)
            beaten |= domains_overlap(domain, domains[j]) &&
                      !outranks(chart, &choice, &selection->choices[j]);
        if (beaten) {
            announce_choice(frame, &choice, STN_VERDICT_LOST);
            continue;
        }
        uint32_t survivors = 0;
        for (uint32_t j = 0; j < kept; j++) {
            if (domains_overlap(domain, domains[j])) {
                announce_choice(frame, &selection->choices[j], STN_VERDICT_LOST);
            } else {
                domains[survivors] = domains[j];
                selection->choices[survivors++] = selection->choices[j];
            }
        }
        domains[survivors] = domain;
        selection->choices[survivors] = choice;
        kept = survivors + 1;
    }
    selection->count = kept;
}

void stn_selection_fire(stn_selection *selection, stn_frame *frame) {
    if (selection->count > 1)
        drop_conflicts(selection, frame);
    for (uint32_t i = 0; i < selection->count; i++)
        announce_choice(frame, &selection->choices[i], STN_VERDICT_FIRED);
    stn_fire(frame, selection->choices, selection->count);
}
