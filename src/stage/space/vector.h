/* Points, line segments and boxes, in doubles. */
#ifndef STN_STAGE_SPACE_VECTOR_H
#define STN_STAGE_SPACE_VECTOR_H

#include <math.h>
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

static inline double stn_vector_length(stn_vector vector) {
    return sqrt(stn_vector_dot(vector, vector));
}

static inline stn_vector stn_vector_between(stn_vector first, stn_vector last, double fraction) {
    return stn_vector_plus(first, stn_vector_minus(last, first), fraction);
}

static inline stn_segment stn_segment_between(const stn_segment *first, const stn_segment *last,
                                              double fraction) {
    return (stn_segment){stn_vector_between(first->from, last->from, fraction),
                         stn_vector_between(first->to, last->to, fraction)};
}

/* fmin and fmax are calls, and these are one instruction. Each gives `b` if `a` is not a number. */
static inline double stn_lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double stn_greater(double a, double b) {
    return a > b ? a : b;
}

/* An axis-aligned box. */
typedef struct {
    stn_vector least, most;
} stn_bounds;

static inline void stn_bounds_add_point(stn_bounds *bounds, stn_vector point) {
    stn_vector least = bounds->least, most = bounds->most;
    *bounds = (stn_bounds){
        {stn_lesser(least.x, point.x), stn_lesser(least.y, point.y), stn_lesser(least.z, point.z)},
        {stn_greater(most.x, point.x), stn_greater(most.y, point.y), stn_greater(most.z, point.z)}};
}

static inline void stn_bounds_add(stn_bounds *bounds, const stn_segment *segment) {
    stn_bounds_add_point(bounds, segment->from);
    stn_bounds_add_point(bounds, segment->to);
}

static inline stn_bounds stn_bounds_of(const stn_segment *segment) {
    stn_bounds bounds = {segment->from, segment->from};
    stn_bounds_add_point(&bounds, segment->to);
    return bounds;
}

static inline bool stn_bounds_are_within(const stn_bounds *a, const stn_bounds *b,
                                         double distance) {
    stn_vector above = stn_vector_minus(a->least, b->most),
               below = stn_vector_minus(b->least, a->most);
    stn_vector gap = {stn_greater(stn_greater(above.x, below.x), 0),
                      stn_greater(stn_greater(above.y, below.y), 0),
                      stn_greater(stn_greater(above.z, below.z), 0)};
    return stn_vector_dot(gap, gap) <= distance * distance;
}

#endif
