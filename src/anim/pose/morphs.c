#include "anim/pose/morphs.h"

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
            fade_morphs_to_rest(rig, mix, layer->mask, weights);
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
