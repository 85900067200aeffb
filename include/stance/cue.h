/* What a chart's states play on a stage: clips, gaits, tweens and motions, together called cues.
 *
 * A cue belongs to the visit of the state that started it, and ends when that state exits. Once
 * everything finite that a visit started has ended, the state gets the event `done`. Descriptions
 * are copied. Where a field of `expressions` is set, it takes the place of the number of that name,
 * and is read when the cue starts unless it says otherwise. */
#ifndef STANCE_CUE_H
#define STANCE_CUE_H

#include <stance/anim.h>
#include <stance/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_PATH_POINTS = 1024,
    STANCE_MAX_RUNNING_CUES = 1024,   /* on one target, waiting ones included */
    STANCE_MAX_TAG = 118,             /* bytes in a tag, or in the name of an input action */
    STANCE_MAX_TARGET_DATA = 1 << 16, /* bytes */
};

/* A generation-checked handle: positive, so that an integer variable holds one. 0 is none. */
typedef int32_t stance_target;

/* ---- What a chart's targets start with ---- */

/* A trigger: a sphere, or a box that stays aligned with the axes. All zero is no shape. */
typedef struct {
    float radius;
    stance_vec3 size;   /* a box's whole width, height and depth */
    stance_vec3 offset; /* of its centre, which turns with the target */
    bool passive;       /* two passive shapes never touch each other */
    bool swept;         /* it also touches what it passed through since the last tick */
} stance_shape;

typedef struct {
    const stance_rig *rig; /* borrowed; a target has an animator if it has a rig */
    /* Layers, root motion, gait speeds and fade. Gaits that are named here play whenever no state
     * has a gait of its own. The event buffer, allocator and fault handler are the stage's. */
    stance_animator_desc animator;
    const char *tag; /* what others know it by when they touch it; by default the chart's name */
    stance_shape shape;
    stance_vec3 position;
    float yaw;        /* radians about +Y; 0 faces +Z */
    size_t data_size; /* of the game's own bytes for each target, which snapshots and saves keep */
    uint32_t count;   /* that stance_stage_populate spawns; 1 */
    bool counted;     /* takes `count` even where it is zero */
    /* For every clip and gait of its targets that gives no fade of its own; 0.15 s. */
    double fade;
    bool no_fade;
} stance_target_defaults;

/* STANCE_IN_USE once a stage or a machine has the chart. */
STANCE_API stance_result stance_chart_set_target_defaults(stance_chart *chart,
                                                          const stance_target_defaults *defaults);
/* What was set, or all zero. Its pointers last as long as the chart. */
STANCE_API stance_target_defaults stance_chart_target_defaults(const stance_chart *chart);

/* Writes up to `capacity` of the input actions that the chart's rules, locks and expressions name,
 * once each, and returns how many there are: at most STANCE_MAX_INPUT_ACTIONS. It is for binding
 * keys to a script. The names last as long as the chart. What only a callback asks about is not
 * seen. */
STANCE_API size_t stance_chart_input_actions(const stance_chart *chart, const char **names,
                                             size_t capacity);

/* ---- Cues ---- */

/* A clip or a blend space, as an action. Its markers are the events `marker.NAME`. It is finite
 * unless it loops. A loop that another clip has interrupted starts again when that one is over. */
typedef struct {
    const char *clip;
    stance_play_mode mode;
    const char *layer; /* NULL for the base */
    double fade;       /* in, and out when the state exits; by default the chart's */
    bool no_fade;
    double rate;  /* 1; below zero it plays backwards */
    double start; /* seconds into the clip */
    /* These hold against stance_target_play alone: a chart's own clips always play. */
    int priority;
    bool uninterruptible;
    bool chained;  /* waits until the cue that its state started just before it has ended */
    bool detached; /* belongs to no state: it outlasts the exit, and has no part in `done` */
    struct {
        const char *fade, *rate, *start;
        const char *x, *y, *weight; /* blend parameters and the layer's weight; read every tick */
        const char *fade_out, *end;
    } expressions;
    /* These are as in stance_action. */
    double fade_out; /* when it ends, and when the state exits; by default as `fade` */
    bool no_fade_out;
    double end;
    bool paused, yoyo, inertial, whole_travel;
    bool rate_each_tick; /* the rate's expression is read every tick */
} stance_play;

/* Idle, walk or run, by speed. Of several, the one started last plays. */
typedef struct {
    stance_gaits clips;
    /* An expression, read every tick; its sign is ignored. NULL is the speed of the target's
     * motion, or with no motion what stance_target_set_speed gave. */
    const char *speed;
} stance_gait;

typedef enum {
    STANCE_CURVE_LINEAR,
    STANCE_CURVE_SINE,
    STANCE_CURVE_QUAD,
    STANCE_CURVE_CUBIC,
    STANCE_CURVE_QUART,
    STANCE_CURVE_QUINT,
    STANCE_CURVE_EXPO,
    STANCE_CURVE_CIRC,
    STANCE_CURVE_BACK,
    STANCE_CURVE_ELASTIC,
    STANCE_CURVE_BOUNCE
} stance_curve;

typedef enum { STANCE_EASE_IN_OUT, STANCE_EASE_IN, STANCE_EASE_OUT } stance_ease;

/* The curve at `fraction`, the same on every platform: exactly 0 up to 0, and 1 from 1 on. */
STANCE_API double stance_curve_at(stance_curve curve, stance_ease ease, double fraction);
/* In lower case, such as "bounce". NULL past the last curve. */
STANCE_API const char *stance_curve_name(stance_curve curve);

/* Takes a value from what it is when the delay ends to exactly `to`. At that moment it ends the
 * target's older tweens of that value. */
typedef struct {
    const char *value; /* a variable, or else "x", "y", "z" or "yaw" */
    double to;
    double seconds;
    double delay;
    stance_curve curve;
    stance_ease ease;
    bool relative;   /* `to` is added to where it starts */
    bool yoyo;       /* each play goes there and back, in twice the time */
    uint32_t repeat; /* plays after the first */
    bool forever;
    bool chained, detached;
    struct {
        const char *to, *seconds, *delay, *repeat;
    } expressions;
    bool accumulate; /* with `relative`: each repeat goes on from where the last one ended */
} stance_tween;

/* Moves the target to the point `to`, unless `toward`, `path` or `root` is given instead. It never
 * overshoots, and it ends the target's older motions. */
typedef struct {
    stance_vec3 to;
    stance_target toward; /* the motion ends if that target goes, with the event `cue.lost` */
    const stance_vec3 *path;
    size_t path_count;
    bool root;         /* by its clips' root motion, with no speed and no end */
    double speed;      /* metres a second; above zero */
    double distance;   /* it ends this far short of a point or target */
    bool forever;      /* laps the path, or keeps following the target */
    bool level;        /* leaves y alone */
    bool face;         /* turns to face its way */
    double turn_speed; /* radians a second, which implies `face`; by default it turns at once */
    bool chained, detached;
    struct {
        const char *x, *y, *z, *distance, *turn_speed;
        const char *toward, *speed; /* read every tick */
        const char *const *path;    /* x, y and z for each point; any may be NULL */
    } expressions;
    /* Flees `to` or `toward`, until it is `distance` from there, or with no distance for good. */
    bool away;
    /* With both `root` and `toward`, the root motion is warped: it lands `distance` from that
     * target and facing it, by this marker of the playing action, or with NULL by that action's
     * end. */
    const char *marker;
} stance_motion;

/* Each has `state` start the cue on enter. Clips and layers are looked up when a target is
 * spawned, since it may bring its own rig. */
STANCE_API stance_result stance_chart_add_play(stance_chart *chart, const char *state,
                                               const stance_play *play);
STANCE_API stance_result stance_chart_add_gait(stance_chart *chart, const char *state,
                                               const stance_gait *gait);
STANCE_API stance_result stance_chart_add_tween(stance_chart *chart, const char *state,
                                                const stance_tween *tween);
STANCE_API stance_result stance_chart_add_motion(stance_chart *chart, const char *state,
                                                 const stance_motion *motion);

/* Described in <stance/moving.h>. */
typedef struct stance_turn stance_turn;
typedef struct stance_knockback stance_knockback;
/* Described in <stance/posing.h>. */
typedef struct stance_ik stance_ik;

/* Exactly one of the pointers is set. */
typedef struct {
    const stance_play *play;
    const stance_gait *gait;
    const stance_tween *tween;
    const stance_motion *motion;
    stance_state_id scope; /* the state near which its expressions look for states' names */
    stance_place place;
    const stance_turn *turn;
    const stance_knockback *knockback;
    const struct stance_box *box; /* see <stance/strike.h> */
    const stance_ik *ik;
} stance_cue_desc;

/* Makes a cue for a STANCE_DO_CUE statement, to start it from a rule or under a condition. The
 * chart owns it. */
STANCE_API stance_result stance_chart_make_cue(stance_chart *chart, const stance_cue_desc *desc,
                                               const stance_cue **cue);

#ifdef __cplusplus
}
#endif

#endif
