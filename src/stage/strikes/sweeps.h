/* Finds the hitboxes that were live in this tick, and the paths that they took. */
#ifndef STN_STAGE_STRIKES_SWEEPS_H
#define STN_STAGE_STRIKES_SWEEPS_H

#include "stage/strikes/work.h"

/* Fills in the `sweeps` and the `path`. False when out of memory. */
bool stn_find_sweeps(stn_strike_work *work);

#endif
