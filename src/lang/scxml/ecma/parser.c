#include "lang/scxml/ecma/parser.h"

#include "base/text.h"
#include "lang/scxml/ecma/object.h"

#include <stance/chart.h>
#include <stdarg.h>
#include <stdio.h>

void stn_es_refuse(stn_es_parser *parser, stn_es_outcome outcome, const char *format, ...) {
    if (parser->outcome != STN_ES_FINE)
        return;
    char problem[sizeof parser->problem + 8];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    stn_text_copy(parser->problem, sizeof parser->problem, problem);
    parser->outcome = outcome;
    parser->token.kind = STN_ES_TOKEN_END;
    parser->token.end = parser->token.start;
}

void stn_es_unexpected(stn_es_parser *parser, const char *wanted) {
    const stn_es_token *token = &parser->token;
    if (token->kind == STN_ES_TOKEN_END)
        stn_es_refuse(parser, STN_ES_THROWN, "expected %s, but it ends here", wanted);
    else
        stn_es_refuse(parser, STN_ES_THROWN, "expected %s, but found \"%.*s\"", wanted,
                      (int)(token->end - token->start), token->start);
}

void stn_es_advance(stn_es_parser *parser) {
    if (parser->outcome != STN_ES_FINE)
        return;
    parser->last_end = parser->token.end;
    parser->token = stn_es_scan(parser->token.end);
    parser->parsed.unusual |= parser->token.unusual;
    if (parser->token.kind == STN_ES_TOKEN_BROKEN)
        stn_es_refuse(parser, STN_ES_THROWN, "%s", parser->token.problem);
    else if (parser->token.kind == STN_ES_TOKEN_UNSUPPORTED)
        stn_es_refuse(parser, STN_ES_STUCK, "%s is not supported", parser->token.problem);
}

bool stn_es_sees(const stn_es_parser *parser, const char *text) {
    size_t size = (size_t)(parser->token.end - parser->token.start);
    return *parser->token.start == *text && size == strlen(text) &&
           memcmp(parser->token.start, text, size) == 0;
}

bool stn_es_take(stn_es_parser *parser, const char *text) {
    bool found = stn_es_sees(parser, text);
    if (found)
        stn_es_advance(parser);
    return found;
}

void stn_es_expect(stn_es_parser *parser, const char *text) {
    if (stn_es_take(parser, text))
        return;
    char quoted[8];
    (void)snprintf(quoted, sizeof quoted, "\"%s\"", text);
    stn_es_unexpected(parser, quoted);
}

static void *allocate(stn_es_parser *parser, size_t size) {
    void *block = stn_arena_allocate(parser->arena, parser->allocator, 1, size);
    parser->out_of_memory |= !block;
    if (!block)
        stn_es_refuse(parser, STN_ES_STUCK, "out of memory");
    return block;
}

const char *stn_es_take_text(stn_es_parser *parser) {
    stn_es_token token = parser->token;
    char *text = allocate(parser, (size_t)(token.end - token.start) + 1);
    if (!text)
        return "";
    stn_es_outcome outcome = STN_ES_FINE;
    if (token.kind == STN_ES_TOKEN_STRING)
        outcome = stn_es_unescape(token.start + 1, token.end - 1, text);
    else
        memcpy(text, token.start, (size_t)(token.end - token.start));
    if (outcome != STN_ES_FINE)
        stn_es_refuse(parser, outcome, "an escape in its text names no character");
    stn_es_advance(parser);
    return text;
}

bool stn_es_descend(stn_es_parser *parser) {
    if (++parser->depth > 2 * STANCE_MAX_NESTING + 8)
        stn_es_refuse(parser, STN_ES_STUCK, "it is nested past the limit of %d",
                      STANCE_MAX_NESTING);
    return parser->outcome == STN_ES_FINE;
}

stn_es_node *stn_es_node_of(stn_es_parser *parser, stn_es_kind kind, const char *start,
                            stn_es_node *first) {
    stn_es_node *node = parser->outcome == STN_ES_FINE ? allocate(parser, sizeof *node) : NULL;
    if (!node)
        return &parser->spare;
    *node = (stn_es_node){.kind = kind, .start = start, .first = first};
    node->end = parser->last_end > start ? parser->last_end : start;
    for (const stn_es_node *operand = first; operand; operand = operand->next)
        if (operand->height >= node->height)
            node->height = (uint16_t)(operand->height + 1);
    if (node->height > STN_ES_MAX_HEIGHT)
        stn_es_refuse(parser, STN_ES_STUCK, "it has more than %d operators in a row",
                      STN_ES_MAX_HEIGHT);
    return node;
}

bool stn_es_is_identifier(const char *name) {
    stn_es_token token = stn_es_scan(name);
    return token.kind == STN_ES_TOKEN_NAME && token.start == name && !*token.end &&
           !stn_es_is_listed(
               "break case catch class const continue debugger default delete do else "
               "enum export extends false finally for function if import in instanceof "
               "new null return super switch this throw true try typeof var void while with",
               name);
}

stn_es_node *stn_es_parse_identifier(stn_es_parser *parser) {
    const char *start = parser->token.start;
    if (stn_es_sees(parser, "[") || stn_es_sees(parser, "{") || stn_es_sees(parser, "..."))
        stn_es_refuse(parser, STN_ES_STUCK, "taking a value apart is not supported");
    else if (parser->token.kind != STN_ES_TOKEN_NAME)
        stn_es_unexpected(parser, "a value or a name");
    const char *name = stn_es_take_text(parser);
    if (stn_es_is_listed("class function import new super this", name))
        stn_es_refuse(parser, STN_ES_STUCK, "\"%s\" is not supported here", name);
    else if (!stn_es_is_identifier(name))
        stn_es_refuse(parser, STN_ES_THROWN, "\"%s\" is a reserved word", name);
    stn_es_node *node = stn_es_node_of(parser, STN_ES_NAME, start, NULL);
    node->name = name;
    return node;
}
