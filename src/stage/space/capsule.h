/* Distances between line segments and boxes, and when two that move first come within reach. A
 * capsule is a segment with a radius, and a sphere is one whose ends are the same. */
#ifndef STN_STAGE_SPACE_CAPSULE_H
#define STN_STAGE_SPACE_CAPSULE_H

#include "stage/space/vector.h"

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
