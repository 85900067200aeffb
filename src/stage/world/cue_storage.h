/* What cues and animators keep in a group. Only stage/cues works on these. */
#ifndef STN_STAGE_WORLD_CUE_STORAGE_H
#define STN_STAGE_WORLD_CUE_STORAGE_H

#include "anim/playback/animator.h"

typedef struct {
    uint32_t first;  /* in the group's `instances` */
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
    uint16_t clip, layer;
    stn_gait_set gaits;
} stn_cue_binding;

/* A chart together with a rig. */
typedef struct {
    stn_anim_setup *setup;
    stn_cue_binding *bindings; /* by cue id - 1 */
    uint32_t binding_count, binding_capacity;
} stn_rig_binding;

enum { STN_MOST_ANIM_EVENTS = 4096 }; /* of one animator in one tick */
enum { STN_TURN_EVENTS = 3 };

/* What the passes of one tick hand each other for a row. */
typedef struct {
    double seconds, speed;
    stn_anim_event events[STN_TURN_EVENTS];
    uint8_t event_count;
    bool paused;
    bool overflowed; /* the animator has to be updated again, with more room for events */
    bool unfinished; /* the rest of the turn is for the calling thread */
    bool has_news;
} stn_turn;

#endif
