/* What the figure does, as data. */
#ifndef STN_FIGURE_MOTIONS_H
#define STN_FIGURE_MOTIONS_H

#include "figure/skeleton.h"

#include <stance/strike.h>

typedef struct {
    double time;
    figure_posture posture;
} figure_key;

/* One step with each foot. The left foot lands at phase 0, and lifts at `planted`. */
typedef struct {
    double speed, planted;
    double reach;               /* how far ahead a foot lands */
    double lift, kick;          /* a swinging foot's height, and more of it early on */
    double strike, push, trail; /* its pitch on landing and leaving, and more in the air */
    double crouch, bounce, lowest_at, sway; /* the hips */
    double lean, twist;
    double arm_swing, arm_back, elbow, elbow_swing;
} figure_gait;

/* A motion is a gait, or keys, or with neither the idle. */
typedef struct {
    const char *name;
    const char *travelling_name; /* of a second clip, which moves the root */
    double length;
    const figure_gait *gait;
    figure_point direction;
    const figure_key *keys;
    int key_count;
    stance_marker_desc markers[2];
    stance_window window;
} figure_motion;

/* clang-format off */
#define FIGURE_KEYS(list) .keys = (list), .key_count = (int)STN_COUNT(list)
#define FIGURE_LYING {.move = {0, -0.87, -0.57}, .hips = {-90, 0, 0}, .back = {2, 0, 0}, .head = {-4, 42, 0}, \
    .arms = {{-11, 66, -80, 38}, {-11, 40, 80, 16}}, \
    .feet = {{{0.11, 0, 0.365}, -78, 16}, {{-0.09, 0, 0.3}, -60, -12}}}
/* clang-format on */

/* NULL past the last. */
const figure_motion *stn_figure_motion(int index);
figure_posture stn_figure_resting(void);

#endif
