/* The column kernels for SSE2. */
#include "machine/crowd/kernels.h"

#if defined(STN_X86)
#include <emmintrin.h>

#define FLOATS_SSE2(compare, a, b)                                                                 \
    _mm_castps_si128(compare(_mm_castsi128_ps(a), _mm_castsi128_ps(b)))
#define PAIR_SSE2(from) _mm_loadl_epi64((const __m128i *)(from))

#define FORM(name) name##_sse2
#define FORM_TARGET

#define W_TYPE __m128i
#define W_LANES 4
#define W_LOAD(from) _mm_loadu_si128((const __m128i *)(from))
#define W_STORE(to, a) _mm_storeu_si128((__m128i *)(to), a)
#define W_SPLAT _mm_set1_epi32
#define W_FROM_DOUBLES(low, high)                                                                  \
    _mm_castps_si128(_mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high)))
#define W_AND _mm_and_si128
#define W_SUBTRACT _mm_sub_epi32
#define W_LESS _mm_cmplt_epi32
#define W_EQUAL _mm_cmpeq_epi32
#define W_SELECT(mask, yes, no) _mm_or_si128(_mm_and_si128(mask, yes), _mm_andnot_si128(mask, no))
#define W_FLOAT_LESS(a, b) FLOATS_SSE2(_mm_cmplt_ps, a, b)
#define W_FLOAT_AT_MOST(a, b) FLOATS_SSE2(_mm_cmple_ps, a, b)
#define W_FLOAT_GREATER(a, b) FLOATS_SSE2(_mm_cmpgt_ps, a, b)
#define W_FLOAT_AT_LEAST(a, b) FLOATS_SSE2(_mm_cmpge_ps, a, b)
#define W_FLOAT_EQUAL(a, b) FLOATS_SSE2(_mm_cmpeq_ps, a, b)
#define W_BITS(a, b, c, d)                                                                         \
    (unsigned)_mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(a, b), _mm_packs_epi32(c, d)))

#define D_TYPE __m128d
#define D_LANES 2
#define D_LOAD _mm_loadu_pd
#define D_STORE _mm_storeu_pd
#define D_SPLAT _mm_set1_pd
#define D_FROM_FLOATS(from) _mm_cvtps_pd(_mm_castsi128_ps(PAIR_SSE2(from)))
#define D_FROM_INTEGERS(from) _mm_cvtepi32_pd(PAIR_SSE2(from))
#define D_AS_FLOAT(a) _mm_cvtps_pd(_mm_cvtpd_ps(a))
#define D_ADD _mm_add_pd
#define D_SUBTRACT _mm_sub_pd
#define D_MULTIPLY _mm_mul_pd
#define D_DIVIDE _mm_div_pd
#define D_SQRT _mm_sqrt_pd
#define D_ABS(a) _mm_andnot_pd(_mm_set1_pd(-0.0), a)
#define D_OR _mm_or_pd
#define D_LESS _mm_cmplt_pd
#define D_AT_MOST _mm_cmple_pd
#define D_EQUAL _mm_cmpeq_pd
#define D_SELECT(mask, yes, no) _mm_or_pd(_mm_and_pd(mask, yes), _mm_andnot_pd(mask, no))
#define D_BITS(mask) (unsigned)_mm_movemask_pd(mask)

#include "machine/crowd/kernel_loops.h"
#endif
