#include "anim/pose/morphs.h"

#include "anim/playback/inertia.h"
#include "anim/pose/inertial.h"

#include <string.h>

static void add_clip_morphs(const stance_rig *rig, int clip, double time, double weight,
                            const float *mask, float *weights) {
    const stn_clip *keys = &rig->clips[clip];
    for (int i = 0; weight != 0 && i < keys->morph_count; i++) {
        const stance_track_desc *track = &keys->morphs[i];
        const stance_joint_info *joint = &rig->joints[track->joint];
        double amount = mask ? weight * mask[track->joint] : weight;
        stn_key_span span = stn_find_keys(track->times, track->key_count, time);
        for (int morph = 0; amount != 0 && morph < joint->morph_count; morph++) {
            int at = joint->first_morph + morph;
            double value = stn_track_number(track, joint->morph_count, span, morph);
            weights[at] = (float)(weights[at] + (value - rig->morph_rest[at]) * amount);
        }
    }
}

/* Makes room for a layer that replaces. */
static void fade_morphs_to_rest(const stance_rig *rig, const stn_mix *mix, const float *mask,
                                float *weights) {
    double covered = 0;
    for (int i = 0; i < mix->count; i++)
        covered += mix->entries[i].clip ? mix->entries[i].weight * mix->weight : 0;
    for (int joint = 0; covered > 0 && joint < rig->joint_count; joint++)
        for (int morph = 0; morph < rig->joints[joint].morph_count; morph++) {
            int at = rig->joints[joint].first_morph + morph;
            double gap = (double)rig->morph_rest[at] - weights[at];
            weights[at] = (float)(weights[at] + gap * covered * mask[joint]);
        }
}

/* The weight of the entries before `end` whose clips key this joint's morphs. */
static double keyed_morph_weight(const stance_rig *rig, const stn_mix *mix,
                                 const stn_mix_entry *end, int joint) {
    double weight = 0;
    for (const stn_mix_entry *entry = mix->entries; entry < end; entry++)
        for (int i = 0; i < rig->clips[entry->clip].morph_count; i++)
            if (rig->clips[entry->clip].morphs[i].joint == joint)
                weight += (double)entry->weight * mix->weight;
    return weight;
}

/* Makes room for a layer that covers only what its clips key. */
static void fade_keyed_morphs_to_rest(const stance_rig *rig, const stn_mix *mix, const float *mask,
                                      float *weights) {
    for (const stn_mix_entry *entry = mix->entries; entry < mix->entries + mix->count; entry++) {
        const stn_clip *clip = &rig->clips[entry->clip];
        for (int i = 0; i < clip->morph_count; i++) {
            int joint = clip->morphs[i].joint;
            double share = (double)entry->weight * mix->weight * mask[joint];
            double left = 1 - keyed_morph_weight(rig, mix, entry, joint) * mask[joint];
            for (int morph = 0; share > 0 && morph < rig->joints[joint].morph_count; morph++) {
                int at = rig->joints[joint].first_morph + morph;
                double gap = (double)rig->morph_rest[at] - weights[at];
                weights[at] = (float)(weights[at] + gap * (share < left ? share / left : 1));
            }
        }
    }
}

/* Morph weights have no velocity worth keeping, so only their gap dies away. */
static void add_inertial_morphs(const stn_recipe *recipe, int number, const float *mask,
                                double weight, float *weights) {
    for (uint32_t i = 0; i < recipe->extras->inertia_count; i++) {
        const stn_inertia *inertia = &recipe->extras->inertias[i];
        stn_inertia_weights left;
        if (inertia->layer != number || !stn_inertia_at(recipe, inertia, &left))
            continue;
        for (int at = 0; at < inertia->count; at++) {
            const stn_fading_playback *playback = &inertia->playbacks[at];
            double share =
                playback->share * weight * (at < inertia->old_count ? left.gap : -left.gap);
            add_clip_morphs(recipe->rig, playback->clip,
                            stn_playback_time_after(recipe->rig, playback, 0), share, mask,
                            weights);
        }
    }
}

void stn_blend_morphs(const stn_recipe *recipe, float *weights) {
    const stance_rig *rig = recipe->rig;
    memcpy(weights, rig->morph_rest, (size_t)rig->morph_count * sizeof *weights);
    for (int number = 0; rig->morph_count > 0 && number < recipe->layer_count; number++) {
        stn_mix over;
        if (number > 0)
            stn_recipe_layer(recipe, number, &over);
        const stn_mix *mix = number > 0 ? &over : &recipe->base;
        const stn_layer_setup *layer = number > 0 ? &recipe->setup->layers[number] : NULL;
        if (layer && !layer->additive)
            (layer->keyed_only ? fade_keyed_morphs_to_rest
                               : fade_morphs_to_rest)(rig, mix, layer->mask, weights);
        if (recipe->extras)
            add_inertial_morphs(recipe, number, layer ? layer->mask : NULL, mix->weight, weights);
        for (int i = 0; i < mix->count; i++) {
            const stn_mix_entry *entry = &mix->entries[i];
            double weight = (double)entry->weight * mix->weight;
            add_clip_morphs(rig, entry->clip, entry->time, weight, layer ? layer->mask : NULL,
                            weights);
            if (layer && layer->additive && entry->clip)
                add_clip_morphs(rig, stn_layer_reference(layer, entry->clip), 0, -weight,
                                layer->mask, weights);
        }
    }
}
