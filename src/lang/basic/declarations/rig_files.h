/* The lines that name a block's files: MODEL, CLIPS and BONE. They are gathered, and then opened
 * together, so that blocks with the same files share one rig. */
#ifndef STN_LANG_BASIC_DECLARATIONS_RIG_FILES_H
#define STN_LANG_BASIC_DECLARATIONS_RIG_FILES_H

#include "lang/basic/text/loader.h"

void stn_load_model_line(stn_loader *loader);
void stn_load_clips_line(stn_loader *loader);
void stn_load_bone_line(stn_loader *loader);
/* After the block's files have been named, and after the last thing has been added to its rig. */
void stn_load_open_rig(stn_loader *loader, stn_line line, int column);
void stn_load_settle_rig(stn_loader *loader);

#endif
