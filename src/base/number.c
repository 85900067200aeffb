/* The C library does the rounding. It is never shown a decimal point, and the one it prints is
 * skipped, so the locale has no say. */
#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No point halfway between two doubles has more significant digits than 768. */
enum { DECIMAL_DIGITS = 780, DECIMAL_EXPONENT_ROOM = 16, DECIMAL_HUGE_EXPONENT = 9999 };

/* The whole number in `digits` times ten to the `exponent`. */
typedef struct {
    char digits[DECIMAL_DIGITS + DECIMAL_EXPONENT_ROOM];
    int count;
    int64_t exponent;
} decimal_number;

static bool is_decimal_digit(char character) {
    return character >= '0' && character <= '9';
}

/* As "123e-2". */
static const char *decimal_without_point(decimal_number *number) {
    int64_t exponent = number->exponent;
    if (exponent > DECIMAL_HUGE_EXPONENT || exponent < -DECIMAL_HUGE_EXPONENT)
        exponent = exponent < 0 ? -DECIMAL_HUGE_EXPONENT : DECIMAL_HUGE_EXPONENT;
    (void)snprintf(number->digits + number->count, DECIMAL_EXPONENT_ROOM, "e%d", (int)exponent);
    return number->digits;
}

static double decimal_value(decimal_number *number) {
    static const double powers[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (number->count == 0)
        return 0;
    if (number->count > DBL_DIG || number->exponent > 0 || number->exponent < -DBL_DIG)
        return strtod(decimal_without_point(number), NULL);
    /* Both sides are exact, so the division rounds correctly. */
    double whole = 0;
    for (int i = 0; i < number->count; i++)
        whole = whole * 10 + (number->digits[i] - '0');
    return whole / powers[-number->exponent];
}

static void add_decimal_digit(decimal_number *number, char digit) {
    if (number->count == DECIMAL_DIGITS) {
        /* All that matters of the dropped digits is whether they are all zero. */
        number->exponent++;
        if (digit != '0')
            number->digits[DECIMAL_DIGITS - 1] = '1';
    } else if (number->count > 0 || digit != '0') {
        number->digits[number->count++] = digit;
    }
}

static size_t parse_decimal_exponent(const char *text, size_t size, decimal_number *number) {
    if (size < 2 || (text[0] != 'e' && text[0] != 'E'))
        return 0;
    size_t first = text[1] == '+' || text[1] == '-' ? 2 : 1;
    size_t at = first;
    int64_t exponent = 0;
    for (; at < size && is_decimal_digit(text[at]); at++)
        if (exponent < INT64_MAX / 100)
            exponent = exponent * 10 + (text[at] - '0');
    number->exponent += text[1] == '-' ? -exponent : exponent;
    return at > first ? at : 0;
}

size_t stn_number_parse(const char *text, size_t size, double *value) {
    decimal_number number;
    number.count = 0;
    number.exponent = 0;
    size_t at = size > 0 && (text[0] == '+' || text[0] == '-') ? 1 : 0;
    bool past_point = false;
    bool has_digit = false;
    for (; at < size; at++) {
        if (is_decimal_digit(text[at])) {
            add_decimal_digit(&number, text[at]);
            number.exponent -= past_point;
            has_digit = true;
        } else if (text[at] == '.' && !past_point) {
            past_point = true;
        } else {
            break;
        }
    }
    if (!has_digit)
        return 0;
    at += parse_decimal_exponent(text + at, size - at, &number);
    double magnitude = decimal_value(&number);
    *value = text[0] == '-' ? -magnitude : magnitude;
    return at;
}

static void round_to_decimal(double magnitude, int digits, decimal_number *number) {
    char text[64];
    (void)snprintf(text, sizeof text, "%.*e", digits - 1, magnitude);
    const char *exponent = strrchr(text, 'e');
    number->count = 0;
    number->exponent = strtol(exponent + 1, NULL, 10) - (digits - 1);
    for (const char *at = text; at < exponent; at++)
        if (is_decimal_digit(*at))
            number->digits[number->count++] = *at;
}

static bool decimal_reads_back(decimal_number *number, double magnitude, bool single) {
    double value = decimal_value(number);
    if (!single)
        return value == magnitude;
    /* Some readers round once, and others first to a double. */
    return (float)value == magnitude && strtof(decimal_without_point(number), NULL) == magnitude;
}

/* The gap above a power of two is the wider one, so there the next decimal up may read back when
 * the nearest does not. */
static bool next_decimal_reads_back(decimal_number *number, double magnitude, bool single) {
    int exponent;
    if (frexp(magnitude, &exponent) != 0.5 || number->count == 0 ||
        number->digits[number->count - 1] == '9')
        return false;
    number->digits[number->count - 1]++;
    return decimal_reads_back(number, magnitude, single);
}

static void find_shortest_decimal(double magnitude, bool single, decimal_number *number) {
    int digits = single ? FLT_DIG : DBL_DIG;
    if (magnitude < (single ? FLT_MIN : DBL_MIN))
        digits = 1;
    for (;; digits++) {
        round_to_decimal(magnitude, digits, number);
        if (digits == 17 || decimal_reads_back(number, magnitude, single) ||
            next_decimal_reads_back(number, magnitude, single))
            break;
    }
    for (; number->count > 1 && number->digits[number->count - 1] == '0'; number->count--)
        number->exponent++;
}

/* Plain from 0.000001 to below 1e21, as JavaScript prints. */
static void lay_out_decimal(const decimal_number *number, char *text) {
    int before_point = number->count + (int)number->exponent;
    bool plain = before_point > -6 && before_point <= 21;
    int point = plain ? before_point : 1;
    for (int i = point > 0 ? 0 : point - 1; i < number->count || i < point; i++) {
        if (i == point)
            *text++ = '.';
        *text++ = (char)(i >= 0 && i < number->count ? number->digits[i] : '0');
    }
    if (!plain)
        (void)snprintf(text, 8, "e%+d", (before_point - 1) % 1000);
}

static stn_digits shortest_text(double value, bool single) {
    if (isnan(value))
        return (stn_digits){"nan"};
    stn_digits result = {""};
    char *text = result.text;
    if (signbit(value))
        *text++ = '-';
    double magnitude = fabs(value);
    if (isinf(value)) {
        memcpy(text, "inf", sizeof "inf");
    } else if (magnitude <= 0x1p24 && magnitude == floor(magnitude)) {
        (void)snprintf(text, sizeof result.text - 1, "%ld", (long)magnitude);
    } else {
        decimal_number number;
        find_shortest_decimal(magnitude, single, &number);
        lay_out_decimal(&number, text);
    }
    return result;
}

stn_digits stn_number_text(double value) {
    return shortest_text(value, false);
}

stn_digits stn_float_text(float value) {
    return shortest_text(value, true);
}
