/* Functions whose libm versions differ between platforms, built here from exactly rounded
 * operations. Of libm, only sqrt, floor, ceil, trunc, round, fabs, fmod, frexp, ldexp and copysign
 * may be used. Outside its domain each gives NaN or an infinity, as libm does. */
#ifndef STN_MATHS_H
#define STN_MATHS_H

#include <stance/base.h>

#define STN_PI 3.14159265358979323846

double stn_sin(double radians);
double stn_cos(double radians);
double stn_tan(double radians);
double stn_asin(double value);
double stn_acos(double value);
double stn_atan2(double y, double x);
/* stn_atan2 for each pair. `simd` is a form that this processor has. */
void stn_atan2_many(const double *y, const double *x, double *angles, size_t count,
                    stance_simd simd);
/* The slow way that defines the bits of those two. */
double stn_atan2_carefully(double y, double x);
double stn_exp(double value);
double stn_log(double value);
double stn_pow(double base, double exponent);

#endif
