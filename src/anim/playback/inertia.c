#include "anim/playback/inertia.h"

#include "anim/playback/fade.h"
#include "base/assert.h"

#include <string.h>

double stn_playback_time_after(const stance_rig *rig, const stn_fading_playback *playback,
                               double seconds) {
    double length = rig->clips[playback->clip].length;
    double time = playback->time + playback->rate * seconds;
    if ((playback->flags & STN_PLAYBACK_LOOPS) && (time < 0 || time > length))
        return stn_time_in_lap(time, length);
    return stn_kept_between(time, 0, length);
}

static bool has_poses_on_both_sides(const stn_layer_update *update) {
    const stn_layer_state *layer = update->layer;
    const stn_layer_setup *setup = &update->setup->layers[update->number];
    if (update->number == 0)
        return true;
    bool has = !setup->additive && !setup->keyed_only && layer->lead.clip != 0;
    for (int i = 0; i < layer->fading_count; i++)
        has &= layer->fading[i].clip != 0;
    return has;
}

static void remove_inertia(stn_anim_extras *extras, uint32_t index) {
    stn_inertia *inertia = &extras->inertias[index];
    memmove(inertia, inertia + 1, (--extras->inertia_count - index) * sizeof *inertia);
    memset(&extras->inertias[extras->inertia_count], 0, sizeof *inertia);
}

void stn_inertia_begin(stn_layer_update *update) {
    stn_layer_state *layer = update->layer;
    stn_anim_extras *extras = update->extras;
    if (layer->fading_count == 0 || layer->fade_length == 0)
        return;
    if (!extras || !has_poses_on_both_sides(update)) {
        layer->lead.flags |= STN_PLAYBACK_EASED;
        return;
    }
    if (extras->inertia_count == STN_MOST_INERTIAS)
        remove_inertia(extras, 0);
    stn_inertia *inertia = update->new_inertia = &extras->inertias[extras->inertia_count++];
    *inertia = (stn_inertia){.length = layer->fade_length, .layer = (uint8_t)update->number};
    memcpy(inertia->playbacks, layer->fading, layer->fading_count * sizeof *layer->fading);
    int count = stn_keep_heaviest_playbacks(inertia->playbacks, layer->fading_count,
                                            STN_INERTIA_PLAYBACKS - 3);
    inertia->old_count = inertia->count = (uint8_t)count;
    layer->fade_length = 0;
}

static void measure_inertia_drift(const stn_anim_setup *setup, stn_inertia *inertia) {
    stn_travel drift = {0};
    for (int i = 0; i < inertia->count; i++) {
        const stn_fading_playback *playback = &inertia->playbacks[i];
        bool is_old = i < inertia->old_count;
        double step = playback->rate * STN_INERTIA_SPAN;
        double from = is_old ? playback->time - step : playback->time;
        stn_travel travel = stn_clip_sweep(setup, playback->clip, from, from + step,
                                           playback->flags & STN_PLAYBACK_LOOPS);
        stn_travel_add(&drift, travel, (is_old ? 1.0 : -1.0) * playback->share / STN_INERTIA_SPAN);
    }
    for (int axis = 0; axis < 3; axis++)
        inertia->drift[axis] = stn_bounded_float(drift.move[axis]);
    inertia->drift[3] = stn_bounded_float(drift.yaw);
}

void stn_inertia_note_lead(stn_layer_update *update, const stn_blend *blend, double time,
                           double clock) {
    stn_inertia *inertia = update->new_inertia;
    update->new_inertia = NULL;
    stn_lead_playback lead = update->layer->lead;
    lead.time = time;
    STN_ASSERT(inertia->count + blend->count <= STN_INERTIA_PLAYBACKS);
    for (int i = 0; i < blend->count; i++)
        inertia->playbacks[inertia->count++] =
            stn_lead_part(update->setup->rig, &lead, clock, blend, i, 1);
    if (update->setup->root.joint >= 0 && !update->whole_travel)
        measure_inertia_drift(update->setup, inertia);
}

void stn_inertia_advance(const stn_layer_update *update, double seconds, stn_travel *travel) {
    stn_anim_extras *extras = update->extras;
    for (stn_inertia *inertia = extras->inertias;
         inertia < extras->inertias + extras->inertia_count; inertia++) {
        if (inertia->layer != update->number)
            continue;
        double left = (double)inertia->length - inertia->age;
        double used = stn_at_most(seconds, left);
        const float *drift = inertia->drift;
        if (used > 0 && !update->whole_travel)
            stn_travel_add(travel, (stn_travel){{drift[0], drift[1], drift[2]}, drift[3]},
                           used * (left - used / 2) / inertia->length);
        inertia->age = stn_bounded_seconds(inertia->age + seconds);
    }
}

void stn_inertia_drop_ended(stn_anim_extras *extras) {
    for (uint32_t i = extras->inertia_count; i-- > 0;)
        if (extras->inertias[i].age >= extras->inertias[i].length)
            remove_inertia(extras, i);
}
