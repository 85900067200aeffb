/* A clip in its compact form.
 *
 * Linear tracks share one timeline, so a sample looks for its keys once and then runs down dense
 * rows. A track that never moves is one value, or nothing if that is the rest pose. The others stay
 * as they were given. Joints are taken in parts, so that a pose of any rig is made on the stack. */
#ifndef STN_ANIM_RIG_CLIP_H
#define STN_ANIM_RIG_CLIP_H

#include "anim/rig/track.h"

/* Times this close count as the same instant. */
#define STN_TIME_SLACK 1e-6
#define STN_PACKED_ONE 32767.0F

enum {
    STN_PART_JOINTS = 128,
    STN_WIDEST_VECTOR = 8,
    STN_SPARE_JOINT = STN_PART_JOINTS, /* where a vector's unused lanes are written */
    STN_PART_STRIDE = STN_PART_JOINTS + 2
};

/* Local transforms of one part. Rotations are only near unit length. */
typedef struct {
    union {
        stn_quad channels[STN_CHANNELS][STN_PART_STRIDE];
        _Alignas(32) stn_quad slots[STN_CHANNELS * STN_PART_STRIDE];
    };
    bool scaled; /* when false the scales are all one, and have not been written */
} stn_part_pose;

/* Each key is a row of every track's x, then a row of y, and so on. No two neighbouring keys are
 * more than a quarter turn apart, or on opposite sides. A whole vector can be read at any track.
 *
 * Packed keys are three int16s. The fourth number is positive and follows from them. It is w, but
 * for the first `swapped` tracks, where w has changed places with component `dropped`. */
typedef struct {
    const void *keys; /* int16_t or float */
    const uint8_t *joints, *dropped;
    int count, swapped;
} stn_rotation_rows;

typedef struct {
    stn_rotation_rows packed, precise;
    const stn_quad *constants;
    const float *vectors;  /* translations and scales, three floats for each track in each key */
    const uint16_t *slots; /* of the constants, and then of the vectors */
    const stance_track_desc *loose;
    uint16_t constant_count, vector_count, loose_count;
    bool scaled;
} stn_clip_part;

typedef struct {
    double time;
    uint32_t name;
} stn_marker;

typedef struct stn_blend_space stn_blend_space;

typedef struct {
    double length;
    stn_marker *markers; /* by time */
    const stn_blend_space *space;
    const float *times;
    const stn_clip_part *parts; /* NULL when no joint moves */
    const stance_track_desc *morphs;
    int key_count, morph_count, track_count;
    uint32_t marker_count, marker_capacity;
    /* A bit for each channel of each joint that was keyed but stays at rest, or NULL for none. */
    const uint8_t *resting;
    bool overhangs;           /* it has keys outside its length, which only shape what is inside */
    const char *name, *alias; /* the alias may be NULL */
    uint64_t name_hash;
    uint64_t derivation;  /* a hash of how it was made from another clip, or 0 */
    uint64_t fingerprint; /* of the joints and the clips up to this one */
    void *block;          /* holds the keys or the blend space */
    size_t block_size;
    const struct stn_window *windows; /* see windows.h */
    const struct stn_sprite *sprite;  /* see sprite.h; NULL for any other clip */
} stn_clip;

static inline double stn_clip_clamp_time(const stn_clip *clip, double time) {
    if (!clip->overhangs)
        return time;
    if (time > clip->length)
        return clip->length;
    return time > 0 ? time : 0;
}

static inline stn_key_span stn_clip_keys_at(const stn_clip *clip, double time) {
    return clip->key_count ? stn_find_keys(clip->times, clip->key_count, time) : (stn_key_span){0};
}

/* Some joints of one part. */
typedef struct {
    int first, count;
} stn_joint_range;

static inline int stn_whole_vectors(int count) {
    return (count + STN_WIDEST_VECTOR - 1) / STN_WIDEST_VECTOR * STN_WIDEST_VECTOR;
}

#endif
