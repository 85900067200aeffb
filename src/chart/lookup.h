/* Finds a state by its name or its path. */
#ifndef STN_CHART_LOOKUP_H
#define STN_CHART_LOOKUP_H

#include "chart/chart.h"

/* Finds a state, or refuses with a close spelling or the candidates. A null chart or name is a
 * fault. With a `scope`, a name is first looked for in that state, beside it, and outward. */
stance_result stn_chart_resolve(const stance_chart *chart, const char *name, stn_state **state);
stance_result stn_chart_resolve_near(const stance_chart *chart, stance_state_id scope,
                                     const char *name, size_t size, stn_state **state);
/* The same without a word: NULL when there is no one such state. */
stn_state *stn_chart_lookup(const stance_chart *chart, const char *name);
/* The state whose whole path is exactly this, or NULL. */
stn_state *stn_chart_at_path(const stance_chart *chart, const char *path);

#endif
