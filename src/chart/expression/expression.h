/* Parses the text of an expression into a tree.
 *
 * Operators, loosest first: `or ||`; `and &&`; `not`; `< <= > >= == = != <> ~=`; `+ -`;
 * `* / % mod`; `- + !`; `^`. Words are in any case, and the chart's own names come before the
 * built-in ones of words.c. */
#ifndef STN_CHART_EXPRESSION_EXPRESSION_H
#define STN_CHART_EXPRESSION_EXPRESSION_H

#include "chart/expression/node.h"

/* Hears each problem with its span in bytes. Unknown names do not end the parse. */
typedef void stn_problem_fn(size_t offset, size_t size, const char *message, void *data);

typedef struct {
    stance_state_id scope; /* `in(Name)` looks in it, beside it, outward, and then anywhere */
    bool print;            /* the text is a print's, with expressions in braces */
    bool list;             /* it is one expression or more, with commas between them */
    bool draws;            /* it is a statement's, whose random numbers come from the stream */
    stance_place place;
    stn_problem_fn *on_problem;
    void *problem_data;
} stn_parse_options;

/* The chart owns the result. A refusal is STANCE_BAD_EXPRESSION, and the last error has the first
 * problem. Parts made of constants alone are folded, so `2 * SPEED` has a root that is a number. */
stance_result stn_expression_parse(stance_chart *chart, const char *text,
                                   const stn_parse_options *options,
                                   const stn_expression **expression);

/* Whether a variable, constant or function may have this name. */
bool stn_expression_name_is_valid(const char *name);

#endif
