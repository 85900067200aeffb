/* Distances between line segments and boxes, and when two that move first come within reach. A
 * capsule is a segment with a radius, and a sphere is one whose ends are the same. */
#ifndef STN_STAGE_SPACE_CAPSULE_H
#define STN_STAGE_SPACE_CAPSULE_H

#include <stdbool.h>

typedef struct {
    double x, y, z;
} stn_vector;

typedef struct {
    stn_vector from, to;
} stn_segment;

static inline stn_vector stn_vector_plus(stn_vector a, stn_vector b, double times) {
    return (stn_vector){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static inline stn_vector stn_vector_minus(stn_vector a, stn_vector b) {
    return (stn_vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline double stn_vector_dot(stn_vector a, stn_vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

double stn_vector_length(stn_vector vector);
stn_segment stn_segment_between(const stn_segment *first, const stn_segment *last, double fraction);

/* The points of each that are nearest the other, as `from` and `to`. */
stn_segment stn_segments_gap(const stn_segment *a, const stn_segment *b);
/* The same for an axis-aligned box, which may be flat or a point. */
stn_segment stn_segment_box_gap(const stn_segment *segment, stn_vector centre, stn_vector half);

/* A capsule, or a box about `from`, whose ends each move in a straight line. */
typedef struct {
    stn_segment first, last;
    double radius;
    bool is_box;
    stn_vector half;
} stn_mover;

/* The fraction of their way at which they first touch, or -1. `capsule` is no box. */
double stn_movers_meet(const stn_mover *capsule, const stn_mover *other, stn_vector *point);

#endif
