#include "stage/cues/turn.h"

#include "base/maths.h"
#include "stage/cues/chart_cues.h"

#include <stance/moving.h>

enum { TURN_TO_HEADING, TURN_TO_TARGET };
enum { TURN_AT_ONCE = STN_PLAN_FIRST_OWN };
enum { TURN_TO, TURN_SPEED, TURN_TOWARD, TURN_GOAL_X, TURN_GOAL_Z, TURN_NUMBERS };

static const char *describe_turn(const stance_cue_desc *desc, stn_cue *cue, stn_cue_texts *texts) {
    const stance_turn *turn = desc->turn;
    bool toward = turn->toward != 0 || turn->expressions.toward;
    cue->plan = (stn_cue_plan){
        .kind = STN_CUE_TURN,
        .mode = toward ? TURN_TO_TARGET : TURN_TO_HEADING,
        .flags = stn_chain_flags(turn->chained, turn->detached, turn->forever) |
                 stn_flag_if(turn->speed == 0 && !turn->expressions.speed, TURN_AT_ONCE),
        .numbers = {turn->to, turn->speed, turn->toward}};
    texts->numbers[TURN_TO] = turn->expressions.to;
    texts->numbers[TURN_SPEED] = turn->expressions.speed;
    texts->numbers[TURN_TOWARD] = turn->expressions.toward;
    return toward && (turn->to != 0 || turn->expressions.to)
               ? "a turn takes only one of a heading and a target"
               : NULL;
}

static void caption_turn(stn_caption *caption, const stn_cue *cue) {
    if (cue->plan.mode == TURN_TO_TARGET)
        stn_caption_number(caption, "turn toward ", cue, TURN_TOWARD);
    else
        stn_caption_number(caption, "turn to ", cue, TURN_TO);
    if (!(cue->plan.flags & TURN_AT_ONCE))
        stn_caption_number(caption, " at ", cue, TURN_SPEED);
}

static stance_result begin_turn(stn_target_ref ref, stn_cue_instance *instance,
                                stn_animator_access *access) {
    (void)access;
    stn_instance_read(ref, instance, TURN_TO);
    stn_instance_take_over(ref, instance);
    return stn_ok();
}

static bool steer_turn(stn_target_ref ref, stn_cue_instance *instance,
                       stn_animator_access *access) {
    (void)access;
    bool follows = instance->flags & STN_PLAN_ENDLESS;
    stn_instance_read_speed(ref, instance, TURN_SPEED);
    if (instance->mode == TURN_TO_HEADING) {
        if (follows)
            stn_instance_read(ref, instance, TURN_TO);
        return stn_instance_varies(ref, instance, 1U << TURN_SPEED | (unsigned)follows << TURN_TO);
    }
    stn_target_ref other = stn_instance_seek(ref, instance, TURN_TOWARD);
    if (other.group) {
        instance->numbers[TURN_GOAL_X] = stn_target_axis(other, STN_AXIS_X);
        instance->numbers[TURN_GOAL_Z] = stn_target_axis(other, STN_AXIS_Z);
    }
    return true;
}

static double wanted_heading(stn_target_ref ref, const stn_cue_instance *instance) {
    if (instance->mode == TURN_TO_HEADING)
        return stn_wrap_heading(instance->numbers[TURN_TO]);
    double x = instance->numbers[TURN_GOAL_X] - stn_target_axis(ref, STN_AXIS_X);
    double z = instance->numbers[TURN_GOAL_Z] - stn_target_axis(ref, STN_AXIS_Z);
    return x != 0 || z != 0 ? stn_atan2(x, z) : stn_target_axis(ref, STN_AXIS_YAW);
}

static void advance_turn(stn_target_ref ref, stn_cue_instance *instance, stn_cue_step *step) {
    if (step->seconds == 0)
        return;
    double heading = wanted_heading(ref, instance), yaw = stn_target_axis(ref, STN_AXIS_YAW);
    double speed = instance->numbers[TURN_SPEED];
    bool arrives = (instance->flags & TURN_AT_ONCE) || fabs(stn_wrap_heading(heading - yaw)) <=
                                                           speed * (step->seconds + STN_TIME_SLACK);
    stn_target_move(ref, STN_AXIS_YAW,
                    arrives ? heading : stn_turn_toward(yaw, heading, speed * step->seconds));
    if (arrives && !(instance->flags & STN_PLAN_ENDLESS))
        instance->phase = STN_INSTANCE_ENDED;
}

bool stn_target_is_turning(stn_target_ref ref) {
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->kind == STN_CUE_TURN && instance->phase == STN_INSTANCE_RUNNING)
            return true;
    }
    return false;
}

const stn_cue_type stn_turn_cue = {
    .name = "turn",
    .desc_offset = offsetof(stance_cue_desc, turn),
    .number_count = TURN_NUMBERS,
    .number_names = {"to", "speed", "toward", "goal", "goal"},
    .unsigned_numbers = 1 << TURN_SPEED | 1 << TURN_TOWARD,
    .last_mode = TURN_TO_TARGET,
    .seeking_modes = 1 << TURN_TO_TARGET,
    .describe = describe_turn,
    .caption = caption_turn,
    .moves = stn_cue_always_moves,
    .begin = begin_turn,
    .steer = steer_turn,
    .advance = advance_turn,
};

stance_result stance_chart_add_turn(stance_chart *chart, const char *state,
                                    const stance_turn *turn) {
    return stn_chart_add_cue(chart, state, (stance_cue_desc){.turn = turn});
}
