/* Reading one joint of a pose, and changing a pose before it is drawn. Nothing here allocates or
 * changes an animator, so any number of threads may call at once. */
#ifndef STANCE_POSE_H
#define STANCE_POSE_H

#include <stance/animator.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the model-space matrix of each of `joints`, with the same bits as stance_animator_sample
 * gives. Only those joints and their ancestors are sampled. */
STANCE_API stance_result stance_animator_sample_joints(const stance_animator *animator,
                                                       double fraction, const int *joints,
                                                       size_t count, stance_matrix *model);

/* Reads the pose's `local`, which you may have edited, and fills its `model` and `skinning`. The
 * buffers hold `characters` poses one after another. A rotation may have any length but zero. */
STANCE_API stance_result stance_pose_from_local(const stance_rig *rig, const stance_pose *pose,
                                                size_t characters);

#ifdef __cplusplus
}
#endif

#endif
