/* A scenario: one step a line, `tick target verb ...`, each applied before its tick runs. */
#ifndef STANCE_CLI_SCENARIO_H
#define STANCE_CLI_SCENARIO_H

#include "base/source.h"
#include "play/log.h"
#include "play/population.h"

enum {
    SCENARIO_MOST_BYTES = 64 << 20,
    SCENARIO_MOST_ERRORS = 100,
    STEP_MOST_ARGUMENTS = 2 + STANCE_MAX_VALUES
};

/* The most that JSON readers hold exactly. */
#define CLI_MOST_TICKS (UINT64_C(1) << 53)

typedef struct {
    const char *text; /* without its quotes */
    const char *at;   /* where it starts in the line */
    bool quoted;
} step_word;

typedef struct scenario_verb scenario_verb;

typedef struct {
    uint64_t tick;
    stn_line line;
    const scenario_verb *verb;
    step_word target;
    const char *text; /* the verb and its arguments, as written */
    const step_word *arguments;
    uint32_t argument_count;
    bool force, reenter;
    const char *expression; /* of `expect` and `print`; it starts at `arguments[0].at` */
} scenario_step;

/* Starts as all zero, which is a scenario with no steps. */
typedef struct {
    stn_source source;
    scenario_step *steps; /* by tick, and then by line; those of ticks already run are left out */
    uint32_t count, capacity;
    uint32_t next;
    stn_arena arena;
    target_list targets;
    uint32_t expectations, failures; /* those that have been checked so far */
} cli_scenario;

/* The lines that say what a scenario is run with. What it does not give is zero. */
typedef struct {
    const char *script, *model; /* joined to the scenario's folder */
    cli_clip_options clips;
    const char *functions;
    double rate;
    uint64_t seed, count;
    bool strict; /* any fault is a failure */
} scenario_settings;

/* Gives `desc` the model, clips, bones and functions that it lacks. */
void scenario_fill_source(const scenario_settings *settings, cli_source_desc *desc);

/* Reads the file, and its settings alone. Their texts last as long as the scenario. */
bool scenario_open(cli_scenario *scenario, const char *path, scenario_settings *settings);

/* Reads the steps of the `source`, and checks each against the targets. Like scenario_open, it is
 * false after printing the errors to stderr. */
bool scenario_read(cli_scenario *scenario, const cli_population *population);
/* Applies one step now, whatever its tick. */
void scenario_apply_step(cli_scenario *scenario, const scenario_step *step,
                         const cli_population *population, cli_log *log);
/* Applies the steps of the stage's next tick. What they meet goes to the log. */
void scenario_apply(cli_scenario *scenario, const cli_population *population, cli_log *log);
/* How many ticks to run, unless the user says. */
uint64_t scenario_ticks(const cli_scenario *scenario, const stance_stage *stage);
void scenario_release(cli_scenario *scenario);

/* ---- Between the reader and the verbs ---- */

typedef enum {
    WORD_NONE,
    WORD_VARIABLE,
    WORD_VALUE, /* a number, true, false or a target */
    WORD_NUMBER,
    WORD_SECONDS,
    WORD_EVENT,
    WORD_ACTION,
    WORD_STATE,
    WORD_LOCK,
    WORD_CLIP,
    WORD_TARGET,
    WORD_EXPRESSION /* the rest of the line */
} word_kind;

typedef struct step_call step_call;

struct scenario_verb {
    const char *name;
    const char *usage; /* its arguments, for messages */
    stance_result (*apply)(const step_call *call);
    word_kind words[STEP_MOST_ARGUMENTS];
    uint32_t optional; /* how many of the last words may be left out */
    bool takes_flags;  /* force and reenter */
    bool starts;       /* it needs a machine that has started */
};

/* `expect` and `print`, which act on all of a step's targets together. */
bool scenario_check_expression(const cli_population *population, population_group group,
                               const scenario_step *step);
void scenario_ask(cli_scenario *scenario, const scenario_step *step,
                  const cli_population *population, cli_log *log);
/* Starts a target on tick 0, if the step needs that. False if it is gone. */
bool scenario_ready_target(const scenario_step *step, stance_stage *stage, stance_target target);

/* `words` are a line's, and there is at least one. */
bool scenario_is_setting(const step_word *words);
/* False with the last error set. */
bool scenario_read_setting(cli_scenario *scenario, const step_word *words, uint32_t count,
                           scenario_settings *settings);

/* NULL when there is none. The second call then words the last error. */
const scenario_verb *scenario_find_verb(const char *name);
void scenario_refuse_verb(const char *name);
bool scenario_is_word(step_word word, const char *keyword);
/* Whether the argument suits at least one of the group. If not, the last error says why. */
bool scenario_check_argument(const cli_population *population, population_group group,
                             const scenario_step *step, uint32_t index);
/* Sets the last error when an action is heard by no rule, but one spelt much like it is. */
bool scenario_doubt_action(const cli_population *population, population_group group,
                           const char *action);
/* Whether this chart has the variable, state or clip that the argument names. */
bool scenario_argument_fits(const stance_chart *chart, word_kind kind, const char *text);
bool scenario_read_number(step_word word, double *number);
/* 0 to 3 for x, y, z and yaw where the chart has no variable of that name, and otherwise -1. */
int scenario_coordinate(const stance_chart *chart, const char *name);
/* The event as the chart's rules spell it, where the chart ignores case. */
const char *scenario_event_spelling(const stance_chart *chart, const char *event);

#endif
