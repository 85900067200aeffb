/* Remembers where a box was on a pose. On a fixed tick, the members of a crowd pass through the
 * very same instants of their clips, so most of them need no sampling at all. What it gives has the
 * same bits as a fresh sample. */
#ifndef STN_STAGE_STRIKES_MEMO_H
#define STN_STAGE_STRIKES_MEMO_H

#include "anim/playback/animator.h"
#include "anim/rig/rig.h"
#include "stage/space/vector.h"

#include <string.h>

enum { STN_MEMO_FADING = 2 };

/* All that a box's place depends on while the pose is plain. It is made of whole words,
 * since reading a word that was just written in parts stalls the processor. */
typedef struct {
    uint64_t lead[2], fraction;
    uint64_t step_and_box;
    uint64_t fade, fading[STN_MEMO_FADING][2]; /* zero where there is none */
    uint64_t binding; /* the serial of the rig binding, below the count of fading clips */
} stn_memo_key;

typedef struct {
    stn_memo_key key;
    stn_segment segment; /* in the target's own space */
} stn_memo_entry;

/* One thread uses it at a time. */
typedef struct {
    stn_memo_entry *entries; /* they start as all zero */
    uint32_t bits;           /* of an index of those */
} stn_memo;

/* Whether the pose follows from the base layer's lead and a few clips that it is fading over. */
static inline bool stn_pose_is_plain(stance_animator animator) {
    const stn_anim_state *state = animator.state;
    bool is_plain = state->updated && !state->has_extras &&
                    state->layers[0].fading_count <= STN_MEMO_FADING &&
                    !animator.setup->rig->clips[state->layers[0].lead.clip].space;
    for (int layer = 1; layer < animator.setup->layer_count; layer++)
        is_plain &= state->layers[layer].lead.clip == 0 && state->layers[layer].fading_count == 0;
    return is_plain;
}

/* `box` is its cue's id. */
static inline stn_memo_key stn_memo_key_of(const stn_anim_state *state, double fraction,
                                           uint32_t box, uint64_t binding) {
    stn_memo_key key = {.binding = binding};
    uint32_t step;
    _Static_assert(sizeof key.lead == sizeof(stn_lead_playback), "the key holds all of the lead");
    memcpy(key.lead, &state->layers[0].lead, sizeof key.lead);
    memcpy(&key.fraction, &fraction, sizeof fraction);
    memcpy(&step, &state->step, sizeof step);
    key.step_and_box = (uint64_t)step << 32 | box;
    const stn_layer_state *base = &state->layers[0];
    if (base->fading_count == 0)
        return key;
    const float fade[] = {base->fade_time, base->fade_length};
    _Static_assert(sizeof *key.fading == sizeof *base->fading, "and all of each fading clip");
    memcpy(&key.fade, fade, sizeof fade);
    for (int i = 0; i < STN_MEMO_FADING && i < base->fading_count; i++)
        memcpy(key.fading[i], &base->fading[i], sizeof *key.fading);
    key.binding |= (uint64_t)base->fading_count << 62;
    return key;
}

/* Where the key is, or would go. */
static inline stn_memo_entry *stn_memo_slot(stn_memo *memo, stn_memo_key key) {
    uint64_t hash = key.lead[0] * 0x9e3779b97f4a7c15U + key.lead[1] * 0xbf58476d1ce4e5b9U +
                    key.fraction * 0x94d049bb133111ebU +
                    (key.step_and_box ^ key.binding << 16) * 0xd6e8feb86659fd93U;
    for (int i = 0; i < STN_MEMO_FADING; i++)
        hash = hash * 3 + key.fading[i][0] * 0xa0761d6478bd642fU +
               key.fading[i][1] * 0xe7037ed1a0b428dbU;
    return &memo->entries[(hash ^ hash >> 32) * 0x9e3779b97f4a7c15U >> (64 - memo->bits)];
}

static inline bool stn_memo_holds(const stn_memo_entry *entry, stn_memo_key key) {
    const stn_memo_key *held = &entry->key;
    uint64_t fades = held->fade ^ key.fade;
    for (int i = 0; i < STN_MEMO_FADING; i++)
        fades |= (held->fading[i][0] ^ key.fading[i][0]) | (held->fading[i][1] ^ key.fading[i][1]);
    return (fades | (held->lead[0] ^ key.lead[0]) | (held->lead[1] ^ key.lead[1]) |
            (held->fraction ^ key.fraction) | (held->step_and_box ^ key.step_and_box) |
            (held->binding ^ key.binding)) == 0;
}

#endif
