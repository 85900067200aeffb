/* A state's guards: adding them, and finding one by its name. */
#ifndef STN_CHART_GATES_H
#define STN_CHART_GATES_H

#include "chart/chart.h"

stance_result stn_chart_resolve_guard(const stance_chart *chart, const char *state_name,
                                      stance_gate gate, const char *name, stn_state **state,
                                      stn_guard **guard);
stn_guard *stn_state_find_guard(const stn_state *state, stance_gate gate, const char *name);

#endif
