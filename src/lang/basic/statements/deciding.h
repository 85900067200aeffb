/* CHOOSE, COOLDOWN, FREEZE and QUEUE PHASE. */
#ifndef STN_LANG_BASIC_STATEMENTS_DECIDING_H
#define STN_LANG_BASIC_STATEMENTS_DECIDING_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_choose, stn_load_cooldown, stn_load_freeze;
/* After QUEUE. False, having taken nothing, when a label follows instead. */
bool stn_load_queue_phase(stn_loader *loader, stn_draft *draft, const stn_token *keyword);

#endif
