/* The words that every expression knows. */
#ifndef STN_CHART_EXPRESSION_WORDS_H
#define STN_CHART_EXPRESSION_WORDS_H

#include "chart/expression/expression.h"

typedef struct {
    const char *name;
    stn_op op;
    uint8_t fewest, most; /* arguments */
    double number;
} stn_word;

/* Ends with a null name. */
extern const stn_word stn_expression_words[];

const stn_word *stn_find_word(const char *name, size_t size);

/* The bytes of the name at the start of `text`, or 0. */
size_t stn_name_length(const char *text);

#endif
