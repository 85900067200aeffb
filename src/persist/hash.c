/* Each step of a target's hash waits for the one before, so one target at a time leaves the
 * processor mostly idle. Here several targets are written to tapes, which are mixed side by side.
 */
#include "persist/hash.h"

#include "machine/persist/write.h"
#include "stage/sections/stage_sections.h"
#include "stage/sections/target_sections.h"

#include <stance/prove.h>

enum { HASH_LANES = 4, HASH_TAPE_WORDS = 256 };

typedef struct {
    uint64_t *result; /* NULL when the lane is idle */
    uint64_t hash;
    const uint64_t *at, *end;
    uint64_t tape[HASH_TAPE_WORDS];
} hash_lane;

typedef struct {
    stn_hash_block *block;
    stn_target_ref next;
    uint32_t end;
} hash_queue;

/* Gives the lane the next target. False, with the lane idle, when there is none. */
static bool load_hash_lane(hash_lane *lane, hash_queue *queue) {
    lane->result = NULL;
    while (queue->next.row < queue->end) {
        stn_target_ref ref = queue->next;
        uint64_t *result = &queue->block->hashes[queue->next.row++ % STN_HASH_BLOCK_ROWS];
        *result = 0;
        if (!stn_group_target(ref.group, ref.row))
            continue;
        stn_writer writer = {.hash_only = true,
                             .tape = lane->tape,
                             .tape_at = lane->tape,
                             .tape_end = lane->tape + HASH_TAPE_WORDS};
        stn_store_write_row(ref.group->store, ref.row, &writer);
        stn_target_write_sections(ref, &writer);
        lane->result = result;
        lane->hash = writer.hash;
        lane->at = lane->tape;
        lane->end = writer.tape_at;
        return true;
    }
    return false;
}

/* Until the shortest tape runs out. */
static void mix_hash_lanes(hash_lane *lanes) {
    uint64_t hashes[HASH_LANES];
    ptrdiff_t words = HASH_TAPE_WORDS;
    STN_UNROLL_WHOLE
    for (int i = 0; i < HASH_LANES; i++) {
        hashes[i] = lanes[i].hash;
        words = lanes[i].end - lanes[i].at < words ? lanes[i].end - lanes[i].at : words;
    }
    for (ptrdiff_t word = 0; word < words; word++) {
        STN_UNROLL_WHOLE
        for (int i = 0; i < HASH_LANES; i++)
            hashes[i] = stn_hash_mix(hashes[i], lanes[i].at[word]);
    }
    STN_UNROLL_WHOLE
    for (int i = 0; i < HASH_LANES; i++) {
        lanes[i].hash = hashes[i];
        lanes[i].at += words;
    }
}

static void finish_hash_lane(hash_lane *lane) {
    uint64_t hash = lane->hash;
    for (const uint64_t *word = lane->at; word < lane->end; word++)
        hash = stn_hash_mix(hash, *word);
    *lane->result = hash;
}

void stn_hash_block_fill(stn_hash_block *block, stn_target_ref first) {
    uint32_t left = first.group->store->count - first.row;
    hash_queue queue = {block, first,
                        first.row + (left < STN_HASH_BLOCK_ROWS ? left : STN_HASH_BLOCK_ROWS)};
    hash_lane lanes[HASH_LANES];
    bool all_busy = true;
    for (int i = 0; i < HASH_LANES; i++)
        all_busy &= load_hash_lane(&lanes[i], &queue);
    while (all_busy) {
        mix_hash_lanes(lanes);
        for (int i = 0; i < HASH_LANES; i++) {
            if (lanes[i].at < lanes[i].end)
                continue;
            finish_hash_lane(&lanes[i]);
            all_busy &= load_hash_lane(&lanes[i], &queue);
        }
    }
    for (int i = 0; i < HASH_LANES; i++)
        if (lanes[i].result)
            finish_hash_lane(&lanes[i]);
}

uint64_t stn_stage_hash_world(const stance_stage *stage) {
    stn_writer writer = {.hash_only = true};
    stn_world_write(stn_stage_sections(), &stage->world, &writer);
    return writer.hash;
}

uint64_t stance_stage_hash(const stance_stage *stage) {
    if (!stn_stage_given(stage))
        return 0;
    uint64_t hash = stn_stage_hash_world(stage);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
        hash = stn_hash_mix(hash, ref.group->store->count);
        for (stn_hash_block block; ref.row < ref.group->store->count; ref.row++)
            hash = stn_hash_mix(hash, stn_next_target_hash(&block, ref));
    }
    return hash;
}

uint64_t stance_stage_hash_timeless(const stance_stage *stage, bool with_gaits) {
    if (!stn_stage_given(stage))
        return 0;
    stn_writer writer = {.hash_only = true, .timeless = true, .with_gaits = with_gaits};
    stn_world_write(stn_stage_sections(), &stage->world, &writer);
    for (uint32_t rank = 0; rank < stage->world.order_count; rank++) {
        for (stn_target_ref ref = {stn_stage_group_at(stage, rank), 0};
             ref.row < ref.group->store->count; ref.row++) {
            if (!stn_group_target(ref.group, ref.row))
                continue;
            stn_store_write_row(ref.group->store, ref.row, &writer);
            stn_target_write_sections(ref, &writer);
        }
    }
    return writer.hash;
}

uint64_t stn_snapshot_key(const void *snapshot, size_t size) {
    const uint8_t *bytes = snapshot;
    uint64_t keys[HASH_LANES] = {0}, words[HASH_LANES];
    size_t at = 0;
    for (; size - at >= sizeof words; at += sizeof words) {
        memcpy(words, bytes + at, sizeof words);
        STN_UNROLL_WHOLE
        for (int i = 0; i < HASH_LANES; i++) {
            uint64_t sum = keys[i] + words[i] * 0xbf58476d1ce4e5b9U;
            keys[i] = (sum << 31 | sum >> 33) * 0x94d049bb133111ebU;
        }
    }
    return stn_hash_bytes(stn_hash_bytes(size, keys, sizeof keys), bytes + at, size - at);
}
