/* The words for blows: WINDOW, DURING, HITBOX, HURTBOX and STRIKE. */
#ifndef STN_LANG_BASIC_BOXES_H
#define STN_LANG_BASIC_BOXES_H

#include "lang/basic/loader.h"

void stn_load_window_line(stn_loader *loader);
/* Takes the name of a window. */
const char *stn_load_window(stn_loader *loader);
stn_statement_reader stn_load_box;
/* For the outline, so that a rule may name a box from above its line. Any token will do. */
void stn_load_note_box_name(stn_loader *loader, const stn_token *keyword);
/* Whether this STRIKE names a function or a block. */
bool stn_load_strike_is_value(const stn_loader *loader, const stn_token *strike);
/* What follows STRIKE, as an event. */
const char *stn_load_strike_event(stn_loader *loader, bool has_hitbox);

#endif
