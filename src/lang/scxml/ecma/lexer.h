/* ECMAScript's text as tokens. */
#ifndef STN_LANG_SCXML_ECMA_LEXER_H
#define STN_LANG_SCXML_ECMA_LEXER_H

#include "lang/scxml/ecma/value.h"

typedef enum {
    STN_ES_TOKEN_END,
    STN_ES_TOKEN_NUMBER,
    STN_ES_TOKEN_STRING, /* with its quotes */
    STN_ES_TOKEN_NAME,
    STN_ES_TOKEN_SIGN,
    STN_ES_TOKEN_BROKEN,     /* no ECMAScript; see `problem` */
    STN_ES_TOKEN_UNSUPPORTED /* `problem` names it */
} stn_es_token_kind;

typedef struct {
    stn_es_token_kind kind;
    const char *start, *end;
    double number;
    const char *problem;
    bool starts_line;
    bool unusual; /* a chart would misread it, as 010, or the comment before it */
} stn_es_token;

/* The first token at or after `text`. */
stn_es_token stn_es_scan(const char *text);

/* What is between a string's quotes. `to` has room for as many bytes, and is all zero. It is stuck
 * on a zero byte and on half of a surrogate pair. */
stn_es_outcome stn_es_unescape(const char *start, const char *end, char *to);

#endif
