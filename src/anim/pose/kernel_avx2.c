/* The pose kernels for AVX2. */
#include "anim/pose/kernel.h"

#if defined(STN_X86)

#include <immintrin.h>
#include <string.h>

typedef __m256 pose_avx2_vector;

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_splat(float value) {
    return _mm256_set1_ps(value);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_load(const float *from) {
    return _mm256_loadu_ps(from);
}

STN_INLINE STN_AVX2 void pose_avx2_store(float *to, pose_avx2_vector a) {
    _mm256_storeu_ps(to, a);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_add(pose_avx2_vector a, pose_avx2_vector b) {
    return _mm256_add_ps(a, b);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_sub(pose_avx2_vector a, pose_avx2_vector b) {
    return _mm256_sub_ps(a, b);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_mul(pose_avx2_vector a, pose_avx2_vector b) {
    return _mm256_mul_ps(a, b);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_div(pose_avx2_vector a, pose_avx2_vector b) {
    return _mm256_div_ps(a, b);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_sqrt(pose_avx2_vector a) {
    return _mm256_sqrt_ps(a);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_sign_from(pose_avx2_vector positive,
                                                         pose_avx2_vector sign) {
    return _mm256_or_ps(positive, _mm256_and_ps(sign, _mm256_set1_ps(-0.0F)));
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_sum_quads(pose_avx2_vector a) {
    a = _mm256_add_ps(a, _mm256_shuffle_ps(a, a, 0xb1));
    return _mm256_add_ps(a, _mm256_shuffle_ps(a, a, 0x4e));
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_equal(pose_avx2_vector a, pose_avx2_vector b) {
    return _mm256_cmp_ps(a, b, _CMP_EQ_OQ);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_less(pose_avx2_vector a, pose_avx2_vector b) {
    return _mm256_cmp_ps(a, b, _CMP_LT_OQ);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_select(pose_avx2_vector mask, pose_avx2_vector yes,
                                                      pose_avx2_vector no) {
    return _mm256_blendv_ps(no, yes, mask);
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_widen_shorts(const int16_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(_mm_loadu_si128((const void *)from)));
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_widen_bytes(const uint8_t *from) {
    return _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from)));
}

STN_INLINE STN_AVX2 pose_avx2_vector pose_avx2_load_quads(const float *low, const float *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}

STN_INLINE STN_AVX2 void pose_avx2_store_quads(float *low, float *high, pose_avx2_vector a) {
    _mm_storeu_ps(low, _mm256_castps256_ps128(a));
    _mm_storeu_ps(high, _mm256_extractf128_ps(a, 1));
}

STN_INLINE STN_AVX2 void pose_avx2_transpose(pose_avx2_vector *a, pose_avx2_vector *b,
                                             pose_avx2_vector *c, pose_avx2_vector *d) {
    pose_avx2_vector ab_low = _mm256_unpacklo_ps(*a, *b);
    pose_avx2_vector ab_high = _mm256_unpackhi_ps(*a, *b);
    pose_avx2_vector cd_low = _mm256_unpacklo_ps(*c, *d);
    pose_avx2_vector cd_high = _mm256_unpackhi_ps(*c, *d);
    *a = _mm256_shuffle_ps(ab_low, cd_low, 0x44);
    *b = _mm256_shuffle_ps(ab_low, cd_low, 0xee);
    *c = _mm256_shuffle_ps(ab_high, cd_high, 0x44);
    *d = _mm256_shuffle_ps(ab_high, cd_high, 0xee);
}

/* The first two rows go in one vector. Adding -0 changes no bit, which adding 0 would. */
STN_INLINE STN_AVX2 void pose_avx2_product(const stance_matrix *a, const stance_matrix *b,
                                           stance_matrix *out) {
    __m256 b0 = _mm256_broadcast_ps((const void *)b->m[0]);
    __m256 b1 = _mm256_broadcast_ps((const void *)b->m[1]);
    __m256 b2 = _mm256_broadcast_ps((const void *)b->m[2]);
    __m256 nothing = _mm256_set1_ps(-0.0F);

    __m256 upper = _mm256_loadu_ps((const float *)a);
    __m256 xy = _mm256_add_ps(_mm256_mul_ps(_mm256_shuffle_ps(upper, upper, 0x00), b0),
                              _mm256_mul_ps(_mm256_shuffle_ps(upper, upper, 0x55), b1));
    __m256 zw = _mm256_add_ps(_mm256_mul_ps(_mm256_shuffle_ps(upper, upper, 0xaa), b2),
                              _mm256_blend_ps(nothing, upper, 0x88));

    const float *last = a->m[2];
    __m128 last_xy = _mm_add_ps(_mm_mul_ps(_mm_broadcast_ss(last), _mm256_castps256_ps128(b0)),
                                _mm_mul_ps(_mm_broadcast_ss(last + 1), _mm256_castps256_ps128(b1)));
    __m128 last_zw =
        _mm_add_ps(_mm_mul_ps(_mm_broadcast_ss(last + 2), _mm256_castps256_ps128(b2)),
                   _mm_blend_ps(_mm256_castps256_ps128(nothing), _mm_loadu_ps(last), 8));
    _mm256_storeu_ps((float *)out, _mm256_add_ps(xy, zw));
    _mm_storeu_ps(out->m[2], _mm_add_ps(last_xy, last_zw));
}

#define LANES(name) pose_avx2_##name
#define LANES_TARGET STN_AVX2
#define LANES_WIDTH 8
#include "anim/pose/kernel_lanes.h"

const stn_pose_kernel *stn_pose_kernel_avx2(void) {
    return &pose_avx2_kernel;
}

#endif
