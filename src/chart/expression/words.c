#include "chart/expression/words.h"

#include "base/maths.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

const stn_word stn_expression_words[] = {
    {"true", STN_OP_NUMBER, 0, 0, 1},
    {"false", STN_OP_NUMBER, 0, 0, 0},
    {"pi", STN_OP_NUMBER, 0, 0, STN_PI},
    {"time", STN_OP_TIME, 0, 0, 0},
    {"ticks", STN_OP_TICKS, 0, 0, 0},
    {"dt", STN_OP_DT, 0, 0, 0},
    {"self", STN_OP_SELF, 0, 0, 0},
    {"other", STN_OP_OTHER, 0, 0, 0},
    {"x", STN_OP_X, 0, 0, 0},
    {"y", STN_OP_Y, 0, 0, 0},
    {"z", STN_OP_Z, 0, 0, 0},
    {"yaw", STN_OP_YAW, 0, 0, 0},
    {"rnd", STN_OP_RANDOM, 0, 2, 0},
    {"in", STN_OP_IN, 1, 1, 0},
    {"held", STN_OP_HELD, 1, 1, 0},
    {"after", STN_OP_AFTER, 1, 1, 0},
    {"distance", STN_OP_DISTANCE, 1, 3, 0},
    {"abs", STN_OP_ABS, 1, 1, 0},
    {"sgn", STN_OP_SIGN, 1, 1, 0},
    {"sign", STN_OP_SIGN, 1, 1, 0},
    {"int", STN_OP_FLOOR, 1, 1, 0},
    {"floor", STN_OP_FLOOR, 1, 1, 0},
    {"ceil", STN_OP_CEIL, 1, 1, 0},
    {"round", STN_OP_ROUND, 1, 1, 0},
    {"sqrt", STN_OP_SQRT, 1, 1, 0},
    {"sqr", STN_OP_SQRT, 1, 1, 0},
    {"sin", STN_OP_SIN, 1, 1, 0},
    {"cos", STN_OP_COS, 1, 1, 0},
    {"tan", STN_OP_TAN, 1, 1, 0},
    {"asin", STN_OP_ASIN, 1, 1, 0},
    {"acos", STN_OP_ACOS, 1, 1, 0},
    {"atan", STN_OP_ATAN, 1, 1, 0},
    {"atn", STN_OP_ATAN, 1, 1, 0},
    {"atan2", STN_OP_ATAN2, 2, 2, 0},
    {"exp", STN_OP_EXP, 1, 1, 0},
    {"log", STN_OP_LOG, 1, 1, 0},
    {"pow", STN_OP_POWER, 2, 2, 0},
    {"min", STN_OP_MIN, 2, STN_MAX_ARGUMENTS, 0},
    {"max", STN_OP_MAX, 2, STN_MAX_ARGUMENTS, 0},
    {"clamp", STN_OP_CLAMP, 3, 3, 0},
    {"lerp", STN_OP_LERP, 3, 3, 0},
    {NULL, STN_OP_NUMBER, 0, 0, 0},
};

const stn_word *stn_find_word(const char *name, size_t size) {
    for (const stn_word *word = stn_expression_words; word->name; word++)
        if (strlen(word->name) == size && stn_text_equal_folded(word->name, size, name, size))
            return word;
    return NULL;
}

/* Beyond ASCII, everything but the blocks of spaces, punctuation and signs counts as a letter. */
static bool is_name_character(uint32_t c) {
    if (c < 0x80)
        return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    bool joiner = c == 0x200c || c == 0x200d;
    return joiner || !(c < 0xc0 || c == 0xd7 || c == 0xf7 || (c >= 0x2000 && c < 0x2c00) ||
                       (c >= 0x3000 && c < 0x3005) || c == 0xfeff || (c > 0xff00 && c < 0xff21));
}

size_t stn_name_length(const char *text) {
    size_t at = 0;
    uint32_t character = 0;
    if (text[0] >= '0' && text[0] <= '9')
        return 0;
    /* Decoding stops at the terminator, which is never a continuation byte. */
    for (size_t step; (step = stn_utf8_decode(text + at, 4, &character)) > 0; at += step)
        if (!is_name_character(character))
            break;
    return at;
}

bool stn_expression_name_is_valid(const char *name) {
    static const char *const operators[] = {"and", "or", "not", "mod"};
    size_t size = strlen(name);
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (stn_text_equal_folded(operators[i], strlen(operators[i]), name, size))
            return false;
    return size > 0 && stn_name_length(name) == size;
}

static double extreme_of(const double *values, size_t count, bool greatest) {
    double best = values[0];
    for (size_t i = 1; i < count; i++)
        if (greatest ? values[i] > best : values[i] < best)
            best = values[i];
    return best;
}

double stn_apply_op(stn_op op, const double *operands, size_t count) {
    double a = operands[0];
    double b = count > 1 ? operands[1] : 0;
    switch (op) {
    case STN_OP_NEGATE:
        return 0 - a;
    case STN_OP_ADD:
        return a + b;
    case STN_OP_SUBTRACT:
        return a - b;
    case STN_OP_MULTIPLY:
        return a * b;
    case STN_OP_DIVIDE:
        return a / b;
    case STN_OP_MODULO:
        return fmod(a, b);
    case STN_OP_POWER:
        return stn_pow(a, b);
    case STN_OP_ABS:
        return fabs(a);
    case STN_OP_SIGN:
        return (a > 0) - (a < 0);
    case STN_OP_FLOOR:
        return floor(a);
    case STN_OP_CEIL:
        return ceil(a);
    case STN_OP_ROUND:
        return round(a);
    case STN_OP_SQRT:
        return sqrt(a);
    case STN_OP_SIN:
        return stn_sin(a);
    case STN_OP_COS:
        return stn_cos(a);
    case STN_OP_TAN:
        return stn_tan(a);
    case STN_OP_ASIN:
        return stn_asin(a);
    case STN_OP_ACOS:
        return stn_acos(a);
    case STN_OP_ATAN:
        return stn_atan2(a, 1);
    case STN_OP_ATAN2:
        return stn_atan2(a, b);
    case STN_OP_EXP:
        return stn_exp(a);
    case STN_OP_LOG:
        return stn_log(a);
    case STN_OP_MIN:
    case STN_OP_MAX:
        return extreme_of(operands, count, op == STN_OP_MAX);
    case STN_OP_CLAMP:
        return a < b ? b : a > operands[2] ? operands[2] : a;
    case STN_OP_LERP:
        return a + (b - a) * operands[2];
    default:
        return 0;
    }
}
