/* The column kernels for WebAssembly's SIMD128. */
#include "machine/crowd/kernels.h"

#if defined(STN_WASM)

#include <wasm_simd128.h>

#define SELECT_WASM(mask, yes, no) wasm_v128_bitselect(yes, no, mask)

#define FORM(name) name##_wasm
#define FORM_TARGET
#define W_TYPE v128_t
#define W_LANES 4
#define W_LOAD wasm_v128_load
#define W_STORE wasm_v128_store
#define W_SPLAT wasm_i32x4_splat
#define W_AND wasm_v128_and
#define W_SUBTRACT wasm_i32x4_sub
#define W_LESS wasm_i32x4_lt
#define W_EQUAL wasm_i32x4_eq
#define W_SELECT SELECT_WASM
#define W_FLOAT_LESS wasm_f32x4_lt
#define W_FLOAT_AT_MOST wasm_f32x4_le
#define W_FLOAT_GREATER wasm_f32x4_gt
#define W_FLOAT_AT_LEAST wasm_f32x4_ge
#define W_FROM_DOUBLES(low, high)                                                                  \
    wasm_i64x2_shuffle(wasm_f32x4_demote_f64x2_zero(low), wasm_f32x4_demote_f64x2_zero(high), 0, 2)
#define W_FLOAT_EQUAL wasm_f32x4_eq
#define W_BITS(a, b, c, d)                                                                         \
    (unsigned)wasm_i8x16_bitmask(                                                                  \
        wasm_i8x16_narrow_i16x8(wasm_i16x8_narrow_i32x4(a, b), wasm_i16x8_narrow_i32x4(c, d)))
#define D_TYPE v128_t
#define D_LANES 2
#define D_LOAD wasm_v128_load
#define D_STORE wasm_v128_store
#define D_SPLAT wasm_f64x2_splat
#define D_FROM_FLOATS(from) wasm_f64x2_promote_low_f32x4(wasm_v128_load64_zero(from))
#define D_FROM_INTEGERS(from) wasm_f64x2_convert_low_i32x4(wasm_v128_load64_zero(from))
#define D_AS_FLOAT(a) wasm_f64x2_promote_low_f32x4(wasm_f32x4_demote_f64x2_zero(a))
#define D_ADD wasm_f64x2_add
#define D_SUBTRACT wasm_f64x2_sub
#define D_MULTIPLY wasm_f64x2_mul
#define D_DIVIDE wasm_f64x2_div
#define D_SQRT wasm_f64x2_sqrt
#define D_ABS wasm_f64x2_abs
#define D_OR wasm_v128_or
#define D_LESS wasm_f64x2_lt
#define D_AT_MOST wasm_f64x2_le
#define D_EQUAL wasm_f64x2_eq
#define D_SELECT SELECT_WASM
#define D_BITS(mask) (unsigned)wasm_i64x2_bitmask(mask)
#include "machine/crowd/kernel_loops.h"

#endif
