#include "support/support.h"

#include "base/bytes.h"
#include "base/compiler.h"
#include "base/maths.h"
#include "base/simd.h"

#include <float.h>
#include <math.h>

enum { SAMPLES = 20000 };

static const double edges[] = {0,        -0.0,    1,         -1,       2,         -2,     3,
                               -3,       0.5,     -0.5,      1e300,    -1e300,    1e-300, DBL_MAX,
                               -DBL_MAX, DBL_MIN, 0x1p-1074, 709.7,    710,       -745,   -746,
                               0x1p53,   -0x1p53, 1025,      INFINITY, -INFINITY, NAN};

static const struct {
    const char *name;
    double (*ours)(double);
    long double (*exact)(long double);
    double low, high, ulps;
} functions[] = {
    {"sin", stn_sin, sinl, -20, 20, 1},   {"cos", stn_cos, cosl, -20, 20, 1},
    {"tan", stn_tan, tanl, -20, 20, 1.5}, {"asin", stn_asin, asinl, -1, 1, 2},
    {"acos", stn_acos, acosl, -1, 1, 2},  {"exp", stn_exp, expl, -750, 715, 1},
    {"log", stn_log, logl, 0, 4, 1},
};

static void check_ulps(const char *name, double a, double b, double ours, long double exact,
                       double ulps) {
    double rounded = (double)exact;
    double ulp =
        fmax(ldexp(1, isfinite(rounded) && rounded != 0 ? ilogb(rounded) - 52 : -1074), 0x1p-1074);
    bool close = ours == rounded || fabsl(ours - exact) <= (long double)ulps * ulp;
    if (isnan(rounded) ? !isnan(ours) : !close || !signbit(ours) != !signbit(rounded))
        fail_msg("%s(%a, %a) gave %a, not %a", name, a, b, ours, rounded);
}

static double any_magnitude(uint64_t *seed) {
    double mantissa = test_random_between(seed, -2, 2) + test_random_between(seed, 0, 0x1p-28);
    return ldexp(mantissa, (int)test_random_below(seed, 2090) - 1070);
}

static void check_function(size_t which, double value) {
    check_ulps(functions[which].name, value, 0, functions[which].ours(value),
               functions[which].exact(value), functions[which].ulps);
}

TEST(functions_of_one_number_are_within_an_ulp_or_two) {
    uint64_t seed = 1;
    for (size_t which = 0; which < STN_COUNT(functions); which++) {
        for (size_t i = 0; i < STN_COUNT(edges); i++)
            check_function(which, edges[i]);
        for (int i = 0; i < SAMPLES; i++) {
            check_function(which,
                           test_random_between(&seed, functions[which].low, functions[which].high) *
                               0.9999999);
            check_function(which, any_magnitude(&seed));
        }
    }
}

TEST(angles_next_to_a_quarter_turn_keep_their_precision) {
    for (size_t which = 0; which < 3; which++) {
        for (int quarters = 1; quarters < 3000000; quarters += 1 + quarters / 500)
            check_function(which, quarters * (STN_PI / 2));
        /* No double is closer to a multiple of a quarter turn. */
        check_function(which, 0x1.6ac5b262ca1ffp+849);
    }
}

static void check_pair(double a, double b) {
    check_ulps("atan2", a, b, stn_atan2(a, b), atan2l(a, b), 1);
    check_ulps("pow", a, b, stn_pow(a, b), powl(a, b), 1.5);
}

TEST(functions_of_two_numbers_are_within_an_ulp_or_two) {
    uint64_t seed = 2;
    for (size_t i = 0; i < STN_COUNT(edges); i++)
        for (size_t j = 0; j < STN_COUNT(edges); j++)
            check_pair(edges[i], edges[j]);
    for (int i = 0; i < SAMPLES; i++) {
        double moderate = test_random_between(&seed, -10, 10);
        double any = any_magnitude(&seed);
        check_pair(moderate, test_random_between(&seed, -10, 10));
        check_pair(moderate, round(test_random_between(&seed, -600, 600)));
        check_pair(1 + moderate / 25, test_random_between(&seed, -2000, 2000));
        check_pair(any, moderate / 10);
        check_pair(any, any_magnitude(&seed));
    }
}

TEST(powers_that_a_double_can_hold_are_exact) {
    for (int base = -30; base <= 30; base++) {
        double power = 1;
        for (int exponent = 0; exponent < 60 && fabs(power) < 0x1p53; exponent++) {
            assert_true(stn_pow(base, exponent) == power);
            power *= base;
        }
    }
    assert_true(stn_pow(10, 22) == 1e22 && stn_pow(10, -3) == 0.001);
    assert_true(stn_pow(2, 1023) == 0x1p1023 && stn_pow(2, -1074) == 0x1p-1074);
    assert_true(stn_pow(4, 1.5) == 8 && stn_pow(81, 0.25) == 3 && stn_pow(9, 0.5) == 3);
}

/* Recordings depend on every bit, so a more accurate function would also be a breaking change. */
TEST(the_quick_arctangent_has_the_bits_of_the_careful_one) {
    enum { PAIRS = 61 };
    uint64_t seed = 9;
    for (int round = 0; round < 2000; round++) {
        double y[PAIRS], x[PAIRS], plain[PAIRS], best[PAIRS];
        for (size_t i = 0; i < PAIRS; i++) {
            y[i] = i % 7 == 0 ? any_magnitude(&seed) : test_random_between(&seed, -4, 4);
            x[i] = i % 5 == 0 ? y[i] * (round % 33 - 16) / 16 : test_random_between(&seed, -4, 4);
        }
        y[1] = edges[(size_t)round % STN_COUNT(edges)];
        x[1] = edges[(size_t)round / STN_COUNT(edges) % STN_COUNT(edges)];
        stn_atan2_many(y, x, plain, PAIRS, STANCE_SIMD_SCALAR);
        stn_atan2_many(y, x, best, PAIRS, stn_simd_choose(STANCE_SIMD_BEST));
        for (size_t i = 0; i < PAIRS; i++) {
            double wanted = stn_atan2_carefully(y[i], x[i]), alone = stn_atan2(y[i], x[i]);
            assert_memory_equal(&alone, &wanted, sizeof wanted);
            assert_memory_equal(&plain[i], &wanted, sizeof wanted);
            assert_memory_equal(&best[i], &wanted, sizeof wanted);
        }
    }
}

TEST(results_keep_their_bits) {
    stn_writer hash = {.hash_only = true};
    for (int i = -500; i <= 500; i++) {
        double value = i / 37.0;
        for (size_t which = 0; which < STN_COUNT(functions); which++)
            stn_write_double(&hash, functions[which].ours(value));
        stn_write_double(&hash, stn_sin(ldexp(value, i + 500)));
        stn_write_double(&hash, stn_atan2(value, 1.7));
        stn_write_double(&hash, stn_pow(1.7, value));
    }
    assert_int_equal(hash.hash, 0xf155ca350add8a92U);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_of_one_number_are_within_an_ulp_or_two),
        cmocka_unit_test(angles_next_to_a_quarter_turn_keep_their_precision),
        cmocka_unit_test(functions_of_two_numbers_are_within_an_ulp_or_two),
        cmocka_unit_test(powers_that_a_double_can_hold_are_exact),
        cmocka_unit_test(the_quick_arctangent_has_the_bits_of_the_careful_one),
        cmocka_unit_test(results_keep_their_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
