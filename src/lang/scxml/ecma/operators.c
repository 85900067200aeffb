#include "lang/scxml/ecma/operators.h"

#include "base/maths.h"
#include "lang/scxml/ecma/object.h"

bool stn_es_same(stn_es_value a, stn_es_value b) {
    if (a.type != b.type)
        return false;
    if (a.type == STN_ES_STRING)
        return strcmp(a.text, b.text) == 0;
    if (a.type == STN_ES_OBJECT)
        return a.object == b.object;
    return stn_es_is_nullish(a) || a.number == b.number;
}

static bool loosely_equal(stn_es_heap *heap, stn_es_value a, stn_es_value b) {
    if (stn_es_is_nullish(a) || stn_es_is_nullish(b))
        return stn_es_is_nullish(a) && stn_es_is_nullish(b);
    if (a.type != b.type) {
        a = stn_es_to_primitive(heap, a);
        b = stn_es_to_primitive(heap, b);
    }
    return a.type == b.type ? stn_es_same(a, b)
                            : stn_es_to_number(heap, a) == stn_es_to_number(heap, b);
}

/* In UTF-16, the characters from U+E000 to U+FFFF come after those beyond them. */
static double rank_of_byte(char byte) {
    unsigned char value = (unsigned char)byte;
    return value == 0xee || value == 0xef ? value + 0x10 : value;
}

static bool in_order(stn_es_heap *heap, stn_es_operator op, stn_es_value a, stn_es_value b) {
    a = stn_es_to_primitive(heap, a);
    b = stn_es_to_primitive(heap, b);
    if (a.type == STN_ES_STRING && b.type == STN_ES_STRING) {
        size_t at = 0;
        while (a.text[at] && a.text[at] == b.text[at])
            at++;
        a = stn_es_number(rank_of_byte(a.text[at]));
        b = stn_es_number(rank_of_byte(b.text[at]));
    }
    double x = stn_es_to_number(heap, a), y = stn_es_to_number(heap, b);
    if (x == y)
        return op == STN_ES_AT_MOST || op == STN_ES_AT_LEAST;
    return op == STN_ES_LESS || op == STN_ES_AT_MOST ? x < y : x > y;
}

static stn_es_value add(stn_es_heap *heap, stn_es_value a, stn_es_value b) {
    a = stn_es_to_primitive(heap, a);
    b = stn_es_to_primitive(heap, b);
    if (a.type != STN_ES_STRING && b.type != STN_ES_STRING)
        return stn_es_number(stn_es_to_number(heap, a) + stn_es_to_number(heap, b));
    const char *left = stn_es_to_text(heap, a), *right = stn_es_to_text(heap, b);
    size_t first = strlen(left), second = strlen(right);
    char *joined = stn_es_allocate(heap, first + second + 1, 1);
    if (joined) {
        memcpy(joined, left, first + 1);
        memcpy(joined + first, right, second + 1);
    }
    return stn_es_string(joined);
}

static uint32_t bits_of(double number) {
    return isfinite(number) ? (uint32_t)(int64_t)fmod(number, 0x1p32) : 0;
}

static double signed_number(uint32_t bits) {
    return bits >> 31 ? bits - 0x1p32 : bits;
}

double stn_es_power(double base, double exponent) {
    return isnan(exponent) || (fabs(base) == 1 && isinf(exponent)) ? NAN : stn_pow(base, exponent);
}

static double calculate(stn_es_operator op, double x, double y) {
    switch (op) {
    case STN_ES_SUBTRACT:
        return x - y;
    case STN_ES_MULTIPLY:
        return x * y;
    case STN_ES_DIVIDE:
        return x / y;
    case STN_ES_REMAINDER:
        return fmod(x, y);
    case STN_ES_POWER:
        return stn_es_power(x, y);
    case STN_ES_BIT_OR:
        return signed_number(bits_of(x) | bits_of(y));
    case STN_ES_BIT_XOR:
        return signed_number(bits_of(x) ^ bits_of(y));
    case STN_ES_BIT_AND:
        return signed_number(bits_of(x) & bits_of(y));
    case STN_ES_SHIFT_LEFT:
        return signed_number(bits_of(x) << (bits_of(y) & 31));
    case STN_ES_SHIFT_RIGHT:
        return floor(ldexp(signed_number(bits_of(x)), -(int)(bits_of(y) & 31)));
    default:
        return bits_of(x) >> (bits_of(y) & 31);
    }
}

stn_es_value stn_es_binary(stn_es_heap *heap, stn_es_operator op, stn_es_value a, stn_es_value b) {
    if (a.type == STN_ES_STRING)
        stn_es_spend(heap, strlen(a.text) / 16);
    if (op == STN_ES_EQUAL || op == STN_ES_DIFFERS)
        return stn_es_boolean(loosely_equal(heap, a, b) == (op == STN_ES_EQUAL));
    if (op == STN_ES_SAME || op == STN_ES_NOT_SAME)
        return stn_es_boolean(stn_es_same(a, b) == (op == STN_ES_SAME));
    if (stn_es_is_comparison(op))
        return stn_es_boolean(in_order(heap, op, a, b));
    if (op == STN_ES_IN)
        return b.type == STN_ES_OBJECT ? stn_es_boolean(stn_es_has(heap, b, a))
                                       : stn_es_throw(heap, "\"in\" needs an object on its right");
    if (op == STN_ES_ADD)
        return add(heap, a, b);
    return stn_es_number(calculate(op, stn_es_to_number(heap, a), stn_es_to_number(heap, b)));
}

stn_es_value stn_es_unary(stn_es_heap *heap, stn_es_operator op, stn_es_value a) {
    static const char *const types[] = {"undefined", "object", "boolean",
                                        "number",    "string", "object"};
    switch (op) {
    case STN_ES_NOT:
        return stn_es_boolean(!stn_es_truth(a));
    case STN_ES_NEGATE:
        return stn_es_number(-stn_es_to_number(heap, a));
    case STN_ES_PLUS:
        return stn_es_number(stn_es_to_number(heap, a));
    case STN_ES_BIT_NOT:
        return stn_es_number(signed_number(~bits_of(stn_es_to_number(heap, a))));
    case STN_ES_TYPEOF:
        return stn_es_string(types[a.type]);
    default:
        return STN_ES_NOTHING;
    }
}
