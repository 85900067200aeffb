/* Motions. Advancing one touches its own row alone, so it may run on any thread. */
#include "base/maths.h"
#include "stage/act.h"

void stn_motion_begin(stn_seat seat, stn_act *act) {
    const stn_cue *cue = stn_act_cue(seat, act);
    for (unsigned number = STN_MOTION_X; number <= STN_MOTION_TURN; number++)
        stn_act_read(seat, act, number);
    for (uint32_t i = 0;
         cue && cue->path_expressions && i < 3 * act->point_count && i < 3 * cue->path_count; i++) {
        if (!cue->path_expressions[i])
            continue;
        float value = (float)stn_plan_tame(&act->plan, STN_MOTION_X,
                                           stn_act_evaluate(seat, act, cue->path_expressions[i]));
        stance_vec3 *point = stn_act_point(seat, act, i / 3);
        *(i % 3 == 0 ? &point->x : i % 3 == 1 ? &point->y : &point->z) = value;
    }
    stn_act_take_over(seat, act);
}

void stn_motion_aim(stn_seat seat, stn_act *act) {
    stn_act_read(seat, act, STN_MOTION_SPEED);
    if (act->plan.mode != STN_GO_TOWARD)
        return;
    stn_act_read(seat, act, STN_MOTION_TOWARD);
    stn_seat other = stn_stage_seat(seat.group->stage,
                                    stn_target_from_number(act->plan.numbers[STN_MOTION_TOWARD]));
    for (uint32_t axis = STN_AXIS_X; other.group && axis <= STN_AXIS_Z; axis++)
        act->plan.numbers[STN_MOTION_X + axis] = stn_seat_axis(other, axis);
    if (!other.group)
        act->phase = STN_ACT_ENDED;
}

typedef struct {
    double left, slack; /* in metres */
    double moved;
    double way[2]; /* along x and z, toward the last goal that was not straight up or down */
} motion_stride;

/* True when it has come within `short_by` of the goal. */
static bool stride_toward(stn_seat seat, const stn_act *act, const double *goal, double short_by,
                          motion_stride *stride) {
    bool level = act->plan.flags & STN_PLAN_LEVEL;
    double gap[3];
    for (uint32_t axis = 0; axis < 3; axis++)
        gap[axis] = level && axis == STN_AXIS_Y ? 0 : goal[axis] - stn_seat_axis(seat, axis);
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
            stn_seat_move(seat, axis,
                          arrives && short_by == 0 ? goal[axis]
                                                   : stn_seat_axis(seat, axis) + gap[axis] * part);
    stride->left = length < stride->left ? stride->left - length : 0;
    stride->moved += length;
    return arrives;
}

/* True at the end of the path. One tick goes round a closed one no more than twice. */
static bool stride_along_path(stn_seat seat, stn_act *act, motion_stride *stride) {
    bool laps = act->plan.flags & STN_PLAN_ENDLESS;
    for (uint32_t legs = 0; legs < 2 * act->point_count; legs++) {
        const stance_vec3 *point = stn_act_point(seat, act, act->point);
        bool last = act->point + 1 == act->point_count;
        double goal[] = {point->x, point->y, point->z};
        if (!stride_toward(seat, act, goal,
                           last && !laps ? act->plan.numbers[STN_MOTION_DISTANCE] : 0, stride))
            break;
        if (last && !laps)
            return true;
        act->point = last ? 0 : act->point + 1;
        if (stride->left <= stride->slack)
            break;
    }
    return false;
}

static void face_the_way(stn_seat seat, const stn_act *act, const double *way, double seconds) {
    double heading = stn_atan2(way[0], way[1]), yaw = stn_seat_axis(seat, STN_AXIS_YAW);
    double turn_speed = act->plan.numbers[STN_MOTION_TURN], turn = stn_wrap_heading(heading - yaw);
    bool reaches = turn_speed == 0 || fabs(turn) <= turn_speed * seconds;
    stn_seat_move(seat, STN_AXIS_YAW,
                  reaches ? heading : stn_wrap_heading(yaw + copysign(turn_speed * seconds, turn)));
}

double stn_motion_advance(stn_seat seat, stn_act *act, double seconds) {
    const double *numbers = act->plan.numbers;
    motion_stride stride = {.left = numbers[STN_MOTION_SPEED] * seconds,
                            .slack = numbers[STN_MOTION_SPEED] * STN_TIME_SLACK};
    bool arrived = act->plan.mode == STN_GO_PATH
                       ? stride_along_path(seat, act, &stride)
                       : stride_toward(seat, act, numbers + STN_MOTION_X,
                                       numbers[STN_MOTION_DISTANCE], &stride);
    if ((act->plan.flags & STN_PLAN_FACE) && (stride.way[0] != 0 || stride.way[1] != 0))
        face_the_way(seat, act, stride.way, seconds);
    if (arrived && !(act->plan.flags & STN_PLAN_ENDLESS))
        act->phase = STN_ACT_ENDED;
    return stride.moved;
}

static float narrow_to_float(double value) {
    return isnan(value) ? 0 : (float)stn_clamp_to_float(value);
}

void stn_motion_follow_root(stn_seat seat, const stn_act *act) {
    stance_stage *stage = seat.group->stage;
    stance_root_motion motion = stn_seat_animator(seat)->state->motion;
    stance_vec3 own = motion.translation;
    double yaw = stn_seat_axis(seat, STN_AXIS_YAW), sine = stn_sin(yaw), cosine = stn_cos(yaw);
    stance_vec3 step = {narrow_to_float(own.x * cosine + own.z * sine),
                        act->plan.flags & STN_PLAN_LEVEL ? 0 : narrow_to_float(own.y),
                        narrow_to_float(own.z * cosine - own.x * sine)};
    if (stage->desc.limit_root_motion) {
        stance_target target = stn_seat_target(seat);
        stage->desc.limit_root_motion(stage, target, stance_target_position(stage, target), &step,
                                      stage->desc.limit_data);
    }
    if (!stn_vec3_is_finite(step)) {
        stn_set_error("limit_root_motion gave a step that is not finite");
        (void)stn_machine_report(stn_seat_machine(seat), STANCE_BAD_ARGUMENT);
        return;
    }
    stn_seat_move(seat, STN_AXIS_X, stn_seat_axis(seat, STN_AXIS_X) + step.x);
    stn_seat_move(seat, STN_AXIS_Y, stn_seat_axis(seat, STN_AXIS_Y) + step.y);
    stn_seat_move(seat, STN_AXIS_Z, stn_seat_axis(seat, STN_AXIS_Z) + step.z);
    if (motion.yaw != 0)
        stn_seat_move(
            seat, STN_AXIS_YAW,
            stn_wrap_heading(stn_seat_axis(seat, STN_AXIS_YAW) + narrow_to_float(motion.yaw)));
}
