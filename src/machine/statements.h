/* Runs statements in one machine. */
#ifndef STN_MACHINE_STATEMENTS_H
#define STN_MACHINE_STATEMENTS_H

#include "machine/evaluate.h"
#include "machine/frame.h"

/* False when it has asked to go elsewhere, which ends its list. */
typedef bool stn_statement_runner(stn_frame *frame, const stn_state *state,
                                  const stn_statement *statement);

#define STN_STATEMENT(kind, runner, ...) stn_statement_runner runner;
#define STN_STAGE_STATEMENT(kind, runner, ...)
#include "chart/statement_rows.h"

/* Its time, worked out if it is an expression. Such a one is always set, however short. */
stn_duration stn_statement_duration(stn_frame *frame, const stn_state *state,
                                    const stn_statement *statement);
/* The change that it asks for. `values` has room for its arguments. */
stn_request stn_statement_request(stn_frame *frame, const stn_state *state,
                                  const stn_statement *statement, double *values);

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

#endif
