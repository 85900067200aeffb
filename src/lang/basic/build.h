/* Makes the chart of one top-level block. */
#ifndef STN_LANG_BASIC_BUILD_H
#define STN_LANG_BASIC_BUILD_H

#include "lang/basic/text/loader.h"

void stn_load_block(stn_loader *loader, size_t index, stn_script_block *built);

#endif
