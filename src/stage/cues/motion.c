/* Motions. Advancing one touches its own row alone, so it may run on any thread. */
#include "stage/cues/motion.h"

#include "base/maths.h"
#include "stage/cues/instance_list.h"
#include "stage/world/handle_table.h"
#include "stage/world/place.h"
#include "stage/world/rig_binding.h"

void stn_motion_begin(stn_target_ref ref, stn_cue_instance *instance) {
    const stn_cue *cue = stn_instance_cue(ref, instance);
    for (unsigned number = STN_MOTION_X; number <= STN_MOTION_TURN; number++)
        stn_instance_read(ref, instance, number);
    for (uint32_t i = 0;
         cue && cue->path_expressions && i < 3 * instance->point_count && i < 3 * cue->path_count;
         i++) {
        if (!cue->path_expressions[i])
            continue;
        float value =
            (float)stn_plan_tame(&instance->plan, STN_MOTION_X,
                                 stn_instance_evaluate(ref, instance, cue->path_expressions[i]));
        stance_vec3 *point = stn_instance_point(ref, instance, i / 3);
        *(i % 3 == 0 ? &point->x : i % 3 == 1 ? &point->y : &point->z) = value;
    }
    stn_instance_take_over(ref, instance);
}

void stn_motion_aim(stn_target_ref ref, stn_cue_instance *instance) {
    stn_instance_read(ref, instance, STN_MOTION_SPEED);
    if (instance->plan.mode != STN_GO_TOWARD)
        return;
    stn_instance_read(ref, instance, STN_MOTION_TOWARD);
    stn_target_ref other = stn_stage_lookup(
        ref.group->stage, stn_target_from_number(instance->plan.numbers[STN_MOTION_TOWARD]));
    for (uint32_t axis = STN_AXIS_X; other.group && axis <= STN_AXIS_Z; axis++)
        instance->plan.numbers[STN_MOTION_X + axis] = stn_target_axis(other, axis);
    if (!other.group)
        instance->phase = STN_INSTANCE_ENDED;
}

typedef struct {
    double left, slack; /* in metres */
    double moved;
    double way[2]; /* along x and z, toward the last goal that was not straight up or down */
} motion_stride;

/* True when it has come within `short_by` of the goal. */
static bool stride_toward(stn_target_ref ref, const stn_cue_instance *instance, const double *goal,
                          double short_by, motion_stride *stride) {
    bool level = instance->plan.flags & STN_PLAN_LEVEL;
    double gap[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        gap[axis] = level && axis == STN_AXIS_Y ? 0 : goal[axis] - stn_target_axis(ref, axis);
    if (gap[0] != 0 || gap[2] != 0) {
        stride->way[0] = gap[0];
        stride->way[1] = gap[2];
    }
    double distance = sqrt(gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2]);
    if (distance <= short_by)
        return true;
    bool arrives = distance - short_by <= stride->left + stride->slack;
    double length = arrives ? distance - short_by : stride->left;
    double part = length / distance;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (gap[axis] != 0)
            stn_target_move(ref, axis,
                            arrives && short_by == 0
                                ? goal[axis]
                                : stn_target_axis(ref, axis) + gap[axis] * part);
    stride->left = length < stride->left ? stride->left - length : 0;
    stride->moved += length;
    return arrives;
}

/* True at the end of the path. One tick goes round a closed one no more than twice. */
static bool stride_along_path(stn_target_ref ref, stn_cue_instance *instance,
                              motion_stride *stride) {
    bool laps = instance->plan.flags & STN_PLAN_ENDLESS;
    for (uint32_t legs = 0; legs < 2 * instance->point_count; legs++) {
        const stance_vec3 *point = stn_instance_point(ref, instance, instance->point);
        bool last = instance->point + 1 == instance->point_count;
        double goal[] = {point->x, point->y, point->z};
        if (!stride_toward(ref, instance, goal,
                           last && !laps ? instance->plan.numbers[STN_MOTION_DISTANCE] : 0, stride))
            break;
        if (last && !laps)
            return true;
        instance->point = last ? 0 : instance->point + 1;
        if (stride->left <= stride->slack)
            break;
    }
    return false;
}

static void face_the_way(stn_target_ref ref, const stn_cue_instance *instance, const double *way,
                         double seconds) {
    double heading = stn_atan2(way[0], way[1]), yaw = stn_target_axis(ref, STN_AXIS_YAW);
    double turn_speed = instance->plan.numbers[STN_MOTION_TURN],
           turn = stn_wrap_heading(heading - yaw);
    bool reaches = turn_speed == 0 || fabs(turn) <= turn_speed * seconds;
    stn_target_move(ref, STN_AXIS_YAW,
                    reaches ? heading
                            : stn_wrap_heading(yaw + copysign(turn_speed * seconds, turn)));
}

double stn_motion_advance(stn_target_ref ref, stn_cue_instance *instance, double seconds) {
    const double *numbers = instance->plan.numbers;
    motion_stride stride = {.left = numbers[STN_MOTION_SPEED] * seconds,
                            .slack = numbers[STN_MOTION_SPEED] * STN_TIME_SLACK};
    bool arrived = instance->plan.mode == STN_GO_PATH
                       ? stride_along_path(ref, instance, &stride)
                       : stride_toward(ref, instance, numbers + STN_MOTION_X,
                                       numbers[STN_MOTION_DISTANCE], &stride);
    if ((instance->plan.flags & STN_PLAN_FACE) && (stride.way[0] != 0 || stride.way[1] != 0))
        face_the_way(ref, instance, stride.way, seconds);
    if (arrived && !(instance->plan.flags & STN_PLAN_ENDLESS))
        instance->phase = STN_INSTANCE_ENDED;
    return stride.moved;
}

static float narrow_to_float(double value) {
    return isnan(value) ? 0 : (float)stn_clamp_to_float(value);
}

void stn_motion_follow_root(stn_target_ref ref, const stn_cue_instance *instance) {
    stance_stage *stage = ref.group->stage;
    stance_root_motion motion = stn_target_animator(ref)->state->motion;
    stance_vec3 own = motion.translation;
    double yaw = stn_target_axis(ref, STN_AXIS_YAW), sine = stn_sin(yaw), cosine = stn_cos(yaw);
    stance_vec3 step = {narrow_to_float(own.x * cosine + own.z * sine),
                        instance->plan.flags & STN_PLAN_LEVEL ? 0 : narrow_to_float(own.y),
                        narrow_to_float(own.z * cosine - own.x * sine)};
    if (stage->desc.limit_root_motion) {
        stance_target target = stn_target_handle(ref);
        stage->desc.limit_root_motion(stage, target, stance_target_position(stage, target), &step,
                                      stage->desc.limit_data);
    }
    if (!stn_vec3_is_finite(step)) {
        stn_set_error("limit_root_motion gave a step that is not finite");
        (void)stn_machine_report(stn_target_machine(ref), STANCE_BAD_ARGUMENT);
        return;
    }
    stn_target_move(ref, STN_AXIS_X, stn_target_axis(ref, STN_AXIS_X) + step.x);
    stn_target_move(ref, STN_AXIS_Y, stn_target_axis(ref, STN_AXIS_Y) + step.y);
    stn_target_move(ref, STN_AXIS_Z, stn_target_axis(ref, STN_AXIS_Z) + step.z);
    if (motion.yaw != 0)
        stn_target_move(
            ref, STN_AXIS_YAW,
            stn_wrap_heading(stn_target_axis(ref, STN_AXIS_YAW) + narrow_to_float(motion.yaw)));
}
