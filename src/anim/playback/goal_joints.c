#include "anim/playback/goal_joints.h"

#include "base/text.h"

#include <string.h>

/* ---- By name ---- */

static bool joint_name_has(const stance_rig *rig, int joint, const char *word, bool at_end) {
    const char *name = rig->joints[joint].name;
    size_t size = strlen(word), length = strlen(name);
    for (size_t at = at_end && length > size ? length - size : 0; at + size <= length; at++)
        if (stn_text_equal_folded(name + at, size, word, size))
            return true;
    return false;
}

/* A mesh may be named for the head too, but it does not hang from a neck, so the deepest wins. */
static int find_head_joint(const stance_rig *rig) {
    int head = -1, deepest = 0;
    for (int joint = 0; joint < rig->joint_count; joint++) {
        int parent = rig->joints[joint].parent, depth = 1;
        if (!joint_name_has(rig, joint, "head", true) ||
            (parent >= 0 && joint_name_has(rig, parent, "head", true)))
            continue;
        for (; parent >= 0 && depth <= STN_PART_JOINTS; parent = rig->joints[parent].parent)
            depth++;
        head = depth > deepest ? joint : head;
        deepest = depth > deepest ? depth : deepest;
    }
    return head;
}

/* Rigify cuts "thigh.L" in two, and calls the second half "thigh.L.001". */
static bool is_second_half_of_bone(const stance_rig *rig, int joint) {
    static const char *const bones[] = {"upper_arm", "forearm", "thigh", "shin"};
    const char *whole = rig->joints[rig->joints[joint].parent].name;
    const char *name = rig->joints[joint].name;
    if (strncmp(name, whole, strlen(whole)) != 0 || !strstr(name + strlen(whole), "00"))
        return false;
    for (size_t i = 0; i < STN_COUNT(bones); i++)
        if (joint_name_has(rig, joint, bones[i], false))
            return true;
    return false;
}

/* Whether a joint lies along a bone of the limb that ends at `end`, and so must not bend. */
static bool is_within_bone(const stance_rig *rig, int joint, int end) {
    int parent = rig->joints[joint].parent;
    if (parent < 0)
        return false;
    /* A word that the end has too is the character's name, as in "Troll_Hand". */
    static const char *const words[] = {"twist", "roll", "wrist"};
    for (size_t i = 0; i < STN_COUNT(words); i++)
        if (joint_name_has(rig, joint, words[i], false) &&
            !joint_name_has(rig, end, words[i], false))
            return true;
    return is_second_half_of_bone(rig, joint) ||
           (joint_name_has(rig, end, "slot", false) && joint_name_has(rig, joint, "hand", false));
}

/* The next joint above `below` that bends, or -1. */
static int next_joint_of_limb(const stance_rig *rig, int below, int end) {
    int joint = below < 0 ? -1 : rig->joints[below].parent;
    while (joint >= 0 && is_within_bone(rig, joint, end))
        joint = rig->joints[joint].parent;
    return joint;
}

static int middle_joint_of_limb(const stance_rig *rig, int end) {
    return next_joint_of_limb(rig, end, end);
}

static int upper_joint_of_limb(const stance_rig *rig, int end) {
    return next_joint_of_limb(rig, middle_joint_of_limb(rig, end), end);
}

static uint8_t steps_up_to_joint(const stance_rig *rig, int joint, int above) {
    uint8_t steps = 0;
    for (; joint != above; joint = rig->joints[joint].parent)
        steps++;
    return steps;
}

static stance_result check_limb_end(const stance_rig *rig, stn_goal_kind kind, int joint) {
    int upper = upper_joint_of_limb(rig, joint);
    if (kind == STN_GOAL_LOOK ||
        (upper >= 0 && (kind == STN_GOAL_REACH || rig->joints[upper].parent >= 0)))
        return stn_ok();
    return stn_refuse(STANCE_UNSUPPORTED, "\"%s\" is not the end of a limb: it needs %s above it",
                      rig->joints[joint].name,
                      kind == STN_GOAL_REACH ? "two joints" : "two joints and a pelvis");
}

stance_result stn_find_goal_joint(const stance_rig *rig, stn_goal_kind kind, const char *name,
                                  int *joint) {
    if (name && (*name || kind != STN_GOAL_LOOK)) {
        *joint = stance_rig_find_joint(rig, name);
        return *joint < 0 ? stn_failure(STANCE_UNKNOWN_NAME) : check_limb_end(rig, kind, *joint);
    }
    *joint = kind == STN_GOAL_LOOK ? find_head_joint(rig) : -1;
    if (*joint >= 0)
        return stn_ok();
    return stn_refuse(STANCE_UNKNOWN_NAME, "say which joint is to %s",
                      kind == STN_GOAL_LOOK ? "look, since none is named \"Head\"" : "reach");
}

/* Rigs also have controls that are named for feet, but those do not hang from a leg. */
static bool is_usual_foot(const stance_rig *rig, int joint) {
    int upper = upper_joint_of_limb(rig, joint);
    return upper >= 0 && rig->joints[upper].parent >= 0 &&
           joint_name_has(rig, joint, "foot", false) &&
           !joint_name_has(rig, rig->joints[joint].parent, "foot", false) &&
           (joint_name_has(rig, upper, "leg", false) || joint_name_has(rig, upper, "thigh", false));
}

stance_result stn_find_feet(const stance_rig *rig, const char *const *names, int *count,
                            int *joints) {
    for (*count = 0; *count < STANCE_MAX_FEET && names[*count]; ++*count)
        STN_TRY(stn_find_goal_joint(rig, STN_GOAL_FOOT, names[*count], &joints[*count]));
    for (int joint = 0; !names[0] && joint < rig->joint_count && *count < STANCE_MAX_FEET; joint++)
        if (is_usual_foot(rig, joint))
            joints[(*count)++] = joint;
    return *count ? stn_ok()
                  : stn_refuse(STANCE_UNKNOWN_NAME,
                               "say which joints are the feet, since none has a usual name");
}

/* ---- At rest ---- */

static stance_matrix joint_rest_matrix(const stance_rig *rig, int joint) {
    stance_matrix model = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    for (; joint >= 0; joint = rig->joints[joint].parent) {
        stance_matrix local = stn_matrix_compose(rig->rest[STANCE_TRACK_TRANSLATION][joint],
                                                 rig->rest[STANCE_TRACK_ROTATION][joint],
                                                 &rig->rest[STANCE_TRACK_SCALE][joint]);
        model = stn_matrix_product(&local, &model);
    }
    return model;
}

float stn_head_height(const stance_rig *rig) {
    return joint_rest_matrix(rig, find_head_joint(rig)).m[1][3];
}

static stn_quad rest_direction(stn_quad vector) {
    float squared = stn_quad_dot(vector, vector);
    return squared > 0 && isfinite(squared) ? stn_quat_normalise(vector) : (stn_quad){{0, 0, 1, 0}};
}

static stn_quad gap_between_joints(const stance_matrix *from, const stance_matrix *to) {
    return stn_quad_weigh(stn_matrix_position(to), 1, stn_matrix_position(from), -1);
}

/* The way that a limb is bent at rest. If it is straight, a knee goes forward and an elbow back. */
static void fit_limb_goal(const stance_rig *rig, stn_goal *goal) {
    stance_matrix end = joint_rest_matrix(rig, goal->joint);
    int middle_joint = middle_joint_of_limb(rig, goal->joint);
    int upper_joint = upper_joint_of_limb(rig, goal->joint);
    goal->to_middle = steps_up_to_joint(rig, goal->joint, middle_joint);
    goal->to_upper = steps_up_to_joint(rig, goal->joint, upper_joint);
    stance_matrix middle = joint_rest_matrix(rig, middle_joint);
    stance_matrix upper = joint_rest_matrix(rig, upper_joint);
    stn_quad chord = gap_between_joints(&upper, &end);
    stn_quad along = rest_direction(chord);
    stn_quad out = rest_direction(gap_between_joints(&upper, &middle));
    out = stn_quad_weigh(out, 1, along, -stn_quad_dot(out, along));
    bool is_leg = goal->kind == STN_GOAL_FOOT || end.m[1][3] < 0.3F * upper.m[1][3];
    if (stn_quad_dot(out, out) < 0.01F)
        out = fabsf(along.v[2]) > 0.9F ? (stn_quad){{0, -1, 0, 0}}
                                       : (stn_quad){{0, 0, is_leg ? 1.0F : -1.0F, 0}};
    goal->rest[0] = rest_direction(stn_matrix_solve(&upper, out));
    goal->rest[1] = (stn_quad){{end.m[1][3], sqrtf(stn_quad_dot(chord, chord)), 0, 0}};
}

static void fit_look_goal(const stance_rig *rig, stn_goal *goal) {
    stance_matrix head = joint_rest_matrix(rig, goal->joint);
    goal->rest[0] = rest_direction(stn_matrix_solve(&head, (stn_quad){{0, 0, 1, 0}}));
    goal->rest[1] = rest_direction(stn_matrix_solve(&head, (stn_quad){{0, 1, 0, 0}}));
}

/* Places in a branch come after those of their ancestors. */
static int common_ancestor(const stn_branch *branch, int a, int b) {
    while (a != b && a >= 0 && b >= 0) {
        int *lower = a > b ? &a : &b;
        *lower = branch->parents[*lower];
    }
    return a == b ? a : -1;
}

stance_result stn_goals_fit(const stance_rig *rig, stn_anim_extras *extras) {
    stn_branch branch;
    branch.count = 0;
    int pelvis = -1;
    for (stn_goal *goal = extras->goals; goal < extras->goals + extras->goal_count; goal++) {
        STN_TRY(check_limb_end(rig, (stn_goal_kind)goal->kind, goal->joint));
        int place = stn_branch_add(rig, &branch, goal->joint);
        if (place < 0)
            return stn_refuse(STANCE_TOO_LARGE,
                              "the joints that look, reach or are planted, with all above them, "
                              "must be at most %d",
                              STN_PART_JOINTS);
        goal->depth = 0;
        for (int above = place; above >= 0; above = branch.parents[above])
            goal->depth++;
        (goal->kind == STN_GOAL_LOOK ? fit_look_goal : fit_limb_goal)(rig, goal);
        if (goal->kind != STN_GOAL_FOOT)
            continue;
        if (goal - extras->goals >= STANCE_MAX_FEET)
            return stn_refuse(STANCE_TOO_LARGE, "at most %d feet can be planted", STANCE_MAX_FEET);
        int hip = place;
        for (int step = 0; step <= goal->to_upper; step++)
            hip = branch.parents[hip];
        pelvis = pelvis < 0 ? hip : common_ancestor(&branch, pelvis, hip);
        if (pelvis < 0)
            return stn_refuse(STANCE_UNSUPPORTED, "planted feet must hang from one pelvis");
    }
    extras->pelvis = pelvis < 0 ? 0 : branch.joints[pelvis];
    return stn_ok();
}
