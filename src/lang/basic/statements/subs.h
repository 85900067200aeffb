/* SUB and its calls. A SUB is read again at each call, as if its statements stood there. So it can
 * do whatever they could, and the checker and the diagrams see through it. */
#ifndef STN_LANG_BASIC_STATEMENTS_SUBS_H
#define STN_LANG_BASIC_STATEMENTS_SUBS_H

#include "lang/basic/cues/draft.h"

/* Notes the SUB whose first clause this is, and gives the list for its clauses. `block` is the
 * top-level one, or NULL outside any. */
stn_clauses *stn_load_note_sub(stn_loader *loader, const stn_section *block, const stn_token *name);
/* The name of the SUB at an index below `sub_count`, and where it starts. */
const char *stn_load_sub_at(const stn_loader *loader, uint32_t index, stance_place *place);
/* Whether the block being built can call it. */
bool stn_load_sub_is_in_reach(const stn_loader *loader, uint32_t index);
/* Reads its lines as a call would, and drops them. */
void stn_load_rehearse_sub(stn_loader *loader, uint32_t index);
/* If a call of a SUB starts at the current token, adds the SUB's statements and returns true. */
bool stn_load_call_sub(stn_loader *loader, stn_draft *draft);

#endif
