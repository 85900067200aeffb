/* Finds where an expression ends, and hands it to the machine's parser. Values and operators take
 * turns, so a word that comes where an operator should is the next part of the statement, whatever
 * it is called. */
#ifndef STN_LANG_BASIC_EXPRESSIONS_PHRASE_H
#define STN_LANG_BASIC_EXPRESSIONS_PHRASE_H

#include "lang/basic/text/loader.h"

typedef enum {
    STN_PHRASE_WHOLE,
    STN_PHRASE_CONDITION, /* stops before an AND that is followed by a trigger */
    STN_PHRASE_SUM        /* stops before a comparison, AND or OR */
} stn_phrase_extent;

typedef struct {
    const char *text;     /* "0" after an error */
    const stn_node *root; /* NULL after an error */
    const stn_token *start;
    bool has_or; /* outside any brackets */
    bool random;
} stn_phrase;

stn_phrase stn_load_phrase(stn_loader *loader, stn_phrase_extent extent);
/* The text as an expression would have it. */
const char *stn_load_quote(stn_loader *loader, const char *text);
/* Whether an expression, and not an option or the end, starts at the current token. */
bool stn_load_at_value(const stn_loader *loader);

#endif
