/* Moving one layer's playbacks on, and giving it a new lead. */
#ifndef STN_ANIM_PLAYBACK_PLAYBACK_H
#define STN_ANIM_PLAYBACK_PLAYBACK_H

#include "anim/playback/animator.h"
#include "anim/playback/mix.h"
#include "anim/playback/root_motion.h"

#define STN_FASTEST_RATE 1e6

/* One layer during one update. */
typedef struct {
    const stn_anim_setup *setup;
    const stn_gait_set *gaits;
    stn_anim_queue *events;
    stn_layer_state *layer;
    int number;
    double speed;
    bool frozen; /* the lead keeps its pose */
    stn_travel travel;
    double uncovered; /* seconds of the step, by weight, in which no clip played */
} stn_layer_update;

/* Fades `lead` in over whatever the layer shows now. */
void stn_layer_switch(const stance_rig *rig, stn_layer_state *layer, stn_lead_playback lead,
                      float fade);

/* Advances by `seconds`, or only to the end of an action that fades out by itself. Returns the
 * seconds used, and sets `*ended` when the playing action has reached its end. */
double stn_layer_advance(stn_layer_update *update, double seconds, bool *ended);

/* The rate that a playback with these flags would have by itself. */
static inline double stn_playback_rate(const stn_layer_state *layer, const stn_gait_set *gaits,
                                       double speed, unsigned flags) {
    if (!(flags & STN_PLAYBACK_GAIT))
        return layer->action.rate;
    double clip_speed = gaits->clip_speeds[(flags & STN_PLAYBACK_RUNS) != 0];
    if (clip_speed == 0 || !(flags & (STN_PLAYBACK_WALKS | STN_PLAYBACK_RUNS)))
        return 1;
    double rate = speed / clip_speed;
    return rate > STN_FASTEST_RATE ? STN_FASTEST_RATE : rate > 1e-9 ? rate : 1e-9;
}

static inline float stn_bounded_float(double value) {
    return (float)(value > 1e38 ? 1e38 : value < -1e38 ? -1e38 : value);
}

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
