/* Reads the text of an expression into a tree: operators, numbers and texts. */
#include "chart/expression/parser.h"

#include "base/assert.h"
#include "base/bytes.h"
#include "base/error.h"
#include "base/number.h"
#include "chart/expression/parse_look.h"
#include "chart/expression/parse_name.h"

#include <math.h>
#include <string.h>

typedef enum {
    LEVEL_OR = 1,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_SIGN,
    LEVEL_POWER
} operator_level;

typedef struct {
    const char *text;
    operator_level level;
    stn_op op;
    uint8_t relation;
} binary_operator;

enum { RELATION_DIFFERS = STN_LESS | STN_GREATER | STN_UNORDERED };

/* Longer spellings come before their prefixes. */
static const binary_operator binary_operators[] = {
    {"||", LEVEL_OR, STN_OP_OR, 0},
    {"or", LEVEL_OR, STN_OP_OR, 0},
    {"&&", LEVEL_AND, STN_OP_AND, 0},
    {"and", LEVEL_AND, STN_OP_AND, 0},
    {"===", LEVEL_COMPARE, STN_OP_COMPARE, STN_EQUAL},
    {"!==", LEVEL_COMPARE, STN_OP_COMPARE, RELATION_DIFFERS},
    {"==", LEVEL_COMPARE, STN_OP_COMPARE, STN_EQUAL},
    {"!=", LEVEL_COMPARE, STN_OP_COMPARE, RELATION_DIFFERS},
    {"<>", LEVEL_COMPARE, STN_OP_COMPARE, RELATION_DIFFERS},
    {"~=", LEVEL_COMPARE, STN_OP_COMPARE, RELATION_DIFFERS},
    {"<=", LEVEL_COMPARE, STN_OP_COMPARE, STN_LESS | STN_EQUAL},
    {"=<", LEVEL_COMPARE, STN_OP_COMPARE, STN_LESS | STN_EQUAL},
    {">=", LEVEL_COMPARE, STN_OP_COMPARE, STN_GREATER | STN_EQUAL},
    {"=>", LEVEL_COMPARE, STN_OP_COMPARE, STN_GREATER | STN_EQUAL},
    {"<", LEVEL_COMPARE, STN_OP_COMPARE, STN_LESS},
    {">", LEVEL_COMPARE, STN_OP_COMPARE, STN_GREATER},
    {"=", LEVEL_COMPARE, STN_OP_COMPARE, STN_EQUAL},
    {"+", LEVEL_SUM, STN_OP_ADD, 0},
    {"-", LEVEL_SUM, STN_OP_SUBTRACT, 0},
    {"*", LEVEL_PRODUCT, STN_OP_MULTIPLY, 0},
    {"/", LEVEL_PRODUCT, STN_OP_DIVIDE, 0},
    {"%", LEVEL_PRODUCT, STN_OP_MODULO, 0},
    {"mod", LEVEL_PRODUCT, STN_OP_MODULO, 0},
    {"^", LEVEL_POWER, STN_OP_POWER, 0},
};

static stn_node *parse_level(stn_parser *parser, operator_level level);

static stn_node *parse_number_here(stn_parser *parser) {
    const char *start = parser->at;
    double value = 0;
    size_t size = stn_number_parse(start, strspn(start, "0123456789.eE"), &value);
    /* The sign of an exponent is not in that span, since "1+1+1" would then be one long run. */
    if (size > 0 && (start[size] | 0x20) == 'e' &&
        (start[size + 1] == '-' || start[size + 1] == '+'))
        size = stn_number_parse(start, size + 2 + strspn(start + size + 2, "0123456789"), &value);
    if (size == 0)
        return stn_parser_expected(parser, "a number, a name or \"(\"");
    parser->at += size;
    if (!isfinite(value)) {
        stn_set_error("this number is too large");
        stn_parser_problem(parser, start, size);
    }
    return stn_parser_leaf(parser, STN_OP_NUMBER, value);
}

static stn_node *parse_prefixed(stn_parser *parser, stn_op op, operator_level level) {
    stn_node *operand = parse_level(parser, level);
    return operand ? stn_parser_branch(parser, op, 0, operand) : NULL;
}

static stn_node *parse_operand(stn_parser *parser) {
    if (stn_parser_take(parser, "not"))
        return parse_prefixed(parser, STN_OP_NOT, LEVEL_NOT);
    if (stn_parser_take(parser, "!"))
        return parse_prefixed(parser, STN_OP_NOT, LEVEL_SIGN);
    if (stn_parser_take(parser, "-"))
        return parse_prefixed(parser, STN_OP_NEGATE, LEVEL_SIGN);
    if (stn_parser_take(parser, "+"))
        return parse_level(parser, LEVEL_SIGN);
    if (stn_parser_take(parser, "(")) {
        stn_node *inner = parse_level(parser, LEVEL_OR);
        if (inner && !stn_parser_take(parser, ")"))
            return stn_parser_expected(parser, "\")\"");
        return stn_parse_fields(parser, inner);
    }
    if (stn_parser_sees_quote(parser))
        return stn_parse_text_constant(parser);
    size_t size = stn_name_length(parser->at);
    if (size == 0)
        return parse_number_here(parser);
    stn_node *named = stn_parse_name(parser, size);
    return stn_parse_fields(parser, named);
}

static const binary_operator *operator_here(stn_parser *parser) {
    stn_parser_skip_blanks(parser);
    for (size_t i = 0; *parser->at != '\0' && i < STN_COUNT(binary_operators); i++)
        if (stn_parser_sees(parser, binary_operators[i].text))
            return &binary_operators[i];
    return NULL;
}

static stn_node *parse_level(stn_parser *parser, operator_level level) {
    if (parser->depth > STANCE_MAX_NESTING)
        return stn_parser_too_deep(parser);
    parser->depth++;
    stn_node *left = parse_operand(parser);
    bool compared = false;
    for (const binary_operator *found;
         left && (found = operator_here(parser)) != NULL && found->level >= level;) {
        if (compared && found->level == LEVEL_COMPARE) {
            stn_set_error("comparisons cannot be chained; write it as \"a < b and b < c\"");
            return stn_parser_problem(parser, parser->at, strlen(found->text));
        }
        compared = found->level == LEVEL_COMPARE;
        parser->at += strlen(found->text);
        left->next = parse_level(
            parser, found->level == LEVEL_POWER ? LEVEL_POWER : (operator_level)(found->level + 1));
        left = left->next ? stn_parser_branch(parser, found->op, found->relation, left) : NULL;
    }
    parser->depth--;
    return left;
}

stn_node *stn_parse_inner(stn_parser *parser) {
    return parse_level(parser, LEVEL_OR);
}

static stn_node *parse_print_piece(stn_parser *parser) {
    const char *start = parser->at;
    if (*start == '{' && start[1] != '{') {
        parser->at++;
        stn_node *node = parse_level(parser, LEVEL_OR);
        return !node || stn_parser_take(parser, "}") ? node : stn_parser_expected(parser, "\"}\"");
    }
    size_t size = strcspn(start, "{}");
    if (size > 0) {
        parser->at += size;
        return stn_parser_text(parser, start, size);
    }
    /* A doubled brace stands for one. */
    parser->at += start[0] == start[1] ? 2 : 1;
    return stn_parser_text(parser, start, 1);
}

static stn_node *parse_list(stn_parser *parser) {
    stn_node *first = NULL;
    stn_node **link = &first;
    do {
        *link = parse_level(parser, LEVEL_OR);
        if (!*link)
            return NULL;
        link = &(*link)->next;
    } while (parser->options->list && stn_parser_take(parser, ","));
    return first;
}

static stn_node *parse_whole(stn_parser *parser) {
    if (!parser->options->print) {
        stn_node *root = parse_list(parser);
        return !root || *parser->at == '\0' ? root : stn_parser_expected(parser, "an operator");
    }
    stn_node *first =
        *parser->at == '\0' ? stn_parser_text(parser, "", 0) : parse_print_piece(parser);
    for (stn_node *last = first; last && *parser->at != '\0'; last = last->next)
        last->next = parse_print_piece(parser);
    return first;
}

stance_result stn_parse(const stn_vocabulary *names, const char *text,
                        const stn_parse_options *options, const stn_expression **expression) {
    size_t size = strlen(text);
    stn_expression *made = names->allocate(names, sizeof *made);
    char *copy = names->allocate(names, size + 1);
    if (!made || !copy)
        return stn_out_of_memory();
    memcpy(copy, text, size + 1);
    stn_parser parser = {.names = names, .options = options, .text = copy, .at = copy};
    const stn_node *root = parse_whole(&parser);
    if (parser.status == STANCE_OUT_OF_MEMORY)
        return stn_out_of_memory();
    if (parser.status != STANCE_OK && options->on_problem)
        return stn_refuse(parser.status, "%s", parser.first_problem);
    if (parser.status != STANCE_OK)
        return stn_refuse(parser.status, "in \"%.200s\": %s", text, parser.first_problem);
    STN_ASSERT(root && parser.depth == 0);
    *made = (stn_expression){root, copy, (uint32_t)stn_hash_bytes(0, copy, size),
                             .place = options->place};
    if (stn_node_is_code(root) && !root->next)
        made->text = root->text;
    *expression = made;
    return stn_ok();
}

bool stn_expression_name_is_valid(const char *name) {
    static const char *const operators[] = {"and", "or", "not", "mod"};
    size_t size = strlen(name);
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (stn_text_equal_folded(operators[i], strlen(operators[i]), name, size))
            return false;
    return size > 0 && stn_name_length(name) == size;
}
