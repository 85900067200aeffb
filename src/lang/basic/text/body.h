/* What the block being built has declared about its targets. It is in the block's scratch arena. */
#ifndef STN_LANG_BASIC_TEXT_BODY_H
#define STN_LANG_BASIC_TEXT_BODY_H

#include "base/source.h"
#include "chart/chart.h"

#include <stance/binding.h>

typedef struct {
    stn_line line;
    int column;
} stn_rig_line;

/* What the MODEL, CLIPS and BONE lines have said. */
typedef struct {
    const char *model;
    stance_clip_file *files;
    stance_bone_mapping *bones;
    size_t file_count, bone_count;
    stn_rig_line model_line, *file_lines, *bone_lines;
} stn_rig_files;

/* Scopes in a body's `names`. The markers that the model brought are in the last plus their clip.
 */
enum { STN_BODY_STAND_INS, STN_BODY_BLENDS, STN_BODY_MARKERS, STN_BODY_OWN_MARKERS };

/* What the block being built says about its targets. */
typedef struct {
    stance_rig *rig;
    stn_rig_files files;
    bool has_model, has_root, has_flawed_window;
    bool model_failed; /* so no clip, marker or joint can be checked */
    stance_target_defaults defaults;
    stance_layer_desc layers[STANCE_MAX_LAYERS];
    struct stn_blend_draft *blends;
    size_t blend_count;
    stn_names names;
    uint32_t declared; /* a bit for each declaration that may come only once */
} stn_block_body;

#endif
