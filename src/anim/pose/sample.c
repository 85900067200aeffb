/* The public calls that fill a pose's buffers. */
#include "anim/playback/fade.h"
#include "anim/pose/joints.h"
#include "anim/pose/pipeline.h"
#include "base/tasks.h"

enum { SAMPLE_TASK_SIZE = 64 }; /* characters */

static stance_result check_pose_buffers(const stance_rig *rig, const stn_faults *faults,
                                        const stance_pose *pose, size_t characters) {
    if (!pose)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "sampling needs a pose to fill");
    if ((pose->ground && !pose->ground->find) || (pose->outside && !pose->outside->local))
        return stn_fault(faults, STANCE_BAD_ARGUMENT,
                         "a pose's ground needs `find`, and its outside pose needs `local`");
    if (pose->skinning && (pose->skin < 0 || pose->skin >= rig->skin_count))
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "there is no skin %d; the rig has %d",
                         pose->skin, rig->skin_count);
    if (pose->skinning && !pose->model && rig->joint_count > STN_STACK_MATRICES)
        return stn_refuse(STANCE_TOO_LARGE,
                          "skinning a rig of more than %d joints needs the pose's model buffer too",
                          STN_STACK_MATRICES);
    if (pose->capacity == 0)
        return stn_ok();
    size_t most = stn_pose_skin_size(rig, pose);
    if ((pose->local || pose->model) && (size_t)rig->joint_count > most)
        most = (size_t)rig->joint_count;
    if (pose->morph_weights && (size_t)rig->morph_count > most)
        most = (size_t)rig->morph_count;
    if (most > pose->capacity / characters)
        return stn_refuse(STANCE_TOO_LARGE, "the pose needs room for %zu items, and has %zu",
                          most * characters, pose->capacity);
    return stn_ok();
}

stance_result stance_rig_sample(const stance_rig *rig, int clip, double seconds,
                                const stance_pose *pose) {
    if (!rig || !stn_is_amount(seconds))
        return stn_fault(
            rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
            "stance_rig_sample needs a rig and a time that is finite and not negative");
    if (clip < 0 || clip > rig->clip_count)
        return stn_refuse(STANCE_UNKNOWN_CLIP, "there is no clip %d; the rig has %d", clip,
                          rig->clip_count);
    stance_result result = check_pose_buffers(rig, &rig->faults, pose, 1);
    if (!result.ok)
        return result;

    stn_recipe recipe = {
        .kernel = stn_pose_kernel_choose(pose->simd), .rig = rig, .layer_count = 1};
    stn_mix *mix = &recipe.base;
    stn_blend blend = stn_blend_at(rig, clip, 0, 0);
    mix->count = blend.count;
    mix->weight = 1;
    for (int i = 0; i < blend.count; i++) {
        double length = rig->clips[blend.clips[i]].length;
        double whole = rig->clips[clip].length;
        double time = length < whole ? seconds * (length / whole) : seconds;
        if (blend.phases[i] != 0)
            time = stn_blend_clip_time(rig, &blend, i, whole > 0 ? seconds / whole : 0, seconds);
        mix->entries[i] = (stn_mix_entry){stn_clip_clamp_time(&rig->clips[blend.clips[i]], time),
                                          (float)blend.weights[i],
                                          blend.clips[i],
                                          {0}};
    }
    stn_mix_find_keys(rig, mix);
    stn_pipeline_run(&recipe, pose, 0);
    return result;
}

typedef struct {
    const stance_animator *const *animators;
    size_t count;
    double fraction;
    const stance_pose *pose;
    const stn_pose_kernel *kernel;
} sample_batch;

static void sample_batch_range(const sample_batch *batch, size_t at, size_t end) {
    const stn_pose_kernel *kernel = batch->kernel;
    size_t width = stn_pipeline_width(kernel, batch->animators[at]->setup->rig, batch->pose);
    stn_recipe recipes[STN_WIDEST_VECTOR];
    for (; width > 1 && end - at >= width; at += width) {
        /* All the lookups come first, so that their waits for memory overlap. */
        for (size_t lane = 0; lane < width; lane++)
            stn_recipe_of_animator(batch->animators[at + lane], kernel, batch->fraction,
                                   &recipes[lane]);
        stn_pipeline_run_abreast(recipes, batch->pose, at);
    }
    for (; at < end; at++) {
        stn_recipe_of_animator(batch->animators[at], kernel, batch->fraction, recipes);
        stn_pipeline_run(recipes, batch->pose, at);
    }
}

static void sample_batch_task(size_t index, void *context) {
    const sample_batch *batch = context;
    size_t first = index * SAMPLE_TASK_SIZE;
    size_t left = batch->count - first;
    sample_batch_range(batch, first, first + (left < SAMPLE_TASK_SIZE ? left : SAMPLE_TASK_SIZE));
}

static stance_result bad_sample_fraction(const stn_anim_setup *setup) {
    return stn_fault(&setup->faults, STANCE_BAD_ARGUMENT,
                     "the fraction of a step to sample at must be from 0 to 1");
}

stance_result stance_animator_sample_batch(const stance_animator *const *animators, size_t count,
                                           double fraction, const stance_pose *pose,
                                           const stance_task_hook *tasks) {
    if (count == 0)
        return stn_ok();
    if (!animators || !animators[0])
        return stn_animator_missing();
    const stn_anim_setup *setup = animators[0]->setup;
    if (!(fraction >= 0 && fraction <= 1))
        return bad_sample_fraction(setup);
    for (size_t i = 1; i < count; i++)
        if (!animators[i] || animators[i]->setup->rig != setup->rig)
            return stn_fault(&setup->faults, STANCE_BAD_ARGUMENT,
                             "animator %zu of the batch is NULL, or not of the first one's rig", i);
    stance_result result = check_pose_buffers(setup->rig, &setup->faults, pose, count);
    if (!result.ok)
        return result;
    sample_batch batch = {animators, count, fraction, pose, stn_pose_kernel_choose(pose->simd)};
    stn_run_tasks(tasks, sample_batch_task, (count + SAMPLE_TASK_SIZE - 1) / SAMPLE_TASK_SIZE,
                  &batch);
    return result;
}

stance_result stance_animator_sample(const stance_animator *animator, double fraction,
                                     const stance_pose *pose) {
    return stance_animator_sample_batch(&animator, 1, fraction, pose, NULL);
}

stance_result stance_animator_sample_joints(const stance_animator *animator, double fraction,
                                            const int *joints, size_t count, stance_matrix *model) {
    if (!animator)
        return stn_animator_missing();
    const stn_anim_setup *setup = animator->setup;
    if (!(fraction >= 0 && fraction <= 1))
        return bad_sample_fraction(setup);
    if (count > 0 && (!joints || !model))
        return stn_fault(&setup->faults, STANCE_BAD_ARGUMENT,
                         "sampling joints needs their list, and a matrix for each");
    for (size_t i = 0; i < count; i++)
        if (joints[i] < 0 || joints[i] >= setup->rig->joint_count)
            return stn_fault(&setup->faults, STANCE_BAD_ARGUMENT,
                             "there is no joint %d; the rig has %d", joints[i],
                             setup->rig->joint_count);
    stn_animator_joints(animator, fraction, joints, count, model);
    return stn_ok();
}

stance_result stance_pose_from_local(const stance_rig *rig, const stance_pose *pose,
                                     size_t characters) {
    if (!rig || !pose || !pose->local)
        return stn_fault(rig ? &rig->faults : NULL, STANCE_BAD_ARGUMENT,
                         "stance_pose_from_local needs a rig, and a pose with local transforms");
    if (characters == 0)
        return stn_ok();
    stance_result result = check_pose_buffers(rig, &rig->faults, pose, characters);
    for (size_t i = 0; result.ok && i < characters; i++)
        stn_pipeline_run_from_local(stn_pose_kernel_choose(pose->simd), rig, pose, i);
    return result;
}
