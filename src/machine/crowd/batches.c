#include "machine/crowd/batches.h"

#include "base/tasks.h"
#include "machine/crowd/scan.h"

enum { ROWS_IN_A_BATCH_TASK = 8192 };

typedef struct {
    const stn_state *state;
    stance_batch batch;
} batch_work;

static void batch_task(size_t index, void *context) {
    const batch_work *work = context;
    stance_batch part = work->batch;
    part.rows += index * ROWS_IN_A_BATCH_TASK;
    part.count -= index * ROWS_IN_A_BATCH_TASK;
    if (part.count > ROWS_IN_A_BATCH_TASK)
        part.count = ROWS_IN_A_BATCH_TASK;
    work->state->batch_update(&part, work->state->data);
}

static void run_batch(batch_work *work, const stn_crowd_options *options) {
    if (options->batches_anywhere)
        stn_run_tasks(options->tasks, batch_task,
                      (work->batch.count + ROWS_IN_A_BATCH_TASK - 1) / ROWS_IN_A_BATCH_TASK, work);
    else
        work->state->batch_update(&work->batch, work->state->data);
}

static void run_batches_of_row(stn_store *store, uint32_t row) {
    const stn_row *record = stn_store_row(store, row);
    for (uint32_t slot = 0; slot < store->width; slot++) {
        const stn_state *state = store->chart->states[record->slots[slot].state];
        stance_batch batch = {&row, 1, stn_store_scaled_step(store, row), store};
        if (state->batch_update && !(record->flags & (STN_ROW_PAUSED | STN_ROW_FREE)))
            state->batch_update(&batch, state->data);
    }
}

/* A row that was woken after its turn has not been listed since. */
static void relist_due_rows(const stn_store *store, const stn_column_kernels *kernels) {
    for (size_t block = 0; block < stn_block_count(store); block++) {
        stn_mask due = stn_due_rows(store, kernels, block);
        uint16_t lanes[STN_LANE_LIST_ROOM];
        stn_members_relist(store, block, lanes, stn_mask_list_few(&due, lanes));
    }
}

/* The rows in a state, or with none, those that have a clock of their own. */
static size_t list_batch(const stn_store *store, const stn_state *state) {
    const stn_workspace *work = store->wake.workspace;
    size_t total = 0;
    for (size_t block = 0; block < stn_block_count(store); block++) {
        const stn_members *members = stn_block_members(work, block);
        uint16_t lanes[STN_LANE_LIST_ROOM];
        size_t count =
            stn_mask_list(state ? &members->states[state->id - 1] : &members->own_clock, lanes);
        for (size_t i = 0; i < count; i++)
            work->batch[total + i] = (uint32_t)block * STN_BLOCK_ROWS + lanes[i];
        total += count;
    }
    return total;
}

void stn_crowd_run_batches(stn_store *store, const stn_crowd_options *options) {
    if (!stn_crowd_is_ready(store)) {
        for (uint32_t row = 0; row < store->count; row++)
            run_batches_of_row(store, row);
        return;
    }
    const stn_workspace *space = store->wake.workspace;
    relist_due_rows(store, stn_column_kernels_for(options->simd));
    for (uint32_t slot = 0; slot < store->width; slot++) {
        for (uint32_t id = 1; id <= space->state_count; id++) {
            const stn_state *state = store->chart->states[id];
            if (!state->batch_update || state->slot != slot)
                continue;
            batch_work work = {state, {space->batch, list_batch(store, state), store->step, store}};
            if (work.batch.count > 0)
                run_batch(&work, options);
        }
    }
    for (size_t i = 0, count = store->clocks ? list_batch(store, NULL) : 0; i < count; i++)
        run_batches_of_row(store, space->batch[i]);
}
