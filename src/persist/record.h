/* Writes recordings. */
#ifndef STN_PERSIST_RECORD_H
#define STN_PERSIST_RECORD_H

#include "stage/world/stage.h"

bool stn_stage_is_recorded(const stance_stage *stage);

#endif
