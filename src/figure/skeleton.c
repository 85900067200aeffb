#include "figure/skeleton.h"

#include "base/maths.h"

#include <math.h>

typedef struct {
    figure_point axis;
    double w;
} figure_turn;

static const struct {
    const char *names[2];
    int parent;
    figure_point place;
} figure_joints[] = {
    {{"Root"}, -1, {0, 0, 0}},
    {{"Hips"}, FIGURE_ROOT, {0, 0.98, 0}},
    {{"Spine"}, FIGURE_HIPS, {0, 1.08, 0}},
    {{"Chest"}, FIGURE_SPINE, {0, 1.25, 0}},
    {{"Neck"}, FIGURE_CHEST, {0, 1.49, 0}},
    {{"Head"}, FIGURE_NECK, {0, 1.57, 0}},
    {{"LeftUpperArm", "RightUpperArm"}, FIGURE_CHEST, {0.215, 1.42, 0}},
    {{"LeftForearm", "RightForearm"}, FIGURE_UPPER_ARM, {0.235, 1.14, 0}},
    {{"LeftHand", "RightHand"}, FIGURE_FOREARM, {0.24, 0.89, 0}},
    {{"LeftThigh", "RightThigh"}, FIGURE_HIPS, {0.095, 0.93, 0}},
    {{"LeftShin", "RightShin"}, FIGURE_THIGH, {0.095, 0.51, 0}},
    {{"LeftFoot", "RightFoot"}, FIGURE_SHIN, {0.095, 0.09, 0}},
    {{"LeftToes", "RightToes"}, FIGURE_FOOT, {0.095, 0, 0.12}},
};

static const double figure_heel_depth = -0.07;

static int left_twin(int joint) {
    return joint > FIGURE_TOES ? joint - FIGURE_SIDE : joint;
}

figure_point stn_figure_joint_place(int joint) {
    figure_point place = figure_joints[left_twin(joint)].place;
    return (figure_point){joint > FIGURE_TOES ? -place.x : place.x, place.y, place.z};
}

int stn_figure_joint_parent(int joint) {
    int parent = figure_joints[left_twin(joint)].parent;
    return joint > FIGURE_TOES && parent >= FIGURE_UPPER_ARM ? parent + FIGURE_SIDE : parent;
}

const char *stn_figure_joint_name(int joint) {
    return figure_joints[left_twin(joint)].names[joint > FIGURE_TOES];
}

/* a + b * factor */
static figure_point figure_add(figure_point a, figure_point b, double factor) {
    return (figure_point){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

static double figure_dot(figure_point a, figure_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static figure_point figure_cross(figure_point a, figure_point b) {
    return (figure_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static figure_turn figure_chain(figure_turn outer, figure_turn inner) {
    figure_point axis = figure_add(figure_cross(outer.axis, inner.axis), outer.axis, inner.w);
    return (figure_turn){figure_add(axis, inner.axis, outer.w),
                         outer.w * inner.w - figure_dot(outer.axis, inner.axis)};
}

static figure_turn figure_undo(figure_turn turn) {
    return (figure_turn){{-turn.axis.x, -turn.axis.y, -turn.axis.z}, turn.w};
}

static figure_point figure_rotate(figure_turn turn, figure_point point) {
    return figure_chain(figure_chain(turn, (figure_turn){point, 0}), figure_undo(turn)).axis;
}

static figure_turn figure_about(double x, double y, double z, double degrees) {
    double sine = stn_sin(degrees * STN_PI / 360);
    return (figure_turn){{x * sine, y * sine, z * sine}, stn_cos(degrees * STN_PI / 360)};
}

static figure_turn figure_orient(figure_angles angles, double share) {
    return figure_chain(figure_about(0, 1, 0, angles.yaw * share),
                        figure_chain(figure_about(1, 0, 0, angles.pitch * share),
                                     figure_about(0, 0, 1, angles.roll * share)));
}

static figure_turn figure_swing(figure_point from_unit, figure_point to, double to_length) {
    figure_turn turn = {figure_cross(from_unit, to), to_length + figure_dot(from_unit, to)};
    double length = sqrt(figure_dot(turn.axis, turn.axis) + turn.w * turn.w);
    return (figure_turn){figure_add((figure_point){0}, turn.axis, 1 / length), turn.w / length};
}

/* The foot rolls about its heel or its ball, which therefore stays where it is. */
static figure_point figure_ankle(const figure_foot *foot, int offset, figure_turn orientation) {
    figure_point ankle = stn_figure_joint_place(FIGURE_FOOT + offset);
    figure_point pivot = {0, 0,
                          foot->pitch > 0 ? figure_joints[FIGURE_TOES].place.z : figure_heel_depth};
    figure_point place = figure_add((figure_point){ankle.x, 0, 0}, foot->move, 1);
    place = figure_add(place, figure_rotate(figure_about(0, 1, 0, foot->yaw), pivot), 1);
    return figure_add(place, figure_rotate(orientation, (figure_point){0, ankle.y, -pivot.z}), 1);
}

static void solve_figure_leg(const figure_posture *posture, int side, figure_turn *turns) {
    int offset = side * FIGURE_SIDE;
    const figure_foot *foot = &posture->feet[side];
    figure_turn pelvis = turns[FIGURE_HIPS];
    figure_turn sole = figure_orient((figure_angles){foot->pitch, foot->yaw, 0}, 1);
    figure_point centre = stn_figure_joint_place(FIGURE_HIPS);
    figure_point socket = figure_add(stn_figure_joint_place(FIGURE_THIGH + offset), centre, -1);
    socket = figure_add(figure_add(centre, posture->move, 1), figure_rotate(pelvis, socket), 1);
    figure_point reach = figure_add(figure_ankle(foot, offset, sole), socket, -1);
    double distance = sqrt(figure_dot(reach, reach));
    double straight = figure_joints[FIGURE_THIGH].place.y - figure_joints[FIGURE_FOOT].place.y;

    /* The knee points as the foot does. Thigh and shin are equally long, and share the bend. */
    figure_turn leg = figure_about(0, 1, 0, foot->yaw);
    leg = figure_chain(figure_swing((figure_point){0, -1, 0}, reach, distance), leg);
    double bend = distance < straight ? stn_acos(distance / straight) * 180 / STN_PI : 0;
    turns[FIGURE_THIGH + offset] =
        figure_chain(figure_undo(pelvis), figure_chain(leg, figure_about(1, 0, 0, -bend)));
    turns[FIGURE_SHIN + offset] = figure_about(1, 0, 0, 2 * bend);
    turns[FIGURE_FOOT + offset] =
        figure_chain(figure_undo(figure_chain(leg, figure_about(1, 0, 0, bend))), sole);
    double grounded = foot->pitch > 0 && foot->move.y < 0.1 ? 1 - foot->move.y / 0.1 : 0;
    turns[FIGURE_TOES + offset] = figure_about(1, 0, 0, -foot->pitch * grounded);
}

static void solve_figure_arm(const figure_arm *arm, int side, figure_turn *turns) {
    int offset = side * FIGURE_SIDE;
    double outward = side ? -1 : 1;
    turns[FIGURE_UPPER_ARM + offset] = figure_chain(
        figure_about(1, 0, 0, -arm->swing), figure_chain(figure_about(0, 0, outward, arm->out),
                                                         figure_about(0, -outward, 0, arm->twist)));
    turns[FIGURE_FOREARM + offset] = figure_about(1, 0, 0, -arm->elbow);
    turns[FIGURE_HAND + offset] = (figure_turn){.w = 1};
}

static figure_turn figure_mix(figure_turn from, figure_turn to, double amount) {
    double side = figure_dot(from.axis, to.axis) + from.w * to.w < 0 ? -amount : amount;
    figure_point axis = figure_add(figure_add(from.axis, from.axis, -amount), to.axis, side);
    double w = from.w * (1 - amount) + to.w * side;
    double length = sqrt(figure_dot(axis, axis) + w * w);
    return (figure_turn){figure_add((figure_point){0}, axis, 1 / length), w / length};
}

static void tuck_figure_leg(double tuck, int side, figure_turn *turns) {
    static const double degrees[] = {-118, 132, 25, 0}; /* from the thigh to the toes */
    for (int joint = FIGURE_THIGH; joint <= FIGURE_TOES; joint++) {
        figure_turn *turn = &turns[joint + side * FIGURE_SIDE];
        *turn = figure_mix(*turn, figure_about(1, 0, 0, degrees[joint - FIGURE_THIGH]), tuck);
    }
}

static void aim_figure_blade(const figure_blade *blade, figure_turn *turns) {
    const figure_point ahead = {0, 0, 1};
    int hand = FIGURE_HAND + FIGURE_SIDE;
    figure_point aim =
        figure_rotate(figure_orient((figure_angles){-blade->pitch, blade->yaw, 0}, 1), ahead);
    figure_turn forearm = {.w = 1};
    for (int joint = hand - 1; joint > FIGURE_ROOT; joint = stn_figure_joint_parent(joint))
        forearm = figure_chain(turns[joint], forearm);
    turns[hand] =
        figure_mix(turns[hand], figure_swing(ahead, figure_rotate(figure_undo(forearm), aim), 1),
                   blade->weight);
}

void stn_figure_solve(const figure_posture *posture, stance_quat rotations[FIGURE_JOINTS]) {
    figure_turn turns[FIGURE_JOINTS] = {{.w = 1}, figure_orient(posture->hips, 1)};
    turns[FIGURE_SPINE] = turns[FIGURE_CHEST] = figure_orient(posture->back, 0.5);
    turns[FIGURE_NECK] = turns[FIGURE_HEAD] = figure_orient(posture->head, 0.5);
    for (int side = 0; side < 2; side++) {
        solve_figure_arm(&posture->arms[side], side, turns);
        solve_figure_leg(posture, side, turns);
        if (posture->tuck > 0)
            tuck_figure_leg(posture->tuck, side, turns);
    }
    if (posture->blade.weight > 0)
        aim_figure_blade(&posture->blade, turns);
    for (int i = 0; i < FIGURE_JOINTS; i++)
        rotations[i] = (stance_quat){(float)turns[i].axis.x, (float)turns[i].axis.y,
                                     (float)turns[i].axis.z, (float)turns[i].w};
}
