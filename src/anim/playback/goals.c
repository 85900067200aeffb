#include "anim/playback/goals.h"

#include "anim/playback/goal_joints.h"
#include "base/assert.h"
#include "base/maths.h"

#include <string.h>

static float half_angle_tangent(double angle, double by_default) {
    return (float)stn_tan(stn_at_most(angle > 0 ? angle : by_default, 3) / 2);
}

void stn_look_limits(double yaw, double pitch, float limits[2]) {
    limits[0] = half_angle_tangent(yaw, 80 * STN_PI / 180);
    limits[1] = half_angle_tangent(pitch, 50 * STN_PI / 180);
}

/* At full stretch a limb falls short by a quarter of its softness: under a millimetre by default.
 */
void stn_reach_limits(double softness, float limits[2]) {
    limits[0] = softness > 0 ? (float)stn_at_most(softness, 1) : 0.004F;
    limits[1] = 0;
}

static void remove_goal(stn_anim_extras *extras, uint32_t index) {
    stn_goal *goal = &extras->goals[index];
    memmove(goal, goal + 1, (--extras->goal_count - index) * sizeof *goal);
    memset(&extras->goals[extras->goal_count], 0, sizeof *goal);
}

static bool drop_faintest_ending_goal(stn_anim_extras *extras) {
    const stn_goal *faintest = NULL;
    for (const stn_goal *goal = extras->goals; goal < extras->goals + extras->goal_count; goal++)
        if (goal->ending && (!faintest || goal->level < faintest->level))
            faintest = goal;
    if (faintest)
        remove_goal(extras, (uint32_t)(faintest - extras->goals));
    return faintest != NULL;
}

static stn_goal *find_goal(stn_anim_extras *extras, stn_goal_kind kind, int joint) {
    for (stn_goal *goal = extras->goals; goal < extras->goals + extras->goal_count; goal++)
        if (goal->kind == kind && goal->joint == joint)
            return goal;
    return NULL;
}

stn_goal *stn_extras_insert_goal(stn_anim_extras *extras, const stn_goal *goal) {
    STN_ASSERT(extras->goal_count < STANCE_MAX_GOALS);
    uint32_t at = extras->goal_count++;
    for (; at > 0 && stn_goal_key(&extras->goals[at - 1]) > stn_goal_key(goal); at--)
        extras->goals[at] = extras->goals[at - 1];
    extras->goals[at] = *goal;
    return &extras->goals[at];
}

static STN_NOINLINE stance_result add_goal(const stance_animator *animator,
                                           const stn_goal_request *request) {
    stn_anim_extras extras = *animator->extras;
    if (extras.goal_count == STANCE_MAX_GOALS && !drop_faintest_ending_goal(&extras))
        return stn_refuse(STANCE_TOO_LARGE,
                          "a character has at most %d looks, reaches and planted feet at once",
                          STANCE_MAX_GOALS);
    stn_goal_place faded_out = {request->place.point, 0};
    stn_goal goal = {.now = faded_out,
                     .before = faded_out,
                     .joint = (uint16_t)request->joint,
                     .kind = (uint8_t)request->kind};
    stn_extras_insert_goal(&extras, &goal);
    STN_TRY(stn_goals_fit(animator->setup->rig, &extras));
    *animator->extras = extras;
    animator->state->has_extras = true;
    return stn_ok();
}

stance_result stn_animator_set_goal(const stance_animator *animator,
                                    const stn_goal_request *request) {
    STN_ASSERT(animator->extras);
    stn_goal *goal = find_goal(animator->extras, request->kind, request->joint);
    if (!goal) {
        STN_TRY(add_goal(animator, request));
        goal = find_goal(animator->extras, request->kind, request->joint);
    } else if (request->glides || goal->ending) {
        goal->glide = goal->level > 0 ? request->fade : 0;
    }
    goal->wanted = request->place;
    goal->fade = request->fade;
    goal->ending = false;
    memcpy(goal->limits, request->limits, sizeof goal->limits);
    goal->pole = request->pole;
    goal->chain = (uint8_t)(request->chain < goal->depth ? request->chain : goal->depth);
    return stn_ok();
}

void stn_animator_correct_goal(const stance_animator *animator, stn_goal_kind kind, int joint,
                               stance_vec3 point) {
    stn_goal *goal = find_goal(animator->extras, kind, joint);
    if (!goal)
        return;
    goal->wanted.point = point;
    if (goal->glide == 0)
        goal->now.point = point;
}

void stn_animator_end_goals(const stance_animator *animator, stn_goal_kind kind, int joint,
                            float fade) {
    for (uint32_t i = 0; animator->extras && i < animator->extras->goal_count; i++) {
        stn_goal *goal = &animator->extras->goals[i];
        if (goal->kind != kind || (joint >= 0 && goal->joint != joint) || goal->ending)
            continue;
        goal->ending = true;
        goal->fade = fade < 0 ? goal->fade : fade;
    }
}

static float glide_toward(float from, float to, double part) {
    return (float)(from + ((double)to - from) * part);
}

static void advance_goal(stn_goal *goal, double seconds) {
    goal->before = goal->now;
    if (goal->level == 0) /* it has not been seen anywhere else */
        goal->before.point = goal->wanted.point;
    double change = seconds < goal->fade - STN_TIME_SLACK ? seconds / goal->fade : 1;
    goal->level = (float)stn_kept_between(goal->level + (goal->ending ? -change : change), 0, 1);
    double part = goal->glide > seconds ? seconds / goal->glide : 1;
    goal->strength = glide_toward(goal->strength, goal->wanted.weight, part);
    goal->now.weight = goal->strength * (float)stn_ease(goal->level);
    stance_vec3 from = goal->now.point, to = goal->wanted.point;
    if (goal->glide <= seconds) {
        goal->glide = 0;
        goal->now.point = to;
        return;
    }
    goal->now.point =
        (stance_vec3){glide_toward(from.x, to.x, part), glide_toward(from.y, to.y, part),
                      glide_toward(from.z, to.z, part)};
    goal->glide = (float)(goal->glide - seconds);
}

void stn_goals_advance(const stance_rig *rig, stn_anim_extras *extras, double seconds) {
    uint32_t count = extras->goal_count;
    for (uint32_t i = count; i-- > 0;) {
        if (extras->goals[i].ending && extras->goals[i].level == 0)
            remove_goal(extras, i);
        else
            advance_goal(&extras->goals[i], seconds);
    }
    if (extras->goal_count < count)
        (void)stn_goals_fit(rig, extras); /* fewer always fit */
}
