/* A machine is one running copy of a chart. One thread uses it at a time.
 *
 * Its callbacks never nest. Inside one, a change or a stop answers STANCE_DEFERRED and is applied
 * when the callback returns. A call that ends in `_id` is the by-number twin of one that takes a
 * name. A null machine is a fault. */
#ifndef STANCE_MACHINE_H
#define STANCE_MACHINE_H

#include <stance/chart.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_CHANGES = 64,  /* in one outer call */
    STANCE_MAX_RAISED = 1024, /* events sent from callbacks in one outer call */
    STANCE_MAX_LOCKS = 256    /* held by one machine at once */
};

/* ---- Life cycle ---- */

/* The machine starts stopped. With a null chart it owns a private one. NULL when refused. */
STANCE_API stance_machine *stance_machine_create(stance_chart *chart, void *user);
/* Stops it if it is running, and frees it. Null is harmless. */
STANCE_API stance_result stance_machine_destroy(stance_machine *machine);
STANCE_API stance_chart *stance_machine_chart(const stance_machine *machine);
STANCE_API void *stance_machine_user(const stance_machine *machine);
STANCE_API stance_result stance_machine_add_state(stance_machine *machine,
                                                  const stance_state_desc *state);
/* Makes room for this many locks, events, requests and remembered states, so that none allocates.
 * A new machine has room for a lock in each active state. */
STANCE_API stance_result stance_machine_reserve(stance_machine *machine, uint32_t parts);

/* Enters the initial state. A running machine answers STANCE_SAME_STATE. */
STANCE_API stance_result stance_machine_start(stance_machine *machine);
/* Runs the exits whatever the gates say, and empties the queue, the stack and the events. */
STANCE_API stance_result stance_machine_stop(stance_machine *machine);
/* `seconds` is finite and not negative. In order: the queue, posted events and early rules, the
 * time and the update callbacks, the queue if its phase is after, late rules. */
STANCE_API stance_result stance_machine_update(stance_machine *machine, double seconds);

/* ---- Changing state ---- */

typedef struct {
    bool force;   /* skips locks and exit guards, never enter guards */
    bool reenter; /* exits and enters even if the state is active */
    const void *payload;
    size_t payload_size;
    double lifetime; /* in the queue, in seconds; by default it waits for ever */
    uint32_t lifetime_updates;
    double
        values[STANCE_MAX_VALUES]; /* finite; the state reads them by the names of its `values` */
} stance_request;

typedef enum {
    STANCE_CAUSE_CALL, /* a direct change, from C or from a statement */
    STANCE_CAUSE_START,
    STANCE_CAUSE_STOP,
    STANCE_CAUSE_QUEUE,
    STANCE_CAUSE_RULE,
    STANCE_CAUSE_PUSH,
    STANCE_CAUSE_POP,
    STANCE_CAUSE_BACK
} stance_cause;

struct stance_transition {
    const char *source; /* the innermost state left; "" from stopped */
    const char *target; /* the state asked for; "" for a stop */
    stance_cause cause;
    bool force;
    const void *payload; /* aligned for any type, and good during the callback */
    size_t payload_size;
    stance_state_id source_id, target_id;
    stance_rule_id rule; /* the rule that asked, or 0 */
    double values[STANCE_MAX_VALUES];
};

/* `ok` reports acceptance only: callbacks may since have left the state. */
STANCE_API stance_result stance_machine_change(stance_machine *machine, const char *state,
                                               const stance_request *request);
STANCE_API stance_result stance_machine_change_id(stance_machine *machine, stance_state_id state,
                                                  const stance_request *request);
/* By the number given to stance_chart_register_state. */
STANCE_API stance_result stance_machine_change_key(stance_machine *machine, int key,
                                                   const stance_request *request);
/* The change under way, in a guard, exit, action or enter. Otherwise NULL. */
STANCE_API const stance_transition *stance_machine_transition(const stance_machine *machine);

/* Push changes state and notes where it came from, and pop changes back. */
STANCE_API stance_result stance_machine_push(stance_machine *machine, const char *state,
                                             const stance_request *request);
STANCE_API stance_result stance_machine_pop(stance_machine *machine, const stance_request *request);
STANCE_API uint32_t stance_machine_stack_depth(const stance_machine *machine);

/* These three need the chart's `recent_states`. `steps` is 1 for the state before this one, and
 * gives NULL past what is kept. */
STANCE_API stance_result stance_machine_back(stance_machine *machine,
                                             const stance_request *request);
STANCE_API const char *stance_machine_previous(const stance_machine *machine, uint32_t steps);
STANCE_API bool stance_machine_was_in(const stance_machine *machine, const char *state);

/* ---- Where it is ---- */

/* The innermost active state, of the first region. "" and 0 when stopped. */
STANCE_API const char *stance_machine_current(const stance_machine *machine);
STANCE_API stance_state_id stance_machine_current_id(const stance_machine *machine);
STANCE_API const char *stance_machine_current_path(const stance_machine *machine);
STANCE_API bool stance_machine_is_active(const stance_machine *machine, const char *state);
STANCE_API bool stance_machine_is_active_id(const stance_machine *machine, stance_state_id state);
/* Writes up to `capacity` active states, parents first, and returns how many there are. */
STANCE_API size_t stance_machine_active_states(const stance_machine *machine,
                                               stance_state_id *states, size_t capacity);
/* Seconds and updates since the current state was entered. */
STANCE_API double stance_machine_state_time(const stance_machine *machine);
STANCE_API uint32_t stance_machine_state_updates(const stance_machine *machine);
/* Seconds in any active state, and 0 for one that is not. */
STANCE_API double stance_machine_time_in(const stance_machine *machine, const char *state);

/* Multiplies each step. Finite and not negative; 1 at first. */
STANCE_API stance_result stance_machine_set_time_scale(stance_machine *machine, double scale);
STANCE_API double stance_machine_time_scale(const stance_machine *machine);
/* A pause skips updates, rules and the queue, and holds sent events. Direct changes still work. */
STANCE_API stance_result stance_machine_set_paused(stance_machine *machine, bool paused);
STANCE_API bool stance_machine_is_paused(const stance_machine *machine);
/* Hit-stop: a pause that starts with the next update, ends by itself and loses no input. It counts
 * unscaled time, and waits during a real pause. Of two, the one that ends later stands. */
STANCE_API stance_result stance_machine_freeze(stance_machine *machine, double seconds,
                                               uint32_t updates);
STANCE_API bool stance_machine_is_frozen(const stance_machine *machine);

/* ---- Variables ---- */

/* An integer drops the fraction and stops at the ends of its range. Getting an unknown variable
 * gives 0 and sets the last error. */
STANCE_API stance_result stance_machine_set(stance_machine *machine, const char *variable,
                                            double value);
STANCE_API stance_result stance_machine_set_id(stance_machine *machine, stance_variable_id variable,
                                               double value);
STANCE_API double stance_machine_get(const stance_machine *machine, const char *variable);
STANCE_API double stance_machine_get_id(const stance_machine *machine, stance_variable_id variable);
/* The value of that name that the state was last given. Any other gives 0, and sets the last error.
 */
STANCE_API double stance_machine_state_value(const stance_machine *machine, const char *state,
                                             const char *name);

/* For variables that hold text. An unknown variable or number reads as NULL. */
STANCE_API stance_result stance_machine_set_text(stance_machine *machine, const char *variable,
                                                 const char *text);
STANCE_API const char *stance_machine_get_text(const stance_machine *machine, const char *variable);
/* The spelling of a text's number, from the machine's chart or any other on its stage; or NULL. */
STANCE_API const char *stance_machine_text(const stance_machine *machine, double id);

/* The next number in [0, 1) from the machine's own stream, which snapshots cover. */
STANCE_API double stance_machine_random(stance_machine *machine);
/* For a lone machine. It then draws what the first target of a stage with this seed does. */
STANCE_API stance_result stance_machine_seed(stance_machine *machine, uint64_t seed);

/* ---- Gates ---- */

/* Locks a state's exit, active or not. A null `lock` means "default". Locks outlast an exit.
 * Locking twice holds once, and unlocking what is not held does nothing. */
STANCE_API stance_result stance_machine_lock(stance_machine *machine, const char *state,
                                             const char *lock);
STANCE_API stance_result stance_machine_unlock(stance_machine *machine, const char *state,
                                               const char *lock);
STANCE_API bool stance_machine_has_lock(const stance_machine *machine, const char *state,
                                        const char *lock);
STANCE_API bool stance_machine_is_locked(const stance_machine *machine, const char *state);
/* In these three a null state means all states. `index` counts from 0, and gives NULL past the
 * end; the name is good until the next call that changes the machine. */
STANCE_API stance_result stance_machine_clear_locks(stance_machine *machine, const char *state);
STANCE_API uint32_t stance_machine_lock_count(const stance_machine *machine, const char *state);
STANCE_API const char *stance_machine_lock_name(const stance_machine *machine, const char *state,
                                                uint32_t index);
/* The seconds until a cooldown lets the state be entered again, or 0. Until then a change is
 * refused as by an enter guard named "cooldown". */
STANCE_API double stance_machine_cooldown(const stance_machine *machine, const char *state);
/* Switches one of the chart's guards off, or on again, for this machine alone. */
STANCE_API stance_result stance_machine_enable_guard(stance_machine *machine, const char *state,
                                                     stance_gate gate, const char *name,
                                                     bool enabled);

/* ---- The queue ---- */

typedef enum {
    STANCE_QUEUE_BEFORE_UPDATE,
    STANCE_QUEUE_AFTER_UPDATE,
    STANCE_QUEUE_MANUAL
} stance_queue_phase;

/* One request waits until its gates open, and a newer one replaces it. Any other change in its
 * region drops it. */
STANCE_API stance_result stance_machine_queue(stance_machine *machine, const char *state,
                                              const stance_request *request);
STANCE_API stance_result stance_machine_queue_id(stance_machine *machine, stance_state_id state,
                                                 const stance_request *request);
/* Tries it now, whatever the phase. STANCE_EMPTY when nothing waits. */
STANCE_API stance_result stance_machine_try_queue(stance_machine *machine);
STANCE_API stance_result stance_machine_clear_queue(stance_machine *machine);
STANCE_API const char *stance_machine_queued(const stance_machine *machine); /* NULL when empty */
/* Fills in its options and the lifetime that it has left. False when empty. */
STANCE_API bool stance_machine_queued_request(const stance_machine *machine,
                                              stance_request *request);
STANCE_API void stance_machine_set_queue_phase(stance_machine *machine, stance_queue_phase phase);
STANCE_API stance_queue_phase stance_machine_queue_phase(const stance_machine *machine);

/* ---- Events ---- */

typedef struct {
    const void *payload;
    size_t payload_size;
    double delay; /* seconds; for posting only */
    uint32_t delay_updates;
    int32_t other; /* the target that it is from or about, which expressions read as `other` */
    double values[STANCE_MAX_VALUES]; /* finite; a rule reads them by the names of its `values` */
} stance_message;

struct stance_event {
    const char *name;
    const void *payload; /* aligned for any type, and good during the callback */
    size_t payload_size;
    int32_t other;
    double values[STANCE_MAX_VALUES];
};

/* Delivers at once, to the rules and then to the event callbacks. STANCE_UNHANDLED when none took
 * it. From a callback it waits until the change has settled, and answers STANCE_DEFERRED. */
STANCE_API stance_result stance_machine_send(stance_machine *machine, const char *event,
                                             const stance_message *message);
STANCE_API stance_result stance_machine_send_id(stance_machine *machine, stance_event_id event,
                                                const stance_message *message);
/* Keeps it for the next update, or for its delay. STANCE_FULL when there is no room. */
STANCE_API stance_result stance_machine_post(stance_machine *machine, const char *event,
                                             const stance_message *message);
STANCE_API stance_result stance_machine_post_id(stance_machine *machine, stance_event_id event,
                                                const stance_message *message);
/* For drawing: reaches only the event callbacks, works while paused, and cannot change the
 * machine. The payload is passed as it is, whatever its size. */
STANCE_API stance_result stance_machine_dispatch(stance_machine *machine, const char *event,
                                                 const stance_message *message);
/* The event being delivered, in the conditions and callbacks that it leads to. Otherwise NULL. */
STANCE_API const stance_event *stance_machine_event(const stance_machine *machine);

/* The way in from other threads. The machine empties it at the start of each update, as far as its
 * events have room, and frees it when it is destroyed. A full one answers STANCE_FULL. */
typedef struct stance_mailbox stance_mailbox;

/* Called on the machine's own thread. Asked again, it gives the same. All the room for `capacity`
 * letters is taken at once. With 0 it holds 256, but starts small and grows with malloc. */
STANCE_API stance_mailbox *stance_machine_open_mailbox(stance_machine *machine, uint32_t capacity);
STANCE_API stance_result stance_mailbox_post(stance_mailbox *mailbox, const char *event,
                                             const stance_message *message);
STANCE_API stance_result stance_mailbox_change(stance_mailbox *mailbox, const char *state,
                                               const stance_request *request);
STANCE_API stance_result stance_mailbox_queue(stance_mailbox *mailbox, const char *state,
                                              const stance_request *request);

/* ---- Batch updates ---- */

/* The machines in one state. A variable of the i-th is `floats[rows[i]]`. Write only those rows,
 * and leave changes of state to rules. A lone machine comes as a batch of one. */
struct stance_batch {
    const uint32_t *rows;
    size_t count;
    double seconds;
    void *internal;
};

/* NULL for a variable that is not of that type. */
STANCE_API float *stance_batch_floats(const stance_batch *batch, stance_variable_id variable);
STANCE_API int32_t *stance_batch_integers(const stance_batch *batch, stance_variable_id variable);
STANCE_API stance_machine *stance_batch_machine(const stance_batch *batch, size_t index);

/* ---- Observing ---- */

typedef enum {
    STANCE_NOTICE_EXIT,     /* `state`, `transition`; just before its callback */
    STANCE_NOTICE_ENTER,    /* `state`, `transition`; just before its callback */
    STANCE_NOTICE_REFUSED,  /* `state` wanted, `status`, `text` as the detail, `transition` */
    STANCE_NOTICE_QUEUED,   /* `state`, `rule` */
    STANCE_NOTICE_DEQUEUED, /* `state`; `text` is "taken", "replaced", "expired", "overtaken",
                               "needless", "cleared" or "dropped" */
    STANCE_NOTICE_LOCKED,   /* `state`, `text` */
    STANCE_NOTICE_UNLOCKED, /* `state`, `text` */
    STANCE_NOTICE_EVENT,    /* `text`, as it is first offered to the rules */
    STANCE_NOTICE_PRINT,    /* `text`; with no observer at all it goes to stdout */
    STANCE_NOTICE_FAULT     /* `status`, `text` */
} stance_notice_kind;

typedef struct {
    stance_notice_kind kind;
    stance_state_id state;
    const char *text; /* never NULL */
    stance_status status;
    const stance_transition *transition; /* or NULL */
    stance_rule_id rule;
} stance_notice;

/* Must not change the machine. */
typedef void stance_observer_fn(const stance_machine *machine, const stance_notice *notice,
                                void *data);

STANCE_API stance_result stance_machine_add_observer(stance_machine *machine,
                                                     stance_observer_fn *observer, void *data);
STANCE_API stance_result stance_machine_remove_observer(stance_machine *machine,
                                                        stance_observer_fn *observer, void *data);

/* ---- Snapshots and saves of a lone machine ---- */

/* A snapshot is a plain copy for rollback, good for this build and this chart. Neither call works
 * from a callback, and restoring runs none. The size grows as the machine's room for parts does. */
STANCE_API size_t stance_machine_snapshot_size(const stance_machine *machine);
STANCE_API stance_result stance_machine_snapshot(const stance_machine *machine, void *buffer,
                                                 size_t capacity);
STANCE_API stance_result stance_machine_restore(stance_machine *machine, const void *buffer,
                                                size_t size);

/* A save is the lasting form: checked, the same on every platform, and matched by names, so the
 * chart may have changed. Loading runs no callback, and a refusal changes nothing: STANCE_BAD_FILE
 * for damage, and STANCE_MISMATCH for an active state that is gone. */
STANCE_API stance_result stance_machine_save(const stance_machine *machine, stance_sink sink);
STANCE_API stance_result stance_machine_load(stance_machine *machine, const void *bytes,
                                             size_t size);

#ifdef __cplusplus
}
#endif

#endif
