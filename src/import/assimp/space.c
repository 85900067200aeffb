#include "import/assimp/space.h"

#include <math.h>
#include <string.h>

static double scene_number(const assimp_file *file, const char *key, double otherwise) {
    const struct aiMetadata *data = file->scene->mMetaData;
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (strcmp(data->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return otherwise;
}

/* The longest way through the skeleton, from one tip to another; -1 when out of memory. */
static double skeleton_span(assimp_file *file) {
    double *reach = assimp_take(file, file->joint_count, sizeof *reach);
    double span = reach ? 0 : -1;
    for (uint32_t joint = file->joint_count - 1; reach && joint > 0; joint--) {
        const struct aiMatrix4x4 *m = &file->joints[joint].node->mTransformation;
        double down = reach[joint] +
                      sqrt((double)m->a4 * m->a4 + (double)m->b4 * m->b4 + (double)m->c4 * m->c4);
        double *other = &reach[file->joints[joint].parent];
        span = down + *other > span ? down + *other : span;
        *other = down > *other ? down : *other;
    }
    return span;
}

stance_result stn_assimp_find_unit(assimp_file *file) {
    /* Metres, feet, decimetres, the CMU library's unit, inches, centimetres and millimetres. */
    static const double units[] = {1, 0.3048, 0.1, 0.0254 / 0.45, 0.0254, 0.01, 0.001};
    const double toe_to_finger = 2.3; /* metres, through a person's joints */
    file->unit = file->desc.unit;
    if (file->unit > 0)
        return stn_ok();
    if (!file->is_bvh) {
        double centimetres = scene_number(file, "UnitScaleFactor", 1);
        file->unit = centimetres > 0 && isfinite(centimetres) ? centimetres / 100 : 0.01;
        return stn_ok();
    }
    double span = skeleton_span(file);
    if (span < 0)
        return stn_out_of_memory();
    file->unit = units[0];
    /* Each is nearer than the last if the person is past their geometric mean. */
    for (size_t i = 1; i < STN_COUNT(units); i++)
        if (span * sqrt(units[i - 1] * units[i]) > toe_to_finger)
            file->unit = units[i];
    return stn_ok();
}

struct aiMatrix4x4 stn_assimp_axes(const assimp_file *file) {
    static const char *const keys[3][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    const struct aiMatrix4x4 identity = {.a1 = 1, .b2 = 1, .c3 = 1, .d4 = 1};
    float rows[4][4] = {[3][3] = 1};
    unsigned seen = 0;
    for (int row = 0; row < 3; row++) {
        double axis = scene_number(file, keys[row][0], row);
        if (axis != 0 && axis != 1 && axis != 2)
            return identity;
        rows[row][(int)axis] = scene_number(file, keys[row][1], 1) < 0 ? -1.0F : 1.0F;
        seen |= 1U << (int)axis;
    }
    struct aiMatrix4x4 axes;
    memcpy(&axes, rows, sizeof axes);
    return seen == 7 ? axes : identity;
}
