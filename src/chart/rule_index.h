/* An index of long lists of event rules, so that neither an update nor an event reads them all.
 *
 * Event rules of one priority that follow each other in a list make a run, once there are more than
 * a few. A new rule goes after all of its priority, so a run only ever grows at its end. */
#ifndef STN_CHART_RULE_INDEX_H
#define STN_CHART_RULE_INDEX_H

#include "chart/chart.h"

typedef struct stn_event_run {
    const stn_link *last;
    uint32_t number;
} stn_event_run;

/* `link` has just been put after `before`, which may be NULL. Without memory it stays unindexed. */
void stn_index_rule(stance_chart *chart, stn_link *link, const stn_link *before);

/* The first link of its run, from `link` on, that may hear `event`. NULL when there is none. */
const stn_link *stn_run_find_hearer(const stance_chart *chart, const stn_link *link,
                                    stance_event_id event);

/* The next in its list, leaving out the rest of a run. */
static inline const stn_link *stn_link_after_run(const stn_link *link) {
    return link->run ? link->run->last->next : link->next;
}

#endif
