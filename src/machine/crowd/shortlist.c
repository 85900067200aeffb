#include "machine/crowd/shortlist.h"

#include "chart/rule_index.h"
#include "machine/crowd/wake.h"
#include "machine/rules.h"

#include <string.h>

enum { LONGEST_SHORTLIST = 12, MOST_RANGES_OF_A_RULE = 2 };
/* Lists are padded to one length, up to these, so that the processor can predict their ends. */
enum { MOST_PADDED_RANGES = 8, MOST_PADDED_AGES = 2 };

typedef struct {
    const stn_store *store;
    const stn_state *innermost;
    stn_request requests[LONGEST_SHORTLIST];
    stn_need ranges[LONGEST_SHORTLIST * MOST_RANGES_OF_A_RULE], ages[LONGEST_SHORTLIST];
    uint32_t count, range_count, age_count;
    bool is_closed; /* its last is always picked */
} shortlist_builder;

/* Takes the tests that a condition begins with, up to `room`. True if there is no more to it. */
static bool take_leading_tests(shortlist_builder *builder, const stn_node *node, uint32_t room) {
    if (node->op == STN_OP_AND)
        return take_leading_tests(builder, node->first, room) &&
               take_leading_tests(builder, node->first->next, room);
    stn_need need = {.candidate = 1U << builder->count};
    if (node->op != STN_OP_TEST || builder->range_count == room ||
        !stn_range_of_test(builder->store->chart, node, &need.range))
        return false;
    builder->ranges[builder->range_count++] = need;
    return true;
}

static void take_needs(shortlist_builder *builder, const stn_rule *rule, const stn_state *source) {
    const stn_store *store = builder->store;
    uint32_t age = 0;
    if (rule->trigger == STN_TRIGGER_AFTER) {
        age = stn_updates_for(rule->time, store->step);
        builder->ages[builder->age_count++] =
            (stn_need){{.variable = source->slot, .low = age}, 1U << builder->count};
    }
    bool is_all = !rule->when || take_leading_tests(builder, rule->when->root,
                                                    builder->range_count + MOST_RANGES_OF_A_RULE);
    if (is_all && !rule->condition && rule->target_count > 0 && !rule->push && !rule->pop &&
        age < UINT32_MAX)
        builder->requests[builder->count] =
            stn_rule_request(&(stn_frame){.store = (stn_store *)store}, rule, source);
}

static bool has_nowhere_to_go(const shortlist_builder *builder, const stn_rule *rule) {
    bool arrived = !rule->reenter && rule->target_count > 0;
    for (uint32_t i = 0; arrived && i < rule->target_count; i++)
        arrived = stn_state_is_within(builder->innermost,
                                      builder->store->chart->states[rule->targets[i]]);
    return arrived;
}

static void shortlist_rules(shortlist_builder *builder, const stn_link *link,
                            const stn_state *source) {
    for (; link && !builder->is_closed; link = stn_link_after_run(link)) {
        const stn_rule *rule = link->rule;
        /* A timer that counts its firings does so even when it cannot fire. */
        if (rule->trigger == STN_TRIGGER_EVENT || rule->late ||
            (!stn_timer_counts_firing(rule) &&
             (stn_rule_is_off(rule, source) || has_nowhere_to_go(builder, rule))))
            continue;
        builder->is_closed =
            builder->count + 1 == LONGEST_SHORTLIST || stn_timer_counts_firing(rule);
        if (!builder->is_closed)
            take_needs(builder, rule, source);
        builder->count++;
    }
}

static void shortlist_any_rules(shortlist_builder *builder, const stn_state *state) {
    if (state->depth == 0)
        return;
    shortlist_any_rules(builder, state->parent);
    shortlist_rules(builder, state->parent->any_rules.first, state);
}

static void draft_shortlist(shortlist_builder *builder, const stn_store *store,
                            const stn_state *state) {
    *builder = (shortlist_builder){.store = store, .innermost = state};
    shortlist_any_rules(builder, state);
    for (; state->depth > 0; state = state->parent)
        shortlist_rules(builder, state->rules.first, state);
}

static uint32_t padded_length(uint32_t length, uint32_t longest, uint32_t most_padded) {
    uint32_t usual = longest < most_padded ? longest : most_padded;
    return length > usual ? length : usual;
}

/* Padding repeats the first need, so that no other column is read. */
static void write_needs(stn_need *to, uint32_t length, const stn_need *needs, uint32_t count) {
    for (uint32_t i = 0; i < length; i++)
        to[i] = needs[i < count ? i : 0];
}

size_t stn_shortlists_make(const stn_store *store, stn_shortlist *lists) {
    const stance_chart *chart = store->chart;
    shortlist_builder draft;
    uint32_t most_ranges = 0, most_ages = 0;
    for (uint32_t id = 0; id <= chart->state_count; id++) {
        draft_shortlist(&draft, store, chart->states[id]);
        most_ranges = draft.range_count > most_ranges ? draft.range_count : most_ranges;
        most_ages = draft.age_count > most_ages ? draft.age_count : most_ages;
    }
    size_t size = ((size_t)chart->state_count + 1) * sizeof *lists;
    for (uint32_t id = 0; id <= chart->state_count; id++) {
        draft_shortlist(&draft, store, chart->states[id]);
        uint32_t ranges = padded_length(draft.range_count, most_ranges, MOST_PADDED_RANGES);
        uint32_t ages = padded_length(draft.age_count, most_ages, MOST_PADDED_AGES);
        if (lists) {
            stn_request *requests = (void *)((char *)lists + size);
            stn_need *needs = (void *)(requests + draft.count);
            memcpy(requests, draft.requests, draft.count * sizeof *requests);
            write_needs(needs, ranges, draft.ranges, draft.range_count);
            write_needs(needs + ranges, ages, draft.ages, draft.age_count);
            lists[id] = (stn_shortlist){requests, needs, ranges, ages, (1U << draft.count) - 1};
        }
        size += draft.count * sizeof(stn_request) + (ranges + ages) * sizeof(stn_need);
        size = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    }
    return size;
}
