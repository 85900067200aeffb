/* A stage as it is stored. The targets of one chart are a group: a store of machines, and beside it
 * only those columns that some target of the group has needed. */
#ifndef STN_STAGE_WORLD_STAGE_H
#define STN_STAGE_WORLD_STAGE_H

#include "anim/playback/animator.h"
#include "machine/call.h"
#include "stage/cues/cue.h"
#include "stage/world/hooks.h"

#include <string.h>

enum { STN_ROW_UNSTARTED = STN_ROW_HOST_FIRST };

/* A missing column reads as all zero, and so does a free row. */
typedef enum {
    STN_COLUMN_PLACE,     /* stn_transform */
    STN_COLUMN_BODY,      /* stn_body */
    STN_COLUMN_INPUT,     /* stn_actions: those held otherwise than the stage's `held` says */
    STN_COLUMN_INSTANCES, /* stn_instance_list */
    STN_COLUMN_PLAYER,    /* stn_player, and then a stn_anim_state */
    STN_COLUMN_NAME,
    STN_COLUMN_DATA,
    STN_COLUMNS
} stn_column;

/* A bit for each row. */
typedef enum {
    STN_MARK_UNSTARTED,
    STN_MARK_PLAYING, /* it has an animator or a running cue */
    STN_MARKS
} stn_mark;

typedef struct {
    double at[4];    /* by STN_AXIS_... */
    float before[4]; /* only drawing reads these two */
    uint64_t moved;  /* the stage's `ticks` after the tick for which `before` holds */
} stn_transform;

typedef struct {
    float radius;
    stance_vec3 size, offset;
    uint16_t tag; /* in the stage's `tags`; 0 for the chart's */
    uint8_t own_shape, passive;
} stn_body;

typedef struct {
    uint64_t bits[STANCE_MAX_INPUT_ACTIONS / 64];
} stn_actions;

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

/* What a group's targets have besides their machines. */
typedef struct {
    uint8_t *columns[STN_COLUMNS];
    uint32_t sizes[STN_COLUMNS];
    uint64_t *marks[STN_MARKS];
    uint32_t marked[STN_MARKS];
    uint32_t capacity; /* of the columns and marks; a multiple of 64 */
    stn_pool instances;
    /* These two are not simulation. They come with the player and the instances columns. */
    stance_animator *animators;
    stn_turn *turns;
} stn_columns;

/* The events that a chart can hear. */
typedef struct {
    const char **patterns;
    uint32_t count, capacity;
    uint32_t revision;
    bool known, all;
} stn_event_filter;

typedef struct stn_group {
    stance_stage *stage;
    stance_chart *chart;
    stn_store *store;
    uint32_t index;
    stn_columns parts;
    uint64_t
        membership; /* a hash of every spawn and removal, so that a restore can tell none was */
    bool enlisted;  /* it is in the stage's `order` */
    bool asks_held; /* a rule has asked, so input has to wake its targets */
    stn_rig_binding
        *rig_bindings; /* by a player's `rig_binding` - 1; those with no setup are yet to be made */
    uint32_t rig_binding_capacity;
    stn_event_filter event_filter;
    bool heard; /* its store passes notices on to the stage's observers */
    bool lent;  /* the game has had pointers to its variables or bytes */

    struct stn_group *staged; /* made ready to take its place, by a restore, load or reload */
    bool changing;            /* that is about to bring or take targets */
    uint32_t previous_rows;
} stn_group;

/* Where a target is. */
typedef struct {
    stn_group *group;
    uint32_t row;
} stn_target_ref;

/* Finds a target at `id & mask`. Ids rise, passing over those whose place is taken. */
typedef struct {
    uint32_t *entries; /* 0, or the group's index + 1 above STN_ROW_BITS of row */
    uint32_t mask, capacity;
    uint32_t count;
    int32_t last_id;
} stn_handle_table;

enum { STN_ROW_BITS = 22, STN_ROW_AWAITED = (1 << STN_ROW_BITS) - 1 };

/* Short names, numbered from 1. */
typedef struct {
    char text[STANCE_MAX_TAG + 2];
} stn_label;

typedef struct {
    stn_label *items;
    uint32_t count, capacity;
} stn_labels;

typedef struct {
    stance_target low, high;
    uint16_t low_tag, high_tag;
} stn_contact;

static inline uint64_t stn_contact_key(stn_contact pair) {
    return (uint64_t)(uint32_t)pair.low << 32 | (uint32_t)pair.high;
}

/* In rising order of `low` and then `high`. */
typedef struct {
    stn_contact *items;
    uint32_t count, capacity;
} stn_contacts;

/* The simulation that belongs to no one group. */
typedef struct {
    uint64_t ticks, seed;
    double rate;
    stn_handle_table handles;
    uint32_t *order; /* the groups' indices, in the order of their first spawns */
    uint32_t order_count, order_capacity;
    stn_labels actions, tags;
    stn_actions held;
    stn_contacts overlaps, touches; /* from shapes, and from the game */
    stn_writer inputs, signals;     /* commands for the next tick */
} stn_world;

typedef struct {
    const stance_rig *rig;
    char *name;
} stn_known_rig;

typedef struct {
    stance_report_fn *report;
    void *data;
} stn_listener;

typedef struct {
    void (*destroy)(void *data);
    void *data;
} stn_stage_cleanup;

/* Who had a row before a restore or a load. */
typedef struct {
    stance_target target;
    void *user;
} stn_previous_target;

struct stance_stage {
    stn_world world;
    stn_group **groups;
    uint32_t group_count, group_capacity;
    stn_known_rig *rigs;
    uint32_t rig_count, rig_capacity;
    stance_chart *no_chart; /* for targets that have none */

    uint32_t depth;      /* of calls under way that may run the game's code */
    uint32_t mail_depth; /* while mailboxes are emptied, the depth at which a call is mail */
    bool ticking;
    bool frozen; /* observers are hearing of a restore, load or reload */
    bool closing;
    bool has_stale_contacts; /* some contacts may be with targets that have gone */
    stn_writer later;        /* commands for the end of the tick or the outer call */
    /* Each takes a list's place while that list is carried out. */
    stn_writer spare_later, spare_inputs, spare_signals;

    stn_listener *listeners;
    uint32_t listener_count, listener_capacity;

    stn_hooks hooks;
    struct stn_grid *grid;
    stn_contacts spare_overlaps;
    stn_anim_event *anim_events; /* for one animator at a time */
    stn_previous_target *previous_targets;
    uint32_t previous_capacity;
    const stance_animator **sampled;
    uint32_t sampled_capacity;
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

static inline double stn_stage_step(const stance_stage *stage) {
    return 1 / stage->world.rate;
}

static inline stn_group *stn_stage_group_at(const stance_stage *stage, uint32_t rank) {
    return stage->groups[stage->world.order[rank]];
}

/* 0 for a free row. */
static inline stance_target stn_group_target(const stn_group *group, uint32_t row) {
    const stn_row *found = stn_store_row(group->store, row);
    return found->flags & STN_ROW_FREE ? 0 : found->id;
}

static inline stance_target stn_target_handle(stn_target_ref ref) {
    return stn_store_row(ref.group->store, ref.row)->id;
}

static inline stance_machine *stn_target_machine(stn_target_ref ref) {
    return stn_store_machine(ref.group->store, ref.row);
}

static inline stn_target_ref stn_machine_ref(const stance_machine *machine) {
    return (stn_target_ref){stn_machine_store(machine)->host_data, stn_machine_row(machine)};
}

/* NULL where the group has no such column. */
static inline void *stn_target_column(stn_target_ref ref, stn_column column) {
    const stn_columns *parts = &ref.group->parts;
    if (!parts->columns[column])
        return NULL;
    return parts->columns[column] + (size_t)ref.row * parts->sizes[column];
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

static inline bool stn_target_is_running(stn_target_ref ref) {
    return ref.group->store->width > 0 &&
           stn_store_row(ref.group->store, ref.row)->slots[0].state != 0;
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

/* These fill in the tick, and the second the target too. */
void stn_stage_report(stance_stage *stage, stance_report report);
void stn_target_report(stn_target_ref ref, stance_report report);
/* Has the group's store pass its notices on, if the stage has observers. */
bool stn_group_listen(stn_group *group);

/* Visits every payload that waits in a machine or for the next tick. */
void stn_stage_visit_payloads(const stance_stage *stage,
                              void (*visit)(const void *payload, size_t size, void *data),
                              void *data);
/* Refuses when one of them is not fit for a snapshot or a save. */
stance_result stn_stage_check_payloads(const stance_stage *stage);

#endif
