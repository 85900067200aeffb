#include "anim/pose/pipeline.h"

#include "anim/pose/blend.h"
#include "anim/pose/modify.h"
#include "anim/pose/morphs.h"
#include "base/assert.h"

static stance_pose pose_of_character(const stance_rig *rig, const stance_pose *all, size_t index) {
    stance_pose one = *all;
    size_t joints = index * (size_t)rig->joint_count;
    one.local = all->local ? all->local + joints : NULL;
    one.model = all->model ? all->model + joints : NULL;
    one.skinning = all->skinning ? all->skinning + index * stn_pose_skin_size(rig, all) : NULL;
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

/* The joints that goals change, for a rig that is not all in one part. */
typedef struct {
    stn_branch branch;
    stn_part_pose pose;
} modified_branch;

static void put_branch_in_part(const modified_branch *modified, int part, stn_part_pose *pose) {
    for (int i = 0; i < modified->branch.count; i++) {
        int joint = modified->branch.joints[i];
        for (int kind = 0; joint / STN_PART_JOINTS == part && kind < STANCE_TRACK_SCALE; kind++)
            pose->channels[kind][joint % STN_PART_JOINTS] = modified->pose.channels[kind][i];
    }
}

static void fill_parts(const stn_recipe *recipe, const stance_pose *out, size_t index,
                       const modified_branch *modified) {
    const stance_rig *rig = recipe->rig;
    for (int part = 0; part < stn_rig_part_count(rig); part++) {
        stn_part_pose pose;
        stn_blend_part(recipe, part, false, &pose);
        if (modified)
            put_branch_in_part(modified, part, &pose);
        else if (stn_rig_part_count(rig) == 1 && stn_recipe_has_goals(recipe))
            stn_modify(&(stn_modified){recipe, &pose, 1, NULL, NULL, out->ground, index});
        if (out->outside)
            stn_blend_outside(recipe, out->outside, index, part, &pose);
        size_t first = (size_t)part * STN_PART_JOINTS;
        if (out->local)
            write_local_transforms(&pose, stn_rig_part_size(rig, part), out->local + first);
        if (out->model)
            recipe->kernel->local_matrices(&pose, stn_rig_part_size(rig, part), out->model + first);
    }
}

static STN_NOINLINE void fill_modified_parts(const stn_recipe *recipe, const stance_pose *out,
                                             size_t index) {
    modified_branch modified;
    stn_branch_of_goals(recipe, true, &modified.branch);
    stn_blend_joints(recipe, modified.branch.joints, modified.branch.count, &modified.pose);
    stn_modify(
        &(stn_modified){recipe, &modified.pose, 1, &modified.branch, NULL, out->ground, index});
    fill_parts(recipe, out, index, &modified);
}

static void fill_joint_buffers(const stn_recipe *recipe, const stance_pose *out, size_t index) {
    const stance_rig *rig = recipe->rig;
    if (stn_recipe_has_goals(recipe) && stn_rig_part_count(rig) > 1)
        fill_modified_parts(recipe, out, index);
    else
        fill_parts(recipe, out, index, NULL);
    if (out->model)
        recipe->kernel->descend(rig, out->model);
    if (out->skinning)
        recipe->kernel->skin(&rig->skins[out->skin], out->model, out->skinning);
}

static STN_NOINLINE void fill_skinning_alone(const stn_recipe *recipe, const stance_pose *out,
                                             size_t index) {
    stance_matrix model[STN_STACK_MATRICES];
    stance_pose with_model = *out;
    with_model.model = model;
    fill_joint_buffers(recipe, &with_model, index);
}

void stn_pipeline_run(const stn_recipe *recipe, const stance_pose *all, size_t index) {
    const stance_pose one = pose_of_character(recipe->rig, all, index);
    const stance_pose *out = &one;
    if (out->skinning && !out->model)
        fill_skinning_alone(recipe, out, index);
    else if (out->local || out->model)
        fill_joint_buffers(recipe, out, index);
    if (out->morph_weights)
        stn_blend_morphs(recipe, out->morph_weights);
}

void stn_pipeline_run_from_local(const stn_pose_kernel *kernel, const stance_rig *rig,
                                 const stance_pose *all, size_t index) {
    stance_matrix room[STN_STACK_MATRICES];
    stance_pose out = pose_of_character(rig, all, index);
    if (!out.model && !out.skinning)
        return;
    stance_matrix *model = out.model ? out.model : room;
    for (int part = 0; part < stn_rig_part_count(rig); part++) {
        stn_part_pose pose;
        size_t first = (size_t)part * STN_PART_JOINTS;
        stn_part_pose_read(&pose, out.local + first, stn_rig_part_size(rig, part));
        kernel->local_matrices(&pose, stn_rig_part_size(rig, part), model + first);
    }
    kernel->descend(rig, model);
    if (out.skinning)
        kernel->skin(&rig->skins[out.skin], model, out.skinning);
}

void stn_pipeline_run_abreast(const stn_recipe *recipes, const stance_pose *all, size_t first) {
    const stn_pose_kernel *kernel = recipes->kernel;
    const stance_rig *rig = recipes->rig;
    STN_ASSERT(stn_pipeline_width(kernel, rig, all) > 1);
    bool only_shifts = !all->local && !all->outside;
    bool has_goals = false;
    for (int lane = 0; lane < kernel->width; lane++) {
        int root = recipes[lane].setup->root.joint;
        only_shifts &= root < 0 || rig->shifts[root];
        if (!stn_recipe_has_goals(&recipes[lane]))
            continue;
        has_goals = true;
        const stn_anim_extras *extras = recipes[lane].extras;
        only_shifts &= extras->goals->kind != STN_GOAL_FOOT || rig->shifts[extras->pelvis];
    }
    const bool *shifts = only_shifts ? rig->shifts : NULL;
    stn_part_pose poses[STN_WIDEST_VECTOR];
    bool scaled = all->outside != NULL;
    for (int lane = 0; lane < kernel->width; lane++) {
        stn_blend_part(&recipes[lane], 0, only_shifts, &poses[lane]);
        scaled |= poses[lane].scaled;
    }
    for (int lane = 0; scaled && lane < kernel->width; lane++)
        stn_part_pose_fill_scales(&poses[lane], rig->joint_count);
    if (has_goals)
        stn_modify(
            &(stn_modified){recipes, poses, kernel->width, NULL, shifts, all->ground, first});
    for (int lane = 0; all->outside && lane < kernel->width; lane++)
        stn_blend_outside(&recipes[lane], all->outside, first + (size_t)lane, 0, &poses[lane]);
    kernel->descend_abreast(rig, poses, shifts, pose_of_character(rig, all, first).model);
    bool wants_more = all->local || all->skinning || all->morph_weights;
    for (int lane = 0; wants_more && lane < kernel->width; lane++) {
        stance_pose out = pose_of_character(rig, all, first + (size_t)lane);
        if (out.local)
            write_local_transforms(&poses[lane], rig->joint_count, out.local);
        if (out.skinning)
            kernel->skin(&rig->skins[out.skin], out.model, out.skinning);
        if (out.morph_weights)
            stn_blend_morphs(&recipes[lane], out.morph_weights);
    }
}
