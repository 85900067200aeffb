/* The circular functions of maths.h. */
#include "base/maths.h"

#include "base/compiler.h"
#include "base/simd.h"
#include "base/wide.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { TURN_WORDS = 6 };

/* An angle as a number of quarter turns, of which only the last two bits count, and a rest of at
 * most an eighth of a turn. */
typedef struct {
    unsigned quarters;
    stn_wide rest;
} reduced_angle;

static const stn_wide wide_quarter_turn = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};

/* 32 bits of 2/pi, from the one worth 2^-`first`, which is above -64. */
static uint32_t two_over_pi_bits(int first) {
    static const uint32_t words[] = {
        0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
        0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c,
        0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639,
        0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f,
        0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7,
        0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
    int at = first + 63;
    uint64_t pair = (uint64_t)words[at / 32] << 32 | words[at / 32 + 1];
    return (uint32_t)(pair >> (32 - at % 32));
}

/* Multiplies by just those bits of 2/pi that do not give whole turns (Payne and Hanek). */
static reduced_angle reduce_huge_angle(double radians) {
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(radians, &exponent), 53);
    uint32_t turns[TURN_WORDS] = {0}; /* a fraction of a turn, highest word first */
    for (int half = 0; half < 2; half++) {
        uint64_t factor = (uint32_t)(mantissa >> (32 * half));
        uint64_t carry = 0;
        for (int word = TURN_WORDS - 1; word >= 0; word--) {
            carry += factor * two_over_pi_bits(exponent - 54 + 32 * (word + half)) + turns[word];
            turns[word] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    double quarters = round(turns[0] * 0x1p-30);
    stn_wide rest = stn_wide_of(-quarters);
    for (int word = 0; word < TURN_WORDS; word++)
        rest = stn_wide_add(rest, stn_wide_of(ldexp(turns[word], -30 - 32 * word)));
    return (reduced_angle){(unsigned)quarters, stn_wide_multiply(rest, wide_quarter_turn)};
}

static reduced_angle reduce_angle(double radians) {
    /* The first three parts have 32 bits, so that their products are exact (Cody and Waite). */
    static const double parts[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                   0x1.b839a252049c1p-104};
    if (radians <= STN_PI / 4)
        return (reduced_angle){0, {radians, 0}};
    if (radians >= 0x1p20)
        return reduce_huge_angle(radians);
    double quarters = round(radians * (2 / STN_PI));
    stn_wide rest = stn_wide_sum(radians - quarters * parts[0], -quarters * parts[1]);
    rest = stn_wide_subtract(rest, (stn_wide){quarters * parts[2], quarters * parts[3]});
    return (reduced_angle){(unsigned)quarters, rest};
}

static stn_wide small_sine(stn_wide angle) {
    static const double terms[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    double square = angle.high * angle.high;
    double tail = angle.high * square * stn_polynomial(terms, STN_COUNT(terms), square);
    return stn_wide_sum(angle.high, tail + angle.low * (1 - square / 2));
}

static stn_wide small_cosine(stn_wide angle) {
    static const double terms[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,         -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};
    stn_wide square = stn_wide_multiply(angle, angle);
    double tail = square.high * square.high * stn_polynomial(terms, STN_COUNT(terms), square.high);
    return stn_wide_subtract(stn_wide_of(1), (stn_wide){square.high / 2, square.low / 2 - tail});
}

static stn_wide reduced_sine(reduced_angle angle, unsigned more_quarters) {
    unsigned quarters = angle.quarters + more_quarters;
    stn_wide value = quarters & 1 ? small_cosine(angle.rest) : small_sine(angle.rest);
    return quarters & 2 ? stn_wide_negate(value) : value;
}

double stn_sin(double radians) {
    if (!isfinite(radians))
        return NAN;
    return copysign(1, radians) * reduced_sine(reduce_angle(fabs(radians)), 0).high;
}

double stn_cos(double radians) {
    return isfinite(radians) ? reduced_sine(reduce_angle(fabs(radians)), 1).high : NAN;
}

double stn_tan(double radians) {
    if (!isfinite(radians))
        return NAN;
    reduced_angle angle = reduce_angle(fabs(radians));
    return copysign(1, radians) *
           stn_wide_divide(reduced_sine(angle, 0), reduced_sine(angle, 1)).high;
}

/* Padded, so that any four bits can index it. */
static const stn_wide angles_of_eighths[16] = {{0, 0},
                                               {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
                                               {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
                                               {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
                                               {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
                                               {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
                                               {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
                                               {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
                                               {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55}};
static const double arctangent_terms[] = {-1.0 / 3,  1.0 / 5,  -1.0 / 7, 1.0 / 9,
                                          -1.0 / 11, 1.0 / 13, -1.0 / 15};

/* The arctangent of small / large, from that of the nearest eighth. */
static stn_wide angle_of_ratio(double small_side, double large_side) {
    if (small_side == large_side)
        return angles_of_eighths[small_side == 0 ? 0 : 8];
    double rough = small_side / large_side;
    if (rough < 0x1p-30)
        return stn_wide_of(rough);
    int exponent;
    large_side = frexp(large_side, &exponent);
    stn_wide ratio =
        stn_wide_divide(stn_wide_of(ldexp(small_side, -exponent)), stn_wide_of(large_side));
    double eighths = round(rough * 8);
    stn_wide nearest = stn_wide_of(eighths / 8);
    stn_wide rest =
        stn_wide_divide(stn_wide_subtract(ratio, nearest),
                        stn_wide_add(stn_wide_of(1), stn_wide_multiply(ratio, nearest)));
    double square = rest.high * rest.high;
    rest.low +=
        rest.high * square * stn_polynomial(arctangent_terms, STN_COUNT(arctangent_terms), square);
    return stn_wide_add(angles_of_eighths[(int)eighths], rest);
}

double stn_atan2_carefully(double y, double x) {
    if (isnan(x) || isnan(y))
        return NAN;
    stn_wide angle = fabs(y) <= fabs(x)
                         ? angle_of_ratio(fabs(y), fabs(x))
                         : stn_wide_subtract(wide_quarter_turn, angle_of_ratio(fabs(x), fabs(y)));
    if (signbit(x))
        angle = stn_wide_subtract(stn_wide_add(wide_quarter_turn, wide_quarter_turn), angle);
    return copysign(angle.high, y);
}

/* The same angle with a quarter of the work and no branch. It bounds how far the two ways can
 * differ, and gives 0 for the few angles that lie too near the middle between two doubles to be
 * sure of the same bits, and for sides that are out of the ordinary (Ziv). */
STN_INLINE double hasty_angle(double y, double x) {
    double across = fabs(y), along = fabs(x);
    double small_side = across < along ? across : along;
    double large_side = across > along ? across : along;

    /* Turning back by the nearest eighth leaves a rise, which is exact, over a run. Adding 1.5 *
     * 2^49 rounds to eighths, and leaves their number in the lowest bits. */
    double rounded = (small_side / large_side - 0.001) + 0x1.8p49, slope = rounded - 0x1.8p49;
    uint64_t eighths;
    memcpy(&eighths, &rounded, sizeof eighths);
    eighths %= STN_COUNT(angles_of_eighths);
    double large_high = stn_upper_half(large_side), large_low = large_side - large_high;
    double small_high = stn_upper_half(small_side), small_low = small_side - small_high;
    double rise = (small_side - slope * large_high) - slope * large_low;
    double run = large_side + slope * small_side, run_high = stn_upper_half(run);
    double run_low =
        ((large_high - run_high) + slope * small_high) + (large_low + slope * small_low);
    double inverse = 1 / run, rest = rise * inverse, rest_high = stn_upper_half(rest);
    double rest_low = ((rise - rest_high * run_high) - rest_high * run_low) * inverse;
    const double *terms = arctangent_terms;
    double square = rest * rest, fourth = square * square;
    double bend = rest * square *
                  ((terms[0] + terms[1] * square) +
                   fourth * ((terms[2] + terms[3] * square) +
                             fourth * ((terms[4] + terms[5] * square) + fourth * terms[6])));

    double steepness = copysign(1, along - across), facing = copysign(1, x);
    double sign = steepness * facing, quarters = 1 - 0.5 * (facing + sign);
    stn_wide base =
        stn_wide_sum(quarters * wide_quarter_turn.high, sign * angles_of_eighths[eighths].high);
    stn_wide sum = stn_wide_sum(base.high, sign * rest_high);
    double low =
        (sum.low + base.low) + (quarters * wide_quarter_turn.low +
                                sign * (angles_of_eighths[eighths].low + (rest_low + bend)));
    double doubt = fabs(bend) * 0x1p-47 + sum.high * 0x1p-70;
    double above = sum.high + (low + doubt), below = sum.high + (low - doubt);
    double sure = above == below ? above : 0;
    sure = small_side > large_side * 0x1p-28 ? sure : 0;
    sure = across + along > 0x1p-200 ? sure : 0;
    return copysign(across + along < 0x1p200 ? sure : 0, y);
}

double stn_atan2(double y, double x) {
    double angle = hasty_angle(y, x);
    return angle != 0 ? angle : stn_atan2_carefully(y, x);
}

/* The compiler makes vector code of this. */
STN_INLINE void find_hasty_angles(const double *restrict y, const double *restrict x,
                                  double *restrict angles, size_t count) {
    for (size_t i = 0; i < count; i++)
        angles[i] = hasty_angle(y[i], x[i]);
}

#ifdef STN_X86
static STN_AVX2 void find_hasty_angles_avx2(const double *y, const double *x, double *angles,
                                            size_t count) {
    find_hasty_angles(y, x, angles, count);
}
#endif

void stn_atan2_many(const double *y, const double *x, double *angles, size_t count,
                    stance_simd simd) {
#ifdef STN_X86
    if (simd == STANCE_SIMD_AVX2)
        find_hasty_angles_avx2(y, x, angles, count);
    else
#endif
        find_hasty_angles(y, x, angles, count);
    (void)simd;
    for (size_t i = 0; i < count; i++)
        if (angles[i] == 0)
            angles[i] = stn_atan2_carefully(y[i], x[i]);
}

/* sqrt(1 - side^2) */
static double other_side(double side) {
    return sqrt(stn_wide_subtract(stn_wide_of(1), stn_wide_product(side, side)).high);
}

double stn_asin(double value) {
    return fabs(value) <= 1 ? stn_atan2(value, other_side(value)) : NAN;
}

double stn_acos(double value) {
    return fabs(value) <= 1 ? stn_atan2(other_side(value), value) : NAN;
}
