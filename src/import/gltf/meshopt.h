/* Buffer views that meshoptimizer compressed. */
#ifndef STN_IMPORT_GLTF_MESHOPT_H
#define STN_IMPORT_GLTF_MESHOPT_H

#include "import/gltf/values.h"

/* The view's compression extension, which is absent for a plain view. */
gltf_value stn_gltf_meshopt_of(gltf_value view);
/* The caller releases `owned`. */
gltf_buffer stn_gltf_meshopt_decode(gltf_model *model, gltf_value extension, gltf_bytes packed);

#endif
