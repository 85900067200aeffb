#include "lang/scxml/ecma/parse_statements.h"

#include "lang/scxml/ecma/parser.h"

#include "base/error.h"
#include "lang/scxml/ecma/parse_expressions.h"

static stn_es_node *parse_statement(stn_es_parser *parser);

static bool at_statement_end(const stn_es_parser *parser) {
    return parser->token.kind == STN_ES_TOKEN_END || parser->token.starts_line ||
           stn_es_sees(parser, ";") || stn_es_sees(parser, "}");
}

static stn_es_node *end_statement(stn_es_parser *parser, stn_es_node *statement) {
    if (!at_statement_end(parser))
        stn_es_unexpected(parser, "\";\"");
    stn_es_take(parser, ";");
    return statement;
}

static stn_es_node *empty_block(stn_es_parser *parser) {
    return stn_es_node_of(parser, STN_ES_SEQUENCE, parser->token.start, NULL);
}

static stn_es_node *parse_statements(stn_es_parser *parser) {
    const char *start = parser->token.start;
    stn_es_node *first = NULL, **link = &first;
    while (parser->token.kind != STN_ES_TOKEN_END && !stn_es_sees(parser, "}")) {
        *link = parse_statement(parser);
        link = &(*link)->next;
    }
    return stn_es_node_of(parser, STN_ES_SEQUENCE, start, first);
}

static stn_es_node *parse_block(stn_es_parser *parser) {
    stn_es_expect(parser, "{");
    stn_es_node *block = parse_statements(parser);
    stn_es_expect(parser, "}");
    return block;
}

/* After "var". */
static stn_es_node *parse_declarations(stn_es_parser *parser) {
    const char *start = parser->token.start;
    stn_es_node *first = NULL, **link = &first;
    do {
        stn_es_node *name = stn_es_parse_identifier(parser);
        if (stn_es_take(parser, "="))
            name->next = stn_es_parse_assignment(parser);
        *link = stn_es_node_of(parser, STN_ES_DECLARATION, name->start, name);
        link = &(*link)->next;
    } while (stn_es_take(parser, ","));
    return stn_es_node_of(parser, STN_ES_SEQUENCE, start, first);
}

static stn_es_node *parse_test(stn_es_parser *parser) {
    stn_es_expect(parser, "(");
    stn_es_node *test = stn_es_parse_expression(parser);
    stn_es_expect(parser, ")");
    return test;
}

static stn_es_node *parse_if(stn_es_parser *parser, const char *start) {
    stn_es_node *test = parse_test(parser);
    stn_es_node *then = test->next = parse_statement(parser);
    if (stn_es_take(parser, "else"))
        then->next = parse_statement(parser);
    return stn_es_node_of(parser, STN_ES_CHOICE, start, test);
}

static stn_es_node *parse_loop_body(stn_es_parser *parser, const char *start, stn_es_node *test,
                                    stn_es_node *step) {
    test->next = step;
    parser->loops++;
    step->next = parse_statement(parser);
    parser->loops--;
    return stn_es_node_of(parser, STN_ES_LOOP, start, test);
}

static stn_es_node *parse_optional(stn_es_parser *parser, const char *close) {
    const char *start = parser->token.start;
    stn_es_node *part = stn_es_sees(parser, close) ? NULL : stn_es_parse_expression(parser);
    if (!part) {
        part = stn_es_node_of(parser, STN_ES_LITERAL, start, NULL);
        part->value = stn_es_boolean(true);
    }
    return part;
}

static void refuse_other_statements(stn_es_parser *parser) {
    static const char *const words[] = {"async", "const",  "debugger", "do",  "export",
                                        "let",   "switch", "throw",    "try", "with"};
    for (size_t i = 0; i < STN_COUNT(words); i++)
        if (stn_es_sees(parser, words[i]))
            stn_es_refuse(parser, STN_ES_STUCK, "\"%s\" is not supported%s", words[i],
                          *words[i] == 'c' || *words[i] == 'l' ? "; write \"var\"" : "");
}

static stn_es_node *parse_for(stn_es_parser *parser, const char *start) {
    stn_es_expect(parser, "(");
    refuse_other_statements(parser);
    stn_es_node *opening =
        stn_es_take(parser, "var") ? parse_declarations(parser) : parse_optional(parser, ";");
    if (!stn_es_take(parser, ";"))
        stn_es_refuse(parser, STN_ES_STUCK, "only \"for (start; test; step)\" is supported");
    stn_es_node *test = parse_optional(parser, ";");
    stn_es_expect(parser, ";");
    stn_es_node *step = parse_optional(parser, ")");
    stn_es_expect(parser, ")");
    opening->next = parse_loop_body(parser, start, test, step);
    return stn_es_node_of(parser, STN_ES_SEQUENCE, start, opening);
}

static stn_es_node *parse_function(stn_es_parser *parser, const char *start) {
    if (parser->depth > 1 || stn_es_sees(parser, "*"))
        stn_es_refuse(parser, STN_ES_STUCK,
                      "only a plain function at the top of a script is supported");
    const char *name = stn_es_parse_identifier(parser)->name;
    stn_es_node *parameters = NULL, **link = &parameters;
    stn_es_expect(parser, "(");
    while (parser->outcome == STN_ES_FINE && !stn_es_take(parser, ")")) {
        *link = stn_es_parse_identifier(parser);
        link = &(*link)->next;
        if (!stn_es_sees(parser, ")") && !stn_es_take(parser, ","))
            stn_es_refuse(parser, STN_ES_STUCK, "only names are supported as parameters");
    }
    parser->in_function = true;
    stn_es_node *body = parse_block(parser);
    parser->in_function = false;
    body->next = parameters;
    stn_es_node *function = stn_es_node_of(parser, STN_ES_FUNCTION, start, body);
    function->name = name;
    return function;
}

static stn_es_node *parse_jump(stn_es_parser *parser, const char *start, stn_es_kind kind) {
    bool returns = kind == STN_ES_RETURN;
    if (returns ? !parser->in_function : parser->loops == 0)
        stn_es_refuse(parser, STN_ES_THROWN, "there is no %s to leave here",
                      returns ? "function" : "loop");
    stn_es_node *value =
        returns && !at_statement_end(parser) ? stn_es_parse_expression(parser) : NULL;
    return end_statement(parser, stn_es_node_of(parser, kind, start, value));
}

static stn_es_node *parse_by_first_word(stn_es_parser *parser) {
    const char *start = parser->token.start;
    refuse_other_statements(parser);
    if (stn_es_sees(parser, "{"))
        return parse_block(parser);
    if (stn_es_take(parser, ";"))
        return empty_block(parser);
    if (stn_es_take(parser, "var"))
        return end_statement(parser, parse_declarations(parser));
    if (stn_es_take(parser, "if"))
        return parse_if(parser, start);
    if (stn_es_take(parser, "for"))
        return parse_for(parser, start);
    if (stn_es_take(parser, "while")) {
        stn_es_node *test = parse_test(parser);
        return parse_loop_body(parser, start, test, empty_block(parser));
    }
    if (stn_es_take(parser, "function"))
        return parse_function(parser, start);
    if (stn_es_take(parser, "return"))
        return parse_jump(parser, start, STN_ES_RETURN);
    if (stn_es_take(parser, "break") || stn_es_take(parser, "continue"))
        return parse_jump(parser, start, *start == 'b' ? STN_ES_BREAK : STN_ES_CONTINUE);
    stn_es_node *expression = stn_es_parse_expression(parser);
    if (stn_es_sees(parser, ":"))
        stn_es_refuse(parser, STN_ES_STUCK, "a label is not supported");
    if (expression->value.type == STN_ES_STRING &&
        strcmp(expression->value.text, "use strict") == 0)
        stn_es_refuse(parser, STN_ES_STUCK, "\"use strict\" is not supported");
    return end_statement(parser, expression);
}

static stn_es_node *parse_statement(stn_es_parser *parser) {
    stn_es_node *node = stn_es_descend(parser) ? parse_by_first_word(parser) : &parser->spare;
    parser->depth--;
    return node;
}

static stn_es_node *refusal_of(stn_es_parser *parser, const char *source) {
    stn_es_node *node = stn_arena_allocate(parser->arena, parser->allocator, 1, sizeof *node);
    const char *why =
        stn_arena_copy(parser->arena, parser->allocator, parser->problem, strlen(parser->problem));
    if (!node || !why || parser->out_of_memory)
        return NULL;
    *node = (stn_es_node){.kind = parser->outcome == STN_ES_THROWN ? STN_ES_INVALID
                                                                   : STN_ES_UNSUPPORTED,
                          .name = why,
                          .start = source,
                          .end = source + strlen(source)};
    return node;
}

stn_es_parsed stn_es_parse(stn_arena *arena, const stance_allocator *allocator, const char *source,
                           bool script) {
    stn_es_parser parser = {
        .arena = arena, .allocator = allocator, .token = {.start = source, .end = source}};
    stn_es_advance(&parser);
    parser.parsed.root = script ? parse_statements(&parser) : stn_es_parse_expression(&parser);
    stn_es_take(&parser, ";");
    if (parser.token.kind != STN_ES_TOKEN_END)
        stn_es_unexpected(&parser, "an operator");
    return parser.outcome == STN_ES_FINE ? parser.parsed
                                         : (stn_es_parsed){.root = refusal_of(&parser, source)};
}
