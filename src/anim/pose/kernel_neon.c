/* The pose kernels for NEON. */
#include "anim/pose/kernel.h"

#if defined(STN_NEON)

#include <arm_neon.h>
#include <string.h>

typedef float32x4_t pose_neon_vector;

STN_INLINE pose_neon_vector pose_neon_splat(float value) {
    return vdupq_n_f32(value);
}

STN_INLINE pose_neon_vector pose_neon_load(const float *from) {
    return vld1q_f32(from);
}

STN_INLINE void pose_neon_store(float *to, pose_neon_vector a) {
    vst1q_f32(to, a);
}

STN_INLINE pose_neon_vector pose_neon_add(pose_neon_vector a, pose_neon_vector b) {
    return vaddq_f32(a, b);
}

STN_INLINE pose_neon_vector pose_neon_sub(pose_neon_vector a, pose_neon_vector b) {
    return vsubq_f32(a, b);
}

STN_INLINE pose_neon_vector pose_neon_mul(pose_neon_vector a, pose_neon_vector b) {
    return vmulq_f32(a, b);
}

STN_INLINE pose_neon_vector pose_neon_div(pose_neon_vector a, pose_neon_vector b) {
    return vdivq_f32(a, b);
}

STN_INLINE pose_neon_vector pose_neon_sqrt(pose_neon_vector a) {
    return vsqrtq_f32(a);
}

STN_INLINE pose_neon_vector pose_neon_sign_from(pose_neon_vector positive, pose_neon_vector sign) {
    return vbslq_f32(vdupq_n_u32(0x80000000U), sign, positive);
}

STN_INLINE pose_neon_vector pose_neon_sum_quads(pose_neon_vector a) {
    a = vaddq_f32(a, vrev64q_f32(a));
    return vaddq_f32(a, vextq_f32(a, a, 2));
}

STN_INLINE pose_neon_vector pose_neon_equal(pose_neon_vector a, pose_neon_vector b) {
    return vreinterpretq_f32_u32(vceqq_f32(a, b));
}

STN_INLINE pose_neon_vector pose_neon_less(pose_neon_vector a, pose_neon_vector b) {
    return vreinterpretq_f32_u32(vcltq_f32(a, b));
}

STN_INLINE pose_neon_vector pose_neon_select(pose_neon_vector mask, pose_neon_vector yes,
                                             pose_neon_vector no) {
    return vbslq_f32(vreinterpretq_u32_f32(mask), yes, no);
}

STN_INLINE pose_neon_vector pose_neon_widen_shorts(const int16_t *from) {
    return vcvtq_f32_s32(vmovl_s16(vld1_s16(from)));
}

STN_INLINE pose_neon_vector pose_neon_widen_bytes(const uint8_t *from) {
    const uint32_t words[4] = {from[0], from[1], from[2], from[3]};
    return vcvtq_f32_u32(vld1q_u32(words));
}

STN_INLINE pose_neon_vector pose_neon_load_quads(const float *low, const float *high) {
    (void)high;
    return vld1q_f32(low);
}

STN_INLINE void pose_neon_store_quads(float *low, float *high, pose_neon_vector a) {
    (void)high;
    vst1q_f32(low, a);
}

STN_INLINE void pose_neon_transpose(pose_neon_vector *a, pose_neon_vector *b, pose_neon_vector *c,
                                    pose_neon_vector *d) {
    float32x4_t ac_low = vzip1q_f32(*a, *c);
    float32x4_t ac_high = vzip2q_f32(*a, *c);
    float32x4_t bd_low = vzip1q_f32(*b, *d);
    float32x4_t bd_high = vzip2q_f32(*b, *d);
    *a = vzip1q_f32(ac_low, bd_low);
    *b = vzip2q_f32(ac_low, bd_low);
    *c = vzip1q_f32(ac_high, bd_high);
    *d = vzip2q_f32(ac_high, bd_high);
}

/* Adding -0 changes no bit, which adding 0 would. */
STN_INLINE float32x4_t pose_neon_product_row(const float *row, const float32x4_t b[3]) {
    float32x4_t p = vld1q_f32(row);
    float32x4_t shift = vcopyq_laneq_f32(vdupq_n_f32(-0.0F), 3, p, 3);
    return vaddq_f32(vaddq_f32(vmulq_laneq_f32(b[0], p, 0), vmulq_laneq_f32(b[1], p, 1)),
                     vaddq_f32(vmulq_laneq_f32(b[2], p, 2), shift));
}

STN_INLINE void pose_neon_product(const stance_matrix *a, const stance_matrix *b,
                                  stance_matrix *out) {
    const float32x4_t rows[3] = {vld1q_f32(b->m[0]), vld1q_f32(b->m[1]), vld1q_f32(b->m[2])};
    vst1q_f32(out->m[0], pose_neon_product_row(a->m[0], rows));
    vst1q_f32(out->m[1], pose_neon_product_row(a->m[1], rows));
    vst1q_f32(out->m[2], pose_neon_product_row(a->m[2], rows));
}

#define LANES(name) pose_neon_##name
#define LANES_TARGET
#define LANES_WIDTH 4
#include "anim/pose/kernel_lanes.h"

const stn_pose_kernel *stn_pose_kernel_neon(void) {
    return &pose_neon_kernel;
}

#endif
