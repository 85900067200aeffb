/* What the parsers of expressions and of statements share. After a failure the text seems to end,
 * and each new node is a spare one, so nothing need be checked on the way. */
#ifndef STN_LANG_SCXML_ECMA_PARSER_H
#define STN_LANG_SCXML_ECMA_PARSER_H

#include "lang/scxml/ecma/lexer.h"
#include "lang/scxml/ecma/syntax.h"

typedef struct {
    stn_arena *arena;
    const stance_allocator *allocator;
    stn_es_token token;   /* the next */
    const char *last_end; /* of the token before it */
    int depth, loops;
    bool in_function, out_of_memory;
    stn_es_outcome outcome;
    char problem[200];
    stn_es_parsed parsed;
    stn_es_node spare;
} stn_es_parser;

/* STN_ES_THROWN is for what is no ECMAScript, and STN_ES_STUCK for what is not supported. */
void stn_es_refuse(stn_es_parser *parser, stn_es_outcome outcome, const char *format, ...)
    STN_PRINTF(3, 4);
void stn_es_unexpected(stn_es_parser *parser, const char *wanted);

void stn_es_advance(stn_es_parser *parser);
bool stn_es_sees(const stn_es_parser *parser, const char *text);
bool stn_es_take(stn_es_parser *parser, const char *text);
void stn_es_expect(stn_es_parser *parser, const char *text);
/* Takes the token, and gives its text, or for a string its value. */
const char *stn_es_take_text(stn_es_parser *parser);

/* Goes one level deeper, which the caller undoes. False past the limit. */
bool stn_es_descend(stn_es_parser *parser);
/* It runs from `start` to the last token taken. `first` leads its operands, or is NULL. */
stn_es_node *stn_es_node_of(stn_es_parser *parser, stn_es_kind kind, const char *start,
                            stn_es_node *first);

stn_es_node *stn_es_parse_identifier(stn_es_parser *parser);

#endif
