/* The inner loops of a pose. Each has a plain form, built from the functions here and in quad.h,
 * and vector forms that round in the same order and so give the same bits. */
#ifndef STN_ANIM_POSE_KERNEL_H
#define STN_ANIM_POSE_KERNEL_H

#include "anim/pose/sample_part.h"
#include "anim/rig/rig.h"
#include "anim/rig/rotation_keys.h"
#include "base/simd.h"

/* What a layer does to the rotations beneath it. */
typedef struct {
    const stn_quad *rotations;
    const stn_quad *reference; /* NULL to replace; otherwise the turn from it is added */
    const float *mask;
    float weight;
} stn_overlay;

/* Joints that hang one from another, in a pose for each lane. */
typedef struct {
    stn_part_pose *poses;
    size_t stride; /* floats from one lane's pose to the next; 0 when they share one */
    const uint8_t *slots;
    const float *const *still; /* a joint's translation if the poses leave it out, or NULL */
    int count;
} stn_ik_chain;

typedef struct {
    stn_quad point;   /* in model space, and then the weight */
    stn_quad options; /* a look's limits, or a pole and then the softness */
} stn_ik_goal;

/* Counts are of joints. Arrays of quads, and masks, may be touched up to whole vectors. */
typedef struct stn_pose_kernel {
    void (*copy)(stn_quad *to, const stn_quad *from, int count);
    void (*sample_packed)(const stn_rotation_rows *rows, const stn_slerp *slerp, stn_quad *out);
    void (*sample_precise)(const stn_rotation_rows *rows, const stn_slerp *slerp, stn_quad *out);
    /* A weighted sum, with `from` turned to the side of `to`. */
    void (*mix_rotations)(stn_quad *to, float to_weight, const stn_quad *from, float from_weight,
                          int count);
    void (*mix_vectors)(stn_quad *to, const stn_quad *from, float amount, int count);
    void (*overlay_rotations)(stn_quad *to, const stn_overlay *overlay, int count);
    void (*local_matrices)(const stn_part_pose *pose, int count, stance_matrix *out);
    /* Turns local matrices into model-space ones, in place. */
    void (*descend)(const stance_rig *rig, stance_matrix *matrices);
    void (*skin)(const stance_skin_desc *skin, const stance_matrix *model, stance_matrix *out);

    /* These three take a matrix and a goal for each lane; the plain kernel has one lane. `rest` is
     * a stn_goal's. `locate` gives the model matrix of the chain's end, and may work in place. */
    void (*locate)(const stn_ik_chain *chain, const stance_matrix *above, stance_matrix *out);
    void (*aim)(const stn_ik_chain *chain, const stance_matrix *above, const stn_quad *rest,
                const stn_ik_goal *goals);
    void (*bend)(const stn_ik_chain *chain, int middle_index, const stance_matrix *upper_frames,
                 const stn_quad *rest, const stn_ik_goal *goals, bool is_foot);

    /* `local_matrices` and `descend` for `width` characters at once, one in each lane, on a rig of
     * one part. All the poses have scales or none has. `shifts` says which joints' translations may
     * differ from rest; NULL means any. */
    int width;
    void (*descend_abreast)(const stance_rig *rig, const stn_part_pose *poses, const bool *shifts,
                            stance_matrix *out);
} stn_pose_kernel;

const stn_pose_kernel *stn_pose_kernel_scalar(void);
const stn_pose_kernel *stn_pose_kernel_sse2(void);
const stn_pose_kernel *stn_pose_kernel_avx2(void);
const stn_pose_kernel *stn_pose_kernel_neon(void);
const stn_pose_kernel *stn_pose_kernel_wasm(void);
const stn_pose_kernel *stn_pose_kernel_choose(stance_simd simd);

#endif
