#include "persist/ledger.h"

uint32_t *stn_ledger_open(stn_ledger *ledger, const stance_stage *stage, uint32_t rank) {
    const stance_allocator *allocator = stn_stage_allocator(stage);
    if (!stn_reserve(allocator, &ledger->pages, &ledger->capacity, (size_t)rank + 1,
                     sizeof *ledger->pages))
        return NULL;
    stn_ledger_page *page = &ledger->pages[rank];
    size_t rows = (size_t)stn_stage_group_at(stage, rank)->store->count + 1;
    return stn_reserve(allocator, &page->hashes, &page->capacity, rows, sizeof *page->hashes)
               ? page->hashes
               : NULL;
}

void stn_ledger_release(stn_ledger *ledger, const stance_allocator *allocator) {
    for (uint32_t i = 0; i < ledger->capacity; i++)
        stn_release(allocator, ledger->pages[i].hashes);
    stn_release(allocator, ledger->pages);
}
