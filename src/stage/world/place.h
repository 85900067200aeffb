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

/* Adding zero turns -0 into 0, which is what a missing column reads as. */
static inline double stn_tame_coordinate(double value) {
    return stn_clamp_to_float(value) + 0.0;
}

/* The place of a target that is about to move on this tick, from where it is drawn to start. It
 * needs the column. What is written there has to be tame. */
static inline stn_transform *stn_target_start_moving(stn_target_ref ref) {
    stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    uint64_t after = ref.group->stage->world.ticks + 1;
    if (placing->moved != after)
        for (size_t i = 0; i < STN_COUNT(placing->at); i++)
            placing->before[i] = (float)placing->at[i];
    placing->moved = after;
    return placing;
}

/* Both need the column. A move is drawn as one; a jump is not. */
void stn_target_move(stn_target_ref ref, uint32_t axis, double value);
void stn_target_jump(stn_target_ref ref, uint32_t axis, double value);
/* From -pi to pi. */
double stn_wrap_heading(double radians);
/* `heading` itself if that is at most `most` radians from `yaw`, the short way round. */
double stn_turn_toward(double yaw, double heading, double most);
/* Makes `way` a metre long, and gives the length that it had. With none, it becomes the way behind
 * a target that has this heading. */
double stn_normalise_or_back_off(double way[3], double yaw);

#endif
