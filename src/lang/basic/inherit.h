/* Puts together a block and those that it extends. Its rules and statements stay in their own
 * sections, which the building of the chart walks through `base`. */
#ifndef STN_LANG_BASIC_INHERIT_H
#define STN_LANG_BASIC_INHERIT_H

#include "lang/basic/text/loader.h"

/* Makes a top-level block known, abstract or not. False if it has a twin. */
bool stn_load_note_block(stn_loader *loader, stn_section *block, const stn_token *name);
/* Gives each block its `base`, once all are known. */
void stn_load_find_bases(stn_loader *loader);
/* The block with the labels and declarations that it inherits, in the scratch arena. */
stn_section *stn_load_inherit(stn_loader *loader, stn_section *block);

#endif
