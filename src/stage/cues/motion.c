#include "stage/cues/motion.h"

#include "base/maths.h"
#include "stage/cues/chart_cues.h"
#include "stage/cues/gait.h"
#include "stage/cues/instance_list.h"
#include "stage/cues/turn.h"
#include "stage/cues/warp_motion.h"
#include "stage/world/handle_table.h"

static const char *check_motion_goal(const stance_motion *motion, stn_motion_mode *mode) {
    bool point = motion->to.x != 0 || motion->to.y != 0 || motion->to.z != 0 ||
                 motion->expressions.x || motion->expressions.y || motion->expressions.z;
    bool toward = motion->toward != 0 || motion->expressions.toward;
    bool path = motion->path || motion->path_count > 0 || motion->expressions.path;
    if (motion->marker && !(motion->root && toward))
        return "a motion's marker is for root motion toward a target";
    if (motion->root && toward && (motion->speed != 0 || motion->expressions.speed))
        return "root motion takes its speed from the clip";
    if (point + path + (toward || motion->root) > 1)
        return "a motion takes only one of a point, a target, a path and root motion";
    if (motion->away && (path || motion->root))
        return "a motion goes away from a point or a target, and has no path or root motion";
    if (path && (motion->path_count == 0 || (!motion->path && !motion->expressions.path)))
        return "a motion's path needs its points and their count";
    if (!motion->root && motion->speed == 0 && !motion->expressions.speed)
        return "a motion needs a speed";
    for (size_t i = 0; motion->path && i < motion->path_count; i++)
        if (!stn_vec3_is_finite(motion->path[i]))
            return "a motion's path has a point that is not finite";
    if (motion->root)
        *mode = toward ? STN_GO_WARP : STN_GO_ROOT;
    else if (path)
        *mode = STN_GO_PATH;
    else if (toward)
        *mode = STN_GO_TOWARD;
    return NULL;
}

static const char *describe_motion(const stance_cue_desc *desc, stn_cue *cue,
                                   stn_cue_texts *texts) {
    const stance_motion *motion = desc->motion;
    stn_motion_mode mode = STN_GO_POINT;
    const char *problem = check_motion_goal(motion, &mode);
    bool faces = motion->face || motion->turn_speed != 0 || motion->expressions.turn_speed;
    bool flees_for_good = motion->away && motion->distance == 0 && !motion->expressions.distance;
    cue->name = motion->marker ? motion->marker : "";
    cue->path = motion->path;
    cue->path_count = (uint32_t)motion->path_count;
    cue->plan = (stn_cue_plan){
        .kind = STN_CUE_MOTION,
        .mode = (uint8_t)mode,
        .flags = (stn_chain_flags(motion->chained, motion->detached,
                                  motion->forever || motion->root || flees_for_good) |
                  stn_flag_if(motion->away, STN_MOTION_AWAY) |
                  stn_flag_if(motion->level, STN_PLAN_LEVEL) | stn_flag_if(faces, STN_PLAN_FACE)),
        .numbers = {motion->to.x, motion->to.y, motion->to.z, motion->distance, motion->turn_speed,
                    motion->speed, motion->toward}};
    texts->numbers[STN_MOTION_X] = motion->expressions.x;
    texts->numbers[STN_MOTION_Y] = motion->expressions.y;
    texts->numbers[STN_MOTION_Z] = motion->expressions.z;
    texts->numbers[STN_MOTION_DISTANCE] = motion->expressions.distance;
    texts->numbers[STN_MOTION_TURN] = motion->expressions.turn_speed;
    texts->numbers[STN_MOTION_SPEED] = motion->expressions.speed;
    texts->numbers[STN_MOTION_TOWARD] = motion->expressions.toward;
    texts->path = motion->expressions.path;
    return problem;
}

static void caption_motion(stn_caption *caption, const stn_cue *cue) {
    if (cue->plan.mode >= STN_GO_ROOT) {
        stn_caption_add(caption, "move by root motion", "");
        if (cue->plan.mode == STN_GO_WARP)
            stn_caption_number(caption, " to ", cue, STN_MOTION_TOWARD);
        stn_caption_add(caption, *cue->name ? " by marker " : "", cue->name);
        return;
    }
    bool flees = cue->plan.flags & STN_MOTION_AWAY;
    if (cue->plan.mode == STN_GO_PATH) {
        stn_caption_add(caption, "move along a path", "");
    } else if (cue->plan.mode == STN_GO_TOWARD) {
        stn_caption_number(caption, flees ? "move away from " : "move toward ", cue,
                           STN_MOTION_TOWARD);
    } else {
        stn_caption_point(caption, flees ? "move away from " : "move to ", cue, STN_MOTION_X);
    }
    stn_caption_number(caption, " at ", cue, STN_MOTION_SPEED);
}

static stance_result bind_motion(const stn_anim_setup *setup, const stn_cue *cue,
                                 stn_cue_binding *binding) {
    if (setup->root.joint >= 0)
        return stn_bind_warp(setup, cue, binding);
    return stn_refuse(STANCE_UNKNOWN_NAME,
                      "root motion needs a joint to be named in the chart's animator options");
}

static stance_result begin_motion(stn_target_ref ref, stn_cue_instance *instance,
                                  stn_animator_access *access) {
    (void)access;
    const stn_cue *cue = stn_instance_cue(ref, instance);
    for (unsigned number = STN_MOTION_X; number <= STN_MOTION_TURN; number++)
        stn_instance_read(ref, instance, number);
    for (uint32_t i = 0;
         cue && cue->path_expressions && i < 3 * instance->point_count && i < 3 * cue->path_count;
         i++) {
        if (!cue->path_expressions[i])
            continue;
        float value =
            (float)stn_cue_tame(instance->kind, STN_MOTION_X,
                                stn_instance_evaluate(ref, instance, cue->path_expressions[i]));
        stance_vec3 *point = stn_instance_point(ref, instance, i / 3);
        float *axes[] = {&point->x, &point->y, &point->z};
        *axes[i % 3] = value;
    }
    stn_instance_take_over(ref, instance);
    return stn_ok();
}

static bool steer_motion(stn_target_ref ref, stn_cue_instance *instance,
                         stn_animator_access *access) {
    (void)access;
    stn_instance_read_speed(ref, instance, STN_MOTION_SPEED);
    if (instance->mode == STN_GO_WARP) {
        stn_steer_warp(ref, instance);
        return true;
    }
    if (instance->mode != STN_GO_TOWARD)
        return stn_instance_varies(ref, instance, 1U << STN_MOTION_SPEED);
    stn_target_ref other = stn_instance_seek(ref, instance, STN_MOTION_TOWARD);
    if (other.group)
        stn_motion_aim_at(ref, instance, other);
    else
        stn_target_turns(ref)->pursuing &= ~stn_turn_bit(ref.row);
    return true;
}

typedef struct {
    double left, slack; /* in metres */
    double moved;
    double way[2]; /* along x and z, toward the last goal that was not straight up or down */
} motion_stride;

/* True when it has come within `short_by` of the goal. */
STN_INLINE bool stride_toward(double *at, const stn_cue_instance *instance, const double *goal,
                              double short_by, motion_stride *stride) {
    double gap[3] = {goal[0] - at[0], instance->flags & STN_PLAN_LEVEL ? 0 : goal[1] - at[1],
                     goal[2] - at[2]};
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
    STN_UNROLL
    for (uint32_t axis = 0; axis < 3; axis++)
        if (gap[axis] != 0)
            at[axis] = stn_tame_coordinate(arrives && short_by == 0 ? goal[axis]
                                                                    : at[axis] + gap[axis] * part);
    stride->left = length < stride->left ? stride->left - length : 0;
    stride->moved += length;
    return arrives;
}

/* True at the end of the path. One tick goes round a closed one no more than twice. */
static STN_NOINLINE bool stride_along_path(stn_target_ref ref, double *at,
                                           stn_cue_instance *instance, motion_stride *stride) {
    bool laps = instance->flags & STN_PLAN_ENDLESS;
    for (uint32_t legs = 0; legs < 2 * instance->point_count; legs++) {
        const stance_vec3 *point = stn_instance_point(ref, instance, instance->point);
        bool last = instance->point + 1 == instance->point_count;
        double goal[] = {point->x, point->y, point->z};
        if (!stride_toward(at, instance, goal,
                           last && !laps ? instance->numbers[STN_MOTION_DISTANCE] : 0, stride))
            break;
        if (last && !laps)
            return true;
        instance->point = last ? 0 : instance->point + 1;
        if (stride->left <= stride->slack)
            break;
    }
    return false;
}

/* True when it is as far from its goal as it was to get. */
static bool stride_away(double *at, const stn_cue_instance *instance, motion_stride *stride) {
    const double *goal = instance->numbers + STN_MOTION_X;
    double way[3] = {at[0] - goal[0], instance->flags & STN_PLAN_LEVEL ? 0 : at[1] - goal[1],
                     at[2] - goal[2]};
    double distance = stn_normalise_or_back_off(way, at[STN_AXIS_YAW]);
    double wanted = instance->numbers[STN_MOTION_DISTANCE];
    bool has_end = wanted > 0 || !(instance->flags & STN_PLAN_ENDLESS);
    if (has_end && distance >= wanted)
        return true;
    bool arrives = has_end && wanted - distance <= stride->left + stride->slack;
    stride->moved = arrives ? wanted - distance : stride->left;
    for (uint32_t axis = 0; axis < 3; axis++)
        at[axis] = stn_tame_coordinate(at[axis] + way[axis] * stride->moved);
    stride->way[0] = way[0];
    stride->way[1] = way[2];
    return arrives;
}

static void face_heading(stn_target_ref ref, const stn_cue_instance *instance, double heading,
                         double seconds) {
    stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    double *yaw = &placing->at[STN_AXIS_YAW], turn_speed = instance->numbers[STN_MOTION_TURN];
    if (turn_speed != 0)
        heading = stn_turn_toward(*yaw, heading, turn_speed * seconds);
    *yaw = heading + 0.0;
}

/* The speed for the gait, on a tick whose distance over its time may not be the one that is kept.
 */
static STN_NOINLINE double kept_speed(stn_target_ref ref, const stn_cue_instance *instance,
                                      double moved, double seconds) {
    double speed = instance->numbers[STN_MOTION_SPEED];
    if (seconds == 0)
        return stn_gait_keeping_speed(ref, speed);
    bool stays = instance->flags & STN_PLAN_ENDLESS;
    /* One that has caught up with a moving target arrives on every tick, at that target's pace. */
    bool keeps_pace = stays && instance->mode == STN_GO_TOWARD &&
                      (stn_target_turns(ref)->pursuing & stn_turn_bit(ref.row));
    /* What rounding leaves of the way, once it has arrived, is no step. */
    bool stands = moved <= (stays ? speed * seconds * 1e-6 : 0);
    /* Within one gait the feet still match the distance. */
    double covered = stn_clamp_to_float(moved / seconds);
    return keeps_pace || stands || stn_gait_is_same_at(ref, covered, speed) ? covered : speed;
}

/* True when it has yet to face its way, which is put in `x` and `z`. */
STN_INLINE bool take_stride(stn_target_ref ref, stn_cue_instance *instance, stn_cue_step *step,
                            double *x, double *z) {
    if (instance->mode >= STN_GO_ROOT) {
        if (instance->mode == STN_GO_WARP)
            stn_plan_warp(ref, instance, step->seconds);
        return false;
    }
    const double *numbers = instance->numbers;
    double *at = stn_target_start_moving(ref)->at, seconds = step->seconds;
    motion_stride stride = {.left = numbers[STN_MOTION_SPEED] * seconds,
                            .slack = numbers[STN_MOTION_SPEED] * STN_TIME_SLACK};
    bool arrived;
    if (instance->mode == STN_GO_PATH || (instance->flags & STN_MOTION_AWAY)) {
        motion_stride along = stride; /* so that the usual one can stay in registers */
        arrived = instance->mode == STN_GO_PATH ? stride_along_path(ref, at, instance, &along)
                                                : stride_away(at, instance, &along);
        stride = along;
    } else {
        arrived = stride_toward(at, instance, numbers + STN_MOTION_X, numbers[STN_MOTION_DISTANCE],
                                &stride);
    }
    if (arrived && !(instance->flags & STN_PLAN_ENDLESS))
        instance->phase = STN_INSTANCE_ENDED;
    if (step->speed < 0)
        step->speed = arrived || seconds == 0 ? kept_speed(ref, instance, stride.moved, seconds)
                                              : stn_clamp_to_float(stride.moved / seconds);
    *x = stride.way[0];
    *z = stride.way[1];
    return (instance->flags & STN_PLAN_FACE) && (*x != 0 || *z != 0);
}

static void advance_motion(stn_target_ref ref, stn_cue_instance *instance, stn_cue_step *step) {
    double x, z;
    if (take_stride(ref, instance, step, &x, &z) && !stn_target_is_turning(ref))
        face_heading(ref, instance, stn_atan2(x, z), step->seconds);
}

/* A stride waits for a root and two divisions. That is time enough to fetch the motion that is
 * `ahead` rows on. */
STN_INLINE void fetch_for_later(stn_target_ref ref, uint32_t ahead) {
    ref.row += ahead;
    STN_PREFETCH(stn_target_column(ref, STN_COLUMN_PLACE));
    const stn_cue_instance *motion = stn_target_column(ref, STN_COLUMN_MOTION);
    if (!motion)
        return;
    STN_PREFETCH(motion);
    STN_PREFETCH(&motion->numbers[STN_MOTION_TURN]);
}

uint64_t stn_advance_motions(stn_group *group, uint32_t block, uint64_t rows, stn_cue_step *steps) {
    const uint32_t *links = group->parts.turns[block].advanced;
    const stn_cue_instance *facing[STN_TURN_ROWS];
    double xs[STN_TURN_ROWS], zs[STN_TURN_ROWS], headings[STN_TURN_ROWS];
    uint8_t indices[STN_TURN_ROWS];
    size_t count = 0;
    uint64_t ended = 0;
    uint32_t next_block = (block + 1) * STN_TURN_ROWS < group->parts.capacity ? STN_TURN_ROWS : 0;
    for (; rows; rows &= rows - 1) {
        unsigned index = stn_lowest_bit(rows);
        stn_target_ref ref = {group, block * STN_TURN_ROWS + index};
        stn_cue_instance *instance = stn_instance_at(ref, links[index]);
        STN_ASSERT(instance->kind == STN_CUE_MOTION);
        fetch_for_later(ref, next_block);
        facing[count] = instance;
        indices[count] = (uint8_t)index;
        if (instance->phase == STN_INSTANCE_RUNNING &&
            take_stride(ref, instance, &steps[index], &xs[count], &zs[count]))
            count++;
        ended |= (uint64_t)(instance->phase != STN_INSTANCE_RUNNING) << index;
    }
    if (count > 0)
        stn_atan2_many(xs, zs, headings, count, group->stage->desc.simd);
    for (size_t i = 0; i < count; i++)
        face_heading((stn_target_ref){group, block * STN_TURN_ROWS + indices[i]}, facing[i],
                     headings[i], steps[indices[i]].seconds);
    return ended;
}

static stance_vec3 position_in_floats(stn_target_ref ref) {
    return (stance_vec3){(float)stn_target_axis(ref, STN_AXIS_X),
                         (float)stn_target_axis(ref, STN_AXIS_Y),
                         (float)stn_target_axis(ref, STN_AXIS_Z)};
}

bool stn_target_goal(stn_target_ref ref, stance_vec3 *goal) {
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->kind != STN_CUE_MOTION || instance->phase != STN_INSTANCE_RUNNING ||
            instance->mode == STN_GO_ROOT)
            continue;
        const double *at = instance->numbers + STN_MOTION_X;
        stn_target_ref other = {0};
        if (instance->mode == STN_GO_TOWARD || instance->mode == STN_GO_WARP) {
            other = stn_stage_lookup(ref.group->stage,
                                     stn_target_from_number(instance->numbers[STN_MOTION_TOWARD]));
            if (!other.group)
                return false;
        }
        if (instance->mode == STN_GO_PATH)
            *goal = *stn_instance_point(ref, instance, instance->point);
        else
            *goal = other.group ? position_in_floats(other)
                                : (stance_vec3){(float)at[0], (float)at[1], (float)at[2]};
        return true;
    }
    return false;
}

static float narrow_to_float(double value) {
    return isnan(value) ? 0 : (float)stn_clamp_to_float(value);
}

static bool is_root_motion_limited(stn_target_ref ref, const stn_cue_instance *instance) {
    return instance->mode == STN_GO_ROOT && ref.group->stage->desc.limit_root_motion;
}

void stn_take_root_step(stn_target_ref ref, const stn_cue_instance *instance,
                        stance_root_motion motion) {
    stance_stage *stage = ref.group->stage;
    stance_vec3 own = motion.translation;
    double yaw = stn_target_axis(ref, STN_AXIS_YAW), sine = stn_sin(yaw), cosine = stn_cos(yaw);
    stance_vec3 step = {narrow_to_float(own.x * cosine + own.z * sine),
                        instance->flags & STN_PLAN_LEVEL ? 0 : narrow_to_float(own.y),
                        narrow_to_float(own.z * cosine - own.x * sine)};
    if (stage->desc.limit_root_motion) {
        stage->desc.limit_root_motion(stage, stn_target_handle(ref), position_in_floats(ref), &step,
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

static void follow_root(stn_target_ref ref, stn_cue_instance *instance, bool animated) {
    if (animated && instance->mode == STN_GO_ROOT)
        stn_take_root_step(ref, instance, stn_target_animator(ref)->state->motion);
    else if (animated && instance->mode == STN_GO_WARP)
        stn_target_turns(ref)->warping |= stn_turn_bit(ref.row);
}

const stn_cue_type stn_motion_cue = {
    .name = "motion",
    .desc_offset = offsetof(stance_cue_desc, motion),
    .number_count = STN_MOTION_NUMBERS,
    .number_names = {"to", "to", "to", "distance", "turn_speed", "speed", "toward"},
    .unsigned_numbers = 1 << STN_MOTION_DISTANCE | 1 << STN_MOTION_TURN | 1 << STN_MOTION_SPEED |
                        1 << STN_MOTION_TOWARD,
    .last_mode = STN_GO_WARP,
    .rig_modes = 1 << STN_GO_ROOT | 1 << STN_GO_WARP,
    .path_modes = 1 << STN_GO_PATH,
    .seeking_modes = 1 << STN_GO_TOWARD | 1 << STN_GO_WARP,
    .progress = STN_KEEPS_PATH,
    .describe = describe_motion,
    .caption = caption_motion,
    .bind = bind_motion,
    .moves = stn_cue_always_moves,
    .begin = begin_motion,
    .steer = steer_motion,
    .advance = advance_motion,
    .follow = follow_root,
    .ever_following_modes = 1 << STN_GO_ROOT | 1 << STN_GO_WARP,
    .follow_calls_game = is_root_motion_limited,
    .write = stn_write_warp,
    .read = stn_read_warp,
};

stance_result stance_chart_add_motion(stance_chart *chart, const char *state,
                                      const stance_motion *motion) {
    return stn_chart_add_cue(chart, state, (stance_cue_desc){.motion = motion});
}
