#include "support/command.h"

#include "base/compiler.h"
#include "base/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>

static void expect_number(const char *text, size_t used, double expected) {
    double value = NAN;
    assert_int_equal(stn_number_parse(text, strlen(text), &value), used);
    assert_true(value == expected && !signbit(value) == !signbit(expected));
}

TEST(numbers_are_read_in_every_spelling) {
    expect_number("3", 1, 3);
    expect_number("+.5", 3, 0.5);
    expect_number("5.", 2, 5);
    expect_number("-0", 2, -0.0);
    expect_number("007.250x", 7, 7.25);
    expect_number("1E3", 3, 1000);
    expect_number("1.5e-3", 6, 0.0015);
    expect_number("1.2.3", 3, 1.2);
    expect_number("1,5", 1, 1);
    expect_number("0x10", 1, 0);
    expect_number("2else", 1, 2);
    expect_number("2e+", 1, 2);
    expect_number("1e999", 5, INFINITY);
    expect_number("-1e99999999999999999999999", 26, -INFINITY);
    expect_number("1e-99999999999999999999999", 26, 0);
    expect_number("0e999", 5, 0);
}

TEST(other_text_is_not_a_number) {
    static const char *const texts[] = {"", ".", "-", "+.", "e5", ".e5", " 1", "nan", "inf", "--1"};
    double value = 7;
    for (size_t i = 0; i < STN_COUNT(texts); i++)
        assert_int_equal(stn_number_parse(texts[i], strlen(texts[i]), &value), 0);
    assert_true(value == 7);
    assert_int_equal(stn_number_parse("12345", 2, &value), 2);
    assert_true(value == 12);
}

TEST(a_far_digit_breaks_a_tie) {
    expect_number(test_format("9007199254740993.%02000d", 0), 2017, 9007199254740992.0);
    expect_number(test_format("9007199254740993.%02000d", 1), 2017, 9007199254740994.0);
    expect_number(test_format("0.%020000de20000", 1), 20008, 1);
    expect_number(test_format("1%020000de-20000", 0), 20008, 1);
}

TEST(numbers_print_as_briefly_as_they_can) {
    static const struct {
        double value;
        const char *text;
    } cases[] = {{3, "3"},
                 {-0.0, "-0"},
                 {0.1, "0.1"},
                 {-12.5, "-12.5"},
                 {0.1 + 0.2, "0.30000000000000004"},
                 {1e20, "100000000000000000000"},
                 {1e21, "1e+21"},
                 {1e-6, "0.000001"},
                 {1.5e-7, "1.5e-7"},
                 {0x1p-1074, "5e-324"},
                 {0x1p-44, "5.684341886080802e-14"},
                 {-DBL_MAX, "-1.7976931348623157e+308"},
                 {NAN, "nan"},
                 {INFINITY, "inf"},
                 {-INFINITY, "-inf"}};
    for (size_t i = 0; i < STN_COUNT(cases); i++)
        assert_string_equal(stn_number_text(cases[i].value).text, cases[i].text);
    assert_string_equal(stn_float_text(0.1F).text, "0.1");
    assert_string_equal(stn_float_text(12.4F).text, "12.4");
    assert_string_equal(stn_float_text(FLT_MAX).text, "3.4028235e+38");
    assert_string_equal(stn_float_text(0x1p-149F).text, "1e-45");
}

TEST(printed_numbers_read_back) {
    uint64_t seed = 3;
    for (int i = 0; i < 10000; i++) {
        test_random_below(&seed, 1);
        double value;
        float single;
        memcpy(&value, &seed, sizeof value);
        memcpy(&single, &seed, sizeof single);
        stn_digits digits = stn_number_text(value);
        if (isfinite(value))
            expect_number(digits.text, strlen(digits.text), value);
        assert_true(isnan(single) || strtof(stn_float_text(single).text, NULL) == single);
        const char *plain = test_format("%.*f", i % 14, test_random_between(&seed, -999, 999));
        expect_number(plain, strlen(plain), strtod(plain, NULL));
    }
}

TEST(a_locale_with_a_decimal_comma_changes_nothing) {
    const char *source = test_scratch_text(
        "comma.txt",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    test_run("localedef", "-c", "-i", source, test_scratch_path("locales/comma"));
    setenv("LOCPATH", test_scratch_path("locales"), 1);
    if (!setlocale(LC_NUMERIC, "comma"))
        skip();
    assert_string_equal(test_format("%.1f", 1.5), "1,5");
    expect_number("1234.5678901234567e-30", 22, 1234.5678901234567e-30);
    assert_string_equal(stn_number_text(1234.5678901234567).text, "1234.5678901234567");
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_in_every_spelling),
        cmocka_unit_test(other_text_is_not_a_number),
        cmocka_unit_test(a_far_digit_breaks_a_tie),
        cmocka_unit_test(numbers_print_as_briefly_as_they_can),
        cmocka_unit_test(printed_numbers_read_back),
        cmocka_unit_test(a_locale_with_a_decimal_comma_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
