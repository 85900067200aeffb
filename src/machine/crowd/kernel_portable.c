/* The column kernels in plain C, one lane at a time. A comparison of doubles gives 1 or 0. */
#include "machine/crowd/kernels.h"

#include <math.h>

STN_INLINE float float_of_bits(int32_t bits) {
    return (stn_value){.integer = bits}.real;
}

#define FORM(name) name##_portable
#define FORM_TARGET

#define W_TYPE int32_t
#define W_LANES 1
#define W_LOAD(from) ((from)->integer)
#define W_STORE(to, a) ((to)->integer = (a))
#define W_SPLAT(value) (value)
#define W_FROM_DOUBLES(low, high) ((stn_value){.real = (float)(low)}.integer)
#define W_AND(a, b) ((a) & (b))
#define W_SUBTRACT(a, b) ((int32_t)((uint32_t)(a) - (uint32_t)(b)))
#define W_LESS(a, b) ((a) < (b))
#define W_EQUAL(a, b) ((a) == (b))
#define W_SELECT(mask, yes, no) ((mask) ? (yes) : (no))
#define W_FLOAT_LESS(a, b) (float_of_bits(a) < float_of_bits(b))
#define W_FLOAT_AT_MOST(a, b) (float_of_bits(a) <= float_of_bits(b))
#define W_FLOAT_GREATER(a, b) (float_of_bits(a) > float_of_bits(b))
#define W_FLOAT_AT_LEAST(a, b) (float_of_bits(a) >= float_of_bits(b))
#define W_FLOAT_EQUAL(a, b) (float_of_bits(a) == float_of_bits(b))
#define W_BITS(a, b, c, d) (unsigned)((a) | (b) << 1 | (c) << 2 | (d) << 3)

#define D_TYPE double
#define D_LANES 1
#define D_LOAD(from) (*(from))
#define D_STORE(to, a) (*(to) = (a))
#define D_SPLAT(value) ((double)(value))
#define D_FROM_FLOATS(from) ((double)(from)->real)
#define D_FROM_INTEGERS(from) ((double)(from)->integer)
#define D_AS_FLOAT(a) ((double)(float)(a))
#define D_ADD(a, b) ((a) + (b))
#define D_SUBTRACT(a, b) ((a) - (b))
#define D_MULTIPLY(a, b) ((a) * (b))
#define D_DIVIDE(a, b) ((a) / (b))
#define D_SQRT sqrt
#define D_ABS fabs
#define D_OR(a, b) ((a) + (b)) /* it only ever joins zeros and NaNs */
#define D_LESS(a, b) ((a) < (b))
#define D_AT_MOST(a, b) ((a) <= (b))
#define D_EQUAL(a, b) ((a) == (b))
#define D_SELECT(mask, yes, no) ((mask) != 0 ? (yes) : (no))
#define D_BITS(mask) (unsigned)((mask) != 0)

#include "machine/crowd/kernel_loops.h"
