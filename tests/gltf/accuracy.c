#include "gltf/accuracy.h"

#include <math.h>

double extent_of(const exact_matrix *matrices, int count) {
    double extent = 0;
    for (int row = 0; row < 3; row++) {
        double low = 0;
        double high = 0;
        for (int i = 0; i < count; i++) {
            low = fmin(low, matrices[i].m[row][3]);
            high = fmax(high, matrices[i].m[row][3]);
        }
        extent = fmax(extent, high - low);
    }
    return extent;
}

double pose_error(const stance_matrix *actual, const exact_matrix *expected, double extent) {
    const double(*m)[4] = expected->m;
    double scale = 0;
    for (int column = 0; column < 3; column++)
        scale = fmax(scale, hypot(hypot(m[0][column], m[1][column]), m[2][column]));
    double worst = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            /* The floor is for joints that are scaled to nothing, and rigs that have no size. */
            double error = fabs(actual->m[row][column] - m[row][column]) /
                           fmax(column < 3 ? scale : extent, 0.005);
            worst = isnan(error) ? INFINITY : fmax(worst, error);
        }
    }
    return worst;
}
