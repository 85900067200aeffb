/* What a group's targets have besides their machines: a column for each kind, made when some
 * target of the group first needs it. */
#ifndef STN_STAGE_WORLD_COLUMNS_H
#define STN_STAGE_WORLD_COLUMNS_H

#include "machine/store/pool.h"
#include "stage/world/cue_storage.h"
#include <stance/stage.h>

/* A missing column reads as all zero, and so does a free row. */
typedef enum {
    STN_COLUMN_PLACE,     /* stn_transform */
    STN_COLUMN_BODY,      /* stn_body */
    STN_COLUMN_INPUT,     /* stn_actions: those held otherwise than the stage's `held` says */
    STN_COLUMN_INSTANCES, /* stn_instance_list */
    STN_COLUMN_PLAYER,    /* stn_player, and then a stn_anim_state */
    STN_COLUMN_NAME,
    STN_COLUMN_DATA,
    STN_COLUMN_BIRTH,  /* uint32_t; see identity.h */
    STN_COLUMN_MISSED, /* stn_actions: those held by a press that came during a pause */
    STN_COLUMN_EXTRAS, /* stn_anim_extras */
    STN_COLUMN_VISIT,  /* these three hold one stn_cue_instance of that kind */
    STN_COLUMN_GAIT,
    STN_COLUMN_MOTION,
    STN_COLUMNS
} stn_column;

/* A bit for each row. */
typedef enum {
    STN_MARK_UNSTARTED,
    STN_MARK_PLAYING, /* it has an animator or a running cue */
    STN_MARK_BROKEN,  /* a broken invariant has been reported; not simulation */
    STN_MARKS
} stn_mark;

enum { STN_AXIS_X, STN_AXIS_Y, STN_AXIS_Z, STN_AXIS_YAW, STN_AXES };

typedef struct {
    double at[4];    /* by STN_AXIS_... */
    float before[4]; /* for drawing and for sweeps */
    uint64_t moved;  /* the stage's `ticks` after the tick for which `before` holds */
} stn_transform;

/* Saves store these. */
enum { STN_SHAPE_PASSIVE = 1, STN_SHAPE_SWEPT = 2 };

typedef struct {
    float radius;
    stance_vec3 size, offset;
    uint16_t tag; /* in the stage's `tags`; 0 for the chart's */
    uint8_t own_shape;
    uint8_t options; /* STN_SHAPE_... */
} stn_body;

typedef struct {
    uint64_t bits[STANCE_MAX_INPUT_ACTIONS / 64];
} stn_actions;

typedef struct {
    uint8_t *columns[STN_COLUMNS];
    uint32_t sizes[STN_COLUMNS];
    uint64_t *marks[STN_MARKS];
    uint32_t marked[STN_MARKS];
    uint32_t capacity; /* of the columns and marks; a multiple of 64 */
    stn_pool instances[STN_CUE_POOLS];
    /* These two are not simulation. They come with the player and the instances columns. */
    stance_animator *animators;
    stn_turns *turns;   /* one for every STN_TURN_ROWS rows */
    stn_reach *reaches; /* nor is this, which comes with the first blow that may strike the group */
    uint32_t reach_capacity;
    bool has_births; /* any but plain ones; until then snapshots leave that column out */
} stn_columns;

/* The sizes of the columns that cues use are left to fill in. */
void stn_columns_init(stn_columns *parts, const stance_target_defaults *defaults);
void stn_columns_release(stn_columns *parts, const stance_allocator *allocator);
/* Room for this many rows in all. It moves the columns, even when it fails. */
bool stn_columns_reserve(stn_columns *parts, const stance_allocator *allocator, uint32_t rows);

#endif
