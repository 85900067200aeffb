#include "stage/tick/queries.h"

#include "stage/world/input.h"
#include "stage/world/place.h"

/* A target that has gone is as far away as a float can say. */
static double distance_from_target(stn_target_ref ref, const double *operands, size_t count) {
    stn_target_ref other = ref;
    if (count == 1)
        other = stn_stage_lookup(ref.group->stage, stn_target_from_number(operands[0]));
    if (!other.group)
        return FLT_MAX;
    double squares = 0;
    for (uint32_t axis = STN_AXIS_X; axis <= STN_AXIS_Z; axis++) {
        double gap = (count == 1 ? stn_target_axis(other, axis) : operands[axis]) -
                     stn_target_axis(ref, axis);
        squares += gap * gap;
    }
    return sqrt(squares);
}

double stn_stage_query(void *data, stance_machine *machine, const stn_node *node,
                       const double *operands, size_t count) {
    stn_target_ref ref = {data, stn_machine_row(machine)};
    if (node->op == STN_OP_HELD) {
        ref.group->asks_held = true;
        return stn_target_holds(ref, node->text);
    }
    if (node->op == STN_OP_DISTANCE)
        return distance_from_target(ref, operands, count);
    return stn_target_axis(ref, (uint32_t)(node->op - STN_OP_X));
}
