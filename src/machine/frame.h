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
    bool force, reenter;
    uint32_t payload_id;     /* holds the payload, if the request owns it */
    const stn_state *target; /* the first; the root for a start or a stop */
    const stn_rule *rule;    /* has the other targets and the action */
    const stn_state *source; /* the active state that the rule was tried for */
    const void *payload;
    size_t payload_size;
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
        bool cueing;       /* the host is running a cue statement */
        bool reporting;    /* a fault is being reported */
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

/* A fault in one call, which is that call's answer alone. */
#define stn_machine_fault(machine, status, ...)                                                    \
    (stn_set_error(__VA_ARGS__), stn_machine_report_call(machine, status), stn_failure(status))

static inline stance_queue_phase stn_row_queue_phase(const stn_row *row) {
    return (stance_queue_phase)(row->flags >> STN_ROW_PHASE_SHIFT & 3);
}

static inline bool stn_may_have_gates(const stn_store *store, uint32_t row) {
    return (store->chart->features & STN_HAS_GUARDS) ||
           stn_row_has(stn_store_row(store, row), STN_ENTRY_LOCK);
}

static inline uint32_t stn_waiting_events(const stn_store *store, uint32_t row) {
    return stn_entry_count(store, row, STN_ENTRY_EVENT) +
           stn_entry_count(store, row, STN_ENTRY_RAISED);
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

/* ---- observe.c ---- */

const stance_transition *stn_frame_transition(stn_frame *frame);
void stn_notify_observers(stn_frame *frame, stance_notice notice);
void stn_announce_verdict(stn_frame *frame, const stn_rule *rule, const stn_state *source,
                          stn_verdict verdict);
void stn_store_pulse(stn_store *store, stn_pulse pulse);

static inline void stn_notify(stn_frame *frame, stance_notice_kind kind, stance_state_id state,
                              const char *text) {
    if (STN_UNLIKELY(frame->store->observer_count > 0))
        stn_notify_observers(frame, (stance_notice){.kind = kind, .state = state, .text = text});
}

/* Reports the last error to the observers and the handler. */
void stn_frame_report(stn_frame *frame, stance_status status);
/* The same, and the outer call will return the status. */
void stn_frame_fail(stn_frame *frame, stance_status status);

void stn_machine_report_call(const stance_machine *machine, stance_status status);
void stn_store_drop_observers(stn_store *store, uint32_t row);
void stn_store_wake_explained(stn_store *store);
bool stn_store_wants_verdicts(const stn_store *store, uint32_t row);

/* ---- request.c ---- */

/* Checks the stack and asks the gates. It completes the target of a pop. */
stance_result stn_admit(stn_frame *frame, stn_request *request, stn_audience audience);
/* Puts a request in the slot, if it may have it and its gates are open. */
stance_result stn_submit(stn_frame *frame, stn_request request, stn_audience audience);
/* Whether every target is active, or will be when the running callbacks are done. */
bool stn_is_there_already(const stn_frame *frame, const stn_request *request);

/* ---- change.c ---- */

/* A rule that was chosen in a step, for one region. */
typedef struct {
    stance_rule_id rule;
    stance_state_id source;
    uint32_t first_slot; /* of the innermost states that it speaks for */
} stn_choice;

stn_request stn_rule_request(const stn_frame *frame, const stn_rule *rule, const stn_state *source);
/* Each of these leaves in the slot what the last callback asked for. */
void stn_change(stn_frame *frame, const stn_request *request);
void stn_fire(stn_frame *frame, const stn_choice *choices, uint32_t count);
void stn_stop(stn_frame *frame, stn_phase phase);

/* A lone machine keeps a frame ready for the commonest call, a plain change in a flat chart. */
typedef struct stn_ready_change {
    stn_frame frame;
    stn_request request;
} stn_ready_change;

static inline stn_ready_change *stn_store_ready(stn_store *store) {
    return (stn_ready_change *)(store + 1);
}

/* Readies that frame if the machine is fit for it. Any other call disarms it again. */
void stn_arm(stn_store *store);
/* Each takes that change over from the callback that has just returned, and ends the call. */
stance_result stn_resume_after_exit(stn_frame *frame);
stance_result stn_resume_after_enter(stn_frame *frame);

/* Applies the slot, and what that leads to, until it stays empty. */
void stn_apply_slot(stn_frame *frame);
void stn_settle_fully(stn_frame *frame);

/* Also tries the immediate rules and delivers raised events, until nothing is left. */
static inline void stn_settle(stn_frame *frame) {
    if (frame->slot.kind != STN_REQUEST_NONE ||
        stn_row_has(stn_frame_row(frame), STN_ENTRY_RAISED) ||
        (frame->store->chart->features & STN_HAS_IMMEDIATE_RULES))
        stn_settle_fully(frame);
}

/* ---- rules.c ---- */

typedef enum { STN_POLL_EARLY, STN_POLL_LATE, STN_POLL_IMMEDIATE } stn_poll_kind;

/* How far the early rules have got in a step, while posted events compete with them. */
typedef struct {
    uint32_t tried; /* rules up to this position are done with */
    uint8_t moves;  /* the frame's when the step began */
} stn_race;

typedef enum { STN_OFFER_PASSED, STN_OFFER_TAKEN, STN_OFFER_LOST, STN_OFFER_LATE } stn_offer;

/* Tries the rules that have no event, after position `tried`. True if one changed the state, or
 * was an immediate one that ran. */
bool stn_poll_rules(stn_frame *frame, stn_poll_kind kind, uint32_t tried);
/* Offers the frame's event, which `entry` describes. `race` is NULL outside the early step. */
stn_offer stn_offer_event(stn_frame *frame, const stn_entry *entry, stn_race *race);

/* ---- beats.c ---- */

void stn_start_intervals(stn_frame *frame, const stn_state *state);
/* How many times the rule has fired in this visit, if that is being counted. */
stn_entry *stn_find_intervals(const stn_store *store, uint32_t row, const stn_rule *rule,
                              const stn_state *source);
/* The intervals that have ended since this was last asked. */
uint32_t stn_take_intervals(stn_frame *frame, const stn_rule *rule, const stn_state *source);

/* ---- what the rules and the crowd's watches must agree on ---- */

static inline bool stn_rule_is_off(const stn_rule *rule, const stn_state *source) {
    return rule->disabled || (rule->any && source->final);
}

static inline bool stn_rule_is_passed_over(const stance_chart *chart, const stn_row *row,
                                           const stn_rule *rule) {
    if (rule->reenter || rule->target_count == 0)
        return false;
    for (uint32_t i = 0; i < rule->target_count; i++)
        if (!stn_row_is_active(row, chart->states[rule->targets[i]]))
            return false;
    return true;
}

/* With no target, a timer is due only once in a visit. */
static inline bool stn_timer_is_due(const stn_store *store, uint32_t row, const stn_rule *rule,
                                    const stn_state *source) {
    stn_duration time = rule->time;
    bool reached =
        (time.seconds > 0 &&
         stn_time_reached(stn_store_seconds(store, row, source->slot), time.seconds)) ||
        (time.updates > 0 && stn_store_updates(store, row, source->slot) >= time.updates);
    return reached &&
           (stn_rule_changes_state(rule) || !stn_find_intervals(store, row, rule, source));
}

/* ---- events.c ---- */

bool stn_hears(const char *pattern, const stn_state *listener, const stn_entry *entry,
               const char *name);
/* Keeps a send or a post. Outside a callback, stn_send delivers it instead. */
stance_result stn_keep_event(stn_frame *frame, const stn_call *call);
stance_result stn_send(stn_frame *frame, const stn_call *call);
/* As from a statement: a refusal becomes a fault, since nobody else would hear of it. */
void stn_raise(stn_frame *frame, const stn_call *call);
void stn_deliver_raised(stn_frame *frame);
void stn_mark_due_events(stn_frame *frame);
/* Offers the posted events that have `flag`, oldest first. */
void stn_deliver_posted(stn_frame *frame, unsigned flag, stn_race *race);
bool stn_call_event_callbacks(stn_frame *frame);

/* ---- queue.c ---- */

stance_result stn_enqueue(stn_frame *frame, const stn_request *request, stn_duration lifetime,
                          bool heard);
void stn_dequeue(stn_frame *frame, const char *why);
stance_result stn_try_queue(stn_frame *frame);
/* Drops the waiting request, unless it is for another region than `entered`. */
void stn_overtake_queue(stn_frame *frame, const stn_state *entered);

/* ---- locks.c ---- */

stn_entry *stn_find_lock(const stn_store *store, uint32_t row, stance_state_id state,
                         const char *name);
/* With a `scope`, it is the lock statement that takes it. */
stance_result stn_lock(stn_frame *frame, stance_state_id state, const char *name,
                       const stn_statement *scope);
stn_entry *stn_unlock(stn_frame *frame, const stn_entry *lock);
void stn_release_locks_on(stn_frame *frame, const stn_entry *event, const char *name);
void stn_release_timed_locks(stn_frame *frame);

/* ---- memory of where it has been: recall.c ---- */

uint32_t stn_stack_depth(const stn_store *store, uint32_t row);
/* Writes the states of the latest push and returns how many. */
uint32_t stn_stack_top(const stn_store *store, uint32_t row, stance_state_id *states);
/* Notes a push, a pop or a recent state. `left` lists the innermost states being left. */
void stn_history_record_departure(stn_frame *frame, const stn_request *request,
                                  const stance_state_id *left, uint32_t count);
/* `config` has the state in each slot. */
void stn_record_history(stn_frame *frame, const stn_state *owner, const stance_state_id *config);
const stn_entry *stn_recent_state(const stn_store *store, uint32_t row, uint32_t steps);

/* ---- evaluate.c and statements.c ---- */

/* `acting` lets it draw random numbers and lets the game's functions change the machine. */
double stn_evaluate(stn_frame *frame, const stn_state *state, const stn_expression *expression,
                    const stn_node *node, bool acting);
void stn_report_not_finite(stn_frame *frame, const stn_expression *expression);
double stn_draw_random(stn_frame *frame);
void stn_run_statements(stn_frame *frame, const stn_state *state, const stn_statement *first);

static inline bool stn_test_holds(const stn_store *store, uint32_t row, const stn_node *test) {
    return test->relation & stn_compare_outcome(stn_store_get(store, row, test->id), test->number);
}

static inline bool stn_holds(stn_frame *frame, const stn_state *state,
                             const stn_expression *expression) {
    const stn_node *root = expression->root;
    return root->op == STN_OP_TEST
               ? stn_test_holds(frame->store, frame->row, root)
               : stn_is_true(stn_evaluate(frame, state, expression, root, false));
}

/* ---- clock.c ---- */

stance_result stn_set_time_scale(stn_frame *frame, double scale);
stance_result stn_set_paused(stn_frame *frame, bool paused);
void stn_clock_add(stn_clock *clock, double seconds);
void stn_advance_clocks(stn_store *store, uint32_t row, double seconds);

/* ---- machine_calls.c and mailbox.c ---- */

/* These check what the caller gave, and fill in the call. */
stance_result stn_call_from_request(stn_call *call, const stance_request *request,
                                    size_t payload_limit, const stn_faults *faults);
stance_result stn_call_from_message(stn_call *call, const char *event,
                                    const stance_message *message, size_t payload_limit,
                                    const stn_faults *faults);
void stn_store_drop_mailbox(stn_store *store, uint32_t row);

/* ---- update.c ---- */

/* An update is cut in two where batch callbacks run. The first half ends as the time rises. */
void stn_update_early(stn_frame *frame);
void stn_update_late(stn_frame *frame);

#endif
