/* TURN and KNOCKBACK. */
#ifndef STN_LANG_BASIC_CUES_TURNING_H
#define STN_LANG_BASIC_CUES_TURNING_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_turn, stn_load_knockback;

#endif
