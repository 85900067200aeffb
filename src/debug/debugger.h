/* A debugger as it is stored. */
#ifndef STN_DEBUG_DEBUGGER_H
#define STN_DEBUG_DEBUGGER_H

#include "trace/trace.h"

#include <stance/debugger.h>

typedef struct {
    stance_debugger *debugger;
    stance_machine *machine;
    int32_t handle;
    uint64_t round; /* the last that it took part in */
    char name[];
} stn_lone_machine;

typedef struct {
    uint64_t tick;
    double seconds;
    uint8_t *bytes;
    size_t size;
} stn_checkpoint;

/* Oldest first. */
typedef struct {
    stn_checkpoint *items;
    uint32_t count, capacity;
    size_t bytes;
} stn_checkpoints;

typedef struct {
    uint64_t tick;
    size_t start; /* of its line */
} stn_journal_step;

/* The steps of the scenario, in the order of their ticks. */
typedef struct {
    stn_writer settings, lines;
    stn_journal_step *steps;
    uint32_t count, capacity;
    bool has_gap; /* some of the game's own steps were not kept */
} stn_journal;

typedef enum {
    STN_BREAK_NONE,
    STN_BREAK_ENTER,
    STN_BREAK_EXIT,
    STN_BREAK_RULE,
    STN_BREAK_REFUSAL,
    STN_BREAK_FAULT,
    STN_BREAK_WHEN,
    STN_BREAK_KINDS
} stn_break_kind;

typedef struct {
    const stance_chart *chart;
    const stn_node *root; /* NULL where the condition means nothing to this chart */
} stn_parsed_condition;

typedef struct {
    stn_break_kind kind;
    int32_t handle; /* of its one target, or 0 */
    char *scope;    /* a chart's name or "*", where there is no handle; `what` shares its block */
    char *what;     /* a state's path, a rule's number or a condition; may be "" */
    uint32_t rule_key;
    stn_parsed_condition *parsed;
    uint32_t parsed_count, parsed_capacity;
} stn_breakpoint;

struct stance_debugger {
    stance_debugger_desc desc;
    stance_allocator allocator;
    stance_stage *stage; /* NULL for lone machines */
    stn_hook hook;
    stance_trace *trace; /* NULL until it is watched */
    stn_trace_listener listener;
    bool commanding; /* it is polling or carrying out a command */

    bool paused;
    uint32_t steps; /* ticks to run although it is paused */
    double speed, owed;
    bool paced;   /* the game asks stance_stage_pace, which does the slowing */
    bool granted; /* the game has been told that the next tick will run */
    double seconds;

    stn_lone_machine **machines;
    uint32_t machine_count, machine_capacity;
    int32_t last_handle;
    uint64_t ticks, round;
    bool round_is_open, round_runs, rewinding;
    uint32_t updated; /* machines in this round */
    double round_step;

    stn_breakpoint breakpoints[STANCE_MAX_BREAKPOINTS];
    uint32_t stops;      /* how often a breakpoint has paused the game */
    int32_t stop_handle; /* the target of the last, until the game goes on; else 0 */
    uint32_t stop_slot;
    stn_checkpoints checkpoints;
    stn_journal journal;
};

static inline int32_t stn_traced_handle(const stn_traced_target *traced) {
    return traced->target ? traced->target : traced->group->handle;
}

static inline stance_machine *stn_traced_machine(const stn_traced_target *traced) {
    return stn_store_machine(traced->group->store, traced->row);
}

/* Whether any of the game's callbacks is running. */
bool stn_debugger_is_busy(const stance_debugger *debugger);
/* A fault for a null debugger, and from a callback. */
stance_result stn_debugger_check(const stance_debugger *debugger);
/* NULL when refused. It is attached to nothing. */
stance_debugger *stn_debugger_create(const stance_debugger_desc *desc,
                                     const stance_allocator *allocator);

#endif
