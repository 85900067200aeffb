/* Hashes what a save would hold, through the routines that write one. */
#ifndef STN_PERSIST_HASH_H
#define STN_PERSIST_HASH_H

#include "stage/world/stage.h"

enum { STN_HASH_BLOCK_ROWS = 128 };

/* Rows are hashed a block at a time, which is several times as fast as one by one. */
typedef struct {
    uint64_t hashes[STN_HASH_BLOCK_ROWS];
} stn_hash_block;

void stn_hash_block_fill(stn_hash_block *block, stn_target_ref first);

/* For a loop over every row of a group, in order from 0. A free row gives 0. */
static inline uint64_t stn_next_target_hash(stn_hash_block *block, stn_target_ref ref) {
    if (ref.row % STN_HASH_BLOCK_ROWS == 0)
        stn_hash_block_fill(block, ref);
    return block->hashes[ref.row % STN_HASH_BLOCK_ROWS];
}

/* Of what belongs to no one target. */
uint64_t stn_stage_hash_world(const stance_stage *stage);
/* Tells snapshots apart, at about the speed of copying them. It differs between platforms. */
uint64_t stn_snapshot_key(const void *snapshot, size_t size);

#endif
