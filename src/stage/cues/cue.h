/* Cues as a chart keeps them. Checkers and exporters may read all of this. */
#ifndef STN_STAGE_CUES_CUE_H
#define STN_STAGE_CUES_CUE_H

#include "chart/chart.h"
#include "stage/world/body.h"
#include "stage/world/place.h"

#include <float.h>
#include <math.h>
#include <stance/stage.h>

/* Saves store these numbers, and those of the flags and slots below. */
typedef enum {
    STN_CUE_PLAY,
    STN_CUE_GAIT,
    STN_CUE_TWEEN,
    STN_CUE_MOTION,
    STN_CUE_KINDS
} stn_cue_kind;

typedef enum { STN_GO_POINT, STN_GO_TOWARD, STN_GO_PATH, STN_GO_ROOT } stn_motion_mode;

enum {
    STN_PLAN_CHAINED = 1 << 0,
    STN_PLAN_DETACHED = 1 << 1,
    STN_PLAN_ENDLESS = 1 << 2, /* a loop, a gait, root motion, or anything `forever` */
    STN_PLAN_UNINTERRUPTIBLE = 1 << 3,
    STN_PLAN_RELATIVE = 1 << 4,
    STN_PLAN_YOYO = 1 << 5,
    STN_PLAN_LEVEL = 1 << 6,
    STN_PLAN_FACE = 1 << 7
};

/* Where each kind keeps its numbers, and the expressions that give them. */
enum { STN_PLAY_FADE, STN_PLAY_RATE, STN_PLAY_START, STN_PLAY_X, STN_PLAY_Y, STN_PLAY_WEIGHT };
enum { STN_GAIT_SPEED };
enum { STN_TWEEN_TO, STN_TWEEN_SECONDS, STN_TWEEN_DELAY, STN_TWEEN_REPEAT, STN_TWEEN_FROM };
enum {
    STN_MOTION_X,
    STN_MOTION_Y,
    STN_MOTION_Z,
    STN_MOTION_DISTANCE,
    STN_MOTION_TURN,
    STN_MOTION_SPEED,
    STN_MOTION_TOWARD,
    STN_PLAN_NUMBERS
};

/* What a tween moves: an axis, or from STN_FIRST_VARIABLE on a variable's number plus 3. */
enum { STN_FIRST_VARIABLE = STN_AXES };

/* The part of a cue that is plain data, with defaults filled in. A running cue has a copy. */
typedef struct {
    uint8_t kind;  /* stn_cue_kind */
    uint8_t mode;  /* stance_play_mode, stance_curve or stn_motion_mode */
    uint8_t ease;  /* stance_ease */
    uint8_t flags; /* STN_PLAN_... */
    int32_t priority;
    double numbers[STN_PLAN_NUMBERS];
} stn_cue_plan;

typedef struct stn_cue {
    stance_cue base;
    uint32_t id;  /* from 1, in the order made; 0 for one started by hand */
    uint64_t key; /* a hash of what it says, by which saves find it again */
    stn_cue_plan plan;
    const char *name;  /* the clip, or the value tweened; otherwise "" */
    const char *layer; /* "" for the base */
    stance_gaits gaits;
    const stn_expression *expressions[STN_PLAN_NUMBERS];
    const stance_vec3 *path;
    const stn_expression *const *path_expressions; /* NULL, or three for each point */
    uint32_t path_count;
    uint32_t value; /* what a chart's own tween moves */
    stance_place place;
} stn_cue;

/* What `chart->stage_data` points to. */
typedef struct {
    stance_target_defaults defaults; /* first, for stn_chart_defaults */
    int masked_joints;    /* 0, or 1 more than the length of the layers' `joint_weights` */
    const stn_cue **cues; /* by id - 1 */
    uint32_t cue_count, cue_capacity;
    const stn_cue *first_clip; /* the first cue that needs a rig */
    bool moves;                /* some cue changes a position */
} stn_chart_cues;

/* Never NULL: all zero for a chart that has told the stage nothing. */
const stn_chart_cues *stn_cues_of(const stance_chart *chart);
/* The same to write to. NULL when out of memory. */
stn_chart_cues *stn_cues_open(stance_chart *chart);
/* These replace borrowed text, or NULL, by the chart's own copy. */
bool stn_chart_keep_text(stance_chart *chart, const char **text);
bool stn_chart_keep_gaits(stance_chart *chart, stance_gaits *gaits);

static inline const stn_cue *stn_cue_of(const stance_cue *cue) {
    return (const stn_cue *)(const void *)cue;
}

/* Whether its end can raise `done`. */
static inline bool stn_plan_is_finite(const stn_cue_plan *plan) {
    return !(plan->flags & (STN_PLAN_ENDLESS | STN_PLAN_DETACHED));
}

static inline bool stn_plan_needs_rig(const stn_cue_plan *plan) {
    return plan->kind == STN_CUE_PLAY || plan->kind == STN_CUE_GAIT ||
           (plan->kind == STN_CUE_MOTION && plan->mode == STN_GO_ROOT);
}

/* Checks a description and fills in `cue`, which borrows its names and path and has no expressions.
 * With `texts`, the expressions' texts are put there; without, having any is a fault. */
stance_result stn_cue_describe(const stn_faults *faults, const stance_cue_desc *desc, stn_cue *cue,
                               const char **texts);
/* Whether a plan that was read from a file is one that a description could have given. */
bool stn_plan_is_valid(const stn_cue_plan *plan);
/* The nearest value that one of a plan's numbers may have. What is not finite becomes zero. */
double stn_plan_tame(const stn_cue_plan *plan, unsigned number, double value);

/* The number of what a tween moves, or a refusal with a close spelling. */
stance_result stn_tween_find_value(const stance_chart *chart, const char *name, uint32_t *value);
const char *stn_tween_value_name(const stance_chart *chart, uint32_t value);

#endif
