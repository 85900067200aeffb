/* A chart is what machines share: states, rules, guards and variable names.
 *
 * Descriptions are copied, and zero means the default. A call that is refused changes nothing.
 * A state is named by its bare name where that is unique, by a path such as "Combat/Idle", or from
 * the top as "/Idle". */
#ifndef STANCE_CHART_H
#define STANCE_CHART_H

#include <stance/base.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    STANCE_MAX_STATES = 1000000,
    STANCE_MAX_DEPTH = 32,   /* of states inside states; a flat chart has depth 1 */
    STANCE_MAX_ACTIVE = 256, /* states active at once, parents and regions included */
    STANCE_MAX_BASES = 16,   /* that a chart extends, one after another */
    STANCE_MAX_VARIABLES = 4096,
    STANCE_MAX_NAME = 127,  /* bytes in the name of a lock or an event */
    STANCE_MAX_TEXT = 1023, /* bytes in a text that is used as a value */
    STANCE_MAX_TEXTS = 4096,
    STANCE_MAX_PAYLOAD = 4096,
    STANCE_MAX_NESTING = 200, /* of operators in an expression, or of IF statements */
    STANCE_MAX_CHOICES = 32,  /* of one choose statement */
    STANCE_MAX_VALUES = 4     /* numbers that an event or a change carries */
};

typedef struct stance_chart stance_chart;
typedef struct stance_chart_desc stance_chart_desc;
typedef struct stance_machine stance_machine;
typedef struct stance_transition stance_transition;
typedef struct stance_event stance_event;
typedef struct stance_batch stance_batch;

/* States, variables, rules and events are numbered from 1 in the order added. 0 is none. */
typedef uint32_t stance_state_id;
typedef uint32_t stance_variable_id;
typedef uint32_t stance_rule_id;
typedef uint32_t stance_event_id;

/* ---- The chart ---- */

struct stance_chart_desc {
    const char *name;
    size_t payload_size;     /* the most that a request or event carries; 64 bytes */
    uint32_t event_capacity; /* the game's events waiting in one machine; 64 */
    uint32_t stack_depth;    /* pushes not yet popped; 16 */
    uint32_t recent_states;  /* how many earlier states a machine keeps; none */
    bool ignore_case;        /* a name may differ in case, where only one name fits */
    stance_allocator allocator;
    stance_fault_fn *on_fault;
    void *fault_data;
    const char *file;   /* the script that places refer to, for messages and traces */
    const char *source; /* its text, which a trace then carries */
};

/* NULL when refused. */
STANCE_API stance_chart *stance_chart_create(const stance_chart_desc *desc);
/* A chart outlives its machines: destroying it early is a fault, and it lives on. */
STANCE_API void stance_chart_destroy(stance_chart *chart);
STANCE_API const char *stance_chart_name(const stance_chart *chart);
/* Calls `destroy(data)` when the chart is destroyed, last added first. */
STANCE_API stance_result stance_chart_add_cleanup(stance_chart *chart, void (*destroy)(void *data),
                                                  void *data);

/* ---- States ---- */

typedef enum {
    STANCE_HISTORY_NONE,
    STANCE_HISTORY_SHALLOW, /* the child that was active */
    STANCE_HISTORY_DEEP     /* everything that was active inside */
} stance_history;

typedef struct {
    const char *name; /* UTF-8; not empty, not "*", without '/', and unique among its siblings */
    void (*enter)(stance_machine *machine, void *data);
    void (*update)(stance_machine *machine, double seconds, void *data);
    void (*exit)(stance_machine *machine, void *data);
    void *data;
    /* Gets the events that no rule took. Returning false passes one on to the parent. */
    bool (*event)(stance_machine *machine, const stance_event *event, void *data);
    /* One call a tick for all the stage's targets in this state, before their `update`. */
    void (*batch_update)(const stance_batch *batch, void *data);
    void (*destroy)(void *data); /* if set, the chart owns `data` once the state is accepted */
    const char *parent;          /* NULL for the top level */
    bool initial;                /* entered by default, instead of the first of its siblings */
    bool parallel;               /* its children are regions, all active at once */
    bool final;                  /* turns off the any-state rules beside it */
    stance_history remember;     /* what it goes back to when it is entered again */
    /* Makes this no state but a way in: going to it restores its parent, as SCXML's <history>. */
    stance_history history;
    stance_place place;
    /* Names for the values that a change to it carries, ended by NULL. Its expressions read them,
     * and so do those of the states inside it. They stay until another change names the state. */
    const char *const *values;
} stance_state_desc;

/* States can be added at any time. But once a machine shares the chart, a state cannot get its
 * first child, nor a parallel state another region: that is STANCE_IN_USE. */
STANCE_API stance_result stance_chart_add_state(stance_chart *chart,
                                                const stance_state_desc *state);

/* Fills in `state` for one of the game's own enum numbers, or returns false. */
typedef bool stance_factory_fn(int key, stance_state_desc *state, void *context);
/* Adds the state that the factory makes for `key`. A key that it does not know is a fault. If the
 * state is refused, its `destroy` is called. */
STANCE_API stance_result stance_chart_register_state(stance_chart *chart, int key,
                                                     stance_factory_fn *factory, void *context);

STANCE_API uint32_t stance_chart_state_count(const stance_chart *chart);
/* These two give 0 and set the last error when there is no such state. */
STANCE_API stance_state_id stance_chart_find_state(const stance_chart *chart, const char *state);
STANCE_API stance_state_id stance_chart_find_key(const stance_chart *chart, int key);
/* "", 0 and -1 for a number that is no state, and -1 for a state that has no key. */
STANCE_API const char *stance_chart_state_name(const stance_chart *chart, stance_state_id state);
STANCE_API const char *stance_chart_state_path(const stance_chart *chart, stance_state_id state);
STANCE_API stance_state_id stance_chart_state_parent(const stance_chart *chart,
                                                     stance_state_id state);
STANCE_API int stance_chart_state_key(const stance_chart *chart, stance_state_id state);

/* ---- Variables and expressions ---- */

typedef struct {
    const char *name; /* letters of any script, digits and '_', not starting with a digit */
    double value;     /* what each machine starts with */
    bool integer;     /* 32 bits, and able to hold a target; otherwise a 32-bit float */
    bool constant;    /* a name for `value` in expressions, with no number and no storage */
    stance_place place;
    /* Makes it hold text, starting with this, in place of `value`. It may be "". */
    const char *text;
    /* It has one value for a whole stage, which every chart that shares the name reads and writes.
     * A lone machine has a value of its own. */
    bool shared;
    bool holds_target; /* of an integer; tools then show the target by its name */
} stance_variable_desc;

/* STANCE_IN_USE once a machine shares the chart. */
STANCE_API stance_result stance_chart_add_variable(stance_chart *chart,
                                                   const stance_variable_desc *variable);
STANCE_API uint32_t stance_chart_variable_count(const stance_chart *chart);
/* 0, with the last error set, when there is none. */
STANCE_API stance_variable_id stance_chart_find_variable(const stance_chart *chart,
                                                         const char *name);
STANCE_API const char *stance_chart_variable_name(const stance_chart *chart,
                                                  stance_variable_id variable);

/* A text is held as a number that follows from its bytes alone, so it is the same in every chart
 * and every run. That of "" is 0. Send it as an event's value, or compare a variable with it. */
STANCE_API int32_t stance_text_id(const char *text);
/* Teaches the chart a spelling that its own expressions lack. Any thread may, at any time. */
STANCE_API stance_result stance_chart_add_text(stance_chart *chart, const char *text);
/* NULL for a number that is no text that the chart knows. It lasts as long as the chart. */
STANCE_API const char *stance_chart_text(const stance_chart *chart, double id);

typedef struct {
    double number;
    const char *text; /* NULL unless the argument was in quotes, or holds text */
} stance_argument;

typedef double stance_function_fn(stance_machine *machine, const stance_argument *arguments,
                                  size_t count, void *data);

/* Lets expressions call the game, with up to 16 arguments. */
STANCE_API stance_result stance_chart_add_function(stance_chart *chart, const char *name,
                                                   stance_function_fn *function, void *data);

/* ---- Events ---- */

/* An event has a number once a rule, statement or lock names it, and so has each part of its name
 * that ends before a dot. Any other can be sent by name, or be added to give it a number. Adding
 * one twice is harmless. */
STANCE_API stance_result stance_chart_add_event(stance_chart *chart, const char *name);
STANCE_API uint32_t stance_chart_event_count(const stance_chart *chart);
/* 0, with the last error set, when the event has no number. */
STANCE_API stance_event_id stance_chart_find_event(const stance_chart *chart, const char *name);
/* "" for a number that is no event. */
STANCE_API const char *stance_chart_event_name(const stance_chart *chart, stance_event_id event);

/* ---- Statements: behaviour as data, which can be checked, drawn and exported ---- */

typedef enum {
    STANCE_DO_EVALUATE, /* `value`, for the functions it calls */
    STANCE_DO_SET,      /* variable `name` to `value` */
    STANCE_DO_IF,       /* `value` holds: `then`, else `otherwise` */
    STANCE_DO_PRINT,    /* `value` is text with expressions in braces; "{{" and "}}" are braces */
    STANCE_DO_CHANGE,   /* to state `name`; once accepted, this and the next three end the list */
    STANCE_DO_PUSH,     /* state `name` */
    STANCE_DO_POP,
    STANCE_DO_STOP,
    STANCE_DO_QUEUE,  /* state `name`, for the lifetime in `seconds` or `updates` */
    STANCE_DO_SEND,   /* event `name`, to itself or to the target that `value` gives */
    STANCE_DO_POST,   /* event `name`, after `seconds` or `updates` */
    STANCE_DO_LOCK,   /* `name`, for `seconds` or `updates`, `until` an event, or until exit */
    STANCE_DO_UNLOCK, /* `name` */
    STANCE_DO_CUE,    /* has the stage start `cue`; a lone machine skips all that need a stage */
    STANCE_DO_PLACE,  /* puts the target at `value`, which is "x, y, z" */
    STANCE_DO_FACE,   /* turns it to the heading `value` */
    STANCE_DO_FACE_TOWARD,  /* the target `value` */
    STANCE_DO_REMOVE,       /* the target `value`, or with none its own */
    STANCE_DO_CANCEL_PLAY,  /* on the layer `name`, or with none on the base layer */
    STANCE_DO_CANCEL_TWEEN, /* of the value `name`, or with none all of them */
    STANCE_DO_CANCEL_MOTION,
    STANCE_DO_SLIDE, /* STANCE_DO_PLACE, but drawn as a move */
    STANCE_DO_CANCEL_TURN,
    STANCE_DO_CANCEL_KNOCKBACK,
    /* Draws one of the changes in `then` whose gates are open, each with its `value` as its weight,
     * or 1. An active state is entered again. With none open, the list goes on. */
    STANCE_DO_CHOOSE,
    STANCE_DO_COOLDOWN,    /* its state cannot be entered for `seconds` or `updates` from now */
    STANCE_DO_FREEZE,      /* as stance_machine_freeze, for `seconds` or `updates` */
    STANCE_DO_QUEUE_PHASE, /* `name` is "before", "after" or "manual" */
    /* Event `name`, on the next tick, to each other target that has the `tag` and is within the
     * distance `value`. Either may be NULL. */
    STANCE_DO_BROADCAST,
    /* A target of the stage's chart `name`, at the place `value`: "x, y, z", with a heading or not,
     * or NULL. Its `variables` start as `arguments`. */
    STANCE_DO_SPAWN,
    STANCE_DO_FADE, /* stance_target_set_fade, for `value` seconds */
    STANCE_DO_INERTIAL_FADE,
    STANCE_DO_SEEK,      /* to `value` seconds, on the layer `name` or the base */
    STANCE_DO_CANCEL_IK, /* `name` is as for stance_target_cancel_ik */
    STANCE_DO_RETAG      /* `name` is as for stance_target_set_tag */
} stance_statement_kind;

typedef struct stance_cue stance_cue;
typedef struct stance_statement stance_statement;

typedef struct {
    const stance_statement *items;
    size_t count;
} stance_statements;

struct stance_statement {
    stance_statement_kind kind;
    const char *name;
    const char *value;
    stance_statements then, otherwise;
    bool force, reenter;
    double seconds;
    uint32_t updates;
    const char *until;
    const stance_cue *cue;
    stance_place place;
    const char *arguments; /* such as "power * 2, 1": the values that its event or change carries */
    const char *time;      /* an expression in place of `seconds`, or with the next of `updates` */
    bool time_in_updates;
    const char *tag;
    const char *const *variables; /* ends with NULL */
};

typedef enum { STANCE_ON_ENTER, STANCE_ON_UPDATE, STANCE_ON_EXIT } stance_moment;

/* A state's statements run in the order added, before its callback for that moment. */
STANCE_API stance_result stance_chart_add_statement(stance_chart *chart, const char *state,
                                                    stance_moment moment,
                                                    const stance_statement *statement);

/* ---- Rules ---- */

/* Must not change the machine, and may be asked any number of times. */
typedef bool stance_condition_fn(const stance_machine *machine, void *data);

/* A rule has at most one trigger: an event, a time, or an interval. With none, its condition alone
 * decides. With no target it only runs its action, and uses its event up. Lists end with NULL. */
typedef struct {
    const char *from; /* NULL or "*" for any state; a path ending in "*" for any child */
    const char *to;
    const char *event; /* "hit" also matches "hit.fire", and "*" matches all */
    double after;      /* seconds in the state; with no target it fires once a visit */
    double every;      /* seconds */
    const char *when;  /* an expression, such as "dist < 10" */
    stance_condition_fn *condition;
    void (*action)(stance_machine *machine, void *data); /* between the exits and the enters */
    void *data;                                          /* for `condition` and `action` */
    int priority;                                        /* higher is tried first */
    bool force;                                          /* skips locks and exit guards */
    bool reenter;                                        /* fires even if `to` is active */
    bool internal;  /* with `reenter`: does not leave `from` when `to` is inside it */
    bool late;      /* tried after the update callback, not before */
    bool immediate; /* also tried after every change */
    bool push, pop; /* `pop` takes the place of `to` */
    bool buffer;    /* when blocked, goes into the queue; a lifetime below implies it */
    bool disabled;
    double buffer_seconds;
    uint32_t buffer_updates, after_updates, every_updates;
    const void *payload; /* by default a rule passes on its event's */
    size_t payload_size;
    const char *const *sources; /* several, in place of `from` */
    const char *const *targets; /* one for each region, in place of `to` */
    const char *const *events;  /* any of these, in place of `event` */
    stance_statements statements;
    stance_place place;
    const char *const *values; /* names for its event's values, which its expressions then read */
    /* Such as "amount * 2": the values for `to`. They are worked out after the statements and the
     * action, or with neither before the exits. */
    const char *arguments;
    /* Expressions in place of `after` and `every`, which are read as each wait begins. */
    const char *after_time, *every_time;
    bool time_in_updates; /* those two count updates */
    bool overall;         /* the timer counts the time of the state's parent, or of the machine */
    const char *buffer_while; /* a buffered request is dropped once this fails; implies `buffer` */
} stance_rule_desc;

/* A list for `sources`, `targets` or `events`. C only. */
#define STANCE_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The new rule's number is stance_chart_rule_count. */
STANCE_API stance_result stance_chart_add_rule(stance_chart *chart, const stance_rule_desc *rule);
STANCE_API uint32_t stance_chart_rule_count(const stance_chart *chart);
STANCE_API stance_result stance_chart_enable_rule(stance_chart *chart, stance_rule_id rule,
                                                  bool enabled);

/* Says where entering `from` leads when nothing else decides, at any depth inside it. `from` is a
 * parent, a history with nothing recorded, or NULL for the chart. Only the targets, `statements`
 * and `place` are read besides. */
STANCE_API stance_result stance_chart_set_default(stance_chart *chart,
                                                  const stance_rule_desc *rule);

/* ---- Gates ---- */

/* Must not change the machine. */
typedef bool stance_guard_fn(const stance_machine *machine, const stance_transition *transition,
                             void *data);

typedef enum { STANCE_GATE_EXIT, STANCE_GATE_ENTER } stance_gate;

typedef struct {
    const char *state;
    const char *name; /* unique among the state's guards of this gate */
    stance_gate gate;
    const char *when; /* an expression that must hold, or else: */
    stance_guard_fn *guard;
    void *data;
    stance_place place;
} stance_guard_desc;

/* Guards are asked in the order added until one says no. */
STANCE_API stance_result stance_chart_add_guard(stance_chart *chart,
                                                const stance_guard_desc *guard);
STANCE_API stance_result stance_chart_add_exit_guard(stance_chart *chart, const char *state,
                                                     const char *name, stance_guard_fn *guard,
                                                     void *data);
STANCE_API stance_result stance_chart_add_enter_guard(stance_chart *chart, const char *state,
                                                      const char *name, stance_guard_fn *guard,
                                                      void *data);
STANCE_API stance_result stance_chart_remove_guard(stance_chart *chart, const char *state,
                                                   stance_gate gate, const char *name);
STANCE_API stance_result stance_chart_clear_guards(stance_chart *chart, const char *state,
                                                   stance_gate gate);
STANCE_API uint32_t stance_chart_guard_count(const stance_chart *chart, const char *state,
                                             stance_gate gate);
STANCE_API bool stance_chart_has_guard(const stance_chart *chart, const char *state,
                                       stance_gate gate, const char *name);

/* A lock that is taken on enter, and released by whichever comes first: its time, its event, or
 * the exit. The event frees it as soon as it is sent or posted. */
typedef struct {
    const char *state;
    const char *name; /* NULL for "default" */
    double seconds;
    uint32_t updates;
    const char *until;
} stance_lock_desc;

STANCE_API stance_result stance_chart_add_lock(stance_chart *chart, const stance_lock_desc *lock);

/* ---- Extending ---- */

typedef stance_result stance_build_fn(stance_chart *chart, void *data);

/* Runs the function that builds a base, and gives its answer. Add the chart's own states, variables
 * and functions first: each replaces the base's of that name, and a state does so with its
 * children, rules, guards, statements and cues. Add the rest afterwards. The chart's own rules are
 * tried before the base's. It starts in its own first state, or else where the base does. */
STANCE_API stance_result stance_chart_extend(stance_chart *chart, stance_build_fn *build_base,
                                             void *data);

#ifdef __cplusplus
}
#endif

#endif
