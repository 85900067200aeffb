#include "anim/pose/inertial.h"

#include "anim/playback/inertia.h"

/* The poses either side of the instant of the switch. */
enum { OLD_BEFORE, OLD_AT, NEW_AT, NEW_AFTER, INERTIA_POSES };

bool stn_inertia_at(const stn_recipe *recipe, const stn_inertia *inertia,
                    stn_inertia_weights *weights) {
    double age = inertia->age - recipe->back * recipe->state->step;
    if (age < 0 || age >= inertia->length)
        return false;
    double part = age / inertia->length;
    /* Kept in bounds for a fade that is absurdly long. */
    double change = stn_at_most(age * (1 - part) * (1 - part) / STN_INERTIA_SPAN, 1e3);
    *weights = (stn_inertia_weights){(float)(1 - stn_ease(part)), (float)change};
    return true;
}

static void mix_inertia_pose(const stn_mixer *mixer, const stn_inertia *inertia, int which,
                             stn_part_pose *pose) {
    static const double seconds[INERTIA_POSES] = {-STN_INERTIA_SPAN, 0, 0, STN_INERTIA_SPAN};
    const stance_rig *rig = mixer->sampler.rig;
    int first = which <= OLD_AT ? 0 : inertia->old_count;
    stn_mix mix;
    mix.count = (which <= OLD_AT ? inertia->old_count : inertia->count) - first;
    for (int i = 0; i < mix.count; i++) {
        const stn_fading_playback *playback = &inertia->playbacks[first + i];
        mix.entries[i] =
            (stn_mix_entry){.time = stn_playback_time_after(rig, playback, seconds[which]),
                            .weight = playback->share,
                            .clip = playback->clip};
    }
    stn_mix_find_keys(rig, &mix);
    stn_mix_clips(mixer, &mix, pose);
}

static stn_quad rotation_beside(stn_quad rotation, stn_quad other) {
    return stn_quad_times(rotation, copysignf(1, stn_quad_dot(rotation, other)));
}

/* The way round is chosen from the poses at the switch, which never change. So it never flips. */
static stn_quad add_rotation_gap(stn_quad rotation, const stn_part_pose *poses, int joint,
                                 stn_inertia_weights weights) {
    const stn_quad none = {{0, 0, 0, 1}};
    stn_quad at[INERTIA_POSES];
    for (int which = 0; which < INERTIA_POSES; which++)
        at[which] = stn_quat_normalise(poses[which].channels[STANCE_TRACK_ROTATION][joint]);
    stn_quad old_after = stn_quat_product(
        stn_quat_product(at[OLD_AT], stn_quat_inverse(at[OLD_BEFORE])), at[OLD_AT]);
    stn_quad gap =
        rotation_beside(stn_quat_product(at[OLD_AT], stn_quat_inverse(at[NEW_AT])), none);
    stn_quad next =
        rotation_beside(stn_quat_product(old_after, stn_quat_inverse(at[NEW_AFTER])), gap);
    stn_quad left = stn_quad_weigh(stn_quad_toward(none, gap, weights.gap), 1,
                                   stn_quad_weigh(next, 1, gap, -1), weights.change);
    return stn_quad_dot(left, left) > 1e-12F ? stn_quat_product(stn_quat_normalise(left), rotation)
                                             : rotation;
}

static void add_vector_gaps(stn_part_pose *pose, const stn_part_pose *poses, int kind,
                            stn_joint_range joints, stn_inertia_weights weights) {
    for (int i = joints.first; i < joints.first + joints.count; i++)
        for (int axis = 0; axis < 3; axis++) {
            float at[INERTIA_POSES];
            for (int which = 0; which < INERTIA_POSES; which++)
                at[which] = poses[which].channels[kind][i].v[axis];
            float change = (at[OLD_AT] - at[OLD_BEFORE]) - (at[NEW_AFTER] - at[NEW_AT]);
            float left = (at[OLD_AT] - at[NEW_AT]) * weights.gap + change * weights.change;
            if (left !=
                0) /* a joint that a batch skips has the same bits as one that it does not */
                pose->channels[kind][i].v[axis] += left;
        }
}

static STN_NOINLINE void add_one_inertia(const stn_mixer *mixer, const stn_inertia *inertia,
                                         stn_inertia_weights weights, stn_part_pose *pose) {
    int count = mixer->sampler.joint_count;
    stn_part_pose poses[INERTIA_POSES];
    bool scaled = false;
    for (int which = 0; which < INERTIA_POSES; which++) {
        mix_inertia_pose(mixer, inertia, which, &poses[which]);
        scaled |= poses[which].scaled;
    }
    stn_quad *rotations = pose->channels[STANCE_TRACK_ROTATION];
    for (int i = 0; i < count; i++)
        rotations[i] = add_rotation_gap(rotations[i], poses, i, weights);
    add_vector_gaps(pose, poses, STANCE_TRACK_TRANSLATION, mixer->sampler.translated, weights);
    if (!scaled)
        return;
    stn_part_pose_fill_scales(pose, count);
    for (int which = 0; which < INERTIA_POSES; which++)
        stn_part_pose_fill_scales(&poses[which], count);
    add_vector_gaps(pose, poses, STANCE_TRACK_SCALE, (stn_joint_range){0, count}, weights);
}

/* The newest goes first, since it gives the pose that the one before it was added to. */
void stn_add_inertia(const stn_mixer *mixer, const stn_recipe *recipe, int layer,
                     stn_part_pose *pose) {
    for (uint32_t i = recipe->extras->inertia_count; i-- > 0;) {
        const stn_inertia *inertia = &recipe->extras->inertias[i];
        stn_inertia_weights weights;
        if (inertia->layer == layer && stn_inertia_at(recipe, inertia, &weights))
            add_one_inertia(mixer, inertia, weights, pose);
    }
}
