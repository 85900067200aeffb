/* The cue that tweens a value. */
#ifndef STN_STAGE_CUES_TWEEN_H
#define STN_STAGE_CUES_TWEEN_H

#include "stage/cues/kinds.h"

/* Its mode is a stance_curve. */
enum {
    STN_TWEEN_TO,
    STN_TWEEN_SECONDS,
    STN_TWEEN_DELAY,
    STN_TWEEN_REPEAT,
    STN_TWEEN_FROM,
    STN_TWEEN_NUMBERS
};

/* Its `what` is an axis, or from STN_FIRST_VARIABLE on a variable's number plus 3. */
enum { STN_FIRST_VARIABLE = STN_AXES };

extern const stn_cue_type stn_tween_cue;

#endif
