/* The phase of a tick in which cues and animators advance. */
#ifndef STN_STAGE_CUES_ADVANCE_H
#define STN_STAGE_CUES_ADVANCE_H

#include "stage/cues/instance.h"

void stn_stage_advance(stance_stage *stage);

#endif
