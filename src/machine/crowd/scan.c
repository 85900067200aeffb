#include "machine/crowd/scan.h"

#include "base/simd.h"

#include <string.h>

#if defined(STN_X86)
#include <immintrin.h>
#elif defined(STN_NEON)
#include <arm_neon.h>
#endif

#define HIGH_BOUND_MASK 0xffff0000U

static uint32_t outside_range(float value, uint32_t bounds) {
    uint32_t bits[2] = {bounds << 16, bounds & HIGH_BOUND_MASK};
    float low;
    float high;
    memcpy(&low, &bits[0], sizeof low);
    memcpy(&high, &bits[1], sizeof high);
    return !((value >= low) & (value <= high));
}

/* Plain loops without branches, which compilers can turn into vector code of their own. */
static void scan_portable(const stn_scan *scan, size_t first, size_t end) {
    for (size_t word = first; word < end; word++) {
        uint32_t due[64];
        for (size_t i = 0; i < 64; i++)
            due[i] = (scan->wake[word * 64 + i] - scan->next_tick) >> 31;
        for (uint32_t c = 0; c < scan->column_count; c++) {
            const stn_value *values = scan->columns[c].values + word * 64;
            const uint32_t *bounds = scan->columns[c].bounds + word * 64;
            if (scan->columns[c].integer)
                for (size_t i = 0; i < 64; i++)
                    due[i] |= outside_range((float)values[i].integer, bounds[i]);
            else
                for (size_t i = 0; i < 64; i++)
                    due[i] |= outside_range(values[i].real, bounds[i]);
        }
        uint64_t bits = 0;
        for (size_t i = 0; i < 64; i += 4)
            bits |= (uint64_t)(due[i] | due[i + 1] << 1 | due[i + 2] << 2 | due[i + 3] << 3) << i;
        scan->awake[word] = bits;
    }
}

#if defined(STN_X86)

/* In both of these, a lane's sign bit says that its row is due. */
STN_INLINE __m128 outside_sse2(const stn_scan_column *column, size_t row, bool integer) {
    __m128i raw = _mm_loadu_si128((const __m128i *)(column->values + row));
    __m128i bounds = _mm_loadu_si128((const __m128i *)(column->bounds + row));
    __m128 values = integer ? _mm_cvtepi32_ps(raw) : _mm_castsi128_ps(raw);
    __m128 low = _mm_castsi128_ps(_mm_slli_epi32(bounds, 16));
    __m128 high = _mm_castsi128_ps(_mm_and_si128(bounds, _mm_set1_epi32(-0x10000)));
    return _mm_or_ps(_mm_cmpnle_ps(low, values), _mm_cmplt_ps(high, values));
}

static void scan_sse2(const stn_scan *scan, size_t first, size_t end) {
    __m128i next_tick = _mm_set1_epi32((int)scan->next_tick);
    for (size_t row = first * 64; row < end * 64; row += 32) {
        __m128 due[8];
        STN_UNROLL
        for (size_t i = 0; i < 8; i++)
            due[i] = _mm_castsi128_ps(
                _mm_sub_epi32(_mm_loadu_si128((const __m128i *)(scan->wake + row) + i), next_tick));
        for (const stn_scan_column *column = scan->columns;
             column < scan->columns + scan->column_count; column++) {
            STN_UNROLL
            for (size_t i = 0; i < 8; i++)
                due[i] = _mm_or_ps(due[i], outside_sse2(column, row + 4 * i, column->integer));
        }
        uint32_t bits = 0;
        STN_UNROLL
        for (size_t i = 0; i < 8; i++)
            bits |= (uint32_t)_mm_movemask_ps(due[i]) << (4 * i);
        memcpy((char *)scan->awake + row / 8, &bits, sizeof bits);
    }
}

STN_AVX2 STN_INLINE __m256 outside_avx2(const stn_scan_column *column, size_t row, bool integer) {
    __m256i raw = _mm256_loadu_si256((const __m256i *)(column->values + row));
    __m256i bounds = _mm256_loadu_si256((const __m256i *)(column->bounds + row));
    __m256 values = integer ? _mm256_cvtepi32_ps(raw) : _mm256_castsi256_ps(raw);
    __m256 low = _mm256_castsi256_ps(_mm256_slli_epi32(bounds, 16));
    __m256 high = _mm256_castsi256_ps(_mm256_and_si256(bounds, _mm256_set1_epi32(-0x10000)));
    return _mm256_or_ps(_mm256_cmp_ps(low, values, _CMP_NLE_UQ),
                        _mm256_cmp_ps(high, values, _CMP_LT_OQ));
}

STN_AVX2 static void scan_avx2(const stn_scan *scan, size_t first, size_t end) {
    __m256i next_tick = _mm256_set1_epi32((int)scan->next_tick);
    for (size_t word = first; word < end; word++) {
        size_t row = word * 64;
        __m256 due[8];
        STN_UNROLL
        for (size_t i = 0; i < 8; i++)
            due[i] = _mm256_castsi256_ps(_mm256_sub_epi32(
                _mm256_loadu_si256((const __m256i *)(scan->wake + row) + i), next_tick));
        for (const stn_scan_column *column = scan->columns;
             column < scan->columns + scan->column_count; column++) {
            if (column->integer) {
                STN_UNROLL
                for (size_t i = 0; i < 8; i++)
                    due[i] = _mm256_or_ps(due[i], outside_avx2(column, row + 8 * i, true));
            } else {
                STN_UNROLL
                for (size_t i = 0; i < 8; i++)
                    due[i] = _mm256_or_ps(due[i], outside_avx2(column, row + 8 * i, false));
            }
        }
        uint64_t bits = 0;
        STN_UNROLL
        for (size_t i = 0; i < 8; i++)
            bits |= (uint64_t)(uint32_t)_mm256_movemask_ps(due[i]) << (8 * i);
        scan->awake[word] = bits;
    }
}

#elif defined(STN_NEON)

STN_INLINE uint32x4_t outside_neon(const stn_scan_column *column, size_t row) {
    int32x4_t raw = vld1q_s32(&column->values[row].integer);
    uint32x4_t bounds = vld1q_u32(column->bounds + row);
    float32x4_t values = column->integer ? vcvtq_f32_s32(raw) : vreinterpretq_f32_s32(raw);
    float32x4_t low = vreinterpretq_f32_u32(vshlq_n_u32(bounds, 16));
    float32x4_t high = vreinterpretq_f32_u32(vandq_u32(bounds, vdupq_n_u32(HIGH_BOUND_MASK)));
    return vornq_u32(vcgtq_f32(values, high), vcgeq_f32(values, low));
}

static void scan_neon(const stn_scan *scan, size_t first, size_t end) {
    static const int32_t lanes[4] = {0, 1, 2, 3};
    uint32x4_t next_tick = vdupq_n_u32(scan->next_tick);
    for (size_t word = first; word < end; word++) {
        uint64_t bits = 0;
        for (size_t half = 0; half < 64; half += 32) {
            size_t row = word * 64 + half;
            uint32x4_t due[8];
            STN_UNROLL
            for (size_t i = 0; i < 8; i++)
                due[i] = vsubq_u32(vld1q_u32(scan->wake + row + 4 * i), next_tick);
            for (uint32_t c = 0; c < scan->column_count; c++) {
                STN_UNROLL
                for (size_t i = 0; i < 8; i++)
                    due[i] = vorrq_u32(due[i], outside_neon(&scan->columns[c], row + 4 * i));
            }
            uint32x4_t gathered = vdupq_n_u32(0);
            STN_UNROLL
            for (int i = 7; i >= 0; i--)
                gathered = vsraq_n_u32(vshlq_n_u32(gathered, 4), due[i], 31);
            bits |= (uint64_t)vaddvq_u32(vshlq_u32(gathered, vld1q_s32(lanes))) << half;
        }
        scan->awake[word] = bits;
    }
}

#endif

stn_scan_fn *stn_scan_kernel(stance_simd simd) {
    switch (stn_simd_choose(simd)) {
#if defined(STN_X86)
    case STANCE_SIMD_SSE2:
        return scan_sse2;
    case STANCE_SIMD_AVX2:
        return scan_avx2;
#elif defined(STN_NEON)
    case STANCE_SIMD_NEON:
        return scan_neon;
#endif
    default:
        return scan_portable;
    }
}
