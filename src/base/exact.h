/* Results must match to the bit on every platform. This refuses the compiler flags that would
 * change them, and in the drop-in, where the flags are the game's, it turns contraction off. */
#ifndef STN_EXACT_H
#define STN_EXACT_H

#include <float.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) ||              \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__) ||                                \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Stance needs exact maths: compile this file with -fno-fast-math (or /fp:precise)"
#endif

/* 16 speaks only of half floats. */
#if defined(FLT_EVAL_METHOD) && FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error "Stance needs exact maths: compile this file with -msse2 -mfpmath=sse, not for the x87"
#endif

_Static_assert(sizeof(0.1) == sizeof(double),
               "Stance needs exact maths: compile this file without -fsingle-precision-constant");

#if defined(STN_DROP_IN) && defined(__clang__)

/* No macro tells of clang's parts of -ffast-math. This undoes them on the targets that have it. */
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma float_control(precise, on)
#pragma clang diagnostic pop
#pragma STDC FP_CONTRACT OFF

/* On the others, they show in what the optimiser thinks it knows about an unknown number. */
#if __has_attribute(error)
__attribute__((error("Stance needs exact maths: compile this file with -fno-fast-math"))) void
stn_maths_is_inexact(void);

__attribute__((used)) static void stn_probe_fast_math(float x) {
    const union {
        float number;
        unsigned bits;
    } as[] = {{x}, {x + 0.0F}, {x / 3}, {x * (1.0F / 3)}, {x * 3 * 5}, {x * 15}};
    const int signless = as[0].bits == as[1].bits, reciprocal = as[2].bits == as[3].bits,
              regrouped = as[4].bits == as[5].bits, nan = __builtin_isnan(x),
              infinite = __builtin_isinf(x);
    if (__builtin_constant_p(signless) || __builtin_constant_p(reciprocal) ||
        __builtin_constant_p(regrouped) || __builtin_constant_p(nan) ||
        __builtin_constant_p(infinite))
        stn_maths_is_inexact();
}
#endif

/* -ffp-contract=fast overrules the pragma. On x86, operations that may trap are still left unfused.
 * On AArch64 it can only be seen: the assembler finds one instruction where two must be. */
#if defined(__FMA__) || defined(__FMA4__)
#pragma clang fp exceptions(maytrap)
#elif defined(__aarch64__) && !defined(_WIN32)
__attribute__((used)) static void stn_probe_contraction(float a, float b, float c) {
    __asm__ volatile("1:" : "+w"(a), "+w"(b), "+w"(c));
    __asm__ volatile("2: .space 2b - 1b - 8 // Stance needs exact maths: use -ffp-contract=off"
                     :
                     : "w"(a * b + c));
}
#endif

#elif defined(STN_DROP_IN) && defined(__GNUC__)

/* Before gcc 12, no macro tells of the second. */
#pragma GCC optimize("fp-contract=off", "no-unsafe-math-optimizations")

#elif defined(STN_DROP_IN) && defined(_MSC_VER)

#pragma fp_contract(off)

#endif

#endif
