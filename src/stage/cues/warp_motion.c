#include "stage/cues/warp_motion.h"

#include "anim/playback/warp.h"
#include "stage/cues/motion.h"
#include "stage/cues/turn.h"
#include "stage/world/frames.h"

/* The plan is kept in numbers that a warp has no other use for. */
enum {
    WARP_REST_X = STN_MOTION_X,
    WARP_REST_YAW = STN_MOTION_Y,
    WARP_REST_Z = STN_MOTION_Z,
    WARP_SHARE = STN_MOTION_SPEED,
    WARP_TIME_SHARE = STN_MOTION_TURN
};

static stance_result find_warp_marker(const stance_rig *rig, const char *name, uint16_t *marker) {
    uint32_t number = *name ? stn_rig_find_marker_name(rig, name) : 0;
    *marker = (uint16_t)number;
    if (*name && !number)
        return stn_refuse(STANCE_UNKNOWN_NAME, "no clip has a marker named \"%s\"", name);
    return number == *marker
               ? stn_ok()
               : stn_refuse(STANCE_TOO_LARGE, "a warp takes one of a rig's first %d marker names",
                            UINT16_MAX);
}

stance_result stn_bind_warp(const stn_anim_setup *setup, const stn_cue *cue,
                            stn_cue_binding *binding) {
    return find_warp_marker(setup->rig, cue->name, &binding->layer);
}

void stn_steer_warp(stn_target_ref ref, stn_cue_instance *instance) {
    stn_instance_read(ref, instance, STN_MOTION_TOWARD);
    stance_target sought = stn_target_from_number(instance->numbers[STN_MOTION_TOWARD]);
    if (stn_stage_lookup(ref.group->stage, sought).group) {
        instance->flags &= (uint16_t)~STN_MOTION_LOST;
    } else if (!(instance->flags & STN_MOTION_LOST)) {
        instance->flags |= STN_MOTION_LOST;
        stn_instance_signal_loss(ref, instance, sought);
    }
}

void stn_plan_warp(stn_target_ref ref, stn_cue_instance *instance, double seconds) {
    stn_warp_plan plan = stn_warp_look_ahead(stn_target_animator(ref), instance->layer, seconds);
    const double numbers[] = {plan.rest.move[0], plan.rest.yaw, plan.rest.move[2], plan.share,
                              plan.time_share};
    const unsigned places[] = {WARP_REST_X, WARP_REST_YAW, WARP_REST_Z, WARP_SHARE,
                               WARP_TIME_SHARE};
    for (size_t i = 0; i < STN_COUNT(places); i++)
        instance->numbers[places[i]] = stn_cue_tame(instance->kind, places[i], numbers[i]);
}

static stance_root_motion warped_root_motion(stn_target_ref ref, const stn_cue_instance *instance) {
    const double *numbers = instance->numbers;
    stance_root_motion motion = stn_target_animator(ref)->state->motion;
    stn_target_ref other =
        stn_stage_lookup(ref.group->stage, stn_target_from_number(numbers[STN_MOTION_TOWARD]));
    if (!other.group) /* a lunge at one that has gone goes on as it was made */
        return motion;
    double goal[3] = {stn_target_axis(other, STN_AXIS_X), 0, stn_target_axis(other, STN_AXIS_Z)};
    stn_point_from_world(ref, goal);
    stn_warp_plan plan = {
        numbers[WARP_TIME_SHARE] > 0,
        numbers[WARP_SHARE],
        numbers[WARP_TIME_SHARE],
        {{numbers[WARP_REST_X], 0, numbers[WARP_REST_Z]}, numbers[WARP_REST_YAW]}};
    return stn_warp_motion(&plan, motion, goal, numbers[STN_MOTION_DISTANCE],
                           !stn_target_is_turning(ref));
}

void stn_target_take_warped_step(stn_target_ref ref) {
    STN_EACH_INSTANCE(instance, ref) {
        if (instance->kind == STN_CUE_MOTION && instance->mode == STN_GO_WARP &&
            instance->phase == STN_INSTANCE_RUNNING) {
            stn_take_root_step(ref, instance, warped_root_motion(ref, instance));
            return;
        }
    }
}

void stn_write_warp(stn_target_ref ref, const stn_cue_instance *instance, stn_writer *writer) {
    const stn_anim_setup *setup = stn_target_anim_setup(ref);
    if (instance->mode == STN_GO_WARP)
        stn_write_text(writer, setup ? stn_rig_marker_name(setup->rig, instance->layer) : "");
}

bool stn_read_warp(stn_target_ref ref, stn_cue_instance *instance, stn_reader *reader,
                   const char **name) {
    const stn_anim_setup *setup = stn_target_anim_setup(ref);
    if (instance->mode != STN_GO_WARP)
        return true;
    *name = stn_read_text(reader);
    return setup && find_warp_marker(setup->rig, *name, &instance->layer).ok;
}
