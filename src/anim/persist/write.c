#include "anim/persist/write.h"

#include "anim/rig/rig.h"

static void write_clip_name(stn_writer *writer, const stance_rig *rig, int clip) {
    if (writer->hash_only)
        stn_write_u64(writer, rig->clips[clip].name_hash);
    else
        stn_write_text(writer, rig->clips[clip].name);
}

static void write_layer_controls(stn_writer *writer, stn_layer_controls controls) {
    stn_write_float(writer, controls.x);
    stn_write_float(writer, controls.y);
    stn_write_float(writer, controls.weight);
}

static void write_layer_action(stn_writer *writer, const stance_rig *rig,
                               const stn_action_state *action) {
    bool has_options = action->options || action->end > 0 || action->fade_out != action->fade;
    stn_write_uint(writer, action->stage | (has_options ? STN_SAVED_ACTION_OPTIONS : 0U));
    if (action->stage == STN_ACTION_NONE)
        return;
    write_clip_name(writer, rig, action->clip);
    stn_write_serial(writer, action->generation);
    stn_write_int(writer, action->priority);
    stn_write_float(writer, action->fade);
    stn_write_float(writer, action->rate);
    stn_write_float(writer, action->start);
    stn_write_uint(writer, action->mode);
    stn_write_uint(writer, action->uninterruptible);
    if (!has_options)
        return;
    stn_write_uint(writer, action->options);
    stn_write_float(writer, action->end);
    stn_write_float(writer, action->fade_out);
}

void stn_playbacks_write(stn_writer *writer, const stance_rig *rig, const stn_fading_playback *list,
                         int count) {
    for (const stn_fading_playback *fading = list; fading < list + count; fading++) {
        write_clip_name(writer, rig, fading->clip);
        stn_write_float(writer, fading->time);
        stn_write_float(writer, fading->rate);
        stn_write_float(writer, fading->share);
        stn_write_uint(writer, fading->flags);
    }
}

static void write_layer_state(stn_writer *writer, const stance_rig *rig,
                              const stn_layer_state *layer) {
    write_clip_name(writer, rig, layer->lead.clip);
    stn_write_double(writer, layer->lead.time);
    stn_write_float(writer, layer->lead.rate);
    stn_write_uint(writer, layer->lead.flags | (layer->marker_clip ? STN_SAVED_MARKER_CLIP : 0U) |
                               (layer->clock > 0 ? STN_SAVED_CLOCK : 0U));
    if (layer->clock > 0)
        stn_write_double(writer, layer->clock);
    if (layer->marker_clip)
        write_clip_name(writer, rig, layer->marker_clip);
    stn_write_uint(writer, layer->fading_count);
    if (layer->fading_count) {
        stn_write_float(writer, layer->fade_time);
        stn_write_float(writer, layer->fade_length);
    }
    stn_playbacks_write(writer, rig, layer->fading, layer->fading_count);
    write_layer_controls(writer, layer->wanted);
    write_layer_controls(writer, layer->now);
    write_layer_controls(writer, layer->before);
    write_layer_action(writer, rig, &layer->action);
}

static void write_waiting_events(stn_writer *writer, const stance_rig *rig,
                                 const stn_anim_queue *queue) {
    stn_write_uint(writer, queue ? queue->dropped : 0);
    stn_write_uint(writer, queue ? queue->count : 0);
    for (uint32_t i = 0; queue && i < queue->count; i++) {
        const stn_anim_event *event = stn_anim_queue_at(queue, i);
        stn_write_uint(writer, event->kind);
        stn_write_uint(writer, event->layer);
        stn_write_uint(writer, event->generation);
        write_clip_name(writer, rig, event->clip);
        stn_write_text(writer, stn_rig_marker_name(rig, event->marker));
    }
}

static void write_timeless_animator(const stance_animator *animator, stn_writer *writer) {
    const stance_rig *rig = animator->setup->rig;
    for (int number = 0; number < animator->setup->layer_count; number++) {
        const stn_layer_state *layer = &animator->state->layers[number];
        write_layer_action(writer, rig, &layer->action);
        if (layer->action.stage == STN_ACTION_NONE && !writer->with_gaits)
            continue;
        write_clip_name(writer, rig, layer->lead.clip);
        stn_write_phase(writer, layer->lead.time);
        stn_write_float(writer, layer->lead.rate);
        write_layer_controls(writer, layer->wanted);
    }
}

void stn_animator_write(const stance_animator *animator, stn_writer *writer) {
    if (writer->timeless) {
        write_timeless_animator(animator, writer);
        return;
    }
    const stn_anim_setup *setup = animator->setup;
    const stn_anim_state *state = animator->state;
    stn_write_uint(writer, state->generations);
    for (int gait = 0; gait < 3; gait++)
        write_clip_name(writer, setup->rig, state->gaits.clips[gait]);
    stn_write_uint(writer, state->gaits.share_phase);
    stn_write_float(writer, state->gaits.clip_speeds[0]);
    stn_write_float(writer, state->gaits.clip_speeds[1]);
    stn_write_float(writer, state->motion.translation.x);
    stn_write_float(writer, state->motion.translation.y);
    stn_write_float(writer, state->motion.translation.z);
    stn_write_float(writer, state->motion.yaw);
    stn_write_float(writer, state->step);
    stn_write_uint(writer, state->gait);
    stn_write_uint(writer, state->updated);
    stn_write_uint(writer, (uint64_t)setup->layer_count - 1);
    for (int number = 0; number < setup->layer_count; number++) {
        if (number > 0)
            stn_write_text(writer, setup->layers[number].name);
        write_layer_state(writer, setup->rig, &state->layers[number]);
    }
    write_waiting_events(writer, setup->rig, animator->events);
}
