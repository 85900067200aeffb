#include "stage/world/frames.h"

#include "base/maths.h"

static void turn_point_by_yaw(double point[3], double yaw) {
    double sine = stn_sin(yaw), cosine = stn_cos(yaw), x = point[0];
    point[0] = x * cosine + point[2] * sine;
    point[2] = point[2] * cosine - x * sine;
}

void stn_point_to_world(stn_target_ref ref, double point[3]) {
    turn_point_by_yaw(point, stn_target_axis(ref, STN_AXIS_YAW));
    for (uint32_t axis = 0; axis < 3; axis++)
        point[axis] += stn_target_axis(ref, axis);
}

void stn_point_from_world(stn_target_ref ref, double point[3]) {
    for (uint32_t axis = 0; axis < 3; axis++)
        point[axis] -= stn_target_axis(ref, axis);
    turn_point_by_yaw(point, -stn_target_axis(ref, STN_AXIS_YAW));
}
