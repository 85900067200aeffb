/* The statements that a lone machine can run, and the choice among all of them. */
#ifndef STN_LANG_BASIC_STATEMENTS_STATEMENTS_H
#define STN_LANG_BASIC_STATEMENTS_STATEMENTS_H

#include "lang/basic/cues/draft.h"

void stn_load_statement(stn_loader *loader, stn_draft *draft);

#endif
