/* Primitives to plain triangles. */
#ifndef STN_IMPORT_GLTF_MESHES_H
#define STN_IMPORT_GLTF_MESHES_H

#include "import/gltf/mesh_reader.h"

void stn_gltf_read_meshes(gltf_mesh_reader *reader);

#endif
