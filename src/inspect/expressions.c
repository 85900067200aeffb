#include "inspect/expressions.h"

#include "chart/chart.h"
#include "chart/expression/print.h"
#include "chart/expression/words.h"
#include "chart/values.h"
#include "inspect/list.h"

_Static_assert((int)STANCE_MAX_ARGUMENTS == (int)STN_MAX_ARGUMENTS, "the header states the limit");

stance_expression_info stn_inspect_expression(const stance_chart *chart,
                                              const stn_expression *expression) {
    if (!expression)
        return (stance_expression_info){0};
    return (stance_expression_info){expression->text, expression->place, {expression->root, chart}};
}

stance_word_info stance_expression_word(uint32_t index) {
    for (const stn_word *word = stn_words; word < stn_words + STN_OPS; word++)
        if (word->name && index-- == 0)
            return (stance_word_info){word->name, word->alias, word->fewest, word->most};
    return (stance_word_info){0};
}

static stance_term_info identify_term(const stance_chart *chart, const stn_node *node) {
    switch (node->op) {
    case STN_OP_FIELD:
        return (stance_term_info){STANCE_TERM_FIELD, .name = node->text};
    case STN_OP_OTHER_IN:
        return (stance_term_info){STANCE_TERM_WORD, "in", .text = node->text};
    case STN_OP_NUMBER:
        if (node->textual)
            return (stance_term_info){STANCE_TERM_TEXT, "", .number = node->number,
                                      .text = node->text};
        return (stance_term_info){STANCE_TERM_NUMBER, "", .number = node->number};
    case STN_OP_TEXT:
        return (stance_term_info){STANCE_TERM_TEXT, "", .text = node->text};
    case STN_OP_VARIABLE:
        return (stance_term_info){STANCE_TERM_VARIABLE, chart->variables[node->id - 1].name,
                                  .variable = node->id};
    case STN_OP_VALUE:
        return (stance_term_info){STANCE_TERM_VALUE, node->name,
                                  .number = stn_value_index(node->id),
                                  .state = stn_value_state(node->id)};
    case STN_OP_CALL:
        return (stance_term_info){STANCE_TERM_FUNCTION, .name = chart->symbols[node->id].name,
                                  .text = node->text};
    default:
        break;
    }
    const char *sign = stn_operator_sign(node);
    if (sign)
        return (stance_term_info){STANCE_TERM_OPERATOR, .name = sign};
    return (stance_term_info){
        STANCE_TERM_WORD, stn_word_of(node)->name, .text = node->text,
        .state = node->op == STN_OP_IN || stn_word_of(node)->names_state ? node->id : 0,
        .stream = node->op == STN_OP_RANDOM ? node->id : 0};
}

bool stance_term_list_next(stance_term_list *list, stance_term_info *term) {
    if (!stn_list_step_given(list, term) || !list->first)
        return false;
    const stn_node *node = list->first;
    const stance_chart *chart = list->chart;
    list->first = node->next;
    *term = identify_term(chart, node);
    term->operands = (stance_term_list){node->first, chart};
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        term->operand_count++;
    term->origin = (stance_origin){node, chart};
    return true;
}
