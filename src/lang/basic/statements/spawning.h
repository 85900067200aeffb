/* SPAWN. It may name a block that comes later, so it is tied to that once all have been built. */
#ifndef STN_LANG_BASIC_STATEMENTS_SPAWNING_H
#define STN_LANG_BASIC_STATEMENTS_SPAWNING_H

#include "lang/basic/cues/draft.h"

stn_statement_reader stn_load_spawn;

/* Checks the variables after each WITH, and tells statements and links which charts they mean. */
void stn_load_tie_blocks(stn_loader *loader, const stance_script *script);

#endif
