/* What a chart says of the targets that are spawned from it. */
#ifndef STN_STAGE_CUES_DEFAULTS_H
#define STN_STAGE_CUES_DEFAULTS_H

#include "stage/cues/cue.h"

/* Never NULL: all zero for a chart that has told the stage nothing. */
const stn_chart_cues *stn_cues_of(const stance_chart *chart);
/* The same to write to. NULL when out of memory. */
stn_chart_cues *stn_cues_open(stance_chart *chart);
/* These replace borrowed text, or NULL, by the chart's own copy. */
bool stn_chart_keep_text(stance_chart *chart, const char **text);
bool stn_chart_keep_gaits(stance_chart *chart, stance_gaits *gaits);

#endif
