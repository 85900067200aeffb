/* Expressions as <stance/inspect.h> shows them, for the rules, guards, statements and cues that
 * have some. */
#ifndef STN_INSPECT_EXPRESSIONS_H
#define STN_INSPECT_EXPRESSIONS_H

#include "chart/expression/expression.h"

#include <stance/inspect.h>

/* All zero for a null expression. */
stance_expression_info stn_inspect_expression(const stance_chart *chart,
                                              const stn_expression *expression);

#endif
