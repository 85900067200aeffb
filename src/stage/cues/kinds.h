/* The table of cue kinds. A kind is one file that defines a row, and a line in kinds.c. */
#ifndef STN_STAGE_CUES_KINDS_H
#define STN_STAGE_CUES_KINDS_H

#include "stage/cues/instance.h"

/* The expressions of a description, as text. */
typedef struct {
    const char *numbers[STN_PLAN_NUMBERS];
    const char *const *path; /* NULL, or three for each point */
} stn_cue_texts;

/* One target's tick, as its cues advance through it. */
typedef struct {
    double seconds; /* scaled by the target's time */
    double speed;   /* for the gait, in metres a second; below zero until a cue has given one */
} stn_cue_step;

/* Which older instances of its kind stn_instance_take_over ends. */
typedef enum { STN_RIVALS_ALL, STN_RIVALS_SAME_WHAT, STN_RIVALS_SAME_VISIT } stn_cue_rivals;

/* Which member of an instance's union a kind uses. */
typedef enum { STN_KEEPS_ELAPSED, STN_KEEPS_GENERATION, STN_KEEPS_PATH } stn_cue_progress;

enum { STN_EVERY_MODE = 0xffff, STN_MOST_CUE_CLIPS = 3 };

/* Every function but `describe` and `caption` may be NULL. */
typedef struct {
    const char *name;   /* as inspection and errors give it */
    size_t desc_offset; /* of its pointer in stance_cue_desc */
    /* Its numbers, by the fields that give them. An instance has room for just this many. */
    uint8_t number_count;
    const char *number_names[STN_PLAN_NUMBERS];
    uint16_t unsigned_numbers; /* a bit for each that cannot be negative */
    uint8_t last_mode;
    const char *mode_name;
    uint16_t rig_modes;     /* a bit for each mode that needs a rig */
    uint16_t path_modes;    /* and for each that has a path */
    uint16_t seeking_modes; /* and for each that may raise STN_LOST_EVENT */
    stn_cue_rivals rivals;
    stn_cue_progress progress;
    bool is_background; /* a chained cue never waits for it */
    bool is_chart_only; /* it cannot be started by hand, or outlast its cue in a reload */

    /* Validating. Fills in `cue`, whose kind is set, and returns NULL or else what is wrong. */
    const char *(*describe)(const stance_cue_desc *desc, stn_cue *cue, stn_cue_texts *texts);
    /* Adds its label, such as "play Punch". */
    void (*caption)(stn_caption *caption, const stn_cue *cue);
    /* For the checker: the clips that it names, any of which may be left NULL. */
    void (*clips)(const stn_cue *cue, const char *names[STN_MOST_CUE_CLIPS]);

    /* Binding. Looks a name up in the chart, for an instance's `what`. */
    stance_result (*resolve)(const stance_chart *chart, const stn_cue *cue, uint32_t *what);
    /* For a kind that keeps lists of its own in the chart: makes room, and then adds a new cue. */
    bool (*reserve_in_chart)(stance_chart *chart);
    void (*enrol)(stn_chart_cues *cues, const stn_cue *cue);
    /* Looks names up in a rig, for the modes that need one. An instance starts with the binding's
     * `what` and `layer`, and stn_instance_binding gives the rest. */
    stance_result (*bind)(const stn_anim_setup *setup, const stn_cue *cue,
                          stn_cue_binding *binding);
    /* Whether it writes its target's place, which then has to have a column. */
    bool (*moves)(uint32_t what);
    /* Makes any other room that an instance needs. False when out of memory. */
    bool (*reserve)(stn_target_ref ref, const stn_cue_instance *instance);

    /* Running. Its turn has come, and its phase is STN_INSTANCE_RUNNING. */
    stance_result (*begin)(stn_target_ref ref, stn_cue_instance *instance,
                           stn_animator_access *access);
    /* The first pass, on the calling thread: reads expressions and other targets. It is called once
     * any of the target's instances has changed, and on the next tick too if it returns true. */
    bool (*steer)(stn_target_ref ref, stn_cue_instance *instance, stn_animator_access *access);
    /* The second, before the animator, while it is running or delayed. This and `follow` run on any
     * thread, and touch their own row alone. To end, it sets its phase. */
    void (*advance)(stn_target_ref ref, stn_cue_instance *instance, stn_cue_step *step);
    /* After the animator, while it is running. It is skipped on a tick in which the animator only
     * coasted, unless its mode is among `ever_following_modes`. `animated` is false when the
     * animator could not be updated. */
    void (*follow)(stn_target_ref ref, stn_cue_instance *instance, bool animated);
    uint16_t ever_following_modes;
    /* Whether `follow` calls the game, and so has to wait for the calling thread. */
    bool (*follow_calls_game)(stn_target_ref ref, const stn_cue_instance *instance);
    /* Its state has left, or it was cancelled. `was` is the phase that it had. */
    void (*end)(stn_target_ref ref, stn_cue_instance *instance, stn_instance_phase was,
                stn_animator_access *access);
    /* Which instances a cancel with this name means. With no function, it means them all. */
    stance_result (*find_cancelled)(stn_target_ref ref, const char *name, stn_cue_filter *filter);

    /* Saving. The plan, the numbers and the progress are done for it: these are for `what` and
     * `layer`, by name. `read` gives the cue's `name`, and false when something is gone. */
    void (*write)(stn_target_ref ref, const stn_cue_instance *instance, stn_writer *writer);
    bool (*read)(stn_target_ref ref, stn_cue_instance *instance, stn_reader *reader,
                 const char **name);
} stn_cue_type;

/* By stn_cue_kind, and then a row with no functions for visits. */
extern const stn_cue_type *const stn_cue_types[STN_CUE_KINDS + 1];

static inline const stn_cue_type *stn_instance_type(const stn_cue_instance *instance) {
    return stn_cue_types[instance->kind];
}

/* It is also asked of modes that have yet to be checked. */
static inline bool stn_mode_is_among(unsigned mode, uint16_t modes) {
    return mode < 16 && (modes >> mode & 1);
}

static inline bool stn_plan_needs_rig(const stn_cue_plan *plan) {
    return stn_mode_is_among(plan->mode, stn_cue_types[plan->kind]->rig_modes);
}

static inline bool stn_plan_has_path(const stn_cue_plan *plan) {
    return stn_mode_is_among(plan->mode, stn_cue_types[plan->kind]->path_modes);
}

static inline bool stn_kind_moves(unsigned kind, uint32_t what) {
    return stn_cue_types[kind]->moves && stn_cue_types[kind]->moves(what);
}

/* For `moves`. */
bool stn_cue_always_moves(uint32_t what);

/* Checks a description and fills in `cue`, which borrows its names and path and has no expressions.
 * With `texts`, the expressions' texts are put there; without, having any is a fault. */
stance_result stn_cue_describe(const stn_faults *faults, const stance_cue_desc *desc, stn_cue *cue,
                               stn_cue_texts *texts);

#endif
