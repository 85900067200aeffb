/* The names of events: the numbers that a chart gives them, and which patterns hear which.
 *
 * An event's family is the one named by all before its last dot, so "hit" is the family of
 * "hit.fire". Every family of a numbered event has a number too. */
#ifndef STN_CHART_EVENTS_H
#define STN_CHART_EVENTS_H

#include "chart/chart.h"

/* A name as a chart knows it. For one that has a number, both are that number. */
typedef struct {
    stance_event_id id;      /* or 0 */
    stance_event_id nearest; /* the longest of its families that has a number, or 0 */
} stn_event_key;

static inline bool stn_chart_has_event(const stance_chart *chart, stance_event_id event) {
    return event - 1 < chart->events.count;
}

static inline const stn_event_name *stn_chart_event(const stance_chart *chart,
                                                    stance_event_id event) {
    STN_ASSERT(stn_chart_has_event(chart, event));
    return &chart->events.names[event - 1];
}

/* Gives the first `size` bytes of a valid name a number, unless they have one. */
stance_result stn_chart_number_event(stance_chart *chart, const char *name, size_t size,
                                     stance_event_id *event);
/* The same for the event that a pattern names without its wildcard. "*" names none. */
stance_result stn_chart_number_pattern(stance_chart *chart, const char *pattern,
                                       stance_event_id *event);
stance_result stn_chart_number_lock(stance_chart *chart, const char *name, uint32_t *lock);

/* Whether `event` is `family` or one of its members. Every event is in the family 0. */
static inline bool stn_event_is_in(const stance_chart *chart, stance_event_id event,
                                   stance_event_id family) {
    /* A family is numbered before its members. */
    while (event > family)
        event = stn_chart_event(chart, event)->family;
    return event == family;
}

/* The number of exactly this name, or 0. It may be any text. */
stance_event_id stn_chart_event_number(const stance_chart *chart, const char *name);
stn_event_key stn_chart_event_key(const stance_chart *chart, const char *name);

/* A hash of the first `count` names, by which a snapshot knows that its numbers still hold. */
uint64_t stn_numbering_fingerprint(const stn_event_table *table, uint32_t count);

#endif
