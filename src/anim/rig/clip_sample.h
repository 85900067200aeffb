/* Sampling one channel of one joint, with the same bits as a whole pose has. */
#ifndef STN_ANIM_RIG_CLIP_SAMPLE_H
#define STN_ANIM_RIG_CLIP_SAMPLE_H

#include "anim/rig/rig.h"

#include <string.h>

/* -1 when the rows have none for this joint of their part. */
static inline int stn_find_rotation_track(const stn_rotation_rows *rows, int joint) {
    const uint8_t *found = rows->count ? memchr(rows->joints, joint, (size_t)rows->count) : NULL;
    return found ? (int)(found - rows->joints) : -1;
}

/* The fourth number belongs to the next track, and nothing looks at it. */
static inline stn_quad stn_sample_vector_track(const stn_clip_part *part, stn_key_span keys,
                                               int track) {
    const float *column = part->vectors + 3 * (size_t)track;
    size_t row = 3 * (size_t)part->vector_count;
    stn_quad from, to;
    memcpy(&from, column + (size_t)keys.key * row, sizeof from);
    memcpy(&to, column + (size_t)keys.next * row, sizeof to);
    return stn_quad_weigh(from, 1.0F - (float)keys.fraction, to, (float)keys.fraction);
}

stn_quad stn_clip_sample_joint(const stance_rig *rig, const stn_clip *clip, double time, int joint,
                               stance_track_kind kind);

#endif
