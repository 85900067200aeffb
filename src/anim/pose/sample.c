/* The public calls that fill a pose's buffers. */
#include "anim/pose/pose.h"
#include "base/tasks.h"

enum {
    SAMPLE_TASK_SIZE = 64,      /* characters */
    SAMPLE_STACK_MATRICES = 512 /* for skinning when the caller has no use for the model pose */
};

/* How many items one character takes in each buffer. */
static size_t skin_size(const stance_rig *rig, const stance_pose *pose) {
    return pose->skinning ? (size_t)rig->skins[pose->skin].joint_count : 0;
}

static stance_result check_pose_buffers(const stance_rig *rig, const stn_faults *faults,
                                        const stance_pose *pose, size_t characters) {
    if (!pose)
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "sampling needs a pose to fill");
    if (pose->skinning && (pose->skin < 0 || pose->skin >= rig->skin_count))
        return stn_fault(faults, STANCE_BAD_ARGUMENT, "there is no skin %d; the rig has %d",
                         pose->skin, rig->skin_count);
    if (pose->skinning && !pose->model && rig->joint_count > SAMPLE_STACK_MATRICES)
        return stn_refuse(STANCE_TOO_LARGE,
                          "skinning a rig of more than %d joints needs the pose's model buffer too",
                          SAMPLE_STACK_MATRICES);
    if (pose->capacity == 0)
        return stn_ok();
    size_t most = skin_size(rig, pose);
    if ((pose->local || pose->model) && (size_t)rig->joint_count > most)
        most = (size_t)rig->joint_count;
    if (pose->morph_weights && (size_t)rig->morph_count > most)
        most = (size_t)rig->morph_count;
    if (most > pose->capacity / characters)
        return stn_refuse(STANCE_TOO_LARGE, "the pose needs room for %zu items, and has %zu",
                          most * characters, pose->capacity);
    return stn_ok();
}

static stance_pose pose_of_character(const stance_rig *rig, const stance_pose *all, size_t index) {
    stance_pose one = *all;
    size_t joints = index * (size_t)rig->joint_count;
    one.local = all->local ? all->local + joints : NULL;
    one.model = all->model ? all->model + joints : NULL;
    one.skinning = all->skinning ? all->skinning + index * skin_size(rig, all) : NULL;
    if (all->morph_weights)
        one.morph_weights += index * (size_t)rig->morph_count;
    return one;
}

static void write_local_transforms(const stn_part_pose *pose, int count, stance_transform *out) {
    static const float one[] = {1, 1, 1};
    for (int i = 0; i < count; i++) {
        const float *t = pose->channels[STANCE_TRACK_TRANSLATION][i].v;
        const float *s = pose->scaled ? pose->channels[STANCE_TRACK_SCALE][i].v : one;
        stn_quad q = stn_quat_normalise(pose->channels[STANCE_TRACK_ROTATION][i]);
        out[i] = (stance_transform){
            {t[0], t[1], t[2]}, {q.v[0], q.v[1], q.v[2], q.v[3]}, {s[0], s[1], s[2]}};
    }
}

static void fill_joint_buffers(const stn_recipe *recipe, const stance_pose *out) {
    const stance_rig *rig = recipe->rig;
    for (int part = 0; part < stn_rig_part_count(rig); part++) {
        stn_part_pose pose;
        stn_recipe_pose(recipe, part, false, &pose);
        size_t first = (size_t)part * STN_PART_JOINTS;
        if (out->local)
            write_local_transforms(&pose, stn_rig_part_size(rig, part), out->local + first);
        if (out->model)
            recipe->kernel->local_matrices(&pose, stn_rig_part_size(rig, part), out->model + first);
    }
    if (out->model)
        recipe->kernel->descend(rig, out->model);
    if (out->skinning)
        recipe->kernel->skin(&rig->skins[out->skin], out->model, out->skinning);
}

static STN_NOINLINE void fill_skinning_alone(const stn_recipe *recipe, const stance_pose *out) {
    stance_matrix model[SAMPLE_STACK_MATRICES];
    stance_pose with_model = *out;
    with_model.model = model;
    fill_joint_buffers(recipe, &with_model);
}

static void fill_pose_buffers(const stn_recipe *recipe, const stance_pose *out) {
    if (out->skinning && !out->model)
        fill_skinning_alone(recipe, out);
    else if (out->local || out->model)
        fill_joint_buffers(recipe, out);
    if (out->morph_weights)
        stn_recipe_morphs(recipe, out->morph_weights);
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
        mix->entries[i] = (stn_mix_entry){length < whole ? seconds * (length / whole) : seconds,
                                          (float)blend.weights[i],
                                          blend.clips[i],
                                          {0}};
    }
    stn_mix_find_keys(rig, mix);
    fill_pose_buffers(&recipe, pose);
    return result;
}

typedef struct {
    const stance_animator *const *animators;
    size_t count;
    double fraction;
    const stance_pose *pose;
    const stn_pose_kernel *kernel;
} sample_batch;

static void read_animator_recipe(const sample_batch *batch, size_t index, stn_recipe *recipe) {
    const stn_anim_setup *setup = batch->animators[index]->setup;
    const stn_anim_state *state = batch->animators[index]->state;
    recipe->kernel = batch->kernel;
    recipe->rig = setup->rig;
    recipe->setup = setup;
    recipe->state = state;
    recipe->back = 1 - batch->fraction;
    recipe->layer_count = setup->layer_count;
    stn_recipe_layer(recipe, 0, &recipe->base);
    stn_mix_find_keys(setup->rig, &recipe->base);
}

static void sample_one_character(const sample_batch *batch, size_t index) {
    stn_recipe recipe;
    read_animator_recipe(batch, index, &recipe);
    stance_pose out = pose_of_character(recipe.rig, batch->pose, index);
    fill_pose_buffers(&recipe, &out);
}

/* As many characters as the kernel has lanes, which go down the tree together. */
static STN_NOINLINE void sample_characters_abreast(const sample_batch *batch, size_t first) {
    const stn_pose_kernel *kernel = batch->kernel;
    const stance_rig *rig = batch->animators[first]->setup->rig;
    /* All the lookups come first, so that their waits for memory overlap. */
    stn_recipe recipes[STN_WIDEST_VECTOR];
    bool only_shifts = !batch->pose->local;
    for (int lane = 0; lane < kernel->width; lane++) {
        read_animator_recipe(batch, first + (size_t)lane, &recipes[lane]);
        int root = recipes[lane].setup->root.joint;
        only_shifts &= root < 0 || rig->shifts[root];
    }
    stn_part_pose poses[STN_WIDEST_VECTOR];
    bool scaled = false;
    for (int lane = 0; lane < kernel->width; lane++) {
        stn_recipe_pose(&recipes[lane], 0, only_shifts, &poses[lane]);
        scaled |= poses[lane].scaled;
    }
    for (int lane = 0; scaled && lane < kernel->width; lane++)
        stn_part_pose_fill_scales(&poses[lane], rig->joint_count);
    kernel->descend_abreast(rig, poses, only_shifts ? rig->shifts : NULL,
                            pose_of_character(rig, batch->pose, first).model);
    const stance_pose *all = batch->pose;
    bool wants_more = all->local || all->skinning || all->morph_weights;
    for (int lane = 0; wants_more && lane < kernel->width; lane++) {
        stance_pose out = pose_of_character(rig, all, first + (size_t)lane);
        if (out.local)
            write_local_transforms(&poses[lane], rig->joint_count, out.local);
        if (out.skinning)
            kernel->skin(&rig->skins[out.skin], out.model, out.skinning);
        if (out.morph_weights)
            stn_recipe_morphs(&recipes[lane], out.morph_weights);
    }
}

static void sample_batch_range(const sample_batch *batch, size_t at, size_t end) {
    const stance_rig *rig = batch->animators[at]->setup->rig;
    size_t width = (size_t)batch->kernel->width;
    if (width > 0 && stn_rig_part_count(rig) == 1 && batch->pose->model)
        for (; end - at >= width; at += width)
            sample_characters_abreast(batch, at);
    for (; at < end; at++)
        sample_one_character(batch, at);
}

static void sample_batch_task(size_t index, void *context) {
    const sample_batch *batch = context;
    size_t first = index * SAMPLE_TASK_SIZE;
    size_t left = batch->count - first;
    sample_batch_range(batch, first, first + (left < SAMPLE_TASK_SIZE ? left : SAMPLE_TASK_SIZE));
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
        return stn_fault(&setup->faults, STANCE_BAD_ARGUMENT,
                         "the fraction of a step to sample at must be from 0 to 1");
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
