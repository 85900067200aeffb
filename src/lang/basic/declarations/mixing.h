/* The lines that set up a block's animator: blend spaces, layers, root motion and gait speeds. */
#ifndef STN_LANG_BASIC_DECLARATIONS_MIXING_H
#define STN_LANG_BASIC_DECLARATIONS_MIXING_H

#include "lang/basic/text/loader.h"

void stn_load_blend_line(stn_loader *loader);
void stn_load_layer_line(stn_loader *loader);
void stn_load_root_line(stn_loader *loader);
void stn_load_gaits_line(stn_loader *loader);
void stn_load_finish_blends(stn_loader *loader);

#endif
