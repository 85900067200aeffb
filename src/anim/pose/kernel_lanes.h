/* The vector kernels, written once. A kernel's file defines what is listed below and includes this,
 * which undefines it all again.
 *
 *   LANES(name)   the name with that kernel's prefix
 *   LANES_TARGET  the attribute for its instructions
 *   LANES_WIDTH   floats in a vector, 4 or 8
 *
 * It also supplies, with its prefix, the type `vector` and these functions: splat,
 * load, store, add, sub, mul, div, sqrt, equal, less, select, sign_from, widen_shorts, widen_bytes,
 * transpose (each 4x4 block), sum_quads (each quad's sum, in all four places), load_quads and
 * store_quads (one quad of each half), and product (of two matrices). */

#include "anim/pose/kernel_maths.h"

LANES_INLINE Four LANES(weigh)(Four a, Vector a_weight, Four b, Vector b_weight) {
    return (Four){LANES(sum_products)(a.x, a_weight, b.x, b_weight),
                  LANES(sum_products)(a.y, a_weight, b.y, b_weight),
                  LANES(sum_products)(a.z, a_weight, b.z, b_weight),
                  LANES(sum_products)(a.w, a_weight, b.w, b_weight)};
}

#include "anim/pose/kernel_ik.h"

LANES_INLINE void LANES(scatter_to_joints)(Four four, stn_quad *out, const uint8_t *joints) {
    const uint8_t *high = joints + LANES_WIDTH - 4;
    LANES(transpose)(&four.x, &four.y, &four.z, &four.w);
    LANES(store_quads)(out[joints[0]].v, out[high[0]].v, four.x);
    LANES(store_quads)(out[joints[1]].v, out[high[1]].v, four.y);
    LANES(store_quads)(out[joints[2]].v, out[high[2]].v, four.z);
    LANES(store_quads)(out[joints[3]].v, out[high[3]].v, four.w);
}

/* ---- Sampling ---- */

LANES_INLINE Vector LANES(slerp_weight)(const stn_slerp *slerp, int side, Vector gap) {
    Vector squared = Mul(gap, gap);
    Vector low = Add(Splat(slerp->terms[0][side]), Mul(Splat(slerp->terms[1][side]), gap));
    Vector high = Add(Splat(slerp->terms[2][side]), Mul(Splat(slerp->terms[3][side]), gap));
    return Add(low, Mul(Add(high, Mul(Splat(slerp->terms[4][side]), squared)), squared));
}

LANES_INLINE Four LANES(slerp)(const stn_slerp *slerp, Four from, Four to) {
    Vector gap = Sub(Splat(1), LANES(dot)(from, to));
    return LANES(weigh)(from, LANES(slerp_weight)(slerp, 0, gap), to,
                        LANES(slerp_weight)(slerp, 1, gap));
}

LANES_INLINE Four LANES(unpack)(const int16_t *column, size_t stride) {
    Vector scale = Splat(1.0F / STN_PACKED_ONE);
    Vector x = Mul(LANES(widen_shorts)(column), scale);
    Vector y = Mul(LANES(widen_shorts)(column + stride), scale);
    Vector z = Mul(LANES(widen_shorts)(column + 2 * stride), scale);
    Vector squared = Sub(Sub(Splat(1), Mul(x, x)), LANES(sum_products)(y, y, z, z));
    return (Four){x, y, z, LANES(sqrt)(squared)};
}

LANES_INLINE Four LANES(unswap)(Four q, const uint8_t *dropped) {
    Vector which = LANES(widen_bytes)(dropped);
    Vector is_x = LANES(equal)(which, Splat(0));
    Vector is_y = LANES(equal)(which, Splat(1));
    Vector is_z = LANES(equal)(which, Splat(2));
    return (Four){
        LANES(select)(is_x, q.w, q.x), LANES(select)(is_y, q.w, q.y), LANES(select)(is_z, q.w, q.z),
        LANES(select)(is_x, q.x, LANES(select)(is_y, q.y, LANES(select)(is_z, q.z, q.w)))};
}

/* Two loops with short waits overlap better than one with a long one. */
LANES_KERNEL void LANES(sample_packed)(const stn_rotation_rows *rows, const stn_slerp *slerp,
                                       stn_quad *out) {
    stn_rotation_rows all = *rows;
    size_t stride = (size_t)all.count;
    const int16_t *from = (const int16_t *)all.keys + (size_t)slerp->key * 3 * stride;
    const int16_t *to = (const int16_t *)all.keys + (size_t)slerp->next * 3 * stride;
    struct {
        Four from, to;
    } keys[STN_PART_JOINTS / LANES_WIDTH];
    for (size_t at = 0; at < stride; at += LANES_WIDTH) {
        keys[at / LANES_WIDTH].from = LANES(unpack)(from + at, stride);
        keys[at / LANES_WIDTH].to = LANES(unpack)(to + at, stride);
    }
    for (size_t at = 0; at < stride; at += LANES_WIDTH) {
        Four q = LANES(slerp)(slerp, keys[at / LANES_WIDTH].from, keys[at / LANES_WIDTH].to);
        if (at < (size_t)all.swapped)
            q = LANES(unswap)(q, all.dropped + at);
        LANES(scatter_to_joints)(q, out, all.joints + at);
    }
}

LANES_INLINE Four LANES(load_rows)(const float *column, size_t stride) {
    return (Four){LANES(load)(column), LANES(load)(column + stride),
                  LANES(load)(column + 2 * stride), LANES(load)(column + 3 * stride)};
}

LANES_KERNEL void LANES(sample_precise)(const stn_rotation_rows *rows, const stn_slerp *slerp,
                                        stn_quad *out) {
    size_t stride = (size_t)rows->count;
    const float *from = (const float *)rows->keys + (size_t)slerp->key * 4 * stride;
    const float *to = (const float *)rows->keys + (size_t)slerp->next * 4 * stride;
    for (int at = 0; at < rows->count; at += LANES_WIDTH) {
        Four q = LANES(slerp)(slerp, LANES(load_rows)(from + at, stride),
                              LANES(load_rows)(to + at, stride));
        LANES(scatter_to_joints)(q, out, rows->joints + at);
    }
}

/* ---- Mixing ---- */

LANES_KERNEL void LANES(copy)(stn_quad *to, const stn_quad *from, int count) {
    for (int at = 0; at < count; at += 4 * LANES_QUADS) {
        const float *source = from[at].v;
        float *target = to[at].v;
        Four four = LANES(load_rows)(source, LANES_WIDTH);
        LANES(store)(target, four.x);
        LANES(store)(target + LANES_WIDTH, four.y);
        LANES(store)(target + 2 * (size_t)LANES_WIDTH, four.z);
        LANES(store)(target + 3 * (size_t)LANES_WIDTH, four.w);
    }
}

LANES_KERNEL void LANES(mix_rotations)(stn_quad *to, float to_weight, const stn_quad *from,
                                       float from_weight, int count) {
    for (int at = 0; at < count; at += LANES_QUADS) {
        Vector a = LANES(load)(to[at].v);
        Vector b = LANES(load)(from[at].v);
        Vector weight = LANES(sign_from)(Splat(from_weight), LANES(sum_quads)(Mul(a, b)));
        LANES(store)(to[at].v, LANES(sum_products)(a, Splat(to_weight), b, weight));
    }
}

LANES_KERNEL void LANES(mix_vectors)(stn_quad *to, const stn_quad *from, float amount, int count) {
    for (int at = 0; at < count; at += LANES_QUADS) {
        Vector a = LANES(load)(to[at].v);
        LANES(store)(to[at].v, Add(a, Mul(Sub(LANES(load)(from[at].v), a), Splat(amount))));
    }
}

LANES_KERNEL void LANES(overlay_rotations)(stn_quad *to, const stn_overlay *overlay, int count) {
    for (int at = 0; at < count; at += LANES_WIDTH) {
        Four was = LANES(gather)(to[at].v, 4);
        Four beneath = LANES(normalise)(was);
        Four over = LANES(gather)(overlay->rotations[at].v, 4);
        if (overlay->reference) {
            Four q = LANES(gather)(overlay->reference[at].v, 4);
            Four inverse = {Mul(q.x, Splat(-1)), Mul(q.y, Splat(-1)), Mul(q.z, Splat(-1)), q.w};
            over = LANES(turn)(beneath, LANES(turn)(inverse, over));
        }
        over = LANES(normalise)(over);
        Vector amount = Mul(LANES(load)(overlay->mask + at), Splat(overlay->weight));
        Four mixed = LANES(weigh)(beneath, Sub(Splat(1), amount), over,
                                  LANES(sign_from)(amount, LANES(dot)(beneath, over)));
        Vector untouched = LANES(equal)(amount, Splat(0));
        mixed = (Four){
            LANES(select)(untouched, was.x, mixed.x), LANES(select)(untouched, was.y, mixed.y),
            LANES(select)(untouched, was.z, mixed.z), LANES(select)(untouched, was.w, mixed.w)};
        LANES(scatter)(mixed, to[at].v, 4);
    }
}

/* ---- Matrices ---- */

/* The last vector overlaps the one before, so as not to write past the caller's buffer. */
LANES_INLINE int LANES(start_within)(int at, int count) {
    return at + LANES_WIDTH <= count || at == 0 ? at : count - LANES_WIDTH;
}

LANES_KERNEL void LANES(local_matrices)(const stn_part_pose *pose, int count, stance_matrix *out) {
    LANES(rotation) rotations[STN_PART_JOINTS / LANES_WIDTH];
    for (int next = 0; next < count; next += LANES_WIDTH)
        rotations[next / LANES_WIDTH] = LANES(prepare)(LANES(gather)(
            pose->channels[STANCE_TRACK_ROTATION][LANES(start_within)(next, count)].v, 4));
    stance_matrix few[LANES_WIDTH];
    for (int next = 0; next < count; next += LANES_WIDTH) {
        int at = LANES(start_within)(next, count);
        Four t = LANES(gather)(pose->channels[STANCE_TRACK_TRANSLATION][at].v, 4);
        Four rows[3];
        LANES(compose)(t, &rotations[next / LANES_WIDTH], rows);
        if (pose->scaled)
            LANES(scale_rows)(rows, LANES(gather)(pose->channels[STANCE_TRACK_SCALE][at].v, 4));
        float *first = (float *)(count < LANES_WIDTH ? few : out + at);
        LANES(scatter)(rows[0], first, 12);
        LANES(scatter)(rows[1], first + 4, 12);
        LANES(scatter)(rows[2], first + 8, 12);
    }
    if (count < LANES_WIDTH)
        memcpy(out, few, (size_t)count * sizeof *out);
}

LANES_KERNEL void LANES(descend)(const stance_rig *rig, stance_matrix *matrices) {
    const stn_joint_link *end = rig->links + rig->link_count;
    for (const stn_joint_link *link = rig->links; link < end; link++)
        LANES(product)(&matrices[link->parent], &matrices[link->joint], &matrices[link->joint]);
}

LANES_KERNEL void LANES(skin)(const stance_skin_desc *skin, const stance_matrix *model,
                              stance_matrix *out) {
    stance_skin_desc all = *skin;
    for (int i = 0; i < all.joint_count; i++)
        LANES(product)(&model[all.joints[i]], &all.inverse_binds[i], &out[i]);
}

/* What the steps of a walk down the tree share. */
typedef struct {
    Four slots[STN_WALK_SLOTS][3];
    const stn_part_pose *poses;
    stance_matrix *out;
    size_t between_outs;
} LANES(walk);

LANES_INLINE Four LANES(gather_channel)(const stn_part_pose *poses, int kind, int joint) {
    return LANES(gather)(poses->channels[kind][joint].v, sizeof *poses / sizeof(float));
}

LANES_INLINE void LANES(finish_row)(LANES(walk) * walk, stn_walk_step step, Four local[3], int row,
                                    const float *still, bool is_root) {
    if (still) { /* loaded for each row, since there are too few registers to keep it */
        local[0].w = Splat(still[0]);
        local[1].w = Splat(still[1]);
        local[2].w = Splat(still[2]);
    }
    Four model = is_root ? local[row] : LANES(row_times)(walk->slots[step.parent_slot][row], local);
    if (step.has_children)
        walk->slots[step.slot][row] = model;
    LANES(scatter)(model, (float *)&walk->out[step.joint] + 4 * (size_t)row, walk->between_outs);
}

/* `still` is the translation when it is the same in every lane. */
LANES_INLINE void LANES(take_step)(LANES(walk) * walk, stn_walk_step step,
                                   const LANES(rotation) * rotation, const float *still,
                                   bool is_root) {
    const stn_part_pose *poses = walk->poses;
    Four t = still ? (Four){0} : LANES(gather_channel)(poses, STANCE_TRACK_TRANSLATION, step.joint);
    Four local[3];
    LANES(compose)(t, rotation, local);
    if (poses->scaled)
        LANES(scale_rows)(local, LANES(gather_channel)(poses, STANCE_TRACK_SCALE, step.joint));
    LANES(finish_row)(walk, step, local, 0, still, is_root);
    LANES(finish_row)(walk, step, local, 1, still, is_root);
    LANES(finish_row)(walk, step, local, 2, still, is_root);
}

LANES_KERNEL void LANES(descend_abreast)(const stance_rig *rig, const stn_part_pose *poses,
                                         const bool *shifts, stance_matrix *out) {
    enum { AHEAD = 24 };
    LANES(walk) walk;
    walk.poses = poses;
    walk.out = out;
    walk.between_outs = (size_t)rig->joint_count * 12;
    const stn_quad *rest = rig->rest[STANCE_TRACK_TRANSLATION];
    for (int done = 0; done < rig->joint_count; done += AHEAD) {
        const stn_walk_step *steps = rig->walk + done;
        int count = rig->joint_count - done < AHEAD ? rig->joint_count - done : AHEAD;
        LANES(rotation) rotations[AHEAD];
        for (int i = 0; i < count; i++)
            rotations[i] =
                LANES(prepare)(LANES(gather_channel)(poses, STANCE_TRACK_ROTATION, steps[i].joint));
        for (int i = 0; i < count; i++) {
            stn_walk_step step = steps[i];
            const float *still = shifts && !shifts[step.joint] ? rest[step.joint].v : NULL;
            bool is_root = step.parent_slot == STN_WALK_SLOTS;
            /* The same call twice, so that the usual case is compiled with no tests in it. */
            if (still && !is_root)
                LANES(take_step)(&walk, step, &rotations[i], still, false);
            else
                LANES(take_step)(&walk, step, &rotations[i], still, is_root);
        }
    }
}

static const stn_pose_kernel LANES(kernel) = {.copy = LANES(copy),
                                              .sample_packed = LANES(sample_packed),
                                              .sample_precise = LANES(sample_precise),
                                              .mix_rotations = LANES(mix_rotations),
                                              .mix_vectors = LANES(mix_vectors),
                                              .overlay_rotations = LANES(overlay_rotations),
                                              .local_matrices = LANES(local_matrices),
                                              .descend = LANES(descend),
                                              .skin = LANES(skin),
                                              .locate = LANES(locate),
                                              .aim = LANES(aim),
                                              .bend = LANES(bend),
                                              .width = LANES_WIDTH,
                                              .descend_abreast = LANES(descend_abreast)};

#include "anim/pose/kernel_end.h"
