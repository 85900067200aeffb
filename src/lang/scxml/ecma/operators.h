/* ECMAScript's operators on values. Those that skip an operand are the evaluator's. */
#ifndef STN_LANG_SCXML_ECMA_OPERATORS_H
#define STN_LANG_SCXML_ECMA_OPERATORS_H

#include "lang/scxml/ecma/value.h"

typedef enum {
    STN_ES_NO_OPERATOR,
    STN_ES_OR,
    STN_ES_AND,
    STN_ES_COALESCE,
    STN_ES_EQUAL,
    STN_ES_DIFFERS,
    STN_ES_SAME,
    STN_ES_NOT_SAME,
    STN_ES_LESS,
    STN_ES_AT_MOST,
    STN_ES_GREATER,
    STN_ES_AT_LEAST,
    STN_ES_IN,
    STN_ES_ADD,
    STN_ES_SUBTRACT,
    STN_ES_MULTIPLY,
    STN_ES_DIVIDE,
    STN_ES_REMAINDER,
    STN_ES_POWER,
    STN_ES_BIT_OR,
    STN_ES_BIT_XOR,
    STN_ES_BIT_AND,
    STN_ES_SHIFT_LEFT,
    STN_ES_SHIFT_RIGHT,
    STN_ES_SHIFT_UNSIGNED,
    /* With one operand. */
    STN_ES_NOT,
    STN_ES_NEGATE,
    STN_ES_PLUS,
    STN_ES_BIT_NOT,
    STN_ES_TYPEOF,
    STN_ES_VOID,
    STN_ES_DELETE
} stn_es_operator;

static inline bool stn_es_is_comparison(stn_es_operator op) {
    return op >= STN_ES_EQUAL && op <= STN_ES_AT_LEAST;
}

/* As `===`. */
bool stn_es_same(stn_es_value a, stn_es_value b);
double stn_es_power(double base, double exponent);
stn_es_value stn_es_unary(stn_es_heap *heap, stn_es_operator op, stn_es_value a);
stn_es_value stn_es_binary(stn_es_heap *heap, stn_es_operator op, stn_es_value a, stn_es_value b);

#endif
