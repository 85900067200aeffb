/* Where a target is, and where to draw it. */
#include "stage/world/place.h"
#include "stage/tick/command.h"

#include <stance/moving.h>

stance_placement stance_target_placement(const stance_stage *stage, stance_target target,
                                         double fraction) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    const stn_transform *placing = ref.group ? stn_target_column(ref, STN_COLUMN_PLACE) : NULL;
    if (!placing)
        return (stance_placement){0};
    /* A slide from outside belongs to the next tick, and is drawn as a move until that one too. */
    bool moved = placing->moved >= stage->world.ticks && placing->moved > 0;
    double left = 0;
    if (moved && fraction < 1)
        left = fraction > 0 ? 1 - fraction : 1;
    float at[4];
    for (uint32_t axis = 0; axis < STN_COUNT(at); axis++) {
        double step = placing->at[axis] - placing->before[axis];
        at[axis] = (float)(placing->at[axis] -
                           left * (axis == STN_AXIS_YAW ? stn_wrap_heading(step) : step));
    }
    return (stance_placement){{at[0], at[1], at[2]}, at[3]};
}

stance_vec3 stance_target_position(const stance_stage *stage, stance_target target) {
    return stance_target_placement(stage, target, 1).position;
}

float stance_target_yaw(const stance_stage *stage, stance_target target) {
    return stance_target_placement(stage, target, 1).yaw;
}

static stance_result submit_placing(stance_stage *stage, stance_target target,
                                    stn_command_kind kind, stance_vec3 values) {
    if (!stage)
        return stn_stage_missing(stage, "");
    if (!stn_vec3_is_finite(values))
        return stn_fault(&stage->faults, STANCE_BAD_ARGUMENT,
                         "a position and a yaw must be finite");
    return stn_stage_submit(
        stage,
        &(stn_command){.kind = kind, .target = target, .values = {values.x, values.y, values.z}});
}

stance_result stance_target_set_position(stance_stage *stage, stance_target target,
                                         stance_vec3 position) {
    return submit_placing(stage, target, STN_COMMAND_POSITION, position);
}

stance_result stance_target_slide(stance_stage *stage, stance_target target, stance_vec3 position) {
    return submit_placing(stage, target, STN_COMMAND_SLIDE, position);
}

stance_result stance_target_set_yaw(stance_stage *stage, stance_target target, float yaw) {
    return submit_placing(stage, target, STN_COMMAND_YAW, (stance_vec3){yaw, 0, 0});
}
