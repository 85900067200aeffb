/* Four floats, which is how poses hold rotations, translations and scales alike. */
#ifndef STN_ANIM_RIG_QUAD_H
#define STN_ANIM_RIG_QUAD_H

#include <math.h>
#include <stance/rig.h>

typedef struct {
    float v[4];
} stn_quad;

enum { STN_CHANNELS = 3 }; /* translation, rotation and scale, numbered as stance_track_kind */

static inline float stn_quad_dot(stn_quad a, stn_quad b) {
    return (a.v[0] * b.v[0] + a.v[1] * b.v[1]) + (a.v[2] * b.v[2] + a.v[3] * b.v[3]);
}

static inline stn_quad stn_quad_times(stn_quad a, float factor) {
    return (stn_quad){{a.v[0] * factor, a.v[1] * factor, a.v[2] * factor, a.v[3] * factor}};
}

static inline stn_quad stn_quad_weigh(stn_quad a, float a_weight, stn_quad b, float b_weight) {
    stn_quad sum;
    for (int i = 0; i < 4; i++)
        sum.v[i] = a.v[i] * a_weight + b.v[i] * b_weight;
    return sum;
}

/* Gives `a` to the bit where the two are equal. */
static inline stn_quad stn_quad_toward(stn_quad a, stn_quad b, float amount) {
    stn_quad between;
    for (int i = 0; i < 4; i++)
        between.v[i] = a.v[i] + (b.v[i] - a.v[i]) * amount;
    return between;
}

/* For a rotation that is known to be near unit length. */
static inline stn_quad stn_quat_normalise(stn_quad q) {
    return stn_quad_times(q, 1.0F / sqrtf(stn_quad_dot(q, q)));
}

/* For one of any length. Zero gives the identity. */
static inline stn_quad stn_quat_from_doubles(const double q[4]) {
    double length = sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    if (!(length > 0))
        return (stn_quad){{0, 0, 0, 1}};
    return (stn_quad){{(float)(q[0] / length), (float)(q[1] / length), (float)(q[2] / length),
                       (float)(q[3] / length)}};
}

static inline stn_quad stn_quat_from_floats(const float q[4]) {
    return stn_quat_from_doubles((const double[]){q[0], q[1], q[2], q[3]});
}

static inline stn_quad stn_quat_inverse(stn_quad q) {
    return (stn_quad){{-q.v[0], -q.v[1], -q.v[2], q.v[3]}};
}

/* `b`, and then `a`. */
static inline stn_quad stn_quat_product(stn_quad a, stn_quad b) {
    const float *p = a.v;
    const float *q = b.v;
    return (stn_quad){{(p[3] * q[0] + p[0] * q[3]) + (p[1] * q[2] - p[2] * q[1]),
                       (p[3] * q[1] + p[1] * q[3]) + (p[2] * q[0] - p[0] * q[2]),
                       (p[3] * q[2] + p[2] * q[3]) + (p[0] * q[1] - p[1] * q[0]),
                       (p[3] * q[3] - p[0] * q[0]) - (p[1] * q[1] + p[2] * q[2])}};
}

/* The rotation need not have unit length. The vector kernels round in this same order. */
static inline stance_matrix stn_matrix_compose(stn_quad translation, stn_quad rotation,
                                               const stn_quad *scale) {
    const float *q = rotation.v;
    const float *t = translation.v;
    float twice = 2.0F / stn_quad_dot(rotation, rotation);
    float x = q[0] * twice, y = q[1] * twice, z = q[2] * twice;
    float xx = q[0] * x, yy = q[1] * y, zz = q[2] * z;
    float xy = q[0] * y, xz = q[0] * z, yz = q[1] * z;
    float wx = q[3] * x, wy = q[3] * y, wz = q[3] * z;
    stance_matrix matrix = {{{(1.0F - yy) - zz, xy - wz, xz + wy, t[0]},
                             {xy + wz, (1.0F - xx) - zz, yz - wx, t[1]},
                             {xz - wy, yz + wx, (1.0F - xx) - yy, t[2]}}};
    for (int row = 0; scale && row < 3; row++)
        for (int column = 0; column < 3; column++)
            matrix.m[row][column] *= scale->v[column];
    return matrix;
}

static inline stance_matrix stn_matrix_product(const stance_matrix *a, const stance_matrix *b) {
    stance_matrix product;
    for (int row = 0; row < 3; row++) {
        const float *p = a->m[row];
        for (int i = 0; i < 3; i++)
            product.m[row][i] = (p[0] * b->m[0][i] + p[1] * b->m[1][i]) + p[2] * b->m[2][i];
        product.m[row][3] = (p[0] * b->m[0][3] + p[1] * b->m[1][3]) + (p[2] * b->m[2][3] + p[3]);
    }
    return product;
}

static inline stn_quad stn_quad_cross(stn_quad a, stn_quad b) {
    return (stn_quad){{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2],
                       a.v[0] * b.v[1] - a.v[1] * b.v[0], 0}};
}

static inline stn_quad stn_matrix_position(const stance_matrix *matrix) {
    return (stn_quad){{matrix->m[0][3], matrix->m[1][3], matrix->m[2][3], 0}};
}

/* The direction that the matrix turns into `wanted`, or zero if it flattens everything. */
static inline stn_quad stn_matrix_solve(const stance_matrix *matrix, stn_quad wanted) {
    stn_quad rows[3];
    for (int row = 0; row < 3; row++)
        rows[row] = (stn_quad){{matrix->m[row][0], matrix->m[row][1], matrix->m[row][2], 0}};
    stn_quad first = stn_quad_cross(rows[1], rows[2]);
    float determinant = stn_quad_dot(rows[0], first);
    stn_quad sum =
        stn_quad_weigh(first, wanted.v[0], stn_quad_cross(rows[2], rows[0]), wanted.v[1]);
    sum = stn_quad_weigh(sum, 1, stn_quad_cross(rows[0], rows[1]), wanted.v[2]);
    return stn_quad_times(sum, fabsf(determinant) > 1e-30F ? 1 / determinant : 0);
}

#endif
