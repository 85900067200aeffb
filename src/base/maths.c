/* Exponentials, logarithms and powers. The circular functions are in trig.c. */
#include "base/maths.h"

#include "base/exact.h"

#include "base/compiler.h"
#include "base/wide.h"

#include <math.h>
#include <stdbool.h>

/* A mantissa raised to this power is still far from underflow. */
enum { LARGEST_MULTIPLIED_POWER = 512 };

static const stn_wide wide_ln2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};

/* C libraries round a subnormal ldexp differently, so a multiplication does the rounding. */
static double scale_by_power_of_two(double value, int exponent) {
    int own;
    double mantissa = frexp(value, &own);
    exponent += own;
    if (exponent > 1100)
        return HUGE_VAL;
    if (exponent < -1100)
        return 0;
    return ldexp(mantissa, exponent / 2) * ldexp(1, exponent - exponent / 2);
}

static double exp_of_wide(stn_wide value) {
    static const double inverse_factorials[] = {
        1.0 / 6,        1.0 / 24,        1.0 / 120,        1.0 / 720,
        1.0 / 5040,     1.0 / 40320,     1.0 / 362880,     1.0 / 3628800,
        1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200};
    double doublings = round(value.high / wide_ln2.high);
    stn_wide rest = stn_wide_subtract(value, stn_wide_multiply(wide_ln2, stn_wide_of(doublings)));
    stn_wide square = stn_wide_multiply(rest, rest);
    double tail = square.high * rest.high *
                  stn_polynomial(inverse_factorials, STN_COUNT(inverse_factorials), rest.high);
    stn_wide sum = stn_wide_add(rest, (stn_wide){square.high / 2, square.low / 2 + tail});
    return scale_by_power_of_two(stn_wide_add(stn_wide_of(1), sum).high, (int)doublings);
}

double stn_exp(double value) {
    if (isnan(value))
        return NAN;
    if (fabs(value) > 750)
        return value > 0 ? HUGE_VAL : 0;
    return exp_of_wide(stn_wide_of(value));
}

/* log m = 2 (s + s^3/3 + s^5/5 + ...) with s = (m - 1) / (m + 1), for m near 1. */
static stn_wide wide_log(double value) {
    static const stn_wide third = {0x1.5555555555555p-2, 0x1.5555555555555p-56};
    static const double inverse_odds[] = {1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11,
                                          1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19,
                                          1.0 / 21, 1.0 / 23, 1.0 / 25};
    int exponent;
    double mantissa = frexp(value, &exponent);
    if (mantissa * mantissa < 0.5) {
        mantissa *= 2;
        exponent--;
    }
    stn_wide s = stn_wide_divide(stn_wide_of(mantissa - 1), stn_wide_sum(mantissa, 1));
    stn_wide square = stn_wide_multiply(s, s);
    double tail = square.high * stn_polynomial(inverse_odds, STN_COUNT(inverse_odds), square.high);
    stn_wide factor = stn_wide_multiply(square, stn_wide_add(third, stn_wide_of(tail)));
    stn_wide half = stn_wide_add(s, stn_wide_multiply(s, factor));
    return stn_wide_add(stn_wide_multiply(wide_ln2, stn_wide_of(exponent)),
                        (stn_wide){2 * half.high, 2 * half.low});
}

double stn_log(double value) {
    if (isnan(value) || value < 0)
        return NAN;
    if (value == 0)
        return -HUGE_VAL;
    return isinf(value) ? value : wide_log(value).high;
}

static double multiplied_power(double base, int exponent) {
    int scale;
    stn_wide square = stn_wide_of(frexp(base, &scale));
    stn_wide product = stn_wide_of(1);
    for (int left = exponent < 0 ? -exponent : exponent; left > 0; left /= 2) {
        if (left % 2)
            product = stn_wide_multiply(product, square);
        if (left > 1)
            square = stn_wide_multiply(square, square);
    }
    if (exponent < 0)
        product = stn_wide_divide(stn_wide_of(1), product);
    return scale_by_power_of_two(product.high, scale * exponent);
}

static double power_of_magnitude(double base, double exponent) {
    if (base == 1)
        return 1;
    double limit = (base > 1) == (exponent > 0) ? HUGE_VAL : 0;
    if (base == 0 || isinf(base))
        return limit;
    if (exponent == 2)
        return base * base;
    if (exponent == 0.5)
        return sqrt(base);
    if (exponent == floor(exponent) && fabs(exponent) <= LARGEST_MULTIPLIED_POWER)
        return multiplied_power(base, (int)exponent);
    stn_wide logarithm = wide_log(base);
    if (fabs(logarithm.high * exponent) > 750)
        return limit;
    return exp_of_wide(stn_wide_multiply(logarithm, stn_wide_of(exponent)));
}

double stn_pow(double base, double exponent) {
    if (exponent == 0 || base == 1)
        return 1;
    if (isnan(base) || isnan(exponent))
        return NAN;
    if (base < 0 && !isinf(base) && exponent != floor(exponent))
        return NAN;
    bool odd = fabs(exponent) < 0x1p53 && fabs(fmod(exponent, 2)) == 1;
    double magnitude = power_of_magnitude(fabs(base), exponent);
    return odd ? copysign(magnitude, base) : magnitude;
}
