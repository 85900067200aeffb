/* PLAY and GAIT. */
#ifndef STN_LANG_BASIC_CUES_PLAYING_H
#define STN_LANG_BASIC_CUES_PLAYING_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_play, stn_load_gait;

#endif
