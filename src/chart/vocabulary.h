/* Gives the parser of expressions a chart's names. */
#ifndef STN_CHART_VOCABULARY_H
#define STN_CHART_VOCABULARY_H

#include "chart/chart.h"

/* stn_parse with this chart's names. The chart owns the result, and `options` may be NULL. */
stance_result stn_expression_parse(stance_chart *chart, const char *text,
                                   const stn_parse_options *options,
                                   const stn_expression **expression);

#endif
