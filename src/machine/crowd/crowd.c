#include "machine/crowd/crowd.h"

#include "machine/crowd/batches.h"
#include "machine/crowd/block.h"

static void list_all_members(stn_store *store) {
    for (size_t block = 0; block < stn_block_count(store); block++) {
        stn_members_clear(store->wake.workspace, block);
        stn_members_relist(store, block, store->wake.workspace->in_order,
                           stn_block_size(store, block));
    }
    store->wake.listed = true;
}

/* Without memory for a program, or when a callback has changed the chart, every row runs. */
static void run_pass(stn_store *store, const stn_crowd_options *options, stn_pass pass) {
    const stn_column_kernels *kernels = stn_column_kernels_for(options->simd);
    uint32_t row = 0;
    for (; row < store->count && stn_crowd_is_ready(store); row += STN_BLOCK_ROWS)
        stn_block_run(store, options, kernels, row / STN_BLOCK_ROWS, pass);
    for (; row < store->count; row++)
        stn_crowd_run_row(store, row, pass);
    store->risen = store->count;
}

void stn_crowd_tick(stn_store *store, const stn_crowd_options *options) {
    if (store->count > 0) {
        if (stn_crowd_prepare(store) && !store->wake.listed)
            list_all_members(store);
        store->ticking = true;
        if (store->chart->features & STN_HAS_BATCHES) {
            /* A batch callback may keep its arrays for the other callbacks to use. */
            store->lent = UINT64_MAX;
            run_pass(store, options, STN_PASS_EARLY);
            stn_crowd_run_batches(store, options);
            run_pass(store, options, STN_PASS_LATE);
        } else {
            run_pass(store, options, STN_PASS_WHOLE);
        }
    }
    store->ticking = false;
    store->risen = 0;
    store->ticks++;
}
