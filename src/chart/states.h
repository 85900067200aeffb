/* The tree of states: adding to it, and laying it out in a machine's row. */
#ifndef STN_CHART_STATES_H
#define STN_CHART_STATES_H

#include "chart/chart.h"

/* The innermost state that both are within. */
const stn_state *stn_common_state(const stn_state *a, const stn_state *b);

/* Sets every state's `slot`. Machines do it when they are made. */
void stn_chart_lay_out(stance_chart *chart);

#endif
