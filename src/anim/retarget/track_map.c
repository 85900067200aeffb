#include "anim/retarget/track_map.h"

static stn_dvec reflect_in_plane(stn_dvec vector, stn_dvec plane) {
    return stn_dvec_minus(vector, stn_dvec_times(plane, 2 * stn_dvec_dot(vector, plane)));
}

stn_dvec stn_map_vector(const stn_track_map *map, stn_dvec vector) {
    return stn_dquat_turn(map->before, reflect_in_plane(vector, map->plane));
}

stn_dquat stn_map_rotation(const stn_track_map *map, stn_dquat rotation) {
    /* In a mirror, things turn the other way. */
    if (stn_dvec_dot(map->plane, map->plane) > 0)
        rotation.v = stn_dvec_times(reflect_in_plane(rotation.v, map->plane), -1);
    return stn_dquat_product(map->before, stn_dquat_product(rotation, map->after));
}

static double scale_along_axis(const stn_track_map *map, stn_dvec scale, stn_dvec axis) {
    stn_dvec turned = stn_dquat_turn(map->after, axis);
    return stn_dvec_dot(stn_dvec_scale(turned, turned), scale);
}

bool stn_map_track(const stn_track_map *map, stance_track_desc *track, stn_clip_scratch *scratch) {
    if (track->kind == STANCE_TRACK_MORPH)
        return true;
    size_t width = track->kind == STANCE_TRACK_ROTATION ? 4 : 3;
    size_t each = (size_t)stn_track_values_per_key(track);
    size_t count = (size_t)track->key_count * each;
    float *values = stn_clip_scratch_take(scratch, count, width * sizeof *values);
    for (size_t i = 0; values && i < count; i++) {
        const float *from = track->values + i * width;
        float *to = values + i * width;
        stn_dvec vector = stn_dvec_read(from);
        bool is_tangent = i % each != each / 2;
        if (track->kind == STANCE_TRACK_ROTATION)
            stn_dquat_write(stn_map_rotation(map, stn_dquat_read(from)), to);
        else if (track->kind == STANCE_TRACK_TRANSLATION)
            stn_dvec_write(
                stn_dvec_add(stn_map_vector(map, vector), is_tangent ? (stn_dvec){0} : map->offset),
                to);
        else
            stn_dvec_write((stn_dvec){scale_along_axis(map, vector, (stn_dvec){1, 0, 0}),
                                      scale_along_axis(map, vector, (stn_dvec){0, 1, 0}),
                                      scale_along_axis(map, vector, (stn_dvec){0, 0, 1})},
                           to);
    }
    track->values = values;
    return values != NULL;
}
