/* What the figure does, as data. */
#ifndef STN_FIGURE_MOTIONS_H
#define STN_FIGURE_MOTIONS_H

#include "figure/skeleton.h"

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
    const char *travelling_name; /* of a gait's second clip, which moves the root */
    double length;
    const figure_gait *gait;
    figure_point direction;
    const figure_key *keys;
    int key_count;
    stance_marker_desc markers[2];
} figure_motion;

/* NULL past the last. */
const figure_motion *stn_figure_motion(int index);
figure_posture stn_figure_resting(void);

#endif
