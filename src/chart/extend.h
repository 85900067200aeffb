/* While a base's builder runs, what it says of the states and names that the chart had before is
 * left out, since those replace the base's own. */
#ifndef STN_CHART_EXTEND_H
#define STN_CHART_EXTEND_H

#include "chart/chart.h"

typedef struct stn_extension {
    uint32_t own_states, own_symbols; /* those that came before the builder */
    uint32_t depth;                   /* 1 for the chart's base, 2 for the base's base */
} stn_extension;

static inline bool stn_chart_keeps_its_start(const stance_chart *chart) {
    return chart->extension && chart->extension->own_states > 0;
}

/* Whether a state, or a rule's `from`, is one that has been replaced or is inside one. */
bool stn_chart_replaces_state(const stance_chart *chart, const char *name);
bool stn_chart_replaces_symbol(const stance_chart *chart, const char *name);
/* These two may also leave a note for later calls, so they can fail. */
stance_result stn_chart_inherit_state(stance_chart *chart, const stance_state_desc *state,
                                      bool *is_left_out);
/* Takes the replaced states out of the rule's sources. */
stance_result stn_chart_inherit_rule(stance_chart *chart, stance_rule_desc *rule,
                                     bool *is_left_out);

#endif
