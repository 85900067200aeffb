/* What lets a script say a thing once: INCLUDE, EXTENDS and SUB. All three work on the outline's
 * clauses before they are read, so every declaration and statement takes part with no more ado. */
#ifndef STN_LANG_BASIC_REUSE_H
#define STN_LANG_BASIC_REUSE_H

#include "lang/basic/loader.h"

/* ---- INCLUDE (include.c) ---- */

/* Reads the INCLUDE line at the current token, and gives the file to outline in its place. NULL
 * after an error, and for a file that need not be read again. */
const stn_include *stn_load_enter_include(stn_loader *loader, bool in_block);
void stn_load_leave_include(stn_loader *loader);
/* The path of a file that the current line names, in the scratch arena. */
const char *stn_load_path(stn_loader *loader, const char *path);
/* Such as "line 3", or "line 3 of base.bas". */
const char *stn_load_line_name(stn_loader *loader, int number);

/* ---- EXTENDS (inherit.c) ---- */

/* Makes a top-level block known, abstract or not. False if it has a twin. */
bool stn_load_note_block(stn_loader *loader, stn_section *block, const stn_token *name);
/* Gives each block its `base`, once all are known. */
void stn_load_find_bases(stn_loader *loader);
/* The block with the labels and declarations that it inherits, in the scratch arena. */
stn_section *stn_load_inherit(stn_loader *loader, stn_section *block);

/* ---- SUB (subs.c) ---- */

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
/* What the running SUB was given for this word, or NULL if it is none of its values. */
const stn_token *stn_load_argument(const stn_loader *loader, const stn_token *word);
/* Turns the current token into that, where a value or a name is due. Until then it may be a
 * keyword, as in `SPEED speed`. */
void stn_load_fill_in(stn_loader *loader);

#endif
