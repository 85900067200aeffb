/* The running state of a chart's machines, as plain data in rows and columns. A lone machine is a
 * store with one row, and a stage keeps one store for each chart, so both run the same code. */
#ifndef STN_MACHINE_STORE_STORE_H
#define STN_MACHINE_STORE_STORE_H

#include "base/bytes.h"
#include "chart/chart.h"
#include "machine/store/lanes.h"
#include "machine/store/pool.h"

/* Parts that few machines have at once are entries, in one list for each row. See entries.h. */
typedef enum {
    STN_ENTRY_LOCK,
    STN_ENTRY_QUEUE,
    STN_ENTRY_EVENT,  /* posted */
    STN_ENTRY_RAISED, /* sent from a callback */
    STN_ENTRY_STACK,
    STN_ENTRY_HISTORY,
    STN_ENTRY_RECENT,
    STN_ENTRY_INTERVAL,
    STN_ENTRY_GUARD_OFF,
    STN_ENTRY_SCALE,
    STN_ENTRY_DRAWS,
    STN_ENTRY_REPORTED,
    STN_ENTRY_VALUE,
    STN_ENTRY_COOLDOWN,
    STN_ENTRY_FREEZE,
    STN_ENTRY_AGE,
    STN_ENTRY_MEMORY,
    STN_ENTRY_KINDS
} stn_entry_kind;

/* A row's flags. Those below and above these say which kinds of entry it has. */
enum {
    STN_ROW_WAITING = 1 << STN_ENTRY_QUEUE | 1 << STN_ENTRY_EVENT | 1 << STN_ENTRY_RAISED,
    STN_ROW_FREE = 1 << 12,
    STN_ROW_PAUSED = 1 << 13,
    STN_ROW_OWN_CLOCK = 1 << 14,
    STN_ROW_PHASE_SHIFT = 15, /* two bits of stance_queue_phase */
    /* The rest are the host's to set. They are saved and hashed with the row. */
    STN_ROW_CUED = 1 << 17, /* the host wants its `left` call for this row */
    STN_ROW_HOST_FIRST = 1 << 18,
    STN_ROW_HOST_LAST = 1 << 26
};

/* Saves fix the places of the flags, so the kinds from STN_ENTRY_VALUE on have the highest bits. */
#define STN_LATER_ENTRY_BIT(kind) ((uint32_t)STN_ROW_HOST_LAST << ((kind)-STN_ENTRY_REPORTED))

/* A row that has one of these has time to count on every tick. */
#define STN_ROW_COUNTING                                                                           \
    (STN_LATER_ENTRY_BIT(STN_ENTRY_COOLDOWN) | STN_LATER_ENTRY_BIT(STN_ENTRY_FREEZE) |             \
     STN_LATER_ENTRY_BIT(STN_ENTRY_AGE))

static inline uint32_t stn_entry_bit(stn_entry_kind kind) {
    return kind <= STN_ENTRY_REPORTED ? 1U << kind : STN_LATER_ENTRY_BIT(kind);
}

typedef struct {
    stance_state_id state; /* 0 when nothing is active in this slot */
    uint32_t entered;      /* the count of ticks at its entry, unless the row has its own clock */
} stn_slot;

typedef struct {
    uint32_t flags;
    uint32_t entries; /* the first; in a free row, the next free row + 1 */
    int32_t id;       /* the target, which keys its random stream */
    stn_slot slots[];
} stn_row;

static inline uint32_t stn_row_size(uint32_t width) {
    return (uint32_t)(sizeof(stn_row) + width * sizeof(stn_slot));
}

/* `seconds + drift` is the exact sum of the steps, and `seconds` is that sum rounded. */
typedef struct {
    double seconds, drift;
    uint32_t updates, unused;
} stn_clock;

/* A machine is one byte in a page that knows its store, so a pointer to it survives the growth of
 * the columns and costs a crowd almost nothing. */
struct stance_machine {
    uint8_t index;
};

enum { STN_HANDLES_PER_PAGE = 256 };

typedef struct {
    struct stn_store *store;
    uint32_t first_row;
    stance_machine machines[];
} stn_handles;

typedef struct stn_call stn_call;

/* A statement for the host to carry out. */
typedef struct {
    const stn_statement *statement;
    /* It is active, unless this is a rule's action between its exits and enters. */
    stance_state_id state;
    uint32_t count;
    double values[STN_MAX_ARGUMENTS]; /* of its expressions; a variable's may be NaN */
    double
        arguments[STN_MAX_ARGUMENTS]; /* at least STANCE_MAX_VALUES are set, and all are finite */
} stn_host_statement;

/* Room for a value as people read it. */
typedef struct {
    char text[STANCE_MAX_NAME + 16];
} stn_shown_value;

/* What a stage does for its machines. `data` is the store's `host_data`. */
typedef struct {
    /* Sees every public call that changes a machine. To record, defer or refuse the call it returns
     * true with the result; stn_machine_perform carries a call out. */
    bool (*intercept)(void *data, stance_machine *machine, const stn_call *call,
                      stance_result *result);
    void (*statement)(void *data, stance_machine *machine, const stn_host_statement *run);
    /* `state` has exited, in a row with STN_ROW_CUED. */
    void (*left)(void *data, stance_machine *machine, stance_state_id state);
    /* The value of a word that reads the host. */
    double (*query)(void *data, stance_machine *machine, const stn_node *node,
                    const double *operands, size_t count);
    /* The same for many machines. True if it knows that all its answers are finite. */
    bool (*query_lanes)(void *data, const stn_node *node, const stn_lane_query *query);
    /* A shared variable's one value. A write that fails is the host's to report. */
    double (*get_shared)(void *data, const stn_variable *variable);
    void (*set_shared)(void *data, const stn_variable *variable, double value);
    /* The spelling of a text that the machine's own chart does not know, or NULL. */
    const char *(*find_text)(void *data, double number);
    /* What to call a target in an explanation. It may be in `room`. */
    const char *(*show_target)(void *data, int32_t target, stn_shown_value *room);
    /* A send statement with a receiver. */
    void (*send)(void *data, stance_machine *machine, int32_t receiver, const stn_call *send);
} stn_host;

/* What became of a rule that was tried. One that was never reached has no verdict. */
typedef enum {
    STN_VERDICT_OFF,     /* disabled, or beside a final state */
    STN_VERDICT_WAITING, /* for its time */
    STN_VERDICT_ACTIVE,  /* its target is already active */
    STN_VERDICT_FALSE,
    STN_VERDICT_BLOCKED, /* a refusal notice has just said why */
    STN_VERDICT_LOST,    /* to a rule of another region */
    STN_VERDICT_FIRED
} stn_verdict;

typedef void stn_verdict_fn(const stance_machine *machine, const stn_rule *rule,
                            stance_state_id source, stn_verdict verdict, void *data);

/* What a lone machine tells a trace, in place of a stage's ticks. */
typedef enum {
    STN_PULSE_UPDATED, /* an update has ended; the store's `step` is its seconds */
    STN_PULSE_SETTLED, /* any other outermost call has ended */
    STN_PULSE_RESTORED,
    STN_PULSE_DESTROYED /* after the last exit */
} stn_pulse;

/* A request that was turned down, whoever hears of it. */
typedef struct {
    const stn_state *wanted;
    const stn_state *gated; /* whose lock or guard it is, or NULL */
    const stn_state *timed; /* whose time a guard read */
    stance_rule_id rule;
    stance_cause cause;
    stance_status status;
    const char *name;
    bool noticed; /* a notice has just told of it */
} stn_refusal;

#define STN_EVERY_ROW UINT32_MAX

typedef struct {
    uint32_t row; /* or STN_EVERY_ROW */
    stance_observer_fn *notice;
    stn_verdict_fn *verdict; /* optional; it keeps its rows out of the fast scan */
    void *data;
    void (*pulse)(stance_machine *machine, stn_pulse pulse, void *data); /* optional */
    /* These are optional too. The second is asked before a lone machine's update. */
    void (*refusal)(const stance_machine *machine, const stn_refusal *refusal, void *data);
    bool (*allows_update)(stance_machine *machine, void *data);
} stn_observer;

/* What lets a crowd pass over a row: it has nothing to do until tick `wake`, unless the program
 * finds that one of its rules may fire. See machine/crowd. */
typedef struct {
    uint32_t *wake;
    struct stn_program *program;
    struct stn_workspace *workspace;
    uint32_t revision; /* the chart's, when the program was made */
    bool listed;       /* the workspace knows the states of the rows that are not due */
    bool disturbed;    /* since the latest scan, a row ahead of `turn` has been woken or lent */
    uint32_t turn;     /* during a tick, the row that is running */
} stn_wake_conditions;

/* What an update reads comes first, since each lone machine has a whole store to bring into the
 * cache. The fields from `chart` up to `observers` are the simulation. Snapshots and saves leave
 * the others alone. */
typedef struct stn_store {
    void **users; /* NULL until a row has one */
    uint32_t user_capacity;
    uint32_t observer_count;
    struct stn_mailboxes *mailboxes; /* NULL until there is one */

    stance_chart *chart;
    struct stn_frame *frames; /* the calls under way, innermost first */
    const stn_host *host;     /* NULL for a lone machine */
    uint8_t *rows;
    stn_clock *clocks; /* `width` for each row; NULL until a row needs its own */
    stn_value *values; /* a column of `capacity` for each variable */
    uint64_t ticks;    /* finished so far */
    double step;       /* for a lone machine, the last one given */
    uint32_t row_size, width;
    uint32_t count, capacity; /* rows so far, free ones included, and room for them */
    uint32_t risen;           /* during a tick, the rows below this have had their time rise */
    uint32_t armed; /* the chart's revision, until a callback of a quick call asks for more */
    bool ticking;
    bool packed; /* its one row, with all its columns, is in the same block and just before it */
    uint32_t live, free_row; /* rows in use, and the first free one + 1 */
    stn_pool entries, payloads;
    stn_wake_conditions wake;
    void *host_data;
    uint64_t seed;

    struct stn_observers *observers; /* NULL until there is one */
    stn_handles **handles;
    uint32_t handle_pages, handle_capacity;
    void (*on_destroy)(void *data); /* for a script's handle on a lone machine */
    void *on_destroy_data;
    uint64_t lent; /* a stn_variable_bit for each variable whose column the game has been given */
    stance_allocator allocator;
    stn_faults faults;
} stn_store;

typedef struct {
    const stn_host *host;
    void *host_data;
    double step;
    uint64_t ticks, seed;
    stance_allocator allocator;
    stn_faults faults;
    bool packed; /* for a lone machine whose chart cannot grow under it */
} stn_store_desc;

/* NULL when out of memory. Destroying runs no callback. */
stn_store *stn_store_create(stance_chart *chart, const stn_store_desc *desc);
void stn_store_destroy(stn_store *store);

/* Room for this many rows in all, and for this many more locks, events and the like. Growing the
 * rows moves the columns. A hosted store's capacity is a multiple of 64. */
bool stn_store_reserve(stn_store *store, uint32_t rows);
bool stn_store_reserve_parts(stn_store *store, uint32_t parts);

/* Adds a stopped machine, in the row freed last or else a new one. Rows never move. */
stance_result stn_store_add(stn_store *store, int32_t id, void *user, uint32_t *row);
bool stn_store_set_user(stn_store *store, uint32_t row, void *user);

static inline stn_row *stn_store_row(const stn_store *store, uint32_t row) {
    return (stn_row *)(void *)(store->rows + (size_t)row * store->row_size);
}

static inline stn_value *stn_store_column(const stn_store *store, stance_variable_id variable) {
    return store->values + (size_t)(variable - 1) * store->capacity;
}

/* Then the host has the value, and the variable's column is not used. */
static inline bool stn_store_shares(const stn_store *store, const stn_variable *variable) {
    return variable->shared && store->host;
}

static inline double stn_store_get(const stn_store *store, uint32_t row,
                                   stance_variable_id variable) {
    const stn_variable *declared = &store->chart->variables[variable - 1];
    if (STN_UNLIKELY(stn_store_shares(store, declared)))
        return store->host->get_shared(store->host_data, declared);
    return stn_value_number(declared->integer, stn_store_column(store, variable)[row]);
}

/* For an integer, `number` is not NaN. */
static inline void stn_store_set(stn_store *store, uint32_t row, stance_variable_id variable,
                                 double number) {
    const stn_variable *declared = &store->chart->variables[variable - 1];
    stn_value value = stn_value_from_number(declared->integer, number);
    if (STN_UNLIKELY(stn_store_shares(store, declared)))
        store->host->set_shared(store->host_data, declared,
                                stn_value_number(declared->integer, value));
    else
        stn_store_column(store, variable)[row] = value;
}

/* NULL for a number that is no text that its chart or its host knows. */
const char *stn_store_text(const stn_store *store, double number);

static inline stance_machine *stn_store_machine(const stn_store *store, uint32_t row) {
    return &store->handles[row / STN_HANDLES_PER_PAGE]->machines[row % STN_HANDLES_PER_PAGE];
}

static inline const stn_handles *stn_machine_page(const stance_machine *machine) {
    const char *first = (const char *)(machine - machine->index);
    return (const stn_handles *)(const void *)(first - offsetof(stn_handles, machines));
}

static inline stn_store *stn_machine_store(const stance_machine *machine) {
    return stn_machine_page(machine)->store;
}

static inline uint32_t stn_machine_row(const stance_machine *machine) {
    return stn_machine_page(machine)->first_row + machine->index;
}

static inline stance_queue_phase stn_row_queue_phase(const stn_row *row) {
    return (stance_queue_phase)(row->flags >> STN_ROW_PHASE_SHIFT & 3);
}

static inline void stn_row_set_queue_phase(stn_row *row, stance_queue_phase phase) {
    row->flags &= ~(3U << STN_ROW_PHASE_SHIFT);
    row->flags |= (uint32_t)phase << STN_ROW_PHASE_SHIFT;
}

static inline bool stn_row_is_active(const stn_row *row, const stn_state *state) {
    return row->slots[state->slot].state == state->id;
}

/* Has the row run in this tick if its turn is still to come, and otherwise in the next. */
static inline void stn_store_wake(stn_store *store, uint32_t row) {
    if (!store->wake.wake)
        return;
    store->wake.wake[row] = (uint32_t)store->ticks;
    if (store->ticking && row > store->wake.turn)
        store->wake.disturbed = true;
}

static inline void stn_store_wake_all(stn_store *store) {
    for (uint32_t row = 0; row < store->count; row++)
        stn_store_wake(store, row);
}

/* Variables may share a bit. */
static inline uint64_t stn_variable_bit(stance_variable_id variable) {
    return (uint64_t)1 << variable % 64;
}

static inline void stn_store_lend(stn_store *store, stance_variable_id variable) {
    if (store->lent & stn_variable_bit(variable))
        return;
    store->lent |= stn_variable_bit(variable);
    store->wake.disturbed = true;
}

/* The count of ticks whose time has risen for this row. */
static inline uint32_t stn_store_now(const stn_store *store, uint32_t row) {
    return (uint32_t)store->ticks + (row < store->risen);
}

static inline stn_clock *stn_store_clocks(const stn_store *store, uint32_t row) {
    return store->clocks + (size_t)row * store->width;
}

/* Makes the column of clocks if there is none. */
bool stn_store_need_clocks(stn_store *store);

/* The time and update count of the state in a slot. */
static inline uint32_t stn_store_updates(const stn_store *store, uint32_t row, uint32_t slot) {
    const stn_row *record = stn_store_row(store, row);
    if (!record->slots[slot].state)
        return 0;
    return record->flags & STN_ROW_OWN_CLOCK
               ? stn_store_clocks(store, row)[slot].updates
               : stn_store_now(store, row) - record->slots[slot].entered;
}

static inline double stn_store_seconds(const stn_store *store, uint32_t row, uint32_t slot) {
    const stn_row *record = stn_store_row(store, row);
    return (record->flags & STN_ROW_OWN_CLOCK) && record->slots[slot].state
               ? stn_store_clocks(store, row)[slot].seconds
               : stn_store_updates(store, row, slot) * store->step;
}

/* The row's time scale. It ignores a pause. */
double stn_store_scale(const stn_store *store, uint32_t row);
/* The step times that scale. */
double stn_store_scaled_step(const stn_store *store, uint32_t row);

/* Visits every payload that waits, or that a call under way has copied. */
void stn_store_visit_payloads(const stn_store *store,
                              void (*visit)(const void *payload, size_t size, void *data),
                              void *data);
/* Refuses when one of them is, by the chart's `payload_is_local`, not fit for a snapshot. */
stance_result stn_store_check_payloads(const stn_store *store);

bool stn_store_add_observer(stn_store *store, const stn_observer *observer);
void stn_store_remove_observer(stn_store *store, const stn_observer *observer);

/* Turns waiting mail into public calls, which the host intercepts like any other. */
void stn_store_deliver_mail(stn_store *store);

/* Hears of a row that was read as stopped because its active state is gone. */
typedef void stn_lost_fn(uint32_t row, const char *path, void *data);

/* Moves the chart and the simulation from `fresh` into `store`, which keeps its machine pointers,
 * users, observers and mailboxes, and destroys `fresh`. It cannot fail once prepared. */
bool stn_store_prepare_adoption(stn_store *store, stn_store *fresh);
void stn_store_adopt(stn_store *store, stn_store *fresh);

#endif
