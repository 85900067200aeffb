#include "anim/pose.h"

#include "anim/root_motion.h"

static void sample_mix_entry(const stn_recipe *recipe, int clip, double time, int part,
                             stn_part_pose *pose) {
    stn_clip_sample(recipe->kernel, recipe->rig, &recipe->rig->clips[clip], time, part, pose);
    int root = recipe->setup ? recipe->setup->root.joint : -1;
    if (root >= 0 && root / STN_PART_JOINTS == part && time > 0)
        stn_root_hold_still(recipe->setup, clip, time,
                            &pose->channels[STANCE_TRACK_TRANSLATION][root % STN_PART_JOINTS],
                            &pose->channels[STANCE_TRACK_ROTATION][root % STN_PART_JOINTS]);
}

/* `pose` stands for `so_far` of the weight, and its rotations are still to be scaled by `owed`. */
static STN_NOINLINE void mix_entry_into(const stn_recipe *recipe, int clip, double time, int part,
                                        stn_part_pose *pose, float owed, float so_far,
                                        float weight) {
    const stn_pose_kernel *kernel = recipe->kernel;
    int count = stn_rig_part_size(recipe->rig, part);
    stn_part_pose other;
    sample_mix_entry(recipe, clip, time, part, &other);
    if (pose->scaled != other.scaled)
        stn_part_pose_fill_scales(pose->scaled ? &other : pose, count);
    kernel->mix_rotations(pose->channels[STANCE_TRACK_ROTATION], owed,
                          other.channels[STANCE_TRACK_ROTATION], weight, count);
    float amount = weight / (so_far + weight);
    kernel->mix_vectors(pose->channels[STANCE_TRACK_TRANSLATION],
                        other.channels[STANCE_TRACK_TRANSLATION], amount, count);
    if (pose->scaled)
        kernel->mix_vectors(pose->channels[STANCE_TRACK_SCALE], other.channels[STANCE_TRACK_SCALE],
                            amount, count);
}

/* Mixes the entries that have weight, or with `references_of` their reference poses. */
static void mix_clips(const stn_recipe *recipe, const stn_mix *mix,
                      const stn_layer_setup *references_of, int part, stn_part_pose *pose) {
    float so_far = 0;
    float owed = 1;
    for (int i = 0; i < mix->count; i++) {
        const stn_mix_entry *entry = &mix->entries[i];
        if (entry->weight == 0)
            continue;
        int clip = references_of ? stn_layer_reference(references_of, entry->clip) : entry->clip;
        double time = references_of ? 0 : entry->time;
        if (so_far == 0)
            sample_mix_entry(recipe, clip, time, part, pose);
        else
            mix_entry_into(recipe, clip, time, part, pose, owed, so_far, entry->weight);
        owed = so_far == 0 ? entry->weight : 1;
        so_far += entry->weight;
    }
}

static void overlay_vectors(stn_quad *to, const stn_overlay *overlay, const stn_quad *over,
                            const stn_quad *reference, int count) {
    for (int i = 0; i < count; i++) {
        float amount = overlay->mask[i] * overlay->weight;
        if (amount == 0)
            continue;
        stn_quad from = reference ? reference[i] : to[i];
        to[i] = stn_quad_weigh(to[i], 1, stn_quad_weigh(over[i], 1, from, -1), amount);
    }
}

/* Scales add by their ratio to the reference. */
static void scale_by_ratios(stn_quad *to, const stn_overlay *overlay, const stn_quad *over,
                            const stn_quad *reference, int count) {
    for (int i = 0; i < count; i++) {
        float amount = overlay->mask[i] * overlay->weight;
        for (int axis = 0; amount != 0 && axis < 3; axis++)
            if (reference[i].v[axis] != 0)
                to[i].v[axis] *= 1 + (over[i].v[axis] / reference[i].v[axis] - 1) * amount;
    }
}

/* Leaves out what stands for the layers beneath, and returns the weight of the rest. */
static float keep_layer_clips(const stn_mix *mix, stn_mix *clips) {
    float covered = 0;
    *clips = *mix;
    for (int i = 0; i < mix->count; i++) {
        clips->entries[i].weight = mix->entries[i].clip ? mix->entries[i].weight : 0;
        covered += clips->entries[i].weight;
    }
    for (int i = 0; covered > 0 && i < mix->count; i++)
        clips->entries[i].weight /= covered;
    return covered < 1 ? covered : 1;
}

static STN_NOINLINE void lay_layer_over(const stn_recipe *recipe, int number, int part,
                                        stn_part_pose *pose) {
    const stn_layer_setup *layer = &recipe->setup->layers[number];
    stn_mix clips;
    float weight = keep_layer_clips(&recipe->layers[number], &clips) * clips.weight;
    if (weight == 0)
        return;
    int count = stn_rig_part_size(recipe->rig, part);
    stn_part_pose over, reference;
    over.scaled = reference.scaled = false;
    mix_clips(recipe, &clips, NULL, part, &over);
    bool adds = layer->additive;
    if (adds)
        mix_clips(recipe, &clips, layer, part, &reference);

    stn_overlay overlay = {over.channels[STANCE_TRACK_ROTATION],
                           adds ? reference.channels[STANCE_TRACK_ROTATION] : NULL,
                           layer->mask + (size_t)part * STN_PART_JOINTS, weight};
    recipe->kernel->overlay_rotations(pose->channels[STANCE_TRACK_ROTATION], &overlay, count);
    overlay_vectors(pose->channels[STANCE_TRACK_TRANSLATION], &overlay,
                    over.channels[STANCE_TRACK_TRANSLATION],
                    adds ? reference.channels[STANCE_TRACK_TRANSLATION] : NULL, count);
    if (!pose->scaled && !over.scaled && !reference.scaled)
        return;
    stn_part_pose_fill_scales(pose, count);
    stn_part_pose_fill_scales(&over, count);
    stn_part_pose_fill_scales(&reference, count);
    if (adds)
        scale_by_ratios(pose->channels[STANCE_TRACK_SCALE], &overlay,
                        over.channels[STANCE_TRACK_SCALE], reference.channels[STANCE_TRACK_SCALE],
                        count);
    else
        overlay_vectors(pose->channels[STANCE_TRACK_SCALE], &overlay,
                        over.channels[STANCE_TRACK_SCALE], NULL, count);
}

void stn_recipe_pose(const stn_recipe *recipe, int part, stn_part_pose *pose) {
    mix_clips(recipe, &recipe->layers[0], NULL, part, pose);
    for (int number = 1; number < recipe->layer_count; number++)
        lay_layer_over(recipe, number, part, pose);
}
