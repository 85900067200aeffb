/* What cues and animators keep in a group. Only stage/cues changes these. */
#ifndef STN_STAGE_WORLD_CUE_STORAGE_H
#define STN_STAGE_WORLD_CUE_STORAGE_H

#include "anim/playback/animator.h"

/* A group has a pool for each kind of cue, one for visits and one for paths. The kinds that nearly
 * every target has one of also have a column, so that those lie in the order of the rows.
 *
 * A link to an instance is its kind above STN_LINK_BITS of either its index in the pool, or
 * STN_LINK_IN_COLUMN and that column. 0 is none. */
enum { STN_CUE_POOLS = 16, STN_LINK_BITS = 28, STN_LINK_IN_COLUMN = 1 << (STN_LINK_BITS - 1) };

typedef struct {
    uint32_t first;  /* a link */
    uint32_t serial; /* of the newest */
} stn_instance_list;

typedef struct {
    double speed;
    uint32_t
        rig_binding;   /* 0 for no animator, 1 for the chart's rig, and then the stage's `rigs` */
    uint16_t reported; /* the gait that observers last heard of, plus 1 */
    uint16_t weighted; /* a bit for each layer whose weight an expression gave */
} stn_player;

/* A cue's names as one rig numbers them. */
typedef struct {
    uint16_t what, layer;
    union {
        stn_gait_set gaits;
        uint16_t ids[8]; /* the kind's own, such as joints */
    };
} stn_cue_binding;

/* A chart together with a rig. */
typedef struct {
    stn_anim_setup *setup;
    stn_cue_binding *bindings; /* by cue id - 1 */
    uint32_t binding_count, binding_capacity;
    struct stn_hurt_bounds *hurt_bounds; /* one block, made by strikes/reach.c */
    uint64_t serial;                     /* no other of its stage has had it */
} stn_rig_binding;

/* A sphere about a point straight above a target's position. See strikes/reach.h. */
typedef struct {
    float height, radius;
} stn_reach;

enum { STN_MOST_ANIM_EVENTS = 4096 }; /* of one animator in one tick */
enum { STN_TURN_ROWS = 64, STN_TURN_EVENTS = 32 };

/* What the passes of a tick hand each other, and what they remember so as to skip work, for
 * STN_TURN_ROWS rows. None of it is simulation: all zero is always right between ticks. The words
 * have a bit for each row. */
typedef struct {
    uint64_t surveyed;   /* its links below are up to date */
    uint64_t steering;   /* it is surveyed, and has a `steered` */
    uint64_t advancing;  /* if it is surveyed, it has an `advanced` */
    uint64_t moving;     /* and that is a motion */
    uint64_t calm;       /* while its animator coasts, nothing but `advanced` has anything to do */
    uint64_t paced;      /* an expression has given its `speeds` */
    uint64_t pursuing;   /* the target that its motion is for has moved since the last tick */
    uint64_t windowless; /* if it is surveyed, no window of its clips was open on this tick */
    uint64_t measured;   /* its place in the group's `reaches` is up to date */
    uint64_t news;       /* the third pass has to see it */
    uint64_t overflowed; /* its animator has yet to be updated, with more room for events */
    uint64_t unfinished; /* the rest of its turn is for the calling thread */
    uint64_t warping, aiming;         /* the last pass has to move it, or its goals */
    uint32_t steered[STN_TURN_ROWS];  /* a link to its one instance that steers on every tick */
    uint32_t advanced[STN_TURN_ROWS]; /* to the one that advances, or STN_SEVERAL_INSTANCES */
    double speeds[STN_TURN_ROWS];
    uint8_t event_counts[STN_TURN_ROWS];
    stn_anim_event events[STN_TURN_EVENTS]; /* row after row */
} stn_turns;

#define STN_SEVERAL_INSTANCES UINT32_MAX

#endif
