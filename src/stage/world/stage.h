/* A stage as it is stored, and the checks that open every call on one. */
#ifndef STN_STAGE_WORLD_STAGE_H
#define STN_STAGE_WORLD_STAGE_H

#include "machine/frame.h"
#include "stage/space/overlaps.h"
#include "stage/space/point_index.h"
#include "stage/world/contact_list.h"
#include "stage/world/group.h"
#include "stage/world/handle_table.h"
#include "stage/world/hooks.h"
#include "stage/world/identity.h"
#include "stage/world/labels.h"
#include "stage/world/shared.h"
#include "stage/world/struck_list.h"

#include <string.h>

/* The simulation that belongs to no one group. */
typedef struct {
    uint64_t ticks, seed;
    double rate;
    stn_handle_table handles;
    uint32_t *order; /* the groups' indices, in the order of their first spawns */
    uint32_t order_count, order_capacity;
    stn_labels actions, tags;
    stn_actions held;
    stn_contacts overlaps;      /* of shapes */
    stn_touches touches;        /* the contacts that the game tells of */
    stn_writer inputs, signals; /* commands for the next tick */
    stn_struck_list struck;
    stn_shared_values shared;
} stn_world;

typedef struct {
    const stance_rig *rig; /* NULL in a place that is free */
    char *name;
    uint32_t targets;
    bool is_added; /* by stance_stage_add_rig, and not just by a spawn */
} stn_known_rig;

typedef struct {
    stance_report_fn *report;
    void *data;
} stn_listener;

typedef struct {
    void (*destroy)(void *data);
    void *data;
} stn_stage_cleanup;

/* Whether a group hears an event of the stage's, and by what name. */
typedef struct {
    const stn_group *group;
    uint32_t revision;
    bool is_heard;
    char prefix[16], name[48];
    char event[STN_EVENT_NAME_SIZE];
} stn_recent_signal;

enum { STN_RECENT_SIGNALS = 16 };

/* Who had a row before a restore or a load. */
typedef struct {
    stn_identity identity;
    void *user;
} stn_previous_target;

/* How the broadcasts of one tick, or of one outside call, have gone. */
typedef struct {
    stn_point_index places; /* of every target, once `indexed` */
    bool indexed, reported;
    uint32_t delivered;
} stn_broadcasts;

struct stance_stage {
    stn_world world;
    stn_group **groups;
    uint32_t group_count, group_capacity;
    stn_known_rig *rigs;
    uint32_t rig_count, rig_capacity;
    stance_chart *no_chart; /* for targets that have none */

    uint32_t depth;      /* of calls under way that may run the game's code */
    uint32_t mail_depth; /* while mailboxes are emptied, the depth at which a call is mail */
    uint32_t changes;    /* rises when a call or a statement may have changed what a word reads */
    bool ticking;
    bool frozen;  /* observers are hearing of a restore, load or reload */
    bool in_sink; /* the sink of a recording or a trace is being written to */
    bool closing;
    bool has_stale_contacts; /* some contacts may be with targets that have gone */
    stn_writer later;        /* commands for the end of the tick or the outer call */
    /* Each takes a list's place while that list is carried out. */
    stn_writer spare_later, spare_inputs, spare_signals;

    stn_listener *listeners;
    uint32_t listener_count, listener_capacity;

    stn_hooks hooks;
    struct stn_sight *sight; /* NULL until a chart looks at other targets */
    bool sight_is_fresh; /* between ticks: no target has come, gone or moved since it was taken */
    stn_recent_signal recent_signals[STN_RECENT_SIGNALS];
    stn_overlaps overlap_search;
    stn_broadcasts broadcasts;
    struct stn_strike_work *strike_work;
    uint64_t rig_bindings_made;
    stn_contacts spare_overlaps; /* empty, but for the last tick's while their ends are told */
    stn_map group_numbers;       /* see tick/groups.c */
    stn_map names;               /* see names.h */
    bool names_are_indexed;
    stn_map waiting_input;       /* see tick/input_queue.c */
    size_t indexed_input;        /* the bytes of `world.inputs` that it covers */
    stn_anim_event *anim_events; /* for one animator at a time */
    stn_previous_target *previous_targets;
    uint32_t previous_capacity;
    const stance_animator **sampled;
    stance_placement *sampled_places;
    uint32_t sampled_capacity, sampled_places_capacity;
    stn_stage_cleanup *cleanups;
    uint32_t cleanup_count, cleanup_capacity;
    double unspent; /* ticks' worth of frame time */
    stance_stage_desc desc;
    stn_faults faults;
};

static inline const stance_allocator *stn_stage_allocator(const stance_stage *stage) {
    return &stage->desc.allocator;
}

static inline bool stn_rate_is_valid(double rate) {
    return rate >= 0.001 && rate <= 100000;
}

/* Something has changed that targets can see in each other. */
static inline void stn_stage_note_change(stance_stage *stage) {
    stage->changes++;
    stage->sight_is_fresh = false;
}

static inline double stn_stage_step(const stance_stage *stage) {
    return 1 / stage->world.rate;
}

static inline stn_group *stn_stage_group_at(const stance_stage *stage, uint32_t rank) {
    return stage->groups[stage->world.order[rank]];
}

/* Its `group` is NULL for a stale target, and for one whose spawn has yet to take effect. */
static inline stn_target_ref stn_stage_lookup(const stance_stage *stage, stance_target target) {
    const stn_handle_table *handles = &stage->world.handles;
    uint32_t entry = handles->entries[(uint32_t)target & handles->mask];
    uint32_t row = entry & STN_ROW_AWAITED;
    if (entry == 0 || row == STN_ROW_AWAITED)
        return (stn_target_ref){0};
    stn_target_ref ref = {stage->groups[(entry >> STN_ROW_BITS) - 1], row};
    return stn_target_handle(ref) == target ? ref : (stn_target_ref){0};
}

/* The fault for a null stage, or else for the null argument `what`. */
static inline stance_result stn_stage_missing(const stance_stage *stage, const char *what) {
    return stn_fault(stage ? &stage->faults : NULL, STANCE_BAD_ARGUMENT, "%s is null",
                     stage ? what : "the stage");
}

static inline bool stn_stage_given(const stance_stage *stage) {
    if (!stage)
        (void)stn_stage_missing(stage, "");
    return stage != NULL;
}

/* stn_stage_lookup for a public question, where a null stage is a fault. */
static inline stn_target_ref stn_stage_ask(const stance_stage *stage, stance_target target) {
    return stn_stage_given(stage) ? stn_stage_lookup(stage, target) : (stn_target_ref){0};
}

static inline stance_result stn_stage_stale(stance_target target) {
    return stn_refuse(STANCE_STALE_TARGET, "there is no target %ld on this stage", (long)target);
}

/* A dispatch, or the report of a bad argument, runs the game's code with no call of the stage's. */
static inline bool stn_stage_is_busy(const stance_stage *stage) {
    bool busy = stage->depth > 0;
    for (uint32_t i = 0; !busy && i < stage->group_count; i++)
        busy = stage->groups[i]->store->frames != NULL;
    return busy;
}

/* A fault for a null stage, and from a callback. `what` is a verb, such as "tick". */
static inline stance_result stn_stage_check_idle(const stance_stage *stage, const char *what) {
    if (!stage)
        return stn_stage_missing(stage, "");
    return stn_stage_is_busy(stage) ? stn_fault(&stage->faults, STANCE_REENTRANT,
                                                "a callback cannot %s its own stage", what)
                                    : stn_ok();
}

static inline bool stn_stage_is_observed(const stance_stage *stage) {
    return stage->listener_count > 0 || stage->hooks.hear_reports;
}

/* These go around a sink's function, which may ask the stage questions but not change it. The
 * second takes the answer of the first. */
static inline bool stn_stage_enter_sink(stance_stage *stage) {
    bool was_in_sink = stage->in_sink;
    stage->in_sink = true;
    stage->depth++;
    return was_in_sink;
}

static inline void stn_stage_leave_sink(stance_stage *stage, bool was_in_sink) {
    stage->depth--;
    stage->in_sink = was_in_sink;
}

/* A fault from a sink, and while observers are hearing of a restore, a load or a reload. */
static inline stance_result stn_stage_check_not_frozen(const stance_stage *stage) {
    if (stage->in_sink)
        return stn_fault(&stage->faults, STANCE_REENTRANT,
                         "the sink of a recording or a trace cannot change its stage");
    if (!stage->frozen)
        return stn_ok();
    return stn_fault(
        &stage->faults, STANCE_REENTRANT,
        "an observer cannot change a stage that is being restored, loaded or reloaded");
}

#endif
