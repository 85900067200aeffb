/* Tracks as they were given, evaluated by glTF's formulae. */
#ifndef STN_ANIM_RIG_TRACK_H
#define STN_ANIM_RIG_TRACK_H

#include "anim/rig/quad.h"

typedef struct {
    int key, next;
    double fraction;
} stn_key_span;

/* The keys on either side of a time; the same key twice before the first and from the last on. */
stn_key_span stn_find_keys(const float *times, int count, double time);

/* How many numbers make one value, and how many values one key. */
int stn_track_width(const stance_rig *rig, const stance_track_desc *track);

static inline int stn_track_values_per_key(const stance_track_desc *track) {
    return track->interpolation == STANCE_INTERPOLATE_CUBIC ? 3 : 1;
}

/* For a translation, rotation or scale. */
stn_quad stn_track_key(const stance_track_desc *track, int key);
stn_quad stn_track_sample(const stance_track_desc *track, double time);

/* One of the `width` numbers of a track that is not a linear rotation. */
double stn_track_number(const stance_track_desc *track, int width, stn_key_span span, int index);

#endif
