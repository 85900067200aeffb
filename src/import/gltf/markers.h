/* The markers in an animation's extras. Other tools keep their own things there, so whatever is not
 * understood is left out with a warning. */
#ifndef STN_IMPORT_GLTF_MARKERS_H
#define STN_IMPORT_GLTF_MARKERS_H

#include "import/gltf/values.h"

/* Adds them to the clip that the rig took last. */
void stn_gltf_read_markers(gltf_model *model, gltf_value animation, stance_rig *rig);

#endif
