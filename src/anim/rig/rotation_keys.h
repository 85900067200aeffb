/* Reading one rotation from a clip's rows of keys. The vector kernels round in this same order. */
#ifndef STN_ANIM_RIG_ROTATION_KEYS_H
#define STN_ANIM_RIG_ROTATION_KEYS_H

#include "anim/rig/clip.h"

enum { STN_SLERP_TERMS = 5 };

/* Slerp weighs its two keys by sin(t a) / sin(a). That is a series in 1 - cos(a), whose terms
 * depend only on t and so serve all of a clip's tracks (Eberly, "A Fast and Accurate Algorithm for
 * Computing SLERP"). */
typedef struct {
    int key, next;
    float terms[STN_SLERP_TERMS][2]; /* for `key` and for `next` */
} stn_slerp;

static inline void stn_slerp_prepare(stn_key_span span, stn_slerp *slerp) {
    const float times[2] = {1.0F - (float)span.fraction, (float)span.fraction};
    slerp->key = span.key;
    slerp->next = span.next;
    for (int side = 0; side < 2; side++) {
        float t = times[side];
        float first = t * ((1.0F - t * t) * (1.0F / 3));
        float second = first * ((4.0F - t * t) * (1.0F / 10));
        float third = second * ((9.0F - t * t) * (1.0F / 21));
        slerp->terms[0][side] = t;
        slerp->terms[1][side] = first;
        slerp->terms[2][side] = second;
        slerp->terms[3][side] = third;
        /* A little too large, to stand in for the terms left off. */
        slerp->terms[4][side] = third * ((16.0F - t * t) * (1.145F / 36));
    }
}

static inline stn_quad stn_slerp_apply(const stn_slerp *slerp, stn_quad from, stn_quad to) {
    float gap = 1.0F - stn_quad_dot(from, to);
    float squared = gap * gap;
    float weights[2];
    for (int side = 0; side < 2; side++) {
        float low = slerp->terms[0][side] + slerp->terms[1][side] * gap;
        float high = slerp->terms[2][side] + slerp->terms[3][side] * gap;
        weights[side] = low + (high + slerp->terms[4][side] * squared) * squared;
    }
    return stn_quad_weigh(from, weights[0], to, weights[1]);
}

static inline stn_quad stn_rotation_unpack(const int16_t *column, size_t stride) {
    float x = (float)column[0] * (1.0F / STN_PACKED_ONE);
    float y = (float)column[stride] * (1.0F / STN_PACKED_ONE);
    float z = (float)column[2 * stride] * (1.0F / STN_PACKED_ONE);
    return (stn_quad){{x, y, z, sqrtf((1.0F - x * x) - (y * y + z * z))}};
}

static inline stn_quad stn_rotation_unswap(stn_quad rotation, int dropped) {
    float w = rotation.v[dropped];
    rotation.v[dropped] = rotation.v[3];
    rotation.v[3] = w;
    return rotation;
}

static inline stn_quad stn_sample_packed_track(const stn_rotation_rows *rows,
                                               const stn_slerp *slerp, int track) {
    size_t stride = (size_t)rows->count;
    const int16_t *column = (const int16_t *)rows->keys + track;
    stn_quad rotation = stn_slerp_apply(
        slerp, stn_rotation_unpack(column + (size_t)slerp->key * 3 * stride, stride),
        stn_rotation_unpack(column + (size_t)slerp->next * 3 * stride, stride));
    return track < rows->swapped ? stn_rotation_unswap(rotation, rows->dropped[track]) : rotation;
}

static inline stn_quad stn_sample_precise_track(const stn_rotation_rows *rows,
                                                const stn_slerp *slerp, int track) {
    size_t stride = (size_t)rows->count;
    const float *from = (const float *)rows->keys + (size_t)slerp->key * 4 * stride + track;
    const float *to = (const float *)rows->keys + (size_t)slerp->next * 4 * stride + track;
    return stn_slerp_apply(slerp,
                           (stn_quad){{from[0], from[stride], from[2 * stride], from[3 * stride]}},
                           (stn_quad){{to[0], to[stride], to[2 * stride], to[3 * stride]}});
}

#endif
