/* What was done to the game, kept as the steps of a scenario. */
#ifndef STN_DEBUG_JOURNAL_H
#define STN_DEBUG_JOURNAL_H

#include "debug/debugger.h"

/* A step for the coming tick. `words` starts with the verb, and ends with NULL. */
void stn_journal_add(stance_debugger *debugger, int32_t handle, const char *const *words);
/* Forgets the steps for this tick and later ones. */
void stn_journal_cut(stn_journal *journal, uint64_t tick);
void stn_journal_write(const stance_debugger *debugger, stn_writer *out);

#endif
