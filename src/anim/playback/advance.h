/* Moving one layer's playbacks on through a step. */
#ifndef STN_ANIM_PLAYBACK_ADVANCE_H
#define STN_ANIM_PLAYBACK_ADVANCE_H

#include "anim/playback/animator.h"
#include "anim/playback/root_motion.h"

/* One layer during one update. */
typedef struct {
    const stn_anim_setup *setup;
    const stn_gait_set *gaits;
    stn_anim_queue *events;
    stn_layer_state *layer;
    int number;
    double speed;
    bool frozen;        /* the lead keeps its pose */
    stn_travel beneath; /* what the layers below have moved in this update */
    stn_travel travel;
    double uncovered; /* seconds of the step, by weight, in which no clip played */
} stn_layer_update;

/* Advances by `seconds`, or only to the end of an action that fades out by itself. Returns the
 * seconds used, and sets `*ended` when the playing action has reached its end. */
double stn_layer_advance(stn_layer_update *update, double seconds, bool *ended);

/* The rate that a playback with these flags would have by itself. */
static inline double stn_playback_rate(const stn_layer_state *layer, const stn_gait_set *gaits,
                                       double speed, unsigned flags) {
    return flags & STN_PLAYBACK_GAIT ? stn_gait_rate(gaits, speed, flags) : layer->action.rate;
}

#endif
