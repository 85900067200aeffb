/* The phase of a tick in which cues and animators advance. */
#ifndef STN_STAGE_CUES_ADVANCE_H
#define STN_STAGE_CUES_ADVANCE_H

#include "stage/cues/instance.h"

enum { STN_MOST_ANIM_EVENTS = 4096 }; /* of one animator in one tick */

void stn_stage_advance(stance_stage *stage);

#endif
