/* How far a sampled pose is from one worked out in double precision. */
#ifndef TEST_GLTF_ACCURACY_H
#define TEST_GLTF_ACCURACY_H

#include <stance/rig.h>

typedef struct {
    double m[3][4];
} exact_matrix;

/* The longest side of the box around the matrices' translations and the origin. */
double extent_of(const exact_matrix *matrices, int count);

/* The larger of the 3x3 error as a part of the joint's scale, and the translation's error as a
 * part of `extent`. */
double pose_error(const stance_matrix *actual, const exact_matrix *expected, double extent);

#endif
