/* Markers and windows that lie outside what is played, or later than a state ever lasts. */
#ifndef STN_CHECK_WARN_MARKERS_H
#define STN_CHECK_WARN_MARKERS_H

#include "check/warn/timing.h"

stn_played_part stn_part_played_by(const stance_rig *rig, const stn_cue *play);
/* When a state's clip first raises an event, or infinity if that is not known. */
double stn_marker_due(const stn_timing_survey *survey, const stn_state *state, const char *event);
void stn_warn_of_markers(stn_timing_survey *survey);

#endif
