/* Writes recordings. */
#ifndef STN_PERSIST_RECORD_H
#define STN_PERSIST_RECORD_H

#include "stage/world/stage.h"

/* A recording is its preamble and then chunks: a size, a kind, the bytes, and their checksum. */
typedef enum {
    STN_CHUNK_SAVE,
    STN_CHUNK_COMMANDS,
    STN_CHUNK_MAIL,
    STN_CHUNK_TICK,
    STN_CHUNK_END
} stn_chunk_kind;

typedef struct {
    uint32_t *hashes;
    uint32_t capacity;
} stn_ledger_page;

/* Each target's hash as of the last tick, so that a tick's chunk lists only those that changed. */
typedef struct {
    stn_ledger_page *pages; /* by a group's place in the order */
    uint32_t capacity;
} stn_ledger;

/* NULL when out of memory. */
uint32_t *stn_ledger_open(stn_ledger *ledger, const stance_stage *stage, uint32_t rank);
void stn_ledger_release(stn_ledger *ledger, const stance_allocator *allocator);

bool stn_stage_is_recorded(const stance_stage *stage);

#endif
