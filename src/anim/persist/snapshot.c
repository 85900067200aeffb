/* A lone animator's snapshot: a header, and a copy of its state and waiting events. */
#include "anim/persist/extras_format.h"
#include "anim/playback/state_check.h"
#include "anim/rig/rig.h"

#include <string.h>

#define STN_ANIM_SNAPSHOT_TAG 0x314d4e416e7473U /* "stnANM1", low byte first */

typedef struct {
    uint64_t tag;
    uint64_t checksum; /* of everything after it */
    uint64_t fit;      /* of the rig as it then was, the layers, and the events' marker names */
    uint64_t dropped;
    uint32_t clip_count, layer_count, event_count;
    uint32_t extras_size; /* they come last, if they are in use */
} anim_snapshot_header;

static size_t anim_snapshot_size(uint32_t layer_count, uint32_t event_count) {
    return sizeof(anim_snapshot_header) + sizeof(stn_anim_state) +
           layer_count * sizeof(stn_layer_state) + event_count * sizeof(stn_anim_event);
}

static uint64_t anim_snapshot_checksum(const char *bytes, size_t size) {
    size_t skipped = offsetof(anim_snapshot_header, fit);
    return stn_hash_bytes(0, bytes + skipped, size - skipped);
}

static stn_anim_event anim_snapshot_event(const stn_anim_setup *setup, const char *bytes,
                                          uint32_t index) {
    stn_anim_event event;
    memcpy(&event, bytes + anim_snapshot_size((uint32_t)setup->layer_count, index), sizeof event);
    return event;
}

/* Clips that were added since the snapshot do not count. */
static uint64_t anim_snapshot_fit(const stn_anim_setup *setup, const anim_snapshot_header *header,
                                  const char *bytes) {
    stn_writer writer = {.hash_only = true,
                         .hash = setup->rig->clips[header->clip_count].fingerprint};
    for (int number = 1; number < setup->layer_count; number++)
        stn_write_text(&writer, setup->layers[number].name);
    for (uint32_t i = 0; i < header->event_count; i++)
        stn_write_text(
            &writer, stn_rig_marker_name(setup->rig, anim_snapshot_event(setup, bytes, i).marker));
    return writer.hash;
}

static uint32_t anim_snapshot_extras_size(const stance_animator *animator) {
    return animator->state->has_extras ? sizeof(stn_anim_extras) : 0;
}

size_t stance_animator_snapshot_size(const stance_animator *animator) {
    if (!animator)
        return 0;
    uint32_t events = animator->events ? animator->events->count : 0;
    return anim_snapshot_size((uint32_t)animator->setup->layer_count, events) +
           anim_snapshot_extras_size(animator);
}

stance_result stance_animator_snapshot(const stance_animator *animator, void *buffer,
                                       size_t capacity) {
    if (!animator)
        return stn_animator_missing();
    const stn_anim_setup *setup = animator->setup;
    const stn_anim_queue *queue = animator->events;
    anim_snapshot_header header = {.tag = STN_ANIM_SNAPSHOT_TAG,
                                   .dropped = queue ? queue->dropped : 0,
                                   .clip_count = (uint32_t)setup->rig->clip_count,
                                   .layer_count = (uint32_t)setup->layer_count,
                                   .event_count = queue ? queue->count : 0,
                                   .extras_size = anim_snapshot_extras_size(animator)};
    size_t needed = stance_animator_snapshot_size(animator);
    if (!buffer || capacity < needed)
        return stn_refuse(STANCE_TOO_LARGE, "the snapshot needs %zu bytes, and has room for %zu",
                          needed, buffer ? capacity : 0);

    char *bytes = buffer;
    memcpy(bytes + sizeof header, animator->state, stn_anim_state_size(setup));
    for (uint32_t i = 0; queue && i < queue->count; i++)
        memcpy(bytes + anim_snapshot_size(header.layer_count, i), stn_anim_queue_at(queue, i),
               sizeof(stn_anim_event));
    if (header.extras_size)
        memcpy(bytes + needed - header.extras_size, animator->extras, header.extras_size);
    header.fit = anim_snapshot_fit(setup, &header, bytes);
    memcpy(bytes, &header, sizeof header);
    header.checksum = anim_snapshot_checksum(bytes, needed);
    memcpy(bytes, &header, sizeof header);
    return stn_ok();
}

static stance_result refuse_anim_snapshot(void) {
    return stn_refuse(STANCE_BAD_FILE, "this is not an animator's snapshot, or it is damaged");
}

stance_result stance_animator_restore(stance_animator *animator, const void *buffer, size_t size) {
    stn_clear_error();
    if (!animator)
        return stn_animator_missing();
    const char *bytes = buffer;
    anim_snapshot_header header;
    if (!bytes || size < sizeof header)
        return refuse_anim_snapshot();
    memcpy(&header, bytes, sizeof header);
    if (header.tag != STN_ANIM_SNAPSHOT_TAG || header.layer_count > 1 + STANCE_MAX_LAYERS ||
        header.event_count > size / sizeof(stn_anim_event) ||
        (header.extras_size && header.extras_size != sizeof(stn_anim_extras)))
        return refuse_anim_snapshot();
    size_t used = anim_snapshot_size(header.layer_count, header.event_count) + header.extras_size;
    if (used > size || header.checksum != anim_snapshot_checksum(bytes, used))
        return refuse_anim_snapshot();

    const stn_anim_setup *setup = animator->setup;
    if (header.layer_count != (uint32_t)setup->layer_count ||
        header.clip_count > (uint32_t)setup->rig->clip_count ||
        header.fit != anim_snapshot_fit(setup, &header, bytes))
        return stn_refuse(STANCE_MISMATCH,
                          "the snapshot is of an animator with another rig or other layers");
    stn_anim_queue *queue = animator->events;
    if (queue && header.event_count > queue->capacity)
        return stn_refuse(STANCE_MISMATCH, "the snapshot has %u events, and there is room for %u",
                          (unsigned)header.event_count, (unsigned)queue->capacity);
    stn_anim_state_room room;
    memcpy(&room, bytes + sizeof header, stn_anim_state_size(setup));
    stn_anim_extras extras = {0};
    memcpy(&extras, bytes + used - header.extras_size, header.extras_size);
    bool sound = stn_anim_state_is_sound(setup, &room.state) &&
                 stn_extras_are_sound(setup, &extras) &&
                 room.state.has_extras == stn_extras_are_in_use(&extras);
    for (uint32_t i = 0; sound && i < header.event_count; i++)
        sound = stn_anim_event_is_sound(setup, anim_snapshot_event(setup, bytes, i));
    if (!sound)
        return refuse_anim_snapshot();

    memcpy(animator->state, &room, stn_anim_state_size(setup));
    if (animator->extras)
        *animator->extras = extras;
    if (queue) {
        queue->first = queue->count = 0;
        queue->dropped = header.dropped;
        for (uint32_t i = 0; i < header.event_count; i++)
            stn_anim_queue_push(queue, anim_snapshot_event(setup, bytes, i));
    }
    return stn_ok();
}
