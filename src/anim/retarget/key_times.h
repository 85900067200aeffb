/* The times at which a clip is sampled to be retargeted: its own keys, and more between those that
 * are far apart in time or in pose. */
#ifndef STN_ANIM_RETARGET_KEY_TIMES_H
#define STN_ANIM_RETARGET_KEY_TIMES_H

#include "anim/retarget/physique.h"

/* They rise from 0 to the clip's length. NULL when out of memory. */
const float *stn_retarget_times(const stn_physique *body, int clip,
                                const stn_unpacked_clip *unpacked, stn_clip_scratch *scratch,
                                int *count);

#endif
