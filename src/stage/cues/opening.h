/* What a target is drawn in between its spawn and its first tick, in which it starts. Only drawing
 * reads this. */
#ifndef STN_STAGE_CUES_OPENING_H
#define STN_STAGE_CUES_OPENING_H

#include "stage/cues/cue.h"

/* Sets the setup's `opening_clip` to what the chart's first states play, or else to its usual gait,
 * or else to the first clip that it plays anywhere. */
void stn_choose_opening_clip(const stance_chart *chart, const stn_rig_binding *rig_binding);

#endif
