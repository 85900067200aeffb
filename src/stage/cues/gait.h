/* The cue that plays idle, walk or run by the target's speed. */
#ifndef STN_STAGE_CUES_GAIT_H
#define STN_STAGE_CUES_GAIT_H

#include "stage/cues/kinds.h"

enum { STN_GAIT_SPEED, STN_GAIT_NUMBERS };

extern const stn_cue_type stn_gait_cue;

/* Has the animator play this gait, or with NULL the chart's usual one. Only the newest gait plays,
 * so the pass calls this in place of `steer`, and the result means the same. */
bool stn_gait_steer(stn_target_ref ref, stn_cue_instance *gait);

/* `speed` if that keeps the target in its present gait, and otherwise a speed that does. */
double stn_gait_keeping_speed(stn_target_ref ref, double speed);
bool stn_gait_is_same_at(stn_target_ref ref, double speed, double other_speed);

#endif
