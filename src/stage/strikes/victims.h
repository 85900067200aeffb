/* Finds the targets that each sweep may have reached, without sampling any pose. */
#ifndef STN_STAGE_STRIKES_VICTIMS_H
#define STN_STAGE_STRIKES_VICTIMS_H

#include "stage/strikes/work.h"

/* Fills in the `victims`, and the search's pairs: an index of those above the index of a sweep, in
 * rising order. It leaves out the sweep's own target, other tags, and those that it has struck. */
stance_result stn_find_victims(stn_strike_work *work);

#endif
