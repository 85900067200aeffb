#include "stage/space/capsule.h"

#include "base/assert.h"

#include <math.h>

static double clamped_to(double value, double least, double most) {
    return stn_lesser(stn_greater(value, least), most);
}

static double fraction_of(double part, double whole) {
    return whole > 0 ? clamped_to(part / whole, 0, 1) : 0;
}

/* The nearest point of `a` to b's endless line, then of `b` to that, then of `a` to that. */
stn_segment stn_segments_gap(const stn_segment *a, const stn_segment *b) {
    stn_vector along_a = stn_vector_minus(a->to, a->from),
               along_b = stn_vector_minus(b->to, b->from);
    stn_vector apart = stn_vector_minus(a->from, b->from);
    double aa = stn_vector_dot(along_a, along_a), bb = stn_vector_dot(along_b, along_b);
    double ab = stn_vector_dot(along_a, along_b);
    double on_a = stn_vector_dot(along_a, apart), on_b = stn_vector_dot(along_b, apart);
    double s = fraction_of(ab * on_b - on_a * bb, aa * bb - ab * ab);
    double t = fraction_of(ab * s + on_b, bb);
    s = fraction_of(ab * t - on_a, aa);
    return (stn_segment){stn_vector_plus(a->from, along_a, s),
                         stn_vector_plus(b->from, along_b, t)};
}

static stn_segment point_box_gap(stn_vector point, stn_vector centre, stn_vector half) {
    return (stn_segment){point,
                         {clamped_to(point.x, centre.x - half.x, centre.x + half.x),
                          clamped_to(point.y, centre.y - half.y, centre.y + half.y),
                          clamped_to(point.z, centre.z - half.z, centre.z + half.z)}};
}

/* The distance is convex along the segment, so its slope says which half holds the least. */
stn_segment stn_segment_box_gap(const stn_segment *segment, stn_vector centre, stn_vector half) {
    enum { HALVINGS = 40 };
    stn_vector along = stn_vector_minus(segment->to, segment->from);
    stn_segment gap = point_box_gap(segment->from, centre, half);
    double low = 0, high = 1;
    for (int i = 0; i < HALVINGS; i++) {
        double slope = stn_vector_dot(stn_vector_minus(gap.from, gap.to), along);
        if (slope == 0 || (i == 0 && slope > 0))
            break;
        if (i > 0)
            *(slope > 0 ? &high : &low) = (low + high) / 2;
        gap = point_box_gap(stn_vector_plus(segment->from, along, (low + high) / 2), centre, half);
    }
    return gap;
}

/* No point of one moves faster than this against any point of the other. */
static double closing_speed(const stn_mover *a, const stn_mover *b) {
    const stn_vector moves[] = {
        stn_vector_minus(a->last.from, a->first.from), stn_vector_minus(a->last.to, a->first.to),
        stn_vector_minus(b->last.from, b->first.from), stn_vector_minus(b->last.to, b->first.to)};
    double squares = 0;
    for (int pair = 0; pair < 4; pair++) {
        stn_vector relative = stn_vector_minus(moves[pair / 2], moves[2 + pair % 2]);
        double square = stn_vector_dot(relative, relative);
        squares = square > squares ? square : squares;
    }
    return sqrt(squares);
}

/* Conservative advancement: each step is as long as it can be without their meeting. */
double stn_movers_meet(const stn_mover *capsule, const stn_mover *other, stn_vector *point) {
    /* The least step lets a graze end. What it can miss is a thousandth of the radii deep. */
    enum { STEPS_A_RADIUS = 16, MOST_STEPS = 4096 };
    STN_ASSERT(!capsule->is_box);
    double radii = capsule->radius + other->radius, speed = closing_speed(capsule, other);
    for (double fraction = 0;;) {
        stn_segment a = stn_segment_between(&capsule->first, &capsule->last, fraction);
        stn_segment b = stn_segment_between(&other->first, &other->last, fraction);
        stn_segment gap =
            other->is_box ? stn_segment_box_gap(&a, b.from, other->half) : stn_segments_gap(&a, &b);
        double clear = stn_vector_length(stn_vector_minus(gap.to, gap.from)) - radii;
        if (clear <= 0) {
            *point = stn_vector_between(gap.from, gap.to, fraction_of(capsule->radius, radii));
            return fraction;
        }
        if (!(clear <= speed * (1 - fraction)))
            return -1;
        double least = stn_greater(radii / STEPS_A_RADIUS, speed / MOST_STEPS);
        fraction = clamped_to(fraction + stn_greater(clear, least) / speed, 0, 1);
    }
}
