#include "stage/crowd_batches.h"

#include "base/tasks.h"

#include <string.h>

enum { ROWS_IN_A_BATCH_TASK = 8192 };

/* A row that is paused or has a clock of its own is not part of the lists. */
#define UNLISTED_ROW (STN_ROW_OWN_CLOCK | STN_ROW_FREE)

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

static stance_state_id listed_state(const stn_store *store, uint32_t row, uint32_t slot) {
    const stn_row *record = stn_store_row(store, row);
    return record->flags & UNLISTED_ROW ? 0 : record->slots[slot].state;
}

/* A counting sort. Afterwards `ends[state]` is where that state's rows end. */
static void sort_rows_by_state(const stn_store *given, uint32_t slot, uint32_t states,
                               uint32_t *ends, uint32_t *rows) {
    /* A copy, so that the compiler knows that the writes below leave it alone. */
    const stn_store store = {
        .rows = given->rows, .row_size = given->row_size, .count = given->count};
    memset(ends, 0, states * sizeof *ends);
    for (uint32_t row = 0; row < store.count; row++)
        ends[listed_state(&store, row, slot)]++;
    for (uint32_t state = 0, start = 0; state < states; state++) {
        uint32_t count = ends[state];
        ends[state] = start;
        start += count;
    }
    for (uint32_t row = 0; row < store.count; row++)
        rows[ends[listed_state(&store, row, slot)]++] = row;
}

static void run_batch_of_one(stn_store *store, uint32_t row, uint32_t slot) {
    const stn_row *record = stn_store_row(store, row);
    const stn_state *state = store->chart->states[record->slots[slot].state];
    if (!state->batch_update || (record->flags & (STN_ROW_PAUSED | STN_ROW_FREE)))
        return;
    stance_batch batch = {&row, 1, store->step * stn_store_scale(store, row), store};
    state->batch_update(&batch, state->data);
}

static bool slot_has_batches(const stance_chart *chart, uint32_t slot) {
    for (uint32_t state = 1; state <= chart->state_count; state++)
        if (chart->states[state]->batch_update && chart->states[state]->slot == slot)
            return true;
    return false;
}

void stn_crowd_run_batches(stn_store *store, const stn_crowd_options *options) {
    const stance_chart *chart = store->chart;
    uint32_t states = chart->state_count + 1;
    bool roomy = stn_reserve(&store->allocator, &store->batch_rows, &store->batch_capacity,
                             (size_t)store->capacity + states, sizeof(uint32_t));
    for (uint32_t slot = 0; slot < store->width; slot++) {
        if (!slot_has_batches(chart, slot))
            continue;
        if (!roomy) {
            for (uint32_t row = 0; row < store->count; row++)
                run_batch_of_one(store, row, slot);
            continue;
        }
        uint32_t *ends = store->batch_rows;
        uint32_t *rows = ends + states;
        sort_rows_by_state(store, slot, states, ends, rows);
        for (uint32_t state = 1; state < states; state++) {
            batch_work work = {
                chart->states[state],
                {rows + ends[state - 1], ends[state] - ends[state - 1], store->step, store}};
            if (work.state->batch_update && work.batch.count > 0)
                run_batch(&work, options);
        }
        for (uint32_t i = 0; store->clocks && i < ends[0]; i++)
            run_batch_of_one(store, rows[i], slot);
    }
}
