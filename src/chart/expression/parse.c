#include "chart/expression/expression.h"

#include "base/bytes.h"
#include "base/number.h"
#include "chart/chart.h"
#include "chart/expression/words.h"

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

/* Functions that return a node give NULL once the parse cannot go on. */
typedef struct {
    stance_chart *chart;
    const stn_parse_options *options;
    const char *text, *at;
    int depth;
    stance_status status;
    char first_problem[512];
} expression_parser;

static stn_node *parse_level(expression_parser *parser, operator_level level);

/* Takes the last error as a problem at `start`. */
static stn_node *note_problem(expression_parser *parser, const char *start, size_t size) {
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

static void skip_blanks(expression_parser *parser) {
    parser->at += strspn(parser->at, " \t\r\n");
}

static stn_node *expected_here(expression_parser *parser, const char *what) {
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
    return note_problem(parser, at, *at ? size : 0);
}

static size_t spelled_here(expression_parser *parser, const char *spelling) {
    skip_blanks(parser);
    size_t size = strlen(spelling);
    if (spelling[0] < 'a' || spelling[0] > 'z')
        return strncmp(parser->at, spelling, size) == 0 ? size : 0;
    bool same = (parser->at[0] | 0x20) == spelling[0] &&
                stn_text_equal_folded(parser->at, stn_name_length(parser->at), spelling, size);
    return same ? size : 0;
}

static bool take_spelling(expression_parser *parser, const char *spelling) {
    size_t size = spelled_here(parser, spelling);
    parser->at += size;
    return size > 0;
}

static void *parser_memory(expression_parser *parser, size_t size) {
    void *block = stn_chart_allocate(parser->chart, 1, size);
    if (!block)
        parser->status = STANCE_OUT_OF_MEMORY;
    return block;
}

static stn_node *leaf_node(expression_parser *parser, stn_op op, double number) {
    stn_node *node = parser_memory(parser, sizeof *node);
    if (node)
        *node = (stn_node){.op = (uint8_t)op, .number = number};
    return node;
}

static stn_node *text_node(expression_parser *parser, const char *text, size_t size) {
    stn_node *node = leaf_node(parser, STN_OP_TEXT, 0);
    char *copy = node ? parser_memory(parser, size + 1) : NULL;
    if (!copy)
        return NULL;
    memcpy(copy, text, size);
    node->text = copy;
    return node;
}

static stn_node *too_deep(expression_parser *parser) {
    stn_set_error("the expression is nested past the limit of %d", STANCE_MAX_NESTING);
    return note_problem(parser, parser->at, 0);
}

static void fold_constants(stn_node *node) {
    double values[STN_MAX_ARGUMENTS] = {0};
    size_t count = 0;
    for (const stn_node *operand = node->first; operand; operand = operand->next) {
        if (operand->op != STN_OP_NUMBER)
            return;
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

static stn_node *branch_node(expression_parser *parser, stn_op op, uint8_t relation,
                             stn_node *first) {
    stn_node *node = leaf_node(parser, op, 0);
    if (!node)
        return NULL;
    node->relation = relation;
    node->first = first;
    for (const stn_node *operand = first; operand; operand = operand->next) {
        if (operand->height >= STANCE_MAX_NESTING)
            return too_deep(parser);
        if (operand->height >= node->height)
            node->height = (uint8_t)(operand->height + 1);
        node->single |= operand->single;
    }
    fold_constants(node);
    if (node->op == STN_OP_COMPARE)
        recognise_test(node);
    return node;
}

/* Text in double or single quotes. A doubled quote stands for one. */
static stn_node *parse_quoted(expression_parser *parser) {
    const char *start = parser->at;
    const char *end = start + 1;
    for (; *end != *start || end[1] == *start; end += *end == *start ? 2 : 1) {
        if (*end == '\0') {
            stn_set_error("this text has no closing quote");
            return note_problem(parser, start, (size_t)(end - start));
        }
    }
    stn_node *node = leaf_node(parser, STN_OP_TEXT, 0);
    char *copy = node ? parser_memory(parser, (size_t)(end - start)) : NULL;
    if (!copy)
        return NULL;
    node->text = copy;
    for (const char *at = start + 1; at < end; at += *at == *start ? 2 : 1)
        *copy++ = *at;
    parser->at = end + 1;
    return node;
}

static bool at_quote(expression_parser *parser) {
    skip_blanks(parser);
    return *parser->at == '"' || *parser->at == '\'';
}

/* The state of in(), or the action of held(): a name, a path, or either in quotes. */
static stn_node *parse_named_argument(expression_parser *parser, stn_op op) {
    bool quoted = at_quote(parser);
    const char *start = parser->at;
    if (!quoted) {
        size_t size = strcspn(start, "() \t,");
        if (size == 0)
            return expected_here(parser, "a name");
        parser->at += size;
    }
    stn_node *node =
        quoted ? parse_quoted(parser) : text_node(parser, start, (size_t)(parser->at - start));
    if (!node)
        return NULL;
    node->op = (uint8_t)op;
    if (op == STN_OP_IN) {
        stn_state *state = NULL;
        stn_chart_resolve_near(parser->chart, parser->options->scope, node->text,
                               strlen(node->text), &state);
        if (state)
            node->id = state->id;
        else
            note_problem(parser, start, (size_t)(parser->at - start));
    }
    return take_spelling(parser, ")") ? node : expected_here(parser, "\")\"");
}

static bool parse_arguments(expression_parser *parser, bool texts, stn_node **link, size_t *count) {
    if (take_spelling(parser, ")"))
        return true;
    do {
        if (++*count > STN_MAX_ARGUMENTS) {
            stn_set_error("a call has at most %d arguments", STN_MAX_ARGUMENTS);
            return note_problem(parser, parser->at, 0);
        }
        *link = texts && at_quote(parser) ? parse_quoted(parser) : parse_level(parser, LEVEL_OR);
        if (!*link)
            return false;
        link = &(*link)->next;
    } while (take_spelling(parser, ","));
    return take_spelling(parser, ")") || expected_here(parser, "\",\" or \")\"");
}

static void note_unknown_name(expression_parser *parser, const char *name, size_t size,
                              bool called) {
    const stance_chart *chart = parser->chart;
    stn_speller speller = stn_speller_start(name, size);
    for (uint32_t i = 0; i < chart->symbol_count; i++)
        if ((chart->symbols[i].op == STN_OP_CALL) == called)
            stn_speller_offer(&speller, chart->symbols[i].name);
    stn_offer_words(&speller, called);
    stn_set_error("no %s named \"%.*s\"", called ? "function" : "variable",
                  (int)(size < 200 ? size : 200), name);
    stn_speller_suggest(&speller);
    note_problem(parser, name, size);
}

static bool word_takes(const stn_word *word, size_t count) {
    return count >= word->fewest && count <= word->most && !(word->refused_counts >> count & 1);
}

static void note_wrong_count(expression_parser *parser, const stn_word *word, const char *name,
                             size_t size, size_t count) {
    bool aliased =
        word->alias && !stn_text_equal_folded(word->name, strlen(word->name), name, size);
    const char *spelling = aliased ? word->alias : word->name;
    if (word->takes)
        stn_set_error("%s takes %s", spelling, word->takes);
    else if (word->fewest == word->most)
        stn_set_error("%s takes %d argument%s, not %zu", spelling, word->most,
                      word->most == 1 ? "" : "s", count);
    else
        stn_set_error("%s takes from %d to %d arguments, not %zu", spelling, word->fewest,
                      word->most, count);
    note_problem(parser, name, size);
}

static stn_node *word_node(expression_parser *parser, const stn_word *word, stn_node *arguments) {
    stn_node *node = branch_node(parser, stn_word_op(word), 0, arguments);
    if (!node)
        return NULL;
    if ((word->reads & STN_READS_CHANCE) && !parser->options->draws) {
        stn_state *scope = parser->chart->states[parser->options->scope];
        node->id = (uint32_t)scope->path_hash + ++scope->random_serial;
    }
    node->single |= word->single;
    return node;
}

static stn_node *parse_name(expression_parser *parser, size_t size) {
    const char *name = parser->at;
    parser->at += size;
    bool called = take_spelling(parser, "(");
    const stn_symbol *symbol = stn_chart_find_symbol(parser->chart, name, size);
    if (symbol && symbol->op != STN_OP_CALL && !called) {
        stn_node *node = leaf_node(parser, symbol->op, symbol->id ? 0 : symbol->number);
        if (node && symbol->id) {
            node->id = symbol->id;
            node->single = !parser->chart->variables[symbol->id - 1].integer;
        }
        return node;
    }
    if (symbol && symbol->op != STN_OP_CALL)
        symbol = NULL;
    const stn_word *word = symbol ? NULL : stn_find_word(name, size);
    if (word && called && word->takes_name)
        return parse_named_argument(parser, stn_word_op(word));
    if (word && !called && word->fewest > 0)
        word = NULL;
    if (!word && !symbol)
        note_unknown_name(parser, name, size, called);
    stn_node *arguments = NULL;
    size_t count = 0;
    if (called && !parse_arguments(parser, !word, &arguments, &count))
        return NULL;
    if (word && word_takes(word, count))
        return word_node(parser, word, arguments);
    if (word)
        note_wrong_count(parser, word, name, size, count);
    stn_node *node = branch_node(parser, STN_OP_CALL, 0, arguments);
    if (node && symbol)
        node->id = (uint32_t)(symbol - parser->chart->symbols);
    return node;
}

static stn_node *parse_number_here(expression_parser *parser) {
    const char *start = parser->at;
    double value = 0;
    size_t size = stn_number_parse(start, strspn(start, "0123456789.eE"), &value);
    /* The sign of an exponent is not in that span, since "1+1+1" would then be one long run. */
    if (size > 0 && (start[size] | 0x20) == 'e' &&
        (start[size + 1] == '-' || start[size + 1] == '+'))
        size = stn_number_parse(start, size + 2 + strspn(start + size + 2, "0123456789"), &value);
    if (size == 0)
        return expected_here(parser, "a number, a name or \"(\"");
    parser->at += size;
    if (!isfinite(value)) {
        stn_set_error("this number is too large");
        note_problem(parser, start, size);
    }
    return leaf_node(parser, STN_OP_NUMBER, value);
}

static stn_node *parse_prefixed(expression_parser *parser, stn_op op, operator_level level) {
    stn_node *operand = parse_level(parser, level);
    return operand ? branch_node(parser, op, 0, operand) : NULL;
}

static stn_node *parse_operand(expression_parser *parser) {
    if (take_spelling(parser, "not"))
        return parse_prefixed(parser, STN_OP_NOT, LEVEL_NOT);
    if (take_spelling(parser, "!"))
        return parse_prefixed(parser, STN_OP_NOT, LEVEL_SIGN);
    if (take_spelling(parser, "-"))
        return parse_prefixed(parser, STN_OP_NEGATE, LEVEL_SIGN);
    if (take_spelling(parser, "+"))
        return parse_level(parser, LEVEL_SIGN);
    if (take_spelling(parser, "(")) {
        stn_node *inner = parse_level(parser, LEVEL_OR);
        return !inner || take_spelling(parser, ")") ? inner : expected_here(parser, "\")\"");
    }
    if (at_quote(parser)) {
        stn_set_error("text in quotes cannot be used as a number");
        return note_problem(parser, parser->at, 1);
    }
    size_t size = stn_name_length(parser->at);
    return size > 0 ? parse_name(parser, size) : parse_number_here(parser);
}

static const binary_operator *operator_here(expression_parser *parser) {
    skip_blanks(parser);
    for (size_t i = 0; *parser->at != '\0' && i < STN_COUNT(binary_operators); i++)
        if (spelled_here(parser, binary_operators[i].text))
            return &binary_operators[i];
    return NULL;
}

static stn_node *parse_level(expression_parser *parser, operator_level level) {
    if (parser->depth > STANCE_MAX_NESTING)
        return too_deep(parser);
    parser->depth++;
    stn_node *left = parse_operand(parser);
    bool compared = false;
    for (const binary_operator *found;
         left && (found = operator_here(parser)) != NULL && found->level >= level;) {
        if (compared && found->level == LEVEL_COMPARE) {
            stn_set_error("comparisons cannot be chained; write it as \"a < b and b < c\"");
            return note_problem(parser, parser->at, strlen(found->text));
        }
        compared = found->level == LEVEL_COMPARE;
        parser->at += strlen(found->text);
        left->next = parse_level(
            parser, found->level == LEVEL_POWER ? LEVEL_POWER : (operator_level)(found->level + 1));
        left = left->next ? branch_node(parser, found->op, found->relation, left) : NULL;
    }
    parser->depth--;
    return left;
}

static stn_node *parse_print_piece(expression_parser *parser) {
    const char *start = parser->at;
    if (*start == '{' && start[1] != '{') {
        parser->at++;
        stn_node *node = parse_level(parser, LEVEL_OR);
        return !node || take_spelling(parser, "}") ? node : expected_here(parser, "\"}\"");
    }
    size_t size = strcspn(start, "{}");
    if (size > 0) {
        parser->at += size;
        return text_node(parser, start, size);
    }
    /* A doubled brace stands for one. */
    parser->at += start[0] == start[1] ? 2 : 1;
    return text_node(parser, start, 1);
}

static stn_node *parse_list(expression_parser *parser) {
    stn_node *first = NULL;
    stn_node **link = &first;
    do {
        *link = parse_level(parser, LEVEL_OR);
        if (!*link)
            return NULL;
        link = &(*link)->next;
    } while (parser->options->list && take_spelling(parser, ","));
    return first;
}

static stn_node *parse_whole(expression_parser *parser) {
    if (!parser->options->print) {
        stn_node *root = parse_list(parser);
        return !root || *parser->at == '\0' ? root : expected_here(parser, "an operator");
    }
    stn_node *first = *parser->at == '\0' ? text_node(parser, "", 0) : parse_print_piece(parser);
    for (stn_node *last = first; last && *parser->at != '\0'; last = last->next)
        last->next = parse_print_piece(parser);
    return first;
}

stance_result stn_expression_parse(stance_chart *chart, const char *text,
                                   const stn_parse_options *options,
                                   const stn_expression **expression) {
    stn_parse_options given = options ? *options : (stn_parse_options){0};
    stn_expression *made = stn_chart_allocate(chart, 1, sizeof *made);
    const char *copy = stn_chart_copy_text(chart, text);
    if (!made || !copy)
        return stn_out_of_memory();
    expression_parser parser = {.chart = chart, .options = &given, .text = copy, .at = copy};
    const stn_node *root = parse_whole(&parser);
    if (parser.status == STANCE_OUT_OF_MEMORY)
        return stn_out_of_memory();
    if (parser.status != STANCE_OK && given.on_problem)
        return stn_refuse(parser.status, "%s", parser.first_problem);
    if (parser.status != STANCE_OK)
        return stn_refuse(parser.status, "in \"%.200s\": %s", text, parser.first_problem);
    *made = (stn_expression){root, copy, (uint32_t)stn_hash_bytes(0, copy, strlen(copy)),
                             .place = given.place};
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
