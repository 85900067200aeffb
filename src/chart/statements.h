/* What a chart knows of each kind of statement, and the compiling of statements by it. The rows
 * themselves are in statement_rows.h. */
#ifndef STN_CHART_STATEMENTS_H
#define STN_CHART_STATEMENTS_H

#include "chart/chart.h"

/* What a statement's `name` is, and where it is kept. */
typedef enum {
    STN_NAMES_NOTHING,
    STN_NAMES_VARIABLE, /* `id` */
    STN_NAMES_STATE,    /* `id` */
    STN_NAMES_EVENT,    /* `name`, and `id` */
    STN_NAMES_LOCK,     /* `name`, with `id` for the event that releases it */
    STN_NAMES_TEXT,     /* `name`, which may be NULL */
    STN_NAMES_CHOICE,   /* `name`, and `id` for its place among the row's `choices` */
    STN_NAMES_CHART,    /* `name` */
    STN_NAMES_CUE       /* no name, but `cue` */
} stn_statement_subject;

enum {
    STN_STATEMENT_REQUESTS = 1 << 0,     /* it asks for a change of state, or for a stop */
    STN_STATEMENT_ENDS_MACHINE = 1 << 1, /* it may stop or remove its own machine */
    STN_STATEMENT_IS_INERT = 1 << 2,     /* it cannot alter what the rules do in the same call */
    STN_STATEMENT_BRANCHES = 1 << 3,     /* it has `then` and `otherwise` */
    STN_STATEMENT_CHOOSES = 1 << 8,      /* `then` has changes, each with a weight */
    STN_STATEMENT_PRINTS = 1 << 4        /* its value is text with expressions in braces */
};

typedef struct {
    const char *verb; /* for people */
    stn_statement_subject subject;
    uint8_t fewest, most; /* expressions in `value`, which have commas between them */
    uint8_t most_arguments;
    const char *const *choices; /* ends with NULL */
    unsigned traits;
    /* What comes before the value and the time in its description: " " and " for " by default. */
    const char *value_word, *time_word;
    /* Hashes of version 1 know its value as the arguments of a function of this name. */
    const char *hashed_as;
    bool on_stage;
} stn_statement_form;

const stn_statement_form *stn_statement_form_of(stance_statement_kind kind);

static inline bool stn_statement_has(const stn_statement *statement, unsigned trait) {
    return stn_statement_form_of(statement->kind)->traits & trait;
}

/* `scope` is the state that the statements' expressions look for other states from. */
stance_result stn_statements_compile(stance_chart *chart, stance_state_id scope,
                                     stance_statements statements, stn_statement **first);

#endif
