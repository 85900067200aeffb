/* Vectors and rotations in doubles, for work that is done once while loading. */
#ifndef STN_ANIM_RETARGET_GEOMETRY_H
#define STN_ANIM_RETARGET_GEOMETRY_H

#include "anim/rig/quad.h"
#include "base/maths.h"

typedef struct {
    double x, y, z;
} stn_dvec;

typedef struct {
    stn_dvec v;
    double w;
} stn_dquat;

#define STN_DQUAT_IDENTITY ((stn_dquat){{0, 0, 0}, 1})
#define STN_DVEC_UP ((stn_dvec){0, 1, 0})

static inline stn_dvec stn_dvec_add(stn_dvec a, stn_dvec b) {
    return (stn_dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline stn_dvec stn_dvec_minus(stn_dvec a, stn_dvec b) {
    return (stn_dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline stn_dvec stn_dvec_times(stn_dvec a, double factor) {
    return (stn_dvec){a.x * factor, a.y * factor, a.z * factor};
}

/* Axis by axis. */
static inline stn_dvec stn_dvec_scale(stn_dvec a, stn_dvec b) {
    return (stn_dvec){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline stn_dvec stn_dvec_mix(stn_dvec a, stn_dvec b, double amount) {
    return stn_dvec_add(a, stn_dvec_times(stn_dvec_minus(b, a), amount));
}

static inline stn_dvec stn_dvec_level(stn_dvec a) {
    return (stn_dvec){a.x, 0, a.z};
}

static inline double stn_dvec_dot(stn_dvec a, stn_dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline stn_dvec stn_dvec_cross(stn_dvec a, stn_dvec b) {
    return (stn_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double stn_dvec_length(stn_dvec a) {
    return sqrt(stn_dvec_dot(a, a));
}

static inline double stn_dvec_distance(stn_dvec a, stn_dvec b) {
    return stn_dvec_length(stn_dvec_minus(a, b));
}

/* Zero stays zero. */
static inline stn_dvec stn_dvec_unit(stn_dvec a) {
    double length = stn_dvec_length(a);
    return length > 0 ? stn_dvec_times(a, 1 / length) : a;
}

/* The part of `a` that is square to a unit axis. */
static inline stn_dvec stn_dvec_across(stn_dvec a, stn_dvec axis) {
    return stn_dvec_minus(a, stn_dvec_times(axis, stn_dvec_dot(a, axis)));
}

static inline stn_dvec stn_dvec_read(const float *v) {
    return (stn_dvec){v[0], v[1], v[2]};
}

static inline void stn_dvec_write(stn_dvec a, float *v) {
    v[0] = (float)a.x, v[1] = (float)a.y, v[2] = (float)a.z;
}

static inline stn_dquat stn_dquat_read(const float *v) {
    return (stn_dquat){stn_dvec_read(v), v[3]};
}

static inline void stn_dquat_write(stn_dquat q, float *v) {
    stn_dvec_write(q.v, v);
    v[3] = (float)q.w;
}

static inline double stn_dquat_dot(stn_dquat a, stn_dquat b) {
    return stn_dvec_dot(a.v, b.v) + a.w * b.w;
}

/* Zero gives the identity. */
static inline stn_dquat stn_dquat_unit(stn_dquat q) {
    double length = sqrt(stn_dquat_dot(q, q));
    return length > 0 ? (stn_dquat){stn_dvec_times(q.v, 1 / length), q.w / length}
                      : STN_DQUAT_IDENTITY;
}

static inline stn_dquat stn_dquat_inverse(stn_dquat q) {
    return (stn_dquat){stn_dvec_times(q.v, -1), q.w};
}

/* `b`, and then `a`. */
static inline stn_dquat stn_dquat_product(stn_dquat a, stn_dquat b) {
    stn_dvec sum = stn_dvec_add(stn_dvec_times(a.v, b.w), stn_dvec_times(b.v, a.w));
    return (stn_dquat){stn_dvec_add(sum, stn_dvec_cross(a.v, b.v)),
                       a.w * b.w - stn_dvec_dot(a.v, b.v)};
}

static inline stn_dvec stn_dquat_turn(stn_dquat q, stn_dvec a) {
    stn_dvec twice = stn_dvec_times(stn_dvec_cross(q.v, a), 2);
    return stn_dvec_add(stn_dvec_add(a, stn_dvec_times(twice, q.w)), stn_dvec_cross(q.v, twice));
}

static inline stn_dquat stn_dquat_about(stn_dvec axis, double radians) {
    return (stn_dquat){stn_dvec_times(axis, stn_sin(radians / 2)), stn_cos(radians / 2)};
}

/* The shortest turn from one direction to another. With either of them zero, none. */
static inline stn_dquat stn_dquat_between(stn_dvec from, stn_dvec to) {
    from = stn_dvec_unit(from);
    to = stn_dvec_unit(to);
    stn_dquat turn = {stn_dvec_cross(from, to), 1 + stn_dvec_dot(from, to)};
    if (turn.w < 1e-12)
        turn = (stn_dquat){
            stn_dvec_across(fabs(from.z) < 0.9 ? (stn_dvec){0, 0, 1} : STN_DVEC_UP, from), 0};
    return stn_dquat_unit(turn);
}

/* The angle about a unit axis from one direction to another. */
static inline double stn_dvec_angle_about(stn_dvec axis, stn_dvec from, stn_dvec to) {
    return stn_atan2(stn_dvec_dot(stn_dvec_cross(from, to), axis),
                     stn_dvec_dot(stn_dvec_across(from, axis), to));
}

/* The short way round. */
static inline stn_dquat stn_dquat_mix(stn_dquat a, stn_dquat b, double amount) {
    double side = stn_dquat_dot(a, b) < 0 ? -1 : 1;
    return stn_dquat_unit((stn_dquat){stn_dvec_mix(a.v, stn_dvec_times(b.v, side), amount),
                                      a.w + (b.w * side - a.w) * amount});
}

#endif
