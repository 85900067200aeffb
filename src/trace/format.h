/* A trace is STN_TRACE_MAGIC, a version byte, and records. A record is its kind in one byte and
 * then its fields, so a file cut anywhere reads up to its last whole record. Fields are written as
 * in base/bytes.h: u unsigned, i signed, f float, d double, t text, b block.
 *
 * Only what changes is written. Time is in frames: a tick, or calls made between ticks. A turn is
 * how many rules the target has tried so far in the frame, which commands things within it. */
#ifndef STN_TRACE_FORMAT_H
#define STN_TRACE_FORMAT_H

#include "base/bytes.h"
#include "explain/clause_walk.h"

#define STN_TRACE_MAGIC "STNTRACE"

enum {
    STN_TRACE_VERSION = 1,
    STN_TRACE_HEADER_SIZE = sizeof STN_TRACE_MAGIC,
    STN_TRACE_MOST_FIELDS = 6,
    STN_TRACE_WHOLE_WEIGHT = 10000
};

typedef enum {
    STN_TRACE_NOTHING,
    STN_TRACE_TICK,   /* u tick: ends a frame */
    STN_TRACE_CALLS,  /* u the next tick: ends a frame */
    STN_TRACE_STEP,   /* d seconds in each tick from this one on */
    STN_TRACE_JUMP,   /* t "restore", for a load too, or "reload" */
    STN_TRACE_END,    /* the trace was closed */
    STN_TRACE_CHART,  /* u number, b description */
    STN_TRACE_TARGET, /* u number, i handle, u chart, t name: selects it; all that holds follows */
    STN_TRACE_SELECT, /* u number. The rest are about the target last selected in this frame. */
    STN_TRACE_GONE,   /* u stn_trace_parting */
    STN_TRACE_ACTIVE, /* u state, u updates, f seconds: as the frame begins */
    STN_TRACE_CLOCK,  /* the same as the frame ends, where it does not follow from the entry */
    STN_TRACE_PACE,   /* f time scale, u paused */
    STN_TRACE_ENTER,  /* u turn, u state */
    STN_TRACE_EXIT,
    STN_TRACE_CHANGE,   /* u chart, u stance_cause, u rule, u source, u target, u flags */
    STN_TRACE_REFUSED,  /* u state, u rule, t status, t lock or guard */
    STN_TRACE_QUEUED,   /* u state, u rule */
    STN_TRACE_DEQUEUED, /* u state, t why */
    STN_TRACE_LOCKED,   /* u state, t lock */
    STN_TRACE_UNLOCKED,
    STN_TRACE_EVENT,   /* u turn, t event */
    STN_TRACE_PRINT,   /* t text */
    STN_TRACE_FAULT,   /* t status, t message */
    STN_TRACE_INTEGER, /* u turn, u gauge, i value */
    STN_TRACE_REAL,    /* u turn, u gauge, f value */
    /* b: for each turn u rule, u source, u outcome. It holds for later frames too. An outcome is
     * three bits of stn_verdict, and then two for each clause: whether it was asked, and held. */
    STN_TRACE_VERDICTS,
    STN_TRACE_INPUT,     /* u pressed, t action */
    STN_TRACE_WEIGHT,    /* u layer, u weight, i its change each frame, t clip */
    STN_TRACE_ANIMATION, /* u stance_anim_event_kind or STN_TRACE_STARTED, t clip, t marker */
    STN_TRACE_CONTACT,   /* u touching, t the other's tag, i its handle */
    STN_TRACE_KINDS
} stn_trace_kind;

typedef enum { STN_TRACE_REMOVED, STN_TRACE_UNCHOSEN, STN_TRACE_REPLACED } stn_trace_parting;

enum { STN_TRACE_STARTED = 4 };
enum { STN_TRACE_FORCED = 1, STN_TRACE_OFF_CHART = 2 /* no rule's arrow shows the change */ };

/* A chart's description. A list is its length and then its items.
 *
 *   t name, t file, t script
 *   states, from the root: t name, u parent, u flags, u remember, u history, list of u where it
 *       starts, u slot, u line
 *   gauges, which are what conditions read, variables first: t label, u stn_gauge_kind
 *   rules: u flags, t label, list of u sources, list of u targets, u line, u stn_trigger,
 *       i priority, d seconds, u updates, list of t events, list of clauses
 *   guards: u state, u stance_gate, t name, u line, a clause
 *
 * A clause is t text and a list of u gauges. */
enum { STN_TRACE_PARALLEL = 1, STN_TRACE_FINAL = 2 };
/* A rule's flags, from the lowest: any, force, reenter, late, immediate, push, pop, buffer, and
 * whether a function is its condition. */
enum { STN_TRACE_ANY = 1 };

typedef union {
    uint64_t count;
    int64_t integer;
    double real;
    const char *text;
    struct {
        const void *bytes;
        size_t size;
    } block;
} stn_trace_field;

/* A kind's fields, a letter each. */
const char *stn_trace_shape(stn_trace_kind kind);

void stn_trace_write_header(stn_writer *writer);
void stn_trace_write_record(stn_writer *writer, stn_trace_kind kind, const stn_trace_field *fields);

/* Refuses what is not the start of a trace that this version reads. */
stance_result stn_trace_read_header(stn_reader *reader);
/* STN_TRACE_NOTHING at the end of the whole records. */
stn_trace_kind stn_trace_read_record(stn_reader *reader,
                                     stn_trace_field fields[STN_TRACE_MOST_FIELDS]);

#endif
