/* Cues as a chart keeps them. Checkers and exporters may read all of this. */
#ifndef STN_STAGE_CUES_CUE_H
#define STN_STAGE_CUES_CUE_H

#include "chart/chart.h"
#include "stage/world/body.h"
#include "stage/world/place.h"

#include <float.h>
#include <math.h>
#include <stance/stage.h>

/* Saves store these numbers, and those of the flags below and of each kind's modes and numbers. */
typedef enum {
    STN_CUE_PLAY,
    STN_CUE_GAIT,
    STN_CUE_TWEEN,
    STN_CUE_MOTION,
    STN_CUE_TURN,
    STN_CUE_KNOCKBACK,
    STN_CUE_BOX,
    STN_CUE_IK,
    STN_CUE_KINDS
} stn_cue_kind;

enum {
    STN_PLAN_CHAINED = 1 << 0,
    STN_PLAN_DETACHED = 1 << 1,
    STN_PLAN_ENDLESS = 1 << 2, /* a loop, a gait, root motion, or anything `forever` */
    STN_PLAN_UNINTERRUPTIBLE = 1 << 3,
    STN_PLAN_RELATIVE = 1 << 4,
    STN_PLAN_YOYO = 1 << 5,
    STN_PLAN_LEVEL = 1 << 6,
    STN_PLAN_FACE = 1 << 7,
    STN_PLAN_FIRST_OWN = 1 << 8,      /* this bit and the next six mean what a kind says */
    STN_PLAN_SPEED_REPORTED = 1 << 15 /* an instance's; neither saved nor hashed */
};

/* The event of a cue whose target has gone. */
#define STN_LOST_EVENT "cue.lost"

enum { STN_PLAN_NUMBERS = 14, STN_CUE_MORE_NAMES = 4 };

/* The part of a cue that is plain data, with defaults filled in. An instance starts as a copy. */
typedef struct {
    uint8_t kind;   /* stn_cue_kind */
    uint8_t mode;   /* the kind's own, below 16 */
    uint8_t ease;   /* stance_ease */
    uint16_t flags; /* STN_PLAN_... */
    int32_t priority;
    double numbers[STN_PLAN_NUMBERS];
} stn_cue_plan;

typedef struct stn_cue {
    stance_cue base;
    uint32_t id;  /* from 1, in the order made; 0 for one started by hand */
    uint64_t key; /* a hash of what it says, by which saves find it again */
    stn_cue_plan plan;
    const char *name;  /* what it acts on, such as the clip or the value tweened; otherwise "" */
    const char *layer; /* "" for the base */
    const char *more_names[STN_CUE_MORE_NAMES]; /* the kind's own; any may be NULL */
    stance_gaits gaits;
    const stn_expression *expressions[STN_PLAN_NUMBERS];
    uint16_t varying; /* a bit for each expression that may differ from tick to tick */
    const stance_vec3 *path;
    const stn_expression *const *path_expressions; /* NULL, or three for each point */
    uint32_t path_count;
    uint32_t what; /* as its kind's `resolve` gave it, for a chart's own cue */
    stance_place place;
    bool takes_default_fade; /* a play with none of its own */
} stn_cue;

/* A chart's hitboxes and hurtboxes. See box.h. */
typedef struct {
    uint32_t count, hurtbox_count, lifelong_count, slot_count;
    const stn_cue **first_in_slot;
    bool hits_in_windows, hits_without_windows;
    /* Those that a target has for its whole life, as in stn_box_set. */
    const stn_cue **lifelong;
    uint64_t hitboxes, hurtboxes;
    bool hides_shape;
} stn_chart_boxes;

/* What `chart->stage_data` points to. */
typedef struct {
    stance_target_defaults defaults; /* first, for stn_chart_defaults */
    int masked_joints;    /* 0, or 1 more than the length of the layers' `joint_weights` */
    const stn_cue **cues; /* by id - 1 */
    uint32_t cue_count, cue_capacity;
    const stn_cue *first_clip; /* the first cue that needs a rig */
    uint32_t kinds;            /* a bit for each kind that it has */
    bool has_paths;
    bool moves;     /* some cue changes a position */
    bool drops_rig; /* the chart has the cleanup that lets go of its rig */
    stn_chart_boxes boxes;
} stn_chart_cues;

/* A cue's key is made before this, so that a reload finds it whatever the chart's fade. */
void stn_cue_apply_default_fade(stn_cue *cue, const stance_target_defaults *defaults);

static inline const stn_cue *stn_cue_of(const stance_cue *cue) {
    return (const stn_cue *)(const void *)cue;
}

/* Whether the end of a cue with these flags can raise `done`. */
static inline bool stn_flags_are_finite(unsigned flags) {
    return !(flags & (STN_PLAN_ENDLESS | STN_PLAN_DETACHED));
}

static inline bool stn_plan_is_finite(const stn_cue_plan *plan) {
    return stn_flags_are_finite(plan->flags);
}

static inline uint16_t stn_flag_if(bool on, unsigned flag) {
    return on ? (uint16_t)flag : 0;
}

static inline uint16_t stn_chain_flags(bool chained, bool detached, bool endless) {
    return stn_flag_if(chained, STN_PLAN_CHAINED) | stn_flag_if(detached, STN_PLAN_DETACHED) |
           stn_flag_if(endless, STN_PLAN_ENDLESS);
}

/* An enum that is out of range has to stay so in a byte. */
static inline uint8_t stn_enum_byte(unsigned value) {
    return value < UINT8_MAX ? (uint8_t)value : UINT8_MAX;
}

const char *stn_cue_kind_name(unsigned kind);
/* Whether a plan that was read from a file is one that a description could have given. */
bool stn_plan_is_valid(const stn_cue_plan *plan);
/* The nearest value that one of a kind's numbers may have. What is not finite becomes zero. */
double stn_cue_tame(unsigned kind, unsigned number, double value);

/* A cue's label, as it is put together. */
typedef struct {
    char text[400];
    size_t size;
} stn_caption;

#endif
