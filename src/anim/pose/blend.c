#include "anim/pose/blend.h"

#include "anim/playback/root_motion.h"
#include "base/assert.h"

typedef struct {
    stn_sampler sampler;
    const stn_anim_setup *setup;
    int root; /* the root motion joint, if it is in this part; otherwise -1 */
} pose_mixer;

STN_INLINE void sample_mix_entry(const pose_mixer *mixer, const stn_mix_entry *entry,
                                 stn_part_pose *pose) {
    stn_clip_sample(&mixer->sampler, &mixer->sampler.rig->clips[entry->clip], entry->time,
                    entry->keys, pose);
    if (mixer->root >= 0 && entry->time > 0)
        stn_root_hold_still(mixer->setup, entry->clip, entry->time,
                            &pose->channels[STANCE_TRACK_TRANSLATION][mixer->root],
                            &pose->channels[STANCE_TRACK_ROTATION][mixer->root]);
}

/* `pose` stands for `so_far` of the weight, and its rotations are still to be scaled by `owed`. */
static STN_NOINLINE void mix_entry_into(const pose_mixer *mixer, const stn_mix_entry *entry,
                                        stn_part_pose *pose, float owed, float so_far) {
    const stn_pose_kernel *kernel = mixer->sampler.kernel;
    int count = mixer->sampler.joint_count;
    stn_part_pose other;
    sample_mix_entry(mixer, entry, &other);
    if (pose->scaled != other.scaled)
        stn_part_pose_fill_scales(pose->scaled ? &other : pose, count);
    kernel->mix_rotations(pose->channels[STANCE_TRACK_ROTATION], owed,
                          other.channels[STANCE_TRACK_ROTATION], entry->weight, count);
    float amount = entry->weight / (so_far + entry->weight);
    stn_joint_range moved = mixer->sampler.translated;
    kernel->mix_vectors(pose->channels[STANCE_TRACK_TRANSLATION] + moved.first,
                        other.channels[STANCE_TRACK_TRANSLATION] + moved.first, amount,
                        moved.count);
    if (pose->scaled)
        kernel->mix_vectors(pose->channels[STANCE_TRACK_SCALE], other.channels[STANCE_TRACK_SCALE],
                            amount, count);
}

static void mix_clips(const pose_mixer *mixer, const stn_mix *mix, stn_part_pose *pose) {
    STN_ASSERT(mix->count > 0);
    const stn_mix_entry *entry = mix->entries;
    const stn_mix_entry *end = entry + mix->count;
    while (entry->weight == 0 && entry + 1 < end)
        entry++;
    sample_mix_entry(mixer, entry, pose);
    float so_far = entry->weight;
    float owed = entry->weight;
    for (entry++; entry < end; entry++) {
        if (entry->weight == 0)
            continue;
        mix_entry_into(mixer, entry, pose, owed, so_far);
        so_far += entry->weight;
        owed = 1;
    }
}

static void overlay_vectors(stn_quad *to, const stn_overlay *overlay, const stn_quad *over,
                            const stn_quad *reference, stn_joint_range joints) {
    for (int i = joints.first; i < joints.first + joints.count; i++) {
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
static float keep_layer_clips(stn_mix *mix) {
    float covered = 0;
    for (int i = 0; i < mix->count; i++) {
        mix->entries[i].weight = mix->entries[i].clip ? mix->entries[i].weight : 0;
        covered += mix->entries[i].weight;
    }
    for (int i = 0; covered > 0 && i < mix->count; i++)
        mix->entries[i].weight /= covered;
    return covered < 1 ? covered : 1;
}

static void mix_references(const pose_mixer *mixer, const stn_layer_setup *layer, stn_mix *mix,
                           stn_part_pose *pose) {
    for (int i = 0; i < mix->count; i++) {
        mix->entries[i].clip = stn_layer_reference(layer, mix->entries[i].clip);
        mix->entries[i].time = 0;
    }
    stn_mix_find_keys(mixer->sampler.rig, mix);
    mix_clips(mixer, mix, pose);
}

static STN_NOINLINE void lay_layer_over(const pose_mixer *mixer, const stn_layer_setup *layer,
                                        stn_mix *mix, float weight, stn_part_pose *pose) {
    stn_part_pose over, reference;
    stn_mix_find_keys(mixer->sampler.rig, mix);
    mix_clips(mixer, mix, &over);
    bool adds = layer->additive;
    reference.scaled = false;
    if (adds)
        mix_references(mixer, layer, mix, &reference);

    int count = mixer->sampler.joint_count;
    float listed_mask[STN_PART_JOINTS];
    stn_overlay overlay = {over.channels[STANCE_TRACK_ROTATION],
                           adds ? reference.channels[STANCE_TRACK_ROTATION] : NULL,
                           stn_sampler_mask(&mixer->sampler, layer->mask, listed_mask), weight};
    mixer->sampler.kernel->overlay_rotations(pose->channels[STANCE_TRACK_ROTATION], &overlay,
                                             count);
    overlay_vectors(
        pose->channels[STANCE_TRACK_TRANSLATION], &overlay, over.channels[STANCE_TRACK_TRANSLATION],
        adds ? reference.channels[STANCE_TRACK_TRANSLATION] : NULL, mixer->sampler.translated);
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
                        over.channels[STANCE_TRACK_SCALE], NULL, (stn_joint_range){0, count});
}

STN_INLINE void blend_layers(const stn_recipe *recipe, const pose_mixer *mixer,
                             stn_part_pose *pose) {
    mix_clips(mixer, &recipe->base, pose);
    for (int number = 1; recipe->setup && number < recipe->layer_count; number++) {
        stn_mix mix;
        stn_recipe_layer(recipe, number, &mix);
        float weight = keep_layer_clips(&mix) * mix.weight;
        if (weight > 0)
            lay_layer_over(mixer, &recipe->setup->layers[number], &mix, weight, pose);
    }
}

void stn_blend_part(const stn_recipe *recipe, int part, bool only_shifts, stn_part_pose *pose) {
    STN_ASSERT(!only_shifts || stn_rig_part_count(recipe->rig) == 1);
    int count = stn_rig_part_size(recipe->rig, part);
    int root = recipe->setup ? recipe->setup->root.joint - part * STN_PART_JOINTS : -1;
    pose_mixer mixer = {{recipe->kernel, recipe->rig, part, count,
                         only_shifts ? recipe->rig->shifting : (stn_joint_range){0, count}, NULL},
                        recipe->setup,
                        root < count ? root : -1};
    blend_layers(recipe, &mixer, pose);
}

void stn_blend_joints(const stn_recipe *recipe, const uint16_t *joints, int count,
                      stn_part_pose *pose) {
    STN_ASSERT(recipe->setup && count > 0 && count <= STN_PART_JOINTS);
    pose_mixer mixer = {
        {recipe->kernel, recipe->rig, 0, count, {0, count}, joints}, recipe->setup, -1};
    for (int i = 0; i < count; i++)
        if (joints[i] == recipe->setup->root.joint)
            mixer.root = i;
    blend_layers(recipe, &mixer, pose);
}
