#include "chart/expression/parser.h"

#include "base/assert.h"
#include "base/error.h"
#include "chart/expression/words.h"

#include <math.h>
#include <string.h>

/* Takes the last error as a problem at `start`. */
stn_node *stn_parser_problem(stn_parser *parser, const char *start, size_t size) {
    const stn_parse_options *options = parser->options;
    if (parser->status == STANCE_OK) {
        parser->status = STANCE_BAD_EXPRESSION;
        stn_text_copy(parser->first_problem, sizeof parser->first_problem, stn_error_text);
    }
    if (options->on_problem)
        options->on_problem((size_t)(start - parser->text), size, stn_error_text,
                            options->problem_data);
    return NULL;
}

void stn_parser_skip_blanks(stn_parser *parser) {
    parser->at += strspn(parser->at, " \t\r\n");
}

stn_node *stn_parser_expected(stn_parser *parser, const char *what) {
    const char *at = parser->at;
    uint32_t character = 0;
    size_t size = stn_name_length(at);
    if (size == 0)
        size = stn_utf8_decode(at, 4, &character);
    if (*at == '\0')
        stn_set_error("expected %s, but the expression ends here", what);
    else if (size == 0)
        stn_set_error("expected %s, but found a byte that is not UTF-8", what);
    else if (character >= 0x2018 && character <= 0x201f)
        stn_set_error("curly quotes do not count as quotes; type a straight \"");
    else if (*at == ',' && at > parser->text && at[1] >= '0' && at[1] <= '9')
        stn_set_error("a number cannot have a comma; write a decimal point, as in 0.5");
    else if (character >= 0x80 || (character > 0 && character < ' '))
        stn_set_error("expected %s, but found the character U+%04X", what, (unsigned)character);
    else
        stn_set_error("expected %s, but found \"%.*s\"", what, (int)(size < 200 ? size : 200), at);
    return stn_parser_problem(parser, at, *at ? size : 0);
}

size_t stn_parser_sees(stn_parser *parser, const char *spelling) {
    stn_parser_skip_blanks(parser);
    size_t size = strlen(spelling);
    if (spelling[0] < 'a' || spelling[0] > 'z')
        return strncmp(parser->at, spelling, size) == 0 ? size : 0;
    bool same = (parser->at[0] | 0x20) == spelling[0] &&
                stn_text_equal_folded(parser->at, stn_name_length(parser->at), spelling, size);
    return same ? size : 0;
}

bool stn_parser_take(stn_parser *parser, const char *spelling) {
    size_t size = stn_parser_sees(parser, spelling);
    parser->at += size;
    return size > 0;
}

static void *parser_memory(stn_parser *parser, size_t size) {
    void *block = parser->names->allocate(parser->names, size);
    if (!block)
        parser->status = STANCE_OUT_OF_MEMORY;
    return block;
}

stn_node *stn_parser_leaf(stn_parser *parser, stn_op op, double number) {
    stn_node *node = parser_memory(parser, sizeof *node);
    if (node)
        *node = (stn_node){.op = (uint8_t)op, .number = number};
    return node;
}

stn_node *stn_parser_text(stn_parser *parser, const char *text, size_t size) {
    stn_node *node = stn_parser_leaf(parser, STN_OP_TEXT, 0);
    char *copy = node ? parser_memory(parser, size + 1) : NULL;
    if (!copy)
        return NULL;
    memcpy(copy, text, size);
    node->text = copy;
    return node;
}

stn_node *stn_parser_too_deep(stn_parser *parser) {
    stn_set_error("the expression is nested past the limit of %d", STANCE_MAX_NESTING);
    return stn_parser_problem(parser, parser->at, 0);
}

/* Text in double or single quotes. A doubled quote stands for one. */
stn_node *stn_parse_quoted(stn_parser *parser) {
    const char *start = parser->at;
    const char *end = start + 1;
    for (; *end != *start || end[1] == *start; end += *end == *start ? 2 : 1) {
        if (*end == '\0') {
            stn_set_error("this text has no closing quote");
            return stn_parser_problem(parser, start, (size_t)(end - start));
        }
    }
    stn_node *node = stn_parser_leaf(parser, STN_OP_TEXT, 0);
    char *copy = node ? parser_memory(parser, (size_t)(end - start)) : NULL;
    if (!copy)
        return NULL;
    node->text = copy;
    for (const char *at = start + 1; at < end; at += *at == *start ? 2 : 1)
        *copy++ = *at;
    parser->at = end + 1;
    return node;
}

stn_node *stn_parse_text_constant(stn_parser *parser) {
    const char *start = parser->at;
    stn_node *node = stn_parse_quoted(parser);
    if (!node)
        return NULL;
    node->op = STN_OP_NUMBER;
    node->textual = true;
    stance_result result = parser->names->note_text(parser->names, node);
    if (result.status == STANCE_OUT_OF_MEMORY)
        parser->status = result.status;
    else if (!result.ok)
        stn_parser_problem(parser, start, (size_t)(parser->at - start));
    return result.ok ? node : NULL;
}

bool stn_parser_sees_quote(stn_parser *parser) {
    stn_parser_skip_blanks(parser);
    return *parser->at == '"' || *parser->at == '\'';
}

static void fold_constants(stn_node *node) {
    double values[STN_MAX_ARGUMENTS] = {0};
    size_t count = 0;
    for (const stn_node *operand = node->first; operand; operand = operand->next) {
        if (operand->op != STN_OP_NUMBER)
            return;
        STN_ASSERT(count < STN_MAX_ARGUMENTS);
        values[count++] = operand->number;
    }
    double value = NAN;
    if (node->op == STN_OP_COMPARE)
        value = (node->relation & stn_compare_outcome(values[0], values[1])) != 0;
    else if (stn_word_of(node)->scalar)
        value = stn_word_of(node)->scalar(values, count);
    /* A division by zero stays, to be reported when it runs. */
    if (isfinite(value))
        *node = (stn_node){.op = STN_OP_NUMBER, .number = value};
}

static void recognise_test(stn_node *node) {
    STN_ASSERT(node->first && node->first->next);
    stn_node *left = node->first;
    stn_node *right = left->next;
    if (left->op == STN_OP_NUMBER && right->op == STN_OP_VARIABLE) {
        node->relation = (uint8_t)stn_mirror_relation(node->relation);
        node->first = right;
        right->next = left;
        left->next = NULL;
    }
    const stn_node *variable = node->first;
    if (variable->op != STN_OP_VARIABLE || variable->next->op != STN_OP_NUMBER)
        return;
    node->op = STN_OP_TEST;
    node->id = variable->id;
    node->number = node->single ? (double)(float)variable->next->number : variable->next->number;
}

/* A variable or a constant that is plainly a number. Others' variables and values may be either. */
static bool is_plainly_a_number(const stn_node *node) {
    STN_ASSERT(node);
    return !node->textual && (node->op == STN_OP_NUMBER || node->op == STN_OP_VARIABLE);
}

/* Texts can be the same or differ, and be tested for being empty, but they have no order or sum. */
static void check_text_operands(stn_parser *parser, stn_node *node) {
    bool has_text = false;
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        has_text |= operand->textual;
    if (!has_text || node->op == STN_OP_CALL || node->op == STN_OP_NOT || node->op == STN_OP_AND ||
        node->op == STN_OP_OR)
        return;
    node->single = false;
    if (node->op != STN_OP_COMPARE ||
        (node->relation != STN_EQUAL && !(node->relation & STN_UNORDERED)))
        stn_set_error("text cannot be used as a number; it can only be compared with = or <>");
    else if (is_plainly_a_number(node->first) || is_plainly_a_number(node->first->next))
        stn_set_error("this compares text with a number");
    else
        return;
    stn_parser_problem(parser, parser->at > parser->text ? parser->at - 1 : parser->at, 0);
}

stn_node *stn_parser_branch(stn_parser *parser, stn_op op, uint8_t relation, stn_node *first) {
    stn_node *node = stn_parser_leaf(parser, op, 0);
    if (!node)
        return NULL;
    node->relation = relation;
    node->first = first;
    for (const stn_node *operand = first; operand; operand = operand->next) {
        if (operand->height >= STANCE_MAX_NESTING)
            return stn_parser_too_deep(parser);
        if (operand->height >= node->height)
            node->height = (uint8_t)(operand->height + 1);
        node->single |= operand->single;
    }
    check_text_operands(parser, node);
    fold_constants(node);
    if (node->op == STN_OP_COMPARE)
        recognise_test(node);
    return node;
}
