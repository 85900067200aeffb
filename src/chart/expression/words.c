#include "chart/expression/words.h"

#include "base/maths.h"

#include <math.h>
#include <string.h>

#define PURE_WORD(name, value)                                                                     \
    static double word_##name(const double *x, size_t count) {                                     \
        (void)x;                                                                                   \
        (void)count;                                                                               \
        return value;                                                                              \
    }

static double extreme_of(const double *values, size_t count, bool greatest) {
    double best = values[0];
    for (size_t i = 1; i < count; i++)
        if (greatest ? values[i] > best : values[i] < best)
            best = values[i];
    return best;
}

static double clamp_between(double value, double low, double high) {
    if (value < low)
        return low;
    return value > high ? high : value;
}

/* fmod is slow, and most remainders are of small whole numbers. */
static double remainder_of(double number, double divisor) {
    bool are_small = number >= 1 && number <= INT32_MAX && divisor >= 1 && divisor <= INT32_MAX;
    if (are_small && number == (int32_t)number && divisor == (int32_t)divisor)
        return (int32_t)number % (int32_t)divisor;
    return fmod(number, divisor);
}

PURE_WORD(yes, 1)
PURE_WORD(no, 0)
PURE_WORD(pi, STN_PI)
PURE_WORD(negation, !stn_is_true(x[0]))
PURE_WORD(both, stn_is_true(x[0]) && stn_is_true(x[1]))
PURE_WORD(either, stn_is_true(x[0]) || stn_is_true(x[1]))
PURE_WORD(same, x[0])
PURE_WORD(negate, 0 - x[0])
PURE_WORD(add, x[0] + x[1])
PURE_WORD(subtract, x[0] - x[1])
PURE_WORD(multiply, x[0] * x[1])
PURE_WORD(divide, x[0] / x[1])
PURE_WORD(modulo, remainder_of(x[0], x[1]))
PURE_WORD(power, stn_pow(x[0], x[1]))
PURE_WORD(abs, fabs(x[0]))
PURE_WORD(sign, (x[0] > 0) - (x[0] < 0))
PURE_WORD(floor, floor(x[0]))
PURE_WORD(ceil, ceil(x[0]))
PURE_WORD(round, round(x[0]))
PURE_WORD(sqrt, sqrt(x[0]))
PURE_WORD(sin, stn_sin(x[0]))
PURE_WORD(cos, stn_cos(x[0]))
PURE_WORD(tan, stn_tan(x[0]))
PURE_WORD(asin, stn_asin(x[0]))
PURE_WORD(acos, stn_acos(x[0]))
PURE_WORD(exp, stn_exp(x[0]))
PURE_WORD(log, stn_log(x[0]))
PURE_WORD(atan, stn_atan2(x[0], 1))
PURE_WORD(atan2, stn_atan2(x[0], x[1]))
PURE_WORD(min, extreme_of(x, count, false))
PURE_WORD(max, extreme_of(x, count, true))
PURE_WORD(clamp, clamp_between(x[0], x[1], x[2]))
PURE_WORD(lerp, x[0] + (x[1] - x[0]) * x[2])

#define SEES_OTHERS .reads = STN_READS_WORLD, .column = STN_FORM_HOST, .yields = true
#define ZERO_OR_ONE .range = {.has_low = true, .has_high = true, .high = 1, .whole = true}
#define NOT_NEGATIVE .range.has_low = true
#define WITHIN_ONE .range = {.has_low = true, .has_high = true, .low = -1, .high = 1}

const stn_word stn_words[STN_OPS] = {
    [STN_OP_NUMBER] = {.column = STN_FORM_PLAIN},
    [STN_OP_TEXT] = {.column = STN_FORM_PLAIN},
    [STN_OP_COMPARE] = {.column = STN_FORM_TRUTH},
    [STN_OP_VARIABLE] = {.reads = STN_READS_VARIABLE, .column = STN_FORM_PLAIN},
    [STN_OP_TEST] = {.reads = STN_READS_VARIABLE, .column = STN_FORM_TRUTH},
    [STN_OP_VALUE] = {.reads = STN_READS_EVENT | STN_READS_STATES, .column = STN_FORM_ROW},
    [STN_OP_CALL] = {.reads = STN_READS_GAME},
    [STN_OP_NOT] = {.scalar = word_negation, .column = STN_FORM_TRUTH},
    [STN_OP_AND] = {.scalar = word_both, .column = STN_FORM_TRUTH},
    [STN_OP_OR] = {.scalar = word_either, .column = STN_FORM_TRUTH},
    [STN_OP_GOING] = {"going", .fewest = 1, .most = 1, .reads = STN_READS_EVENT, .takes_name = true,
                      .yields = true, .names_state = true},
    [STN_OP_COMING] = {"coming", .fewest = 1, .most = 1, .reads = STN_READS_EVENT,
                       .takes_name = true, .yields = true, .names_state = true},
    [STN_OP_NEGATE] = {.scalar = word_negate, .kernel = STN_KERNEL_NEGATE},
    [STN_OP_ADD] = {.scalar = word_add, .kernel = STN_KERNEL_ADD},
    [STN_OP_SUBTRACT] = {.scalar = word_subtract, .kernel = STN_KERNEL_SUBTRACT},
    [STN_OP_MULTIPLY] = {.scalar = word_multiply, .kernel = STN_KERNEL_MULTIPLY},
    [STN_OP_DIVIDE] = {.scalar = word_divide, .kernel = STN_KERNEL_DIVIDE},
    [STN_OP_MODULO] = {.scalar = word_modulo},

    [STN_OP_TRUE] = {"true", .scalar = word_yes},
    [STN_OP_FALSE] = {"false", .scalar = word_no},
    [STN_OP_PI] = {"pi", .scalar = word_pi},

    [STN_OP_TIME] = {"time", .reads = STN_READS_CLOCK, NOT_NEGATIVE, .column = STN_FORM_ROW},
    [STN_OP_TICKS] = {"ticks", .reads = STN_READS_CLOCK, NOT_NEGATIVE, .range.whole = true,
                      .column = STN_FORM_ROW},
    [STN_OP_AFTER] = {"after", NULL, 1, 1, .reads = STN_READS_CLOCK, .column = STN_FORM_ROW},
    [STN_OP_DT] = {"dt", .reads = STN_READS_STEP, NOT_NEGATIVE, .column = STN_FORM_PLAIN},
    [STN_OP_SELF] = {"self", .reads = STN_READS_IDENTITY, .column = STN_FORM_ROW},
    [STN_OP_OTHER] = {"other", .reads = STN_READS_EVENT},
    [STN_OP_IN] = {"in", NULL, 1, 1, .reads = STN_READS_STATES, .takes_name = true,
                   .column = STN_FORM_TRUTH},
    [STN_OP_RANDOM] = {"rnd", NULL, 0, 2, .reads = STN_READS_CHANCE,
                       .range = {.has_low = true, .has_high = true, .high = 1, .below_high = true},
                       .range_needs_no_arguments = true, .column = STN_FORM_ROW},

    [STN_OP_X] = {"x", .reads = STN_READS_WORLD, .single = true, .column = STN_FORM_HOST,
                  .quick = true},
    [STN_OP_Y] = {"y", .reads = STN_READS_WORLD, .single = true, .column = STN_FORM_HOST,
                  .quick = true},
    [STN_OP_Z] = {"z", .reads = STN_READS_WORLD, .single = true, .column = STN_FORM_HOST,
                  .quick = true},
    [STN_OP_YAW] = {"yaw", .reads = STN_READS_WORLD, .single = true, .column = STN_FORM_HOST,
                    .quick = true},
    [STN_OP_DISTANCE] = {"distance", NULL, 1, 3, .reads = STN_READS_WORLD, NOT_NEGATIVE,
                         .refused_counts = 1 << 2, .takes = "a target, or x, y and z",
                         .column = STN_FORM_HOST, .quick = true},
    [STN_OP_DURING] = {"during", NULL, 1, 1, .reads = STN_READS_WORLD, .takes_name = true,
                       .yields = true, .column = STN_FORM_HOST},
    [STN_OP_PHASE] = {"phase", NULL, 0, 1, .reads = STN_READS_WORLD, .takes_name = true,
                      .yields = true, .range = {.has_low = true, .has_high = true, .high = 1},
                      .column = STN_FORM_HOST},
    [STN_OP_FRAME] = {"frame", NULL, 0, 1, .reads = STN_READS_WORLD, .takes_name = true,
                      .range = {.has_low = true, .low = -1, .whole = true}, .yields = true,
                      .column = STN_FORM_HOST},
    [STN_OP_JOINT_X] = {"jointx", NULL, 1, 1, .reads = STN_READS_WORLD, .takes_name = true,
                        .yields = true, .column = STN_FORM_HOST},
    [STN_OP_JOINT_Y] = {"jointy", NULL, 1, 1, .reads = STN_READS_WORLD, .takes_name = true,
                        .yields = true, .column = STN_FORM_HOST},
    [STN_OP_JOINT_Z] = {"jointz", NULL, 1, 1, .reads = STN_READS_WORLD, .takes_name = true,
                        .yields = true, .column = STN_FORM_HOST},
    [STN_OP_HELD] = {"held", NULL, 1, 1, .reads = STN_READS_INPUT, .takes_name = true,
                     .column = STN_FORM_HOST},

    [STN_OP_EXISTS] = {"exists", NULL, 1, 1, SEES_OTHERS, ZERO_OR_ONE},
    [STN_OP_FIELD] = {SEES_OTHERS},
    [STN_OP_OTHER_IN] = {SEES_OTHERS, ZERO_OR_ONE},
    [STN_OP_ANGLE] = {"angle", NULL, 1, 1, SEES_OTHERS,
                      .range = {.has_low = true, .has_high = true, .low = -STN_PI, .high = STN_PI}},
    [STN_OP_NEAREST] = {"nearest", NULL, 1, 2, SEES_OTHERS, NOT_NEGATIVE, .range.whole = true,
                        .takes_tag = true},
    [STN_OP_COUNT] = {"count", NULL, 1, 2, SEES_OTHERS, NOT_NEGATIVE, .range.whole = true,
                      .takes_tag = true},
    [STN_OP_TOUCHING] = {"touching", NULL, 1, 1, SEES_OTHERS, ZERO_OR_ONE, .takes_tag = true},

    [STN_OP_AS_TEXT] = {"text", NULL, 1, 1, .scalar = word_same, .yields = true},
    [STN_OP_ABS] = {"abs", NULL, 1, 1, .scalar = word_abs, STN_KERNEL_ABS, NOT_NEGATIVE},
    [STN_OP_SIGN] = {"sgn", "sign", 1, 1, .scalar = word_sign, STN_KERNEL_SIGN, WITHIN_ONE},
    [STN_OP_FLOOR] = {"int", "floor", 1, 1, .scalar = word_floor},
    [STN_OP_CEIL] = {"ceil", NULL, 1, 1, .scalar = word_ceil},
    [STN_OP_ROUND] = {"round", NULL, 1, 1, .scalar = word_round},
    [STN_OP_SQRT] = {"sqrt", "sqr", 1, 1, .scalar = word_sqrt, STN_KERNEL_SQRT, NOT_NEGATIVE},
    [STN_OP_SIN] = {"sin", NULL, 1, 1, .scalar = word_sin, WITHIN_ONE},
    [STN_OP_COS] = {"cos", NULL, 1, 1, .scalar = word_cos, WITHIN_ONE},
    [STN_OP_TAN] = {"tan", NULL, 1, 1, .scalar = word_tan},
    [STN_OP_ASIN] = {"asin", NULL, 1, 1, .scalar = word_asin},
    [STN_OP_ACOS] = {"acos", NULL, 1, 1, .scalar = word_acos},
    [STN_OP_ATAN] = {"atan", "atn", 1, 1, .scalar = word_atan},
    [STN_OP_ATAN2] = {"atan2", NULL, 2, 2, .scalar = word_atan2},
    [STN_OP_EXP] = {"exp", NULL, 1, 1, .scalar = word_exp},
    [STN_OP_LOG] = {"log", NULL, 1, 1, .scalar = word_log},
    [STN_OP_POWER] = {"pow", NULL, 2, 2, .scalar = word_power},
    [STN_OP_MIN] = {"min", NULL, 2, STN_MAX_ARGUMENTS, .scalar = word_min, STN_KERNEL_MIN},
    [STN_OP_MAX] = {"max", NULL, 2, STN_MAX_ARGUMENTS, .scalar = word_max, STN_KERNEL_MAX},
    [STN_OP_CLAMP] = {"clamp", NULL, 3, 3, .scalar = word_clamp, STN_KERNEL_CLAMP},
    [STN_OP_LERP] = {"lerp", NULL, 3, 3, .scalar = word_lerp, STN_KERNEL_LERP},
};

static bool is_spelled(const char *spelling, const char *name, size_t size) {
    return spelling && strlen(spelling) == size &&
           stn_text_equal_folded(spelling, size, name, size);
}

const stn_word *stn_find_word(const char *name, size_t size) {
    for (const stn_word *word = stn_words; word < stn_words + STN_OPS; word++)
        if (is_spelled(word->name, name, size) || is_spelled(word->alias, name, size))
            return word;
    return NULL;
}

void stn_offer_words(stn_speller *speller, bool called) {
    for (const stn_word *word = stn_words; word < stn_words + STN_OPS; word++) {
        /* A single letter is close to every short name, so it is no help. */
        if (!word->name || word->name[1] == '\0' || (called ? word->most == 0 : word->fewest > 0))
            continue;
        stn_speller_offer(speller, word->name);
        if (word->alias)
            stn_speller_offer(speller, word->alias);
    }
}

unsigned stn_node_reads(const stn_node *node) {
    unsigned reads = stn_word_of(node)->reads;
    for (const stn_node *operand = node->first; operand; operand = operand->next)
        reads |= stn_node_reads(operand);
    return reads;
}
