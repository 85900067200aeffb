/* Where a target is. */
#ifndef STN_STAGE_WORLD_PLACE_H
#define STN_STAGE_WORLD_PLACE_H

#include "stage/world/stage.h"

#include <float.h>
#include <math.h>

static inline double stn_clamp_to_float(double value) {
    if (value > FLT_MAX)
        return FLT_MAX;
    return value < -FLT_MAX ? -FLT_MAX : value;
}

static inline bool stn_vec3_is_finite(stance_vec3 value) {
    return isfinite(value.x) && isfinite(value.y) && isfinite(value.z);
}

static inline double stn_target_axis(stn_target_ref ref, uint32_t axis) {
    const stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    return placing ? placing->at[axis] : 0;
}

/* Both need the column. A move is drawn as one; a jump is not. */
void stn_target_move(stn_target_ref ref, uint32_t axis, double value);
void stn_target_jump(stn_target_ref ref, uint32_t axis, double value);
/* From -pi to pi. */
double stn_wrap_heading(double radians);

#endif
