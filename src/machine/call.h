/* Every public call that changes a machine, as data, so that a stage can defer and record them and
 * a mailbox can carry them. Its arguments have already been checked. */
#ifndef STN_MACHINE_CALL_H
#define STN_MACHINE_CALL_H

#include "machine/store/store.h"

/* Recordings store these numbers. */
typedef enum {
    STN_CALL_CHANGE, /* `state`, `force`, `reenter`, payload */
    STN_CALL_PUSH,
    STN_CALL_POP,
    STN_CALL_BACK,
    STN_CALL_START,
    STN_CALL_STOP,
    STN_CALL_QUEUE, /* as a change, and `duration` */
    STN_CALL_TRY_QUEUE,
    STN_CALL_CLEAR_QUEUE,
    STN_CALL_SEND, /* `name`, `other`, payload */
    STN_CALL_POST, /* as a send, and `duration`, `state`, `for_state_only`, `from_stage` */
    STN_CALL_LOCK, /* `state`, `name` */
    STN_CALL_UNLOCK,
    STN_CALL_CLEAR_LOCKS,  /* `state` or 0 */
    STN_CALL_ENABLE_GUARD, /* `state`, `name`, `number` as the gate, `flag` */
    STN_CALL_SET,          /* `variable`, `number` */
    STN_CALL_SET_PHASE,    /* `number` */
    STN_CALL_SET_SCALE,    /* `number` */
    STN_CALL_SET_PAUSED,   /* `flag` */
    STN_CALL_RANDOM,       /* writes `*drawn` if that is set */
    STN_CALL_FREEZE,       /* `duration` */
    STN_CALL_KINDS
} stn_call_kind;

/* A post with a `state` belongs to that state's present visit, and is dropped when it exits. */
struct stn_call {
    stn_call_kind kind;
    stance_state_id state;
    stance_variable_id variable;
    int32_t other;
    stance_event_id event; /* the chart's number for `name`, or 0 to have it looked up */
    bool force, reenter;
    union {
        bool flag;
        bool for_state_only; /* only the rules of `state`, and any-state rules beside it, hear it */
    };
    /* An event of the library's own, such as a contact. It takes none of the game's room, so it is
     * never refused as one too many. A recording does not keep this. */
    bool from_stage;
    const char *name;
    double number;
    stn_duration duration;
    const void *payload;
    size_t payload_size;
    double values[STANCE_MAX_VALUES]; /* they go wherever a payload does */
    double *drawn;
};

/* What a kind of call must be given, and what it means to a host. */
enum {
    STN_CALL_NEEDS_STATE = 1 << 0,
    STN_CALL_NEEDS_NAME = 1 << 1,
    STN_CALL_REPLACES_START = 1 << 2, /* it decides where a target that has not started begins */
    STN_CALL_NEEDS_START = 1 << 3,    /* such a target starts first */
    STN_CALL_IS_IMMEDIATE = 1 << 4    /* from another target's callback, it does not wait a tick */
};

unsigned stn_call_traits(stn_call_kind kind);
/* Whether a call that was read from a file has arguments that a caller could have given. */
bool stn_call_is_valid(const stn_call *call, const stance_chart *chart);

/* Offers the call to the host, and performs it unless the host took it. */
stance_result stn_machine_call(stance_machine *machine, const stn_call *call);
stance_result stn_machine_perform(stance_machine *machine, const stn_call *call);

/* Reports a fault to the handler and to the machine's observers, with the last error as its text.
 * During a callback, the outer call also returns the status once it is done. */
stance_result stn_machine_report(stance_machine *machine, stance_status status);
/* Whether the call itself was turned down. One that met a fault on its way has reported that. */
bool stn_call_was_refused(stance_result result);

/* What a print statement does with its text. */
void stn_machine_print(stance_machine *machine, const char *text);

#endif
