/* The ranges that playback keeps its numbers in. */
#ifndef STN_ANIM_PLAYBACK_AMOUNTS_H
#define STN_ANIM_PLAYBACK_AMOUNTS_H

#include "anim/rig/clip.h"
#include <float.h>

#define STN_FASTEST_RATE 1e6
#define STN_DEFAULT_FADE 0.15F
/* Longer steps are cut to this, so that no count of laps overflows. */
#define STN_LONGEST_STEP 1e20

/* Finite and not negative. */
static inline bool stn_is_amount(double value) {
    return value >= 0 && value <= DBL_MAX;
}

static inline double stn_at_most(double value, double most) {
    return value < most ? value : most;
}

static inline double stn_kept_between(double value, double least, double most) {
    return value < least ? least : stn_at_most(value, most);
}

static inline float stn_bounded_float(double value) {
    return (float)stn_kept_between(value, -1e38, 1e38);
}

static inline float stn_bounded_seconds(double seconds) {
    return (float)stn_at_most(seconds, 1e30);
}

/* What a fade option comes to, or -1 if it is not an amount or is set along with `no_fade`. */
static inline float stn_fade_option(double fade, bool no_fade) {
    if (!stn_is_amount(fade) || (no_fade && fade > 0))
        return -1;
    if (no_fade)
        return 0;
    return fade == 0 ? STN_DEFAULT_FADE : stn_bounded_seconds(fade);
}

/* From 0 to 1, starting and ending at rest. */
static inline double stn_ease(double part) {
    return part * part * (3 - 2 * part);
}

/* A clip this short has no laps. */
static inline bool stn_is_instant(double length) {
    return length <= 2 * STN_TIME_SLACK;
}

#endif
