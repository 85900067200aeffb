#include "machine/crowd/program.h"

#include "chart/expression/words.h"
#include "machine/crowd/compile.h"
#include "machine/crowd/wake.h"
#include "machine/rules.h"

#include <string.h>

typedef struct {
    stn_term_builder terms;
    stn_step *steps;
    uint32_t step_count, step_capacity;
    stn_state_program *states;
} program_builder;

const stn_statement *stn_update_obstacle(const stance_chart *chart, const stn_statement *first) {
    for (const stn_statement *statement = first; statement; statement = statement->next) {
        if ((statement->kind != STANCE_DO_SET && statement->kind != STANCE_DO_IF) ||
            stn_column_obstacle(statement->value->root, true) ||
            (statement->kind == STANCE_DO_SET && chart->variables[statement->id - 1].shared))
            return statement;
        const stn_statement *inner = stn_update_obstacle(chart, statement->then);
        inner = inner ? inner : stn_update_obstacle(chart, statement->otherwise);
        if (inner)
            return inner;
    }
    return NULL;
}

static void add_program_step(program_builder *builder, stn_step step) {
    if (stn_reserve(builder->terms.allocator, &builder->steps, &builder->step_capacity,
                    (size_t)builder->step_count + 1, sizeof step))
        builder->steps[builder->step_count++] = step;
    else
        builder->terms.failed = true;
}

static stn_step set_step(stn_term_builder *terms, const stn_state *state,
                         const stn_statement *statement) {
    const stn_node *value = statement->value->root;
    stn_step step = {.variable = statement->id};
    if ((value->op == STN_OP_ADD || value->op == STN_OP_SUBTRACT) &&
        value->first->op == STN_OP_VARIABLE && value->first->id == statement->id &&
        value->first->single) {
        step.sign = value->op == STN_OP_ADD ? 1 : -1;
        value = value->first->next;
    }
    step.term = stn_compile_number(terms, state, value);
    return step;
}

/* Gives the number of steps. */
static uint32_t compile_update(program_builder *builder, const stn_state *state,
                               const stn_statement *statement) {
    uint32_t first = builder->step_count;
    for (; statement; statement = statement->next) {
        const stn_node *value = statement->value->root;
        if (statement->kind == STANCE_DO_SET) {
            add_program_step(builder, set_step(&builder->terms, state, statement));
            continue;
        }
        uint32_t at = builder->step_count;
        stn_step branch = {.term = stn_compile_truth(&builder->terms, state, value)};
        add_program_step(builder, branch);
        branch.then_count = compile_update(builder, state, statement->then);
        branch.otherwise_count = compile_update(builder, state, statement->otherwise);
        if (!builder->terms.failed)
            builder->steps[at] = branch;
    }
    return builder->step_count - first;
}

/* Whether the rule is not passed over for having nowhere new to go. */
static uint32_t rule_is_open(stn_term_builder *terms, const stn_state *state,
                             const stn_rule *rule) {
    if (rule->reenter || rule->target_count == 0)
        return STN_TRUE_TERM;
    uint32_t arrived = STN_TRUE_TERM;
    for (uint32_t i = 0; i < rule->target_count; i++)
        arrived = stn_term_and(terms, arrived,
                               stn_term_in(terms, state, terms->chart->states[rule->targets[i]]));
    return stn_term_not(terms, arrived);
}

static uint32_t rule_check(stn_term_builder *terms, const stn_state *state, const stn_rule *rule) {
    uint32_t check = rule_is_open(terms, state, rule);
    uint32_t holds = rule->when ? stn_compile_truth(terms, state, rule->when->root) : STN_TRUE_TERM;
    if (rule->trigger != STN_TRIGGER_AFTER)
        return stn_term_and(terms, check, holds);
    uint32_t due = stn_term_aged(terms, state, stn_updates_for(rule->time, terms->step));
    if (!stn_rule_changes_state(rule))
        due = stn_term_and(
            terms, due,
            stn_term_add(terms,
                         (stn_term){.kind = STN_TERM_UNSPENT, .id = state->id, .limit = rule->id}));
    /* Comparing variables costs less than reading clocks, and reading clocks less than the rest. */
    if (rule->when && stn_node_reads(rule->when->root) == STN_READS_VARIABLE)
        return stn_term_and(terms, stn_term_and(terms, check, holds), due);
    return stn_term_and(terms, stn_term_and(terms, check, due), holds);
}

static void compile_rule_check(program_builder *builder, const stn_state *state,
                               const stn_rule *rule) {
    stn_state_program *program = &builder->states[state->id];
    if (stn_timer_counts_firing(rule)) {
        program->counts_firing = true;
        return;
    }
    if (rule->trigger == STN_TRIGGER_EVENT || stn_rule_is_off(rule, state))
        return;
    uint32_t check = rule_check(&builder->terms, state, rule);
    if (check == STN_FALSE_TERM || builder->terms.failed)
        return;
    const stn_term *term = &builder->terms.terms[check];
    if (term->kind != STN_TERM_AGED)
        add_program_step(builder, (stn_step){.term = check});
    else if (term->limit - rule->late < program->sleep)
        program->sleep = term->limit - rule->late; /* a late rule sees one update more */
}

static stn_step_run compile_checks(program_builder *builder, const stn_state *state, bool late) {
    uint32_t first = builder->step_count;
    const stn_link *lists[] = {state->parent->any_rules.first, state->rules.first};
    for (size_t i = 0; i < STN_COUNT(lists); i++)
        for (const stn_link *link = lists[i]; link; link = link->next)
            if (link->rule->late == late)
                compile_rule_check(builder, state, link->rule);
    return (stn_step_run){first, builder->step_count - first};
}

static void compile_state_program(program_builder *builder, const stn_state *state) {
    stn_state_program *program = &builder->states[state->id];
    const stn_statement *update = state->statements[STANCE_ON_UPDATE];
    program->early = compile_checks(builder, state, false);
    program->late = compile_checks(builder, state, true);
    program->visited = state->update || stn_update_obstacle(builder->terms.chart, update);
    program->update.first = builder->step_count;
    if (!program->visited)
        program->update.count = compile_update(builder, state, update);
}

static void use_variable(stn_program *program, stance_variable_id variable) {
    if (variable == 0 || program->staged[variable])
        return;
    program->variables[program->variable_count++] = variable;
    program->staged[variable] = program->variable_count;
}

static void survey_program(stn_program *program, const program_builder *builder) {
    for (uint32_t i = 0; i < builder->step_count; i++)
        use_variable(program, program->steps[i].variable);
    program->written_count = program->variable_count;
    for (const stn_term *term = program->terms; term < program->terms + builder->terms.count;
         term++) {
        if (term->kind == STN_TERM_VARIABLE || term->kind == STN_TERM_TEST ||
            term->kind == STN_TERM_TEST_SPAN || term->kind == STN_TERM_TEST_PAIR)
            use_variable(program, term->id);
        if (term->kind == STN_TERM_TEST_PAIR)
            use_variable(program, term->limit);
        program->reads_host |= term->kind == STN_TERM_HOST;
        if (term->registers > program->register_count)
            program->register_count = term->registers;
    }
    for (uint32_t i = program->written_count; i < program->variable_count; i++)
        program->staged[program->variables[i]] = 0;
    for (uint32_t state = 1; state <= program->state_count; state++)
        program->has_late_work |=
            program->states[state].late.count + program->states[state].update.count > 0;
}

/* Its place among the plain tests, or STN_MOST_PLAIN_TESTS if it cannot be one. */
static uint32_t plain_test_for(stn_program *program, uint32_t term, uint32_t state_index) {
    uint32_t place = 0;
    while (place < program->plain_test_count && program->plain_tests[place].term != term)
        place++;
    if (!stn_term_is_test(&program->terms[term]) || place == STN_MOST_PLAIN_TESTS)
        return STN_MOST_PLAIN_TESTS;
    program->plain_test_count += place == program->plain_test_count;
    program->plain_tests[place].term = term;
    program->plain_tests[place].states |= (uint64_t)1 << state_index % 64;
    return place;
}

static bool take_plain_check(stn_program *program, uint32_t state_index, uint32_t check) {
    const stn_term *term = &program->terms[check];
    bool joined = term->kind == STN_TERM_AND;
    if (joined && !stn_term_is_test(&program->terms[term->operands[1]]))
        return false;
    stn_plain_check plain = {.state = state_index};
    plain.first = plain_test_for(program, joined ? term->operands[0] : check, state_index);
    if (plain.first == STN_MOST_PLAIN_TESTS)
        return false;
    plain.second = joined ? plain_test_for(program, term->operands[1], state_index) : plain.first;
    if (plain.second < STN_MOST_PLAIN_TESTS)
        program->plain_checks[program->plain_check_count++] = plain;
    return plain.second < STN_MOST_PLAIN_TESTS;
}

/* In a chart of many states, most are absent from a block, and their checks are best passed over.
 */
static void take_plain_checks(stn_program *program) {
    enum { MOST_STATES = 128 };
    for (uint32_t index = 0; index < program->state_count; index++) {
        stn_state_program *state = &program->states[index + 1];
        stn_step *checks = program->steps + state->early.first;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < state->early.count; i++)
            if (program->state_count > MOST_STATES ||
                !take_plain_check(program, index, checks[i].term))
                checks[kept++] = checks[i];
        state->early.count = kept;
        program->has_other_checks |= kept > 0;
        program->has_visits |= state->visited;
    }
}

static void *append_part(char **end, const void *part, size_t size) {
    void *start = *end;
    if (part)
        memcpy(start, part, size);
    *end += size;
    return start;
}

static stn_program *pack_program(const stn_store *store, const program_builder *builder) {
    const stance_chart *chart = builder->terms.chart;
    size_t terms = builder->terms.count * sizeof(stn_term);
    size_t steps = builder->step_count * sizeof(stn_step);
    size_t states = ((size_t)chart->state_count + 1) * sizeof(stn_state_program);
    size_t variables = ((size_t)chart->variable_count + 1) * sizeof(uint32_t);
    size_t plain = builder->step_count * sizeof(stn_plain_check);
    size_t shortlists = stn_chart_has_shortlists(chart) ? stn_shortlists_make(store, NULL) : 0;
    stn_program *program =
        stn_allocate(builder->terms.allocator, 1,
                     sizeof *program + shortlists + terms + steps + states + 2 * variables + plain);
    if (!program)
        return NULL;
    char *end = (char *)(program + 1);
    program->step = builder->terms.step;
    program->state_count = chart->state_count;
    program->cache_count = builder->terms.cache_count;
    if (shortlists > 0) {
        program->shortlists = append_part(&end, NULL, shortlists);
        stn_shortlists_make(store, program->shortlists);
    }
    program->terms = append_part(&end, builder->terms.terms, terms);
    program->steps = append_part(&end, builder->steps, steps);
    program->states = append_part(&end, builder->states, states);
    program->variables = append_part(&end, NULL, variables);
    program->staged = append_part(&end, NULL, variables);
    program->plain_checks = append_part(&end, NULL, plain);
    survey_program(program, builder);
    take_plain_checks(program);
    return program;
}

stn_program *stn_program_compile(const stn_store *store) {
    const stance_chart *chart = store->chart;
    program_builder builder = {
        .terms = {.chart = chart, .allocator = &store->allocator, .step = store->step},
        .states = stn_allocate(&store->allocator, (size_t)chart->state_count + 1,
                               sizeof *builder.states)};
    builder.terms.failed = !builder.states;
    stn_terms_start(&builder.terms);
    for (uint32_t id = 0; id <= chart->state_count && !builder.terms.failed; id++) {
        builder.states[id].sleep = UINT32_MAX;
        if (id > 0 && !chart->states[id]->history)
            compile_state_program(&builder, chart->states[id]);
    }
    stn_program *program = builder.terms.failed ? NULL : pack_program(store, &builder);
    stn_terms_release(&builder.terms);
    stn_release(&store->allocator, builder.steps);
    stn_release(&store->allocator, builder.states);
    return program;
}
