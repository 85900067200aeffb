/* Numbers of about 100 bits, each the unrounded sum of two doubles. They carry the rounding errors
 * through the functions of maths.h. Products hold only while both sides are below 2^995. */
#ifndef STN_WIDE_H
#define STN_WIDE_H

#include <stddef.h>

typedef struct {
    double high, low;
} stn_wide;

static inline stn_wide stn_wide_of(double value) {
    return (stn_wide){value, 0};
}

static inline stn_wide stn_wide_negate(stn_wide value) {
    return (stn_wide){-value.high, -value.low};
}

/* Exact (Knuth). */
static inline stn_wide stn_wide_sum(double a, double b) {
    double sum = a + b;
    double from_b = sum - a;
    return (stn_wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

static inline double stn_upper_half(double value) {
    double scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
}

/* Exact (Dekker). */
static inline stn_wide stn_wide_product(double a, double b) {
    double a_high = stn_upper_half(a);
    double b_high = stn_upper_half(b);
    double a_low = a - a_high;
    double b_low = b - b_high;
    double product = a * b;
    double error = a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low;
    return (stn_wide){product, error};
}

static inline stn_wide stn_wide_add(stn_wide a, stn_wide b) {
    stn_wide sum = stn_wide_sum(a.high, b.high);
    return stn_wide_sum(sum.high, sum.low + (a.low + b.low));
}

static inline stn_wide stn_wide_subtract(stn_wide a, stn_wide b) {
    return stn_wide_add(a, stn_wide_negate(b));
}

static inline stn_wide stn_wide_multiply(stn_wide a, stn_wide b) {
    stn_wide product = stn_wide_product(a.high, b.high);
    return stn_wide_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline stn_wide stn_wide_divide(stn_wide a, stn_wide b) {
    double quotient = a.high / b.high;
    stn_wide left = stn_wide_subtract(a, stn_wide_multiply(b, stn_wide_of(quotient)));
    return stn_wide_sum(quotient, left.high / b.high);
}

/* terms[0] + terms[1] * x + terms[2] * x^2 and so on. */
static inline double stn_polynomial(const double *terms, size_t count, double x) {
    double sum = 0;
    while (count > 0)
        sum = sum * x + terms[--count];
    return sum;
}

#endif
