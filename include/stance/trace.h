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

#ifdef __cplusplus
}
#endif

#endif
