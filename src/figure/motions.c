#include "figure/motions.h"

#include "base/compiler.h"

/* clang-format off */
static const figure_gait figure_walk = {
    .speed = STANCE_FIGURE_WALK_SPEED, .planted = 0.6, .reach = 0.33,
    .lift = 0.035, .kick = 0.03, .strike = -18, .push = 52, .trail = 8,
    .crouch = 0.027, .bounce = 0.021, .lowest_at = 0.02, .sway = 0.02,
    .lean = 3, .twist = 7, .arm_swing = 22, .arm_back = 3, .elbow = 20, .elbow_swing = 12};

static const figure_gait figure_run = {
    .speed = STANCE_FIGURE_RUN_SPEED, .planted = 0.3, .reach = 0.27,
    .lift = 0.2, .kick = 0.26, .strike = -6, .push = 55, .trail = 50,
    .crouch = 0.058, .bounce = 0.032, .lowest_at = 0.13, .sway = 0.008,
    .lean = 12, .twist = 10, .arm_swing = 42, .arm_back = 6, .elbow = 88, .elbow_swing = 16};

/* Actions start and end as the idle stands, and keep its footing where they can. */
#define FIGURE_RESTING_ARMS {{0, 4, 15, 12}, {0, 4, 15, 12}}
#define FIGURE_RESTING_FEET {{{0.025, 0, 0}, 0, 8}, {{-0.025, 0, 0}, 0, -8}}
#define FIGURE_RESTING {.move = {0, -0.003, 0}, .arms = FIGURE_RESTING_ARMS, .feet = FIGURE_RESTING_FEET}

/* A step in with the left foot, and a right cross. */
static const figure_key figure_punch[] = {
    {0, FIGURE_RESTING},
    {0.13, {.move = {-0.02, -0.04, 0.02}, .hips = {2, -16, 0}, .back = {4, -20, 0}, .head = {2, 32, 0},
            .arms = {{55, 10, 25, 95}, {-15, 22, 10, 128}},
            .feet = {{{0.04, 0.06, 0.17}, -5, 0}, {{-0.025, 0, 0}, 0, -8}}}},
    {0.25, {.move = {0, -0.075, 0.19}, .hips = {6, 18, 0}, .back = {8, 24, 0}, .head = {-8, -38, 0},
            .arms = {{20, 12, 15, 130}, {104, 27, 70, 3}},
            .feet = {{{0.05, 0, 0.36}, 0, 0}, {{-0.025, 0, 0}, 32, -8}}}},
    {0.34, {.move = {0, -0.085, 0.2}, .hips = {6, 20, 0}, .back = {9, 25, 0}, .head = {-8, -40, 0},
            .arms = {{18, 12, 15, 130}, {101, 28, 70, 9}},
            .feet = {{{0.05, 0, 0.36}, 0, 0}, {{-0.025, 0, 0}, 36, -8}}}},
    {0.52, {.move = {0, -0.06, 0.13}, .hips = {3, -5, 0}, .back = {6, -4, 0}, .head = {-2, 8, 0},
            .arms = {{38, 6, 22, 112}, {28, 8, 22, 122}},
            .feet = {{{0.05, 0, 0.36}, 0, 0}, {{-0.025, 0, 0}, 8, -8}}}},
    {0.74, {.move = {-0.03, -0.02, 0.04}, .hips = {1, -3, 0}, .back = {3, 0, 0}, .head = {0, 3, 0},
            .arms = {{18, 6, 20, 75}, {12, 6, 20, 80}},
            .feet = {{{0.04, 0.05, 0.17}, 8, 4}, {{-0.025, 0, 0}, 0, -8}}}},
    {0.9, {.move = {-0.01, -0.012, 0}, .arms = {{2, 4, 15, 22}, {1, 4, 15, 24}}, .feet = FIGURE_RESTING_FEET}},
    {1, FIGURE_RESTING}};

static const figure_key figure_hit[] = {
    {0, FIGURE_RESTING},
    {0.08, {.move = {0, -0.025, -0.05}, .hips = {-6, -4, 0}, .back = {-18, -10, 3}, .head = {-26, -18, 6},
            .arms = {{22, 18, 10, 45}, {15, 26, 5, 40}}, .feet = FIGURE_RESTING_FEET}},
    {0.22, {.move = {0, -0.08, -0.11}, .hips = {4, -6, 0}, .back = {-4, -14, 4}, .head = {-4, -12, 4},
            .arms = {{38, 14, 30, 85}, {25, 24, 20, 70}}, .feet = FIGURE_RESTING_FEET}},
    {0.36, {.move = {0, -0.045, -0.06}, .hips = {6, -2, 0}, .back = {9, -4, 0}, .head = {6, 0, 0},
            .arms = {{20, 8, 25, 55}, {14, 10, 20, 45}}, .feet = FIGURE_RESTING_FEET}},
    {0.5, FIGURE_RESTING}};

/* Reels, buckles, sits down hard, and ends on its back. */
static const figure_key figure_death[] = {
    {0, FIGURE_RESTING},
    {0.15, {.move = {0, -0.025, -0.04}, .hips = {-8, 0, 0}, .back = {-22, 6, 0}, .head = {-28, 10, 0},
            .arms = {{28, 25, 0, 45}, {20, 32, 0, 35}}, .feet = FIGURE_RESTING_FEET}},
    {0.48, {.move = {0, -0.26, -0.2}, .hips = {-8, 4, 0}, .back = {8, 8, 0}, .head = {12, 6, 0},
            .arms = {{45, 18, 10, 40}, {35, 25, 10, 50}}, .feet = FIGURE_RESTING_FEET}},
    {0.74, {.move = {0, -0.83, -0.5}, .hips = {-48, 0, 0}, .back = {22, 4, 0}, .head = {22, 0, 0},
            .arms = {{55, 28, 0, 35}, {45, 35, 0, 40}},
            .feet = {{{0.04, 0, 0.06}, -20, 10}, {{-0.04, 0, 0.02}, -10, -10}}}},
    {0.9, {.move = {0, -0.865, -0.56}, .hips = {-88, 0, 0}, .back = {0, 0, 0}, .head = {8, 5, 0},
           .arms = {{30, 50, -10, 35}, {22, 45, -10, 30}},
           .feet = {{{0.08, 0.12, 0.24}, -55, 14}, {{-0.07, 0.05, 0.14}, -35, -12}}}},
    {1.04, {.move = {0, -0.86, -0.57}, .hips = {-87, 0, 0}, .back = {5, 0, 0}, .head = {10, 18, 0},
            .arms = {{-4, 62, -55, 30}, {-6, 42, 30, 18}},
            .feet = {{{0.1, 0, 0.33}, -70, 16}, {{-0.08, 0, 0.17}, -40, -12}}}},
    {1.4, FIGURE_LYING}};

#define FIGURE_FALLING(flail) {.hips = {2, 0, 0}, .back = {4, (flail) / 2.0, 0}, .head = {10, 0, 0}, \
    .arms = {{20 + (flail), 68, -35, 40}, {20 - (flail), 68, -35, 40}}, \
    .feet = {{{0.04, 0.12, 0.08 - (flail) / 150.0}, 22, 8}, {{-0.04, 0.14, -0.08 + (flail) / 150.0}, 38, -8}}}

/* The game lifts the character; these only shape it in the air. */
static const figure_key figure_jump[] = {
    {0, {.move = {0, -0.14, -0.04}, .hips = {14, 0, 0}, .back = {10, 0, 0}, .head = {-16, 0, 0},
         .arms = {{-35, 10, 0, 30}, {-35, 10, 0, 30}}, .feet = FIGURE_RESTING_FEET}},
    {0.12, {.move = {0, 0.04, 0.02}, .back = {-5, 0, 0}, .head = {-8, 0, 0},
            .arms = {{5, 15, 0, 55}, {70, 12, 0, 60}},
            .feet = {{{0.02, 0.1, 0.08}, 35, 8}, {{-0.02, 0, -0.05}, 42, -8}}}},
    {0.4, {.hips = {2, -6, 0}, .back = {4, 14, 0}, .head = {-6, -8, 0},
           .arms = {{-35, 22, 0, 65}, {105, 14, 0, 65}},
           .feet = {{{0.02, 0.36, 0.2}, 22, 8}, {{-0.02, 0.14, -0.3}, 65, -8}}}}};

static const figure_key figure_fall[] = {
    {0, FIGURE_FALLING(14)}, {0.4, FIGURE_FALLING(-14)}, {0.8, FIGURE_FALLING(14)}};

#define FIGURE_GAIT(clip, steps, seconds) .name = #clip, .travelling_name = #clip "_RM", \
    .gait = &(steps), .length = (seconds), \
    .markers = {{"footstep", .time = (seconds) * 0.25}, {"footstep", .time = (seconds) * 0.75}}

static const figure_motion figure_motions[] = {
    {.name = "Idle", .length = 3},
    {FIGURE_GAIT(Walk, figure_walk, 1), .direction = {0, 0, 1}},
    {FIGURE_GAIT(Run, figure_run, 2.0 / 3), .direction = {0, 0, 1}},
    {FIGURE_GAIT(WalkBack, figure_walk, 1), .direction = {0, 0, -1}},
    {FIGURE_GAIT(StrafeLeft, figure_walk, 1), .direction = {1, 0, 0}},
    {FIGURE_GAIT(StrafeRight, figure_walk, 1), .direction = {-1, 0, 0}},
    {.name = "Jump", .length = 0.4, FIGURE_KEYS(figure_jump)},
    {.name = "Fall", .length = 0.8, FIGURE_KEYS(figure_fall)},
    {.name = "Punch", .length = 1, FIGURE_KEYS(figure_punch),
     .markers = {{"hit", .time = 0.25}, {"recover", .time = 0.5}}},
    {.name = "Hit", .length = 0.5, FIGURE_KEYS(figure_hit)},
    {.name = "Death", .length = 1.4, FIGURE_KEYS(figure_death), .markers = {{"down", .time = 0.9}}}};
/* clang-format on */

const figure_motion *stn_figure_motion(int index) {
    return (size_t)index < STN_COUNT(figure_motions) ? &figure_motions[index] : NULL;
}

figure_posture stn_figure_resting(void) {
    return (figure_posture)FIGURE_RESTING;
}
