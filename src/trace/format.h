/* A trace is STN_TRACE_MAGIC, a version byte, and records. A record is its kind in one byte and
 * then its fields, so a file cut anywhere reads up to its last whole record. Fields are written as
 * in base/bytes.h: u unsigned, i signed, f float, d double, t text, b block.
 *
 * Version 2 adds the kinds from STN_TRACE_TIME on, and the last part of a chart's description.
 *
 * Only what changes is written. Time is in frames: a tick, or calls made between ticks. A turn is
 * how many rules the target has tried so far in the frame, which orders things within it. */
#ifndef STN_TRACE_FORMAT_H
#define STN_TRACE_FORMAT_H

#include "base/bytes.h"
#include "explain/clause_walk.h"

#define STN_TRACE_MAGIC "STNTRACE"

enum {
    STN_TRACE_VERSION = 2,
    STN_TRACE_HEADER_SIZE = sizeof STN_TRACE_MAGIC,
    STN_TRACE_MOST_FIELDS = 7,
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
     * three bits of stn_verdict, and then two for each clause: whether it was asked, and held.
     * An entry for rule 0 is no turn, and has more clauses of the one before it. */
    STN_TRACE_VERDICTS,
    STN_TRACE_INPUT,      /* u pressed, t action */
    STN_TRACE_WEIGHT,     /* u layer, u weight, i its change each frame, t clip */
    STN_TRACE_ANIMATION,  /* u stance_anim_event_kind or STN_TRACE_STARTED, t clip, t marker */
    STN_TRACE_CONTACT,    /* u stn_trace_touch, t the other's tag, i its handle */
    STN_TRACE_TIME,       /* d the game's seconds as this frame begins; it is about no target */
    STN_TRACE_INTRODUCED, /* ends what follows STN_TRACE_TARGET, none of which is news */
    STN_TRACE_WORDS,      /* u turn, u gauge, t the name or text that it holds */
    STN_TRACE_UNREAD,     /* u gauge: no condition asked for it in this tick */
    /* u state, u rule, t status, t lock or guard, u stn_trace_telling, u the guard's number or 0,
     * b for each of its clauses u its two bits and, if it was asked, t each value that it read */
    STN_TRACE_GATE,
    STN_TRACE_FACT,      /* u slot, u stn_fact_form, t lane, t name */
    STN_TRACE_FACT_IS,   /* u slot, b body */
    STN_TRACE_FACT_ENDS, /* u slot, which may be used again */
    STN_TRACE_MARK,      /* t lane, t what happened, i the other target's handle or 0 */
    STN_TRACE_CARRIES,   /* i a handle or 0, b each value as a d: of the last event or change */
    STN_TRACE_KINDS
} stn_trace_kind;

typedef enum { STN_TRACE_REMOVED, STN_TRACE_UNCHOSEN, STN_TRACE_REPLACED } stn_trace_parting;

typedef enum { STN_TRACE_SEPARATES, STN_TRACE_COLLIDES, STN_TRACE_FOUND_TOUCHING } stn_trace_touch;

typedef enum {
    STN_TRACE_NOTICED,    /* it explains the refusal before it */
    STN_TRACE_RETRIED,    /* the queue tried again */
    STN_TRACE_PASSED_OVER /* the gates were only asked */
} stn_trace_telling;

/* With what the body of each has. A point is f x, f y, f z. */
typedef enum {
    STN_FACT_SPAN,   /* t detail */
    STN_FACT_NUMBER, /* d value */
    STN_FACT_PLACE,  /* point, f yaw */
    STN_FACT_SHAPE,  /* the offset and a box's size as points, f radius */
    STN_FACT_POSE,   /* for each joint i parent, and i x, y and z in the target's millimetres */
    STN_FACT_GOAL,   /* this and the rest have two points in the world, and f radius */
    STN_FACT_HITBOX,
    STN_FACT_HURTBOX
} stn_fact_form;

enum { STN_TRACE_VERDICT_BITS = 3, STN_TRACE_TRIAL_CLAUSES = 14 };
enum { STN_TRACE_ASKED = 1, STN_TRACE_HELD = 2 };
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
 * A clause is t text and a list of u gauges. Version 2 goes on:
 *
 *   included files: t name, t script, u lines before it, since lines are numbered on through them
 *   for each variable: u shared
 *   for each rule: u one more than the gauge that has what is left of its timer, or 0; u whether
 *       that counts updates; for each of its clauses u depth
 *   for each guard: its clauses until an empty text. Each is t text, u depth, and the label of each
 *       value that it reads, until an empty text.
 *   list of t input actions */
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
