/* The vector loops under the column programs. Every form gives the same bits.
 *
 * A kernel works on whole words of 64 lanes: those that have a bit in `words`. To add a form, copy
 * kernel_portable.c, give its few primitives that machine's instructions, and name it in kernels.c.
 */
#ifndef STN_MACHINE_CROWD_KERNELS_H
#define STN_MACHINE_CROWD_KERNELS_H

#include "base/simd.h"
#include "chart/chart.h"
#include "chart/expression/words.h"
#include "machine/crowd/mask.h"
#include "machine/store/lanes.h"

/* A check that is two tests, or one twice, for the rows in the state of this id - 1. */
typedef struct {
    uint32_t state, first, second;
} stn_plain_check;

/* Columns that the game may write unannounced, and copies of them as they were scanned. */
typedef struct {
    const stn_value *const *columns;
    const stn_value *copies;
    size_t count, stride;
    size_t end; /* the lane at which the copies end, a multiple of 64 */
} stn_lent_columns;

typedef struct {
    /* Floats against a number, by any relation of one or two neighbouring outcomes. */
    void (*test)(stn_mask *holds, const stn_value *values, float number, unsigned relation,
                 unsigned words);
    /* These two take "less", "less or equal" and "equal". */
    void (*test_pairs)(stn_mask *holds, const stn_value *left, const stn_value *right,
                       unsigned relation, unsigned words);
    void (*compare)(stn_mask *holds, const stn_operand *operands, unsigned relation,
                    unsigned words);
    /* Integers from `low` to `low + span`, which may wrap around. */
    void (*test_span)(stn_mask *holds, const stn_value *values, uint32_t low, uint32_t span,
                      unsigned words);

    void (*widen)(double *out, const stn_value *values, bool integer, unsigned words);
    /* False if a result may not be finite. STN_KERNEL_NONE copies. */
    bool (*calculate)(double *out, stn_word_kernel kernel, const stn_operand *operands,
                      unsigned words);
    /* Sets these lanes of floats to the numbers, or with a `sign` of 1 or -1 adds or subtracts
     * them. False if a lane of those words may not be finite. */
    bool (*store)(stn_value *out, stn_operand numbers, double sign, const stn_mask *lanes,
                  unsigned words);

    /* The lanes for which any of the checks holds, given each state's rows and each test's answers.
     */
    stn_mask (*join)(const stn_plain_check *checks, size_t count, const stn_mask *states,
                     const stn_mask *answers);

    /* Whether a column differs from its copy from lane `from` up to `end`, or maybe just after. */
    bool (*differ)(const stn_lent_columns *guard, size_t from, size_t end);
} stn_column_kernels;

const stn_column_kernels *stn_column_kernels_for(stance_simd simd);

extern const stn_column_kernels stn_columns_portable, stn_columns_sse2, stn_columns_avx2,
    stn_columns_neon, stn_columns_wasm;

#endif
