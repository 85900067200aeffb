/* The usual easing curves. Each is given as it eases in, and mirrored for the other two ways. */
#include "base/compiler.h"
#include "base/maths.h"

#include <math.h>
#include <stance/cue.h>

/* A ball dropped from 0 onto 1, with three rebounds that each reach a quarter as high. */
static double bounce_out(double t) {
    static const struct {
        double until, middle, peak;
    } arcs[] = {{1, 0, 0}, {2, 1.5, 0.75}, {2.5, 2.25, 0.9375}, {2.75, 2.625, 0.984375}};
    double at = t * 2.75;
    size_t arc = 0;
    while (arc + 1 < STN_COUNT(arcs) && at >= arcs[arc].until)
        arc++;
    return (at - arcs[arc].middle) * (at - arcs[arc].middle) + arcs[arc].peak;
}

static double curve_in(stance_curve curve, double t) {
    const double overshoot = 1.70158; /* a tenth of the way */
    const double ten_octaves = 6.931471805599453;
    switch (curve) {
    case STANCE_CURVE_SINE:
        return 1 - stn_cos(t * STN_PI / 2);
    case STANCE_CURVE_QUAD:
        return t * t;
    case STANCE_CURVE_CUBIC:
        return t * t * t;
    case STANCE_CURVE_QUART:
        return t * t * t * t;
    case STANCE_CURVE_QUINT:
        return t * t * t * t * t;
    case STANCE_CURVE_EXPO:
        return stn_exp(ten_octaves * (t - 1));
    case STANCE_CURVE_CIRC:
        return 1 - sqrt(1 - t * t);
    case STANCE_CURVE_BACK:
        return t * t * ((overshoot + 1) * t - overshoot);
    case STANCE_CURVE_ELASTIC:
        return stn_exp(ten_octaves * (t - 1)) * stn_cos((1 - t) * 20 * STN_PI / 3);
    case STANCE_CURVE_BOUNCE:
        return 1 - bounce_out(1 - t);
    default:
        return t;
    }
}

double stance_curve_at(stance_curve curve, stance_ease ease, double fraction) {
    if (!(fraction > 0))
        return 0;
    if (fraction >= 1)
        return 1;
    if (curve == STANCE_CURVE_LINEAR || ease == STANCE_EASE_IN)
        return curve_in(curve, fraction);
    if (ease == STANCE_EASE_OUT)
        return 1 - curve_in(curve, 1 - fraction);
    return fraction < 0.5 ? curve_in(curve, 2 * fraction) / 2
                          : 1 - curve_in(curve, 2 - 2 * fraction) / 2;
}

const char *stance_curve_name(stance_curve curve) {
    static const char *const names[] = {"linear", "sine", "quad", "cubic",   "quart", "quint",
                                        "expo",   "circ", "back", "elastic", "bounce"};
    return (size_t)curve < STN_COUNT(names) ? names[curve] : NULL;
}
