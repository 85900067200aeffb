/* The pose kernels for SSE2. */
#include "anim/pose/kernel.h"

#if defined(STN_X86)

#include <emmintrin.h>
#include <string.h>

typedef __m128 pose_sse2_vector;

STN_INLINE pose_sse2_vector pose_sse2_splat(float value) {
    return _mm_set1_ps(value);
}

STN_INLINE pose_sse2_vector pose_sse2_load(const float *from) {
    return _mm_loadu_ps(from);
}

STN_INLINE void pose_sse2_store(float *to, pose_sse2_vector a) {
    _mm_storeu_ps(to, a);
}

STN_INLINE pose_sse2_vector pose_sse2_add(pose_sse2_vector a, pose_sse2_vector b) {
    return _mm_add_ps(a, b);
}

STN_INLINE pose_sse2_vector pose_sse2_sub(pose_sse2_vector a, pose_sse2_vector b) {
    return _mm_sub_ps(a, b);
}

STN_INLINE pose_sse2_vector pose_sse2_mul(pose_sse2_vector a, pose_sse2_vector b) {
    return _mm_mul_ps(a, b);
}

STN_INLINE pose_sse2_vector pose_sse2_div(pose_sse2_vector a, pose_sse2_vector b) {
    return _mm_div_ps(a, b);
}

STN_INLINE pose_sse2_vector pose_sse2_sqrt(pose_sse2_vector a) {
    return _mm_sqrt_ps(a);
}

STN_INLINE pose_sse2_vector pose_sse2_sign_from(pose_sse2_vector positive, pose_sse2_vector sign) {
    return _mm_or_ps(positive, _mm_and_ps(sign, _mm_set1_ps(-0.0F)));
}

STN_INLINE pose_sse2_vector pose_sse2_sum_quads(pose_sse2_vector a) {
    a = _mm_add_ps(a, _mm_shuffle_ps(a, a, 0xb1));
    return _mm_add_ps(a, _mm_shuffle_ps(a, a, 0x4e));
}

STN_INLINE pose_sse2_vector pose_sse2_equal(pose_sse2_vector a, pose_sse2_vector b) {
    return _mm_cmpeq_ps(a, b);
}

STN_INLINE pose_sse2_vector pose_sse2_less(pose_sse2_vector a, pose_sse2_vector b) {
    return _mm_cmplt_ps(a, b);
}

STN_INLINE pose_sse2_vector pose_sse2_select(pose_sse2_vector mask, pose_sse2_vector yes,
                                             pose_sse2_vector no) {
    return _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
}

STN_INLINE pose_sse2_vector pose_sse2_widen_shorts(const int16_t *from) {
    __m128i shorts = _mm_loadl_epi64((const void *)from);
    return _mm_cvtepi32_ps(_mm_srai_epi32(_mm_unpacklo_epi16(shorts, shorts), 16));
}

STN_INLINE pose_sse2_vector pose_sse2_widen_bytes(const uint8_t *from) {
    return _mm_cvtepi32_ps(_mm_setr_epi32(from[0], from[1], from[2], from[3]));
}

STN_INLINE pose_sse2_vector pose_sse2_load_quads(const float *low, const float *high) {
    (void)high;
    return _mm_loadu_ps(low);
}

STN_INLINE void pose_sse2_store_quads(float *low, float *high, pose_sse2_vector a) {
    (void)high;
    _mm_storeu_ps(low, a);
}

STN_INLINE void pose_sse2_transpose(pose_sse2_vector *a, pose_sse2_vector *b, pose_sse2_vector *c,
                                    pose_sse2_vector *d) {
    pose_sse2_vector ab_low = _mm_unpacklo_ps(*a, *b);
    pose_sse2_vector ab_high = _mm_unpackhi_ps(*a, *b);
    pose_sse2_vector cd_low = _mm_unpacklo_ps(*c, *d);
    pose_sse2_vector cd_high = _mm_unpackhi_ps(*c, *d);
    *a = _mm_shuffle_ps(ab_low, cd_low, 0x44);
    *b = _mm_shuffle_ps(ab_low, cd_low, 0xee);
    *c = _mm_shuffle_ps(ab_high, cd_high, 0x44);
    *d = _mm_shuffle_ps(ab_high, cd_high, 0xee);
}

/* Adding -0 changes no bit, which adding 0 would. */
STN_INLINE __m128 pose_sse2_product_row(const float *row, const __m128 b[3]) {
    __m128i p = _mm_loadu_si128((const void *)row);
    __m128 shift = _mm_or_ps(_mm_castsi128_ps(_mm_and_si128(p, _mm_setr_epi32(0, 0, 0, -1))),
                             _mm_setr_ps(-0.0F, -0.0F, -0.0F, 0));
    __m128 x = _mm_mul_ps(_mm_castsi128_ps(_mm_shuffle_epi32(p, 0x00)), b[0]);
    __m128 y = _mm_mul_ps(_mm_castsi128_ps(_mm_shuffle_epi32(p, 0x55)), b[1]);
    __m128 z = _mm_mul_ps(_mm_castsi128_ps(_mm_shuffle_epi32(p, 0xaa)), b[2]);
    return _mm_add_ps(_mm_add_ps(x, y), _mm_add_ps(z, shift));
}

STN_INLINE void pose_sse2_product(const stance_matrix *a, const stance_matrix *b,
                                  stance_matrix *out) {
    const __m128 rows[3] = {_mm_loadu_ps(b->m[0]), _mm_loadu_ps(b->m[1]), _mm_loadu_ps(b->m[2])};
    _mm_storeu_ps(out->m[0], pose_sse2_product_row(a->m[0], rows));
    _mm_storeu_ps(out->m[1], pose_sse2_product_row(a->m[1], rows));
    _mm_storeu_ps(out->m[2], pose_sse2_product_row(a->m[2], rows));
}

#define LANES(name) pose_sse2_##name
#define LANES_TARGET
#define LANES_WIDTH 4
#include "anim/pose/kernel_lanes.h"

const stn_pose_kernel *stn_pose_kernel_sse2(void) {
    return &pose_sse2_kernel;
}

#endif
