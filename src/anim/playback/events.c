#include "anim/playback/events.h"

#include "anim/rig/rig.h"

#include <string.h>

static void count_dropped_events(stn_anim_queue *queue, double count) {
    uint64_t more = count < 0x1p64 ? (uint64_t)count : UINT64_MAX;
    queue->dropped = more < UINT64_MAX - queue->dropped ? queue->dropped + more : UINT64_MAX;
}

void stn_anim_queue_push(stn_anim_queue *queue, stn_anim_event event) {
    if (!queue)
        return;
    if (queue->count == queue->capacity) {
        if (!queue->drop_oldest) {
            queue->overflowed = true;
            return;
        }
        count_dropped_events(queue, 1);
        stn_anim_event oldest;
        if (!stn_anim_queue_take(queue, &oldest))
            return;
    }
    *stn_anim_queue_at(queue, queue->count++) = event;
}

void stn_anim_queue_markers(stn_anim_queue *queue, const stance_rig *rig, stn_anim_event like,
                            uint32_t first, double seams, uint32_t last, bool backwards) {
    const stn_clip *clip = &rig->clips[like.clip];
    double total = seams * clip->marker_count + ((double)last - first);
    if (!queue || total <= 0)
        return;
    if (!queue->drop_oldest && total > queue->capacity - queue->count) {
        queue->overflowed = true;
        return;
    }
    /* Those that would only be pushed out again are counted, not made. */
    uint32_t kept = total < queue->capacity ? (uint32_t)total : queue->capacity;
    count_dropped_events(queue, total - kept);
    uint32_t at = (last + clip->marker_count - kept % clip->marker_count) % clip->marker_count;
    for (uint32_t i = 0; i < kept; i++) {
        like.marker = clip->markers[backwards ? clip->marker_count - 1 - at : at].name;
        stn_anim_queue_push(queue, like);
        at = at + 1 < clip->marker_count ? at + 1 : 0;
    }
}

stance_anim_event stn_anim_event_expand(const stance_rig *rig, stn_anim_event event) {
    stance_anim_event expanded = {.kind = (stance_anim_event_kind)event.kind,
                                  .clip = event.clip,
                                  .layer = event.layer,
                                  .generation = event.generation};
    const char *name = stn_rig_marker_name(rig, event.marker);
    memcpy(expanded.name, name, strlen(name) + 1);
    return expanded;
}
