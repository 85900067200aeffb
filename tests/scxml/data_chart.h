/* Random charts that use everything a chart can hold as data, under awkward names. */
#ifndef TEST_SCXML_DATA_CHART_H
#define TEST_SCXML_DATA_CHART_H

#include "scxml/harness.h"

stance_chart *data_chart_make(uint64_t *seed);
const char *data_chart_event(uint64_t *seed);

#endif
