/* From model-space matrices, such as a ragdoll's bodies, back to local transforms. */
#include "anim/rig/rig.h"

#include <stance/pose.h>

/* From the largest of the four squares, which is the one that has no cancellation in it. */
static stance_quat rotation_of_axes(const stn_quad axes[3]) {
    const float *x = axes[0].v, *y = axes[1].v, *z = axes[2].v;
    const double products[4][4] = {
        {1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]},
        {x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]},
        {z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]},
        {y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]}};
    int largest = 3;
    for (int i = 0; i < 3; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    stn_quad q = stn_quat_from_doubles(products[largest]);
    return (stance_quat){q.v[0], q.v[1], q.v[2], q.v[3]};
}

static stance_transform transform_within(const stance_matrix *parent, const stance_matrix *model) {
    stn_quad axes[3];
    float scales[3];
    for (int axis = 0; axis < 3; axis++) {
        axes[axis] = stn_matrix_solve(
            parent, (stn_quad){{model->m[0][axis], model->m[1][axis], model->m[2][axis], 0}});
        scales[axis] = sqrtf(stn_quad_dot(axes[axis], axes[axis]));
    }
    if (stn_quad_dot(stn_quad_cross(axes[0], axes[1]), axes[2]) < 0)
        scales[0] = -scales[0];
    for (int axis = 0; axis < 3; axis++)
        axes[axis] = stn_quad_times(axes[axis], scales[axis] != 0 ? 1 / scales[axis] : 0);
    stn_quad at = stn_matrix_solve(
        parent, stn_quad_weigh(stn_matrix_position(model), 1, stn_matrix_position(parent), -1));
    return (stance_transform){
        {at.v[0], at.v[1], at.v[2]}, rotation_of_axes(axes), {scales[0], scales[1], scales[2]}};
}

stance_result stance_pose_to_local(const stance_rig *rig, const stance_matrix *model,
                                   stance_transform *local) {
    static const stance_matrix top = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    if (!rig || !model || !local)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_pose_to_local needs a rig, its model matrices and a buffer");
    for (int joint = 0; joint < rig->joint_count; joint++) {
        int parent = rig->joints[joint].parent;
        local[joint] = transform_within(parent < 0 ? &top : &model[parent], &model[joint]);
    }
    return stn_ok();
}
