/* The pose kernels in plain C, and the choice among all of them. */
#include "anim/pose/kernel.h"

#include "anim/rig/links.h"

#include <string.h>

static void scalar_copy(stn_quad *to, const stn_quad *from, int count) {
    memcpy(to, from, (size_t)count * sizeof *to);
}

static void scalar_sample_packed(const stn_rotation_rows *rows, const stn_slerp *slerp,
                                 stn_quad *out) {
    for (int track = 0; track < rows->count; track++)
        out[rows->joints[track]] = stn_sample_packed_track(rows, slerp, track);
}

static void scalar_sample_precise(const stn_rotation_rows *rows, const stn_slerp *slerp,
                                  stn_quad *out) {
    for (int track = 0; track < rows->count; track++)
        out[rows->joints[track]] = stn_sample_precise_track(rows, slerp, track);
}

static void scalar_mix_rotations(stn_quad *to, float to_weight, const stn_quad *from,
                                 float from_weight, int count) {
    for (int i = 0; i < count; i++)
        to[i] = stn_quad_weigh(to[i], to_weight, from[i],
                               copysignf(from_weight, stn_quad_dot(to[i], from[i])));
}

static void scalar_mix_vectors(stn_quad *to, const stn_quad *from, float amount, int count) {
    for (int i = 0; i < count; i++)
        to[i] = stn_quad_toward(to[i], from[i], amount);
}

static void scalar_overlay_rotations(stn_quad *to, const stn_overlay *overlay, int count) {
    for (int i = 0; i < count; i++) {
        float amount = overlay->mask[i] * overlay->weight;
        if (amount == 0)
            continue;
        stn_quad beneath = stn_quat_normalise(to[i]);
        stn_quad over = overlay->rotations[i];
        if (overlay->reference)
            over = stn_quat_product(
                beneath, stn_quat_product(stn_quat_inverse(overlay->reference[i]), over));
        over = stn_quat_normalise(over);
        to[i] = stn_quad_weigh(beneath, 1.0F - amount, over,
                               copysignf(amount, stn_quad_dot(beneath, over)));
    }
}

static void scalar_local_matrices(const stn_part_pose *pose, int count, stance_matrix *out) {
    for (int i = 0; i < count; i++)
        out[i] = stn_matrix_compose(pose->channels[STANCE_TRACK_TRANSLATION][i],
                                    pose->channels[STANCE_TRACK_ROTATION][i],
                                    pose->scaled ? &pose->channels[STANCE_TRACK_SCALE][i] : NULL);
}

static void scalar_skin(const stance_skin_desc *skin, const stance_matrix *model,
                        stance_matrix *out) {
    for (int i = 0; i < skin->joint_count; i++)
        out[i] = stn_matrix_product(&model[skin->joints[i]], &skin->inverse_binds[i]);
}

/* ---- The solvers, as lanes of one ---- */

typedef float pose_plain_vector;

static inline float pose_plain_splat(float a) {
    return a;
}

static inline float pose_plain_add(float a, float b) {
    return a + b;
}

static inline float pose_plain_sub(float a, float b) {
    return a - b;
}

static inline float pose_plain_mul(float a, float b) {
    return a * b;
}

static inline float pose_plain_div(float a, float b) {
    return a / b;
}

static inline float pose_plain_sqrt(float a) {
    return sqrtf(a);
}

static inline float pose_plain_less(float a, float b) {
    return a < b ? 1.0F : 0.0F;
}

static inline float pose_plain_select(float mask, float yes, float no) {
    return mask != 0 ? yes : no;
}

static inline float pose_plain_sign_from(float positive, float sign) {
    return copysignf(positive, sign);
}

#define LANES(name) pose_plain_##name
#define LANES_TARGET
#define LANES_WIDTH 1
#include "anim/pose/kernel_maths.h"

#include "anim/pose/kernel_ik.h"

#include "anim/pose/kernel_end.h"

const stn_pose_kernel *stn_pose_kernel_scalar(void) {
    static const stn_pose_kernel kernel = {.copy = scalar_copy,
                                           .sample_packed = scalar_sample_packed,
                                           .sample_precise = scalar_sample_precise,
                                           .mix_rotations = scalar_mix_rotations,
                                           .mix_vectors = scalar_mix_vectors,
                                           .overlay_rotations = scalar_overlay_rotations,
                                           .local_matrices = scalar_local_matrices,
                                           .descend = stn_rig_descend,
                                           .skin = scalar_skin,
                                           .locate = pose_plain_locate,
                                           .aim = pose_plain_aim,
                                           .bend = pose_plain_bend};
    return &kernel;
}

const stn_pose_kernel *stn_pose_kernel_choose(stance_simd simd) {
    stance_simd chosen = stn_simd_choose(simd);
#if defined(STN_X86)
    if (chosen != STANCE_SIMD_SCALAR)
        return chosen == STANCE_SIMD_AVX2 ? stn_pose_kernel_avx2() : stn_pose_kernel_sse2();
#elif defined(STN_NEON)
    if (chosen != STANCE_SIMD_SCALAR)
        return stn_pose_kernel_neon();
#elif defined(STN_WASM)
    if (chosen != STANCE_SIMD_SCALAR)
        return stn_pose_kernel_wasm();
#else
    (void)chosen;
#endif
    return stn_pose_kernel_scalar();
}
