/* A target's shape and tag, which are its chart's unless it has been given its own. */
#ifndef STN_STAGE_WORLD_BODY_H
#define STN_STAGE_WORLD_BODY_H

#include "stage/world/stage.h"

bool stn_shape_is_valid(const stance_shape *shape);
stance_result stn_check_shape(const stn_faults *faults, const stance_shape *shape);

static inline bool stn_shape_is_set(const stance_shape *shape) {
    return shape->radius > 0 || shape->size.x > 0 || shape->size.y > 0 || shape->size.z > 0;
}

static inline uint8_t stn_shape_options(const stance_shape *shape) {
    return (uint8_t)((shape->passive ? STN_SHAPE_PASSIVE : 0) |
                     (shape->swept ? STN_SHAPE_SWEPT : 0));
}

static inline bool stn_group_may_have_shapes(const stn_group *group) {
    return group->parts.columns[STN_COLUMN_BODY] ||
           stn_shape_is_set(&stn_group_defaults(group)->shape);
}

stance_shape stn_target_shape(stn_target_ref ref);
/* That of its targets which have none of their own. */
const char *stn_group_tag(const stn_group *group);
/* Gives its number in the stage's `tags`. A full table first drops those that nothing has. */
stance_result stn_stage_add_tag(stance_stage *stage, const char *tag, uint32_t *number);
const char *stn_target_tag(stn_target_ref ref);
stance_result stn_target_set_shape(stn_target_ref ref, const stance_shape *shape);
/* "" is the chart's. */
stance_result stn_target_set_tag(stn_target_ref ref, const char *tag);

#endif
