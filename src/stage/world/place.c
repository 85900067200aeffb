#include "stage/world/place.h"

#include "base/maths.h"

/* Adding zero turns -0 into 0, which is what a missing column reads as. */
static double tame_coordinate(double value) {
    return stn_clamp_to_float(value) + 0.0;
}

void stn_target_move(stn_target_ref ref, uint32_t axis, double value) {
    stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    uint64_t after = ref.group->stage->world.ticks + 1;
    if (placing->moved != after)
        for (size_t i = 0; i < STN_COUNT(placing->at); i++)
            placing->before[i] = (float)placing->at[i];
    placing->moved = after;
    placing->at[axis] = tame_coordinate(value);
}

void stn_target_jump(stn_target_ref ref, uint32_t axis, double value) {
    stn_transform *placing = stn_target_column(ref, STN_COLUMN_PLACE);
    placing->at[axis] = tame_coordinate(value);
    placing->before[axis] = (float)placing->at[axis];
}

double stn_wrap_heading(double radians) {
    if (fabs(radians) <= STN_PI)
        return radians;
    double turn = fmod(radians, 2 * STN_PI);
    return fabs(turn) <= STN_PI ? turn : turn - copysign(2 * STN_PI, turn);
}
