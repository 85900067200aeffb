/* HITBOX, HURTBOX, and the trigger STRIKE. */
#ifndef STN_LANG_BASIC_CUES_BOXES_H
#define STN_LANG_BASIC_CUES_BOXES_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_box;
/* For the outline, so that a rule may name a box from above its line. Any token will do. */
void stn_load_note_box_name(stn_loader *loader, const stn_token *keyword);
/* What follows STRIKE, as an event. */
const char *stn_load_strike_event(stn_loader *loader, bool has_hitbox);

#endif
