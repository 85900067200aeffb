/* What colours a mesh. */
#ifndef STN_IMPORT_GLTF_MATERIALS_H
#define STN_IMPORT_GLTF_MATERIALS_H

#include "import/gltf/mesh_reader.h"

/* Fills in the colour, the image, the vertex colours and the UVs. */
void stn_gltf_read_material(gltf_mesh_reader *reader, gltf_value primitive, stance_mesh *mesh);

#endif
