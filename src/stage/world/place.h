/* Where a target is, and its shape and tag. */
#ifndef STN_STAGE_WORLD_PLACE_H
#define STN_STAGE_WORLD_PLACE_H

#include "stage/world/group.h"

static inline double stn_target_axis(stn_target_ref ref, uint32_t axis) {
    const stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    return placing ? placing->at[axis] : 0;
}

/* Both need the column. A move is drawn as one; a jump is not. */
void stn_target_move(stn_target_ref ref, uint32_t axis, double value);
void stn_target_jump(stn_target_ref ref, uint32_t axis, double value);
/* From -pi to pi. */
double stn_wrap_heading(double radians);

static inline bool stn_shape_is_set(const stance_shape *shape) {
    return shape->radius > 0 || shape->size.x > 0 || shape->size.y > 0 || shape->size.z > 0;
}

stance_shape stn_target_shape(stn_target_ref ref);
const char *stn_target_tag(stn_target_ref ref);
stance_result stn_target_set_shape(stn_target_ref ref, const stance_shape *shape);
/* "" is the chart's. */
stance_result stn_target_set_tag(stn_target_ref ref, const char *tag);

#endif
