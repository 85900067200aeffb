#include "anim/playback/mix.h"

#include "anim/playback/fade.h"
#include "anim/playback/steer.h"
#include "base/assert.h"

static double rewind_playback(double time, double by, double length, unsigned flags) {
    time -= by;
    if (time < 0 && (flags & STN_PLAYBACK_LAPPED) && length > 0)
        time = time >= -length ? time + length : fmod(time, length) + length;
    else if (by < 0 && time > length && (flags & STN_PLAYBACK_LAPPED))
        time = stn_time_in_lap(time, length);
    return stn_kept_between(time, 0, length);
}

static float rewind_control(float now, float before, double back) {
    return back < 1 ? (float)(now + ((double)before - now) * back) : before;
}

static void add_mix_entry(stn_mix *mix, int clip, double time, float weight) {
    STN_ASSERT(mix->count < STANCE_MAX_PLAYING_CLIPS && weight >= 0);
    stn_mix_entry *entry = &mix->entries[mix->count++];
    entry->time = time;
    entry->weight = weight;
    entry->clip = clip;
}

void stn_layer_mix(const stance_rig *rig, const stn_layer_state *layer, float step, double back,
                   stn_mix *mix) {
    STN_ASSERT(back >= 0 && back <= 1);
    double seconds = back * step;
    float weight = stn_lead_weight(layer, layer->fade_time - seconds);
    mix->count = 0;
    mix->weight = rewind_control(layer->now.weight, layer->before.weight, back);
    for (int i = 0; weight < 1 && i < layer->fading_count; i++) {
        const stn_fading_playback *fading = &layer->fading[i];
        double time = rewind_playback(fading->time, seconds * fading->rate,
                                      rig->clips[fading->clip].length, fading->flags);
        add_mix_entry(mix, fading->clip, time, fading->share * (1 - weight));
    }

    const stn_lead_playback *lead = &layer->lead;
    const stn_clip *clip = &rig->clips[lead->clip];
    double time = rewind_playback(lead->time, seconds * lead->rate, clip->space ? 1 : clip->length,
                                  lead->flags);
    if (!clip->space) {
        add_mix_entry(mix, lead->clip, time, weight);
        return;
    }
    stn_blend blend =
        stn_blend_at(rig, lead->clip, rewind_control(layer->now.x, layer->before.x, back),
                     rewind_control(layer->now.y, layer->before.y, back));
    double clock = lead->rate != 0 ? layer->clock - seconds : layer->clock;
    for (int i = 0; i < blend.count; i++)
        add_mix_entry(mix, blend.clips[i], stn_blend_clip_time(rig, &blend, i, time, clock),
                      (float)(weight * blend.weights[i]));
}

void stn_opening_mix(const stn_anim_setup *setup, const stn_anim_state *state, stn_mix *mix) {
    const stn_layer_state *base = &state->layers[0];
    bool is_asked = base->action.stage == STN_ACTION_ASKED;
    uint16_t number = is_asked ? base->action.clip : setup->opening_clip;
    stn_action_state action = base->action;
    double time =
        is_asked ? stn_action_settle(&setup->rig->clips[number], &action) : setup->opening_time;
    stn_layer_state opening = {
        .lead = {.time = setup->rig->clips[number].space ? 0 : time, .clip = number},
        .now = base->wanted};
    stn_layer_mix(setup->rig, &opening, 0, 0, mix);
}

void stn_mix_find_keys(const stance_rig *rig, stn_mix *mix) {
    for (stn_mix_entry *entry = mix->entries; entry < mix->entries + mix->count; entry++) {
        const stn_clip *clip = &rig->clips[entry->clip];
        entry->keys = stn_clip_keys_at(clip, entry->time);
        if (!clip->parts || !clip->parts->packed.count)
            continue;
        const size_t cache_line = 64;
        size_t row = 3 * sizeof(int16_t) * (size_t)clip->parts->packed.count;
        const char *keys = clip->parts->packed.keys;
        size_t end = (size_t)(entry->keys.next + 1) * row;
        for (size_t at = (size_t)entry->keys.key * row; at < end; at += cache_line)
            STN_PREFETCH(keys + at);
    }
}
