#ifndef STN_IMPORT_GLTF_DECOMPOSE_H
#define STN_IMPORT_GLTF_DECOMPOSE_H

#include <stance/rig.h>

/* Splits a column-major 4x4 matrix. False if it shears or projects, which no transform can. */
bool stn_gltf_decompose(const float *columns, stance_transform *transform);

#endif
