/* The public calls that steer a target's clips and change its pose. */
#include "anim/rig/quad.h"
#include "base/maths.h"
#include "stage/api/cues.h"
#include "stage/tick/command.h"
#include "stage/tick/steering.h"

#include <stance/posing.h>

stance_result stance_target_ik(stance_stage *stage, stance_target target, const stance_ik *ik) {
    return stn_submit_cue(stage, target, ik, (stance_cue_desc){.ik = ik});
}

stance_result stance_target_cancel_ik(stance_stage *stage, stance_target target, const char *kind) {
    return stn_submit_cancel(stage, target, STN_CUE_IK, kind);
}

stance_result stance_target_set_rate(stance_stage *stage, stance_target target, const char *layer,
                                     double rate) {
    return stage ? stn_submit_steering(stage, target, STN_STEER_RATE, layer, rate)
                 : stn_stage_missing(stage, "");
}

stance_result stance_target_seek(stance_stage *stage, stance_target target, const char *layer,
                                 double seconds) {
    return stage ? stn_submit_steering(stage, target, STN_STEER_SEEK, layer, seconds)
                 : stn_stage_missing(stage, "");
}

stance_result stance_target_set_fade(stance_stage *stage, stance_target target, double seconds,
                                     bool inertial) {
    stn_steering what = inertial ? STN_STEER_INERTIAL_FADE : STN_STEER_FADE;
    return stage ? stn_submit_steering(stage, target, what, NULL, seconds)
                 : stn_stage_missing(stage, "");
}

stance_result stance_target_joint(const stance_stage *stage, stance_target target,
                                  const char *joint, double fraction, stance_matrix *world) {
    if (!stage || !world || !(fraction >= 0 && fraction <= 1))
        return stn_fault(stage ? &stage->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_target_joint needs a stage, a fraction from 0 to 1 and a matrix");
    if (!stn_stage_lookup(stage, target).group)
        return stn_stage_stale(target);
    const stance_animator *animator = stance_target_animator(stage, target);
    if (!animator)
        return stn_refuse(STANCE_MISMATCH, "target %ld has no rig to pose", (long)target);
    int number = stance_rig_find_joint(stance_animator_rig(animator), joint);
    if (number < 0)
        return stn_failure(STANCE_UNKNOWN_NAME);
    stance_matrix model;
    STN_TRY(stance_animator_sample_joints(animator, fraction, &number, 1, &model));
    stance_placement at = stance_target_placement(stage, target, fraction);
    float sine = (float)stn_sin(at.yaw), cosine = (float)stn_cos(at.yaw);
    stance_matrix frame = {{{cosine, 0, sine, at.position.x},
                            {0, 1, 0, at.position.y},
                            {-sine, 0, cosine, at.position.z}}};
    *world = stn_matrix_product(&frame, &model);
    return stn_ok();
}
