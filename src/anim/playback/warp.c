#include "anim/playback/warp.h"

#include "anim/playback/steer.h"
#include "base/maths.h"

/* An action as the next update will find it. Times are in its clip's seconds. */
typedef struct {
    int clip;
    double time, rate, end;
    bool fresh;
} warped_action;

static bool find_warped_action(const stance_rig *rig, const stn_layer_state *layer,
                               warped_action *found) {
    stn_action_state action = layer->action;
    bool is_asked = action.stage == STN_ACTION_ASKED;
    if (!is_asked && action.stage != STN_ACTION_PLAYING)
        return false;
    const stn_clip *clip = &rig->clips[action.clip];
    double time = layer->lead.time * (clip->space ? clip->length : 1);
    time = is_asked ? stn_action_settle(clip, &action) : time;
    stn_blend blend = stn_blend_at(rig, action.clip, layer->wanted.x, layer->wanted.y);
    if (stn_is_instant(blend.length))
        return false;
    int heaviest = blend.clips[blend.heaviest];
    double length = rig->clips[heaviest].length;
    double rate = stn_action_signed_rate(&action) * (length / blend.length);
    stn_time_range range = stn_action_range(clip, &action);
    *found = (warped_action){heaviest, time * (length / clip->length), rate,
                             (rate < 0 ? range.low : range.high) * (length / clip->length),
                             is_asked || (layer->lead.flags & STN_PLAYBACK_FRESH)};
    return true;
}

/* Brings the action's `end` in to the next marker of that name. */
static bool end_at_warp_marker(const stn_clip *clip, uint32_t marker, warped_action *action) {
    double sign = action->rate < 0 ? -1 : 1;
    double passed = action->fresh ? -STN_TIME_SLACK : STN_TIME_SLACK;
    bool found = false;
    for (const stn_marker *at = clip->markers; at && at < clip->markers + clip->marker_count; at++)
        if (at->name == marker && (at->time - action->time) * sign > passed &&
            (at->time - action->end) * sign <= STN_TIME_SLACK) {
            action->end = at->time;
            found = true;
        }
    return found;
}

static stn_warp_plan plan_warped_action(const stn_anim_setup *setup, const warped_action *action,
                                        double seconds) {
    /* As if the clip always crept along, so that one that stands still is warped evenly. */
    const double creep = 0.05;
    double left = fabs(action->end - action->time);
    double used = fabs(action->rate) * seconds;
    if (used >= left - STN_TIME_SLACK)
        return (stn_warp_plan){.is_ahead = true, .share = 1, .time_share = 1};
    double next = action->time + action->rate * seconds;
    stn_travel rest = stn_clip_sweep(setup, action->clip, next, action->end, false);
    double now =
        stn_ground_distance(stn_clip_sweep(setup, action->clip, action->time, next, false));
    return (stn_warp_plan){true,
                           (now + creep * used) / (now + stn_ground_distance(rest) + creep * left),
                           used / left, rest};
}

stn_warp_plan stn_warp_look_ahead(const stance_animator *animator, uint32_t marker,
                                  double seconds) {
    const stn_anim_setup *setup = animator->setup;
    for (int number = setup->layer_count - 1; setup->root.joint >= 0 && number >= 0; number--) {
        warped_action action;
        const float *mask = setup->layers[number].mask;
        if ((!mask || mask[setup->root.joint] > 0) &&
            find_warped_action(setup->rig, &animator->state->layers[number], &action) &&
            (!marker || end_at_warp_marker(&setup->rig->clips[action.clip], marker, &action)))
            return plan_warped_action(setup, &action, seconds);
    }
    return (stn_warp_plan){0};
}

stance_root_motion stn_warp_motion(const stn_warp_plan *plan, stance_root_motion motion,
                                   const double goal[3], double distance, bool faces) {
    if (!plan->is_ahead)
        return motion;
    stance_vec3 moved = motion.translation;
    stn_travel whole =
        stn_travel_chain((stn_travel){{moved.x, moved.y, moved.z}, motion.yaw}, plan->rest);
    double away = stn_ground_distance((stn_travel){{goal[0], 0, goal[2]}, 0});
    double x = away > 0 ? goal[0] / away : 0;
    double z = away > 0 ? goal[2] / away : 1;
    motion.translation.x =
        stn_bounded_float(moved.x + (x * (away - distance) - whole.move[0]) * plan->share);
    motion.translation.z =
        stn_bounded_float(moved.z + (z * (away - distance) - whole.move[2]) * plan->share);
    /* Turning leads, so that a lunge goes the way that it faces. */
    double turned = plan->share > plan->time_share ? plan->share : plan->time_share;
    if (faces && away > 1e-3)
        motion.yaw += (float)(stn_wrap_yaw(stn_atan2(x, z) - whole.yaw) * turned);
    return motion;
}

stance_result stance_animator_update_warped(stance_animator *animator, double speed, double seconds,
                                            const stance_warp *warp) {
    if (!animator || !warp)
        return stance_animator_update(animator, speed, seconds);
    const stn_anim_setup *setup = animator->setup;
    const double goal[] = {warp->goal.x, warp->goal.y, warp->goal.z};
    if (setup->root.joint < 0 || !isfinite(goal[0] + goal[1] + goal[2]) ||
        !stn_is_amount(warp->distance))
        return stn_fault(&setup->faults, STANCE_BAD_ARGUMENT,
                         "a warp needs an animator with root motion, a finite goal, and a distance "
                         "that is finite and not negative");
    uint32_t marker = warp->marker ? stn_rig_find_marker_name(setup->rig, warp->marker) : 0;
    if (warp->marker && !marker)
        return stn_refuse(STANCE_UNKNOWN_NAME, "no clip has a marker named \"%s\"", warp->marker);
    stn_warp_plan plan =
        stn_warp_look_ahead(animator, marker, stn_is_amount(seconds) ? seconds : 0);
    STN_TRY(stance_animator_update(animator, speed, seconds));
    animator->state->motion =
        stn_warp_motion(&plan, animator->state->motion, goal, warp->distance, !warp->keep_heading);
    return stn_ok();
}
