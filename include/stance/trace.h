/* A trace records what machines did, and what became of every rule that they tried, for
 * `stance lens` to show. One call turns it on:
 *
 *     stance_trace_stage(stage, &(stance_trace_desc){.path = "game.trace"});
 *
 * Tracing never changes what happens. It may allocate during a tick, and it asks conditions a
 * second time. It opens no socket. */
#ifndef STANCE_TRACE_H
#define STANCE_TRACE_H

#include <stance/stage.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stance_trace stance_trace;

/* Give either `path` or `sink`. */
typedef struct {
    const char *path; /* replaced, and flushed after every tick so that it can be followed live */
    stance_sink sink;
    /* Keeps at least this many of the latest ticks in memory, and writes nothing until a flush or
     * the close. Each of those writes a whole trace. By default everything is written at once. */
    uint32_t ring_ticks;
    bool chosen_only; /* of a stage's targets, traces only those given to stance_trace_choose */
    uint32_t poses;   /* traces the skeletons of this many targets, the first that have a rig */
} stance_trace_desc;

/* These start a trace, between ticks or updates, and give NULL when refused. A stage or machine
 * has one at a time, and closes it when it is destroyed. The machine is a lone one. */
STANCE_API stance_trace *stance_trace_stage(stance_stage *stage, const stance_trace_desc *desc);
STANCE_API stance_trace *stance_trace_machine(stance_machine *machine,
                                              const stance_trace_desc *desc);

/* Starts or stops tracing one target, between ticks, in a trace made with `chosen_only`. */
STANCE_API stance_result stance_trace_choose(stance_trace *trace, stance_target target,
                                             bool chosen);

/* Writes out what is held. It works from any callback, a fault handler included. A trace that
 * fails to write or runs out of memory stops and lets the game go on; this call and the close
 * then give the cause. */
STANCE_API stance_result stance_trace_flush(stance_trace *trace);
/* Flushes and frees it, between ticks or updates. Null is harmless. */
STANCE_API stance_result stance_trace_close(stance_trace *trace);

/* ---- Reading a trace back, enough to draw its charts ---- */

enum { STANCE_TRACE_HEADER_SIZE = 9 /* bytes; the first record follows */ };

/* Takes the start of a file. STANCE_BAD_FILE unless it is a trace, and STANCE_UNSUPPORTED for one
 * of a newer format. */
STANCE_API stance_result stance_trace_check_header(const void *bytes, size_t size);

typedef enum { STANCE_TRACE_OTHER, STANCE_TRACE_CHART, STANCE_TRACE_CHANGE } stance_trace_kind;

typedef struct {
    stance_trace_kind kind;
    size_t size;             /* the bytes that it takes up; 0 where no whole record starts */
    uint64_t chart;          /* its number in this trace */
    const void *description; /* a chart's, which points into the bytes */
    size_t description_size;
    uint64_t source, target; /* a change's states, as the file has them and so unchecked */
    bool off_chart;          /* no rule's arrow shows the change */
} stance_trace_record;

/* The record at the start of `bytes`. */
STANCE_API stance_trace_record stance_trace_read_record(const void *bytes, size_t size);

typedef struct {
    stance_state_id id, parent; /* a parent comes before its children */
    const char *name;
    bool parallel, final;
    stance_history remember, history;
} stance_traced_state;

typedef struct {
    stance_state_id source, target;
    stance_rule_id rule; /* 0 for an initial arrow */
    const char *label;
    bool initial; /* it says where entering `source` leads, or with 0 where the chart starts */
    bool any;     /* it is from any child of `source`, which is 0 for the top level */
} stance_traced_arrow;

/* Either function may be NULL, and returns false to hear no more. */
typedef struct {
    bool (*on_state)(const stance_traced_state *state, void *data);
    bool (*on_arrow)(const stance_traced_arrow *arrow, void *data);
    void *data;
} stance_trace_chart_visitor;

/* Gives the states and arrows of a chart's record, whose texts point into its bytes. It stops at
 * damage, with STANCE_BAD_FILE. */
STANCE_API stance_result stance_trace_read_chart(const stance_trace_record *record,
                                                 const stance_trace_chart_visitor *visitor);

#ifdef __cplusplus
}
#endif

#endif
