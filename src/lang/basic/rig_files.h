/* What a block's MODEL, CLIPS and BONE lines have said, in the block's scratch arena. */
#ifndef STN_LANG_BASIC_RIG_FILES_H
#define STN_LANG_BASIC_RIG_FILES_H

#include "base/source.h"

#include <stance/binding.h>

typedef struct {
    stn_line line;
    int column;
} stn_rig_line;

typedef struct {
    const char *model;
    stance_clip_file *files;
    stance_bone_mapping *bones;
    size_t file_count, bone_count;
    stn_rig_line model_line, *file_lines, *bone_lines;
} stn_rig_files;

#endif
