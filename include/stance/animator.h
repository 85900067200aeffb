/* An animator: one character's playback of a rig's clips. It never moves the character and never
 * reads a clock. Nothing but its creation allocates, and different animators may be used on
 * different threads.
 *
 * Layer 0 is the base, where the gaits play. The description's layers are numbered from 1. */
#ifndef STANCE_ANIMATOR_H
#define STANCE_ANIMATOR_H

#include <stance/rig.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_LAYERS = 8,        /* over the base */
    STANCE_MAX_PLAYING_CLIPS = 10 /* on a layer: eight playbacks, the newest maybe a blend space */
};

typedef struct stance_animator stance_animator;

/* The clips, or blend spaces, that speed selects among. One left NULL is found by its usual name,
 * in exporters' spellings too. Without a run clip, the walk serves. */
typedef struct {
    const char *idle, *walk, *run;
    bool share_phase; /* walk and run keep in step through a fade between them */
    /* The speed at which each clip's feet do not slide. When it is given, the clip plays faster or
     * slower to follow the character's speed. */
    double walk_clip_speed, run_clip_speed;
} stance_gaits;

/* With neither `joints` nor `joint_weights`, the layer covers every joint. */
typedef struct {
    const char *name;
    int joint_count;
    const char *const *joints; /* the mask: these joints and all below them */
    int except_count;
    const char *const *except;  /* but not these, nor those below them; the nearest one counts */
    const float *joint_weights; /* from 0 to 1 for each of the rig's joints; scales the mask */
    /* An additive layer adds how far its clip is from a reference: the clip's own first frame, the
     * first frame of the clip named `reference`, or the rest pose. */
    bool additive, reference_is_rest;
    const char *reference;
    bool keyed_only;      /* each clip covers only the joints that it has keys for */
    double marker_weight; /* by default the animator's */
} stance_layer_desc;

/* The axes are the character's, whatever lies above the joint. With none set, x and z are taken. */
typedef struct {
    const char *joint; /* NULL leaves all motion in the pose */
    bool x, y, z, yaw;
} stance_root_motion_desc;

typedef struct {
    stance_gaits gaits;
    bool no_gaits; /* rests in the bind pose between actions, as a door does */
    /* A gait starts at its speed plus the hysteresis, and stops at its speed minus it. */
    double walk_speed; /* 0.2 */
    double run_speed;  /* 3 */
    double hysteresis; /* 0.1 */
    bool no_hysteresis;
    double fade; /* between gaits; 0.15 s */
    bool no_fade;
    int event_capacity; /* 256 */
    bool drop_oldest;   /* by default a call whose events would not fit is a fault instead */
    int layer_count;
    const stance_layer_desc *layers;
    stance_root_motion_desc root_motion;
    stance_allocator allocator; /* by default the rig's */
    stance_fault_fn *on_fault;  /* likewise */
    void *fault_data;
    bool inertial; /* fades between gaits are; see stance_action */
    /* A clip fires no markers while its fade times its layer's weight is below this. */
    double marker_weight;
} stance_animator_desc;

/* NULL on failure. When a gait's clip is missing, the last error lists the clips that there are. */
STANCE_API stance_animator *stance_animator_create(const stance_rig *rig,
                                                   const stance_animator_desc *desc);
STANCE_API void stance_animator_destroy(stance_animator *animator);
STANCE_API const stance_rig *stance_animator_rig(const stance_animator *animator);

/* Picks the gait, starts what was asked for since the last update, and then advances by `seconds`,
 * which may be zero. This is the only call, apart from a restore or a seek, that changes the pose.
 */
STANCE_API stance_result stance_animator_update(stance_animator *animator, double speed,
                                                double seconds);

/* ---- Asking for things ---- */

typedef enum {
    STANCE_PLAY_ONCE, /* and then fade back to the gait, or on a layer fade out */
    STANCE_PLAY_HOLD, /* and then keep the last pose */
    STANCE_PLAY_LOOP
} stance_play_mode;

typedef struct {
    int priority;
    bool uninterruptible;
    double fade; /* in, and out again; 0.15 s */
    bool no_fade;
    stance_play_mode mode;
    int layer;
    double rate;  /* 1. Below zero it plays backwards, from the clip's end unless `start` is set */
    double start; /* seconds into the clip, or a blend space's longest clip */
    double end;   /* if set, only the part between `start` and this plays, or loops */
    bool paused;  /* a rate of zero */
    bool yoyo;    /* there and back */
    double fade_out; /* by default as `fade` */
    bool no_fade_out;
    /* The new clip takes over at once, each joint keeps its velocity, and the gap dies away. */
    bool inertial;
    bool whole_travel; /* its root motion is not blended with what it fades in over */
} stance_action;

/* Replaces the layer's playing action only if that is interruptible and has a lower priority, or
 * has reached its end. Otherwise the answer is STANCE_ACTION_BUSY and the last error is empty. A
 * missing clip is STANCE_UNKNOWN_CLIP. */
STANCE_API stance_result stance_animator_play(stance_animator *animator, const char *clip,
                                              const stance_action *action);
STANCE_API stance_result stance_animator_play_id(stance_animator *animator, int clip,
                                                 const stance_action *action);

typedef struct {
    double fade; /* 0.15 s */
    bool no_fade;
    int layer;
    bool inertial;
} stance_cancel;

/* Ends the layer's action, even an uninterruptible one. With none it does nothing. */
STANCE_API stance_result stance_animator_cancel(stance_animator *animator,
                                                const stance_cancel *cancel);

/* These two steer the layer's action, and with none they do nothing. One that holds its last pose
 * moves again, and has no second ending. The rate may be zero or negative. */
STANCE_API stance_result stance_animator_set_rate(stance_animator *animator, int layer,
                                                  double rate);
/* Jumps at once. What is jumped over fires no markers and gives no root motion. */
STANCE_API stance_result stance_animator_seek(stance_animator *animator, int layer, double seconds);

/* Changes the gait clips, with a fade if the one that plays is among those changed. */
STANCE_API stance_result stance_animator_set_gaits(stance_animator *animator,
                                                   const stance_gaits *gaits);
/* The parameters for any blend space on the layer. They start at zero. */
STANCE_API stance_result stance_animator_set_blend(stance_animator *animator, int layer, double x,
                                                   double y);
/* From 0 to 1, for a layer over the base. It starts at 1. */
STANCE_API stance_result stance_animator_set_layer_weight(stance_animator *animator, int layer,
                                                          double weight);
/* The layer's number, or -1 with the last error set. */
STANCE_API int stance_animator_find_layer(const stance_animator *animator, const char *name);

/* ---- What is playing ---- */

typedef enum {
    STANCE_ACTIVITY_IDLE,
    STANCE_ACTIVITY_WALK,
    STANCE_ACTIVITY_RUN,
    STANCE_ACTIVITY_ACTION
} stance_activity;

/* The gait, or STANCE_ACTIVITY_ACTION while the base layer has an action. */
STANCE_API stance_activity stance_animator_activity(const stance_animator *animator);
/* "idle", "walk", "run" or "action". */
STANCE_API const char *stance_activity_name(stance_activity activity);

typedef struct {
    int clip; /* 0 when the layer has no action */
    uint64_t generation;
    int priority;
    bool finished; /* and holding its last pose */
} stance_action_info;

STANCE_API stance_action_info stance_animator_action(const stance_animator *animator, int layer);

typedef struct {
    int clip; /* 0 is the rest pose, or on a higher layer what lies beneath */
    double time, weight;
} stance_playing_clip;

/* Writes what the layer mixes, oldest first, and returns how many there are, even past `capacity`.
 * The weights sum to one. A blend space is given as its clips. */
STANCE_API int stance_animator_playing(const stance_animator *animator, int layer,
                                       stance_playing_clip *clips, int capacity);

/* How far the layer's newest clip has got, from 0 at its start to 1 at its end. */
STANCE_API double stance_animator_phase(const stance_animator *animator, int layer);

/* Move by `translation`, in the character's frame as it was before the update, and then turn by
 * `yaw` radians about +Y. */
typedef struct {
    stance_vec3 translation;
    float yaw;
} stance_root_motion;

/* The last update's movement. */
STANCE_API stance_root_motion stance_animator_root_motion(const stance_animator *animator);

typedef struct {
    stance_vec3 goal;   /* in the character's frame before the update; its height is ignored */
    double distance;    /* lands this far short of the goal */
    const char *marker; /* by then; NULL for the action's end */
    bool keep_heading;  /* by default it also turns to face the goal */
} stance_warp;

/* An update whose root motion is bent so that the action lands at the goal. Call it on every tick,
 * with the goal where it then is. Past the marker, or with no action, it is a plain update. */
STANCE_API stance_result stance_animator_update_warped(stance_animator *animator, double speed,
                                                       double seconds, const stance_warp *warp);

/* ---- Events ---- */

typedef enum {
    STANCE_ANIM_MARKER,
    STANCE_ANIM_FINISHED,
    STANCE_ANIM_INTERRUPTED,
    STANCE_ANIM_CANCELLED
} stance_anim_event_kind;

typedef struct {
    stance_anim_event_kind kind;
    int clip, layer;
    uint64_t generation;                   /* the action's, or 0 for a gait */
    char name[STANCE_MAX_MARKER_NAME + 1]; /* the marker's, or empty */
} stance_anim_event;

/* Takes the oldest event, or returns false. */
STANCE_API bool stance_animator_poll(stance_animator *animator, stance_anim_event *event);
/* How many events `drop_oldest` has lost in all. */
STANCE_API uint64_t stance_animator_dropped_events(const stance_animator *animator);

/* ---- Poses. Sampling changes nothing, so any number of threads may sample at once. ---- */

/* `fraction` runs from 0, before the last update's step, to 1, which is now. */
STANCE_API stance_result stance_animator_sample(const stance_animator *animator, double fraction,
                                                const stance_pose *pose);
/* The same for animators of one rig. Each buffer takes their poses one after another. `tasks` may
 * be NULL. */
STANCE_API stance_result stance_animator_sample_batch(const stance_animator *const *animators,
                                                      size_t count, double fraction,
                                                      const stance_pose *pose,
                                                      const stance_task_hook *tasks);

/* ---- Snapshots, with the events not yet taken ---- */

/* A snapshot is a plain copy for rollback, good for this build and this rig. The size grows with
 * the events that are waiting, and a smaller buffer is refused as STANCE_TOO_LARGE. */
STANCE_API size_t stance_animator_snapshot_size(const stance_animator *animator);
STANCE_API stance_result stance_animator_snapshot(const stance_animator *animator, void *buffer,
                                                  size_t capacity);
/* Refuses a snapshot of another rig or other layers (STANCE_MISMATCH) or a damaged one
 * (STANCE_BAD_FILE), and then changes nothing. */
STANCE_API stance_result stance_animator_restore(stance_animator *animator, const void *buffer,
                                                 size_t size);

#ifdef __cplusplus
}
#endif

#endif
