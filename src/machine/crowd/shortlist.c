#include "machine/crowd/shortlist.h"

#include "chart/rule_index.h"
#include "machine/crowd/wake.h"
#include "machine/rules.h"

enum { LONGEST_SHORTLIST = 12 };

static const stn_candidate needs_nothing = {.ranges = {{.span = UINT32_MAX}, {.span = UINT32_MAX}}};

typedef struct {
    const stn_store *store;
    const stn_state *innermost;
    stn_candidate *list;
    uint32_t count;
    bool is_closed; /* its last is always picked */
} shortlist_builder;

/* Takes the tests that a condition begins with. True if there is no more to it. */
static bool take_leading_tests(const stance_chart *chart, const stn_node *node,
                               stn_candidate *candidate, size_t *taken) {
    if (node->op == STN_OP_AND)
        return take_leading_tests(chart, node->first, candidate, taken) &&
               take_leading_tests(chart, node->first->next, candidate, taken);
    if (node->op != STN_OP_TEST || *taken == STN_COUNT(candidate->ranges) ||
        !stn_range_of_test(chart, node, &candidate->ranges[*taken]))
        return false;
    ++*taken;
    return true;
}

static stn_candidate candidate_for(const stn_store *store, const stn_rule *rule,
                                   const stn_state *source) {
    stn_candidate candidate = needs_nothing;
    candidate.slot = source->slot;
    if (rule->trigger == STN_TRIGGER_AFTER)
        candidate.age = stn_updates_for(rule->time, store->step);
    size_t taken = 0;
    bool is_all =
        !rule->when || take_leading_tests(store->chart, rule->when->root, &candidate, &taken);
    if (taken == 1)
        candidate.ranges[1] = candidate.ranges[0]; /* so that no other column is read */
    if (is_all && !rule->condition && rule->target_count > 0 && !rule->push && !rule->pop &&
        candidate.age < UINT32_MAX)
        candidate.request =
            stn_rule_request(&(stn_frame){.store = (stn_store *)store}, rule, source);
    return candidate;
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
        builder->is_closed = ++builder->count == LONGEST_SHORTLIST || stn_timer_counts_firing(rule);
        if (builder->list)
            builder->list[builder->count - 1] =
                builder->is_closed ? needs_nothing : candidate_for(builder->store, rule, source);
    }
}

static void shortlist_any_rules(shortlist_builder *builder, const stn_state *state) {
    if (state->depth == 0)
        return;
    shortlist_any_rules(builder, state->parent);
    shortlist_rules(builder, state->parent->any_rules.first, state);
}

uint32_t stn_shortlist_make(const stn_store *store, const stn_state *state, stn_candidate *list) {
    shortlist_builder builder = {store, state, list, 0, false};
    shortlist_any_rules(&builder, state);
    for (; state->depth > 0; state = state->parent)
        shortlist_rules(&builder, state->rules.first, state);
    return builder.count;
}
