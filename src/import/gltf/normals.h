/* Flat normals, which glTF asks for when a primitive has none. */
#ifndef STN_IMPORT_GLTF_NORMALS_H
#define STN_IMPORT_GLTF_NORMALS_H

#include "import/gltf/mesh_reader.h"

/* Splits the vertices that faces of different directions share, so call it last. */
void stn_gltf_make_flat_normals(gltf_mesh_reader *reader, gltf_value primitive, stance_mesh *mesh);

#endif
