#include "check/hidden_rules.h"

#include "chart/states.h"
#include "check/logic.h"

#include <stance/inspect.h>
#include <string.h>

/* These keep the time linear: how many earlier rules are tried, and how much of each is read. */
enum { MOST_RIVALS = 16, LONGEST_RIVAL_CONDITION = 512, MOST_SOURCES_COMPARED = 64 };

/* The rules of one list that wait for one event, or for none, latest first. */
typedef struct rival_link {
    const stn_rule *rule;
    const struct rival_link *next;
} rival_link;

typedef struct {
    stn_checker *checker;
    stn_names triggers; /* to a number in `chains`; the scope is the list */
    const rival_link **chains;
    uint32_t chain_count, chain_capacity;
    uint32_t *times_hidden; /* by rule: in how many of its sources */
} rival_index;

/* A rule as it is tried for one state. For an any-state rule, that is the parent. */
typedef struct {
    const stn_rule *rule;
    const stn_state *source;
} hiding_trial;

/* No event is named so. Plain "done" is narrower than "done.*", and must not stand for it. */
#define OWN_DONE_KEY "\xff"

/* The length of the prefix that a pattern stands for: "hit" of "hit.*", and nothing of "*". */
static size_t pattern_stem(const char *pattern) {
    size_t size = strlen(pattern);
    if (pattern[size - 1] == '*' && (size == 1 || pattern[size - 2] == '.'))
        size--;
    return size > 1 && pattern[size - 1] == '.' ? size - 1 : size;
}

/* The depth of the outermost state that firing leaves. */
static uint32_t depth_left(const stance_chart *chart, const stn_rule *rule,
                           const stn_state *source) {
    const stn_state *domain =
        rule->any || !rule->reenter || rule->internal ? source : source->parent;
    for (uint32_t i = 0; i < rule->target_count; i++)
        domain = stn_common_state(domain, chart->states[rule->targets[i]]->parent);
    while (domain->parallel)
        domain = domain->parent;
    return domain->depth + 1U;
}

static const stn_state *ancestor_at(const stn_state *state, uint32_t depth) {
    while (state->depth > depth)
        state = state->parent;
    return state;
}

static bool is_never_passed_over(const stance_chart *chart, const stn_rule *rival,
                                 hiding_trial trial) {
    if (rival->reenter || rival->target_count == 0)
        return true;
    const stn_state *target = chart->states[rival->targets[0]];
    /* Then the later rule is passed over at the same times. */
    bool alike = !trial.rule->reenter && rival->target_count == 1 &&
                 trial.rule->target_count == 1 && trial.rule->targets[0] == target->id;
    return alike || stn_states_exclude(trial.source, target);
}

/* Whether any gate that stops the rival stops the later rule too. */
static bool is_never_blocked_alone(const stn_checker *checker, const stn_rule *rival,
                                   hiding_trial trial) {
    const stance_chart *chart = checker->chart;
    const stn_rule *rule = trial.rule;
    if (rival->target_count == 0 || (rival->buffer && rival->trigger == STN_TRIGGER_EVENT))
        return true;
    const stn_state *scope = rival->any && !rule->any ? trial.source->parent : trial.source;
    uint32_t depth = depth_left(chart, rival, scope);
    for (uint32_t i = 0; i < rival->target_count; i++) {
        const stn_state *target = chart->states[rival->targets[i]];
        if (checker->states[ancestor_at(target, depth)->id].guarded_within)
            return false;
    }
    if (rival->force)
        return true;
    if (rule->force)
        return false;
    if (!checker->states[ancestor_at(trial.source, depth)->id].gated_within &&
        !checker->has_hidden_code)
        return true;
    return !checker->has_guard_callbacks && rule->target_count > 0 &&
           depth_left(chart, rule, trial.source) <= depth;
}

static bool trigger_covers(const stn_rule *rival, const stn_rule *rule) {
    if (rival->late != rule->late || (rule->immediate && !rival->immediate))
        return false;
    if (rival->trigger != STN_TRIGGER_AFTER)
        return true;
    if (stn_rule_keeps_deadline(rival) || stn_rule_keeps_deadline(rule))
        return false;
    stn_duration first = rival->time;
    stn_duration then = rule->time;
    return stn_duration_is_set(then) &&
           (then.seconds == 0 || (first.seconds > 0 && first.seconds <= then.seconds)) &&
           (then.updates == 0 || (first.updates > 0 && first.updates <= then.updates));
}

static bool condition_covers(const stance_chart *chart, const stn_rule *rival, hiding_trial trial) {
    if (!rival->when)
        return true;
    stn_knowledge knowledge = {.chart = chart};
    stn_know_trigger(&knowledge, trial.rule, trial.source);
    const stn_node *own = trial.rule->when ? trial.rule->when->root : NULL;
    stn_knowledge before = knowledge;
    /* One that cannot hold at all has been reported as that. */
    if (own && !stn_know(&knowledge, own, true))
        return false;
    return !stn_know(&knowledge, rival->when->root, false) ||
           (own && !(stn_know(&before, rival->when->root, false) && stn_know(&before, own, true)));
}

static const stn_rule *find_in_chain(const rival_index *index, uint32_t list, const char *key,
                                     size_t size, hiding_trial trial) {
    const stance_chart *chart = index->checker->chart;
    uint32_t chain = stn_names_find(&index->triggers, list, key, size);
    const rival_link *link = chain && index->chains ? index->chains[chain - 1] : NULL;
    for (int tried = 0; link && tried < MOST_RIVALS; link = link->next, tried++) {
        const stn_rule *rival = link->rule;
        if (rival->priority >= trial.rule->priority && trigger_covers(rival, trial.rule) &&
            is_never_passed_over(chart, rival, trial) &&
            is_never_blocked_alone(index->checker, rival, trial) &&
            condition_covers(chart, rival, trial))
            return rival;
    }
    return NULL;
}

/* Each state has four scopes: its own rules and its any-state rules, with an event and without. */
static uint32_t list_scope(const stn_state *state, bool any, bool has_event) {
    return state->id * 4 + 2U * any + has_event;
}

static const stn_rule *find_in_list(const rival_index *index, const stn_state *state, bool any,
                                    const char *pattern, hiding_trial trial) {
    uint32_t list = list_scope(state, any, pattern != NULL);
    const stn_rule *found = find_in_chain(index, list, "", 0, trial);
    if (!found && pattern && strcmp(pattern, "done") == 0)
        found = find_in_chain(index, list, OWN_DONE_KEY, 1, trial);
    size_t stem = pattern ? pattern_stem(pattern) : 0;
    for (size_t size = 1; !found && size <= stem; size++)
        if (size == stem || pattern[size] == '.')
            found = find_in_chain(index, list, pattern, size, trial);
    return found;
}

/* One of the rules that between them take every event of this one. */
static const stn_rule *find_rival(const rival_index *index, hiding_trial trial) {
    const stn_rule *rule = trial.rule;
    const stn_rule *found = NULL;
    for (uint32_t i = 0; i == 0 || (found && i < rule->event_count); i++) {
        const char *pattern = rule->event_count > 0 ? rule->events[i] : NULL;
        found = find_in_list(index, trial.source, rule->any, pattern, trial);
        if (!found && !rule->any && !trial.source->final)
            found = find_in_list(index, trial.source->parent, true, pattern, trial);
    }
    return found;
}

static void add_rival(rival_index *index, uint32_t list, const char *key, size_t size,
                      const stn_rule *rule) {
    stn_checker *checker = index->checker;
    const stance_allocator *allocator = &checker->chart->allocator;
    rival_link *link = stn_check_allocate(checker, 1, sizeof *link);
    uint32_t chain = stn_names_find(&index->triggers, list, key, size);
    if (!chain) {
        const char *copy = stn_arena_copy(&checker->arena, allocator, key, size);
        chain = index->chain_count + 1;
        checker->out_of_memory |= !copy ||
                                  !stn_reserve(allocator, &index->chains, &index->chain_capacity,
                                               chain, sizeof(rival_link *)) ||
                                  !stn_names_add(&index->triggers, allocator, list, copy, chain);
        index->chain_count = chain;
    }
    if (!link || !index->chains || checker->out_of_memory)
        return;
    *link = (rival_link){rule, index->chains[chain - 1]};
    index->chains[chain - 1] = link;
}

static bool can_hide_others(const stn_rule *rule) {
    bool ends_search = rule->trigger == STN_TRIGGER_EVENT ||
                       (rule->target_count > 0 && rule->trigger != STN_TRIGGER_EVERY);
    return ends_search && !rule->disabled && !rule->condition && !rule->push && !rule->pop &&
           (!rule->when || strlen(rule->when->text) <= LONGEST_RIVAL_CONDITION);
}

static void index_rival(rival_index *index, hiding_trial trial) {
    const stn_rule *rule = trial.rule;
    uint32_t list = list_scope(trial.source, rule->any, rule->event_count > 0);
    if (rule->event_count == 0)
        add_rival(index, list, "", 0, rule);
    for (uint32_t i = 0; i < rule->event_count && !index->checker->out_of_memory; i++) {
        const char *key = strcmp(rule->events[i], "done") == 0 ? OWN_DONE_KEY : rule->events[i];
        add_rival(index, list, key, pattern_stem(key), rule);
    }
}

static void report_hidden(stn_checker *checker, const stn_rule *rule, const stn_rule *rival) {
    stn_check_name_rule(checker, rule);
    stn_append_error(" never fires: ");
    stn_check_append_rule(checker, rival);
    stance_location at = stance_chart_locate(checker->chart, rival->place);
    if (at.place.line > 0)
        stn_append_error(" on line %d", at.place.line);
    if (at.place.line > 0 && at.file != stance_chart_locate(checker->chart, rule->place).file)
        stn_append_error(" of %s", at.file);
    stn_append_error(" always comes first");
    stn_check_report(checker, (stance_finding){STANCE_FINDING_HIDDEN_RULE, rule->place,
                                               rule->sources[0], rule->id,
                                               .advice = "give it a higher priority, narrow the "
                                                         "earlier rule's condition, or remove it"});
}

static void check_rule_list(rival_index *index, const stn_state *state, const stn_rule_list *list) {
    for (const stn_link *link = list->first; link && !index->checker->out_of_memory;
         link = link->next) {
        hiding_trial trial = {link->rule, state};
        if (trial.rule->source_count > MOST_SOURCES_COMPARED)
            continue;
        const stn_rule *rival = find_rival(index, trial);
        if (!rival && can_hide_others(trial.rule))
            index_rival(index, trial);
        if (rival && rival != trial.rule &&
            ++index->times_hidden[trial.rule->id] == trial.rule->source_count)
            report_hidden(index->checker, trial.rule, rival);
    }
}

void stn_check_hidden_rules(stn_checker *checker) {
    const stance_chart *chart = checker->chart;
    rival_index index = {.checker = checker};
    index.times_hidden =
        stn_check_allocate(checker, (size_t)chart->rule_count + 1, sizeof *index.times_hidden);
    for (uint32_t id = 0; index.times_hidden && id <= chart->state_count; id++) {
        const stn_state *state = chart->states[id];
        check_rule_list(&index, state, &state->any_rules);
        check_rule_list(&index, state, &state->rules);
    }
    stn_names_release(&index.triggers, &chart->allocator);
    stn_release(&chart->allocator, (void *)index.chains);
}
