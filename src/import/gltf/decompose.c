#include "import/gltf/decompose.h"

#include <float.h>
#include <math.h>

/* The cosine between axes that still counts as square: exporters print as few as three digits. */
static const double shear_slack = 0.005;
/* Axes about 15 degrees off square. Past that, dropping the shear would change the model. */
static const double most_shear = 0.26;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double *a, const double *b, double *product) {
    for (int i = 0; i < 3; i++)
        product[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

static double normalise(double *axis) {
    double length = sqrt(dot(axis, axis));
    for (int i = 0; i < 3 && length > 0; i++)
        axis[i] /= length;
    return length;
}

/* An axis that is scaled to nothing has no direction, so it takes any that completes the frame. */
static void complete_frame(double axes[3][3], const double *scale) {
    int known = 0;
    while (known < 2 && scale[known] == 0)
        known++;
    if (scale[known] == 0)
        axes[known][known] = 1;
    double *first = axes[known];
    double *second = axes[(known + 1) % 3];
    double *third = axes[(known + 2) % 3];
    if (dot(second, second) == 0) {
        const double other[3] = {fabs(first[0]) < 0.5, fabs(first[0]) >= 0.5, 0};
        cross(dot(third, third) > 0 ? third : other, first, second);
        normalise(second);
    }
    if (dot(third, third) == 0)
        cross(first, second, third);
}

/* Divides by the largest of the four parts, which keeps the precision (Shepperd). */
static stance_quat rotation_of(double axes[3][3]) {
    double trace = axes[0][0] + axes[1][1] + axes[2][2];
    int i = axes[1][1] > axes[0][0] ? 1 : 0;
    if (axes[2][2] > axes[i][i])
        i = 2;
    int j = (i + 1) % 3;
    int k = (i + 2) % 3;
    double parts[4] = {axes[1][2] - axes[2][1], axes[2][0] - axes[0][2], axes[0][1] - axes[1][0],
                       1 + trace};
    if (axes[i][i] > trace) {
        parts[3] = parts[i];
        parts[i] = 1 + 2 * axes[i][i] - trace;
        parts[j] = axes[i][j] + axes[j][i];
        parts[k] = axes[i][k] + axes[k][i];
    }
    double length = sqrt(dot(parts, parts) + parts[3] * parts[3]);
    return (stance_quat){(float)(parts[0] / length), (float)(parts[1] / length),
                         (float)(parts[2] / length), (float)(parts[3] / length)};
}

gltf_matrix_fit stn_gltf_decompose(const float *columns, stance_transform *transform) {
    double axes[3][3];
    double scale[3];
    for (size_t i = 0; i < 3; i++) {
        for (size_t row = 0; row < 3; row++)
            axes[i][row] = columns[4 * i + row];
        scale[i] = normalise(axes[i]);
        if (scale[i] > FLT_MAX || fabsf(columns[4 * i + 3]) > shear_slack)
            return GLTF_MATRIX_UNUSABLE;
    }
    double shear = 0;
    for (int i = 0; i < 3; i++) {
        double cosine = fabs(dot(axes[i], axes[(i + 1) % 3]));
        shear = cosine > shear ? cosine : shear;
    }
    if (shear > most_shear || fabsf(columns[15] - 1) > shear_slack)
        return GLTF_MATRIX_UNUSABLE;
    complete_frame(axes, scale);
    double normal[3];
    cross(axes[0], axes[1], normal);
    if (dot(normal, axes[2]) < 0) {
        scale[0] = -scale[0];
        for (int row = 0; row < 3; row++)
            axes[0][row] = -axes[0][row];
    }
    *transform = (stance_transform){{columns[12], columns[13], columns[14]},
                                    rotation_of(axes),
                                    {(float)scale[0], (float)scale[1], (float)scale[2]}};
    return shear > shear_slack ? GLTF_MATRIX_SLIGHT_SHEAR : GLTF_MATRIX_EXACT;
}
