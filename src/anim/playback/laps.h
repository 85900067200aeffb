/* The arithmetic of a clip's time: laps, and the markers in them. */
#ifndef STN_ANIM_PLAYBACK_LAPS_H
#define STN_ANIM_PLAYBACK_LAPS_H

#include "anim/playback/amounts.h"

/* Where a playback goes in a step, in the units of its time. */
typedef struct {
    double from, to;
    double seams; /* how many times it passes the end of a lap */
    bool at_end;  /* of a playback that does not loop */
} stn_stretch;

/* Returns how many times the end of a lap was passed. */
static inline double stn_wrap_laps(double *time, double length, double slack) {
    if (*time < length - slack)
        return 0;
    double into = *time < length * 1.5 ? *time + slack - length : fmod(*time + slack, length);
    double seams = round((*time + slack - into) / length);
    *time = into > 2 * slack && seams > 0 ? into - slack : 0;
    return seams > 0 ? seams : 1;
}

/* For any time, before zero too. */
static inline double stn_time_in_lap(double time, double length) {
    if (stn_is_instant(length))
        return 0;
    double into = fmod(time, length);
    return into < 0 ? into + length : into;
}

/* A stretch of a clip's seconds, in either direction. */
typedef struct {
    double from, to;
    bool wraps; /* times outside the clip are in other laps */
    bool fresh; /* the markers at `from` fire too */
} stn_leg;

/* How many of the clip's markers are at or before a time. */
static inline uint32_t stn_markers_up_to(const stn_clip *clip, double time) {
    uint32_t low = 0;
    for (uint32_t high = clip->marker_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (clip->markers[middle].time <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

#endif
