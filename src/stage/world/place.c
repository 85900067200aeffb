/* Where a target is, and what shape and tag it has. */
#include "stage/world/place.h"

#include "base/maths.h"
#include "stage/tick/command.h"
#include "stage/world/columns.h"

/* Adding zero turns -0 into 0, which is what a missing column reads as. */
static double tame_coordinate(double value) {
    return stn_clamp_to_float(value) + 0.0;
}

void stn_target_move(stn_target_ref ref, uint32_t axis, double value) {
    stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    uint64_t after = ref.group->stage->world.ticks + 1;
    if (placing->moved != after)
        for (size_t i = 0; i < STN_COUNT(placing->at); i++)
            placing->before[i] = (float)placing->at[i];
    placing->moved = after;
    placing->at[axis] = tame_coordinate(value);
}

void stn_target_jump(stn_target_ref ref, uint32_t axis, double value) {
    stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    placing->at[axis] = tame_coordinate(value);
    placing->before[axis] = (float)placing->at[axis];
}

double stn_wrap_heading(double radians) {
    if (fabs(radians) <= STN_PI)
        return radians;
    double turn = fmod(radians, 2 * STN_PI);
    return fabs(turn) <= STN_PI ? turn : turn - copysign(2 * STN_PI, turn);
}

stance_placement stance_target_placement(const stance_stage *stage, stance_target target,
                                         double fraction) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    const stn_transform *placing = ref.group ? stn_target_column(ref, STN_COLUMN_PLACE) : NULL;
    if (!placing)
        return (stance_placement){0};
    bool moved = placing->moved == stage->world.ticks && placing->moved > 0;
    double left = moved && fraction < 1 ? (fraction > 0 ? 1 - fraction : 1) : 0;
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

static stance_result submit_jump(stance_stage *stage, stance_target target, stn_command_kind kind,
                                 stance_vec3 values) {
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
    return submit_jump(stage, target, STN_COMMAND_POSITION, position);
}

stance_result stance_target_set_yaw(stance_stage *stage, stance_target target, float yaw) {
    return submit_jump(stage, target, STN_COMMAND_YAW, (stance_vec3){yaw, 0, 0});
}

stance_shape stn_target_shape(stn_target_ref ref) {
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    if (!body || !body->own_shape)
        return stn_group_defaults(ref.group)->shape;
    return (stance_shape){body->radius, body->size, body->offset, body->passive};
}

stance_result stn_target_set_shape(stn_target_ref ref, const stance_shape *shape) {
    stn_body *body = stn_target_need_column(ref, STN_COLUMN_BODY);
    if (!body)
        return stn_out_of_memory();
    *body = (stn_body){shape->radius, shape->size, shape->offset, body->tag, true, shape->passive};
    return stn_ok();
}

stance_result stance_target_set_shape(stance_stage *stage, stance_target target,
                                      const stance_shape *shape) {
    if (!stage)
        return stn_stage_missing(stage, "");
    stance_spawn with = {.shape = shape ? *shape : (stance_shape){0}};
    STN_TRY(stn_check_shape(&stage->faults, &with.shape));
    return stn_stage_submit(
        stage, &(stn_command){.kind = STN_COMMAND_SHAPE, .target = target, .spawn = &with});
}

stance_shape stance_target_shape(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    return ref.group ? stn_target_shape(ref) : (stance_shape){0};
}

const char *stn_target_tag(stn_target_ref ref) {
    const stn_body *body = stn_target_column(ref, STN_COLUMN_BODY);
    if (body && body->tag)
        return stn_label_text(&ref.group->stage->world.tags, body->tag);
    const char *tag = stn_group_defaults(ref.group)->tag,
               *name = stance_chart_name(ref.group->chart);
    return tag ? tag : strlen(name) <= STANCE_MAX_TAG ? name : "";
}

stance_result stn_target_set_tag(stn_target_ref ref, const char *tag) {
    stance_stage *stage = ref.group->stage;
    stn_body *body = stn_target_need_column(ref, STN_COLUMN_BODY);
    uint32_t number;
    if (!body)
        return stn_out_of_memory();
    STN_TRY(stn_labels_add(&stage->world.tags, stn_stage_allocator(stage), tag, STANCE_MAX_TAGS,
                           "tags", &number));
    body->tag = (uint16_t)number;
    return stn_ok();
}

stance_result stance_target_set_tag(stance_stage *stage, stance_target target, const char *tag) {
    if (!stage)
        return stn_stage_missing(stage, "");
    if (tag)
        STN_TRY(stn_check_tag(&stage->faults, "tag", tag));
    return stn_stage_submit(
        stage, &(stn_command){.kind = STN_COMMAND_TAG, .target = target, .name = tag ? tag : ""});
}

const char *stance_target_tag(const stance_stage *stage, stance_target target) {
    stn_target_ref ref = stn_stage_ask(stage, target);
    return ref.group ? stn_target_tag(ref) : "";
}
