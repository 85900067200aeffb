/* Smooth normals for a mesh that the library builds itself. */
#ifndef STN_ANIM_RIG_MESH_H
#define STN_ANIM_RIG_MESH_H

#include "base/mesh_store.h"

/* Gives each vertex the mean normal of its triangles, weighted by area. `normals` starts zeroed. */
void stn_mesh_find_normals(const stance_mesh *mesh, stance_vec3 *normals);

#endif
