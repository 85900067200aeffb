/* A stage moves many targets on one fixed tick. Each target has a machine, and may have an
 * animator, a position, a shape, a name and some bytes of the game's own.
 *
 * One tick: input and the events raised since the last tick are posted; each machine updates;
 * motions, tweens and animators advance; strikes and overlaps are found. The events that rules can
 * hear are `pressed.ACTION`, `released.ACTION`, `marker.NAME`, `collide.TAG`, `separate.TAG`,
 * `strike.HITBOX` and `done`.
 *
 * During a tick, an event, request or cue for any target but the one whose callback is running
 * answers STANCE_DEFERRED, and takes effect on the next tick. Variables and positions are written
 * at once. A stale target is refused as STANCE_STALE_TARGET, and a question about one gives zeros,
 * "" or NULL. One thread uses a stage at a time. A null stage is a fault. */
#ifndef STANCE_STAGE_H
#define STANCE_STAGE_H

#include <stance/cue.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_TARGETS = 4000000,
    STANCE_MAX_CHARTS = 1000,       /* on one stage, and likewise rigs */
    STANCE_MAX_INPUT_ACTIONS = 128, /* different names that are held or waiting */
    STANCE_MAX_TAGS = 4096,
    STANCE_MAX_CONTACTS = 2000000,
    STANCE_MAX_BROADCAST = 1000000, /* events that the broadcasts of one tick deliver */
    STANCE_MAX_SPAWNED = 100000, /* targets of a chart, beyond which a statement spawns no more */
    STANCE_MAX_SAVE = 1 << 30    /* bytes */
};

typedef struct stance_stage stance_stage;

/* ---- The stage ---- */

/* May shorten `step`, the root motion that is about to be added to `from`, as at a wall. */
typedef void stance_limit_root_motion_fn(stance_stage *stage, stance_target target,
                                         stance_vec3 from, stance_vec3 *step, void *data);

typedef struct {
    double rate; /* ticks a second; 60 */
    uint64_t seed;
    uint32_t max_catch_up; /* the most ticks that stance_stage_pace gives for one frame; 8 */
    stance_task_hook tasks;
    bool batches_anywhere; /* batch callbacks may be split, and run on the hook's threads */
    stance_simd simd;
    stance_limit_root_motion_fn *limit_root_motion;
    void *limit_data;
    stance_allocator allocator;
    stance_fault_fn *on_fault; /* by default, each chart's own for its targets */
    void *fault_data;
    bool skip_invariants; /* see <stance/prove.h> */
} stance_stage_desc;

/* NULL when refused. Charts are borrowed, and outlive the stage. A rig outlives its targets. */
STANCE_API stance_stage *stance_stage_create(const stance_stage_desc *desc);
/* Removes every target, which runs its exits. Null is harmless; from a callback it is a fault. */
STANCE_API stance_result stance_stage_destroy(stance_stage *stage);
/* Calls `destroy(data)` when the stage is destroyed, after the exits and last added first. By then
 * the stage has let go of its charts and rigs. */
STANCE_API stance_result stance_stage_add_cleanup(stance_stage *stage, void (*destroy)(void *data),
                                                  void *data);

/* A fault inside the tick goes to the handler and the observers, and the tick goes on. */
STANCE_API stance_result stance_stage_tick(stance_stage *stage);
/* The ticks finished so far, which is the number of the running tick or else the next. */
STANCE_API uint64_t stance_stage_ticks(const stance_stage *stage);
STANCE_API double stance_stage_rate(const stance_stage *stage);

typedef struct {
    uint32_t ticks;  /* to run now */
    double fraction; /* from 0 to 1, at which to draw once they have run */
    double dropped;  /* seconds given up after a stall */
} stance_frame;

/* Turns a frame's seconds into whole ticks, and keeps the remainder for the next frame. */
STANCE_API stance_frame stance_stage_pace(stance_stage *stage, double seconds);

/* Makes a chart known without spawning from it, as loading and replaying need. Saves know a chart
 * by its name, and charts of one name by the order in which the stage met them. */
STANCE_API stance_result stance_stage_add_chart(stance_stage *stage, stance_chart *chart);
/* The same for a rig that spawns bring in place of their chart's. Saves know it by `name`; one with
 * no name has to have the same joints and clips when the save is loaded. */
STANCE_API stance_result stance_stage_add_rig(stance_stage *stage, const stance_rig *rig,
                                              const char *name);
/* Makes room for this many targets of a chart in all, and for this many more of their locks,
 * events, requests and running cues. */
STANCE_API stance_result stance_stage_reserve(stance_stage *stage, stance_chart *chart,
                                              uint32_t targets, uint32_t parts);

/* ---- Targets ---- */

/* What is left zero comes from the chart's stance_target_defaults. */
typedef struct {
    void *user;       /* the game's entity, which stance_machine_user gives back */
    const char *name; /* up to STANCE_MAX_NAME bytes; it need not be unique */
    stance_vec3 position;
    float yaw;
    bool placed; /* takes `position` and `yaw` even where they are zero */
    const stance_rig *rig;
    const char *tag;
    stance_shape shape;
    const void *data; /* the chart's `data_size` bytes; by default zeros */
} stance_spawn;

/* Gives 0 and sets the last error when refused, as for a clip that the rig lacks. A null chart
 * gives a target with no states, such as a wall.
 *
 * The machine starts on the next tick, or sooner if it is given an event, a cue or a request; a
 * change starts it in that state instead. From a callback, spawning and removing take effect when
 * the tick or the outer call ends. The new handle is good at once for the calls that change a
 * target, which wait until then, but there is no machine yet and no answer to questions. */
STANCE_API stance_target stance_stage_spawn(stance_stage *stage, stance_chart *chart,
                                            const stance_spawn *spawn);
/* Makes the chart known, and spawns the `count` of its defaults, `times` over. One target is named
 * after the chart, and several are NAME#1, NAME#2 and so on. From a callback it is a fault. */
STANCE_API stance_result stance_stage_populate(stance_stage *stage, stance_chart *chart,
                                               uint32_t times);
/* Runs its exits and ends its contacts. */
STANCE_API stance_result stance_stage_remove(stance_stage *stage, stance_target target);

/* Writes up to `capacity` targets of `chart`, or with NULL of every chart, in the order that they
 * update, and returns how many there are. */
STANCE_API size_t stance_stage_targets(const stance_stage *stage, const stance_chart *chart,
                                       stance_target *targets, size_t capacity);
/* The first target of that name, or 0 with the last error set. */
STANCE_API stance_target stance_stage_find(const stance_stage *stage, const char *name);

STANCE_API bool stance_target_exists(const stance_stage *stage, stance_target target);
/* Every machine call works on it but update and destroy. Good until the target is removed. */
STANCE_API stance_machine *stance_target_machine(const stance_stage *stage, stance_target target);
/* NULL and 0 for a lone machine. */
STANCE_API stance_stage *stance_machine_stage(const stance_machine *machine);
STANCE_API stance_target stance_machine_target(const stance_machine *machine);

/* The machine calls of these names, by handle. */
STANCE_API stance_result stance_target_set(stance_stage *stage, stance_target target,
                                           const char *variable, double value);
STANCE_API stance_result stance_target_send(stance_stage *stage, stance_target target,
                                            const char *event, const stance_message *message);
STANCE_API stance_result stance_target_change(stance_stage *stage, stance_target target,
                                              const char *state, const stance_request *request);

typedef struct {
    const char *tag; /* NULL for any */
    stance_vec3 centre;
    double radius; /* 0 for any distance */
} stance_audience;

/* Posts the event to every target in the audience but the message's `other`, for the next tick. A
 * null audience is all of them. The message has no delay. What finds no room is one fault. */
STANCE_API stance_result stance_stage_broadcast(stance_stage *stage, const char *event,
                                                const stance_message *message,
                                                const stance_audience *audience);

/* Also for a target whose spawn has yet to take effect. NULL for a stale one, or one with none. */
STANCE_API stance_chart *stance_target_chart(const stance_stage *stage, stance_target target);

STANCE_API stance_result stance_target_set_user(stance_stage *stage, stance_target target,
                                                void *user);
/* These pointers, and those of stance_target_animator, stance_stage_floats and
 * stance_stage_integers, are good until the next spawn, reserve, restore, load or reload. */
STANCE_API const char *stance_target_name(const stance_stage *stage, stance_target target);
STANCE_API void *stance_target_data(stance_stage *stage, stance_target target);

/* ---- Shared variables ---- */

/* One of the stage's charts must have declared the name. A write takes effect at once. Any target
 * that has the variable also reads and writes it as one of its own. */
STANCE_API stance_result stance_stage_set_shared(stance_stage *stage, const char *name,
                                                 double value);
/* 0, with the last error set, when there is none. */
STANCE_API double stance_stage_get_shared(const stance_stage *stage, const char *name);

/* ---- Variables as plain arrays ---- */

/* A variable of all the chart's targets, to read and write by row. NULL, with the last error set,
 * for a variable that is not of that type or a chart that the stage does not have. */
STANCE_API float *stance_stage_floats(stance_stage *stage, const stance_chart *chart,
                                      const char *variable);
STANCE_API int32_t *stance_stage_integers(stance_stage *stage, const stance_chart *chart,
                                          const char *variable);
/* The length of those arrays. Rows count from 0 in the order spawned, and never move; a removed
 * target's row is harmless to write, and is used again. */
STANCE_API uint32_t stance_stage_row_count(const stance_stage *stage, const stance_chart *chart);
/* -1 for a stale target, and 0 for a row that has no target. */
STANCE_API int32_t stance_target_row(const stance_stage *stage, stance_target target);
STANCE_API stance_target stance_stage_target_at(const stance_stage *stage,
                                                const stance_chart *chart, uint32_t row);

/* ---- Input ---- */

#define STANCE_EVERY_TARGET (-1)

/* Input acts on the next tick to start. A press always gives its edge, and a release does if the
 * action was held. A paused or stopped target misses presses. The release of a press that it did
 * hear waits for the end of the pause. */
STANCE_API stance_result stance_target_press(stance_stage *stage, stance_target target,
                                             const char *action);
STANCE_API stance_result stance_target_release(stance_stage *stage, stance_target target,
                                               const char *action);
/* For polled devices: presses or releases only where that changes whether the action is held. */
STANCE_API stance_result stance_target_set_held(stance_stage *stage, stance_target target,
                                                const char *action, bool held);
/* As of the running tick, or else the last. Expressions ask with `held(action)`. */
STANCE_API bool stance_target_is_held(const stance_stage *stage, stance_target target,
                                      const char *action);

/* ---- Place and contact ---- */

STANCE_API stance_vec3 stance_target_position(const stance_stage *stage, stance_target target);
STANCE_API float stance_target_yaw(const stance_stage *stage, stance_target target);
/* For drawing: `fraction` runs from 0, before the last tick's motions and tweens, to 1, now. */
STANCE_API stance_placement stance_target_placement(const stance_stage *stage, stance_target target,
                                                    double fraction);
/* These two jump, with nothing drawn in between. */
STANCE_API stance_result stance_target_set_position(stance_stage *stage, stance_target target,
                                                    stance_vec3 position);
STANCE_API stance_result stance_target_set_yaw(stance_stage *stage, stance_target target,
                                               float yaw);

/* NULL takes the shape away. */
STANCE_API stance_result stance_target_set_shape(stance_stage *stage, stance_target target,
                                                 const stance_shape *shape);
STANCE_API stance_shape stance_target_shape(const stance_stage *stage, stance_target target);
/* NULL goes back to the chart's. A contact ends under the tag that it began with. */
STANCE_API stance_result stance_target_set_tag(stance_stage *stage, stance_target target,
                                               const char *tag);
/* Good until the next call that changes the stage. */
STANCE_API const char *stance_target_tag(const stance_stage *stage, stance_target target);

/* A contact from the game's physics engine, which the rules hear of on the next tick to start.
 * Saying the same again changes nothing. A pair touches while this or its shapes say so. */
STANCE_API stance_result stance_stage_set_contact(stance_stage *stage, stance_target a,
                                                  stance_target b, bool touching);
STANCE_API bool stance_stage_touching(const stance_stage *stage, stance_target a, stance_target b);

/* ---- Playing things by hand ---- */

/* Each starts a cue, which has no expressions. Unless it is detached, it belongs to the state whose
 * callback is running, or else to the target's current state. A clip gives way to priorities as in
 * stance_animator_play. */
STANCE_API stance_result stance_target_play(stance_stage *stage, stance_target target,
                                            const stance_play *play);
STANCE_API stance_result stance_target_tween(stance_stage *stage, stance_target target,
                                             const stance_tween *tween);
STANCE_API stance_result stance_target_move(stance_stage *stage, stance_target target,
                                            const stance_motion *motion);

/* Each ends cues where they are, waiting ones too, and they count as ended for `done`. A null
 * `layer` is the base, and a null `value` means every tween. */
STANCE_API stance_result stance_target_cancel_play(stance_stage *stage, stance_target target,
                                                   const char *layer);
STANCE_API stance_result stance_target_cancel_tween(stance_stage *stage, stance_target target,
                                                    const char *value);
STANCE_API stance_result stance_target_cancel_motion(stance_stage *stage, stance_target target);

/* What the animator is given where no expression or motion gives it. */
STANCE_API stance_result stance_target_set_speed(stance_stage *stage, stance_target target,
                                                 double speed);
STANCE_API stance_result stance_target_set_blend(stance_stage *stage, stance_target target,
                                                 const char *layer, double x, double y);
STANCE_API stance_result stance_target_set_layer_weight(stance_stage *stage, stance_target target,
                                                        const char *layer, double weight);

/* To ask questions of and to sample. NULL for a target with no rig. */
STANCE_API const stance_animator *stance_target_animator(const stance_stage *stage,
                                                         stance_target target);
/* stance_animator_sample_batch for targets of one rig, split over the stage's task hook. */
STANCE_API stance_result stance_stage_sample(stance_stage *stage, const stance_target *targets,
                                             size_t count, double fraction,
                                             const stance_pose *pose);

/* ---- Observing ---- */

typedef enum {
    STANCE_REPORT_NOTICE,    /* `notice`, from the target's machine */
    STANCE_REPORT_GAIT,      /* a gait has begun to play; `text` is "idle", "walk" or "run" */
    STANCE_REPORT_ANIMATION, /* `animation`, a marker or an ending; `text` is its clip's name */
    STANCE_REPORT_DONE,      /* `state` has finished what it started */
    STANCE_REPORT_PRESSED,   /* `text` is the action; the target may be STANCE_EVERY_TARGET */
    STANCE_REPORT_RELEASED,
    STANCE_REPORT_COLLIDE, /* once for each of the two; `other`, and its tag in `text` */
    STANCE_REPORT_SEPARATE,
    STANCE_REPORT_SPAWNED,
    STANCE_REPORT_REMOVED,   /* after its exits, with no machine */
    STANCE_REPORT_VANISHED,  /* a restore or a load took it away; no machine */
    STANCE_REPORT_RETURNED,  /* one brought it back, with no user pointer, observers or mailbox */
    STANCE_REPORT_RESTARTED, /* a reload took away its state, whose path is `text` */
    /* These have no target. */
    STANCE_REPORT_RESTORED, /* by a restore or a load; comes after the targets' own reports */
    STANCE_REPORT_RELOADED, /* `text` is the chart's name; comes before any restart */
    STANCE_REPORT_TICK_BEGINS,
    STANCE_REPORT_TICK_ENDS,
    /* `target` has struck `other`. `text` is "HITBOX.HURTBOX"; `strike` is in <stance/strike.h>. */
    STANCE_REPORT_STRIKE
} stance_report_kind;

/* Its pointers are good during the call. */
typedef struct {
    stance_report_kind kind;
    uint64_t tick;
    stance_target target;
    const stance_machine *machine;
    void *user;
    const char *text; /* never NULL */
    const stance_notice *notice;
    const stance_anim_event *animation;
    stance_target other;
    stance_state_id state;
    const struct stance_strike *strike;
} stance_report;

/* It may spawn, remove, set user pointers and change other targets, as a callback may. While the
 * stage is being restored, loaded or reloaded it may only set user pointers and ask questions. */
typedef void stance_report_fn(stance_stage *stage, const stance_report *report, void *data);

STANCE_API stance_result stance_stage_add_observer(stance_stage *stage, stance_report_fn *observer,
                                                   void *data);
STANCE_API stance_result stance_stage_remove_observer(stance_stage *stage,
                                                      stance_report_fn *observer, void *data);

/* ---- Rollback, saves and replay. From a callback, each of these but the hash is a fault. ---- */

/* Of everything that simulation reads; the same on every platform. */
STANCE_API uint64_t stance_stage_hash(const stance_stage *stage);

/* A snapshot is a plain copy, good for this build and for a stage that met the same charts and rigs
 * in the same order. Its size changes as the stage runs; a smaller buffer is STANCE_TOO_LARGE.
 * Restoring runs none of the charts' callbacks. It trusts the bytes: use a save for anything that
 * has been on a disk or a network. A handle that now means another spawn is reported as vanished
 * and then as returned. */
STANCE_API size_t stance_stage_snapshot_size(const stance_stage *stage);
STANCE_API stance_result stance_stage_snapshot(const stance_stage *stage, void *buffer,
                                               size_t capacity);
STANCE_API stance_result stance_stage_restore(stance_stage *stage, const void *buffer, size_t size);

/* Bytes of the game's own that go along with a save or a recording. */
typedef struct {
    const void *bytes;
    size_t size;
} stance_attachment;

/* A save is the lasting form, matched by names. `attachment` may be NULL. A file is written under a
 * temporary name and then renamed. */
STANCE_API stance_result stance_stage_save(const stance_stage *stage, stance_sink sink,
                                           const stance_attachment *attachment);
STANCE_API stance_result stance_stage_save_file(const stance_stage *stage, const char *path,
                                                const stance_attachment *attachment);
/* Replaces every target, and takes on the save's tick, rate and seed. The stage must know its
 * charts. A refusal changes nothing: STANCE_BAD_FILE for damage, STANCE_UNSUPPORTED for a newer
 * format, STANCE_MISMATCH for a chart, rig, active state or playing clip that is gone. */
STANCE_API stance_result stance_stage_load(stance_stage *stage, const void *bytes, size_t size);
STANCE_API stance_result stance_stage_load_file(stance_stage *stage, const char *path);
/* Finds the attachment in a save or a recording. It points into `bytes`. */
STANCE_API stance_result stance_attachment_find(const void *bytes, size_t size,
                                                stance_attachment *attachment);

/* Writes a save, and from then on every outside call and each tick's hashes, one write a tick. What
 * callbacks and observers do is left out, since they do it again in a replay. The sink may ask the
 * stage questions and stop the recording; any other call is a fault. So is a write that fails,
 * which is reported at once and ends the recording. */
STANCE_API stance_result stance_stage_start_recording(stance_stage *stage, stance_sink sink,
                                                      const stance_attachment *attachment);
/* STANCE_IO_ERROR or STANCE_OUT_OF_MEMORY if the recording had to end early. Destroying the stage
 * also stops it. */
STANCE_API stance_result stance_stage_stop_recording(stance_stage *stage);

typedef struct {
    uint64_t ticks; /* that ran and agreed */
    bool cut_short; /* the recording was never stopped; it was played to its last whole tick */
    bool differs;
    uint64_t tick;        /* the first that differs */
    stance_target target; /* the first that differs on it, or 0 if only the stage itself does */
    bool earlier_version; /* an earlier version made it, so a correction may be why it differs */
} stance_replay_outcome;

/* Loads the recording's save and plays the rest. At the first difference it answers
 * STANCE_MISMATCH, and leaves the stage just after that tick. `outcome` may be NULL. */
STANCE_API stance_result stance_stage_replay(stance_stage *stage, const void *bytes, size_t size,
                                             stance_replay_outcome *outcome);

/* Moves the targets of `chart` to `replacement`, after which `chart` and its rig may be destroyed.
 * States, variables, times, locks and cues carry over by name, and a target whose state is gone
 * restarts. A refusal changes nothing. STANCE_IN_USE while recording. */
STANCE_API stance_result stance_stage_reload(stance_stage *stage, stance_chart *chart,
                                             stance_chart *replacement);
/* The same for several charts: all of them, or none. */
STANCE_API stance_result stance_stage_reload_all(stance_stage *stage, stance_chart *const *charts,
                                                 stance_chart *const *replacements, size_t count);

#ifdef __cplusplus
}
#endif

#endif
