/* How a target moved in one tick. A jump, such as a PLACE, is no part of that. */
#ifndef STN_STAGE_WORLD_STRIDE_H
#define STN_STAGE_WORLD_STRIDE_H

#include "base/maths.h"
#include "stage/space/capsule.h"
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
static inline stn_stride stn_target_stride(stn_target_ref ref, uint64_t ticks) {
    const stn_transform *place = stn_target_column(ref, STN_COLUMN_PLACE);
    if (!place)
        return (stn_stride){0};
    const double *at = place->at;
    stn_stride stride = {.end = {at[0], at[1], at[2]}, .yaw = at[STN_AXIS_YAW]};
    if (place->moved != ticks || ticks == 0)
        return stride;
    const float *before = place->before;
    stride.step = stn_vector_minus(stride.end, (stn_vector){before[0], before[1], before[2]});
    stride.turn = stn_wrap_heading(stride.yaw - before[STN_AXIS_YAW]);
    return stride;
}

static inline stn_footing stn_stride_at(const stn_stride *stride, double fraction) {
    double yaw = stride->yaw + stride->turn * (fraction - 1);
    return (stn_footing){stn_vector_plus(stride->end, stride->step, fraction - 1), stn_sin(yaw),
                         stn_cos(yaw)};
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
