/* The figure's joints, the controls of a posture, and the rotations that those come to. */
#ifndef STN_FIGURE_SKELETON_H
#define STN_FIGURE_SKELETON_H

#include <stance/figure.h>

/* The right side's joints follow the left's, FIGURE_SIDE later. */
enum {
    FIGURE_ROOT,
    FIGURE_HIPS,
    FIGURE_SPINE,
    FIGURE_CHEST,
    FIGURE_NECK,
    FIGURE_HEAD,
    FIGURE_UPPER_ARM,
    FIGURE_FOREARM,
    FIGURE_HAND,
    FIGURE_THIGH,
    FIGURE_SHIN,
    FIGURE_FOOT,
    FIGURE_TOES,
    FIGURE_SIDE = FIGURE_TOES + 1 - FIGURE_UPPER_ARM,
    FIGURE_JOINTS = FIGURE_UPPER_ARM + 2 * FIGURE_SIDE
};

typedef struct {
    double x, y, z;
} figure_point;

/* Degrees: bowing forward, turning to the figure's left, and leaning to its right. */
typedef struct {
    double pitch, yaw, roll;
} figure_angles;

/* Degrees: swinging forward, lifting outward, turning the forearm inward, and bending the elbow. */
typedef struct {
    double swing, out, twist, elbow;
} figure_arm;

typedef struct {
    figure_point move; /* of the sole, from where it stands */
    double pitch;      /* above 0 it rolls onto the ball, and below 0 onto the heel */
    double yaw;
} figure_foot;

/* Where the right wrist points a blade: degrees up, and to the left. */
typedef struct {
    double weight, pitch, yaw;
} figure_blade;

/* All zero is standing straight. Of each pair the left comes first. The legs follow the feet. */
typedef struct {
    figure_point move; /* of the hips */
    figure_angles hips, back, head;
    figure_arm arms[2];
    figure_foot feet[2];
    figure_blade blade;
    double tuck;   /* from 0 to 1: the legs leave the floor and fold against the body */
    double travel; /* how much of the way forward belongs to the root */
} figure_posture;

/* Where the joint is at rest, in the character's space. No joint is rotated at rest. */
figure_point stn_figure_joint_place(int joint);
int stn_figure_joint_parent(int joint);
const char *stn_figure_joint_name(int joint);
void stn_figure_solve(const figure_posture *posture, stance_quat rotations[FIGURE_JOINTS]);

#endif
