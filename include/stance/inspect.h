/* Reads a chart back: its states, rules, guards, statements, cues, variables and expressions. It is
 * for editors, exporters and other tools, and works whichever language made the chart.
 *
 * Nothing here changes a chart. Answers come by value, and their pointers last as long as the chart
 * unless they say otherwise. A number that names nothing gives all zero, and a null chart is a
 * fault. Later versions add fields and enum values at the end, and new words and names, so pass
 * over what you do not know. */
#ifndef STANCE_INSPECT_H
#define STANCE_INSPECT_H

#include <stance/chart.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Lists ----
 *
 * A list is a small value that you walk with its `next` function, which uses it up:
 *
 *     stance_rule_info rule;
 *     for (stance_rule_list list = state.rules; stance_rule_list_next(&list, &rule);)
 *
 * `first` is NULL when nothing is left; read no other field. A list is good until its chart is
 * changed. */

typedef struct {
    const void *first;
    const stance_chart *chart;
} stance_rule_list;

typedef struct {
    const void *first;
    const stance_chart *chart;
} stance_guard_list;

typedef struct {
    const void *first;
    const stance_chart *chart;
} stance_statement_list;

typedef struct {
    const void *first;
    const stance_chart *chart;
} stance_term_list;

/* Where an answer came from, for the library's own use. */
typedef struct {
    const void *item;
    const stance_chart *chart;
} stance_origin;

/* ---- The chart ---- */

/* What it was created with, with the defaults filled in. Its texts are "" rather than NULL. */
STANCE_API stance_chart_desc stance_chart_description(const stance_chart *chart);
/* The lone machines and stages that have it. */
STANCE_API uint32_t stance_chart_user_count(const stance_chart *chart);

/* Gives each event that a rule or a lock listens for, as written there, so some may repeat. */
STANCE_API void stance_chart_visit_events(const stance_chart *chart,
                                          void (*visit)(const char *event, void *data), void *data);

/* ---- Places ----
 *
 * A script may include other files. In a stance_place, their lines are numbered on from those of
 * the files before them, so locate a place before you show it. */

typedef struct {
    const char *file, *source; /* its name and its whole text; "" where they are not known */
    stance_place place;        /* in that file */
} stance_location;

STANCE_API stance_location stance_chart_locate(const stance_chart *chart, stance_place place);

typedef struct {
    const char *file, *source;
    int lines_before; /* in a place, its first line has the next number */
} stance_chart_file;

/* The chart's own file is 0, and those that its script includes follow. */
STANCE_API stance_chart_file stance_chart_file_at(const stance_chart *chart, size_t index);

/* ---- Names in expressions ---- */

typedef enum {
    STANCE_SYMBOL_NONE,
    STANCE_SYMBOL_VARIABLE,
    STANCE_SYMBOL_CONSTANT,
    STANCE_SYMBOL_FUNCTION
} stance_symbol_kind;

typedef struct {
    stance_symbol_kind kind;
    const char *name;
    double value;                /* a constant's, or what a variable starts with */
    stance_variable_id variable; /* this and the next two are a variable's */
    bool integer;
    stance_place place;
    stance_function_fn *function;
    void *data;
    const char *text; /* NULL, unless it holds text: then the spelling of `value` */
    bool shared;
} stance_symbol_info;

/* The chart's variables, constants and functions, from 0 in the order added. */
STANCE_API uint32_t stance_chart_symbol_count(const stance_chart *chart);
STANCE_API stance_symbol_info stance_chart_symbol(const stance_chart *chart, uint32_t index);
/* What the name means in an expression. Finding nothing leaves the last error alone. */
STANCE_API stance_symbol_info stance_chart_find_symbol(const stance_chart *chart, const char *name);
STANCE_API stance_symbol_info stance_chart_variable(const stance_chart *chart,
                                                    stance_variable_id variable);

/* A word that every expression knows, such as `time` or `min`. */
typedef struct {
    const char *name;  /* in lower case */
    const char *alias; /* another spelling, or NULL */
    uint32_t fewest_arguments, most_arguments;
} stance_word_info;

/* From 0. The name is NULL past the last. */
STANCE_API stance_word_info stance_expression_word(uint32_t index);

/* ---- Expressions ---- */

enum { STANCE_MAX_ARGUMENTS = 16 /* of a function or a word */ };

/* All zero where there is none. */
typedef struct {
    const char *text; /* as written */
    stance_place place;
    stance_term_list terms; /* the root of its tree; for a print, each piece in turn */
} stance_expression_info;

typedef enum {
    STANCE_TERM_NUMBER,   /* `number`; constants have been worked out, so `2 * SPEED` is one */
    STANCE_TERM_TEXT,     /* `text`, and as a value its `number` */
    STANCE_TERM_VARIABLE, /* `variable` and its `name` */
    /* `name` is one of: or and not < <= > >= == != + - * / % ^. A "-" has one or two operands. A
     * variable that is compared with a number comes first, so `3 < hp` reads as `hp > 3`. */
    STANCE_TERM_OPERATOR,
    /* The built-in word `name`, in one spelling whichever was written. One that takes a name has it
     * in `text`, as held(jump) does, and in `state` too if it is its own state's. In
     * in(foe, Dead) and nearest(Hero, 10), the other argument is the operand. */
    STANCE_TERM_WORD,
    STANCE_TERM_FUNCTION, /* the chart's function `name`; if that is code, `text` is its source */
    /* Value `number`, from 0, of `state` or with none of the event; by its `name`. */
    STANCE_TERM_VALUE,
    STANCE_TERM_FIELD /* the variable or coordinate `name` of the target that is its operand */
} stance_term_kind;

typedef struct {
    stance_term_kind kind;
    const char *name; /* never NULL */
    stance_term_list operands;
    uint32_t operand_count;
    double number;
    const char *text; /* or NULL */
    stance_variable_id variable;
    stance_state_id state;
    uint32_t stream; /* that a `rnd` in a condition draws from */
    stance_origin origin;
} stance_term_info;

STANCE_API bool stance_term_list_next(stance_term_list *list, stance_term_info *term);

/* ---- Statements and cues ---- */

typedef struct {
    const char *kind;  /* as stance_cue_desc names it, such as "play" */
    const char *label; /* for people, as in "play Punch and hold" */
    bool chained, detached;
    bool finite; /* its end counts towards `done` */
    stance_place place;
    const char *subject; /* what it acts on, such as the clip or the value tweened, or "" */
} stance_cue_info;

STANCE_API stance_cue_info stance_chart_cue(const stance_chart *chart, const stance_cue *cue);

/* The expressions that it reads, from 0. Past the last, `text` is NULL. */
STANCE_API stance_expression_info stance_chart_cue_expression(const stance_chart *chart,
                                                              const stance_cue *cue,
                                                              uint32_t index);

/* The fields mean what those of stance_statement do. */
typedef struct {
    stance_statement_kind kind;
    const char *name;            /* the event or the lock, or NULL */
    stance_state_id state;       /* that it changes to, pushes or queues */
    stance_variable_id variable; /* that it sets */
    stance_expression_info value;
    stance_statement_list then, otherwise;
    bool force, reenter;
    double seconds;
    uint32_t updates;
    const char *until;
    const stance_cue *cue;
    stance_place place;
    stance_origin origin;
    const char *verb; /* its kind for people, such as "place"; "" for a set, a call and a cue */
    stance_expression_info arguments, time; /* the first has a term for each */
    bool time_in_updates;
    const char *tag;
    const char *const *variables; /* ends with NULL, or is NULL */
} stance_statement_info;

STANCE_API bool stance_statement_list_next(stance_statement_list *list,
                                           stance_statement_info *statement);

/* ---- Rules and guards ---- */

typedef enum {
    STANCE_TRIGGER_CONDITION, /* its condition alone decides */
    STANCE_TRIGGER_EVENT,
    STANCE_TRIGGER_AFTER,
    STANCE_TRIGGER_EVERY
} stance_trigger;

/* The flags mean what those of stance_rule_desc do. */
typedef struct {
    stance_rule_id id; /* 0 for a default */
    const stance_state_id *sources, *targets;
    uint32_t source_count, target_count;
    bool any; /* it applies to every child of `sources[0]`, which is 0 for the top level */
    stance_trigger trigger;
    const char *const *events;
    uint32_t event_count;
    double seconds; /* this or the next is a timer's */
    uint32_t updates;
    stance_expression_info when;
    stance_statement_list statements;
    bool has_condition, has_action; /* callbacks */
    int priority;
    bool force, reenter, internal, late, immediate, push, pop, buffer, disabled;
    double buffer_seconds;
    uint32_t buffer_updates;
    const void *payload;
    size_t payload_size;
    stance_place place;
    stance_origin origin;
    const char *values[STANCE_MAX_VALUES]; /* the names, and then NULL */
    stance_expression_info arguments, buffer_while;
    stance_expression_info time; /* a timer's, in place of `seconds` or `updates` */
    bool time_in_updates, overall;
} stance_rule_info;

STANCE_API stance_rule_info stance_chart_rule(const stance_chart *chart, stance_rule_id rule);
/* What stance_chart_set_default gave the state, or with 0 the chart. With none, it has no targets.
 */
STANCE_API stance_rule_info stance_chart_default_rule(const stance_chart *chart,
                                                      stance_state_id state);
STANCE_API bool stance_rule_list_next(stance_rule_list *list, stance_rule_info *rule);

typedef struct {
    const char *name;
    stance_expression_info when;
    bool has_callback;
    stance_place place;
} stance_guard_info;

STANCE_API bool stance_guard_list_next(stance_guard_list *list, stance_guard_info *guard);

/* ---- States ---- */

typedef struct {
    stance_state_id id;
    const char *name, *path;
    const char *full_path; /* starts with '/', so that it names this state wherever it is used */
    stance_state_id parent, first_child, next_sibling; /* a history is nobody's child or sibling */
    stance_state_id initial; /* the child entered when no default rule says otherwise */
    uint32_t depth;          /* 1 at the top level */
    bool parallel, final;
    stance_history remember, history;
    bool has_key;
    int key;
    bool has_enter, has_update, has_exit, has_event, has_batch_update; /* callbacks */
    /* Its own rules, and those for any of its children, each in the order tried. */
    stance_rule_list rules, any_rules;
    stance_guard_list guards[2];         /* by stance_gate */
    stance_statement_list statements[3]; /* by stance_moment; scoped locks and cues are here too */
    stance_place place;
    const char *values[STANCE_MAX_VALUES]; /* the names, and then NULL */
} stance_state_info;

/* State 0 stands for the chart itself: it has the top level as children, and their any-state rules.
 */
STANCE_API stance_state_info stance_chart_state(const stance_chart *chart, stance_state_id state);

/* ---- Text for people ----
 *
 * Each makes one write of UTF-8, with no zero byte, or none for empty text. The wording may change
 * between versions. */

/* All but its sources and targets, as in "hit [hp > 0] / hp = hp - 1 (force)". */
STANCE_API stance_result stance_rule_describe(const stance_rule_info *rule, stance_sink sink);
/* The same without its statements. */
STANCE_API stance_result stance_rule_describe_trigger(const stance_rule_info *rule,
                                                      stance_sink sink);
STANCE_API stance_result stance_statement_describe(const stance_statement_info *statement,
                                                   stance_sink sink);
/* As someone might have typed it. */
STANCE_API stance_result stance_term_describe(const stance_term_info *term, stance_sink sink);

#ifdef __cplusplus
}
#endif

#endif
