/* TWEEN and MOVE. */
#ifndef STN_LANG_BASIC_CUES_MOVING_H
#define STN_LANG_BASIC_CUES_MOVING_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_tween, stn_load_move;

#endif
