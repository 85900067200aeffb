/* Tests each sweep against the hurtboxes of the victims that it may have reached. */
#ifndef STN_STAGE_STRIKES_MEETINGS_H
#define STN_STAGE_STRIKES_MEETINGS_H

#include "stage/strikes/work.h"

/* Fills in the `meetings`, in no set order. False when out of memory. */
bool stn_find_meetings(stn_strike_work *work);

#endif
