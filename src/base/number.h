/* Numbers to and from text, whatever the locale. */
#ifndef STN_NUMBER_H
#define STN_NUMBER_H

#include <stance/base.h>

/* Reads an optional sign, digits with an optional point (".5" and "5." too) and an optional
 * exponent, rounded correctly. Returns the bytes used, or 0 if no number starts there. One too
 * large for a double gives an infinity. */
size_t stn_number_parse(const char *text, size_t size, double *value);

typedef struct {
    char text[32];
} stn_digits;

/* The shortest text that reads back as the same double, or the same float: "3", "0.1", "1e+21",
 * "nan", "inf", "-inf". Use as `stn_number_text(x).text` within one expression. */
stn_digits stn_number_text(double value);
stn_digits stn_float_text(float value);

#endif
