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
    stn_anim_extras *extras;
    stn_layer_state *layer;
    int number;
    double speed;
    bool frozen;              /* the lead keeps its pose */
    bool is_muted;            /* it is too faint to fire markers */
    bool whole_travel;        /* its root motion is not blended */
    stn_inertia *new_inertia; /* one that has begun, and has yet to hear of the new lead */
    stn_travel beneath;       /* what the layers below have moved in this update */
    stn_travel travel;
    double uncovered; /* seconds of the step, by weight, in which no clip played */
} stn_layer_update;

/* Advances by `seconds`, or only to the end of an action that fades out by itself. Returns the
 * seconds used, and sets `*ended` when the playing action has reached its end. */
double stn_layer_advance(stn_layer_update *update, double seconds, bool *ended);

#endif
