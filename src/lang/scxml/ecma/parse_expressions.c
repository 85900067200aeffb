#include "lang/scxml/ecma/parse_expressions.h"

#include "base/error.h"
#include "base/text.h"

enum { LEVEL_OR = 1, LEVEL_AND, LEVEL_EQUAL = 6, LEVEL_ORDER, LEVEL_PRODUCT = 10, LEVEL_POWER };

typedef struct {
    const char *text;
    stn_es_operator op;
    int level;
    bool borrowed; /* from the chart's notation, which documents have always been able to use */
} operator_form;

static const operator_form binary_forms[] = {
    {"||", STN_ES_OR, LEVEL_OR, false},
    {"??", STN_ES_COALESCE, LEVEL_OR, false},
    {"&&", STN_ES_AND, LEVEL_AND, false},
    {"|", STN_ES_BIT_OR, 3, false},
    {"^", STN_ES_BIT_XOR, 4, false},
    {"&", STN_ES_BIT_AND, 5, false},
    {"==", STN_ES_EQUAL, LEVEL_EQUAL, false},
    {"!=", STN_ES_DIFFERS, LEVEL_EQUAL, false},
    {"===", STN_ES_SAME, LEVEL_EQUAL, false},
    {"!==", STN_ES_NOT_SAME, LEVEL_EQUAL, false},
    {"<", STN_ES_LESS, LEVEL_ORDER, false},
    {"<=", STN_ES_AT_MOST, LEVEL_ORDER, false},
    {">", STN_ES_GREATER, LEVEL_ORDER, false},
    {">=", STN_ES_AT_LEAST, LEVEL_ORDER, false},
    {"in", STN_ES_IN, LEVEL_ORDER, false},
    {"<<", STN_ES_SHIFT_LEFT, 8, false},
    {">>", STN_ES_SHIFT_RIGHT, 8, false},
    {">>>", STN_ES_SHIFT_UNSIGNED, 8, false},
    {"+", STN_ES_ADD, 9, false},
    {"-", STN_ES_SUBTRACT, 9, false},
    {"*", STN_ES_MULTIPLY, LEVEL_PRODUCT, false},
    {"/", STN_ES_DIVIDE, LEVEL_PRODUCT, false},
    {"%", STN_ES_REMAINDER, LEVEL_PRODUCT, false},
    {"**", STN_ES_POWER, LEVEL_POWER, false},
    {"or", STN_ES_OR, LEVEL_OR, true},
    {"and", STN_ES_AND, LEVEL_AND, true},
    {"mod", STN_ES_REMAINDER, LEVEL_PRODUCT, true},
    {"<>", STN_ES_DIFFERS, LEVEL_EQUAL, true},
    {"~=", STN_ES_DIFFERS, LEVEL_EQUAL, true},
    {"=<", STN_ES_AT_MOST, LEVEL_ORDER, true},
    {"=>", STN_ES_AT_LEAST, LEVEL_ORDER, true},
};

static stn_es_node *parse_level(stn_es_parser *parser, int level);
static stn_es_node *parse_unary(stn_es_parser *parser);

static bool sees_in_any_case(const stn_es_parser *parser, const char *text) {
    return stn_text_equal_folded(
        parser->token.start, (size_t)(parser->token.end - parser->token.start), text, strlen(text));
}

static stn_es_node *literal(stn_es_parser *parser, const char *start, stn_es_value value) {
    stn_es_node *node = stn_es_node_of(parser, STN_ES_LITERAL, start, NULL);
    node->value = value;
    return node;
}

static stn_es_node *parse_property(stn_es_parser *parser) {
    stn_es_token token = parser->token;
    bool is_index = token.kind == STN_ES_TOKEN_NUMBER && token.end - token.start < 10 &&
                    !token.unusual &&
                    token.start + strspn(token.start, "0123456789") == token.end &&
                    (*token.start != '0' || token.end == token.start + 1);
    if (token.kind == STN_ES_TOKEN_END)
        stn_es_unexpected(parser, "\"}\"");
    const char *key = stn_es_take_text(parser);
    bool plain = is_index || token.kind == STN_ES_TOKEN_NAME || token.kind == STN_ES_TOKEN_STRING;
    if (!plain || strcmp(key, "__proto__") == 0 || !stn_es_take(parser, ":"))
        stn_es_refuse(parser, STN_ES_STUCK, "only \"name: value\" is supported in an object");
    stn_es_node *value = stn_es_parse_assignment(parser);
    value->key = key;
    return value;
}

static stn_es_node *parse_items(stn_es_parser *parser, const char *close) {
    stn_es_node *first = NULL, **link = &first;
    while (parser->outcome == STN_ES_FINE && !stn_es_take(parser, close)) {
        if (*close == ']' && stn_es_sees(parser, ","))
            stn_es_refuse(parser, STN_ES_STUCK, "a gap in an array is not supported");
        *link = *close == '}' ? parse_property(parser) : stn_es_parse_assignment(parser);
        link = &(*link)->next;
        if (!stn_es_sees(parser, close) && !stn_es_take(parser, ","))
            stn_es_expect(parser, close);
    }
    return first;
}

static stn_es_node *parse_bracketed(stn_es_parser *parser, const char *start) {
    if (stn_es_sees(parser, ")") && *stn_es_scan(parser->token.end).start == '=')
        stn_es_refuse(parser, STN_ES_STUCK, "an arrow function is not supported");
    stn_es_node *inner = stn_es_parse_expression(parser);
    stn_es_expect(parser, ")");
    inner->bracketed = true;
    inner->start = start;
    inner->end = parser->last_end;
    return inner;
}

static stn_es_node *parse_primary(stn_es_parser *parser) {
    stn_es_token token = parser->token;
    if (token.kind == STN_ES_TOKEN_STRING)
        return literal(parser, token.start, stn_es_string(stn_es_take_text(parser)));
    if (token.kind == STN_ES_TOKEN_NUMBER) {
        stn_es_advance(parser);
        return literal(parser, token.start, stn_es_number(token.number));
    }
    if (stn_es_take(parser, "true") || stn_es_take(parser, "false"))
        return literal(parser, token.start, stn_es_boolean(*token.start == 't'));
    if (stn_es_take(parser, "null"))
        return literal(parser, token.start, (stn_es_value){.type = STN_ES_NULL});
    if (stn_es_take(parser, "("))
        return parse_bracketed(parser, token.start);
    if (stn_es_take(parser, "["))
        return stn_es_node_of(parser, STN_ES_ARRAY, token.start, parse_items(parser, "]"));
    if (stn_es_take(parser, "{"))
        return stn_es_node_of(parser, STN_ES_RECORD, token.start, parse_items(parser, "}"));
    if (stn_es_sees(parser, "/") || stn_es_sees(parser, "/="))
        stn_es_refuse(parser, STN_ES_STUCK, "a regular expression is not supported");
    if (!stn_es_take(parser, "in"))
        return stn_es_parse_identifier(parser);
    stn_es_node *word = stn_es_node_of(parser, STN_ES_NAME, token.start, NULL);
    word->name = parser->parsed.borrowed = "in";
    if (!stn_es_sees(parser, "("))
        stn_es_unexpected(parser, "\"(\"");
    return word;
}

static stn_es_node *parse_key(stn_es_parser *parser) {
    const char *start = parser->token.start;
    if (parser->token.kind != STN_ES_TOKEN_NAME)
        stn_es_unexpected(parser, "a name");
    return literal(parser, start, stn_es_string(stn_es_take_text(parser)));
}

static stn_es_node *parse_chain(stn_es_parser *parser) {
    stn_es_node *node = parse_primary(parser);
    for (;;) {
        stn_es_kind kind = stn_es_sees(parser, "(") ? STN_ES_CALL : STN_ES_MEMBER;
        if (stn_es_take(parser, "(")) {
            node->next = parse_items(parser, ")");
        } else if (stn_es_take(parser, ".")) {
            node->next = parse_key(parser);
        } else if (stn_es_take(parser, "[")) {
            node->next = stn_es_parse_expression(parser);
            stn_es_expect(parser, "]");
        } else {
            return node;
        }
        node = stn_es_node_of(parser, kind, node->start, node);
    }
}

static void check_place(stn_es_parser *parser, const stn_es_node *place) {
    if (place->kind == STN_ES_ARRAY || place->kind == STN_ES_RECORD)
        stn_es_refuse(parser, STN_ES_STUCK, "taking a value apart is not supported");
    else if (place->kind != STN_ES_NAME && place->kind != STN_ES_MEMBER)
        stn_es_refuse(parser, STN_ES_THROWN, "only a variable or a property can be set");
}

static stn_es_node *step_of(stn_es_parser *parser, const char *start, char sign,
                            stn_es_node *place) {
    check_place(parser, place);
    stn_es_node *node = stn_es_node_of(parser, STN_ES_STEP, start, place);
    node->op = sign == '+' ? STN_ES_ADD : STN_ES_SUBTRACT;
    node->postfix = start == place->start;
    return node;
}

static stn_es_node *unary_of(stn_es_parser *parser, const char *start, stn_es_operator op,
                             stn_es_node *operand) {
    stn_es_node *node = stn_es_node_of(parser, STN_ES_UNARY, start, operand);
    node->op = op;
    return node;
}

static stn_es_node *parse_prefixed(stn_es_parser *parser) {
    static const char *const signs[] = {"!", "-", "+", "~", "typeof", "void", "delete"};
    const char *start = parser->token.start;
    for (int i = 0; i < (int)STN_COUNT(signs); i++) {
        if (!stn_es_take(parser, signs[i]))
            continue;
        stn_es_node *operand = parse_level(parser, LEVEL_POWER);
        if (operand->op == STN_ES_POWER && operand->kind == STN_ES_BINARY && !operand->bracketed)
            parser->parsed.borrowed = "a sign before **";
        return unary_of(parser, start, (stn_es_operator)(STN_ES_NOT + i), operand);
    }
    if (stn_es_take(parser, "++") || stn_es_take(parser, "--"))
        return step_of(parser, start, *start, parse_unary(parser));
    if (sees_in_any_case(parser, "not")) {
        stn_es_advance(parser);
        parser->parsed.borrowed = "not";
        return unary_of(parser, start, STN_ES_NOT, parse_level(parser, LEVEL_AND + 1));
    }
    stn_es_node *node = parse_chain(parser);
    char sign = *parser->token.start;
    if (!parser->token.starts_line && (stn_es_take(parser, "++") || stn_es_take(parser, "--")))
        return step_of(parser, start, sign, node);
    return node;
}

static stn_es_node *parse_unary(stn_es_parser *parser) {
    stn_es_node *node = stn_es_descend(parser) ? parse_prefixed(parser) : &parser->spare;
    parser->depth--;
    return node;
}

static const operator_form *binary_here(stn_es_parser *parser) {
    if (stn_es_sees(parser, "instanceof"))
        stn_es_refuse(parser, STN_ES_STUCK, "\"instanceof\" is not supported");
    /* Only a lone comparison can be the chart's spelling of ">=". */
    if (stn_es_sees(parser, "=>") &&
        (parser->depth > 1 || *stn_es_scan(parser->token.end).start == '{'))
        stn_es_refuse(parser, STN_ES_STUCK, "an arrow function is not supported");
    for (size_t i = 0; parser->token.kind != STN_ES_TOKEN_END && i < STN_COUNT(binary_forms); i++) {
        const operator_form *form = &binary_forms[i];
        if (form->borrowed ? sees_in_any_case(parser, form->text) : stn_es_sees(parser, form->text))
            return form;
    }
    return NULL;
}

static stn_es_node *parse_level(stn_es_parser *parser, int level) {
    stn_es_node *left = parse_unary(parser);
    for (const operator_form *form; (form = binary_here(parser)) != NULL && form->level >= level;) {
        stn_es_advance(parser);
        if (form->borrowed)
            parser->parsed.borrowed = form->text;
        /* Powers group from the right, so a row of them goes ever deeper. */
        bool power = form->level == LEVEL_POWER;
        parser->depth += power;
        left->next = parse_level(parser, form->level + !power);
        parser->depth -= power;
        left = stn_es_node_of(parser, STN_ES_BINARY, left->start, left);
        left->op = form->op;
        left->borrowed = form->borrowed;
    }
    return left;
}

/* Takes such as "=" or "+=", and gives the operator before its "=". */
static bool take_assigning_sign(stn_es_parser *parser, stn_es_operator *op) {
    *op = STN_ES_NO_OPERATOR;
    const stn_es_token *token = &parser->token;
    if (token->kind != STN_ES_TOKEN_SIGN || token->end[-1] != '=')
        return false;
    size_t size = (size_t)(token->end - token->start) - 1;
    for (size_t i = 0; i < STN_COUNT(binary_forms); i++)
        if (strlen(binary_forms[i].text) == size &&
            !memcmp(binary_forms[i].text, token->start, size))
            *op = binary_forms[i].op;
    if (*op >= STN_ES_OR && *op <= STN_ES_COALESCE)
        stn_es_refuse(parser, STN_ES_STUCK, "\"%.3s\" is not supported", token->start);
    stn_es_advance(parser);
    return true;
}

static stn_es_node *parse_choice_or_assignment(stn_es_parser *parser) {
    stn_es_node *left = parse_level(parser, LEVEL_OR);
    if (stn_es_take(parser, "?")) {
        stn_es_node *then = left->next = stn_es_parse_assignment(parser);
        stn_es_expect(parser, ":");
        then->next = stn_es_parse_assignment(parser);
        return stn_es_node_of(parser, STN_ES_CHOICE, left->start, left);
    }
    stn_es_operator op;
    if (!take_assigning_sign(parser, &op))
        return left;
    check_place(parser, left);
    left->next = stn_es_parse_assignment(parser);
    stn_es_node *node = stn_es_node_of(parser, STN_ES_ASSIGNMENT, left->start, left);
    node->op = op;
    return node;
}

stn_es_node *stn_es_parse_assignment(stn_es_parser *parser) {
    stn_es_node *node =
        stn_es_descend(parser) ? parse_choice_or_assignment(parser) : &parser->spare;
    parser->depth--;
    return node;
}

stn_es_node *stn_es_parse_expression(stn_es_parser *parser) {
    stn_es_node *first = stn_es_parse_assignment(parser), *last = first;
    while (stn_es_take(parser, ",")) {
        last->next = stn_es_parse_assignment(parser);
        last = last->next;
    }
    return last == first ? first : stn_es_node_of(parser, STN_ES_SEQUENCE, first->start, first);
}
