/* Blows that land: windows in clips, and hitboxes and hurtboxes on joints.
 *
 * Once a tick, after the cues have advanced, each live hitbox is swept along the way that it came.
 * Where it meets another target's hurtbox, its own target gets the event `strike.HITBOX.HURTBOX`,
 * with the victim as `other`. A victim with no hurtbox is struck on its shape, and the event is
 * `strike.HITBOX`. A rule on `strike.HITBOX` hears both. */
#ifndef STANCE_STRIKE_H
#define STANCE_STRIKE_H

#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_WINDOWS = 32,  /* in one clip */
    STANCE_MAX_BOXES = 64,    /* different names of hitboxes and hurtboxes in one chart */
    STANCE_MAX_BOX_NAME = 48, /* bytes; likewise for a window */
};

/* ---- Windows ---- */

/* A stretch of a clip. It is open from `from` until just before `to`, and it closes at once if the
 * clip is cancelled or another takes its place. Names are matched in any case. */
typedef struct {
    const char *name;
    double from, to; /* seconds */
} stance_window;

/* Several windows may share a name. Refuses a name that is empty, too long or not UTF-8
 * (STANCE_BAD_NAME), an end past the clip's (STANCE_TOO_LARGE) and a blend space
 * (STANCE_UNSUPPORTED), which has the windows of its heaviest clip. */
STANCE_API stance_result stance_rig_add_window(stance_rig *rig, const char *clip,
                                               const stance_window *window);
/* The number of the first clip that has a window of that name, or 0 with the last error set. */
STANCE_API int stance_rig_find_window(const stance_rig *rig, const char *name);
/* These two write up to `capacity` windows, and return how many there are. The names last as long
 * as the rig. */
STANCE_API size_t stance_rig_windows(const stance_rig *rig, int clip, stance_window *windows,
                                     size_t capacity);
STANCE_API size_t stance_animator_open_windows(const stance_animator *animator,
                                               stance_window *windows, size_t capacity);
/* Whether a window of that name is open on any layer. Expressions ask with `during(name)`. */
STANCE_API bool stance_animator_during(const stance_animator *animator, const char *name);

/* ---- Hitboxes and hurtboxes ---- */

typedef enum { STANCE_HITBOX, STANCE_HURTBOX } stance_box_kind;

/* A sphere, or a capsule from one point to another. Sizes and offsets are in metres, whatever the
 * joint's scale, and an offset turns with its joint. */
typedef struct stance_box {
    stance_box_kind kind;
    const char *name; /* with no dot; it takes the place of an earlier box of its kind and name */
    float radius;
    const char *joint; /* NULL for the target's own position and heading */
    stance_vec3 offset;
    /* Either of these makes it a capsule, as does `capsule` where the end has neither. */
    const char *end_joint; /* by default `joint` */
    stance_vec3 end_offset;
    bool capsule;

    /* The window in which it is live; by default always. Hitboxes that share a window strike each
     * victim once between them. One with no window strikes each victim once in a state's visit, or
     * if it belongs to no state, once each time that they meet. */
    const char *during;
    const char
        *against; /* the tags that a hitbox can strike, with commas between; by default any */
    /* In place of all the above but `kind`: turns off the earlier box of that `name`, or with no
     * name every one of its kind. A target whose hurtboxes are off is not struck on its shape. */
    bool off;
} stance_box;

/* The box lasts for each visit of `state`, or with NULL for the target's whole life. Joints are
 * looked up when a target is spawned. A box is a cue, so stance_chart_make_cue takes one too. */
STANCE_API stance_result stance_chart_add_box(stance_chart *chart, const char *state,
                                              const stance_box *box);

/* Writes up to `capacity` of the boxes that last a target's whole life, and returns how many there
 * are. A sphere is given as a capsule whose ends are the same. Their names last as long as the
 * chart. <stance/inspect.h> has the states' among their cues. */
STANCE_API size_t stance_chart_boxes(const stance_chart *chart, stance_box *boxes, size_t capacity);

typedef struct {
    stance_box_kind kind;
    const char *name;     /* it lasts as long as the chart */
    stance_vec3 from, to; /* in the world; the same for a sphere */
    float radius;
} stance_live_box;

/* For drawing: writes up to `capacity` of the boxes that are live now, placed at a `fraction` of
 * the last tick, and returns how many there are. */
STANCE_API size_t stance_target_boxes(const stance_stage *stage, stance_target target,
                                      double fraction, stance_live_box *boxes, size_t capacity);

/* What a report of the kind STANCE_REPORT_STRIKE points to. */
typedef struct stance_strike {
    const char *hitbox;
    const char *hurtbox; /* "" for the victim's shape */
    stance_vec3 point;   /* where they first met */
    float fraction;      /* of the tick, when they did */
} stance_strike;

#ifdef __cplusplus
}
#endif

#endif
