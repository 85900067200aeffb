/* Compiles cues into a chart. */
#ifndef STN_STAGE_CUES_CHART_CUES_H
#define STN_STAGE_CUES_CHART_CUES_H

#include "stage/cues/cue.h"

/* Has `state` start the cue on enter. */
stance_result stn_chart_add_cue(stance_chart *chart, const char *state, stance_cue_desc desc);

void stn_caption_add(stn_caption *caption, const char *before, const char *text);
/* Adds one of its numbers, or the expression for it. */
void stn_caption_number(stn_caption *caption, const char *before, const stn_cue *cue,
                        unsigned number);
/* Adds three of them, from `first`, with commas between. */
void stn_caption_point(stn_caption *caption, const char *before, const stn_cue *cue,
                       unsigned first);

#endif
