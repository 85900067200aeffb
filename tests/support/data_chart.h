/* Random charts that use everything a chart can hold as data, under awkward names. */
#ifndef TEST_DATA_CHART_H
#define TEST_DATA_CHART_H

#include "support/text_buffer.h"

#include <stance/chart.h>

typedef struct {
    bool sparse; /* few rules, so that some states are cut off */
    bool keyed;  /* some states are registered under a number */
} data_chart_shape;

/* Its variables are "hp" and the integer "count". It has at most 14 states and 42 rules. */
stance_chart *data_chart_make(uint64_t *seed, data_chart_shape shape);
const char *data_chart_event(uint64_t *seed);

#endif
