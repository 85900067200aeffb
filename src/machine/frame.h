/* One outer call on one machine. What only matters while callbacks run lives here, on the C stack,
 * so that a row holds nothing but what lasts between calls. */
#ifndef STN_FRAME_H
#define STN_FRAME_H

#include "machine/call.h"
#include "machine/store/entries.h"

typedef enum {
    STN_REQUEST_NONE,
    STN_REQUEST_STAY, /* for the current state: it holds the slot and does nothing */
    STN_REQUEST_CHANGE,
    STN_REQUEST_PUSH,
    STN_REQUEST_POP,
    STN_REQUEST_STOP
} stn_request_kind;

typedef struct {
    uint8_t kind;  /* stn_request_kind */
    uint8_t cause; /* stance_cause */
    bool force : 1, reenter : 1;
    bool on_event : 1;       /* its rule answered an event, which has to outlast the wait */
    uint32_t payload_id;     /* holds what it carries, if the request owns that */
    const stn_state *target; /* the first; the root for a start or a stop */
    const stn_rule *rule;    /* has the other targets and the action */
    const stn_state *source; /* the active state that the rule was tried for */
    const void *payload;
    size_t payload_size;
    const double *values; /* for the target, or NULL */
} stn_request;

typedef enum {
    STN_PHASE_SETTLED,
    STN_PHASE_EXITING, /* the rule's action too */
    STN_PHASE_ENTERING,
    STN_PHASE_STOPPING,
    STN_PHASE_DESTROYING
} stn_phase;

/* Who hears of a refusal. */
typedef enum { STN_TELL_NOBODY, STN_TELL_OBSERVERS, STN_TELL_CALLER_TOO } stn_audience;

typedef struct stn_frame {
    struct stn_frame *outer;
    stn_store *store;
    stance_machine *machine;
    stn_row *record; /* rows do not move while a call is under way */
    uint32_t row;

    struct stn_frame_counts {
        uint8_t phase;
        uint8_t failure;   /* the stance_status that the outer call returns, if not OK */
        bool halted;       /* a budget is spent, so nothing more changes */
        bool unsettled;    /* the immediate rules are yet to be tried */
        bool buffered;     /* a rule has been queued in this step */
        bool held_is_gone; /* the visit of `held_state` has ended */
        uint8_t budget;    /* changes made, and firings of immediate rules */
        uint8_t moves;     /* changes made, and stops */
        bool cueing;       /* the host is running a statement */
        bool reporting;    /* a fault is being reported */
        bool admitting;    /* an enter guard is being asked */
        bool explaining;   /* the code that is running was only asked for its value */
        uint8_t asking;    /* guards, conditions and observers that are running */
        uint16_t raised;
        stance_state_id held_state; /* of the posted event being offered */
    } is;
    const stn_request *request; /* the change under way, or the one whose gates are being asked */
    const stance_event *event;
    const stn_state *running;
    struct stn_plan *plan; /* while exiting and entering; NULL on the short path */

    /* The rest is set before it is read, which keeps a frame cheap to open. */
    const stn_state *leaving; /* the source of `request`; the root from stopped */
    stn_request slot;
    stance_transition transition;
    stance_state_id trail[STANCE_MAX_CHANGES];
} stn_frame;

static inline stn_row *stn_frame_row(const stn_frame *frame) {
    return frame->record;
}

static inline stn_frame *stn_frame_find(const stn_store *store, uint32_t row) {
    stn_frame *frame = store->frames;
    while (frame && frame->row != row)
        frame = frame->outer;
    return frame;
}

/* Whether one of the row's own callbacks, guards or statements is running. */
static inline bool stn_store_is_busy(const stn_store *store, uint32_t row) {
    return stn_frame_find(store, row) != NULL;
}

/* The state whose callback, statement or rule is running in the row, or 0. */
static inline stance_state_id stn_store_running_state(const stn_store *store, uint32_t row) {
    const stn_frame *frame = stn_frame_find(store, row);
    return frame && frame->running ? frame->running->id : 0;
}

static inline void stn_frame_open(stn_frame *frame, stn_store *store, uint32_t row,
                                  stance_machine *machine) {
    frame->outer = store->frames;
    frame->store = store;
    frame->machine = machine;
    frame->row = row;
    frame->record = stn_store_row(store, row);
    frame->is = (struct stn_frame_counts){0};
    frame->request = NULL;
    frame->event = NULL;
    frame->running = NULL;
    frame->plan = NULL;
    frame->slot.kind = STN_REQUEST_NONE;
    store->frames = frame;
    store->armed = 0;
}

/* The answer of a call during which stn_frame_fail reported a fault. */
stance_result stn_reported_failure(stance_status status);

/* Gives `result`, unless something went wrong along the way. */
static inline stance_result stn_frame_close(stn_frame *frame, stance_result result) {
    frame->store->frames = frame->outer;
    return STN_UNLIKELY(frame->is.failure) ? stn_reported_failure((stance_status)frame->is.failure)
                                           : result;
}

/* The machine's frame if it has one, and otherwise `spare`, opened. */
static inline stn_frame *stn_frame_join(stance_machine *machine, stn_frame *spare) {
    stn_store *store = stn_machine_store(machine);
    stn_frame *frame = stn_frame_find(store, stn_machine_row(machine));
    if (frame) {
        store->armed = 0;
        return frame;
    }
    stn_frame_open(spare, store, stn_machine_row(machine), machine);
    return spare;
}

static inline void stn_frame_leave(stn_frame *frame, const stn_frame *spare) {
    if (frame == spare)
        frame->store->frames = frame->outer;
}

static inline stance_result stn_null_machine(void) {
    return stn_fault(NULL, STANCE_BAD_ARGUMENT, "the machine is null");
}

static inline bool stn_may_have_gates(const stn_store *store, uint32_t row) {
    return (store->chart->features & STN_HAS_GUARDS) ||
           (stn_store_row(store, row)->flags &
            (stn_entry_bit(STN_ENTRY_LOCK) | stn_entry_bit(STN_ENTRY_COOLDOWN)));
}

static inline bool stn_frame_is_running(const stn_frame *frame) {
    return stn_frame_row(frame)->slots[0].state != 0;
}

static inline bool stn_frame_is_paused(const stn_frame *frame) {
    return stn_frame_row(frame)->flags & STN_ROW_PAUSED;
}

/* The innermost active state at or inside `from`, in the first region. The root when stopped. */
static inline const stn_state *stn_row_innermost(const stance_chart *chart, const stn_row *row,
                                                 const stn_state *from) {
    while (from->first_child && row->slots[stn_inner_slot(from)].state)
        from = chart->states[row->slots[stn_inner_slot(from)].state];
    return from;
}

/* The state that a transition names as its source: the innermost active one in the request's own
 * region. */
static inline const stn_state *stn_innermost_left(const stn_frame *frame,
                                                  const stn_request *request) {
    const stn_row *row = stn_frame_row(frame);
    const stn_state *from = request->rule ? request->source : request->target;
    while (from->depth > 0 && !stn_row_is_active(row, from))
        from = from->parent;
    return stn_row_innermost(frame->store->chart, row, from);
}

/* Active states with children before parents and regions in order. Starts from NULL. */
const stn_state *stn_row_next_outward(const stance_chart *chart, const stn_row *row,
                                      const stn_state *state);

#endif
