/* Nodes and skins to a rig. */
#ifndef STN_IMPORT_GLTF_NODES_H
#define STN_IMPORT_GLTF_NODES_H

#include "import/gltf/values.h"

static inline bool gltf_is_rotation(const float *parts) {
    return parts[0] != 0 || parts[1] != 0 || parts[2] != 0 || parts[3] != 0;
}

/* Each node's parent or -1, in the scratch arena. Refuses what is not a set of trees. */
int *stn_gltf_read_parents(gltf_model *model, gltf_value nodes);
int stn_gltf_morph_count(gltf_value mesh);
stance_rig *stn_gltf_read_rig(gltf_model *model);

#endif
