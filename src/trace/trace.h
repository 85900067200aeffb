/* A trace being written. It remembers what it last wrote of each machine, to write only changes. */
#ifndef STN_TRACE_TRACE_H
#define STN_TRACE_TRACE_H

#include "machine/store/store.h"
#include "stage/world/hooks.h"
#include "trace/format.h"

#include <stance/trace.h>
#include <stdio.h>

enum { STN_TRACE_RING_PARTS = 4, STN_TRACE_MOST_TURNS = 1 << 16 };

/* ---- Where the bytes go ---- */

/* A ring is kept in parts that each begin by saying everything, so the oldest can be dropped. */
typedef struct {
    stn_writer parts[STN_TRACE_RING_PARTS + 1];
    uint32_t part_count, current;
    uint32_t part_ticks;    /* 0 without a ring */
    uint64_t ticks, frames; /* in the current part */
    stance_sink sink;
    bool in_sink;
    FILE *file;
    char *path;
} stn_trace_output;

/* ---- Charts ---- */

typedef struct {
    const char *label;
    stn_gauge_kind kind;
    const stn_node *node; /* for one that is asked; NULL for a timer's */
    uint32_t twins;       /* later ones that are written alike */
} stn_gauge;

/* A part of a condition between its ands and ors. */
typedef struct {
    const char *text;
    uint32_t depth;
    const uint32_t *gauges;
    uint32_t gauge_count;
} stn_trace_clause;

typedef struct {
    const stn_trace_clause *items;
    uint32_t count;
    uint32_t wait; /* plus one, the gauge of what is left of a timer that keeps a deadline */
} stn_trace_clauses;

typedef struct {
    const stn_guard *guard;
    stance_state_id state;
    stance_gate gate;
} stn_traced_guard;

/* The machines of one store, and what their conditions read. */
typedef struct {
    stance_trace *trace;
    stn_store *store;
    uint32_t index;   /* in the trace */
    const char *name; /* with `handle`, for one of a debugger's lone machines */
    int32_t handle;
    const stance_chart *chart; /* the rest is good while the store has this, at this revision */
    uint32_t revision;
    uint32_t number; /* of the chart, in the trace */
    stn_arena arena;
    stn_names labels;
    stn_gauge *gauges;
    uint32_t gauge_count, gauge_capacity;
    stn_trace_clauses *conditions; /* by rule id - 1 */
    stn_traced_guard *guards;
    uint32_t guard_count, guard_capacity;
    stn_writer description;
    struct stn_traced_target **targets; /* by row; NULL for one that is not traced */
    uint32_t target_capacity;
} stn_traced_group;

typedef struct {
    uint64_t hash;
    bool written; /* in the ring's current part */
} stn_traced_chart;

/* ---- Machines ---- */

typedef struct {
    uint32_t rule, source, outcome;
} stn_trial;

/* Weights are in parts of STN_TRACE_WHOLE_WEIGHT. */
typedef struct {
    int layer, clip;
    int32_t now, before;
    int32_t expected, slope; /* what a reader works out */
} stn_traced_fade;

typedef struct {
    uint64_t key, body; /* hashes; a free slot's key is 0 */
    bool stated;        /* in this frame */
} stn_traced_fact;

typedef struct {
    uint64_t bits;
    bool asked; /* in this frame */
} stn_reading;

typedef struct stn_traced_target {
    stn_traced_group *group;
    uint32_t row, number;
    stance_target target; /* 0 for a lone machine */
    uint32_t turn;
    stn_trial *trials; /* this frame's up to `tried`, and from there the last frame's */
    uint32_t tried, trial_count, trial_capacity;
    bool trials_differ, entered, paused;
    bool posed;     /* it has one of the trace's places for poses */
    bool announced; /* the change that is entering states has been written */
    stance_rule_id announced_rule;
    stance_state_id announced_target;
    uint32_t holding; /* a bit for each of a debugger's conditions that held when last asked */
    double scale;
    double seconds; /* with `updates`, its outermost clock as the last frame ended */
    uint32_t updates;
    stn_traced_fact *facts;
    uint32_t fact_count, fact_capacity;
    stn_traced_fade *fades;
    uint32_t fade_count, fade_capacity;
    uint64_t generation;    /* of its animator's newest action */
    stn_reading readings[]; /* by gauge */
} stn_traced_target;

/* A debugger's ear on its own trace. Such a trace stands beside any that the game has, and the
 * debugger ends its lone machines' frames. */
typedef struct {
    void (*noticed)(void *data, const stn_traced_target *traced, const stance_notice *notice);
    void (*fired)(void *data, const stn_traced_target *traced, const stn_rule *rule);
    void *data;
    uint32_t most_targets;
} stn_trace_listener;

struct stance_trace {
    stance_stage *stage; /* NULL for a lone machine */
    stn_hook hook;
    const stn_trace_listener *listener; /* or NULL */
    stance_allocator allocator;
    stn_trace_output output;
    stance_status failure;
    char failure_text[512];

    stn_traced_group **groups;
    uint32_t group_count, group_capacity;
    stn_traced_chart *charts; /* by number */
    uint32_t chart_count, chart_capacity;
    uint32_t *spare_numbers, spare_count, spare_capacity, target_numbers;
    bool chosen_only;
    stance_target *chosen;
    uint32_t chosen_count, chosen_capacity;

    uint32_t most_poses, posed_count;
    stance_target watched; /* its pose is traced in any case */
    stance_matrix *joints;
    uint32_t joint_capacity;

    const stn_traced_target *selected;
    bool has_jumped, frame_has_records;
    bool frame_has_news; /* more than that a target is there */
    uint64_t tick;       /* the running one, or else the next */
    double step;         /* as last written; negative when a reader may not know the time */
    double seconds;      /* of the game, as the frame began; negative until a step is known */
    stn_writer scratch;
};

static inline stn_writer *stn_trace_writer(stance_trace *trace) {
    return &trace->output.parts[trace->output.current];
}

#define STN_TRACE_FIELDS(...) ((const stn_trace_field[]){__VA_ARGS__})
#define STN_TRACE_PUT(trace, kind, ...)                                                            \
    stn_trace_write_record(stn_trace_writer(trace), kind, STN_TRACE_FIELDS(__VA_ARGS__))

#define STN_EACH_TRACED_TARGET(traced, trace)                                                      \
    for (stn_traced_target * (traced) = stn_trace_next_traced_target(trace, NULL, 0); (traced);    \
         (traced) = stn_trace_next_traced_target(trace, (traced)->group, (traced)->row + 1))

/* `stage` is NULL for a lone machine. */
stance_trace *stn_trace_create(stance_stage *stage, const stance_allocator *allocator,
                               const stn_faults *faults, const stance_trace_desc *desc,
                               const stn_trace_listener *listener);
/* Frees a trace that could not start, and sets the last error. Otherwise gives it back. */
stance_trace *stn_trace_finish_start(stance_trace *trace);
stance_result stn_trace_destroy(stance_trace *trace);
/* NULL when the trace has failed. */
stn_traced_group *stn_trace_traced_group(stance_trace *trace, stn_store *store);
/* Lets go of a lone machine, if the trace has it. */
void stn_trace_drop_store(stance_trace *trace, const stn_store *store);
/* The first from that row of that traced group on, or from the very start. */
stn_traced_target *stn_trace_next_traced_target(const stance_trace *trace,
                                                const stn_traced_group *group, uint32_t row);
/* `step` is negative for calls between ticks. */
void stn_trace_end_frame(stance_trace *trace, double step);
/* Between frames, says everything again, so that a reader can begin here. */
void stn_trace_restate(stance_trace *trace);
/* The simulation has been replaced. This lets go of every machine, for the caller to add again. */
void stn_trace_jump(stance_trace *trace, const char *why, uint64_t tick);

#endif
