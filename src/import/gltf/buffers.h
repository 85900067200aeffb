/* The bytes behind buffers and buffer views. */
#ifndef STN_IMPORT_GLTF_BUFFERS_H
#define STN_IMPORT_GLTF_BUFFERS_H

#include "import/gltf/values.h"

/* Checks where every buffer is. Each is read only when it is first needed. */
bool stn_gltf_list_buffers(gltf_model *model);
/* Decompressed if need be. They last until the model is closed. */
gltf_bytes stn_gltf_view_bytes(gltf_model *model, gltf_value view);

#endif
