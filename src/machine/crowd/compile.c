#include "machine/crowd/compile.h"

#include "chart/expression/words.h"
#include "machine/crowd/wake.h"

#include <math.h>

static bool has_column_form(const stn_node *node, bool acting) {
    const stn_word *word = stn_word_of(node);
    size_t count = 0;
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        count++;
    if (count > STN_MOST_LANE_OPERANDS && !word->kernel)
        return false;
    if (word->reads & STN_READS_CHANCE)
        return !acting;
    return word->column != STN_FORM_NONE || word->scalar;
}

const stn_node *stn_column_obstacle(const stn_node *node, bool acting) {
    if (!has_column_form(node, acting))
        return node;
    const stn_node *found = NULL;
    for (const stn_node *operand = node->first; operand && !found; operand = operand->next)
        found = stn_column_obstacle(operand, acting);
    return found;
}

static uint32_t constant_term(stn_term_builder *builder, double number) {
    return stn_term_add(builder, (stn_term){.kind = STN_TERM_CONSTANT, .number = {number}});
}

static bool term_is(const stn_term_builder *builder, uint32_t term, stn_term_kind kind) {
    return !builder->failed && builder->terms[term].kind == kind;
}

static uint32_t kernel_term(stn_term_builder *builder, stn_word_kernel kernel, uint32_t first,
                            uint32_t second, uint8_t count) {
    return stn_term_add(builder, (stn_term){.kind = STN_TERM_KERNEL,
                                            .id = kernel,
                                            .operand_count = count,
                                            .operands = {first, second}});
}

/* `dt` is a constant here, so there may be more to fold than the parser found. */
static uint32_t word_term(stn_term_builder *builder, const stn_word *word, const stn_term *term) {
    double values[STN_MOST_LANE_OPERANDS] = {0};
    bool constant = word->scalar != NULL;
    for (uint32_t i = 0; constant && i < term->operand_count; i++) {
        constant = term_is(builder, term->operands[i], STN_TERM_CONSTANT);
        values[i] = constant ? builder->terms[term->operands[i]].number[0] : 0;
    }
    double value = constant ? word->scalar(values, term->operand_count) : NAN;
    return isfinite(value) ? constant_term(builder, value) : stn_term_add(builder, *term);
}

static uint32_t compile_word(stn_term_builder *builder, const stn_state *state,
                             const stn_node *node) {
    const stn_word *word = stn_word_of(node);
    stn_term term = {.kind = STN_TERM_KERNEL, .id = word->kernel};
    if (word->column == STN_FORM_HOST)
        term = (stn_term){.kind = STN_TERM_HOST, .node = node};
    else if (!word->kernel)
        term = (stn_term){.kind = STN_TERM_WORD, .node = node, .slot = state->slot};
    bool folds = word->kernel && word->most > word->fewest;
    for (const stn_node *operand = node->first; operand; operand = operand->next) {
        if (folds && term.operand_count == 2) {
            term.operands[0] = word_term(builder, word, &term);
            term.operand_count = 1;
        }
        STN_ASSERT(term.operand_count < STN_MOST_LANE_OPERANDS);
        term.operands[term.operand_count++] = stn_compile_number(builder, state, operand);
    }
    return word_term(builder, word, &term);
}

static bool is_shared_variable(const stn_term_builder *builder, const stn_node *node) {
    return node->op == STN_OP_VARIABLE && builder->chart->variables[node->id - 1].shared;
}

uint32_t stn_compile_number(stn_term_builder *builder, const stn_state *state,
                            const stn_node *node) {
    if (stn_word_of(node)->column == STN_FORM_TRUTH)
        return stn_term_add(builder,
                            (stn_term){.kind = STN_TERM_FLAG,
                                       .operand_count = 1,
                                       .operands = {stn_compile_truth(builder, state, node)}});
    switch (node->op) {
    case STN_OP_NUMBER:
    case STN_OP_TEXT:
        return constant_term(builder, node->number);
    case STN_OP_DT:
        return constant_term(builder, builder->step);
    case STN_OP_VARIABLE:
        if (is_shared_variable(builder, node))
            return stn_term_add(builder, (stn_term){.kind = STN_TERM_HOST, .node = node});
        return stn_term_add(builder, (stn_term){.kind = STN_TERM_VARIABLE, .id = node->id});
    default:
        return compile_word(builder, state, node);
    }
}

static uint32_t either_term(stn_term_builder *builder, uint32_t first, uint32_t second) {
    return stn_term_add(
        builder, (stn_term){.kind = STN_TERM_OR, .operand_count = 2, .operands = {first, second}});
}

static uint32_t variable_test(stn_term_builder *builder, stance_variable_id variable,
                              unsigned relation, double number) {
    if (!builder->chart->variables[variable - 1].integer)
        return stn_term_add(builder, (stn_term){.kind = STN_TERM_TEST,
                                                .relation = (uint8_t)relation,
                                                .id = variable,
                                                .number = {number}});
    double low = relation & STN_EQUAL ? ceil(number) : floor(number) + 1;
    double high = relation & STN_EQUAL ? floor(number) : ceil(number) - 1;
    if ((relation & STN_LESS) || low < INT32_MIN)
        low = INT32_MIN;
    if ((relation & STN_GREATER) || high > INT32_MAX)
        high = INT32_MAX;
    if (low > high)
        return STN_FALSE_TERM;
    return stn_term_add(builder, (stn_term){.kind = STN_TERM_TEST_SPAN,
                                            .id = variable,
                                            .limit = (uint32_t)(high - low),
                                            .number = {low}});
}

/* The fewest updates, each of which counts `unit`, at which the clock is past `limit`. */
static uint32_t updates_to_pass(double unit, double limit, bool or_reach) {
    uint32_t low = 0, high = UINT32_MAX;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (middle * unit > limit || (or_reach && middle * unit == limit))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* A clock against a number is a timer. Anything else gives STN_UNKNOWN_TERM. */
static uint32_t clock_test(stn_term_builder *builder, const stn_state *state, const stn_node *clock,
                           unsigned relation, const stn_node *limit) {
    if ((clock->op != STN_OP_TIME && clock->op != STN_OP_TICKS) || limit->op != STN_OP_NUMBER ||
        relation == STN_EQUAL)
        return STN_UNKNOWN_TERM;
    unsigned rising = relation & STN_GREATER ? relation : ~relation;
    uint32_t updates = updates_to_pass(clock->op == STN_OP_TIME ? builder->step : 1, limit->number,
                                       rising & STN_EQUAL);
    if (updates == UINT32_MAX)
        return STN_UNKNOWN_TERM;
    uint32_t aged = stn_term_aged(builder, state, updates);
    return relation & STN_GREATER ? aged : stn_term_not(builder, aged);
}

static bool is_float_column(const stn_term_builder *builder, const stn_node *node) {
    return node->op == STN_OP_VARIABLE && node->single && !is_shared_variable(builder, node);
}

static uint32_t compared_side(stn_term_builder *builder, const stn_state *state,
                              const stn_node *node, bool single) {
    uint32_t side = stn_compile_number(builder, state, node);
    if (!single || is_float_column(builder, node))
        return side;
    if (term_is(builder, side, STN_TERM_CONSTANT))
        return constant_term(builder, (float)builder->terms[side].number[0]);
    return kernel_term(builder, STN_KERNEL_SINGLE, side, 0, 1);
}

static uint32_t comparison_term(stn_term_builder *builder, uint32_t left, unsigned relation,
                                uint32_t right) {
    return stn_term_add(builder, (stn_term){.kind = STN_TERM_COMPARE,
                                            .relation = (uint8_t)relation,
                                            .operand_count = 2,
                                            .operands = {left, right}});
}

static uint32_t compile_comparison(stn_term_builder *builder, const stn_state *state,
                                   const stn_node *node, unsigned relation) {
    if (relation & STN_UNORDERED)
        return stn_term_not(builder,
                            compile_comparison(builder, state, node, relation ^ STN_ANY_OUTCOME));
    if (node->op == STN_OP_TEST && !is_shared_variable(builder, node->first))
        return variable_test(builder, node->id, relation, node->number);
    const stn_node *left = node->first, *right = left->next;
    if (relation & STN_GREATER) {
        relation = stn_mirror_relation(relation);
        left = right;
        right = node->first;
    }
    uint32_t timer = clock_test(builder, state, left, relation, right);
    if (timer == STN_UNKNOWN_TERM)
        timer = clock_test(builder, state, right, stn_mirror_relation(relation), left);
    if (timer != STN_UNKNOWN_TERM)
        return timer;
    if (is_float_column(builder, left) && is_float_column(builder, right))
        return stn_term_add(builder, (stn_term){.kind = STN_TERM_TEST_PAIR,
                                                .relation = (uint8_t)relation,
                                                .id = left->id,
                                                .limit = right->id});
    uint32_t first = compared_side(builder, state, left, node->single);
    return comparison_term(builder, first, relation,
                           compared_side(builder, state, right, node->single));
}

static uint32_t compile_nonzero(stn_term_builder *builder, const stn_state *state,
                                const stn_node *node) {
    if (is_float_column(builder, node)) {
        uint32_t below = variable_test(builder, node->id, STN_LESS, 0);
        return either_term(builder, below, variable_test(builder, node->id, STN_GREATER, 0));
    }
    if (node->op == STN_OP_VARIABLE && !is_shared_variable(builder, node))
        return stn_term_not(builder, variable_test(builder, node->id, STN_EQUAL, 0));
    if (node->op == STN_OP_AFTER && node->first->op == STN_OP_NUMBER && node->first->number > 0) {
        uint32_t updates = stn_updates_for((stn_duration){node->first->number, 0}, builder->step);
        if (updates < UINT32_MAX)
            return stn_term_aged(builder, state, updates);
    }
    uint32_t number = stn_compile_number(builder, state, node);
    if (term_is(builder, number, STN_TERM_CONSTANT))
        return stn_is_true(builder->terms[number].number[0]) ? STN_TRUE_TERM : STN_FALSE_TERM;
    /* A word's value is finite in every lane that is left asleep. */
    return stn_term_not(builder, comparison_term(builder, number, STN_EQUAL, STN_FALSE_TERM));
}

uint32_t stn_compile_truth(stn_term_builder *builder, const stn_state *state,
                           const stn_node *node) {
    if (node->op == STN_OP_NOT)
        return stn_term_not(builder, stn_compile_truth(builder, state, node->first));
    if (node->op == STN_OP_AND || node->op == STN_OP_OR) {
        uint32_t first = stn_compile_truth(builder, state, node->first);
        uint32_t second = stn_compile_truth(builder, state, node->first->next);
        return (node->op == STN_OP_AND ? stn_term_and : either_term)(builder, first, second);
    }
    if (stn_column_obstacle(node, false))
        return STN_UNKNOWN_TERM;
    if (node->op == STN_OP_IN)
        return stn_term_in(builder, state, builder->chart->states[node->id]);
    if (node->op == STN_OP_TEST || node->op == STN_OP_COMPARE)
        return compile_comparison(builder, state, node, node->relation);
    STN_ASSERT(stn_word_of(node)->column != STN_FORM_TRUTH);
    return compile_nonzero(builder, state, node);
}
