/* How a target moved in one tick. A jump, such as a PLACE, is no part of that. */
#ifndef STN_STAGE_WORLD_STRIDE_H
#define STN_STAGE_WORLD_STRIDE_H

#include "base/maths.h"
#include "stage/space/vector.h"
#include "stage/world/place.h"

typedef struct {
    stn_vector end, step;
    double yaw, turn; /* at the end, and by how much it came there the short way */
} stn_stride;

/* A position and a heading. */
typedef struct {
    stn_vector at;
    double sine, cosine;
} stn_footing;

/* The count of ticks by which this one's moves are known. */
static inline uint64_t stn_running_tick(const stance_stage *stage) {
    return stage->world.ticks + 1;
}

/* `ticks` is the stage's count once the tick in question has ended. */
static inline stn_segment stn_target_way(stn_target_ref ref, uint64_t ticks) {
    const stn_transform *place = stn_target_column(ref, STN_COLUMN_PLACE);
    if (!place)
        return (stn_segment){0};
    stn_vector end = {place->at[0], place->at[1], place->at[2]};
    if (place->moved != ticks || ticks == 0)
        return (stn_segment){end, end};
    return (stn_segment){{place->before[0], place->before[1], place->before[2]}, end};
}

/* The sine and the cosine to seven places, which is far quicker than to the last bit. They are
 * those of a quarter of the angle by Taylor's series, doubled twice. */
static inline stn_footing stn_footing_at(stn_vector at, double yaw) {
    double angle = (fabs(yaw) <= STN_PI ? yaw : stn_wrap_heading(yaw)) / 4, square = angle * angle;
    double sine =
        angle *
        (1 + square * (-1.0 / 6 +
                       square * (1.0 / 120 + square * (-1.0 / 5040 + square * (1.0 / 362880)))));
    double cosine = sqrt(1 - sine * sine), half_sine = 2 * sine * cosine,
           half_cosine = 1 - 2 * sine * sine;
    return (stn_footing){at, 2 * half_sine * half_cosine, 1 - 2 * half_sine * half_sine};
}

static inline stn_stride stn_target_stride(stn_target_ref ref, uint64_t ticks) {
    const stn_transform *place = stn_target_column(ref, STN_COLUMN_PLACE);
    stn_segment way = stn_target_way(ref, ticks);
    stn_stride stride = {way.to, stn_vector_minus(way.to, way.from),
                         stn_target_axis(ref, STN_AXIS_YAW), 0};
    if (place && place->moved == ticks && ticks > 0)
        stride.turn = stn_wrap_heading(stride.yaw - place->before[STN_AXIS_YAW]);
    return stride;
}

static inline stn_footing stn_stride_at(const stn_stride *stride, double fraction) {
    return stn_footing_at(stn_vector_plus(stride->end, stride->step, fraction - 1),
                          stride->yaw + stride->turn * (fraction - 1));
}

/* The same, given its footing at some other fraction, whose heading serves if it did not turn. */
static inline stn_footing stn_stride_on_from(const stn_stride *stride, stn_footing other,
                                             double fraction) {
    if (stride->turn != 0)
        return stn_stride_at(stride, fraction);
    other.at = stn_vector_plus(stride->end, stride->step, fraction - 1);
    return other;
}

static inline stance_vec3 stn_vector_to_floats(stn_vector vector) {
    return (stance_vec3){(float)stn_clamp_to_float(vector.x), (float)stn_clamp_to_float(vector.y),
                         (float)stn_clamp_to_float(vector.z)};
}

/* From the target's own space to the world's. */
static inline stn_vector stn_footing_place(const stn_footing *footing, stn_vector local) {
    return (stn_vector){footing->at.x + (local.x * footing->cosine + local.z * footing->sine),
                        footing->at.y + local.y,
                        footing->at.z + (local.z * footing->cosine - local.x * footing->sine)};
}

#endif
