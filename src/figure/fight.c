#include "figure/fight.h"

#include "base/compiler.h"

/* clang-format off */
#define FIGHT_LEFT_FOOT(z) {{0.04, 0, (z) + 0.2}, 0, 0}
#define FIGHT_RIGHT_FOOT(z, heel) {{-0.07, 0, (z) - 0.18}, (heel), -25}
#define FIGHT_STANCE(heel) {FIGHT_LEFT_FOOT(0), FIGHT_RIGHT_FOOT(0, heel)}
#define FIGHT_STEPPED(heel) {FIGHT_LEFT_FOOT(0.22), FIGHT_RIGHT_FOOT(0, heel)}
#define FIGHT_STEPPING(heel) {{{0.04, 0.06, 0.31}, 0, 0}, FIGHT_RIGHT_FOOT(0, heel)}
#define FIGHT_GUARD_AT(z, breath) {.travel = (z), .move = {0, -0.07 - (breath) * 0.015, (z)}, \
    .hips = {5, -15, 0}, .back = {5 + 2 * (breath), 5, 0}, .head = {-8, 10, 0}, \
    .arms = {{22, 16, 25, 75 + 5 * (breath)}, {16, 16, 0, 62 + 5 * (breath)}}, .blade = {1, 35, 5}, \
    .feet = {FIGHT_LEFT_FOOT(z), FIGHT_RIGHT_FOOT(z, 0)}}
#define FIGHT_GUARD FIGHT_GUARD_AT(0, 0)

static const figure_key fight_guard[] = {{0, FIGHT_GUARD}, {0.75, FIGHT_GUARD_AT(0, 1)}, {1.5, FIGHT_GUARD}};

/* Each cut starts about where the one before it can be left. */
#define FIGHT_CUT_TO_THE_LEFT {.move = {0.02, -0.12, 0.14}, .hips = {8, 18, 0}, .back = {10, 38, 0}, .head = {-12, -42, 0}, \
    .arms = {{-30, 28, 10, 55}, {78, -32, 30, 40}}, .blade = {1, 8, 125}, .feet = FIGHT_STEPPED(28)}
#define FIGHT_CUT_TO_THE_RIGHT {.move = {-0.02, -0.11, 0.1}, .hips = {6, -28, 0}, .back = {4, -30, 0}, .head = {-8, 45, 0}, \
    .arms = {{48, 10, 35, 95}, {105, 58, -10, 22}}, .blade = {1, 28, -135}, .feet = FIGHT_STEPPED(8)}

static const figure_key fight_slash_1[] = {
    {0, FIGHT_GUARD},
    {0.14, {.move = {-0.03, -0.08, -0.02}, .hips = {2, -32, 0}, .back = {0, -32, 0}, .head = {0, 56, 0},
            .arms = {{62, 14, 30, 70}, {80, 62, -25, 70}}, .blade = {1, 32, -150}, .feet = FIGHT_STEPPING(0)}},
    {0.25, {.move = {0, -0.12, 0.12}, .hips = {8, 2, 0}, .back = {8, 10, 0}, .head = {-12, -10, 0},
            .arms = {{5, 28, 15, 80}, {88, 6, 0, 10}}, .blade = {1, 4, -8}, .feet = FIGHT_STEPPED(18)}},
    {0.36, FIGHT_CUT_TO_THE_LEFT},
    {0.44, FIGHT_CUT_TO_THE_LEFT},
    {0.6, {.move = {0, -0.08, 0.05}, .hips = {6, -4, 0}, .back = {7, 16, 0}, .head = {-9, -8, 0},
           .arms = {{5, 20, 20, 70}, {38, 2, 10, 58}}, .blade = {1, 28, 45}, .feet = FIGHT_STEPPING(5)}},
    {0.75, FIGHT_GUARD}};

static const figure_key fight_slash_2[] = {
    {0, FIGHT_CUT_TO_THE_LEFT},
    {0.12, {.move = {0.02, -0.16, 0.11}, .hips = {10, 22, 0}, .back = {14, 44, 0}, .head = {-14, -52, 0},
            .arms = {{-35, 30, 10, 50}, {62, -38, 45, 62}}, .blade = {1, -8, 150}, .feet = FIGHT_STEPPED(28)}},
    {0.23, {.move = {0, -0.12, 0.15}, .hips = {7, 2, 0}, .back = {7, 6, 0}, .head = {-10, -8, 0},
            .arms = {{5, 26, 20, 75}, {90, 4, 10, 10}}, .blade = {1, 6, 10}, .feet = FIGHT_STEPPED(20)}},
    {0.34, FIGHT_CUT_TO_THE_RIGHT},
    {0.42, FIGHT_CUT_TO_THE_RIGHT},
    {0.6, {.move = {0, -0.08, 0.04}, .hips = {5, -20, 0}, .back = {5, -8, 0}, .head = {-8, 24, 0},
           .arms = {{32, 14, 28, 82}, {42, 34, -5, 55}}, .blade = {1, 36, -45}, .feet = FIGHT_STEPPING(0)}},
    {0.75, FIGHT_GUARD}};

#define FIGHT_CHOPPED(sink) {.move = {0, -0.24 - (sink), 0.22}, .hips = {22, 8, 0}, .back = {26, 12, 0}, .head = {-30, -16, 0}, \
    .arms = {{-35, 32, 10, 40}, {84, -8, 0, 8}}, .blade = {1, -22, 4}, .feet = {FIGHT_LEFT_FOOT(0.34), FIGHT_RIGHT_FOOT(0, 40)}}

static const figure_key fight_slash_3[] = {
    {0, FIGHT_CUT_TO_THE_RIGHT},
    {0.24, {.move = {0, -0.03, 0}, .hips = {-5, -18, 0}, .back = {-16, -12, 0}, .head = {14, 26, 0},
            .arms = {{85, 16, 20, 45}, {160, 14, 0, 62}}, .blade = {1, 175, 0},
            .feet = {{{0.04, 0.18, 0.36}, -8, 0}, FIGHT_RIGHT_FOOT(0, 10)}}},
    {0.35, {.move = {0, -0.1, 0.15}, .hips = {8, -2, 0}, .back = {6, 4, 0}, .head = {-10, -2, 0},
            .arms = {{30, 26, 15, 55}, {138, 2, 0, 18}}, .blade = {1, 72, 0},
            .feet = {{{0.04, 0.05, 0.52}, -12, 0}, FIGHT_RIGHT_FOOT(0, 28)}}},
    {0.43, FIGHT_CHOPPED(0)},
    {0.62, FIGHT_CHOPPED(0.025)},
    {0.84, {.move = {0, -0.09, 0.06}, .hips = {9, -8, 0}, .back = {10, 6, 0}, .head = {-14, 2, 0},
            .arms = {{8, 20, 20, 65}, {34, 10, 0, 45}}, .blade = {1, 15, 5}, .feet = FIGHT_STEPPING(5)}},
    {1, FIGHT_GUARD}};

#define FIGHT_THRUST(z) {.travel = (z), .move = {0, -0.27, (z) + 0.04}, .hips = {16, 28, 0}, .back = {12, 30, 0}, .head = {-20, -50, 0}, \
    .arms = {{-45, 45, 0, 25}, {112, 52, 0, 4}}, .blade = {1, 0, 3}, .feet = {FIGHT_LEFT_FOOT(2), {{-0.07, 0, 1.1}, 42, -25}}}

/* A leap of two metres behind the point. */
static const figure_key fight_lunge[] = {
    {0, FIGHT_GUARD},
    {0.16, {.move = {0, -0.2, -0.06}, .hips = {14, -32, 0}, .back = {8, -20, 0}, .head = {-16, 46, 0},
            .arms = {{72, 22, 20, 45}, {-32, 20, 0, 105}}, .blade = {1, 4, 2}, .feet = FIGHT_STANCE(12)}},
    {0.23, {.travel = 0.3, .move = {0, -0.16, 0.3}, .hips = {24, -24, 0}, .back = {8, -16, 0}, .head = {-24, 36, 0},
            .arms = {{60, 24, 20, 55}, {-22, 20, 0, 112}}, .blade = {1, 2, 2},
            .feet = {{{0.04, 0.2, 0.55}, 15, 0}, FIGHT_RIGHT_FOOT(0, 48)}}},
    {0.32, {.travel = 1.1, .move = {0, -0.04, 1.1}, .hips = {20, 0, 0}, .back = {8, 5, 0}, .head = {-22, -4, 0},
            .arms = {{5, 34, 10, 50}, {55, 22, 0, 72}}, .blade = {1, 0, 2},
            .feet = {{{0.04, 0.22, 1.62}, -10, 0}, {{-0.07, 0.2, 0.5}, 60, -25}}}},
    {0.42, FIGHT_THRUST(1.72)},
    {0.6, FIGHT_THRUST(1.8)},
    {0.76, {.travel = 1.95, .move = {0, -0.11, 1.97}, .hips = {9, 0, 0}, .back = {8, 12, 0}, .head = {-12, -10, 0},
            .arms = {{0, 24, 15, 60}, {48, 22, 0, 50}}, .blade = {1, 20, 4},
            .feet = {FIGHT_LEFT_FOOT(2), {{-0.07, 0.09, 1.55}, 25, -25}}}},
    {0.9, FIGHT_GUARD_AT(2, 0)}};

#define FIGHT_TUCKED(z, pitch, height, behind) {.travel = (z), .move = {0, (height) - 0.98, (z) - (behind)}, .tuck = 1, \
    .hips = {(pitch), 0, 0}, .back = {62, 0, 0}, .head = {48, 0, 0}, .arms = {{62, 22, 20, 95}, {52, 30, -10, 80}}, \
    .blade = {1, 0, -95}, .feet = {{{0.04, 0, (z) + 0.15}, 0, 0}, {{-0.07, 0, (z)}, 0, -25}}}

/* Head over heels for three metres. The hips end a whole turn on. */
static const figure_key fight_roll[] = {
    {0, FIGHT_GUARD},
    {0.09, {.travel = 0.25, .move = {0, -0.24, 0.25}, .hips = {42, 0, 0}, .back = {26, 0, 0}, .head = {0, 0, 0},
            .arms = {{85, 18, 20, 45}, {70, 30, 0, 45}}, .blade = {1, 15, -60},
            .feet = {{{0.04, 0, 0.2}, 15, 0}, FIGHT_RIGHT_FOOT(0, 45)}}},
    {0.18, {.travel = 0.75, .move = {0, -0.2, 0.62}, .tuck = 0.3, .hips = {92, 0, 0}, .back = {42, 0, 0}, .head = {30, 0, 0},
            .arms = {{115, 22, 20, 55}, {100, 34, 0, 55}}, .blade = {1, 5, -90},
            .feet = {{{0.04, 0.12, 0.25}, 65, 0}, {{-0.07, 0.35, 0}, 80, -10}}}},
    {0.27, FIGHT_TUCKED(1.28, 160, 0.62, -0.05)},
    {0.35, FIGHT_TUCKED(1.75, 230, 0.3, -0.24)},
    {0.44, FIGHT_TUCKED(2.24, 300, 0.17, -0.09)},
    {0.5, {.travel = 2.52, .move = {0, -0.72, 2.52}, .tuck = 0.35, .hips = {335, 0, 0}, .back = {54, 0, 0}, .head = {20, 0, 0},
           .arms = {{62, 22, 20, 75}, {50, 30, -5, 65}}, .blade = {1, 8, -80},
           .feet = {{{0.04, 0.1, 3.08}, -15, 0}, {{-0.07, 0.16, 2.8}, -10, -25}}}},
    {0.55, {.travel = 2.72, .move = {0, -0.56, 2.7}, .hips = {372, 0, 0}, .back = {42, 0, 0}, .head = {-10, 0, 0},
            .arms = {{62, 22, 20, 55}, {45, 30, 0, 50}}, .blade = {1, 15, -60},
            .feet = {FIGHT_LEFT_FOOT(3), FIGHT_RIGHT_FOOT(3, 10)}}},
    {0.66, {.travel = 2.95, .move = {0, -0.3, 2.95}, .hips = {382, -8, 0}, .back = {20, 2, 0}, .head = {-26, 5, 0},
            .arms = {{35, 20, 22, 65}, {26, 22, 0, 58}}, .blade = {1, 25, -20},
            .feet = {FIGHT_LEFT_FOOT(3), FIGHT_RIGHT_FOOT(3, 10)}}},
    {0.8, {.travel = 3, .move = {0, -0.07, 3}, .hips = {365, -15, 0}, .back = {5, 5, 0}, .head = {-8, 10, 0},
           .arms = {{22, 16, 25, 75}, {16, 16, 0, 62}}, .blade = {1, 35, 5},
           .feet = {FIGHT_LEFT_FOOT(3), FIGHT_RIGHT_FOOT(3, 0)}}}};

/* The bow is in the left hand. */
#define FIGHT_AIMING(turn, out, elbow) {.move = {0, -0.05, 0}, .hips = {0, -42, 0}, .back = {0, (turn) + 42, 0}, .head = {0, -(turn) - 4, 0}, \
    .arms = {{90, -(turn) - 4, 0, 4}, {96, (out), 88, (elbow)}}, .feet = FIGHT_STANCE(0)}

static const figure_key fight_shoot[] = {
    {0, FIGHT_GUARD},
    {0.25, FIGHT_AIMING(-52, -28, 52)},
    {0.55, FIGHT_AIMING(-78, 62, 148)},
    {0.7, FIGHT_AIMING(-80, 68, 152)},
    {0.76, FIGHT_AIMING(-84, 92, 105)},
    {0.9, FIGHT_AIMING(-82, 88, 98)},
    {1.2, FIGHT_GUARD}};

static const figure_key fight_throw[] = {
    {0, FIGHT_GUARD},
    {0.26, {.move = {-0.03, -0.06, -0.1}, .hips = {-6, -42, 0}, .back = {-10, -32, -6}, .head = {6, 62, 0},
            .arms = {{95, 52, 10, 25}, {10, 92, -95, 100}},
            .feet = {{{0.04, 0.14, 0.26}, 5, 0}, FIGHT_RIGHT_FOOT(0, 0)}}},
    {0.4, {.move = {0, -0.1, 0.13}, .hips = {8, 6, 0}, .back = {10, 16, 0}, .head = {-14, -18, 0},
           .arms = {{10, 26, 15, 95}, {140, 26, 0, 24}}, .feet = FIGHT_STEPPED(25)}},
    {0.54, {.move = {0, -0.15, 0.18}, .hips = {16, 18, 0}, .back = {22, 28, 0}, .head = {-26, -36, 0},
            .arms = {{-28, 24, 15, 70}, {58, -18, 30, 20}}, .feet = FIGHT_STEPPED(38)}},
    {0.74, {.move = {0, -0.08, 0.05}, .hips = {7, -6, 0}, .back = {9, 10, 0}, .head = {-12, -2, 0},
            .arms = {{10, 18, 22, 72}, {24, 8, 10, 50}}, .blade = {0.6, 30, 5}, .feet = FIGHT_STEPPING(5)}},
    {0.9, FIGHT_GUARD}};

/* Knocked back onto the rear foot, it catches itself with a step. */
static const figure_key fight_stagger[] = {
    {0, FIGHT_GUARD},
    {0.09, {.move = {0, -0.06, -0.12}, .hips = {-12, -18, 0}, .back = {-26, -14, 5}, .head = {-28, -14, 8},
            .arms = {{48, 42, 0, 35}, {35, 52, -10, 30}}, .feet = {{{0.04, 0, 0.2}, -18, 0}, {{-0.08, 0.07, -0.3}, 15, -28}}}},
    {0.26, {.move = {-0.03, -0.16, -0.32}, .hips = {-4, -28, 0}, .back = {-14, -12, 8}, .head = {-6, 10, 6},
            .arms = {{75, 38, 10, 45}, {-5, 62, -10, 35}}, .feet = {{{0.04, 0, 0.2}, -32, 0}, {{-0.1, 0, -0.52}, 0, -38}}}},
    {0.48, {.move = {-0.02, -0.22, -0.26}, .hips = {18, -22, 0}, .back = {22, 0, -4}, .head = {8, 12, -6},
            .arms = {{42, 14, 30, 70}, {22, 30, 0, 40}}, .feet = {FIGHT_LEFT_FOOT(0), {{-0.1, 0, -0.52}, 0, -38}}}},
    {0.68, {.move = {0.01, -0.1, -0.04}, .hips = {9, -17, 0}, .back = {10, 4, 0}, .head = {-8, 10, 0},
            .arms = {{26, 16, 26, 74}, {18, 18, 0, 56}}, .blade = {0.7, 30, 0},
            .feet = {FIGHT_LEFT_FOOT(0), {{-0.08, 0.07, -0.33}, 15, -30}}}},
    {0.85, FIGHT_GUARD}};

#define FIGHT_RAISED(more) {.move = {0, -0.02, -0.03}, .hips = {-6 - (more), -5, 0}, .back = {-16 - (more), 5, 0}, .head = {4, 0, 0}, \
    .arms = {{158 + (more), 6, 35, 45}, {158 + (more), 6, 35, 45}}, .blade = {1, 165 + 3 * (more), 0}, .feet = FIGHT_STANCE(22)}
#define FIGHT_SLAMMED(sink) {.move = {0, -0.46 - (sink), 0.04}, .hips = {42, 0, 0}, .back = {38, 0, 0}, .head = {-38, 0, 0}, \
    .arms = {{112, -10, 30, 8}, {112, -10, 30, 8}}, .blade = {1, -14, 2}, .feet = FIGHT_STANCE(35)}

/* Slow enough to be seen coming, with both fists. */
static const figure_key fight_slam[] = {
    {0, FIGHT_GUARD},
    {0.18, {.move = {0, -0.18, -0.03}, .hips = {14, -8, 0}, .back = {14, 6, 0}, .head = {-20, 2, 0},
            .arms = {{30, 8, 45, 70}, {30, 8, 45, 70}}, .blade = {1, 30, 0}, .feet = FIGHT_STANCE(0)}},
    {0.5, FIGHT_RAISED(0)},
    {0.66, FIGHT_RAISED(6)},
    {0.8, FIGHT_SLAMMED(0)},
    {0.88, FIGHT_SLAMMED(0.04)},
    {1.1, FIGHT_SLAMMED(0.01)},
    {1.5, FIGHT_GUARD}};

#define FIGHT_ROARING(shake) {.move = {0, -0.13, 0.03}, .hips = {-2, -5, 0}, .back = {-22, 5 + (shake), 0}, .head = {-24, 2.5 * (shake), 0}, \
    .arms = {{-18, 58 + (shake), -45, 72}, {-18, 58 - (shake), -45, 72}}, .blade = {1, 70, -95}, .feet = FIGHT_STANCE(0)}

static const figure_key fight_roar[] = {
    {0, FIGHT_GUARD},
    {0.3, {.move = {0, -0.22, -0.06}, .hips = {18, -8, 0}, .back = {34, 6, 0}, .head = {22, 0, 0},
           .arms = {{48, 4, 50, 112}, {48, 4, 50, 112}}, .blade = {1, 75, 20}, .feet = FIGHT_STANCE(0)}},
    {0.48, FIGHT_ROARING(0)},
    {0.62, FIGHT_ROARING(5)},
    {0.78, FIGHT_ROARING(-5)},
    {0.94, FIGHT_ROARING(4)},
    {1.1, FIGHT_ROARING(-2)},
    {1.5, FIGHT_GUARD}};

/* From where Death ends: sits up, draws the feet in, and pushes off with a hand. */
static const figure_key fight_get_up[] = {
    {0, FIGURE_LYING},
    {0.35, {.move = {0, -0.86, -0.56}, .hips = {-52, 0, 0}, .back = {30, 0, 0}, .head = {24, 8, 0},
            .arms = {{-42, 26, 0, 45}, {-42, 26, 0, 45}},
            .feet = {{{0.07, 0, 0.16}, -25, 8}, {{-0.08, 0, 0.02}, -10, -18}}}},
    {0.62, {.move = {-0.03, -0.83, -0.5}, .hips = {-18, -10, 0}, .back = {40, -12, 6}, .head = {-5, 14, 0},
            .arms = {{85, 12, 20, 35}, {-12, 24, 0, 8}}, .feet = {{{0.04, 0, 0.12}, 0, 0}, FIGHT_RIGHT_FOOT(0, 0)}}},
    {0.9, {.move = {-0.02, -0.55, -0.24}, .hips = {30, -14, 0}, .back = {36, -4, 0}, .head = {-36, 12, 0},
           .arms = {{88, 14, 25, 45}, {48, 24, 0, 20}}, .feet = FIGHT_STANCE(12)}},
    {1.15, {.move = {0, -0.22, -0.06}, .hips = {20, -15, 0}, .back = {16, 2, 0}, .head = {-24, 10, 0},
            .arms = {{40, 16, 25, 65}, {26, 18, 0, 48}}, .blade = {0.7, 25, 5}, .feet = FIGHT_STANCE(0)}},
    {1.4, FIGHT_GUARD}};

#define FIGHT_BLOW(from, hit, to, recover) .window = {"swing", (from), (to)}, \
    .markers = {{"hit", .time = (hit)}, {"recover", .time = (recover)}}

static const figure_motion fight_motions[] = {
    {.name = "Guard", .length = 1.5, FIGURE_KEYS(fight_guard)},
    {.name = "Slash1", .length = 0.75, FIGURE_KEYS(fight_slash_1), FIGHT_BLOW(0.17, 0.25, 0.34, 0.4)},
    {.name = "Slash2", .length = 0.75, FIGURE_KEYS(fight_slash_2), FIGHT_BLOW(0.15, 0.23, 0.32, 0.38)},
    {.name = "Slash3", .length = 1, FIGURE_KEYS(fight_slash_3), FIGHT_BLOW(0.32, 0.4, 0.46, 0.7)},
    {.name = "Lunge", .travelling_name = "Lunge_RM", .length = 0.9, FIGURE_KEYS(fight_lunge),
     FIGHT_BLOW(0.3, 0.42, 0.5, 0.65)},
    {.name = "Roll", .travelling_name = "Roll_RM", .length = 0.8, FIGURE_KEYS(fight_roll),
     .window = {"dodge", 0.05, 0.55}, .markers = {{"recover", .time = 0.62}}},
    {.name = "Shoot", .length = 1.2, FIGURE_KEYS(fight_shoot),
     .markers = {{"release", .time = 0.7}, {"recover", .time = 0.9}}},
    {.name = "Throw", .length = 0.9, FIGURE_KEYS(fight_throw),
     .markers = {{"release", .time = 0.4}, {"recover", .time = 0.65}}},
    {.name = "Stagger", .length = 0.85, FIGURE_KEYS(fight_stagger), .markers = {{"recover", .time = 0.6}}},
    {.name = "Slam", .length = 1.5, FIGURE_KEYS(fight_slam), FIGHT_BLOW(0.72, 0.8, 0.86, 1.15)},
    {.name = "Roar", .length = 1.5, FIGURE_KEYS(fight_roar),
     .markers = {{"roar", .time = 0.45}, {"recover", .time = 1.2}}},
    {.name = "GetUp", .length = 1.4, FIGURE_KEYS(fight_get_up), .markers = {{"recover", .time = 1.15}}}};
/* clang-format on */

const figure_motion *stn_figure_fight_motion(int index) {
    return (size_t)index < STN_COUNT(fight_motions) ? &fight_motions[index] : NULL;
}
