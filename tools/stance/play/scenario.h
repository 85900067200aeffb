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

#endif
