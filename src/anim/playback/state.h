/* What a running animator knows: plain data with no pointers and no padding, so that a copy is a
 * snapshot. Its size depends only on the number of layers. */
#ifndef STN_ANIM_PLAYBACK_STATE_H
#define STN_ANIM_PLAYBACK_STATE_H

#include <stance/anim.h>

enum { STN_MOST_FADING = 7 };

enum {
    STN_PLAYBACK_LOOPS = 1,
    STN_PLAYBACK_LAPPED = 2, /* has wrapped, so the time before zero is the lap before */
    STN_PLAYBACK_FRESH = 4,  /* the markers at its starting time have yet to fire */
    STN_PLAYBACK_WALKS = 8,
    STN_PLAYBACK_RUNS = 16,
    STN_PLAYBACK_GAIT = 32,  /* a gait, or the rest pose in place of one */
    STN_PLAYBACK_EASED = 64, /* its fade starts and ends gently */
    STN_PLAYBACK_ALL = 127,
    STN_SAVED_CLOCK = 1 << 14,      /* only in a saved lead's flags: the layer's clock follows */
    STN_SAVED_MARKER_CLIP = 1 << 15 /* only in a saved lead's flags: that clip follows them */
};

/* The newest playback. One that does not loop runs past its end by up to a step, so that earlier
 * fractions of that step can still be sampled. */
typedef struct {
    double time; /* seconds; for a blend space, laps */
    float rate;  /* of `time`, during the last step */
    uint16_t clip, flags;
} stn_lead_playback;

/* An older one. It is never a blend space, whose clips fade out one by one. */
typedef struct {
    float time, rate;
    float share; /* of the weight that the lead leaves over */
    uint16_t clip, flags;
} stn_fading_playback;

typedef enum {
    STN_ACTION_NONE,
    STN_ACTION_ASKED, /* starts on the next update */
    STN_ACTION_PLAYING,
    STN_ACTION_HELD,     /* has finished, and keeps its last pose */
    STN_ACTION_CANCELLED /* fades out from the next update */
} stn_action_stage;

enum {
    STN_ACTION_INERTIAL_IN = 1,
    STN_ACTION_INERTIAL_OUT = 2,
    STN_ACTION_INERTIAL = 3,
    STN_ACTION_WHOLE_TRAVEL = 4,
    STN_ACTION_YOYO = 8,
    STN_ACTION_STEERED = 16, /* it is advanced by steer.c */
    STN_ACTION_RANGED = 32,  /* `start` and `end` are now the low and high ends of its range */
    STN_ACTION_FLIPPED = 64, /* it runs against the sign of its rate */
    STN_ACTION_TURNS_AT_LOW = 128, /* the far end of its yoyo */
    /* Until the next update, `fade` and INERTIAL_IN serve whatever begins or ends on the layer. */
    STN_ACTION_FADE_IS_SET = 256,
    STN_ACTION_ALL_OPTIONS = 511,
    STN_SAVED_ACTION_OPTIONS = 8 /* only in a saved stage: the options, end and fade out follow */
};

typedef struct {
    uint64_t generation;
    int32_t priority;
    float fade, fade_out, rate, start, end;
    uint16_t clip, options;
    uint8_t stage, mode, uninterruptible, unused;
} stn_action_state;

typedef struct {
    float x, y, weight;
} stn_layer_controls;

typedef struct {
    stn_lead_playback lead;
    float fade_time, fade_length;
    uint8_t fading_count;
    uint8_t switched;     /* the last update gave the layer a new lead */
    uint16_t marker_clip; /* one that still fires the markers in the lead's place; usually 0 */
    stn_layer_controls wanted, now, before; /* for the next update, the last, and the one before */
    stn_action_state action;
    stn_fading_playback fading[STN_MOST_FADING];
    double clock; /* seconds that the lead has played, if it has points at their own pace */
} stn_layer_state;

/* Gait clips by number. All zero is no gaits. */
typedef struct {
    uint16_t clips[3]; /* by stance_activity */
    uint16_t share_phase;
    float clip_speeds[2]; /* walk and run; 0 where the clip does not follow the speed */
} stn_gait_set;

typedef struct {
    uint64_t generations; /* actions accepted so far */
    stn_gait_set gaits;
    stance_root_motion motion;
    float step;
    uint8_t gait; /* a stance_activity, kept up to date during an action too */
    uint8_t updated;
    uint8_t has_extras; /* its stn_anim_extras are in use */
    uint8_t unused;
    stn_layer_state layers[];
} stn_anim_state;

#endif
