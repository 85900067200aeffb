/* The pose kernels for WebAssembly's SIMD128. */
#include "anim/pose/kernel.h"

#if defined(STN_WASM)

#include <string.h>
#include <wasm_simd128.h>

typedef v128_t pose_wasm_vector;

STN_INLINE pose_wasm_vector pose_wasm_splat(float value) {
    return wasm_f32x4_splat(value);
}

STN_INLINE pose_wasm_vector pose_wasm_load(const float *from) {
    return wasm_v128_load(from);
}

STN_INLINE void pose_wasm_store(float *to, pose_wasm_vector a) {
    wasm_v128_store(to, a);
}

STN_INLINE pose_wasm_vector pose_wasm_add(pose_wasm_vector a, pose_wasm_vector b) {
    return wasm_f32x4_add(a, b);
}

STN_INLINE pose_wasm_vector pose_wasm_sub(pose_wasm_vector a, pose_wasm_vector b) {
    return wasm_f32x4_sub(a, b);
}

STN_INLINE pose_wasm_vector pose_wasm_mul(pose_wasm_vector a, pose_wasm_vector b) {
    return wasm_f32x4_mul(a, b);
}

STN_INLINE pose_wasm_vector pose_wasm_div(pose_wasm_vector a, pose_wasm_vector b) {
    return wasm_f32x4_div(a, b);
}

STN_INLINE pose_wasm_vector pose_wasm_sqrt(pose_wasm_vector a) {
    return wasm_f32x4_sqrt(a);
}

STN_INLINE pose_wasm_vector pose_wasm_sign_from(pose_wasm_vector positive, pose_wasm_vector sign) {
    return wasm_v128_or(positive, wasm_v128_and(sign, wasm_f32x4_splat(-0.0F)));
}

STN_INLINE pose_wasm_vector pose_wasm_sum_quads(pose_wasm_vector a) {
    a = wasm_f32x4_add(a, wasm_i32x4_shuffle(a, a, 1, 0, 3, 2));
    return wasm_f32x4_add(a, wasm_i32x4_shuffle(a, a, 2, 3, 0, 1));
}

STN_INLINE pose_wasm_vector pose_wasm_equal(pose_wasm_vector a, pose_wasm_vector b) {
    return wasm_f32x4_eq(a, b);
}

STN_INLINE pose_wasm_vector pose_wasm_less(pose_wasm_vector a, pose_wasm_vector b) {
    return wasm_f32x4_lt(a, b);
}

STN_INLINE pose_wasm_vector pose_wasm_select(pose_wasm_vector mask, pose_wasm_vector yes,
                                             pose_wasm_vector no) {
    return wasm_v128_bitselect(yes, no, mask);
}

STN_INLINE pose_wasm_vector pose_wasm_widen_shorts(const int16_t *from) {
    return wasm_f32x4_convert_i32x4(wasm_i32x4_load16x4(from));
}

STN_INLINE pose_wasm_vector pose_wasm_widen_bytes(const uint8_t *from) {
    return wasm_f32x4_convert_i32x4(
        wasm_u32x4_extend_low_u16x8(wasm_u16x8_extend_low_u8x16(wasm_v128_load32_zero(from))));
}

STN_INLINE pose_wasm_vector pose_wasm_load_quads(const float *low, const float *high) {
    (void)high;
    return wasm_v128_load(low);
}

STN_INLINE void pose_wasm_store_quads(float *low, float *high, pose_wasm_vector a) {
    (void)high;
    wasm_v128_store(low, a);
}

STN_INLINE void pose_wasm_transpose(pose_wasm_vector *a, pose_wasm_vector *b, pose_wasm_vector *c,
                                    pose_wasm_vector *d) {
    v128_t ab_low = wasm_i32x4_shuffle(*a, *b, 0, 4, 1, 5);
    v128_t ab_high = wasm_i32x4_shuffle(*a, *b, 2, 6, 3, 7);
    v128_t cd_low = wasm_i32x4_shuffle(*c, *d, 0, 4, 1, 5);
    v128_t cd_high = wasm_i32x4_shuffle(*c, *d, 2, 6, 3, 7);
    *a = wasm_i64x2_shuffle(ab_low, cd_low, 0, 2);
    *b = wasm_i64x2_shuffle(ab_low, cd_low, 1, 3);
    *c = wasm_i64x2_shuffle(ab_high, cd_high, 0, 2);
    *d = wasm_i64x2_shuffle(ab_high, cd_high, 1, 3);
}

/* Adding -0 changes no bit, which adding 0 would. */
STN_INLINE v128_t pose_wasm_product_row(const float *row, const v128_t b[3]) {
    v128_t shift = wasm_f32x4_replace_lane(wasm_f32x4_splat(-0.0F), 3, row[3]);
    v128_t x = wasm_f32x4_mul(wasm_v128_load32_splat(row), b[0]);
    v128_t y = wasm_f32x4_mul(wasm_v128_load32_splat(row + 1), b[1]);
    v128_t z = wasm_f32x4_mul(wasm_v128_load32_splat(row + 2), b[2]);
    return wasm_f32x4_add(wasm_f32x4_add(x, y), wasm_f32x4_add(z, shift));
}

STN_INLINE void pose_wasm_product(const stance_matrix *a, const stance_matrix *b,
                                  stance_matrix *out) {
    const v128_t rows[3] = {wasm_v128_load(b->m[0]), wasm_v128_load(b->m[1]),
                            wasm_v128_load(b->m[2])};
    for (int row = 0; row < 3; row++)
        wasm_v128_store(out->m[row], pose_wasm_product_row(a->m[row], rows));
}

#define LANES(name) pose_wasm_##name
#define LANES_TARGET
#define LANES_WIDTH 4
#include "anim/pose/kernel_lanes.h"

const stn_pose_kernel *stn_pose_kernel_wasm(void) {
    return &pose_wasm_kernel;
}

#endif
