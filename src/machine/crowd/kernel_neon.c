/* The column kernels for NEON. */
#include "machine/crowd/kernels.h"

#if defined(STN_NEON)
#include <arm_neon.h>

STN_INLINE uint32_t lane_bits_neon(uint32x4_t a, uint32x4_t b, uint32x4_t c, uint32x4_t d) {
    static const uint16_t own[8] = {1, 2, 4, 8, 16, 32, 64, 128};
    uint16x8_t low = vandq_u16(vcombine_u16(vmovn_u32(a), vmovn_u32(b)), vld1q_u16(own));
    uint16x8_t high = vandq_u16(vcombine_u16(vmovn_u32(c), vmovn_u32(d)), vld1q_u16(own));
    return vaddvq_u16(vorrq_u16(low, vshlq_n_u16(high, 8)));
}

STN_INLINE uint32_t double_bits_neon(float64x2_t mask) {
    uint64x2_t lanes = vreinterpretq_u64_f64(mask);
    return (uint32_t)((vgetq_lane_u64(lanes, 0) & 1) | (vgetq_lane_u64(lanes, 1) & 2));
}

#define FLOATS_NEON(compare, a, b) compare(vreinterpretq_f32_u32(a), vreinterpretq_f32_u32(b))

#define FORM(name) name##_neon
#define FORM_TARGET

#define W_TYPE uint32x4_t
#define W_LANES 4
#define W_LOAD(from) vreinterpretq_u32_s32(vld1q_s32(&(from)->integer))
#define W_STORE(to, a) vst1q_s32(&(to)->integer, vreinterpretq_s32_u32(a))
#define W_SPLAT(value) vdupq_n_u32((uint32_t)(value))
#define W_FROM_DOUBLES(low, high)                                                                  \
    vreinterpretq_u32_f32(vcombine_f32(vcvt_f32_f64(low), vcvt_f32_f64(high)))
#define W_AND vandq_u32
#define W_SUBTRACT vsubq_u32
#define W_LESS(a, b) vcltq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b))
#define W_EQUAL vceqq_u32
#define W_SELECT vbslq_u32
#define W_FLOAT_LESS(a, b) FLOATS_NEON(vcltq_f32, a, b)
#define W_FLOAT_AT_MOST(a, b) FLOATS_NEON(vcleq_f32, a, b)
#define W_FLOAT_GREATER(a, b) FLOATS_NEON(vcgtq_f32, a, b)
#define W_FLOAT_AT_LEAST(a, b) FLOATS_NEON(vcgeq_f32, a, b)
#define W_FLOAT_EQUAL(a, b) FLOATS_NEON(vceqq_f32, a, b)
#define W_BITS lane_bits_neon

#define D_TYPE float64x2_t
#define D_LANES 2
#define D_LOAD vld1q_f64
#define D_STORE vst1q_f64
#define D_SPLAT vdupq_n_f64
#define D_FROM_FLOATS(from) vcvt_f64_f32(vld1_f32(&(from)->real))
#define D_FROM_INTEGERS(from) vcvtq_f64_s64(vmovl_s32(vld1_s32(&(from)->integer)))
#define D_AS_FLOAT(a) vcvt_f64_f32(vcvt_f32_f64(a))
#define D_ADD vaddq_f64
#define D_SUBTRACT vsubq_f64
#define D_MULTIPLY vmulq_f64
#define D_DIVIDE vdivq_f64
#define D_SQRT vsqrtq_f64
#define D_ABS vabsq_f64
#define D_OR(a, b)                                                                                 \
    vreinterpretq_f64_u64(vorrq_u64(vreinterpretq_u64_f64(a), vreinterpretq_u64_f64(b)))
#define D_LESS(a, b) vreinterpretq_f64_u64(vcltq_f64(a, b))
#define D_AT_MOST(a, b) vreinterpretq_f64_u64(vcleq_f64(a, b))
#define D_EQUAL(a, b) vreinterpretq_f64_u64(vceqq_f64(a, b))
#define D_SELECT(mask, yes, no) vbslq_f64(vreinterpretq_u64_f64(mask), yes, no)
#define D_BITS double_bits_neon

#include "machine/crowd/kernel_loops.h"
#endif
