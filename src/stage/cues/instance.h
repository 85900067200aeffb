/* A cue instance is a cue that is running, or waiting its turn, on one target. A target's instances
 * are a list, oldest first, which also has an entry for each visit of a state that has started any.
 */
#ifndef STN_STAGE_CUES_INSTANCE_H
#define STN_STAGE_CUES_INSTANCE_H

#include "stage/cues/cue.h"
#include "stage/world/fields.h"
#include "stage/world/reports.h"
#include "stage/world/signals.h"

/* Saves store these numbers. */
typedef enum {
    STN_INSTANCE_WAITING, /* for the instance `after` */
    STN_INSTANCE_DELAYED, /* a tween that has yet to take hold of its value */
    STN_INSTANCE_RUNNING, /* for a visit: it is owed a `done` */
    STN_INSTANCE_RESTING, /* a clip that holds its last pose, or a visit that is owed nothing */
    STN_INSTANCE_SHELVED, /* a loop that another clip has interrupted */
    STN_INSTANCE_ENDED    /* to be taken off the list */
} stn_instance_phase;

enum { STN_INSTANCE_VISIT = STN_CUE_KINDS, STN_POINTS_PER_PAGE = 9 };

typedef struct {
    uint32_t next, serial;
    uint32_t visit; /* its serial; 0 when detached */
    stance_state_id state;
    uint32_t after;
    uint32_t cue;  /* 0 for one that was started by hand */
    uint32_t what; /* the clip, the value tweened, or the path's first page */
    uint32_t point, point_count;
    uint16_t phase, layer;
    double elapsed;
    uint64_t generation;
    stn_cue_plan plan;
} stn_cue_instance;

/* A stretch of a path. These share the instances' pool. */
typedef struct {
    uint32_t next;
    stance_vec3 points[STN_POINTS_PER_PAGE];
} stn_path_page;

static inline stn_cue_instance *stn_instance_at(stn_target_ref ref, uint32_t index) {
    return index ? stn_pool_at(&ref.group->parts.instances, index) : NULL;
}

static inline stn_cue_instance *stn_first_instance(stn_target_ref ref) {
    const stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    return list ? stn_instance_at(ref, list->first) : NULL;
}

#define STN_EACH_INSTANCE(instance, ref)                                                           \
    for (stn_cue_instance * (instance) = stn_first_instance(ref); (instance);                      \
         (instance) = stn_instance_at(ref, (instance)->next))

static inline bool stn_instance_is(const stn_cue_instance *instance, unsigned kind) {
    return instance->plan.kind == kind && instance->phase != STN_INSTANCE_ENDED;
}

static inline bool stn_instance_is_over(const stn_cue_instance *instance) {
    return instance->phase == STN_INSTANCE_ENDED || instance->phase == STN_INSTANCE_RESTING;
}

static inline bool stn_instance_moves(const stn_cue_instance *instance) {
    return instance->plan.kind == STN_CUE_MOTION ||
           (instance->plan.kind == STN_CUE_TWEEN && instance->what < STN_FIRST_VARIABLE);
}

static inline const stn_cue *stn_instance_cue(stn_target_ref ref,
                                              const stn_cue_instance *instance) {
    return instance->cue ? stn_cues_of(ref.group->chart)->cues[instance->cue - 1] : NULL;
}

/* A row's animator with room for the few events of one call, which observers hear afterwards. */
typedef struct {
    stance_animator animator;
    stn_anim_queue queue;
    stn_anim_event items[2 * (STANCE_MAX_LAYERS + 1)];
} stn_animator_access;

/* Starts a cue for the active `state`, or with 0 for none. */
stance_result stn_target_start_cue(stn_target_ref ref, stance_state_id state, const stn_cue *cue);
/* Begins a cue instance whose turn has come. */
stance_result stn_instance_begin(stn_target_ref ref, stn_cue_instance *instance,
                                 stn_animator_access *access);
void stn_target_end_visit(stn_target_ref ref, stance_state_id state);
stance_result stn_target_cancel(stn_target_ref ref, stn_cue_kind kind, const char *name);
/* Ends the instances before `instance` that move the same thing. */
void stn_instance_take_over(stn_target_ref ref, const stn_cue_instance *instance);
/* Reads the expression for one of its numbers, if it has one. */
bool stn_instance_read(stn_target_ref ref, stn_cue_instance *instance, unsigned number);
double stn_instance_evaluate(stn_target_ref ref, const stn_cue_instance *instance,
                             const stn_expression *expression);
/* Whether something finite that it started has yet to end. */
bool stn_visit_is_busy(stn_target_ref ref, const stn_cue_instance *visit);
/* Raises `done` where it is owed, and drops the instances that have ended. */
void stn_target_tidy_instances(stn_target_ref ref);

#endif
