/* The names that expressions can use: variables, constants and the game's functions. */
#ifndef STN_CHART_SYMBOLS_H
#define STN_CHART_SYMBOLS_H

#include "chart/chart.h"

const stn_symbol *stn_chart_find_symbol(const stance_chart *chart, const char *name, size_t size);
stance_result stn_chart_resolve_variable(const stance_chart *chart, const char *name,
                                         stance_variable_id *variable);

#endif
