#include "check/loops.h"

#include "check/logic.h"

/* These keep the time linear. */
enum { MOST_RULES_AHEAD = 64, MOST_STATEMENTS_READ = 64, MOST_STATES_NAMED = 8 };

/* What some statements do, up to the change that ends them. */
typedef struct {
    bool unsure, sets;
    uint32_t read, raised_count;
    const char *raised;
    const stn_statement *change;
    const stn_expression *when; /* of the IF around the change */
} move_effects;

/* Numbered by state, and from there on by rule. */
typedef struct {
    uint32_t next, walk;
    const stn_state *arrives; /* the innermost state once it is made */
    const stn_expression *next_when;
    bool sets, leaves_event, next_takes_event;
} loop_move;

static void read_effects(const stn_checker *checker, const stn_statement *statement,
                         move_effects *effects) {
    for (; statement && !effects->unsure && !effects->change; statement = statement->next) {
        stance_statement_kind kind = statement->kind;
        effects->unsure = ++effects->read > MOST_STATEMENTS_READ ||
                          stn_check_statement_hides_code(checker, statement);
        if (kind == STANCE_DO_CHANGE) {
            effects->change = statement;
        } else if (kind == STANCE_DO_IF && statement->then &&
                   statement->then->kind == STANCE_DO_CHANGE) {
            effects->change = statement->then;
            effects->when = statement->value;
        } else if (kind == STANCE_DO_SEND && !statement->value) {
            effects->raised = effects->raised_count++ == 0 ? statement->name : effects->raised;
        } else if (kind == STANCE_DO_SET) {
            effects->sets = true;
        } else {
            effects->unsure |= !stn_statement_has(statement, STN_STATEMENT_IS_INERT);
        }
    }
}

/* Whether passing through the state and its parents, either way, cannot alter what follows. */
static bool is_plain_to_pass(const stn_checker *checker, const stn_state *leaf, bool *sets) {
    for (const stn_state *state = leaf; state->id; state = state->parent) {
        move_effects effects = {0};
        read_effects(checker, state->statements[STANCE_ON_EXIT], &effects);
        if (state != leaf)
            read_effects(checker, state->statements[STANCE_ON_ENTER], &effects);
        *sets |= effects.sets;
        if (effects.unsure || effects.change || effects.raised || state->parallel ||
            state->guards[0] || state->guards[1] || stn_check_state_hides_code(checker, state))
            return false;
    }
    return !leaf->final;
}

/* NULL when that depends on the past. */
static const stn_state *innermost_entered(const stance_chart *chart, const stn_state *state) {
    while (state && state->first_child) {
        const stn_rule *rule = state->default_rule;
        if (state->remember || (rule && rule->statements))
            return NULL;
        state = rule ? chart->states[rule->targets[0]] : state->initial;
    }
    return state && !state->history ? state : NULL;
}

static bool rule_answers(const stance_chart *chart, const stn_rule *rule, const stn_state *leaf,
                         const char *event) {
    bool passed_over = !rule->reenter && rule->target_count == 1 &&
                       stn_state_is_within(leaf, chart->states[rule->targets[0]]);
    bool answers = !event && rule->immediate;
    for (uint32_t i = 0; event && i < rule->event_count && i < MOST_RULES_AHEAD; i++)
        answers |= stn_event_matches(rule->events[i], event);
    return !rule->disabled && !passed_over && (answers || rule->event_count > MOST_RULES_AHEAD);
}

/* The first rule that is tried for the event, or with none the first immediate one. */
static const stn_rule *first_answer(const stance_chart *chart, const stn_state *leaf,
                                    const char *event, bool *unsure) {
    const stn_rule *best = NULL;
    int read = 0;
    for (int any = 0; any < 2; any++) {
        for (const stn_state *state = leaf; state->id; state = state->parent) {
            const stn_link *link = any ? state->parent->any_rules.first : state->rules.first;
            while (link && ++read <= MOST_RULES_AHEAD &&
                   !rule_answers(chart, link->rule, leaf, event))
                link = link->next;
            *unsure |= read > MOST_RULES_AHEAD || state->final;
            if (*unsure)
                return NULL;
            /* On a tie the later list wins among any-state rules, and the earlier among own. */
            if (link && (!best || link->rule->priority > best->priority ||
                         (any && link->rule->priority == best->priority)))
                best = link->rule;
        }
    }
    return best;
}

static bool surely_fires(const stn_checker *checker, const stn_rule *rule) {
    return !rule->condition && !rule->push && !rule->pop && !stn_duration_is_set(rule->time) &&
           !rule->timer && rule->target_count <= 1 && rule->event_count <= MOST_RULES_AHEAD &&
           (rule->target_count == 1 || (!rule->any && rule->source_count == 1)) &&
           !stn_check_rule_hides_code(checker, rule);
}

/* `effects` are those of the move itself. */
static void find_next_move(const stn_checker *checker, loop_move *move, bool enters,
                           move_effects effects) {
    const stance_chart *chart = checker->chart;
    const stn_state *leaf = move->arrives;
    if (!leaf || effects.change || !is_plain_to_pass(checker, leaf, &effects.sets))
        return;
    if (enters)
        read_effects(checker, leaf->statements[STANCE_ON_ENTER], &effects);
    const stn_rule *rule = effects.change ? NULL : first_answer(chart, leaf, NULL, &effects.unsure);
    if (!rule && !effects.change && effects.raised) {
        rule = first_answer(chart, leaf, effects.raised, &effects.unsure);
        move->next_takes_event = true;
    }
    move->sets = effects.sets;
    move->leaves_event = effects.raised_count > (uint32_t)move->next_takes_event;
    if (effects.unsure || (rule && !surely_fires(checker, rule)))
        return;
    if (effects.change &&
        (effects.change->reenter || !stn_state_is_within(leaf, chart->states[effects.change->id])))
        move->next = leaf->id;
    else if (rule)
        move->next = chart->state_count + rule->id;
    move->next_when = rule ? rule->when : effects.when;
}

static void describe_move(const stn_checker *checker, uint32_t number, loop_move *move) {
    const stance_chart *chart = checker->chart;
    move_effects effects = {0};
    if (number <= chart->state_count) {
        read_effects(checker, chart->states[number]->statements[STANCE_ON_ENTER], &effects);
        if (effects.change)
            move->arrives = innermost_entered(chart, chart->states[effects.change->id]);
        find_next_move(checker, move, true, (move_effects){0});
        return;
    }
    const stn_rule *rule = chart->rules[number - chart->state_count - 1];
    const stn_state *source = chart->states[rule->sources[0]];
    read_effects(checker, rule->statements, &effects);
    if (rule->target_count > 0)
        move->arrives = innermost_entered(chart, chart->states[rule->targets[0]]);
    else if (source->id && !source->first_child && !source->history)
        move->arrives = source;
    find_next_move(checker, move, rule->target_count > 0, effects);
}

/* For these, finding no contradiction shows that there are values which make it true. */
static bool is_plain_condition(const stn_node *node, uint32_t *tests) {
    if (node->op == STN_OP_AND)
        return is_plain_condition(node->first, tests) &&
               is_plain_condition(node->first->next, tests);
    if (node->op == STN_OP_NOT && node->first->op != STN_OP_AND)
        return is_plain_condition(node->first, tests);
    return (node->op == STN_OP_TEST || node->op == STN_OP_VARIABLE) && ++*tests <= STN_MAX_FACTS;
}

static bool loop_can_run(const stn_checker *checker, const loop_move *moves, uint32_t first,
                         bool *conditional) {
    stn_knowledge knowledge = {.chart = checker->chart};
    loop_move all = {0};
    uint32_t tests = 0;
    uint32_t number = first;
    do {
        const loop_move *move = &moves[number];
        const stn_node *when = move->next_when ? move->next_when->root : NULL;
        if (when && ((when->op != STN_OP_NUMBER && !is_plain_condition(when, &tests)) ||
                     !stn_know(&knowledge, when, true)))
            return false;
        all.sets |= move->sets;
        all.leaves_event |= move->leaves_event;
        all.next_takes_event |= move->next_takes_event;
        number = move->next;
    } while (number != first);
    *conditional = tests > 0;
    return !(*conditional && all.sets) && !(all.leaves_event && all.next_takes_event) &&
           checker->states[moves[first].arrives->id].reached;
}

static void report_loop(stn_checker *checker, const loop_move *moves, uint32_t first,
                        bool conditional) {
    const stance_chart *chart = checker->chart;
    stance_finding finding = {STANCE_FINDING_ENDLESS_LOOP, .state = moves[first].arrives->id,
                              .advice = "make one of the steps wait for a time or an update, or "
                                        "give it a condition that ends the loop"};
    uint32_t next = moves[first].next;
    if (next > chart->state_count) {
        finding.rule = next - chart->state_count;
        finding.place = chart->rules[finding.rule - 1]->place;
    } else {
        move_effects effects = {0};
        read_effects(checker, chart->states[next]->statements[STANCE_ON_ENTER], &effects);
        finding.place = effects.change ? effects.change->place : chart->states[next]->place;
    }
    stn_set_error("\"%s\"", moves[first].arrives->path);
    for (int named = 1; next != first; next = moves[next].next, named++)
        if (named <= MOST_STATES_NAMED)
            stn_append_error(named < MOST_STATES_NAMED ? " -> \"%s\"" : " -> ...",
                             moves[next].arrives->path);
    stn_append_error(" -> \"%s\" goes round for ever with no time passing%s",
                     moves[first].arrives->path,
                     conditional ? ", once its conditions all hold" : "");
    stn_check_report(checker, finding);
}

void stn_check_loops(stn_checker *checker) {
    uint32_t count = checker->chart->state_count + checker->chart->rule_count;
    loop_move *moves = stn_check_allocate(checker, (size_t)count + 1, sizeof *moves);
    for (uint32_t start = 1; moves && start <= count; start++) {
        uint32_t number = start;
        for (; number != 0 && moves[number].walk == 0; number = moves[number].next) {
            moves[number].walk = start;
            describe_move(checker, number, &moves[number]);
        }
        bool conditional = false;
        if (number != 0 && moves[number].walk == start &&
            loop_can_run(checker, moves, number, &conditional))
            report_loop(checker, moves, number, conditional);
    }
}
