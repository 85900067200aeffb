/* The phase of a tick in which blows land: sweeps, then the victims near them, then the meetings,
 * and last which of those are new. */
#ifndef STN_STAGE_STRIKES_STRIKES_H
#define STN_STAGE_STRIKES_STRIKES_H

#include "stage/world/stage.h"

void stn_stage_find_strikes(stance_stage *stage);
void stn_stage_release_strikes(stance_stage *stage);

#endif
