/* Remembers where a box was on a pose. On a fixed tick, the members of a crowd pass through the
 * very same instants of their clips, so most of them need no sampling at all. What it gives has the
 * same bits as a fresh sample. */
#ifndef STN_STAGE_STRIKES_MEMO_H
#define STN_STAGE_STRIKES_MEMO_H

#include "anim/playback/animator.h"
#include "anim/rig/rig.h"
#include "stage/space/vector.h"

#include <string.h>

enum { STN_MEMO_BITS = 10 };

/* All that a box's place depends on while one plain clip is playing. It has no padding. */
typedef struct {
    stn_lead_playback lead;
    double fraction;
    float step;
    uint32_t box;     /* its cue's id */
    uint64_t binding; /* the serial of the rig binding */
} stn_memo_key;

typedef struct {
    stn_memo_key key;
    stn_segment segment; /* in the target's own space */
} stn_memo_entry;

/* One thread uses it at a time. Starts as all zero. */
typedef struct {
    stn_memo_entry entries[1 << STN_MEMO_BITS];
} stn_memo;

/* Whether the pose follows from the base layer's lead alone. */
static inline bool stn_pose_is_plain(const stance_animator *animator) {
    const stn_anim_state *state = animator->state;
    bool is_plain = state->updated && !state->has_extras && state->layers[0].fading_count == 0 &&
                    !animator->setup->rig->clips[state->layers[0].lead.clip].space;
    for (int layer = 1; layer < animator->setup->layer_count; layer++)
        is_plain &= state->layers[layer].lead.clip == 0 && state->layers[layer].fading_count == 0;
    return is_plain;
}

/* Where the key is, or would go. */
static inline stn_memo_entry *stn_memo_slot(stn_memo *memo, const stn_memo_key *key) {
    uint64_t words[sizeof *key / sizeof(uint64_t)], hash = 0;
    memcpy(words, key, sizeof words);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        hash = (hash ^ hash >> 32 ^ words[i]) * 0x9e3779b97f4a7c15U;
    return &memo->entries[hash >> (64 - STN_MEMO_BITS)];
}

static inline bool stn_memo_holds(const stn_memo_entry *entry, const stn_memo_key *key) {
    return memcmp((const char *)&entry->key, (const char *)key, sizeof *key) == 0;
}

#endif
