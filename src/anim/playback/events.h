/* An animator's pending events, in a ring. */
#ifndef STN_ANIM_PLAYBACK_EVENTS_H
#define STN_ANIM_PLAYBACK_EVENTS_H

#include "anim/rig/markers.h"

#include <stance/anim.h>

typedef struct {
    uint64_t generation;
    uint32_t marker; /* the number of its name in the rig, from 1; 0 for an ending */
    uint16_t clip;
    uint8_t kind, layer;
} stn_anim_event;

/* Set `items` and `capacity`, and leave the rest zero. Animators that are used one at a time may
 * share a queue that is emptied after each call. */
typedef struct {
    stn_anim_event *items;
    uint32_t capacity, first, count;
    bool drop_oldest;
    bool overflowed; /* a strict queue has turned an event away during this call */
    uint64_t dropped;
} stn_anim_queue;

static inline stn_anim_event *stn_anim_queue_at(const stn_anim_queue *queue, uint32_t index) {
    uint32_t at = queue->first + index;
    return &queue->items[at < queue->capacity ? at : at - queue->capacity];
}

static inline bool stn_anim_queue_take(stn_anim_queue *queue, stn_anim_event *event) {
    if (queue->count == 0)
        return false;
    *event = queue->items[queue->first];
    queue->first = queue->first + 1 < queue->capacity ? queue->first + 1 : 0;
    queue->count--;
    return true;
}

void stn_anim_queue_push(stn_anim_queue *queue, stn_anim_event event);

/* Fires a clip's markers from index `first`, through `seams` ends of a lap, up to index `last`.
 * `backwards`, the indices count from the clip's last marker. */
void stn_anim_queue_markers(stn_anim_queue *queue, const stance_rig *rig, stn_anim_event like,
                            uint32_t first, double seams, uint32_t last, bool backwards);

stance_anim_event stn_anim_event_expand(const stance_rig *rig, stn_anim_event event);

#endif
