/* The public calls that give a lone animator its goals. */
#include "anim/playback/goal_joints.h"
#include "anim/playback/goals.h"

static float goal_fade_option(double fade, bool no_fade) {
    return fade == 0 && !no_fade ? STN_DEFAULT_GOAL_FADE : stn_fade_option(fade, no_fade);
}

static bool is_goal_point(stance_vec3 point) {
    return fabsf(point.x) <= STN_FURTHEST_GOAL && fabsf(point.y) <= STN_FURTHEST_GOAL &&
           fabsf(point.z) <= STN_FURTHEST_GOAL;
}

/* `is_sound` is for the numbers that only one kind has. */
static stance_result check_goal_request(const stance_animator *animator, stn_goal_request *request,
                                        double weight, bool is_sound) {
    stn_clear_error();
    if (!animator)
        return stn_animator_missing();
    request->place.weight = weight != 0 ? (float)stn_kept_between(weight, -1, 2) : 1;
    if (!is_sound || !is_goal_point(request->place.point) || !is_goal_point(request->pole) ||
        !(weight >= 0 && weight <= 1) || request->fade < 0)
        return stn_fault(&animator->setup->faults, STANCE_BAD_ARGUMENT,
                         "a goal needs a point within a million metres, a weight from 0 to 1, a "
                         "fade or else no_fade, and limits that are finite and not negative");
    return stn_ok();
}

stance_result stance_animator_look_at(stance_animator *animator, const stance_look *look) {
    static const stance_look missing = {.chain = -1};
    look = look ? look : &missing;
    stn_goal_request request = {.kind = STN_GOAL_LOOK,
                                .chain = look->chain ? look->chain : STN_DEFAULT_LOOK_CHAIN,
                                .place.point = look->point,
                                .fade = goal_fade_option(look->fade, look->no_fade),
                                .glides = look->glide};
    STN_TRY(check_goal_request(animator, &request, look->weight,
                               look->chain >= 0 && stn_is_amount(look->max_yaw) &&
                                   stn_is_amount(look->max_pitch)));
    stn_look_limits(look->max_yaw, look->max_pitch, request.limits);
    STN_TRY(stn_find_goal_joint(animator->setup->rig, request.kind, look->joint, &request.joint));
    return stn_animator_set_goal(animator, &request);
}

stance_result stance_animator_reach(stance_animator *animator, const stance_reach *reach) {
    static const stance_reach missing = {.softness = -1};
    reach = reach ? reach : &missing;
    stn_goal_request request = {.kind = STN_GOAL_REACH,
                                .place.point = reach->point,
                                .fade = goal_fade_option(reach->fade, reach->no_fade),
                                .pole = reach->pole,
                                .glides = reach->glide};
    STN_TRY(check_goal_request(animator, &request, reach->weight, stn_is_amount(reach->softness)));
    stn_reach_limits(reach->softness, request.limits);
    STN_TRY(stn_find_goal_joint(animator->setup->rig, request.kind, reach->joint, &request.joint));
    return stn_animator_set_goal(animator, &request);
}

stance_result stance_animator_plant_feet(stance_animator *animator, const stance_feet *feet) {
    static const stance_feet defaults = {0};
    feet = feet ? feet : &defaults;
    stn_goal_request request = {.kind = STN_GOAL_FOOT,
                                .fade = goal_fade_option(feet->fade, feet->no_fade),
                                .limits = {stn_bounded_seconds(feet->max_step)}};
    STN_TRY(check_goal_request(animator, &request, feet->weight, stn_is_amount(feet->max_step)));
    int joints[STANCE_MAX_FEET], count;
    STN_TRY(stn_find_feet(animator->setup->rig, feet->joints, &count, joints));
    stn_anim_extras before = *animator->extras;
    stance_result result = stn_ok();
    for (int i = 0; result.ok && i < count; i++) {
        request.joint = joints[i];
        result = stn_animator_set_goal(animator, &request);
    }
    if (!result.ok)
        *animator->extras = before;
    animator->state->has_extras = stn_extras_are_in_use(animator->extras);
    return result;
}

static stance_result stop_named_goals(stance_animator *animator, stn_goal_kind kind,
                                      const char *name) {
    stn_clear_error();
    if (!animator)
        return stn_animator_missing();
    int joint = -1;
    if (name)
        STN_TRY(stn_find_goal_joint(animator->setup->rig, kind, name, &joint));
    stn_animator_end_goals(animator, kind, joint, -1);
    return stn_ok();
}

stance_result stance_animator_stop_looking(stance_animator *animator, const char *joint) {
    return stop_named_goals(animator, STN_GOAL_LOOK, joint);
}

stance_result stance_animator_stop_reaching(stance_animator *animator, const char *joint) {
    return stop_named_goals(animator, STN_GOAL_REACH, joint);
}

stance_result stance_animator_stop_planting(stance_animator *animator) {
    return stop_named_goals(animator, STN_GOAL_FOOT, NULL);
}

int stance_animator_goals(const stance_animator *animator, stance_goal_info *goals, int capacity) {
    static const char *const kinds[] = {"foot", "look", "reach"};
    int count = animator && animator->extras ? (int)animator->extras->goal_count : 0;
    for (int i = 0; goals && i < count && i < capacity; i++) {
        const stn_goal *goal = &animator->extras->goals[i];
        goals[i] =
            (stance_goal_info){kinds[goal->kind], goal->joint, goal->now.point, goal->now.weight};
    }
    return count;
}
