/* Cuts the text into blocks, labels and clauses. */
#ifndef STN_LANG_BASIC_OUTLINE_H
#define STN_LANG_BASIC_OUTLINE_H

#include "lang/basic/text/loader.h"

void stn_load_outline(stn_loader *loader);

#endif
