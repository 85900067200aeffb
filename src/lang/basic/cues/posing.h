/* LOOK AT, REACH, PLANT FEET and SEEK, and the FADE of a change of state. */
#ifndef STN_LANG_BASIC_CUES_POSING_H
#define STN_LANG_BASIC_CUES_POSING_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_look, stn_load_reach, stn_load_plant, stn_load_seek;

/* After the word FADE: a time, and perhaps INERTIAL. After INERTIAL: perhaps a FADE. */
void stn_load_change_fade(stn_loader *loader, stn_draft *draft, const stn_token *keyword);

#endif
