#include "figure/posture.h"

#include "base/maths.h"

#include <math.h>
#include <string.h>

enum { FIGURE_CONTROLS = sizeof(figure_posture) / sizeof(double) };

static double figure_wave(double turns) {
    return stn_cos(2 * STN_PI * turns);
}

static double figure_ease(double from, double to, double at) {
    double part = (at - from) / (to - from);
    if (part <= 0)
        return 0;
    return part >= 1 ? 1 : part * part * (3 - 2 * part);
}

/* A cubic from `from` to `to` as `part` goes from 0 to 1, with the given slopes. */
static double figure_curve(double from, double from_slope, double to, double to_slope,
                           double part) {
    double rest = 1 - part;
    return from + (to - from) * figure_ease(0, 1, part) +
           part * rest * (from_slope * rest - to_slope * part);
}

static double key_control(const figure_key *key, size_t control) {
    double value;
    memcpy(&value, (const char *)&key->posture + control * sizeof value, sizeof value);
    return value;
}

/* The harmonic mean never overshoots, so a foot that is planted in two keys stays put between. */
static double key_slope(const figure_motion *motion, int index, size_t control) {
    if (index == 0 || index == motion->key_count - 1)
        return 0;
    const figure_key *key = &motion->keys[index];
    double before =
        (key_control(key, control) - key_control(key - 1, control)) / (key->time - key[-1].time);
    double after =
        (key_control(key + 1, control) - key_control(key, control)) / (key[1].time - key->time);
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

static figure_posture keyed_posture(const figure_motion *motion, double time) {
    int index = 0;
    while (index + 2 < motion->key_count && motion->keys[index + 1].time <= time)
        index++;
    const figure_key *key = &motion->keys[index];
    double span = key[1].time - key->time;
    double controls[FIGURE_CONTROLS];
    for (size_t i = 0; i < FIGURE_CONTROLS; i++)
        controls[i] = figure_curve(key_control(key, i), key_slope(motion, index, i) * span,
                                   key_control(key + 1, i), key_slope(motion, index + 1, i) * span,
                                   (time - key->time) / span);
    figure_posture posture;
    memcpy(&posture, controls, sizeof posture);
    return posture;
}

static figure_posture idle_posture(double phase) {
    double breath = (1 - figure_wave(phase)) / 2;
    double shift = figure_wave(phase - 0.25);
    figure_posture posture = stn_figure_resting();
    posture.move.x = 0.01 * shift;
    posture.move.y -= 0.002 * breath;
    posture.hips.roll = 0.6 * shift;
    posture.back = (figure_angles){-2.5 * breath, 2 * shift, -2 * shift};
    posture.head = (figure_angles){3 * breath, 4 * shift, 0.8 * shift};
    for (int side = 0; side < 2; side++) {
        posture.arms[side].swing -= 3 * breath;
        posture.arms[side].out += 2 * breath;
        posture.arms[side].elbow += 6 * breath;
    }
    return posture;
}

/* A planted foot moves back at exactly the gait's speed. */
static figure_foot stepping_foot(const figure_gait *gait, double stride, double phase) {
    phase -= floor(phase);
    if (phase < gait->planted) {
        double part = phase / gait->planted;
        double rising = part > 0.5 ? 2 * part - 1 : 0;
        return (figure_foot){{0, 0, gait->reach - stride * phase},
                             .pitch = gait->strike * (1 - figure_ease(0, 0.22, part)) +
                                      gait->push * rising * rising};
    }
    double part = (phase - gait->planted) / (1 - gait->planted);
    double arc = 4 * part * (1 - part);
    double early = 6.75 * part * (1 - part) * (1 - part);
    double slope = -0.4 * stride * (1 - gait->planted);
    double along =
        figure_curve(gait->reach - stride * gait->planted, slope, gait->reach, slope, part);
    double pitch = gait->push + (gait->strike - gait->push) * figure_ease(0.1, 0.95, part);
    return (figure_foot){{0, gait->lift * arc + gait->kick * early * (1 - part), along},
                         .pitch = pitch + gait->trail * early};
}

static figure_posture forward_posture(const figure_gait *gait, double stride, double phase) {
    double left_ahead = figure_wave(phase + (0.6 - gait->planted) / 3);
    double on_left = figure_wave(phase - gait->planted / 2);
    double sinking = figure_wave(2 * (phase - gait->lowest_at));
    figure_posture posture = {
        .move = {gait->sway * on_left, -gait->crouch - gait->bounce * sinking, 0},
        .hips = {gait->lean / 2, -gait->twist * left_ahead, 2.5 * on_left},
        .back = {gait->lean / 2 + sinking, 2.2 * gait->twist * left_ahead, -3.5 * on_left},
        .head = {-gait->lean * 0.7, -1.1 * gait->twist * left_ahead, on_left}};
    for (int side = 0; side < 2; side++) {
        double forward = side ? left_ahead : -left_ahead;
        posture.arms[side] = (figure_arm){gait->arm_swing * forward - gait->arm_back, 6, 14,
                                          gait->elbow + gait->elbow_swing * forward};
        posture.feet[side] = stepping_foot(gait, stride, phase + side * 0.5);
        posture.feet[side].move.x = side ? 0.02 : -0.02;
    }
    return posture;
}

/* The legs walk sideways, and the back turns the shoulders to the front again. */
static void turn_to_strafe(figure_posture *posture, double leftward) {
    posture->move = (figure_point){0, posture->move.y - 0.012, -leftward * posture->move.x};
    posture->hips.yaw += 58 * leftward;
    posture->back.yaw = posture->back.yaw * 0.6 - 42 * leftward;
    posture->head.yaw = posture->head.yaw * 0.3 - 16 * leftward;
    for (int side = 0; side < 2; side++) {
        figure_foot *foot = &posture->feet[side];
        double home = stn_figure_joint_place(FIGURE_FOOT + side * FIGURE_SIDE).x;
        foot->move =
            (figure_point){leftward * foot->move.z - home / 2, foot->move.y, -leftward * home};
        foot->yaw = 68 * leftward;
        posture->arms[side].swing *= 0.4;
        posture->arms[side].out += 5;
    }
}

figure_posture stn_figure_posture(const figure_motion *motion, double time) {
    const figure_gait *gait = motion->gait;
    if (!gait)
        return motion->keys ? keyed_posture(motion, time) : idle_posture(time / motion->length);
    /* Every gait starts with its legs passing, and lands the left foot a quarter of the way in, so
     * that they blend in phase. Walking backwards is walking in reverse. */
    double phase = time / motion->length - 0.25;
    if (motion->direction.z < 0)
        phase = gait->planted - phase;
    figure_posture posture = forward_posture(gait, gait->speed * motion->length, phase);
    if (motion->direction.x != 0)
        turn_to_strafe(&posture, motion->direction.x);
    return posture;
}
