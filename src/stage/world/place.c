#include "stage/world/place.h"

#include "base/maths.h"

void stn_target_move(stn_target_ref ref, uint32_t axis, double value) {
    stn_target_start_moving(ref)->at[axis] = stn_tame_coordinate(value);
}

void stn_target_jump(stn_target_ref ref, uint32_t axis, double value) {
    stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    placing->at[axis] = stn_tame_coordinate(value);
    placing->before[axis] = (float)placing->at[axis];
}

double stn_wrap_heading(double radians) {
    if (fabs(radians) <= STN_PI)
        return radians;
    double turn = fmod(radians, 2 * STN_PI);
    return fabs(turn) <= STN_PI ? turn : turn - copysign(2 * STN_PI, turn);
}

double stn_turn_toward(double yaw, double heading, double most) {
    double turn = stn_wrap_heading(heading - yaw);
    return fabs(turn) <= most ? heading : stn_wrap_heading(yaw + copysign(most, turn));
}

double stn_normalise_or_back_off(double way[3], double yaw) {
    double length = sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    if (length > 1e-6) { /* any less is rounding, and points nowhere */
        for (int axis = 0; axis < 3; axis++)
            way[axis] /= length;
        return length;
    }
    way[0] = -stn_sin(yaw);
    way[1] = 0;
    way[2] = -stn_cos(yaw);
    return 0;
}
