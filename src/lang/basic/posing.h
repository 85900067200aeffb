/* LOOK AT, REACH, PLANT FEET and SEEK, and the FADE of a change of state. */
#ifndef STN_LANG_BASIC_POSING_H
#define STN_LANG_BASIC_POSING_H

#include "lang/basic/loader.h"

stn_statement_reader stn_load_look, stn_load_reach, stn_load_plant, stn_load_seek;

/* After the word FADE: a time, and perhaps INERTIAL. After INERTIAL: perhaps a FADE. */
void stn_load_change_fade(stn_loader *loader, stn_draft *draft, const stn_token *keyword);

/* A joint of the block's model, or after an error the name as it was written. */
const char *stn_load_model_joint(stn_loader *loader);

#endif
