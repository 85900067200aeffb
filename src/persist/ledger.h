/* The hashes that a recording has stated so far, which its writer and its reader both keep. */
#ifndef STN_PERSIST_LEDGER_H
#define STN_PERSIST_LEDGER_H

#include "stage/world/stage.h"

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

#endif
