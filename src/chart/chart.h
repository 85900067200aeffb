/* A chart as it is stored. States, rules and statements live in its arena and never move. Layers
 * above may read all of this. */
#ifndef STN_CHART_CHART_H
#define STN_CHART_CHART_H

#include "base/assert.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/mutex.h"
#include "base/names.h"
#include "base/source.h"
#include "chart/expression/expression.h"

#include <stance/machine.h>

/* Timers allow this much, so that rounding in the steps never costs a tick. */
#define STN_TIME_SLACK 1e-6
#define STN_DEFAULT_LOCK "default"
#define STN_DONE_PREFIX "done.state."

/* Zero in both means none. With both, whichever ends first counts. */
typedef struct {
    double seconds;
    uint32_t updates;
} stn_duration;

/* The stage's cues start with this. The label says what it plays, for diagrams and exports. */
struct stance_cue {
    const char *label;
};

/* The names that a rule gives to its event's values, or a state to its own. */
typedef struct {
    const struct stn_symbol *names;
    uint32_t count;
} stn_value_names;

typedef struct stn_statement {
    struct stn_statement *next;
    stance_statement_kind kind;
    uint32_t id; /* this and `name` are as its stn_statement_subject says */
    const char *name;
    uint32_t lock; /* the number of a lock's name */
    const stn_expression *value;
    struct stn_statement *then, *otherwise;
    bool force, reenter;
    stn_duration duration;
    const stance_cue *cue;
    stance_place place;
    const stn_expression *arguments; /* a list */
    const stn_expression *time;      /* in place of `duration` */
    bool time_in_updates;
    const char *tag;
    const char *const *variables;
    stance_chart *chart; /* that a spawn names, where a script has found it */
} stn_statement;

typedef enum {
    STN_TRIGGER_CONDITION,
    STN_TRIGGER_EVENT,
    STN_TRIGGER_AFTER,
    STN_TRIGGER_EVERY
} stn_trigger;

typedef struct stn_rule {
    stn_trigger trigger;
    int priority;
    bool any; /* it applies to every child of `sources[0]`, which is 0 for the top level */
    bool force, reenter, internal, late, immediate, push, pop, buffer, disabled;
    uint32_t target_count, source_count, event_count;
    stance_rule_id id; /* 0 for a default */
    uint32_t base;     /* the depth of the base that added it, or 0 */
    const stn_expression *when;
    stance_condition_fn *condition;
    const stance_state_id *targets, *sources;
    stn_duration time, lifetime;
    const char *const *events;
    const stance_event_id *event_ids; /* of each without its wildcard; 0 for "*" */
    stn_statement *statements;
    void (*action)(stance_machine *machine, void *data);
    void *data;
    const void *payload;
    size_t payload_size;
    uint32_t key; /* a hash of what it says, by which saves find it again */
    stance_place place;
    stn_value_names values;
    const stn_expression *arguments, *buffer_while;
    const stn_expression *timer; /* in place of `time` */
    bool timer_in_updates, overall;
} stn_rule;

/* A list of rules, by falling priority and then in the order added. */
typedef struct stn_link {
    const stn_rule *rule;
    struct stn_link *next;
    struct stn_event_run *run; /* that it is in, or NULL; see rule_index.h */
    /* Its place in the run. With none, the event rules of its priority that come just before it. */
    uint32_t place;
} stn_link;

typedef struct {
    stn_link *first, *last;
} stn_rule_list;

typedef struct stn_guard {
    struct stn_guard *next, *next_spare;
    const char *name;
    uint32_t id; /* never used again in this chart */
    const stn_expression *when;
    stance_guard_fn *function;
    void *data;
    stance_place place;
} stn_guard;

enum { STN_CALM_RANGES = 4 };

typedef struct {
    uint32_t variable; /* from 0 */
    uint32_t flip, low, span;
} stn_calm_range;

/* Where none of a state's rules can fire without an event; see calm.h. */
typedef struct {
    double seconds;   /* below both of these, in the state */
    uint32_t updates; /* 0 for a state that is never known to be calm */
    uint16_t range_count;
    uint16_t any_count; /* the rules for any of its children that have narrowed theirs */
    stn_calm_range ranges[STN_CALM_RANGES];
} stn_calm;

typedef struct stn_state {
    stance_state_id id;
    /* While active it is in this slot of a machine, and its descendants are in the slots up to
     * `slot + width`. Slots are in document order, and siblings that take turns share them. */
    uint16_t slot, width;
    uint8_t depth; /* the root's is 0 */
    bool parallel, final;
    bool has_intervals;           /* one of `rules` is an interval */
    bool children_have_intervals; /* one of `any_rules` is */
    uint8_t remember;             /* stance_history */
    uint8_t history;              /* stance_history; set for a way in, which is never active */
    uint8_t records; /* stance_history: the most that `remember` or a history child needs */
    struct stn_state *parent; /* the root, for the top level */
    void (*enter)(stance_machine *machine, void *data);
    void (*exit)(stance_machine *machine, void *data);
    void (*update)(stance_machine *machine, double seconds, void *data);
    void *data;
    stn_statement *statements[3], *last_statements[3]; /* by stance_moment */
    stn_calm calm;
    stn_guard *guards[2];           /* by stance_gate */
    stn_rule_list rules, any_rules; /* its own, and those for any child */
    bool (*event)(stance_machine *machine, const stance_event *event, void *data);
    void (*batch_update)(const stance_batch *batch, void *data);
    struct stn_state *first_child, *last_child, *next_sibling; /* histories are not among these */
    struct stn_state *initial;                                 /* the child entered by default */
    const stn_rule *default_rule;                              /* comes before `initial` */
    const char *name;
    const char *path; /* see also stn_state_full_path */
    uint64_t path_hash;
    uint32_t random_serial;   /* counts `rnd` in its conditions, so that each gets its own number */
    stance_state_id namesake; /* the next state with the same bare name */
    stn_value_names values;
    bool has_key;
    int key;
    stance_place place;
} stn_state;

typedef union {
    float real;
    int32_t integer;
} stn_value;

typedef struct {
    const char *name;
    bool integer;
    stn_value initial;
    stance_place place;
    const stance_chart *link; /* whose target it stands for, in a script that names that block */
    bool textual;             /* it is an integer that holds the number of a text */
    bool holds_target;
    uint64_t shared; /* the key of its one value on a stage, or 0 */
} stn_variable;

/* What a name in an expression stands for. */
typedef struct stn_symbol {
    const char *name;
    stn_op op;   /* STN_OP_VARIABLE, STN_OP_NUMBER or STN_OP_CALL */
    uint32_t id; /* of the variable */
    double number;
    stance_function_fn *function;
    void *data;
    const char *text;   /* a text constant's spelling, or the first value of a text variable */
    const char *source; /* of a function that stands for a language's own code */
} stn_symbol;

typedef struct {
    const char *name;
    uint32_t size, hash;
    stance_event_id family; /* or 0 */
    uint64_t fingerprint;   /* of this name and all before it */
} stn_event_name;

typedef struct {
    stn_event_name *names;  /* by id - 1 */
    stance_event_id *slots; /* by hash */
    uint32_t count, capacity, slot_count;
} stn_event_table;

typedef struct {
    stn_names names; /* from a run and an event's name to a number in `hearers` */
    struct stn_hearers *hearers;
    uint32_t run_count, hearer_count, hearer_capacity;
} stn_rule_index;

/* What a chart has anywhere, so that machines can skip the rest. */
enum {
    STN_HAS_NESTING = 1 << 0,
    STN_HAS_REGIONS = 1 << 1,
    STN_HAS_PRIORITIES = 1 << 2,
    STN_HAS_EARLY_RULES = 1 << 3, /* those without an event, immediate ones included */
    STN_HAS_LATE_RULES = 1 << 4,
    STN_HAS_IMMEDIATE_RULES = 1 << 5,
    STN_HAS_UPDATES = 1 << 6,
    STN_HAS_BATCHES = 1 << 7,
    STN_HAS_GUARDS = 1 << 8,
    STN_HAS_INTERVALS = 1 << 9,
    STN_HAS_STATEMENTS = 1 << 10, /* in states */
    STN_HAS_RECENTS = 1 << 11,
    STN_HAS_SHARED = 1 << 20,
    STN_HAS_EVENT_CALLBACKS = 1 << 12,
    STN_HAS_WILDCARDS = 1 << 15, /* a rule or a lock that hears every event */
    STN_HAS_SPAWNS = 1 << 16,    /* of a chart that a script has found */
    STN_HAS_VALUES = 1 << 13,    /* in states */
    STN_HAS_AGE = 1 << 14        /* a timer that counts the whole machine's time */
};

/* A private chart may grow under its one machine, which these tell. `owner` is the chart's. */
typedef struct {
    /* Whether `parent` may get a new region now. */
    bool (*can_divide)(const void *owner, const stn_state *parent);
    bool (*widen)(void *owner, uint32_t width); /* this and the last give false without memory */
    void (*laid_out)(void *owner);
    bool (*add_variable)(void *owner, stn_value initial);
} stn_owner_calls;

/* A declaration that a script has under a label, for the checker. */
typedef struct stn_misplaced {
    const struct stn_misplaced *next;
    const char *keyword;
    stance_place place;
} stn_misplaced;

struct stance_chart {
    stn_state **states; /* by id; 0 is the root, which is no state */
    uint32_t state_count, state_capacity;
    uint32_t features;
    uint32_t calm_ranges; /* the most that any state has */
    uint32_t revision;    /* rises with every change to the chart */
    stn_rule **rules;     /* by id - 1 */
    uint32_t rule_count, rule_capacity;
    stn_variable *variables; /* by id - 1 */
    uint32_t variable_count, variable_capacity;
    stn_symbol *symbols; /* a call's `id` is its index here */
    uint32_t symbol_count, symbol_capacity;
    const char **releases; /* the events that free scoped locks, by id - 1 */
    uint32_t release_count, release_capacity;
    stn_event_table events;
    stn_event_table locks; /* the names that statements lock, numbered in the same way */
    stn_rule_index rule_index;
    stn_value_names open_values; /* of the rule that is being put together */
    stance_state_id
        open_state; /* whose values a script's line reads, whatever the scope of its parts */
    struct stn_look *looks; /* by number - 1 */
    uint32_t look_count, look_capacity;
    struct stn_texts *texts; /* under `users_lock` */
    uint32_t guard_serial;
    stn_guard *spare_guards;
    uint64_t fingerprint; /* of the states, variables and rules, for snapshots */

    const char *name, *file, *source;
    const stn_include *includes; /* borrowed from its script */
    uint32_t include_count;
    const stn_misplaced *misplaced;
    struct stn_invariant *invariants;
    uint32_t invariant_count, invariant_capacity;
    const struct stn_extension *extension; /* while a base is being built */
    uint32_t serial;                       /* among the charts of its name, or 0 */
    size_t payload_size;
    uint32_t event_capacity, stack_depth, recent_states;
    bool ignore_case;
    stance_allocator allocator;
    stn_faults faults;

    stn_arena arena;
    stn_names names;
    struct stn_cleanup *cleanups;
    /* Set by a script binding whose payloads may refer to values that a snapshot cannot hold. */
    bool (*payload_is_local)(const void *payload, size_t size);
    const struct stn_event_hook *event_hook; /* see machine/events.h */
    void *stage_data;                        /* the stage's own notes on this chart, in the arena */

    stn_mutex users_lock; /* machines may be made and destroyed on any thread */
    uint32_t users;
    bool laid_out;
    void *owner; /* set for a private chart */
    const stn_owner_calls *owner_calls;
};

/* Scopes in `names`. A state's children are in the scope of its id. */
enum {
    STN_SCOPE_BARE = STANCE_MAX_STATES + 1,
    STN_SCOPE_LOOKS, /* one for each kind */
    STN_SCOPE_LOOKS_END = STN_SCOPE_LOOKS + 7,
    STN_SCOPE_SYMBOLS,
    STN_SCOPE_KEYS,
    STN_SCOPE_LEFT_OUT, /* the states of a base that were replaced */
    STN_SCOPE_RELEASES
};

/* Where a search starts in a hash table of `slot_count` slots. */
static inline uint32_t stn_first_probe(uint32_t key, uint32_t slot_count) {
    return (uint32_t)((uint64_t)(key * 0x9e3779b1U) * slot_count >> 32);
}

static inline stn_state *stn_chart_root(const stance_chart *chart) {
    return chart->states[0];
}

static inline bool stn_chart_has_state(const stance_chart *chart, stance_state_id state) {
    return state - 1 < chart->state_count;
}

/* Its path with a leading '/', which is kept in the byte before. */
static inline const char *stn_state_full_path(const stn_state *state) {
    STN_ASSERT(state->path[-1] == '/');
    return state->path - 1;
}

/* How many expressions a list has. */
static inline uint32_t stn_list_length(const stn_expression *list) {
    uint32_t count = 0;
    for (const stn_node *item = list ? list->root : NULL; item; item = item->next)
        count++;
    return count;
}

/* The slots of a state's descendants run from the first of these up to the second. */
static inline uint32_t stn_inner_slot(const stn_state *state) {
    return state->depth > 0 ? state->slot + 1U : 0;
}

static inline uint32_t stn_end_slot(const stn_state *state) {
    return (uint32_t)state->slot + state->width;
}

static inline bool stn_duration_is_set(stn_duration duration) {
    return duration.seconds > 0 || duration.updates > 0;
}

static inline bool stn_time_reached(double seconds, double limit) {
    return seconds + STN_TIME_SLACK >= limit;
}

static inline bool stn_rule_changes_state(const stn_rule *rule) {
    return rule->target_count > 0 || rule->pop;
}

/* Such a timer keeps a deadline in the machine. Any other is read off its state's clock. */
static inline bool stn_rule_keeps_deadline(const stn_rule *rule) {
    return rule->timer || rule->overall;
}

static inline bool stn_timer_counts_updates(const stn_rule *rule) {
    return rule->timer ? rule->timer_in_updates : rule->time.updates > 0;
}

static inline const char *stn_gate_word(stance_gate gate) {
    return gate == STANCE_GATE_EXIT ? "exit" : "enter";
}

/* The fault for a null chart, or else for the null argument `what`. */
static inline stance_result stn_null_argument(const stance_chart *chart, const char *what) {
    return stn_fault(chart ? &chart->faults : NULL, STANCE_BAD_ARGUMENT, "%s is null",
                     chart ? what : "the chart");
}

static inline bool stn_chart_given(const stance_chart *chart) {
    if (!chart)
        (void)stn_null_argument(chart, "");
    return chart != NULL;
}

/* True for the state itself too. */
static inline bool stn_state_is_within(const stn_state *state, const stn_state *outer) {
    while (state->depth > outer->depth)
        state = state->parent;
    return state == outer;
}

/* Zeroed memory, and copies of text, that last as long as the chart. NULL when out of memory. */
void *stn_chart_allocate(stance_chart *chart, size_t count, size_t size);
const char *stn_chart_copy_text(stance_chart *chart, const char *text);

/* Counts a change that snapshots must agree on. */
void stn_chart_revise(stance_chart *chart, uint64_t what);

/* Refuses a lock or event name that is empty, too long or not UTF-8. `what` is "lock" or "event".
 */
stance_result stn_check_short_name(const stn_faults *faults, const char *what, const char *name);
/* A fault unless the seconds are finite and not negative. */
stance_result stn_check_seconds(const stn_faults *faults, const char *what, double seconds);
stance_result stn_check_payload(size_t limit, const stn_faults *faults, const void *payload,
                                size_t size);

/* Whether a rule on `pattern` hears the event. */
bool stn_event_matches(const char *pattern, const char *event);

static inline double stn_value_number(bool integer, stn_value value) {
    return integer ? (double)value.integer : (double)value.real;
}

/* What a variable holds when set to `number`, which for an integer is not NaN. */
static inline stn_value stn_value_from_number(bool integer, double number) {
    if (!integer)
        return (stn_value){.real = (float)number};
    if (number >= INT32_MAX)
        return (stn_value){.integer = INT32_MAX};
    return (stn_value){.integer = number > INT32_MIN ? (int32_t)number : INT32_MIN};
}

#endif
