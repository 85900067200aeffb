/* A node's matrix to a translation, a rotation and a scale. */
#ifndef STN_IMPORT_GLTF_DECOMPOSE_H
#define STN_IMPORT_GLTF_DECOMPOSE_H

#include <stance/rig.h>

typedef enum {
    GLTF_MATRIX_EXACT,
    GLTF_MATRIX_SLIGHT_SHEAR, /* the transform is the matrix without it */
    GLTF_MATRIX_UNUSABLE      /* it projects, or shears too much */
} gltf_matrix_fit;

/* Splits a column-major 4x4 matrix. */
gltf_matrix_fit stn_gltf_decompose(const float *columns, stance_transform *transform);

#endif
