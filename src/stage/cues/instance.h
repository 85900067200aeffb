/* A cue instance is a cue that is running, or waiting its turn, on one target. Those of one kind
 * lie together in an array of their group's. Links put a target's own in order, oldest first, with
 * an entry for each visit of a state that has started any. */
#ifndef STN_STAGE_CUES_INSTANCE_H
#define STN_STAGE_CUES_INSTANCE_H

#include "stage/cues/cue.h"
#include "stage/world/fields.h"
#include "stage/world/player.h"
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

enum { STN_INSTANCE_VISIT = STN_CUE_KINDS };

/* Where it is stored it is cut short: a visit before `what`, and a cue after its kind's last
 * number. So it is never copied whole. */
typedef struct {
    uint32_t next, serial;
    uint32_t visit; /* its serial; 0 when detached */
    stance_state_id state;
    uint8_t kind, phase, mode, ease;
    uint16_t flags, layer;
    uint32_t after;
    uint32_t cue;  /* 0 for one that was started by hand */
    uint32_t what; /* the kind's own, such as the clip or the value tweened; a path's first page */
    int32_t priority;
    union {
        double elapsed;
        uint64_t generation; /* of the animator's action */
        struct {
            uint32_t point, point_count;
        };
    };
    double numbers[STN_PLAN_NUMBERS];
} stn_cue_instance;

static inline stn_cue_instance *stn_instance_at(stn_target_ref ref, uint32_t link) {
    const stn_columns *parts = &ref.group->parts;
    uint32_t index = link & (STN_LINK_IN_COLUMN - 1);
    if (link & STN_LINK_IN_COLUMN)
        return (void *)(parts->columns[index] + (size_t)ref.row * parts->sizes[index]);
    return link ? stn_pool_at(&parts->instances[link >> STN_LINK_BITS], index) : NULL;
}

static inline uint32_t stn_first_link(stn_target_ref ref) {
    const stn_instance_list *list = stn_target_column(ref, STN_COLUMN_INSTANCES);
    return list ? list->first : 0;
}

static inline stn_cue_instance *stn_first_instance(stn_target_ref ref) {
    return stn_instance_at(ref, stn_first_link(ref));
}

#define STN_EACH_INSTANCE(instance, ref)                                                           \
    for (stn_cue_instance * (instance) = stn_first_instance(ref); (instance);                      \
         (instance) = stn_instance_at(ref, (instance)->next))

static inline bool stn_instance_is(const stn_cue_instance *instance, unsigned kind) {
    return instance->kind == kind && instance->phase != STN_INSTANCE_ENDED;
}

static inline bool stn_instance_is_over(const stn_cue_instance *instance) {
    return instance->phase == STN_INSTANCE_ENDED || instance->phase == STN_INSTANCE_RESTING;
}

/* NULL for one that was started by hand. */
static inline const stn_cue *stn_instance_cue(stn_target_ref ref,
                                              const stn_cue_instance *instance) {
    const stn_chart_cues *cues = ref.group->chart->stage_data;
    return instance->cue ? cues->cues[instance->cue - 1] : NULL;
}

/* Only for a chart's own cue, on a target with an animator. */
static inline const stn_cue_binding *stn_instance_binding(stn_target_ref ref,
                                                          const stn_cue_instance *instance) {
    STN_ASSERT(instance->cue && stn_target_player(ref));
    const stn_player *player = stn_target_column(ref, STN_COLUMN_PLAYER);
    return &ref.group->rig_bindings[player->rig_binding - 1].bindings[instance->cue - 1];
}

static inline stn_turns *stn_target_turns(stn_target_ref ref) {
    return &ref.group->parts.turns[ref.row / STN_TURN_ROWS];
}

static inline uint64_t stn_turn_bit(uint32_t row) {
    return (uint64_t)1 << (row % STN_TURN_ROWS);
}

/* Has the next tick look at all of the target's instances. Whatever changes them or its animator,
 * outside the functions of a kind's row, calls this. */
static inline void stn_target_stir(stn_target_ref ref) {
    if (!ref.group->parts.turns)
        return;
    stn_turns *turns = stn_target_turns(ref);
    uint64_t others = ~stn_turn_bit(ref.row);
    turns->surveyed &= others;
    turns->steering &= others;
    turns->calm &= others;
    turns->measured &= others;
}

/* A row's animator with room for the few events of one call, which observers hear afterwards. */
typedef struct {
    stance_animator animator;
    stn_anim_queue queue;
    stn_anim_event items[2 * (STANCE_MAX_LAYERS + 1)];
} stn_animator_access;

/* Some of a kind's instances. */
typedef struct {
    bool by_what, by_layer;
    uint32_t what;
    uint16_t layer;
} stn_cue_filter;

/* Starts a cue for the active `state`, or with 0 for none. */
stance_result stn_target_start_cue(stn_target_ref ref, stance_state_id state, const stn_cue *cue);
/* Begins a cue instance whose turn has come. */
stance_result stn_instance_begin(stn_target_ref ref, stn_cue_instance *instance,
                                 stn_animator_access *access);
/* Ends one from outside, by way of its kind's `end`. */
void stn_instance_end(stn_target_ref ref, stn_cue_instance *instance, stn_animator_access *access);
void stn_target_end_visit(stn_target_ref ref, stance_state_id state);
stance_result stn_target_cancel(stn_target_ref ref, stn_cue_kind kind, const char *name);
/* Ends the instances before `instance` that are its rivals, without calling their `end`. */
void stn_instance_take_over(stn_target_ref ref, const stn_cue_instance *instance);
/* Reads the expression for one of its numbers, if it has one. */
bool stn_instance_read(stn_target_ref ref, stn_cue_instance *instance, unsigned number);
/* The same for a speed. One below zero counts as zero, and is reported when it becomes so. */
void stn_instance_read_speed(stn_target_ref ref, stn_cue_instance *instance, unsigned number);
void stn_instance_signal_loss(stn_target_ref ref, const stn_cue_instance *instance,
                              stance_target sought);
/* Reads the number that holds the target which it is after. If that has gone, the ref has no group
 * and the instance has ended, with STN_LOST_EVENT. */
stn_target_ref stn_instance_seek(stn_target_ref ref, stn_cue_instance *instance, unsigned number);
/* Whether reading one of these numbers, given as bits, may give something else on another tick. */
bool stn_instance_varies(stn_target_ref ref, const stn_cue_instance *instance, unsigned numbers);
double stn_instance_evaluate(stn_target_ref ref, const stn_cue_instance *instance,
                             const stn_expression *expression);
/* Whether something finite that it started has yet to end. */
bool stn_visit_is_busy(stn_target_ref ref, const stn_cue_instance *visit);
/* Raises `done` where it is owed, and drops the instances that have ended. */
void stn_target_tidy_instances(stn_target_ref ref);

#endif
