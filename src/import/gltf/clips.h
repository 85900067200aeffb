/* Animations to clips. */
#ifndef STN_IMPORT_GLTF_CLIPS_H
#define STN_IMPORT_GLTF_CLIPS_H

#include "import/gltf/values.h"

bool stn_gltf_read_clips(gltf_model *model, stance_rig *rig);

#endif
