/* The column kernels for AVX2. */
#include "machine/crowd/kernels.h"

#if defined(STN_X86)
#include <immintrin.h>

/* Packing works within each half, so the last step puts the lanes back in order. */
STN_AVX2 STN_INLINE uint32_t lane_bits_avx2(__m256i a, __m256i b, __m256i c, __m256i d) {
    __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    return (uint32_t)_mm256_movemask_epi8(_mm256_permutevar8x32_epi32(bytes, order));
}

#define FLOATS_AVX2(a, b, how)                                                                     \
    _mm256_castps_si256(_mm256_cmp_ps(_mm256_castsi256_ps(a), _mm256_castsi256_ps(b), how))

#define FORM(name) name##_avx2
#define FORM_TARGET STN_AVX2

#define W_TYPE __m256i
#define W_LANES 8
#define W_LOAD(from) _mm256_loadu_si256((const __m256i *)(from))
#define W_STORE(to, a) _mm256_storeu_si256((__m256i *)(to), a)
#define W_SPLAT _mm256_set1_epi32
#define W_FROM_DOUBLES(low, high)                                                                  \
    _mm256_castps_si256(_mm256_set_m128(_mm256_cvtpd_ps(high), _mm256_cvtpd_ps(low)))
#define W_AND _mm256_and_si256
#define W_SUBTRACT _mm256_sub_epi32
#define W_LESS(a, b) _mm256_cmpgt_epi32(b, a)
#define W_EQUAL _mm256_cmpeq_epi32
#define W_SELECT(mask, yes, no) _mm256_blendv_epi8(no, yes, mask)
#define W_FLOAT_LESS(a, b) FLOATS_AVX2(a, b, _CMP_LT_OQ)
#define W_FLOAT_AT_MOST(a, b) FLOATS_AVX2(a, b, _CMP_LE_OQ)
#define W_FLOAT_GREATER(a, b) FLOATS_AVX2(a, b, _CMP_GT_OQ)
#define W_FLOAT_AT_LEAST(a, b) FLOATS_AVX2(a, b, _CMP_GE_OQ)
#define W_FLOAT_EQUAL(a, b) FLOATS_AVX2(a, b, _CMP_EQ_OQ)
#define W_BITS lane_bits_avx2

#define D_TYPE __m256d
#define D_LANES 4
#define D_LOAD _mm256_loadu_pd
#define D_STORE _mm256_storeu_pd
#define D_SPLAT _mm256_set1_pd
#define D_FROM_FLOATS(from) _mm256_cvtps_pd(_mm_loadu_ps(&(from)->real))
#define D_FROM_INTEGERS(from) _mm256_cvtepi32_pd(_mm_loadu_si128((const __m128i *)(from)))
#define D_AS_FLOAT(a) _mm256_cvtps_pd(_mm256_cvtpd_ps(a))
#define D_ADD _mm256_add_pd
#define D_SUBTRACT _mm256_sub_pd
#define D_MULTIPLY _mm256_mul_pd
#define D_DIVIDE _mm256_div_pd
#define D_SQRT _mm256_sqrt_pd
#define D_ABS(a) _mm256_andnot_pd(_mm256_set1_pd(-0.0), a)
#define D_OR _mm256_or_pd
#define D_LESS(a, b) _mm256_cmp_pd(a, b, _CMP_LT_OQ)
#define D_AT_MOST(a, b) _mm256_cmp_pd(a, b, _CMP_LE_OQ)
#define D_EQUAL(a, b) _mm256_cmp_pd(a, b, _CMP_EQ_OQ)
#define D_SELECT(mask, yes, no) _mm256_blendv_pd(no, yes, mask)
#define D_BITS(mask) (unsigned)_mm256_movemask_pd(mask)

#include "machine/crowd/kernel_loops.h"
#endif
