#include "anim/persist/read.h"

#include "anim/playback/mix.h"
#include "anim/playback/state_check.h"
#include "anim/rig/rig_info.h"

#include <string.h>

int stn_match_layer_name(const stn_anim_setup *setup, const char *name, int number) {
    if (!*name)
        return number < setup->layer_count && !*setup->layers[number].name ? number : -1;
    for (int layer = 1; layer < setup->layer_count; layer++)
        if (strcmp(setup->layers[layer].name, name) == 0)
            return layer;
    return -1;
}

/* The clip may have become shorter, and that must not count as laps. */
static void fit_lead_to_clip(const stance_rig *rig, stn_lead_playback *lead) {
    const stn_clip *clip = &rig->clips[lead->clip];
    double span = clip->space ? 1 : clip->length;
    if ((lead->flags & STN_PLAYBACK_LOOPS) && lead->time > span)
        lead->time = span > 0 ? fmod(lead->time, span) : 0;
}

/* ---- From bytes ---- */

typedef struct {
    stn_reader *in;
    const stn_anim_setup *setup;
    int layers[1 + STANCE_MAX_LAYERS]; /* the setup's number for each that was read */
    int layer_count;
    const char *gone_kind, *gone; /* the first name that has no match */
} animator_reader;

static void note_name_gone(animator_reader *reader, const char *kind, const char *name) {
    reader->gone_kind = reader->gone ? reader->gone_kind : kind;
    reader->gone = reader->gone ? reader->gone : name;
}

static uint16_t read_saved_clip(animator_reader *reader) {
    const char *name = stn_read_text(reader->in);
    int clip = *name ? stn_rig_clip_number(reader->setup->rig, name) : 0;
    if (*name && !clip)
        note_name_gone(reader, "clip", name);
    return (uint16_t)clip;
}

static void read_layer_controls(stn_reader *in, stn_layer_controls *controls) {
    controls->x = stn_read_float(in);
    controls->y = stn_read_float(in);
    controls->weight = stn_read_float(in);
}

static void read_layer_action(animator_reader *reader, stn_action_state *action) {
    stn_reader *in = reader->in;
    uint32_t stage = stn_read_up_to(in, STN_ACTION_CANCELLED | STN_SAVED_ACTION_OPTIONS);
    action->stage = (uint8_t)(stage & ~(uint32_t)STN_SAVED_ACTION_OPTIONS);
    if (action->stage == STN_ACTION_NONE)
        return;
    action->clip = read_saved_clip(reader);
    action->generation = stn_read_uint(in);
    int64_t priority = stn_read_int(in);
    in->failed |= priority < INT32_MIN || priority > INT32_MAX;
    action->priority = in->failed ? 0 : (int32_t)priority;
    action->fade = action->fade_out = stn_read_float(in);
    action->rate = stn_read_float(in);
    action->start = stn_read_float(in);
    action->mode = (uint8_t)stn_read_up_to(in, STANCE_PLAY_LOOP);
    action->uninterruptible = (uint8_t)stn_read_up_to(in, 1);
    if (!(stage & STN_SAVED_ACTION_OPTIONS))
        return;
    action->options = (uint16_t)stn_read_up_to(in, STN_ACTION_ALL_OPTIONS);
    action->end = stn_read_float(in);
    action->fade_out = stn_read_float(in);
}

static void read_saved_playbacks(animator_reader *reader, stn_fading_playback *list, int count) {
    stn_reader *in = reader->in;
    for (stn_fading_playback *fading = list; fading < list + count; fading++) {
        fading->clip = read_saved_clip(reader);
        fading->time = stn_read_float(in);
        fading->rate = stn_read_float(in);
        fading->share = stn_read_float(in);
        fading->flags = (uint16_t)stn_read_up_to(in, STN_PLAYBACK_ALL);
    }
}

bool stn_playbacks_read(stn_reader *in, const stn_anim_setup *setup, stn_fading_playback *list,
                        int count) {
    animator_reader reader = {.in = in, .setup = setup};
    read_saved_playbacks(&reader, list, count);
    return !reader.gone;
}

static void read_layer_state(animator_reader *reader, stn_layer_state *layer) {
    stn_reader *in = reader->in;
    layer->lead.clip = read_saved_clip(reader);
    layer->lead.time = stn_read_double(in);
    layer->lead.rate = stn_read_float(in);
    uint32_t flags = stn_read_up_to(in, UINT16_MAX);
    layer->lead.flags = (uint16_t)(flags & ~(uint32_t)(STN_SAVED_MARKER_CLIP | STN_SAVED_CLOCK));
    if (flags & STN_SAVED_CLOCK)
        layer->clock = stn_read_double(in);
    if (flags & STN_SAVED_MARKER_CLIP)
        layer->marker_clip = read_saved_clip(reader);
    fit_lead_to_clip(reader->setup->rig, &layer->lead);
    layer->fading_count = (uint8_t)stn_read_up_to(in, STN_MOST_FADING);
    if (layer->fading_count) {
        layer->fade_time = stn_read_float(in);
        layer->fade_length = stn_read_float(in);
    }
    read_saved_playbacks(reader, layer->fading, layer->fading_count);
    read_layer_controls(in, &layer->wanted);
    read_layer_controls(in, &layer->now);
    read_layer_controls(in, &layer->before);
    read_layer_action(reader, &layer->action);
}

static void read_animator_state(animator_reader *reader, stn_anim_state *state) {
    stn_reader *in = reader->in;
    state->generations = stn_read_uint(in);
    for (int gait = 0; gait < 3; gait++)
        state->gaits.clips[gait] = read_saved_clip(reader);
    state->gaits.share_phase = (uint16_t)stn_read_up_to(in, 1);
    state->gaits.clip_speeds[0] = stn_read_float(in);
    state->gaits.clip_speeds[1] = stn_read_float(in);
    state->motion.translation.x = stn_read_float(in);
    state->motion.translation.y = stn_read_float(in);
    state->motion.translation.z = stn_read_float(in);
    state->motion.yaw = stn_read_float(in);
    state->step = stn_read_float(in);
    state->gait = (uint8_t)stn_read_up_to(in, STANCE_ACTIVITY_RUN);
    state->updated = (uint8_t)stn_read_up_to(in, 1);
    reader->layer_count = 1 + (int)stn_read_up_to(in, STANCE_MAX_LAYERS);
    for (int number = 0; number < reader->layer_count; number++) {
        const char *name = number > 0 ? stn_read_text(in) : "";
        stn_layer_state layer = {0};
        read_layer_state(reader, &layer);
        reader->layers[number] = stn_match_layer_name(reader->setup, name, number);
        if (reader->layers[number] >= 0)
            state->layers[reader->layers[number]] = layer;
        else if (layer.action.clip)
            note_name_gone(reader, "layer", name);
    }
}

/* With no queue it only checks them. Returns how many there are. */
static uint32_t read_waiting_events(animator_reader *reader, stn_anim_queue *queue) {
    stn_reader *in = reader->in;
    uint64_t dropped = stn_read_uint(in);
    uint32_t count = stn_read_count(in);
    if (queue) {
        queue->first = queue->count = 0;
        queue->dropped = dropped;
    }
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        stn_anim_event event = {.kind = (uint8_t)stn_read_up_to(in, STANCE_ANIM_CANCELLED)};
        int layer = reader->layers[stn_read_up_to(in, (uint32_t)reader->layer_count - 1)];
        event.layer = (uint8_t)layer;
        event.generation = stn_read_uint(in);
        event.clip = read_saved_clip(reader);
        const char *marker = stn_read_text(in);
        event.marker = stn_rig_find_marker_name(reader->setup->rig, marker);
        /* Nothing can be waiting for the events of a layer or marker that is gone. */
        if (layer < 0 || (*marker && !event.marker) || reader->gone)
            continue;
        in->failed |= !stn_anim_event_is_sound(reader->setup, event);
        stn_anim_queue_push(queue, event);
    }
    return count;
}

stance_result stn_animator_read(stance_animator *animator, stn_reader *reader) {
    const stn_anim_setup *setup = animator->setup;
    stn_anim_state_room room;
    stn_anim_state *state = &room.state;
    stn_anim_state_init(setup, state);
    animator_reader reading = {.in = reader, .setup = setup};
    read_animator_state(&reading, state);
    stn_reader at_events = *reader;
    uint32_t event_count = read_waiting_events(&reading, NULL);

    if (!reader->failed && reading.gone)
        return stn_refuse(STANCE_MISMATCH,
                          "an animator was saved with the %s \"%s\", which is gone",
                          reading.gone_kind, reading.gone);
    if (reader->failed || !stn_anim_state_is_sound(setup, state))
        return stn_refuse(STANCE_BAD_FILE, "a saved animator is damaged");
    if (animator->events && event_count > animator->events->capacity)
        return stn_refuse(STANCE_MISMATCH, "an animator was saved with more events than now fit");
    memcpy(animator->state, state, stn_anim_state_size(setup));
    reading.in = &at_events;
    if (animator->events)
        read_waiting_events(&reading, animator->events);
    return stn_ok();
}

/* ---- From another animator ---- */

/* Returns false when the clip is gone, or has changed between being a clip and a blend space. */
static bool carry_clip_over(const stance_rig *from, const stance_rig *to, uint16_t *clip) {
    if (*clip == 0)
        return true;
    const stn_clip *old = &from->clips[*clip];
    *clip = (uint16_t)stn_rig_clip_number(to, old->name);
    return *clip != 0 && !old->space == !to->clips[*clip].space;
}

static void carry_layer_over(const stance_rig *from, const stance_rig *to, stn_layer_state layer,
                             stn_layer_state *fresh) {
    bool showing = carry_clip_over(from, to, &layer.lead.clip);
    for (int i = 0; i < layer.fading_count; i++)
        if (!showing || !carry_clip_over(from, to, &layer.fading[i].clip))
            layer.fading_count = 0;
    if (!showing || !carry_clip_over(from, to, &layer.marker_clip))
        layer.marker_clip = 0;
    if (!carry_clip_over(from, to, &layer.action.clip))
        layer.action = (stn_action_state){0};
    if (showing)
        fit_lead_to_clip(to, &layer.lead);
    else
        layer.lead = fresh->lead;
    *fresh = layer;
}

void stn_animator_carry_over(const stance_animator *from, stance_animator *to) {
    const stance_rig *old_rig = from->setup->rig;
    const stance_rig *new_rig = to->setup->rig;
    stn_anim_state_room room;
    stn_anim_state *state = &room.state;
    stn_anim_state_init(to->setup, state);
    memcpy(state, from->state, sizeof *state);
    state->has_extras = false;
    for (int gait = 0; gait < 3; gait++)
        if (!carry_clip_over(old_rig, new_rig, &state->gaits.clips[gait])) {
            state->gaits = to->setup->gaits;
            break;
        }
    for (int number = 0; number < from->setup->layer_count; number++) {
        int match = stn_match_layer_name(to->setup, from->setup->layers[number].name, number);
        if (match >= 0)
            carry_layer_over(old_rig, new_rig, from->state->layers[number], &state->layers[match]);
    }
    memcpy(to->state, state, stn_anim_state_size(to->setup));
}
