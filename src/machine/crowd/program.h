/* A chart compiled for a crowd. For each state it has the checks that say whether one of its rules
 * may fire, the steps of its UPDATE statements, and when its timers are due.
 *
 * A check may be true when no rule fires, but never false when one does, and a shortlist names the
 * very rule that trying them all would. So a program decides only
 * how fast a crowd runs, and never what it does. */
#ifndef STN_MACHINE_CROWD_PROGRAM_H
#define STN_MACHINE_CROWD_PROGRAM_H

#include "machine/crowd/kernels.h"
#include "machine/crowd/shortlist.h"
#include "machine/crowd/terms.h"
#include "machine/store/store.h"

/* Sets `variable` to `term`. With no variable it is an IF, and the steps of its branches follow. */
typedef struct {
    uint32_t term;
    stance_variable_id variable;
    uint32_t then_count, otherwise_count;
    int32_t sign; /* 1 or -1 if `term` is added to a float variable or taken from it; else 0 */
} stn_step;

typedef struct {
    uint32_t first, count;
} stn_step_run;

typedef struct {
    stn_step_run early, late; /* checks, which are steps with only a term */
    stn_step_run update;
    uint32_t sleep;     /* updates from its entry until a plain timer is due */
    bool counts_firing; /* it has a timer whose next time depends on its firings so far */
    bool visited;       /* its update is run for each machine in turn */
} stn_state_program;

/* With no more tests than this, it is quicker to run each for a whole block than to ask who needs
 * it. */
enum { STN_MOST_PLAIN_TESTS = 32 };

typedef struct {
    uint32_t term;
    uint64_t states; /* that use it: a bit for each id - 1, modulo 64 */
} stn_plain_test;

typedef struct stn_program {
    double step;
    stn_term *terms;
    stn_step *steps;
    stn_shortlist *shortlists; /* NULL for a chart with none */
    stn_state_program *states; /* by id */
    /* The variables that it uses. The first `written_count` are those that it sets. */
    stance_variable_id *variables;
    uint32_t *staged; /* by variable: its place among the written + 1, or 0 */
    /* Early checks that are only tests are taken out of their states, and run all together. */
    stn_plain_check *plain_checks;
    stn_plain_test plain_tests[STN_MOST_PLAIN_TESTS];
    uint32_t plain_check_count, plain_test_count;
    bool has_other_checks, has_visits;
    uint32_t state_count, variable_count, written_count;
    uint32_t register_count, cache_count;
    bool reads_host;
    bool has_late_work; /* late checks, or update steps */
    uint64_t stamp;     /* of the latest scan */
} stn_program;

/* One block of memory, or NULL when there is none. */
stn_program *stn_program_compile(const stn_store *store);

/* The first of a state's UPDATE statements that has no column form, or NULL. */
const stn_statement *stn_update_obstacle(const stance_chart *chart, const stn_statement *first);

#endif
