#include "anim/pose/blend.h"

#include "anim/playback/fade.h"
#include "anim/playback/root_motion.h"
#include "anim/pose/inertial.h"
#include "anim/rig/clip_unpack.h"
#include "base/assert.h"

#include <string.h>

STN_INLINE void sample_mix_entry(const stn_mixer *mixer, const stn_mix_entry *entry,
                                 stn_part_pose *pose) {
    stn_clip_sample(&mixer->sampler, &mixer->sampler.rig->clips[entry->clip], entry->time,
                    entry->keys, pose);
    if (mixer->root >= 0 && entry->time > 0)
        stn_root_hold_still(mixer->setup, entry->clip, entry->time,
                            &pose->channels[STANCE_TRACK_TRANSLATION][mixer->root],
                            &pose->channels[STANCE_TRACK_ROTATION][mixer->root]);
}

/* `pose` stands for `so_far` of the weight, and its rotations are still to be scaled by `owed`. */
static STN_NOINLINE void mix_entry_into(const stn_mixer *mixer, const stn_mix_entry *entry,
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

void stn_mix_clips(const stn_mixer *mixer, const stn_mix *mix, stn_part_pose *pose) {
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

static void mix_references(const stn_mixer *mixer, const stn_layer_setup *layer, stn_mix *mix,
                           stn_part_pose *pose) {
    for (int i = 0; i < mix->count; i++) {
        mix->entries[i].clip = stn_layer_reference(layer, mix->entries[i].clip);
        mix->entries[i].time = 0;
    }
    stn_mix_find_keys(mixer->sampler.rig, mix);
    stn_mix_clips(mixer, mix, pose);
}

static STN_NOINLINE void lay_layer_over(const stn_mixer *mixer, const stn_recipe *recipe,
                                        int number, stn_mix *mix, stn_overlay overlay,
                                        stn_part_pose *pose) {
    const stn_layer_setup *layer = &recipe->setup->layers[number];
    stn_part_pose over, reference;
    stn_mix_find_keys(mixer->sampler.rig, mix);
    stn_mix_clips(mixer, mix, &over);
    if (recipe->extras)
        stn_add_inertia(mixer, recipe, number, &over);
    bool adds = layer->additive;
    reference.scaled = false;
    if (adds)
        mix_references(mixer, layer, mix, &reference);

    int count = mixer->sampler.joint_count;
    overlay.rotations = over.channels[STANCE_TRACK_ROTATION];
    overlay.reference = adds ? reference.channels[STANCE_TRACK_ROTATION] : NULL;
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

static void mark_sampled_keyed_joints(const stn_sampler *sampler, int clip, bool *keyed) {
    memset(keyed, 0, STN_PART_JOINTS);
    if (!sampler->joints) {
        stn_clip_mark_keyed_part(sampler->rig, clip, sampler->part, keyed);
        return;
    }
    bool in_part[STN_PART_JOINTS];
    for (int i = 0, part = -1; i < sampler->joint_count; i++) {
        if (part != sampler->joints[i] / STN_PART_JOINTS) {
            part = sampler->joints[i] / STN_PART_JOINTS;
            memset(in_part, 0, sizeof in_part);
            stn_clip_mark_keyed_part(sampler->rig, clip, part, in_part);
        }
        keyed[i] = in_part[sampler->joints[i] % STN_PART_JOINTS];
    }
}

/* Each clip goes on by itself, with its share of the weight that the later ones leave it. */
static STN_NOINLINE void lay_keyed_clips_over(const stn_mixer *mixer, const stn_recipe *recipe,
                                              int number, const stn_mix *mix, stn_overlay overlay,
                                              stn_part_pose *pose) {
    int count = mixer->sampler.joint_count;
    bool keyed[STANCE_MAX_PLAYING_CLIPS][STN_PART_JOINTS];
    for (int i = 0; i < mix->count; i++)
        mark_sampled_keyed_joints(&mixer->sampler, mix->entries[i].clip, keyed[i]);
    bool adds = recipe->setup->layers[number].additive;
    for (int i = 0; i < mix->count; i++) {
        if (mix->entries[i].weight == 0)
            continue;
        float mask[STN_PART_JOINTS] = {0};
        for (int joint = 0; joint < count; joint++) {
            float whole = overlay.mask[joint] * overlay.weight;
            float left = 1;
            for (int later = i + 1; !adds && later < mix->count; later++)
                left -= keyed[later][joint] ? mix->entries[later].weight * whole : 0;
            float own = keyed[i][joint] ? mix->entries[i].weight * whole : 0;
            if (own > 0)
                mask[joint] = own < left ? own / left : 1;
        }
        stn_mix one = {.count = 1, .entries = {mix->entries[i]}};
        one.entries[0].weight = 1;
        lay_layer_over(mixer, recipe, number, &one, (stn_overlay){.mask = mask, .weight = 1}, pose);
    }
}

STN_INLINE void blend_layers(const stn_recipe *recipe, const stn_mixer *mixer,
                             stn_part_pose *pose) {
    stn_mix_clips(mixer, &recipe->base, pose);
    if (recipe->extras)
        stn_add_inertia(mixer, recipe, 0, pose);
    for (int number = 1; recipe->setup && number < recipe->layer_count; number++) {
        const stn_layer_setup *layer = &recipe->setup->layers[number];
        stn_mix mix;
        stn_recipe_layer(recipe, number, &mix);
        stn_overlay overlay = {.weight = keep_layer_clips(&mix) * mix.weight};
        if (!(overlay.weight > 0))
            continue;
        float listed_mask[STN_PART_JOINTS];
        overlay.mask = stn_sampler_mask(&mixer->sampler, layer->mask, listed_mask);
        if (layer->keyed_only)
            lay_keyed_clips_over(mixer, recipe, number, &mix, overlay, pose);
        else
            lay_layer_over(mixer, recipe, number, &mix, overlay, pose);
    }
}

void stn_blend_part(const stn_recipe *recipe, int part, bool only_shifts, stn_part_pose *pose) {
    STN_ASSERT(!only_shifts || stn_rig_part_count(recipe->rig) == 1);
    int count = stn_rig_part_size(recipe->rig, part);
    int root = recipe->setup ? recipe->setup->root.joint - part * STN_PART_JOINTS : -1;
    stn_mixer mixer = {{recipe->kernel, recipe->rig, part, count,
                        only_shifts ? recipe->rig->shifting : (stn_joint_range){0, count}, NULL},
                       recipe->setup,
                       root < count ? root : -1};
    blend_layers(recipe, &mixer, pose);
}

void stn_blend_joints(const stn_recipe *recipe, const uint16_t *joints, int count,
                      stn_part_pose *pose) {
    STN_ASSERT(recipe->setup && count > 0 && count <= STN_PART_JOINTS);
    stn_mixer mixer = {
        {recipe->kernel, recipe->rig, 0, count, {0, count}, joints}, recipe->setup, -1};
    for (int i = 0; i < count; i++)
        if (joints[i] == recipe->setup->root.joint)
            mixer.root = i;
    blend_layers(recipe, &mixer, pose);
}

/* Not a number gives 0. */
static float outside_share(float value) {
    return value > 0 ? (float)stn_at_most(value, 1) : 0;
}

void stn_blend_outside(const stn_recipe *recipe, const stance_outside_pose *outside, size_t index,
                       int part, stn_part_pose *pose) {
    float weight = outside->weights ? outside_share(outside->weights[index]) : 1;
    if (outside->fades_out && recipe->state) {
        const stn_layer_state *base = &recipe->state->layers[0];
        weight *= 1 - stn_lead_weight(base, base->fade_time - recipe->back * recipe->state->step);
    }
    if (weight == 0)
        return;
    size_t first = (size_t)part * STN_PART_JOINTS;
    stn_joint_range all = {0, stn_rig_part_size(recipe->rig, part)};
    float mask[STN_PART_JOINTS] = {0};
    for (int i = 0; i < all.count; i++)
        mask[i] = outside->mask ? outside_share(outside->mask[first + (size_t)i]) : 1;
    stn_part_pose over;
    stn_part_pose_read(&over, outside->local + index * (size_t)recipe->rig->joint_count + first,
                       all.count);
    stn_overlay overlay = {over.channels[STANCE_TRACK_ROTATION], NULL, mask, weight};
    recipe->kernel->overlay_rotations(pose->channels[STANCE_TRACK_ROTATION], &overlay, all.count);
    stn_part_pose_fill_scales(pose, all.count);
    overlay_vectors(pose->channels[STANCE_TRACK_TRANSLATION], &overlay,
                    over.channels[STANCE_TRACK_TRANSLATION], NULL, all);
    overlay_vectors(pose->channels[STANCE_TRACK_SCALE], &overlay, over.channels[STANCE_TRACK_SCALE],
                    NULL, all);
}
