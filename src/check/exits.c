#include "check/exits.h"

#include "chart/lookup.h"

static void merge_way(uint32_t *ways, uint32_t way) {
    if (way != 0)
        *ways = *ways == 0 || *ways == way ? way : STN_MANY_WAYS;
}

/* `source` and all inside it can go to `target`, or with none to anywhere. With
 * `from_outside`, `source` is left even for a target inside it. */
static void add_way(stn_checker *checker, const stn_state *source, const stn_state *target,
                    bool forced, bool from_outside) {
    checker->game_driven = false;
    for (int kind = 0; kind <= (int)forced; kind++) {
        merge_way(&checker->states[source->id].ways[kind], target ? target->id : STN_MANY_WAYS);
        /* Leaving a parallel state, or crossing between its regions, leaves all of them. */
        for (const stn_state *outer = source; outer; outer = outer->parent) {
            bool stays = !outer->parallel && (outer != source || !from_outside);
            if (stays && target && stn_state_is_within(target->parent, outer))
                break;
            if (outer->parallel)
                checker->states[outer->id].ways[kind] = STN_MANY_WAYS;
        }
    }
}

static void add_rule_way(stn_checker *checker, const stn_rule *rule, const stn_state *target,
                         bool forced) {
    for (uint32_t i = 0; i < rule->source_count; i++)
        add_way(checker, checker->chart->states[rule->sources[i]], target, forced,
                rule->reenter && !rule->internal && !rule->any);
}

/* The states that a cooldown may be for. An any-state rule's is taken to be for every state. */
static uint32_t cooled_count(const stance_chart *chart, stn_statement_owner owner) {
    if (!owner.rule)
        return 1;
    return owner.rule->any ? chart->state_count : owner.rule->source_count;
}

static stance_state_id cooled_state(stn_statement_owner owner, uint32_t index) {
    if (!owner.rule)
        return owner.state->id;
    return owner.rule->any ? index + 1 : owner.rule->sources[index];
}

typedef struct {
    stn_checker *checker;
    const stn_rule *shared_rule; /* the latest with several sources to have been given a way out */
} way_survey;

static void survey_statement(void *data, const stn_statement *statement,
                             stn_statement_owner owner) {
    way_survey *survey = data;
    stn_checker *checker = survey->checker;
    bool hidden = stn_check_statement_hides_code(checker, statement);
    bool ends = stn_statement_has(statement, STN_STATEMENT_ENDS_MACHINE);
    bool shared = owner.rule && owner.rule->source_count > 1;
    checker->has_hidden_code |= hidden;
    for (uint32_t i = 0;
         statement->kind == STANCE_DO_COOLDOWN && i < cooled_count(checker->chart, owner); i++)
        checker->states[cooled_state(owner, i)].guarded_within = true;
    if (statement->kind == STANCE_DO_LOCK)
        checker->states[shared ? 0 : owner.state->id].gated_within = true;
    if (!hidden && !ends && !stn_statement_has(statement, STN_STATEMENT_REQUESTS))
        return;
    if (shared && survey->shared_rule != owner.rule)
        add_rule_way(checker, survey->shared_rule = owner.rule, NULL, true);
    bool named = !hidden && !ends && statement->id;
    add_way(checker, owner.state, named ? checker->chart->states[statement->id] : NULL,
            hidden || ends || statement->force, false);
}

static void survey_rule(stn_checker *checker, const stn_rule *rule) {
    bool hidden = stn_check_rule_hides_code(checker, rule);
    checker->has_hidden_code |= hidden;
    if (hidden || rule->pop)
        add_rule_way(checker, rule, NULL, hidden || rule->force);
    for (uint32_t i = 0; i < rule->target_count; i++)
        add_rule_way(checker, rule, checker->chart->states[rule->targets[i]], rule->force);
}

static void survey_state(stn_checker *checker, const stn_state *state) {
    stn_state_survey *survey = &checker->states[state->id];
    bool hidden = stn_check_state_hides_code(checker, state);
    checker->has_hidden_code |= hidden;
    if (hidden)
        add_way(checker, state, NULL, true, false);
    if (state->has_key)
        add_way(checker, stn_chart_root(checker->chart), state, true, false);
    survey->guarded_within |= state->guards[STANCE_GATE_ENTER] != NULL;
    survey->gated_within |= state->guards[STANCE_GATE_EXIT] != NULL;
    for (const stn_guard *guard = state->guards[STANCE_GATE_EXIT]; guard; guard = guard->next)
        checker->has_guard_callbacks |= guard->function != NULL;
}

void stn_check_ways_out(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    stn_state_survey *states = checker->states;
    checker->game_driven = chart->state_count > 0 && chart->states[1]->place.line == 0;
    stn_visit_chart_statements(chart, survey_statement, &(way_survey){checker, NULL});
    for (uint32_t i = 0; i < chart->rule_count; i++)
        survey_rule(checker, chart->rules[i]);
    for (const char *const *name = checker->desc.entries; name && *name; name++)
        add_way(checker, stn_chart_root(chart), stn_chart_lookup(chart, *name), true, false);

    /* A lock that a rule takes is on whichever state it runs for. */
    bool any_may_lock = states[0].gated_within;
    /* A parent always has a lower number than its children. */
    for (uint32_t id = 1; id <= chart->state_count; id++) {
        const stn_state *parent = chart->states[id]->parent;
        states[id].gated_within |=
            any_may_lock || (parent->any_rules.first && states[parent->id].gated_within);
        survey_state(checker, chart->states[id]);
    }
    checker->game_driven |= checker->desc.driven;
    checker->has_hidden_code |= checker->desc.driven;
    for (uint32_t id = 1; id <= chart->state_count; id++)
        for (int kind = 0; kind < 2; kind++)
            merge_way(&states[id].ways[kind], states[chart->states[id]->parent->id].ways[kind]);
    for (uint32_t id = chart->state_count; id > 0; id--) {
        stn_state_survey *parent = &states[chart->states[id]->parent->id];
        parent->guarded_within |= states[id].guarded_within;
        parent->gated_within |= states[id].gated_within;
    }
}

/* A state with no alternative, in the chart or in its region, is there to stay by design. */
static bool should_be_left(const stn_state *state) {
    bool has_alternative = false;
    bool in_region = false;
    for (; state->parent; state = state->parent) {
        if (state->final)
            return false;
        in_region |= state->parent->parallel;
        has_alternative |= !in_region && state->parent->first_child->next_sibling;
    }
    return has_alternative;
}

void stn_check_dead_ends(stn_checker *checker) {
    for (uint32_t id = 1; id <= checker->chart->state_count && !checker->game_driven; id++) {
        const stn_state *state = checker->chart->states[id];
        uint32_t ways = checker->states[id].ways[0];
        if (state->first_child || state->history || !checker->states[id].reached ||
            (ways != 0 && ways != id) || !should_be_left(state))
            continue;
        stn_set_error("\"%s\" is a dead end: nothing leads out of it", state->path);
        stn_check_report(checker,
                         (stance_finding){STANCE_FINDING_DEAD_END, state->place, id,
                                          .advice = "add a rule that leaves it, or mark it final"});
    }
}
