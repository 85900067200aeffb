/* A block's rig: the model or the clips that stand in for one, with its markers and windows. */
#ifndef STN_LANG_BASIC_DECLARATIONS_MODEL_H
#define STN_LANG_BASIC_DECLARATIONS_MODEL_H

#include "lang/basic/text/loader.h"

void stn_load_clip_line(stn_loader *loader);
void stn_load_marker_line(stn_loader *loader);
/* NULL after an error. */
const char *stn_load_clip(stn_loader *loader);
/* The same, in exporters' spellings too. */
const char *stn_load_gait_clip(stn_loader *loader);
const char *stn_load_marker(stn_loader *loader);

void stn_load_window_line(stn_loader *loader);

#endif
