/* The statements that act on the stage at once: PLACE, SLIDE, FACE, RETAG, CANCEL and REMOVE. */
#ifndef STN_LANG_BASIC_STATEMENTS_COMMANDS_H
#define STN_LANG_BASIC_STATEMENTS_COMMANDS_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_slide, stn_load_place_line, stn_load_face, stn_load_remove,
    stn_load_retag, stn_load_cancel;

#endif
