#include "anim/rig/track.h"

#include "anim/rig/rig.h"
#include "base/assert.h"
#include "base/maths.h"

stn_key_span stn_find_keys(const float *times, int count, double time) {
    STN_ASSERT(count > 0);
    /* Keys are floats, so 0.1 has to count as having reached a key at 0.1f. */
    int last = count - 1;
    float rounded = time < times[last] ? (float)time : times[last];
    if (rounded >= times[last])
        return (stn_key_span){last, last, 0};
    if (rounded < times[0])
        return (stn_key_span){0, 0, 0};

    /* Most keys are evenly spaced, and then the first guess is right. */
    int key = (int)((rounded - times[0]) / (times[last] - times[0]) * (float)last);
    if (key >= last || rounded < times[key] || rounded >= times[key + 1]) {
        key = 0;
        for (int above = last; above - key > 1;) {
            int middle = key + (above - key) / 2;
            if (times[middle] <= rounded)
                key = middle;
            else
                above = middle;
        }
    }
    double fraction = (time - times[key]) / ((double)times[key + 1] - times[key]);
    return (stn_key_span){key, key + 1, fraction > 0 ? fraction : 0};
}

int stn_track_width(const stance_rig *rig, const stance_track_desc *track) {
    if (track->kind == STANCE_TRACK_MORPH)
        return rig->joints[track->joint].morph_count;
    return track->kind == STANCE_TRACK_ROTATION ? 4 : 3;
}

double stn_track_number(const stance_track_desc *track, int width, stn_key_span span, int index) {
    size_t stride = (size_t)width * (size_t)stn_track_values_per_key(track);
    const float *from = track->values + (size_t)span.key * stride + index;
    const float *to = track->values + (size_t)span.next * stride + index;
    double t = span.fraction;
    if (track->interpolation == STANCE_INTERPOLATE_STEP)
        return *from;
    if (track->interpolation == STANCE_INTERPOLATE_LINEAR)
        return *from * (1 - t) + *to * t;

    double duration = (double)track->times[span.next] - track->times[span.key];
    double arrived = t * t * (3 - 2 * t);
    double out_tangent = from[2 * (size_t)width];
    double in_tangent = to[0];
    return from[width] * (1 - arrived) + to[width] * arrived +
           duration * t * (1 - t) * (out_tangent * (1 - t) - in_tangent * t);
}

stn_quad stn_track_key(const stance_track_desc *track, int key) {
    STN_ASSERT(key >= 0 && key < track->key_count && track->kind != STANCE_TRACK_MORPH);
    size_t value =
        track->interpolation == STANCE_INTERPOLATE_CUBIC ? 3 * (size_t)key + 1 : (size_t)key;
    if (track->kind == STANCE_TRACK_ROTATION)
        return stn_quat_from_floats(track->values + 4 * value);
    const float *vector = track->values + 3 * value;
    return (stn_quad){{vector[0], vector[1], vector[2], 0}};
}

static stn_quad exact_slerp(stn_quad from, stn_quad to, double t) {
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += (double)from.v[i] * to.v[i];
    double from_weight = 1 - t;
    double to_weight = t;
    if (fabs(cosine) < 1 - 1e-6) {
        double angle = stn_acos(fabs(cosine));
        from_weight = stn_sin(from_weight * angle);
        to_weight = stn_sin(to_weight * angle);
    }
    double sum[4];
    for (int i = 0; i < 4; i++)
        sum[i] = from.v[i] * from_weight + to.v[i] * (cosine < 0 ? -to_weight : to_weight);
    return stn_quat_from_doubles(sum);
}

stn_quad stn_track_sample(const stance_track_desc *track, double time) {
    stn_key_span span = stn_find_keys(track->times, track->key_count, time);
    if (span.fraction == 0 || track->interpolation == STANCE_INTERPOLATE_STEP)
        return stn_track_key(track, span.key);
    bool rotates = track->kind == STANCE_TRACK_ROTATION;
    if (rotates && track->interpolation == STANCE_INTERPOLATE_LINEAR)
        return exact_slerp(stn_track_key(track, span.key), stn_track_key(track, span.next),
                           span.fraction);

    int width = rotates ? 4 : 3;
    double value[4] = {0};
    for (int i = 0; i < width; i++)
        value[i] = stn_track_number(track, width, span, i);
    if (rotates)
        return stn_quat_from_doubles(value);
    return (stn_quad){{(float)value[0], (float)value[1], (float)value[2], 0}};
}
