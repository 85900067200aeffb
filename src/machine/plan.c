#include "machine/plan.h"

#include "chart/states.h"
#include "machine/history.h"

#include <string.h>

void stn_plan_start(stn_plan *plan, const stn_store *store, uint32_t row, const stn_plan *earlier) {
    const stn_row *record = stn_store_row(store, row);
    plan->store = store;
    plan->row = row;
    for (uint32_t slot = 0; slot < store->width; slot++) {
        plan->before[slot] = earlier ? earlier->after[slot] : record->slots[slot].state;
        plan->after[slot] = plan->before[slot];
        plan->flags[slot] = 0;
    }
}

void stn_plan_copy(stn_plan *plan, const stn_plan *from) {
    size_t width = from->store->width;
    plan->store = from->store;
    plan->row = from->row;
    memcpy(plan->before, from->before, width * sizeof *plan->before);
    memcpy(plan->after, from->after, width * sizeof *plan->after);
    memcpy(plan->flags, from->flags, width);
}

static bool plan_keeps(const stn_plan *plan, const stn_state *state) {
    return plan->before[state->slot] == state->id && !(plan->flags[state->slot] & STN_PLAN_LEAVES);
}

/* `spare` has room for a pop's targets. */
static uint32_t request_targets(const stn_plan *plan, const stn_request *request,
                                stance_state_id *spare, const stance_state_id **targets) {
    if (request->kind == STN_REQUEST_POP) {
        *targets = spare;
        return stn_stack_top(plan->store, plan->row, spare);
    }
    if (request->kind == STN_REQUEST_STOP || request->cause == STANCE_CAUSE_START)
        return 0;
    *targets = request->rule ? request->rule->targets : &request->target->id;
    return request->rule ? request->rule->target_count : 1;
}

static const stn_state *domain_of_targets(const stn_plan *plan, const stn_request *request,
                                          const stance_state_id *targets, uint32_t count) {
    stn_state *const *states = plan->store->chart->states;
    if (count == 0)
        return states[0];
    const stn_state *domain = states[targets[0]]->parent;
    for (uint32_t i = 1; i < count; i++)
        domain = stn_common_state(domain, states[targets[i]]->parent);

    const stn_rule *rule = request->rule;
    if (rule && request->kind != STN_REQUEST_POP) {
        const stn_state *source = request->source;
        bool from_source = !rule->any && rule->reenter;
        if (!stn_state_is_within(domain, rule->any ? source->parent : source) ||
            (from_source && !rule->internal))
            domain = stn_common_state(domain, source->parent);
        else if (from_source)
            domain = source;
    }
    while (domain->depth > 0 && (domain->parallel || !plan_keeps(plan, domain)))
        domain = domain->parent;
    return domain;
}

const stn_state *stn_plan_domain(const stn_plan *plan, const stn_request *request) {
    stance_state_id spare[STANCE_MAX_ACTIVE];
    const stance_state_id *targets = NULL;
    uint32_t count = request_targets(plan, request, spare, &targets);
    return domain_of_targets(plan, request, targets, count);
}

bool stn_plan_mark(stn_plan *plan, const stn_state *state) {
    const stn_state *top = state;
    for (; top->depth > 0 && plan->after[top->slot] != top->id; top = top->parent)
        if (plan->after[top->slot] != 0)
            return false;
    for (; state != top; state = state->parent) {
        plan->after[state->slot] = state->id;
        plan->flags[state->slot] |= STN_PLAN_ENTERS;
        plan->empty_history[state->slot] = 0;
    }
    return true;
}

static bool mark_remembered(stn_plan *plan, const stn_state *owner, stance_state_id id, bool deep) {
    const stn_state *state = plan->store->chart->states[id];
    return id != 0 && (deep || state->parent == owner) && stn_plan_mark(plan, state);
}

/* False if nothing is recorded. What this very change is about to record counts. */
static bool restore_history(stn_plan *plan, const stn_state *owner, bool deep) {
    bool restored = false;
    if (plan->before[owner->slot] == owner->id && (plan->flags[owner->slot] & STN_PLAN_LEAVES)) {
        for (uint32_t slot = stn_inner_slot(owner); slot < stn_end_slot(owner); slot++)
            restored |= mark_remembered(plan, owner, plan->before[slot], deep);
        return restored;
    }
    STN_EACH_ENTRY(entry, plan->store, plan->row, STN_ENTRY_HISTORY)
        if (entry->source == owner->id)
            restored |= mark_remembered(plan, owner, entry->state, deep);
    return restored;
}

static void mark_targets(stn_plan *plan, const stance_state_id *targets, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const stn_state *target = plan->store->chart->states[targets[i]];
        const stn_state *owner = target->parent;
        if (!stn_plan_mark(plan, target->history ? owner : target) || !target->history)
            continue;
        const stn_rule *fallback = target->default_rule;
        if (restore_history(plan, owner, target->history == STANCE_HISTORY_DEEP) || !fallback)
            continue;
        plan->empty_history[owner->slot] = target->id;
        mark_targets(plan, fallback->targets, fallback->target_count);
    }
}

static void choose_children(stn_plan *plan, const stn_state *state) {
    const stance_state_id *child = &plan->after[stn_inner_slot(state)];
    if (state->remember && (state->parallel || !*child))
        restore_history(plan, state, state->remember == STANCE_HISTORY_DEEP);
    if (state->default_rule && !*child) {
        if (state->depth > 0)
            plan->flags[state->slot] |= STN_PLAN_DEFAULT;
        mark_targets(plan, state->default_rule->targets, state->default_rule->target_count);
    }
    if (!state->parallel && !*child)
        stn_plan_mark(plan, state->initial);
    for (const stn_state *region = state->parallel ? state->first_child : NULL; region;
         region = region->next_sibling)
        stn_plan_mark(plan, region);
}

void stn_plan_fill(stn_plan *plan, const stn_state *domain) {
    if (domain->first_child)
        choose_children(plan, domain);
    /* Slots are in document order, so this meets each state before its children. */
    for (uint32_t slot = stn_inner_slot(domain); slot < stn_end_slot(domain); slot++) {
        const stn_state *state = plan->store->chart->states[plan->after[slot]];
        if (state->depth > 0 && state->first_child)
            choose_children(plan, state);
    }
}

const stn_state *stn_plan_add(stn_plan *plan, const stn_request *request, uint8_t reason) {
    stance_state_id spare[STANCE_MAX_ACTIVE];
    const stance_state_id *targets = NULL;
    uint32_t count = request_targets(plan, request, spare, &targets);
    const stn_state *domain = domain_of_targets(plan, request, targets, count);
    for (uint32_t slot = stn_inner_slot(domain); slot < stn_end_slot(domain); slot++) {
        plan->flags[slot] = (uint8_t)((plan->flags[slot] & STN_PLAN_RECORDED) |
                                      (plan->before[slot] ? STN_PLAN_LEAVES : 0));
        plan->after[slot] = 0;
        plan->reason[slot] = reason;
    }
    if (request->kind != STN_REQUEST_STOP) {
        mark_targets(plan, targets, count);
        stn_plan_fill(plan, domain);
    }
    return domain;
}
