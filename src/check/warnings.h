/* What the passes that give warnings share. A warning is about something that is probably a
 * mistake, but that the game's own code could make right. */
#ifndef STN_CHECK_WARNINGS_H
#define STN_CHECK_WARNINGS_H

#include "chart/visit.h"

#include <stance/check.h>

typedef struct {
    const stance_chart *const *charts;
    size_t chart_count;
    const stance_warning_desc *desc;
    const stance_chart *chart; /* the one being looked at */
    uint32_t chart_number;     /* its index + 1 */
    const stance_allocator *allocator;
    stn_arena arena;
    stn_names names; /* in the scopes of meetings.c */
    stn_names said;  /* the warnings so far */
    uint32_t warnings;
    bool out_of_memory;
} stn_warner;

/* The message is the last error. */
void stn_add_warning(stn_warner *warner, stance_finding_kind kind, stance_place place,
                     const char *advice);

/* meetings.c: events and tags that nothing answers to. The index comes first, once for all charts.
 */
void stn_index_meetings(stn_warner *warner);
void stn_warn_of_meetings(stn_warner *warner);
/* timing.c: timers and markers that a state is never there for. */
void stn_warn_of_timing(stn_warner *warner);
/* rivals.c: cues that are ended as they start, or never start. */
void stn_warn_of_rivals(stn_warner *warner);

#endif
