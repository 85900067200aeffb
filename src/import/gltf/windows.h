/* Reads an animation's `extras.windows`. */
#ifndef STN_IMPORT_GLTF_WINDOWS_H
#define STN_IMPORT_GLTF_WINDOWS_H

#include "import/gltf/values.h"

/* Adds them to the rig's newest clip. A flawed one is left out, with a warning. */
void stn_gltf_read_windows(gltf_model *model, gltf_value animation, stance_rig *rig);

#endif
